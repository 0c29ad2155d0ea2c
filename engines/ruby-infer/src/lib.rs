//! Type inference for unannotated Ruby.
//!
//! Each body is walked with types in place of values, and learns of others only through
//! [`Facts`]. A [`Solution`] repeats that in rounds. It leaves [`Finding`]s and [`CallEdge`]s, and
//! says nothing of what is worth reporting. A framework has a say only through [`CallHooks`].

#![expect(missing_docs, reason = "a layer of the engine, whose names explain themselves")]

mod change;
mod facts;
mod finding;
mod hooks;
mod keys;
mod observer;
mod raised;
mod review;
mod run;
mod solve;
mod walk;

pub use facts::Facts;
pub use finding::{Finding, MissingMethod, NilReceiver, Objection, Problem};
pub use hooks::{BlockRole, CallHooks, Message, Redirect, Typing, Verdict};
pub use keys::{ArgumentPlace, Key, Slot};
pub use observer::{Cancelled, Observer};
pub use review::{Complaint, Fault, GivenLocal, NamedCall, Review, TemplateLocal};
pub use run::{CallCount, CallEdge, CallTarget, Typed, unjudged_calls};
pub use solve::{EditScope, History, Reach, Solution};
pub use walk::{Context, MAX_LOCALS, check_written_arguments};
