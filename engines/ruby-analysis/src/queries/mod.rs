//! Questions about a whole project: what a name is, who uses it, and what renaming it takes.
//!
//! They read the call edges that inference has kept, and infer a body again only where a type is
//! needed. A use is *certain* if it can mean nothing else, and otherwise *possible*.

mod calls;
mod constant_uses;
mod definitions;
mod describe;
mod entity;
mod error;
mod family;
mod lookup;
mod method_uses;
mod moves;
pub(crate) mod navigator;
pub(crate) mod place;
pub(crate) mod rbs;
mod references;
mod refusals;
mod reliance;
mod rename;
mod renamed_file;
pub(crate) mod resolve;
pub(crate) mod signature;
mod strings;
mod symbols;
pub(crate) mod syntax;
mod unused;
mod variable_uses;

pub use calls::{Calls, Routine};
pub use describe::{Description, Feature};
pub use entity::Entity;
pub(crate) use entity::EntityKind;
pub use error::NameError;
pub use navigator::Navigator;
pub use place::{Kind, Location, Range};
pub use references::References;
pub use rename::Renaming;
pub use renamed_file::RenamedFile;
pub use symbols::NamedLocation;
