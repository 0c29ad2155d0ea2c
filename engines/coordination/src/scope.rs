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
    /// Whether it came by a handoff, and so outlasts a new registration.
    #[serde(default)]
    pub(crate) received: bool,
    /// The globs that have been handed off since.
    pub(crate) except: Vec<String>,
    #[serde(skip)]
    automaton: OnceCell<Option<Glob>>,
}

impl Claim {
    pub(crate) fn new(pattern: String, glob: String) -> Self {
        let (except, automaton) = (Vec::new(), OnceCell::new());
        Self { pattern, glob, exclusive: false, received: false, except, automaton }
    }

    /// A path that both cover.
    pub(crate) fn overlap(&self, other: &Self) -> Option<String> {
        if glob::are_apart(&self.glob, &other.glob) {
            return None;
        }
        // Most patterns name one file, which takes no search.
        if let Some(file) = [self, other].iter().find(|claim| glob::is_literal(&claim.glob)) {
            return (self.covers(&file.glob) && other.covers(&file.glob))
                .then(|| file.glob.clone());
        }
        let except = self.exceptions_near(&other.glob).chain(other.exceptions_near(&self.glob));
        let except: Vec<_> = except.collect();
        glob::common_path(self.automaton()?, other.automaton()?, &except)
    }

    pub(crate) fn covers(&self, path: &str) -> bool {
        !glob::are_apart(&self.glob, path)
            && self.automaton().is_some_and(|glob| glob.matches(path))
            && !self.exceptions_near(path).any(|glob| glob.matches(path))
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

    /// Leaves unparsed those that plainly have nothing in common with `pattern`.
    fn exceptions_near(&self, pattern: &str) -> impl Iterator<Item = Glob> {
        let near = self.except.iter().filter(move |it| !glob::are_apart(it, pattern));
        near.filter_map(|it| Glob::new(it).ok())
    }
}

pub(crate) fn patterns(claims: &[Claim]) -> Vec<String> {
    claims.iter().map(|claim| claim.pattern.clone()).collect()
}
