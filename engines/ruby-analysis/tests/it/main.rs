//! The analysis, through its public interface.

mod markdown;
mod rules;
mod signatures;
mod specs;
