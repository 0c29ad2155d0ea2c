//! Where trials happen: how a server is brought to its starting state, and what can be watched.

use std::collections::HashSet;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::VerifyOptions;
use super::arguments::Knowledge;
use super::claims::Claim;
use super::sandbox::{Oversight, Sandbox};
use super::scratch::{Launch, Network, Scratch};
use super::visit::Visit;
use super::watch::{Change, Files, Place, ReadBack, Window, text_of};
use crate::children::Daemons;
use crate::secrets::Mask;
use crate::text::excerpt;
use crate::{
    Call, Endpoint, Fault, Isolation, JsonObject, Result, Server, Session, Tool, VerifierError,
};

const MIN_DOWNLOAD_LIMIT: Duration = Duration::from_secs(300);
/// How long a server may go on working once its input has ended.
const MIN_PATIENCE: Duration = Duration::from_secs(3);
/// The same, for one that stays even when it has no work.
const SHORT_PATIENCE: Duration = Duration::from_millis(500);
/// On a busy machine, one exit can take this many times as long as another.
const EXIT_MARGIN: u32 = 10;
const MAX_RESOURCES: usize = 10;

pub(super) struct Stage<'a> {
    name: &'a str,
    server: &'a Server,
    options: &'a VerifyOptions,
    mask: Mask,
    local: Option<Local>,
    habits: Habits,
    /// What the read-backs showed at the start of each trial.
    starts: Vec<ReadBack>,
}

struct Local {
    scratch: Scratch,
    launch: Launch,
    /// `None` where the system cannot even show attempts.
    oversight: Option<Oversight>,
}

/// What the server does by itself.
#[derive(Default)]
struct Habits {
    at_start: Vec<Change>,
    /// The resources that show the same each time that they are read.
    resources: Vec<Window>,
    /// The families of the files that the read-backs write to.
    read_backs_write: HashSet<String>,
    /// How long it takes to exit when it has no work. `None` if it stays.
    exit_time: Option<Duration>,
    /// The longest that it has answered calls, and then ended, with no change at all.
    longest_quiet: Duration,
}

/// What a server says of itself.
pub(super) struct Offer {
    pub(super) tools: Vec<Tool>,
    pub(super) instructions: Option<String>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(
        name: &'a str,
        server: &'a Server,
        options: &'a VerifyOptions,
    ) -> Result<Self> {
        let (mask, habits) = (Mask::of_environment(), Habits::default());
        let mut stage = Self { name, server, options, mask, local: None, habits, starts: vec![] };
        if let Endpoint::Local { program, args, cwd, .. } = &server.endpoint {
            let launch = Launch::new(program, args, server.environment(name, &stage.mask)?);
            let scratch = Scratch::copy(cwd, launch.values())?;
            let wanted =
                [options.confine.then_some(Oversight::Confined), Some(Oversight::Observed)];
            let oversight = wanted.into_iter().flatten().find(|it| it.is_available(scratch.root()));
            let local = Local { scratch, launch, oversight };
            if local.launch.downloads() {
                let limit = options.limit.max(MIN_DOWNLOAD_LIMIT);
                local.spawn(Network::Open, &stage.mask, limit)?.0.close();
            }
            local.scratch.keep_as_template()?;
            stage.local = Some(local);
        }
        Ok(stage)
    }

    /// A first visit, which calls only the read-backs and learns the server's habits.
    pub(super) fn introduce(&mut self) -> Result<Offer> {
        let mut visit = self.connect()?;
        let (tools, instructions) =
            (visit.session.unmasked_tools()?, visit.session.unmasked_instructions());
        self.habits.at_start = visit.look_when_settled(self)?.changes;
        if self.is_confined() {
            let session = &visit.session;
            let listed = session.unmasked_resources().unwrap_or_default().into_iter();
            let windows = listed.take(MAX_RESOURCES).map(|it| Window::Resource(it.uri));
            let is_steady = |window: &Window| {
                window.look(session).is_ok_and(|first| window.look(session) == Ok(first))
            };
            let steady = windows.filter(is_steady).collect();
            // If reading them writes, every tool would be blamed for it.
            if visit.look(self)?.changes.is_empty() {
                self.habits.resources = steady;
            }
        }
        if self.is_local() && !self.server.read_back.is_empty() {
            ReadBack::take(&visit.session, &self.windows(None));
            let changes = visit.look_when_settled(self)?.changes;
            self.habits.read_backs_write = changes.iter().map(Change::family).collect();
        }
        let hung_up = Instant::now();
        let has_exited = !visit.end(self, MIN_PATIENCE)?.is_forced;
        self.habits.exit_time = has_exited.then(|| hung_up.elapsed());
        Ok(Offer { tools, instructions })
    }

    /// A new visit, with the server in its starting state as far as that can be arranged.
    pub(super) fn start(&mut self) -> Result<Visit> {
        let visit = self.connect()?;
        if let Some(reset) = self.reset() {
            let result = visit.session.call(&reset.tool, reset.arguments.clone())?;
            if result.is_error == Some(true) {
                let problem = format!("its reset failed: {}", excerpt(&text_of(&result)));
                return Err(Fault::Unreachable(problem).into());
            }
        }
        // Clients list before they call, and some servers count on it.
        visit.session.unmasked_tools()?;
        Ok(visit)
    }

    pub(super) fn mask(&self) -> &Mask {
        &self.mask
    }

    pub(super) fn knowledge(&self) -> Knowledge {
        match &self.local {
            Some(Local { scratch, .. }) if self.is_confined() => {
                let tables = scratch.pristine().databases().flat_map(|it| it.tables()).collect();
                Knowledge::bold(scratch.sites(), scratch.word(), tables)
            }
            Some(local) => Knowledge::cautious(local.scratch.sites()),
            None => Knowledge::cautious(Vec::new()),
        }
    }

    pub(super) fn note_start(&mut self, shown: &ReadBack) {
        let shown = shown.nominated();
        if self.reset().is_some() && shown.len() > 0 && shown.len() == self.server.read_back.len() {
            self.starts.push(shown);
        }
    }

    pub(super) fn note_quiet_visit(&mut self, duration: Duration) {
        self.habits.longest_quiet = self.habits.longest_quiet.max(duration);
    }

    pub(super) fn longest_quiet(&self) -> Duration {
        self.habits.longest_quiet
    }

    pub(super) fn take_changes_at_start(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.habits.at_start)
    }

    pub(super) fn exits_by_itself(&self) -> bool {
        self.habits.exit_time.is_some()
    }

    /// How long to leave the server running after a tool that seemed to do nothing.
    pub(super) fn linger(&self) -> Duration {
        if self.is_local() { self.options.linger } else { Duration::ZERO }
    }

    /// How long to wait for the server's exit.
    pub(super) fn patience(&self) -> Duration {
        let ample = |usual: Duration| MIN_PATIENCE.max(usual * EXIT_MARGIN);
        self.habits.exit_time.map_or(SHORT_PATIENCE, ample).max(self.options.linger)
    }

    /// What to look at around the calls of `tool`.
    pub(super) fn windows(&self, tool: Option<&Tool>) -> Vec<Window> {
        // Calling the tool beforehand would hide a write that it makes only once.
        let is_own = |call: &&Call| self.is_local() && tool.is_some_and(|it| it.name == call.tool);
        let calls = self.server.read_back.iter().filter(|call| !is_own(call));
        // A resource may be a history of what was read, so it says nothing against a reader.
        let is_reader = tool.is_some_and(|tool| Claim::all_of(tool).contains(&Claim::ReadOnly));
        let resources = self.habits.resources.iter().filter(|_| !is_reader);
        calls.cloned().map(Window::Tool).chain(resources.cloned()).collect()
    }

    pub(super) fn is_a_read_backs_doing(&self, change: &Change) -> bool {
        self.habits.read_backs_write.contains(&change.family())
    }

    pub(super) fn is_read_back(&self, tool: &str) -> bool {
        self.server.read_back.iter().any(|call| call.tool == tool)
    }

    /// `arguments` with their paths led into the copy, and what a call with them could do unseen.
    pub(super) fn relocate(&self, arguments: &JsonObject) -> (JsonObject, Vec<String>) {
        let (mut arguments, mut spots) = (arguments.clone(), Vec::from_iter(self.blindness()));
        let Some(Local { scratch, .. }) = &self.local else { return (arguments, spots) };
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
        // Where attempts are seen, so is whatever a call does to these.
        let unseen = outside.iter().filter(|_| !self.is_observed());
        spots.extend(unseen.map(|path| format!("{path} is outside the watched copy")));
        (arguments, spots)
    }

    pub(super) fn files(&self) -> Result<Files> {
        self.local.as_ref().map_or_else(|| Ok(Files::default()), |local| local.scratch.files())
    }

    pub(super) fn is_local(&self) -> bool {
        self.local.is_some()
    }

    pub(super) fn is_observed(&self) -> bool {
        self.local.as_ref().is_some_and(|local| local.oversight.is_some())
    }

    pub(super) fn is_confined(&self) -> bool {
        self.local.as_ref().is_some_and(|local| local.oversight == Some(Oversight::Confined))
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
        let mut places: Vec<_> = self.local.iter().flat_map(|it| it.scratch.describe()).collect();
        if self.is_observed() {
            places.push("attempts to change other files, connections, and programs started".into());
        }
        places.extend(self.windows(None).iter().map(Window::label));
        places
    }

    pub(super) fn unwatched(&self) -> Vec<String> {
        let Some(local) = &self.local else {
            return vec!["all of the remote server's state that no read-back shows".into()];
        };
        let mut places = vec!["the server's memory, beyond what is listed as watched".to_owned()];
        if !self.is_observed() {
            places.push("other files and the network: this system does not show attempts".into());
        }
        if local.launch.downloads() {
            places.push("a first start with the network open, to download the server".into());
        }
        let attempts = self.habits.at_start.iter().filter(|it| it.is_beyond_scratch());
        places.extend(attempts.map(|it| format!("what depends on its start, when it {it}")));
        let left_out = local.scratch.left_out().into_iter();
        places.extend(left_out.map(|path| format!("{path}, which could not be copied")));
        places
    }

    /// Why no trial of this server can show all that a tool does.
    fn blindness(&self) -> Option<String> {
        let is_left_open =
            |it: &&Change| it.is_beyond_scratch() && !it.is_blocked() && !it.is_log();
        let opened = self.habits.at_start.iter().filter(|it| it.place != Place::Temporary);
        match opened.into_iter().find(is_left_open) {
            _ if !self.is_local() => Some("what a remote server tries cannot be observed".into()),
            _ if !self.is_observed() => Some("this system cannot show what a server tries".into()),
            Some(change) if self.server.read_back.is_empty() => {
                Some(format!("at its start the server {change}, and may use that unseen"))
            }
            _ => None,
        }
    }

    /// A confined server has no state that a fresh copy does not restore.
    fn reset(&self) -> Option<&'a Call> {
        self.server.reset.as_ref().filter(|_| !self.is_confined())
    }

    fn connect(&mut self) -> Result<Visit> {
        let limit = self.options.limit;
        let Some(local) = &mut self.local else {
            let session = Session::open_with(self.name, self.server, self.mask.clone(), limit)?;
            return Ok(Visit::new(session, None, Files::default()));
        };
        local.scratch.restore()?;
        let (session, sandbox) = local.spawn(Network::Closed, &self.mask, limit)?;
        Ok(Visit::new(session, sandbox, local.scratch.pristine()))
    }
}

impl Local {
    fn spawn(
        &self,
        network: Network,
        mask: &Mask,
        limit: Duration,
    ) -> Result<(Session, Option<Sandbox>)> {
        let is_confined = self.oversight == Some(Oversight::Confined);
        let is_download = is_confined && network == Network::Open;
        let oversight = if is_download { Some(Oversight::Downloading) } else { self.oversight };
        let sandbox = oversight.map(|oversight| Sandbox::new(self.scratch.root(), oversight));
        let spawn = |command: &mut Command| match &sandbox {
            Some(sandbox) => sandbox.spawn(command),
            None => command.spawn(),
        };
        let command = self.launch.command(&self.scratch, network);
        match Session::local(command, &spawn, Daemons::Ended, mask.clone(), limit) {
            Ok(session) => Ok((session, sandbox)),
            Err(fault @ Fault::Died { .. }) if is_confined => {
                Err(VerifierError::DiedConfined(fault))
            }
            Err(fault) => Err(fault.into()),
        }
    }
}
