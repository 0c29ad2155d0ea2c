//! What a running verb can ask of the framework.

use std::any::{TypeId, type_name};
use std::fmt::Display;
use std::sync::Arc;

use clap::{ArgMatches, FromArgMatches};
use tokio_util::sync::CancellationToken;

use crate::declaration::Declaration;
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
}

/// Where a run came from, and so where its progress goes.
#[derive(Clone, Default)]
pub(crate) struct Surface {
    /// None for a tool call.
    pub(crate) terminal: Option<Terminal>,
    pub(crate) progress: Progress,
    pub(crate) cancellation: CancellationToken,
    pub(crate) root: Root,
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

    /// The program, for a verb that serves the others in a protocol of its own. A
    /// [call](App::call) of it shares this run's state, but not its [`root`](Self::root).
    pub fn app(&self) -> &App {
        &self.0.app
    }

    /// Reports that `done` of `total` units are finished: as a bar on a terminal, and as a
    /// notification to a client that asked for them. It is cheap enough to call for every unit.
    /// A client only hears of values of `done` that rise.
    pub fn progress(&self, done: u64, total: Option<u64>, message: &str) {
        self.0.surface.progress.report(Update { done, total, message });
    }

    /// Prints a warning to standard error, on either surface.
    pub fn warn(&self, message: impl Display) {
        let surface = &self.0.surface;
        let mut text = surface.terminal.unwrap_or_default().stderr.text();
        text.styled(terminal::WARNING, "warning:");
        writeln!(text, " {message}");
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
        Self(Arc::new(Run { app, matches, surface }))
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
