//! Reaches a program as its users do: by a command line, or by JSON-RPC to its server.

use std::any::TypeId;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::scratch::{Files, Scratch, shown};
use super::verb::Verb;
use super::{Parity, Program};
use crate::catalog::Catalog;
use crate::messages::without_colours;
use crate::{App, Error, Exit, Result, server, verbs};

/// It needs no handshake, and is the first to show schemas and results of every shape.
const PROTOCOL: &str = "2026-07-28";

/// A run that takes longer is ended, and counts as a failure.
const TIME_LIMIT: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(1);

pub(super) struct Surfaces<'a> {
    pub(super) app: &'a App,
    /// None to stay in this process.
    child: Option<Child>,
}

struct Child {
    binary: PathBuf,
    /// The words that start the server.
    server: Vec<String>,
    scratch: Scratch,
}

/// What came of one run on one surface.
pub(super) struct Run {
    /// Standard output, or the tool's text.
    pub(super) text: String,
    pub(super) structured: Option<Value>,
    pub(super) is_error: bool,
    /// The exit status of a command line.
    pub(super) status: Option<i32>,
    /// The folders afterwards. This is empty for a run in this process.
    pub(super) files: Files,
}

struct Output {
    stdout: String,
    stderr: String,
    status: Option<i32>,
    files: Files,
}

impl<'a> Surfaces<'a> {
    pub(super) fn new(parity: &'a Parity, catalog: &Catalog) -> Result<Self> {
        let home = parity.home.as_deref();
        let child = parity.program.as_ref().map(|program| Child::new(program, home, catalog));
        Ok(Self { app: &parity.app, child: child.transpose()? })
    }

    pub(super) fn list_tools(&self) -> Result<Vec<Value>> {
        let (mut reply, _) = self.request("tools/list", json!({}))?;
        match reply.pointer_mut("/result/tools").map(Value::take) {
            Some(Value::Array(tools)) => Ok(tools),
            _ => Err(failure(format!("tools/list was answered with {reply}"))),
        }
    }

    pub(super) fn call(&self, tool: &str, arguments: &Map<String, Value>) -> Result<Run> {
        let params = json!({ "name": tool, "arguments": arguments });
        let (reply, files) = self.request("tools/call", params)?;
        let result = &reply["result"];
        let text = result["content"][0]["text"].as_str();
        Ok(Run {
            text: text.map_or_else(|| reply.to_string(), str::to_owned),
            structured: result.get("structuredContent").cloned(),
            is_error: text.is_none() || result["isError"] == true,
            status: None,
            files,
        })
    }

    /// The first word is the program's name.
    pub(super) fn run(&self, verb: &Verb<'_>, words: &[String]) -> Result<Run> {
        let output = match &self.child {
            Some(child) => child.run(&words[1..], Stdio::null())?,
            None => {
                let outcome = self.app.run(words);
                Output {
                    stdout: outcome.stdout,
                    stderr: outcome.stderr,
                    status: Some(outcome.exit.code().into()),
                    files: Files::default(),
                }
            }
        };
        let least_error = if verb.is_adopted() { 1 } else { Exit::USAGE.code().into() };
        let is_error = (output.status).is_none_or(|status| status >= least_error);
        let stdout =
            if verb.is_adopted() { without_colours(&output.stdout) } else { output.stdout };
        let is_silent = is_error && stdout.is_empty();
        Ok(Run {
            text: if is_silent { output.stderr } else { stdout },
            structured: None,
            is_error,
            status: output.status,
            files: output.files,
        })
    }

    /// Runs the real program on `input`. The words follow its name.
    pub(super) fn start(&self, words: &[String], input: File) -> Result<Run> {
        let child = self.child.as_ref().ok_or_else(|| failure("`editor` needs a `program`"))?;
        let Output { stdout, stderr, status, files } = child.run(words, input.into())?;
        let is_error = status != Some(0);
        let text = if is_error { stdout + &stderr } else { stdout };
        Ok(Run { text, structured: None, is_error, status, files })
    }

    /// A path that the run wrote to, as far as that can be seen.
    pub(super) fn touched(&self, run: &Run) -> Option<String> {
        run.files.touched_since(self.scratch()?.original()).into_iter().next().map(shown)
    }

    pub(super) fn scratch(&self) -> Option<&Scratch> {
        Some(&self.child.as_ref()?.scratch)
    }

    /// Starts a server, sends it one request, and ends its input.
    fn request(&self, method: &str, mut params: Value) -> Result<(Value, Files)> {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": PROTOCOL,
            "io.modelcontextprotocol/clientInfo": { "name": "parity", "version": "1" },
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let mut input = tempfile::tempfile()?;
        input.write_all(format!("{request}\n").as_bytes())?;
        input.rewind()?;

        let (stdout, stderr, files) = match &self.child {
            Some(child) => {
                let output = child.run(&child.server, input.into())?;
                (output.stdout, output.stderr, output.files)
            }
            None => {
                let mut output = tempfile::tempfile()?;
                server::serve(self.app, server::Options::default(), input, output.try_clone()?)?;
                output.rewind()?;
                (io::read_to_string(output)?, String::new(), Files::default())
            }
        };
        let reply = serde_json::from_str(&stdout)
            .map_err(|_| failure(format!("{request} was answered with {stdout:?}. {stderr}")))?;
        Ok((reply, files))
    }
}

impl Run {
    /// The `error` object of the envelope, or null.
    pub(super) fn error(&self) -> Value {
        let envelope = serde_json::from_str::<Value>(&self.text).ok();
        (envelope.filter(|_| self.is_error))
            .and_then(|envelope| envelope.get("error").cloned())
            .unwrap_or_default()
    }

    pub(super) fn asks_for_consent(&self) -> bool {
        self.error()["code"] == "confirmation_required"
    }
}

impl Child {
    fn new(program: &Program, home: Option<&Path>, catalog: &Catalog) -> Result<Self> {
        let server = (catalog.entries())
            .find(|entry| entry.node().types.contains(&TypeId::of::<verbs::Mcp>()))
            .ok_or_else(|| failure("it has no server; add the verb `rigor_core::verbs::Mcp`"))?;
        Ok(Self {
            binary: std::path::absolute(&program.binary)?,
            server: server
                .path()
                .into_iter()
                .chain(["--list-tools=all"])
                .map(str::to_owned)
                .collect(),
            scratch: Scratch::of(&program.folder, home)?,
        })
    }

    fn run(&self, words: &[String], input: Stdio) -> Result<Output> {
        let mut command = Command::new(&self.binary);
        self.scratch.prepare(&mut command)?;
        // A tool's text has no colour, whatever the environment of the test asks for.
        command.env_remove("CLICOLOR_FORCE");
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        command.args(words).stdin(input).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let child = (command.spawn())
            .map_err(|error| failure(format!("cannot run {}: {error}", self.binary.display())))?;
        let status = wait(child)?.ok_or_else(|| {
            let line = words.join(" ");
            failure(format!("`{line}` ran for over {TIME_LIMIT:?}; give its verb to `skip_runs`"))
        })?;
        Ok(Output {
            stdout: text_of(stdout)?,
            stderr: text_of(stderr)?,
            status: status.code(),
            files: self.scratch.files()?,
        })
    }
}

/// None if the child had to be ended.
fn wait(mut child: std::process::Child) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() < TIME_LIMIT {
        match child.try_wait()? {
            Some(status) => return Ok(Some(status)),
            None => std::thread::sleep(POLL),
        }
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(super) fn failure(message: impl Into<String>) -> Error {
    io::Error::other(message.into()).into()
}
