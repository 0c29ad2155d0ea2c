//! The language server. This is the only crate that sees the Language Server Protocol.
//!
//! One thread reads messages, keeps the open documents, and answers each request from the latest
//! snapshot. A second makes the snapshots and their diagnostics, and a third runs commands.

mod background;
mod client;
mod documents;
mod locations;
mod notifications;
mod protocol;
mod requests;
mod session;
mod snapshot;
mod stdio;
mod survey;
mod text;
mod uri;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{io, thread};

use lsp_server::Connection;
use rigor_core::Error;
use rigor_ruby_analysis::editor::STACK_BYTES;
use rigor_ruby_project::Workspaces;
use serde_json::Value;

/// A server for one client.
pub struct Server {
    config: Option<PathBuf>,
    workspaces: Arc<Workspaces>,
    commands: Box<dyn Commands>,
}

/// What `workspace/executeCommand` offers.
pub trait Commands: Send + Sync {
    /// The name of each command.
    fn names(&self) -> Vec<String>;

    /// Runs a command, whose relative paths count from `folder`. Only one runs at a time.
    fn run(&self, name: &str, arguments: Value, folder: Option<&Path>) -> Result<Value, Error>;
}

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The client asked for `shutdown` first.
    Orderly,
    /// It left without asking, for which the protocol has the process exit with 1.
    Abrupt,
}

impl Server {
    /// `config` is an absolute path, and stands in for the config of each workspace folder.
    pub fn new(
        config: Option<PathBuf>,
        workspaces: Arc<Workspaces>,
        commands: impl Commands + 'static,
    ) -> Self {
        Self { config, workspaces, commands: Box::new(commands) }
    }

    /// Serves on standard input and output.
    ///
    /// # Errors
    ///
    /// If the input holds no message at all, or a thread cannot be started.
    pub fn serve_stdio(self) -> io::Result<Ending> {
        let (connection, streams) = stdio::connect()?;
        let ending = self.serve(connection)?;
        streams.join()?;
        Ok(ending)
    }

    /// Serves until the client says `exit`, or hangs up.
    ///
    /// # Errors
    ///
    /// If a thread cannot be started.
    pub fn serve(self, connection: Connection) -> io::Result<Ending> {
        let builder = thread::Builder::new().name("session".into()).stack_size(STACK_BYTES);
        let session = builder.spawn(move || session::run(self, &connection))?;
        session.join().unwrap_or_else(|panic| resume_unwind(panic))
    }
}

/// Turns a panic into an error. All that `work` shares is immutable, or whole at every step.
fn contain<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        Error::internal(message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic"))
    })
}
