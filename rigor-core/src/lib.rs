#![cfg_attr(feature = "app", doc = include_str!("crate.md"))]
#![cfg_attr(not(feature = "app"), doc = "Errors and explain entries.")]

// The derives name this crate by its absolute path.
extern crate self as rigor_core;

pub use rigor_base::{Error, Exit, Replacement, Result, Root, RootError, diff, explain};
pub use rigor_macros::Explain;

#[cfg(feature = "app")]
mod abridge;
#[cfg(feature = "app")]
mod adopt;
#[cfg(feature = "app")]
mod app;
#[cfg(feature = "async")]
mod async_verb;
#[cfg(feature = "app")]
mod attachment;
#[cfg(feature = "app")]
mod catalog;
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "app")]
mod context;
#[cfg(feature = "app")]
mod declaration;
#[cfg(feature = "app")]
mod exit_watch;
#[cfg(feature = "app")]
mod gate;
#[cfg(feature = "app")]
mod handler;
#[cfg(feature = "app")]
mod hook;
#[cfg(feature = "app")]
mod messages;
#[cfg(feature = "parity")]
pub mod parity;
#[cfg(feature = "app")]
mod plan;
#[cfg(feature = "app")]
mod progress;
#[cfg(feature = "app")]
mod report;
#[cfg(feature = "app")]
mod runtime;
#[cfg(feature = "app")]
mod server;
#[cfg(feature = "app")]
mod terminal;
#[cfg(feature = "app")]
mod tree;
#[cfg(feature = "app")]
mod verb;
#[cfg(feature = "app")]
pub mod verbs;

#[cfg(feature = "async")]
pub use async_verb::{AsyncGuarded, AsyncVerb};
#[cfg(feature = "app")]
pub use {
    adopt::{Adopt, get_matches, parse},
    app::{App, Outcome, main},
    attachment::Attachment,
    catalog::Reply,
    context::Context,
    gate::Confirmed,
    hook::{Invocation, Proceed},
    plan::{Change, ChangeKind, Plan},
    report::{Format, OneLine, Report, Text},
    rigor_macros::Tool,
    verb::{Guarded, Tool, Verb},
};

/// What the derives expand to. No part of the API.
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod __private {
    pub use crate::declaration::{
        Action, Bounds, Declaration, Effect, Field, Flattened, Foreign, Settings, Task,
    };
    pub use crate::handler::Handler;
}
