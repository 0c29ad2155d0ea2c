//! The error envelope and exit statuses that every verb shares.

use std::{fmt, io};

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::explain::{ErrorCode, ExplainError};

/// The result of a verb.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a verb failed. `?` makes one from an [`io::Error`] or from any enum that derives
/// [`Explain`](crate::Explain), so each code has an explain entry.
#[derive(Debug, Clone)]
pub struct Error(Box<Inner>);

#[derive(Debug, Clone)]
struct Inner {
    entry: &'static ErrorCode,
    message: String,
    hint: String,
    details: Map<String, Value>,
}

/// The status that a run of the command line ends with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct Exit(u8);

impl Error {
    /// A fault of the program rather than of its input.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Fault::Internal(cause.to_string()).into()
    }

    /// Arguments that clap accepts but the verb cannot use.
    pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Fault::Usage { message: message.into(), hint: hint.into() }.into()
    }

    /// Adds a key to the envelope's `error` object, beside `code`, `message` and `hint`.
    #[must_use]
    pub fn with_detail(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.details.insert(key.to_owned(), value.into());
        self
    }

    #[cfg(feature = "app")]
    pub(crate) fn with_hint(mut self, hint: &str) -> Self {
        hint.clone_into(&mut self.0.hint);
        self
    }

    /// The stable name of this kind of failure.
    pub fn code(&self) -> &'static str {
        self.0.entry.code
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do next.
    pub fn hint(&self) -> &str {
        &self.0.hint
    }

    /// The status that the process exits with.
    pub fn exit(&self) -> Exit {
        self.0.entry.exit
    }

    /// `{"ok": false, "error": {"code", "message", "hint"}}`, with any details.
    pub fn envelope(&self) -> Value {
        let mut error =
            json!({ "code": self.code(), "message": self.message(), "hint": self.hint() });
        for (key, value) in &self.0.details {
            if error.get(key).is_none() {
                error[key] = value.clone();
            }
        }
        json!({ "ok": false, "error": error })
    }
}

impl<E: ExplainError> From<E> for Error {
    fn from(error: E) -> Self {
        let mut message = error.to_string();
        for cause in std::iter::successors(error.source(), |cause| cause.source()) {
            let cause = cause.to_string();
            // Some errors print their source, and some leave that to whoever reports them.
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        let (entry, hint) = (error.code(), error.hint());
        Self(Box::new(Inner { entry, message, hint, details: Map::new() }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl std::error::Error for Error {}

impl Exit {
    /// 0: ran, with nothing to report.
    pub const SUCCESS: Self = Self(0);
    /// 1: ran, and found problems.
    pub const PROBLEMS: Self = Self(1);
    /// 3: ran, but could establish too little.
    pub const INCONCLUSIVE: Self = Self(3);
    /// 64: bad usage, config or path, or consent is missing.
    pub const USAGE: Self = Self(64);
    /// 69: a server could not be reached.
    pub const UNAVAILABLE: Self = Self(69);
    /// 70: a fault of the program.
    pub const INTERNAL: Self = Self(70);

    /// Any other status.
    pub const fn new(code: u8) -> Self {
        Self(code)
    }

    /// The status as a number.
    pub const fn code(self) -> u8 {
        self.0
    }
}

impl From<Exit> for std::process::ExitCode {
    fn from(exit: Exit) -> Self {
        exit.0.into()
    }
}

/// The failures that any verb may have.
#[derive(Debug, thiserror::Error, crate::Explain)]
pub(crate) enum Fault {
    /// The arguments are not ones that the verb takes. The verb did nothing.
    #[error("{message}")]
    #[explain(code = "invalid_arguments", alias = "usage", hint = "{hint}")]
    Usage { message: String, hint: String },

    /// The program has a bug.
    #[error("internal error: {0}")]
    #[explain(code = "internal_error", exit = Exit::INTERNAL)]
    #[explain(hint = "This is a bug. Please report it, with the arguments that caused it.")]
    Internal(String),
}

const IO_HINT: &str = "Check that the path exists and that you have permission to use it.";

pub(crate) const IO_ERROR: &ErrorCode = &ErrorCode {
    code: "io_error",
    summary: "A file could not be read or written.",
    hint: Some(IO_HINT),
    ..ErrorCode::BLANK
};

impl ExplainError for io::Error {
    fn codes() -> Vec<&'static ErrorCode> {
        vec![IO_ERROR]
    }

    fn code(&self) -> &'static ErrorCode {
        IO_ERROR
    }

    fn hint(&self) -> String {
        IO_HINT.to_owned()
    }
}
