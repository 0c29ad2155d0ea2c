//! Scopes, checkpoints and handoffs between agents that share a repository.
//!
//! A [`Board`] is one project's record of who works on what. Each call is one transaction, so any
//! number of processes may use it at once.
//!
//! ```
//! use rigor_coordination::{Board, Terms};
//!
//! let folder = tempfile::tempdir()?;
//! let board = Board::open(&Default::default(), Some(folder.path()))?;
//! board.register("api", &["src/**".into()], Terms::default())?;
//! let second = board.register("web", &["**/*.ts".into()], Terms::default())?;
//! assert_eq!(second.conflicts[0].example, "src/x.ts");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agents;
mod board;
mod checkpoints;
mod combination;
mod edits;
mod error;
mod git;
mod glob;
mod handoffs;
mod inbox;
mod limits;
mod project;
mod registration;
mod scope;
mod status;
mod store;
mod team;
mod work;
mod worktree;

pub use agents::{Conflict, Terms};
pub use board::Board;
pub use checkpoints::{Checkpoint, Recorded, Thresholds, Warning};
pub use combination::{Combination, Favour, Overlap};
pub use edits::Edits;
pub use error::CoordinationError;
pub use handoffs::{Answered, Handoff, HandoffState, Offer};
pub use inbox::{Inbox, NoteLeft, Notice, NoticeKind};
pub use registration::{Assignment, Departure, Registration};
pub use status::{AgentStatus, Holders, Staged, Status};
pub use team::{Side, Team};
pub use work::{Summary, Task, Work};

type Result<T> = std::result::Result<T, CoordinationError>;
