//! Inferring one body, by walking its tree with types in place of values.
//!
//! `state` has the walk's data. Each of the other files adds the methods for one part of Ruby.

mod arguments;
mod assign;
mod block_plan;
mod blocks;
mod body;
mod builtin_calls;
mod call;
mod collections;
mod context;
mod control;
mod conventions;
mod declared;
mod delegation;
mod effects;
mod env;
mod exits;
mod expr;
mod fold;
mod format;
mod frameworks;
mod given;
mod guards;
mod intrinsics;
mod keyword_calls;
mod misuse;
mod mutation;
mod narrow;
mod overloads;
mod parameters;
mod patterns;
mod plan;
mod project;
mod queries;
mod rescue;
mod reviews;
mod specialize;
mod state;
mod variables;

pub use body::MAX_LOCALS;
pub use context::Context;
pub use given::check_written_arguments;
