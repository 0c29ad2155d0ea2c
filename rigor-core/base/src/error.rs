//! The error envelope and exit statuses that every verb shares.

use std::{fmt, io};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::conversion::NotUnpin;
use crate::explain::{ErrorCode, ExplainError};

/// The result of a verb.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a verb failed. `?` makes one from any standard error, and from an `anyhow::Error`.
///
/// If the error or one of its causes derives [`Explain`](crate::Explain), that gives the code and
/// the hint. An [`io::Error`] has the code `io_error`, and any other error `failed`.
#[derive(Debug, Clone)]
pub struct Error(Box<Inner>, NotUnpin);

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

    /// Replaces the advice on what to do next.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = hint.into();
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
        json!(self)
    }

    /// The entries of the failures that any verb may have.
    #[doc(hidden)]
    pub fn common_codes() -> Vec<&'static ErrorCode> {
        [Fault::codes(), io::Error::codes()].concat()
    }

    /// The message, the hint and the details, for the masking of secrets.
    #[doc(hidden)]
    pub fn parts_mut(&mut self) -> ([&mut String; 2], &mut Map<String, Value>) {
        let Inner { message, hint, details, .. } = &mut *self.0;
        ([message, hint], details)
    }

    pub(crate) fn explained((entry, hint): (&'static ErrorCode, String)) -> Self {
        let inner = Inner { entry, message: String::new(), hint, details: Map::new() };
        Self(Box::new(inner), NotUnpin::default())
    }

    pub(crate) fn with_message(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }
}

/// The [envelope](Error::envelope), with its keys in that order.
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut envelope = serializer.serialize_map(None)?;
        envelope.serialize_entry("ok", &false)?;
        envelope.serialize_entry("error", &self.0)?;
        envelope.end()
    }
}

impl Serialize for Inner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let own = [("code", self.entry.code), ("message", &self.message), ("hint", &self.hint)];
        let mut error = serializer.serialize_map(None)?;
        for (key, text) in own {
            error.serialize_entry(key, text)?;
        }
        for (key, value) in &self.details {
            if !own.iter().any(|(taken, _)| taken == key) {
                error.serialize_entry(key, value)?;
            }
        }
        error.end()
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

    /// The verb could not do its work, for the reason in the message.
    #[error("the verb failed")]
    #[explain(code = "failed")]
    #[explain(hint = "Mend the cause that the message names, and try again.")]
    Failed,

    /// The program has a bug.
    #[error("internal error: {0}")]
    #[explain(code = "internal_error", exit = Exit::INTERNAL)]
    #[explain(hint = "This is a bug. Please report it, with the arguments that caused it.")]
    Internal(String),
}

const IO_HINT: &str = "Check that the path exists and that you have permission to use it.";

const IO_ERROR: &ErrorCode = &ErrorCode {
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
