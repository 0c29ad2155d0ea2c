//! Why a call was refused. Nothing has changed then.

use std::path::PathBuf;

use rigor_core::{Exit, Explain, RootError};

use crate::Conflict;

/// Why a call on a [`Board`](crate::Board) was refused.
#[derive(Debug, thiserror::Error, Explain)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum CoordinationError {
    /// An id or a text is empty, a score is not from 0 to 100, or something is past its limit.
    #[error("{what} {problem}")]
    #[explain(code = "invalid_value", hint = "Correct {what}, and call again.")]
    InvalidValue { what: &'static str, problem: String },

    /// A pattern is not a glob.
    #[error("`{pattern}` is not a valid glob: {problem}")]
    #[explain(code = "invalid_glob")]
    #[explain(hint = "Write a path, a folder, or a glob such as `src/**/*.rb`.")]
    InvalidGlob { pattern: String, problem: String },

    /// A scope or a path leads out of the project.
    #[error("`{pattern}` is outside the project at {}", project.display())]
    #[explain(code = "outside_project")]
    #[explain(hint = "Name paths inside the project, or give another project as `cwd`.")]
    OutsideProject { pattern: String, project: PathBuf },

    /// The project's folder does not exist.
    #[error("cannot use {} as the project: {cause}", path.display())]
    #[explain(code = "project_not_found", hint = "Give the project's folder as `cwd`.")]
    ProjectNotFound { path: PathBuf, cause: std::io::Error },

    /// The project or its store lies outside the folder that the server is confined to.
    #[error(transparent)]
    #[explain(transparent)]
    OutsideRoot(#[from] RootError),

    /// The scope overlaps another agent's, and one of the two claims is exclusive.
    #[error("an exclusive claim cannot be shared: {}", describe(.0))]
    #[explain(code = "scope_conflict")]
    #[explain(
        hint = "Narrow the scope, ask the holder for a handoff, or register with `waitSeconds`."
    )]
    ScopeConflict(Vec<Conflict>),

    /// An agent of that id holds a lease from another worktree. Its claim has been left as it is.
    #[error("`{agent}` is the id of an active agent in {worktree}")]
    #[explain(code = "agent_id_in_use")]
    #[explain(hint = "Choose another id. If that agent is you, give its worktree as `cwd`, or \
        deregister it first.")]
    IdInUse { agent: String, worktree: String },

    /// Only an agent that has left, or whose lease has run out, can be succeeded by another.
    #[error("`{0}` still holds its lease")]
    #[explain(code = "agent_still_active")]
    #[explain(hint = "Ask it for a handoff. If it has crashed, deregister it first.")]
    StillActive(String),

    /// No agent of that id is registered in this project.
    #[error("unknown agent `{0}`: it is not registered in this project")]
    #[explain(code = "unknown_agent")]
    #[explain(hint = "Register it first. `rigor agent status` lists the agents.")]
    UnknownAgent(String),

    /// No handoff has that id.
    #[error("unknown handoff `{0}`")]
    #[explain(code = "unknown_handoff", hint = "`rigor agent status` lists the pending handoffs.")]
    UnknownHandoff(String),

    /// Only a handoff's recipient can accept or decline it.
    #[error("only the recipient, `{recipient}`, can answer {handoff}")]
    #[explain(code = "not_recipient", hint = "Leave it to the recipient, or make a new handoff.")]
    NotRecipient { handoff: String, recipient: String },

    /// Only a handoff's sender can cancel it.
    #[error("only the sender, `{sender}`, can cancel {handoff}")]
    #[explain(code = "not_sender", hint = "Ask the sender or, as the recipient, decline it.")]
    NotSender { handoff: String, sender: String },

    /// A handoff can be accepted, declined or cancelled only once.
    #[error("{handoff} has already been {answer}")]
    #[explain(code = "handoff_answered", hint = "Make a new handoff to pass the task on.")]
    Answered { handoff: String, answer: &'static str },

    /// The store is not one of Rigor's, or is corrupt. It has been left as it is.
    #[error("the store {} is damaged: {cause}", path.display())]
    #[explain(code = "store_damaged")]
    #[explain(hint = "Restore the file, or move it away to start with an empty store.")]
    StoreDamaged { path: PathBuf, cause: String },

    /// A newer Rigor has written the store. It has been left as it is.
    #[error("the store {} has schema version {version}, which is newer than this Rigor's", path.display())]
    #[explain(code = "store_newer", hint = "Upgrade Rigor.")]
    StoreNewer { path: PathBuf, version: i64 },

    /// The store cannot be read or written, or another process has kept it locked.
    #[error("cannot use the store {}: {cause}", path.display())]
    #[explain(code = "store_unavailable", exit = Exit::INTERNAL)]
    #[explain(hint = "Check its permissions and the free disk space, and try again.")]
    StoreUnavailable { path: PathBuf, cause: String },

    /// Git could not say how the agents' worktrees differ.
    #[error("cannot compare the work of {agents}: {cause}")]
    #[explain(code = "worktrees_unreadable")]
    #[explain(hint = "Check that `git status` and `git merge-base` work in their worktrees.")]
    WorktreesUnreadable { agents: String, cause: String },

    /// Git could not list the staged files.
    #[error("cannot list the staged files: {0}")]
    #[explain(
        code = "staged_unreadable",
        hint = "Run this inside a git repository, with git installed."
    )]
    StagedUnreadable(String),
}

fn describe(conflicts: &[Conflict]) -> String {
    const SHOWN: usize = 5;
    /// Past this, only the first is shown, so that the refusal fits in a tool's reply.
    const MAX_BYTES: usize = 10_000;
    let mut parts: Vec<_> = conflicts.iter().take(SHOWN).map(Conflict::to_string).collect();
    if parts.iter().map(String::len).sum::<usize>() > MAX_BYTES {
        parts.truncate(1);
    }
    if conflicts.len() > parts.len() {
        parts.push(format!("and {} more", conflicts.len() - parts.len()));
    }
    parts.join("; ")
}
