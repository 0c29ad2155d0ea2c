//! Where and when a fact holds.

use std::collections::BTreeMap;

use crate::layout::mask;

/// The libraries that bring a fact, each with the versions in which it does.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sources(pub(crate) BTreeMap<String, u32>);

impl Sources {
    pub(crate) fn of(library: &str, versions: u32) -> Self {
        Self([(library.into(), versions)].into())
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for (library, versions) in &other.0 {
            *self.0.entry(library.clone()).or_default() |= versions;
        }
    }

    pub(crate) fn versions(&self) -> u32 {
        self.0.values().fold(0, |all, versions| all | versions)
    }

    pub(crate) fn is_rails(&self) -> bool {
        self.versions() & mask::RUBY == 0
    }

    pub(crate) fn only_in(&self, versions: u32) -> Self {
        let narrowed = self.0.iter().map(|(library, own)| (library.clone(), own & versions));
        Self(narrowed.filter(|(_, versions)| *versions != 0).collect())
    }
}

impl<'a> FromIterator<&'a Sources> for Sources {
    fn from_iter<I: IntoIterator<Item = &'a Sources>>(all: I) -> Self {
        let mut union = Self::default();
        all.into_iter().for_each(|sources| union.add(sources));
        union
    }
}
