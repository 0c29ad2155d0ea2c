//! Which standard libraries a program has required.

use std::fmt;

use crate::RubyVersion;
use crate::data::{LIBRARIES, SOURCES};
use crate::layout::{ALWAYS, Span};

/// A set of standard libraries and bundled gems, with all that they require in turn.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Libraries {
    /// For each library, the versions in which it is loaded.
    loaded: Box<[u8]>,
}

impl Libraries {
    /// What a normal start of Ruby has, RubyGems included.
    pub fn core() -> Self {
        let mut loaded = vec![0; LIBRARIES.len()].into_boxed_slice();
        loaded[..ALWAYS.len()].fill(u8::MAX);
        Self { loaded }
    }

    /// Every library.
    pub fn all() -> Self {
        Self { loaded: vec![u8::MAX; LIBRARIES.len()].into() }
    }

    /// Adds what `require feature` loads. False if no supported Ruby has that feature.
    pub fn require(&mut self, feature: &str) -> bool {
        let name = [".rb", ".so", ".bundle"].iter().find_map(|suffix| feature.strip_suffix(suffix));
        let library = LIBRARIES.position(name.unwrap_or(feature));
        let Some(library) = library.filter(|&library| !is_always_loaded(library)) else {
            return false;
        };
        self.load(library, LIBRARIES.get(library).versions as u8);
        true
    }

    /// Whether one of these sources is loaded.
    pub(crate) fn provide(&self, sources: Span, version: RubyVersion) -> bool {
        SOURCES.rows(sources).any(|source| {
            self.loaded[source.library as usize] & source.versions as u8 & version.bit() != 0
        })
    }

    fn load(&mut self, library: u32, versions: u8) {
        let new = versions & !self.loaded[library as usize];
        if new != 0 {
            self.loaded[library as usize] |= new;
            for source in SOURCES.rows(LIBRARIES.get(library).loads) {
                self.load(source.library, new & source.versions as u8);
            }
        }
    }
}

impl Default for Libraries {
    fn default() -> Self {
        Self::core()
    }
}

impl fmt::Debug for Libraries {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let libraries = LIBRARIES.rows(LIBRARIES.all()).zip(&self.loaded);
        let loaded = libraries.filter(|(_, versions)| **versions != 0);
        formatter.debug_set().entries(loaded.map(|(library, _)| library.name.text())).finish()
    }
}

/// Whether one of these sources needs no `require`, in some version.
pub(crate) fn is_core(sources: Span) -> bool {
    SOURCES.rows(sources).any(|source| is_always_loaded(source.library))
}

fn is_always_loaded(library: u32) -> bool {
    (library as usize) < ALWAYS.len()
}
