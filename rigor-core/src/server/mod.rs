//! The MCP server. The protocol is rmcp's; verbs run on threads of their own, under a cap.

mod asking;
mod attachments;
mod audit;
mod call;
mod client_roots;
mod completion;
mod forms;
mod handler;
#[cfg(feature = "http")]
pub(crate) mod http;
mod incoming;
mod input;
mod ledger;
mod lines;
mod listener;
mod logging;
mod outgoing;
mod paths;
mod project;
mod prompts;
mod resources;
mod search;
pub(crate) mod stdio;
mod tasks;
#[cfg(unix)]
mod watched;
mod worker;

use std::fs::File;
use std::io::{self, Write};
use std::time::Duration;

use rmcp::service::ServerInitializeError;

pub(crate) use self::audit::AuditLog;
use self::handler::Server;
use self::input::Input;
pub(crate) use self::project::{Confinement, Markers};
pub(crate) use self::search::Listing;
use crate::catalog::{Entry, Overrides, Patterns};
use crate::runtime::VERB_STACK_BYTES;
use crate::{App, Error, Result};

pub(crate) const DEFAULT_MAX_CALLS: u16 = 32;
pub(crate) const DEFAULT_CONFIRM_SECONDS: u32 = 600;

/// How long a cancelled verb may go on after the end of input.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

pub(crate) struct Options {
    pub(crate) read_only: bool,
    /// If any are given, a tool's name must match one.
    pub(crate) tools: Patterns,
    pub(crate) max_calls: u16,
    pub(crate) overrides: Overrides,
    pub(crate) confirm: Confirm,
    pub(crate) confirm_timeout: Duration,
    pub(crate) confinement: Confinement,
    pub(crate) listing: Listing,
    pub(crate) audit_log: Option<AuditLog>,
}

/// Whose word applies a plan.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Confirm {
    /// A call's `"confirm": true`, or else the user's answer.
    #[default]
    Agent,
    /// Only the user's answer, which the client must ask for.
    Human,
}

/// The variable that holds the bearer token of `program`'s HTTP server.
pub(crate) fn token_variable(program: &str) -> String {
    let program = program.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase();
    format!("{program}_MCP_TOKEN")
}

/// Serves one client, a JSON message to a line, and returns once all its requests are answered.
#[cfg(feature = "parity")]
pub(crate) fn serve(
    app: &App,
    options: Options,
    input: impl io::Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> Result<()> {
    serve_lines(app, options, || input::relayed(input), output, None)
}

/// `open_input` runs within the runtime. `direct` is `output` again, if that is a file or a pipe.
fn serve_lines(
    app: &App,
    options: Options,
    open_input: impl FnOnce() -> io::Result<Input>,
    output: impl Write + Send + 'static,
    direct: Option<File>,
) -> Result<()> {
    options.enter_root()?;
    let runtime = options.runtime().build()?;
    let server = Server::new(app.clone(), options, tokio::sync::Semaphore::MAX_PERMITS);
    let input = runtime.block_on(async { open_input() })?;
    let (transport, writer) = lines::open(input, output, direct)?;
    let served = runtime.block_on(async {
        match rmcp::serve_server(server.clone(), transport).await {
            Ok(service) => service.waiting().await.map(drop).map_err(Error::internal),
            // The client left before it began.
            Err(
                ServerInitializeError::ConnectionClosed(_)
                | ServerInitializeError::TransportError { .. },
            ) => Ok(()),
            Err(error) => Err(Error::internal(error)),
        }
    });
    // Nobody is left to poll a task.
    server.abandoning.cancel();
    runtime.shutdown_timeout(SHUTDOWN_GRACE);
    writer.finish()?;
    served
}

impl Options {
    pub(crate) fn offers(&self, entry: Entry<'_>) -> bool {
        (!self.read_only || entry.annotations().read_only)
            && (self.tools.is_empty() || self.tools.is_match(entry.name()))
    }

    /// A verb that is given no path works where the process is, so that must be inside the root.
    fn enter_root(&self) -> io::Result<()> {
        let root = self.confinement.root();
        match root.folder() {
            Some(folder) if !root.contains(".".as_ref()) => std::env::set_current_dir(folder),
            _ => Ok(()),
        }
    }

    fn runtime(&self) -> tokio::runtime::Builder {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        builder
            .enable_all()
            .max_blocking_threads(self.max_calls.into())
            .thread_stack_size(VERB_STACK_BYTES)
            .thread_name("verb");
        builder
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            read_only: false,
            tools: Patterns::default(),
            max_calls: DEFAULT_MAX_CALLS,
            overrides: Overrides::default(),
            confirm: Confirm::default(),
            confirm_timeout: Duration::from_secs(DEFAULT_CONFIRM_SECONDS.into()),
            confinement: Confinement::default(),
            listing: Listing::All,
            audit_log: None,
        }
    }
}
