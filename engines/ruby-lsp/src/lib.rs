//! The language server. This is the only crate that sees the Language Server Protocol.
//!
//! One thread reads messages, keeps the open documents, and answers each request from the latest
//! snapshot. A second makes the snapshots and their diagnostics, and a third runs commands.

mod background;
mod client;
mod commands;
mod document_query;
mod documents;
mod locations;
mod notifications;
mod panics;
mod project_query;
mod protocol;
mod requests;
mod session;
mod snapshot;
mod stdio;
mod text;
mod uri;

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::Arc;
use std::{io, thread};

use lsp_server::Connection;
use rigor_ruby_analysis::editor::STACK_BYTES;
use rigor_ruby_project::Workspaces;

pub use crate::commands::Commands;
pub use crate::session::Ending;

/// A server for one client.
pub struct Server {
    config: Option<PathBuf>,
    workspaces: Arc<Workspaces>,
    commands: Box<dyn Commands>,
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
        let Self { config, workspaces, commands } = self;
        let session =
            builder.spawn(move || session::run(&connection, config, workspaces, &*commands))?;
        session.join().unwrap_or_else(|panic| resume_unwind(panic))
    }
}
