//! The analysis, through its public interface.

mod edits;
mod markdown;
mod rules;
mod signatures;
mod specs;
