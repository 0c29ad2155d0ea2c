//! The project's file of servers, with the operator's answers about each.

mod edit;
mod endpoint;
mod entry;
mod environment;
mod import;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use rigor_core::Replacement;
use serde::{Deserialize, Serialize};

pub(crate) use self::endpoint::parse_url;
pub use self::endpoint::{Endpoint, OAuth};
use self::entry::Entry;
pub(crate) use self::environment::inherited;
pub use self::import::Imported;
use crate::secrets::{Detector, Mask};
use crate::{JsonObject, Result, Secrets, Tool, VerifierError, printable, yaml};

/// The file `.rigor-servers.yml`.
#[derive(Debug)]
pub struct Servers {
    path: PathBuf,
    entries: BTreeMap<String, Entry>,
}

/// A server, and what the operator says about its tools.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Server {
    /// How to reach it.
    pub endpoint: Endpoint,
    /// A local server's variables whose values are no secret.
    pub variables: BTreeMap<String, String>,
    /// The file in which its tools are pinned.
    pub pin: Option<PathBuf>,
    /// The tools that only look.
    pub read_only: Vec<String>,
    /// Other tools that may be called where the server cannot be confined.
    pub allow: Vec<String>,
    /// The calls that show what has happened.
    pub read_back: Vec<Call>,
    /// The call that restores the starting state.
    pub reset: Option<Call>,
    /// Arguments to try, by tool.
    pub samples: BTreeMap<String, Vec<JsonObject>>,
}

/// A tool and its arguments.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// The tool's name.
    pub tool: String,
    /// Its arguments.
    #[serde(default, skip_serializing_if = "JsonObject::is_empty")]
    pub arguments: JsonObject,
}

impl Servers {
    /// The file's name.
    pub const FILE: &str = ".rigor-servers.yml";

    /// Reads the nearest file from `folder` upwards. With none, it is an empty one in `folder`.
    pub fn find(folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(folder).map_err(|cause| invalid(folder, cause))?;
        let nearest = folder.ancestors().map(|up| up.join(Self::FILE)).find(|path| path.exists());
        let path = nearest.unwrap_or_else(|| folder.join(Self::FILE));
        let (_, entries) = read(&path)?;
        Ok(Self { path, entries })
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the server `name` is pinned, unless its entry says otherwise.
    pub fn default_pin(&self, name: &str) -> PathBuf {
        self.folder().join(".rigor-pins").join(format!("{}.json", name.replace(['/', '\\'], "_")))
    }

    /// The server called `name`.
    pub fn get(&self, name: &str) -> Result<Server> {
        let entry = self.entries.get(name).ok_or_else(|| self.unknown(name))?;
        let server = entry.clone().into_server(self.folder());
        server.map_err(|problem| invalid(&self.path, format!("`{name}` {problem}")))
    }

    /// Records `server` as `name`. The rest of the file stays as it was written, comments and all.
    pub fn save(&mut self, name: &str, server: &Server) -> Result<()> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        let is_valid = (1..=64).contains(&name.len()) && name.chars().all(is_plain);
        if !is_valid && !self.entries.contains_key(name) {
            let problem = "a server's name is up to 64 letters, digits, `_`, `-` and `.`";
            return Err(VerifierError::InvalidServer(problem.into()));
        }
        if self.get(name).is_ok_and(|saved| saved == *server) {
            return Ok(());
        }
        self.check_public(name, server)?;
        let failed = |cause: io::Error| invalid(&self.path, cause);
        // The file itself is about to be replaced, so its folder is what other commands wait for.
        #[cfg(unix)]
        let _lock = std::fs::File::open(self.folder())
            .and_then(|it| it.lock().map(|()| it))
            .map_err(failed)?;

        let (text, before) = read(&self.path)?;
        let mut after = before.clone();
        after.insert(name.to_owned(), Entry::new(server, self.folder(), before.get(name)));
        let text = edit::rewrite(&text, &entry::document(&before), &entry::document(&after));
        if entry::parse(&text).as_ref() != Ok(&after) {
            let problem =
                format!("its layout cannot be edited safely, so write `{name}` there by hand");
            return Err(invalid(&self.path, problem));
        }
        Replacement::stage(&self.path, text.as_bytes())
            .and_then(Replacement::commit)
            .map_err(failed)?;
        self.entries = after;
        Ok(())
    }

    /// Fails if saving `server` as `name` would add a secret to the file.
    pub fn check_public(&self, name: &str, server: &Server) -> Result<()> {
        let exposed = VerifierError::ExposedSecret;
        server.endpoint.check_keys().map_err(|problem| exposed(format!("a server {problem}")))?;
        if let Endpoint::Remote { url, .. } = &server.endpoint {
            parse_url(url)?;
        }
        let (saved, detector) = (self.get(name).ok(), Detector::new());
        let is_new = |call: &(&String, &JsonObject)| {
            saved.iter().flat_map(Server::calls).all(|old| old != *call)
        };
        let in_call = || {
            let (tool, _) =
                server.calls().filter(is_new).find(|it| detector.finds_in_call(it.1))?;
            Some(format!("an argument of `{}`", printable(tool)))
        };
        let in_variable = || {
            let is_saved = |key, value| saved.iter().any(|it| it.variables.get(key) == Some(value));
            let mut new = server.variables.iter().filter(|(key, value)| !is_saved(*key, *value));
            let (key, _) = new.find(|(key, value)| detector.finds_in_variable(key, value))?;
            Some(format!("the value of `{}`", printable(key)))
        };
        let place = server.endpoint.exposure(saved.as_ref().map(|it| &it.endpoint), &detector);
        match place.or_else(in_call).or_else(in_variable) {
            Some(place) => Err(exposed(format!("{place} seems to hold a secret"))),
            None => Ok(()),
        }
    }

    fn folder(&self) -> &Path {
        self.path.parent().expect("the path ends in the file's name")
    }

    fn unknown(&self, name: &str) -> VerifierError {
        let names: Vec<_> = self.entries.keys().map(String::as_str).collect();
        let known = match names.as_slice() {
            [] => format!("there is no {} with a server here or above", Self::FILE),
            names => format!("{} has {}", self.path.display(), printable(&names.join(", "))),
        };
        VerifierError::UnknownServer { name: printable(name), known }
    }
}

impl Server {
    /// A server about which the operator has said nothing.
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            variables: BTreeMap::new(),
            pin: None,
            read_only: Vec::new(),
            allow: Vec::new(),
            read_back: Vec::new(),
            reset: None,
            samples: BTreeMap::new(),
        }
    }

    /// Every tool that the operator's answers name.
    pub fn named_tools(&self) -> impl Iterator<Item = &String> {
        let permitted = self.read_only.iter().chain(&self.allow);
        permitted.chain(self.nominated_tools()).chain(self.samples.keys())
    }

    /// The tools that read back or reset.
    pub(crate) fn nominated_tools(&self) -> impl Iterator<Item = &String> {
        self.read_back.iter().chain(&self.reset).map(|call| &call.tool)
    }

    /// The tool and the arguments of each read-back, reset and sample.
    fn calls(&self) -> impl Iterator<Item = (&String, &JsonObject)> {
        let nominated = self.read_back.iter().chain(&self.reset);
        let samples =
            self.samples.iter().flat_map(|(tool, all)| all.iter().map(move |it| (tool, it)));
        nominated.map(|call| (&call.tool, &call.arguments)).chain(samples)
    }

    /// The variables that the entry of the local server `name` gives it. `mask` learns the secret ones.
    pub(crate) fn environment(&self, name: &str, mask: &Mask) -> Result<Vec<(String, String)>> {
        let secrets = Secrets::of(name, &self.endpoint).values()?;
        mask.add_variables(&secrets);
        Ok(self.variables.clone().into_iter().chain(secrets).collect())
    }
}

/// Refuses a misspelt name, which would quietly leave a tool unchecked or a read-back unread.
pub(crate) fn require_listed<'a>(
    mut names: impl Iterator<Item = &'a String>,
    tools: &[Tool],
) -> Result<()> {
    let Some(name) = names.find(|name| tools.iter().all(|tool| tool.name != **name)) else {
        return Ok(());
    };
    let known: Vec<_> = tools.iter().map(|tool| &*tool.name).collect();
    Err(VerifierError::UnlistedTool { name: printable(name), known: printable(&known.join(", ")) })
}

/// The command for `program`. A relative path counts from `cwd` on every platform.
pub(crate) fn command(program: &str, args: &[String], cwd: &Path) -> Command {
    let is_path = program.contains(std::path::is_separator);
    let mut command = Command::new(if is_path { cwd.join(program) } else { program.into() });
    command.args(args).current_dir(cwd);
    command
}

/// The file's text and its entries. A missing file is an empty one.
fn read(path: &Path) -> Result<(String, BTreeMap<String, Entry>)> {
    let text = match yaml::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
        text => text.map_err(|cause| invalid(path, cause))?,
    };
    let entries = entry::parse(&text).map_err(|problem| invalid(path, problem))?;
    Ok((text, entries))
}

fn invalid(path: &Path, problem: impl ToString) -> VerifierError {
    let problem = printable(&problem.to_string());
    VerifierError::InvalidServersFile { path: path.to_owned(), problem }
}
