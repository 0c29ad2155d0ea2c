//! Why the verifier could not do what it was asked.

use std::path::PathBuf;

use rigor_core::{Exit, Explain};

use crate::Fault;

/// Why the verifier could not do what it was asked.
#[derive(Debug, thiserror::Error, Explain)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum VerifierError {
    /// The project's file of servers cannot be read, understood or written. It is left as it is.
    #[error("cannot use {}: {problem}", path.display())]
    #[explain(code = "invalid_servers_file", hint = "Correct the file, and try again.")]
    InvalidServersFile { path: PathBuf, problem: String },

    /// The project's file has no server of that name.
    #[error("unknown server `{name}`: {known}")]
    #[explain(code = "unknown_server")]
    #[explain(hint = "Add it with `rigor connect NAME -- PROGRAM` or `--url URL`.")]
    UnknownServer { name: String, known: String },

    /// A server did not start, or it died, hung, flooded or broke the protocol.
    #[error("the server {0}")]
    #[explain(code = "server_unavailable", exit = Exit::UNAVAILABLE)]
    #[explain(hint = "Check the server's command or URL. The next command connects afresh.")]
    Unavailable(#[from] Fault),
}
