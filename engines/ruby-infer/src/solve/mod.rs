//! Inferring all bodies together.
//!
//! Inference goes in rounds. In the first, every fact is `Dynamic`; each later one reads the facts
//! that the one before it wrote. So every round is sound, stopping early loses only precision, and
//! the result depends on neither the order of the bodies nor the number of threads.
//!
//! A run of a body is a function of its code, the facts that it read and the index's answers to it,
//! so it is used again wherever those are equal: in the next round, and in the same round after an
//! edit. Where edits are expected, all rounds are kept for that. An edit is thus replayed through
//! them, and ends where a cold start would.

mod asked;
mod edit;
mod round;
mod solution;
mod step;

pub use edit::{EditScope, Reach};
pub use solution::{History, Solution};
