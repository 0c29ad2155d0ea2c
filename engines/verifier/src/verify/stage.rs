//! Where trials happen: how a server is brought to its starting state, and what can be watched.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::VerifyOptions;
use super::confine::{self, Network};
use super::scratch::{Launch, Scratch};
use super::watch::{Files, ReadBack, text_of};
use crate::children::Daemons;
use crate::secrets::Mask;
use crate::text::excerpt;
use crate::{
    Call, Endpoint, Fault, Isolation, JsonObject, Result, Server, Session, Tool, VerifierError,
};

/// Files count as settled once they have been still for this long.
const QUIET: Duration = Duration::from_millis(40);
const MAX_SETTLING: Duration = Duration::from_millis(400);
const MIN_DOWNLOAD_LIMIT: Duration = Duration::from_secs(300);

pub(super) struct Stage<'a> {
    name: &'a str,
    server: &'a Server,
    limit: Duration,
    mask: Mask,
    local: Option<Local>,
    /// What the read-backs showed at the start of each trial.
    starts: Vec<ReadBack>,
}

struct Local {
    scratch: Scratch,
    launch: Launch,
    is_confined: bool,
}

impl<'a> Stage<'a> {
    pub(super) fn new(name: &'a str, server: &'a Server, options: &VerifyOptions) -> Result<Self> {
        let (limit, mask) = (options.limit, Mask::of_environment());
        let mut stage = Self { name, server, limit, mask, local: None, starts: vec![] };
        if let Endpoint::Local { program, args, cwd, .. } = &server.endpoint {
            let variables = server.environment(name)?;
            stage.mask.add_variables(&variables);
            let launch = Launch::new(program, args, variables);
            let scratch = Scratch::copy(cwd, launch.values())?;
            let is_confined = options.confine && confine::is_available();
            let local = Local { scratch, launch, is_confined };
            if local.launch.downloads() {
                local.spawn(Network::Open, &stage.mask, limit.max(MIN_DOWNLOAD_LIMIT))?.close();
            }
            local.scratch.keep_as_template()?;
            stage.local = Some(local);
        }
        Ok(stage)
    }

    pub(super) fn tools(&mut self) -> Result<Vec<Tool>> {
        let session = self.connect()?;
        let tools = session.unmasked_tools();
        session.close();
        Ok(tools?)
    }

    /// A new session, with the server in its starting state as far as that can be arranged.
    pub(super) fn start(&mut self) -> Result<Session> {
        let session = self.connect()?;
        if let Some(reset) = self.reset() {
            let result = session.call(&reset.tool, reset.arguments.clone())?;
            if result.is_error == Some(true) {
                let problem = format!("its reset failed: {}", excerpt(&text_of(&result)));
                return Err(Fault::Unreachable(problem).into());
            }
        }
        // Clients list before they call, and some servers count on it.
        session.unmasked_tools()?;
        Ok(session)
    }

    pub(super) fn mask(&self) -> &Mask {
        &self.mask
    }

    pub(super) fn note_start(&mut self, shown: &ReadBack) {
        let is_whole = shown.len() > 0 && shown.len() == self.server.read_back.len();
        if self.reset().is_some() && is_whole {
            self.starts.push(shown.clone());
        }
    }

    /// The calls to make around those of `tool`.
    pub(super) fn read_backs(&self, tool: Option<&str>) -> Vec<&'a Call> {
        // Calling the tool beforehand would hide a write that it makes only once.
        let is_own = |call: &&Call| self.local.is_some() && Some(call.tool.as_str()) == tool;
        self.server.read_back.iter().filter(|call| !is_own(call)).collect()
    }

    pub(super) fn is_read_back(&self, tool: &str) -> bool {
        self.server.read_back.iter().any(|call| call.tool == tool)
    }

    /// `arguments` with their paths led into the copy, and what a call with them could do unseen.
    pub(super) fn relocate(&self, arguments: &JsonObject) -> (JsonObject, Vec<String>) {
        let (mut arguments, mut spots) = (arguments.clone(), Vec::new());
        let Some(Local { scratch, .. }) = &self.local else {
            let is_blind = self.server.read_back.is_empty();
            spots.extend(is_blind.then(|| "with no `read_back`, no effect was watched".into()));
            return (arguments, spots);
        };
        let mut outside = scratch.left_out();
        let mut values: Vec<_> = arguments.values_mut().collect();
        while let Some(value) = values.pop() {
            match value {
                Value::String(text) => {
                    outside.extend(scratch.leads_outside(text));
                    *text = scratch.relocate(text);
                }
                Value::Array(items) => values.extend(items),
                Value::Object(fields) => values.extend(fields.values_mut()),
                _ => {}
            }
        }
        spots.extend(outside.iter().map(|path| format!("{path} is outside the watched copy")));
        (arguments, spots)
    }

    pub(super) fn existing_file(&self) -> Option<&str> {
        self.local.as_ref()?.scratch.existing_file()
    }

    pub(super) fn pristine_files(&self) -> Files {
        self.local.as_ref().map(|local| local.scratch.pristine()).unwrap_or_default()
    }

    pub(super) fn files(&self) -> Result<Files> {
        self.local.as_ref().map_or_else(|| Ok(Files::default()), |local| local.scratch.files())
    }

    /// The files, once writes that trail an answer have had a moment to land.
    pub(super) fn settled_files(&self) -> Result<Files> {
        let (started, mut files) = (Instant::now(), self.files()?);
        while self.local.is_some() {
            thread::sleep(QUIET);
            let before = std::mem::replace(&mut files, self.files()?);
            if before.is_as(&files) || started.elapsed() > MAX_SETTLING {
                break;
            }
        }
        Ok(files)
    }

    pub(super) fn is_confined(&self) -> bool {
        self.local.as_ref().is_some_and(|local| local.is_confined)
    }

    pub(super) fn isolation(&self) -> Isolation {
        let is_compared = match self.starts.as_slice() {
            [first, rest @ ..] if !rest.is_empty() => {
                first.failures().next().is_none() && rest.iter().all(|start| start == first)
            }
            _ => false,
        };
        match self.reset() {
            _ if self.is_confined() || is_compared => Isolation::Reset,
            Some(_) => Isolation::Declared,
            None => Isolation::None,
        }
    }

    pub(super) fn watched(&self) -> Vec<String> {
        let files = self.local.iter().flat_map(|local| local.scratch.describe());
        let calls = self.server.read_back.iter();
        files.chain(calls.map(|call| format!("what `{}` shows", excerpt(&call.tool)))).collect()
    }

    pub(super) fn unwatched(&self) -> Vec<String> {
        let Some(local) = &self.local else {
            return vec!["all of the remote server's state that no read-back shows".into()];
        };
        let mut places = vec!["the server's memory, beyond what a read-back shows".to_owned()];
        places.push(match local.is_confined {
            true => "blocked writes and connections of which the server said nothing".into(),
            false => "other files and the network: the server was not confined".into(),
        });
        if local.launch.downloads() {
            places.push("a first start with the network open, to download the server".into());
        }
        let left_out = local.scratch.left_out().into_iter();
        places.extend(left_out.map(|path| format!("{path}, which could not be copied")));
        places
    }

    /// A confined server has no state that a fresh copy does not restore.
    fn reset(&self) -> Option<&'a Call> {
        self.server.reset.as_ref().filter(|_| !self.is_confined())
    }

    fn connect(&mut self) -> Result<Session> {
        let Some(local) = &mut self.local else {
            return Session::open_with(self.name, self.server, self.mask.clone(), self.limit);
        };
        local.scratch.restore()?;
        local.spawn(Network::Closed, &self.mask, self.limit)
    }
}

impl Local {
    fn spawn(&self, network: Network, mask: &Mask, limit: Duration) -> Result<Session> {
        let command = self.launch.command(&self.scratch, network);
        let start = || Session::local(command, Daemons::Ended, mask.clone(), limit);
        if !self.is_confined {
            return Ok(start()?);
        }
        let session = confine::within(self.scratch.root(), network, start);
        let session = session.unwrap_or_else(|problem| Err(Fault::Unreachable(problem)));
        session.map_err(|fault| match fault {
            Fault::Died { .. } => VerifierError::DiedConfined(fault),
            fault => fault.into(),
        })
    }
}
