//! The program's own code around each call, for audit and access.

use std::fmt::Display;
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::catalog::{Entry, Request};
use crate::handler::contain;
use crate::{Error, Explain, Result};

/// A verb that is about to run, as [`App::around`](crate::App::around) sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invocation {
    /// The name of its tool, on either surface.
    pub tool: String,
    /// The arguments as a plan shows them: by key, with their defaults, and with secrets masked.
    pub arguments: Map<String, Value>,
    /// Whether the verb writes nothing.
    pub is_read_only: bool,
    /// Whether it was called as a tool, and not from the command line.
    pub is_tool: bool,
}

/// Takes an [`Invocation`] through the gate and runs it. The framework keeps its result.
pub type Proceed<'a> = Box<dyn FnOnce() -> Result<()> + 'a>;

pub(crate) type Hook = Arc<dyn Fn(&Invocation, Proceed<'_>) -> Result<()> + Send + Sync>;

#[derive(Debug, thiserror::Error, Explain)]
pub(crate) enum Access {
    /// The program's own rules do not allow this call.
    #[error("{tool} is not allowed: {reason}")]
    #[explain(
        code = "access_denied",
        hint = "Do not repeat the call. Tell the user why it failed."
    )]
    Denied { tool: String, reason: String },
}

impl Invocation {
    /// The error `access_denied`, for the hook to return.
    pub fn deny(&self, reason: impl Display) -> Error {
        Access::Denied { tool: self.tool.clone(), reason: reason.to_string() }.into()
    }

    pub(crate) fn of(entry: Entry<'_>, request: &Request, is_tool: bool) -> Self {
        let (tool, is_read_only) = (entry.name().to_owned(), entry.annotations().read_only);
        Self { tool, arguments: request.shown(), is_read_only, is_tool }
    }
}

/// Runs `work` within the hook, if there is one. A hook can fail a call, but not hide its failure.
pub(crate) fn around<T>(
    hook: Option<(&Hook, Invocation)>,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let Some((hook, invocation)) = hook else {
        return work();
    };
    let mut outcome = None;
    let proceed = || outcome.insert(contain(work)).as_ref().map(drop).map_err(Error::clone);
    contain(|| hook(&invocation, Box::new(proceed)))?;
    outcome.unwrap_or_else(|| Err(invocation.deny("the program's hook did not run it")))
}
