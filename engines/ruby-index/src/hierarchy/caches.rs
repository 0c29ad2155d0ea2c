//! Answers that a hierarchy has worked out. They are dropped when its tables change.

use std::sync::OnceLock;

use rigor_ruby_syntax::{Memo, Name};
use rustc_hash::FxHashSet;

use super::class::Family;
use super::dispatch::Dispatch;
use super::lookup::Lookup;
use crate::doubt::{Doubt, DoubtedNames};
use crate::ids::{FileId, Owner};

/// A doubt, and the class or module that it was cast on.
type HeldDoubt = (Owner, Doubt);

/// Those that rest on no method but `method_missing` and `const_missing`.
#[derive(Default)]
pub(crate) struct Caches {
    pub(crate) chains: Memo<Owner, Box<[Owner]>>,
    pub(crate) families: Memo<Owner, Family>,
    pub(crate) catchers: Memo<Owner, bool>,
    pub(crate) blind_mixins: Memo<Owner, bool>,
    pub(crate) doubts: Memo<(Owner, bool), Box<[HeldDoubt]>>,
    pub(crate) doubted_names: OnceLock<DoubtedNames>,
    pub(crate) hosts: Memo<Owner, Box<[Owner]>>,
    pub(crate) nearest_constants: Memo<Name, Option<&'static str>>,
    pub(crate) lookups: Memo<(FileId, u32, Name), Lookup>,
    /// The last segment of each constant of the project.
    pub(crate) constant_names: OnceLock<FxHashSet<Name>>,
}

/// Those that any method may change.
#[derive(Default)]
pub(crate) struct MethodCaches {
    pub(crate) dispatches: Memo<(Owner, bool, Name), Dispatch>,
    pub(crate) supers: Memo<(Owner, Name), Dispatch>,
    /// The words in the names of the project's methods.
    pub(crate) own_words: OnceLock<FxHashSet<&'static str>>,
}

/// A hierarchy is copied in order to change its methods, so the copy starts with none.
impl Clone for MethodCaches {
    fn clone(&self) -> Self {
        Self::default()
    }
}
