//! What a running verb can ask of the framework.

use std::any::{TypeId, type_name};
use std::fmt::Display;
use std::io;
use std::sync::{Arc, OnceLock};

use clap::{ArgMatches, FromArgMatches};
use tokio_util::sync::CancellationToken;

use crate::catalog::Secrets;
use crate::declaration::Declaration;
use crate::messages::{Level, Messages, without_colours};
use crate::progress::{Progress, Update};
use crate::terminal::{self, Terminal};
use crate::{App, Error, Explain, Report, Result, Root};

/// One run of a verb. It is cheap to clone, and may be shared between threads.
#[derive(Clone)]
pub struct Context(Arc<Run>);

struct Run {
    app: App,
    matches: ArgMatches,
    surface: Surface,
    stdin: OnceLock<Result<String>>,
}

/// Where a run came from, and so where its progress goes.
#[derive(Clone, Default)]
pub(crate) struct Surface {
    /// None for a tool call.
    pub(crate) terminal: Option<Terminal>,
    pub(crate) progress: Progress,
    pub(crate) cancellation: CancellationToken,
    pub(crate) root: Root,
    pub(crate) messages: Messages,
    pub(crate) secrets: Secrets,
    /// Whether the reply is the report's text for people, as a prompt's is.
    pub(crate) wants_text: bool,
}

#[derive(Debug, thiserror::Error, Explain)]
pub(crate) enum Interruption {
    /// The client cancelled the call before it had finished.
    #[error("the call was cancelled")]
    #[explain(code = "cancelled", hint = "Call again if you still need the result.")]
    Cancelled,

    /// The server has as many calls running and waiting as it takes. The verb did nothing.
    #[error("the server is busy")]
    #[explain(code = "server_busy", hint = "Call again in a moment.", exit = crate::Exit::UNAVAILABLE)]
    Busy,
}

impl Context {
    /// Whether the verb runs as an MCP tool, whose results should be kept short.
    pub fn is_tool(&self) -> bool {
        self.0.surface.terminal.is_none()
    }

    /// The folders that the server confines this call to. Check with it any path that the verb
    /// finds for itself.
    pub fn root(&self) -> &Root {
        &self.0.surface.root
    }

    /// The arguments of an enclosing command, or of a struct that one flattens.
    ///
    /// A global argument is simpler to read with clap's `#[arg(from_global)]`.
    pub fn parent<T: FromArgMatches + 'static>(&self) -> Result<T> {
        let (_, matches) = (self.levels())
            .filter(|(node, _)| node.types.contains(&TypeId::of::<T>()))
            .last()
            .ok_or_else(|| {
                Error::internal(format!("`{}` does not enclose this verb", type_name::<T>()))
            })?;
        T::from_arg_matches(matches).map_err(|error| crate::cli::usage_error(&error))
    }

    /// The one `T` of this program, made on first use. All calls to a server share it.
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.0.app.state.get()
    }

    /// The `T` that [`App::with_state`] was given, or that [`state`](Self::state) has made.
    pub fn try_state<T: ?Sized + 'static>(&self) -> Option<Arc<T>> {
        self.0.app.state.try_get()
    }

    /// All of standard input, or a tool call's key `stdin`. The verb must be `#[tool(stdin)]`.
    pub fn stdin(&self) -> Result<&str> {
        if !self.leaf().0.actions.iter().any(|action| action.stdin) {
            return Err(Error::internal("a verb that reads standard input needs `#[tool(stdin)]`"));
        }
        let read = || match self.0.surface.terminal {
            Some(terminal) if terminal.has_stdin => {
                io::read_to_string(io::stdin()).map_err(|error| {
                    Error::usage(
                        format!("cannot read standard input: {error}"),
                        "Give it UTF-8 text.",
                    )
                })
            }
            _ => Ok(String::new()),
        };
        self.0.stdin.get_or_init(read).as_deref().map_err(Error::clone)
    }

    /// The program, for a verb that serves the others in a protocol of its own. A
    /// [call](App::call) of it shares this run's state, but not its [`root`](Self::root).
    pub fn app(&self) -> &App {
        &self.0.app
    }

    /// Reports that `done` of `total` units are finished: as a bar on a terminal, and as a
    /// notification to a client that asked for them. It is cheap enough to call for every unit.
    /// A client only hears of values of `done` that rise.
    pub fn progress(&self, done: u64, total: Option<u64>, message: &str) {
        let Surface { progress, secrets, .. } = &self.0.surface;
        progress.report(Update { done, total, message: &secrets.masked(message) });
    }

    /// Says that the result is not all that was asked for. The warning is printed to standard
    /// error, and a client gets it after the result's text.
    pub fn warn(&self, message: impl Display) {
        let (surface, message) = (&self.0.surface, self.plain(message));
        let mut text = surface.terminal.unwrap_or_default().stderr.text();
        text.styled(terminal::WARNING, "warning:");
        writeln!(text, " {message}");
        (surface.progress).suspend(|| terminal::print_to_stderr(&String::from(text)));
        if self.is_tool() {
            surface.messages.warn(message);
        }
    }

    /// Says what the verb is doing: on the command line to standard error, and as a log message to
    /// a client that asked for them. It is no part of the result.
    pub fn log(&self, message: impl Display) {
        let surface = &self.0.surface;
        let Some(terminal) = surface.terminal else {
            return surface.messages.log(Level::Info, || self.plain(message));
        };
        let mut text = terminal.stderr.text();
        writeln!(text, "{}", self.plain(message));
        (surface.progress).suspend(|| terminal::print_to_stderr(&String::from(text)));
    }

    /// Prints a result in the chosen format, as if the verb had returned it, for a verb that goes on
    /// and on. It is false once nobody reads the output, and always in a tool call.
    #[must_use]
    pub fn show<R: Report>(&self, result: Result<&R, &Error>) -> bool {
        let result = result.map(|report| report as _);
        self.0.surface.terminal.is_some_and(|terminal| crate::cli::show(self, result, terminal))
    }

    /// Whether the client has cancelled the call.
    pub fn is_cancelled(&self) -> bool {
        self.0.surface.cancellation.is_cancelled()
    }

    /// Fails once the call is cancelled, for use with `?` between units of work.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.is_cancelled() {
            return Err(Interruption::Cancelled.into());
        }
        Ok(())
    }

    /// Completes when the call is cancelled.
    pub async fn cancelled(&self) {
        self.0.surface.cancellation.cancelled().await;
    }

    pub(crate) fn new(app: App, matches: ArgMatches, surface: Surface) -> Self {
        Self(Arc::new(Run { app, matches, surface, stdin: OnceLock::new() }))
    }

    /// Of a tool call, whose standard input is at hand.
    pub(crate) fn of_call(app: App, matches: ArgMatches, surface: Surface, stdin: String) -> Self {
        Self(Arc::new(Run { app, matches, surface, stdin: Ok(stdin).into() }))
    }

    /// Standard input, if it has been read.
    pub(crate) fn stdin_so_far(&self) -> &str {
        self.0.stdin.get().and_then(|read| read.as_deref().ok()).unwrap_or_default()
    }

    fn plain(&self, message: impl Display) -> String {
        self.0.surface.secrets.masked(&without_colours(&message.to_string())).into_owned()
    }

    pub(crate) fn surface(&self) -> &Surface {
        &self.0.surface
    }

    /// Each command from the root to the verb, with its matches.
    pub(crate) fn levels(&self) -> impl Iterator<Item = (&Declaration, &ArgMatches)> {
        let root = (&self.0.app.tree.root, &self.0.matches);
        std::iter::successors(Some(root), |(node, matches)| {
            let (name, matches) = matches.subcommand()?;
            Some((node.child(name)?, matches))
        })
    }

    pub(crate) fn leaf(&self) -> (&Declaration, &ArgMatches) {
        (self.levels().last()).unwrap_or((&self.0.app.tree.root, &self.0.matches))
    }

    pub(crate) fn verb<T: FromArgMatches>(&self) -> Result<T> {
        T::from_arg_matches(self.leaf().1).map_err(|error| crate::cli::usage_error(&error))
    }
}
