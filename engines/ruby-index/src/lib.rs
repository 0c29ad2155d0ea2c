//! What a Ruby project defines.
//!
//! Each file is outlined by itself. The outlines, the project's RBS and what is built in merge
//! into a [`Hierarchy`], which says what a constant names and which methods a call may reach.
//! Nothing here infers a type, and a framework has a say only through a [`Dialect`],
//! [`Dependencies`] and a [`Builder`].

#![expect(missing_docs, reason = "a layer of the engine, whose names explain themselves")]

mod bit_set;
mod build;
mod builtins;
mod calls;
mod declared;
mod dependencies;
mod difference;
mod doubt;
mod environment_test;
mod file;
mod files;
mod fit;
mod gems;
mod hierarchy;
mod ids;
mod index;
mod inquiry;
mod language;
mod listed;
mod naming;
mod numbering;
mod outline;
mod settings;
mod shared;
mod signed;
pub mod spelling;
mod variables;
mod vocabulary;
mod world;

pub use bit_set::BitSet;
pub use build::{Builder, MacroUse};
pub use calls::calls_named;
pub use declared::{Declarations, DeclaredMethod};
pub use dependencies::{Dependencies, ProjectKind, is_standard_gem};
pub use difference::Difference;
pub use doubt::{Absence, Cause, Doubt, Weight};
pub use environment_test::is_environment_test;
pub use file::{RubyFile, Source};
pub use files::Files;
pub use fit::{Fit, fits};
pub use gems::{Gem, InstalledGems, Reading};
pub use hierarchy::{
    Callable, Constant, Dispatch, ExpectedCall, Hierarchy, Landmark, Lookup, Method,
};
pub use ids::{BodyNumber, BodyRef, FileId, Owner};
pub use index::Index;
pub use inquiry::{Inquiry, Question};
pub use language::{DataKind, Language};
pub use listed::ListedGems;
pub use naming::{squash, tails};
pub use numbering::Numbering;
pub use outline::{
    Arity, BlockCall, BlockScope, BlockUse, ClassBlock, Definition, Dialect, Enclosure,
    GivenModule, HOLE, Interface, Literal, Macro, MethodSource, ModuleKind, NamePattern, NestingId,
    Origin, Origins, Outline, Record, Spelling, Target, TargetId, WrittenCall, arity, keeps_self,
};
pub use settings::Settings;
pub use vocabulary::Usage;
pub use world::World;
