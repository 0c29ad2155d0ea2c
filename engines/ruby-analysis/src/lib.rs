//! Finds bugs in unannotated Ruby by inferring types.
//!
//! ```
//! use rigor_ruby_analysis::{Analysis, Settings, Source};
//!
//! let source = Source { path: "hello.rb".into(), bytes: b"'hello'.upcaes"[..].into() };
//! let analysis = Analysis::new(vec![source], &Settings::default(), &())?;
//! let found = analysis.file("hello.rb").unwrap().diagnostics();
//! assert_eq!(found[0].message, "undefined method `upcaes` for String");
//! assert_eq!(found[0].suggestion.as_deref(), Some("upcase"));
//! # Ok::<(), rigor_ruby_analysis::Cancelled>(())
//! ```
//!
//! This crate wires the engine's layers together, and has the rules that judge what inference has
//! found. Nothing here does I/O, and bad Ruby gives diagnostics, never a failure.

mod analysis;
mod blind_spots;
mod comments;
mod diagnostic;
pub mod editor;
mod listing;
mod model;
mod provenance;
pub mod queries;
mod rules;
mod siggen;
mod survey;
mod view;

pub use analysis::{Analysis, read_gems};
pub use blind_spots::BlindSpot;
pub use diagnostic::Diagnostic;
pub use listing::Expression;
pub use rigor_ruby_frameworks::{Release, SchemaSource, is_active_support_method, reading_of};
pub use rigor_ruby_index::{DataKind, Gem, InstalledGems, Language, Reading, Settings, Source};
pub use rigor_ruby_infer::{CallCount, Cancelled, Observer};
pub use rigor_ruby_signatures::{RailsPart, RailsVersion, RubyVersion};
pub use rules::{Profile, Rule, Severity};
pub use siggen::{ClassHeader, FileSignatures, MethodSignature, ParameterTypes, Standing};
pub use survey::Models;
pub use view::{FileView, NoExpression, Tiers, TypeAt};
