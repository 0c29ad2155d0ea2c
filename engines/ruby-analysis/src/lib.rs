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
//! Each file is parsed and outlined by itself. The outlines merge into an index of what exists.
//! All bodies are then inferred together, and the rules judge what inference has found. Nothing
//! here does I/O, and bad Ruby gives diagnostics, never a failure.

mod active_support;
mod analysis;
mod declared;
pub mod editor;
mod file;
mod gems;
mod index;
mod infer;
mod inflection;
mod listing;
mod memo;
mod outline;
mod probe;
mod rules;
mod siggen;
mod signature;
mod solve;
mod spelling;
mod survey;
mod types;
mod view;
mod vocabulary;

pub use active_support::is_active_support_method;
pub use analysis::{Analysis, Cancelled, Observer, Settings, Source};
pub use gems::{Gem, InstalledGems, Reading};
pub use listing::Expression;
pub use rigor_ruby_signatures::{RailsPart, RubyVersion};
pub use rules::{Profile, Rule, Severity};
pub use siggen::{ClassHeader, FileSignatures, MethodSignature, ParameterTypes, Standing};
pub use survey::Models;
pub use view::{Diagnostic, FileView, NoExpression, Tiers, TypeAt};
