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

    /// A server's name, URL or settings are not valid.
    #[error("{0}")]
    #[explain(code = "invalid_server", hint = "Correct it, and run `rigor connect` again.")]
    InvalidServer(String),

    /// An `mcpServers` file cannot be read, or has no usable entry of that name.
    #[error("cannot import from {}: {problem}", path.display())]
    #[explain(code = "invalid_import")]
    #[explain(hint = "Correct the file, or name another of its entries with `--entry`.")]
    InvalidImport { path: PathBuf, problem: String },

    /// Saving the server would put a secret in the project's file. Nothing was saved.
    #[error("{0}")]
    #[explain(code = "exposed_secret")]
    #[explain(hint = "Use `--env NAME` or `--header NAME`, and give the value on standard input. \
        If it is no secret, write the server in .rigor-servers.yml by hand.")]
    ExposedSecret(String),

    /// A variable or header that a server needs is neither in the environment nor stored.
    #[error("`{server}` needs a value for `{key}`")]
    #[explain(code = "missing_secret")]
    #[explain(hint = "Set {variable}, or store it with `rigor connect {server} {flag} {key}`.")]
    MissingSecret { server: String, key: String, flag: &'static str, variable: String },

    /// The system's credential store, or the folder that stands in for it, cannot be used.
    #[error("cannot use the credential store: {0}")]
    #[explain(code = "credential_store_unavailable", exit = Exit::INTERNAL)]
    #[explain(hint = "Unlock it, or set RIGOR_CREDENTIALS to a private folder to use instead.")]
    CredentialStore(String),

    /// A sample, an answer or an option names a tool that the server does not list.
    #[error("the server has no tool `{name}`; it has: {known}")]
    #[explain(code = "unlisted_tool", hint = "Correct the name, or remove it.")]
    UnlistedTool { name: String, known: String },

    /// A file of cases cannot be read or understood. No case has been run.
    #[error("cannot use {}: {problem}", path.display())]
    #[explain(code = "invalid_cases")]
    #[explain(hint = "Correct it, and run again. An agent is a list, with its placeholders in \
        quotes: [PROGRAM, \"{{task}}\"].")]
    InvalidCases { path: PathBuf, problem: String },

    /// The file in which a server's tools are pinned cannot be read, understood or written.
    #[error("cannot use {}: {problem}", path.display())]
    #[explain(code = "invalid_pin")]
    #[explain(hint = "Restore the file, or remove it and run `rigor connect NAME --pin`.")]
    InvalidPin { path: PathBuf, problem: String },

    /// A file of samples cannot be read or understood.
    #[error("cannot use {}: {problem}", path.display())]
    #[explain(code = "invalid_samples")]
    #[explain(hint = "Map each tool's name to a list of objects, each the arguments of one call.")]
    InvalidSamples { path: PathBuf, problem: String },

    /// A server's working folder is too large to copy or cannot be read, or the copy cannot be written.
    #[error("cannot make a scratch copy, at {path}: {problem}")]
    #[explain(code = "no_scratch_copy")]
    #[explain(
        hint = "Give the server a small working folder with sample data, and check the free space in $TMPDIR."
    )]
    NoScratchCopy { path: String, problem: String },

    /// A server exited while starting in its scratch folder, perhaps for want of what that denies it.
    #[error("the confined server {0}")]
    #[explain(code = "died_confined", exit = Exit::UNAVAILABLE)]
    #[explain(
        hint = "Check its command, and name the variables that it needs with --env. If it needs the network or other folders, use --unconfined, and name the tools to call."
    )]
    DiedConfined(Fault),

    /// A server did not start or let us in, or it died, hung, flooded or broke the protocol.
    #[error("the server {0}")]
    #[explain(code = "server_unavailable", exit = Exit::UNAVAILABLE)]
    #[explain(
        hint = "Check its command or URL. A local server gets only the variables that its entry names. `rigor connect NAME --forget` drops its credentials."
    )]
    Unavailable(#[source] Fault),

    /// Ctrl-C or SIGTERM stopped the command. A local server was ended, and its scratch copy removed.
    #[error("interrupted")]
    #[explain(code = "interrupted", exit = Exit::UNAVAILABLE)]
    #[explain(
        hint = "A call that was under way may have had its effect. Look before you repeat it."
    )]
    Interrupted,
}

impl From<Fault> for VerifierError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Interrupted => Self::Interrupted,
            fault => Self::Unavailable(fault),
        }
    }
}
