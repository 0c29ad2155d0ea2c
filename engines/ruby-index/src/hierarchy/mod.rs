//! The project's classes, merged from all outlines and from what Ruby itself defines.

mod ancestry;
mod caches;
mod class;
mod constants;
mod dispatch;
mod doubts;
mod entries;
mod lookup;
mod methods;
mod model;
mod signatures;
mod tables;
mod watch;

pub(crate) use ancestry::MAX_ANCESTORS;
pub(crate) use class::{Class, Declaration, Members, Unplaced};
pub use dispatch::{Callable, Dispatch, ExpectedCall, Landmark, Method};
pub use lookup::{Constant, Lookup};
pub use model::Hierarchy;
pub(crate) use model::Placed;
pub(crate) use tables::MethodEntry;
pub(crate) use watch::MethodWatch;
