//! The paths that an agent holds.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use crate::glob::{self, Glob};

/// One pattern of a scope. This is also its stored form.
#[derive(Serialize, Deserialize)]
pub(crate) struct Claim {
    /// As it is shown.
    pub(crate) pattern: String,
    /// As it is matched.
    pub(crate) glob: String,
    pub(crate) exclusive: bool,
    /// The globs that have been handed off since.
    pub(crate) except: Vec<String>,
    #[serde(skip)]
    automaton: OnceCell<Option<Glob>>,
}

impl Claim {
    pub(crate) fn new(pattern: String, glob: String) -> Self {
        Self { pattern, glob, exclusive: false, except: Vec::new(), automaton: OnceCell::new() }
    }

    /// A path that both cover.
    pub(crate) fn overlap(&self, other: &Self) -> Option<String> {
        if glob::are_apart(&self.glob, &other.glob) {
            return None;
        }
        let except: Vec<_> = self.exceptions().chain(other.exceptions()).collect();
        glob::common_path(self.automaton()?, other.automaton()?, &except)
    }

    pub(crate) fn covers(&self, path: &str) -> bool {
        !glob::are_apart(&self.glob, path)
            && self.automaton().is_some_and(|glob| glob.matches(path))
            && !self.exceptions().any(|glob| glob.matches(path))
    }

    /// Gives up what `taken` covers, and says whether anything is left.
    pub(crate) fn cede(&mut self, taken: &[Self]) -> bool {
        let lost: Vec<_> = taken.iter().filter(|it| self.overlap(it).is_some()).collect();
        self.except.extend(lost.iter().map(|it| it.glob.clone()));
        lost.is_empty() || self.overlap(self).is_some()
    }

    fn automaton(&self) -> Option<&Glob> {
        self.automaton.get_or_init(|| Glob::new(&self.glob).ok()).as_ref()
    }

    fn exceptions(&self) -> impl Iterator<Item = Glob> {
        self.except.iter().filter_map(|pattern| Glob::new(pattern).ok())
    }
}

pub(crate) fn patterns(claims: &[Claim]) -> Vec<String> {
    claims.iter().map(|claim| claim.pattern.clone()).collect()
}
