//! The analysis, through its public interface.

mod editor;
mod edits;
mod layers;
mod markdown;
mod queries;
mod rules;
mod signatures;
mod specs;
