//! The project's classes, merged from all outlines and from what Ruby itself defines.

mod ancestry;
mod class;
mod constants;
mod dispatch;
mod doubts;
mod lookup;
mod methods;
mod model;
mod signatures;

pub(crate) use ancestry::MAX_ANCESTORS;
pub(crate) use class::{Class, Declaration, Members, MethodEntry, Unplaced};
pub use dispatch::{Callable, Dispatch, ExpectedCall, Landmark, Method};
pub use lookup::{Constant, Lookup};
pub use model::Hierarchy;
pub(crate) use model::{Caches, Placed};
