//! The project's file of servers, with the operator's answers about each.

mod entry;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use self::entry::Entry;
use crate::{JsonObject, Result, VerifierError, printable};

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

/// How to reach a server. It holds the names of secrets, and never their values.
#[derive(Clone, Debug, PartialEq)]
pub enum Endpoint {
    /// A program that speaks MCP on its standard streams.
    Local {
        /// A name to find on `PATH`, or a path from `cwd`.
        program: String,
        /// Its arguments, which no shell sees.
        args: Vec<String>,
        /// Its working folder.
        cwd: PathBuf,
        /// The variables that it needs.
        env: Vec<String>,
    },
    /// A streamable HTTP endpoint.
    Remote {
        /// Its address.
        url: String,
        /// The headers that it needs.
        headers: Vec<String>,
        /// How to sign in, should it ask.
        oauth: OAuth,
    },
}

/// What OAuth cannot discover. Most servers need none of it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct OAuth {
    /// A client registered in advance, or the URL of a client metadata document.
    pub client_id: Option<String>,
    /// The loopback port of that client's redirect URL.
    pub callback_port: Option<u16>,
}

/// A tool and its arguments.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// The tool's name.
    pub tool: String,
    /// Its arguments.
    #[serde(default)]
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
        let entries = match fs::read_to_string(&path) {
            Ok(text) => entry::parse(&text).map_err(|problem| invalid(&path, problem))?,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => BTreeMap::new(),
            Err(cause) => return Err(invalid(&path, cause)),
        };
        Ok(Self { path, entries })
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The server called `name`.
    pub fn get(&self, name: &str) -> Result<Server> {
        let entry = self.entries.get(name).ok_or_else(|| self.unknown(name))?;
        let server = entry.clone().into_server(self.folder());
        server.map_err(|problem| invalid(&self.path, format!("`{name}` {problem}")))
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
            read_only: Vec::new(),
            allow: Vec::new(),
            read_back: Vec::new(),
            reset: None,
            samples: BTreeMap::new(),
        }
    }

    /// The values of the variables that the local server `name` needs.
    pub fn environment(&self, _name: &str) -> Result<Vec<(String, String)>> {
        let Endpoint::Local { env, .. } = &self.endpoint else { return Ok(Vec::new()) };
        Ok(env.iter().filter_map(|key| Some((key.clone(), std::env::var(key).ok()?))).collect())
    }
}

/// The command for `program`. A relative path counts from `cwd` on every platform.
pub(crate) fn command(program: &str, args: &[String], cwd: &Path) -> Command {
    let is_path = program.contains(std::path::is_separator);
    let mut command = Command::new(if is_path { cwd.join(program) } else { program.into() });
    command.args(args).current_dir(cwd);
    command
}

fn invalid(path: &Path, problem: impl ToString) -> VerifierError {
    let problem = printable(&problem.to_string());
    VerifierError::InvalidServersFile { path: path.to_owned(), problem }
}
