//! Which standard libraries a program has required.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::RubyVersion;
use crate::data::{LIBRARIES, SOURCES};
use crate::layout::{ALWAYS, Span};

/// A set of standard libraries and bundled gems, with all that they require in turn.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Libraries {
    /// For each library, the versions in which it is loaded.
    loaded: Box<[u8]>,
}

/// How much of Rails is loaded. Each part has all of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RailsPart {
    /// The extensions of Ruby's own classes, and the classes that they return.
    ActiveSupport,
    /// Models and relations.
    ActiveRecord,
    /// Controllers, views, mailers and jobs.
    Application,
}

/// By [`RailsPart`].
static RAILS_LIBRARIES: LazyLock<[u32; 3]> = LazyLock::new(|| {
    ["gem:activesupport", "gem:activerecord", "gem:rails"]
        .map(|name| LIBRARIES.position(name).expect("the table has each part of Rails"))
});

impl RailsPart {
    /// The oldest and the newest minor version that the table was made from.
    pub const VERSIONS: RangeInclusive<(u32, u32)> = (6, 1)..=(7, 2);

    /// The part that a gem or a required feature brings, if it is one of Rails's own.
    pub fn of(name: &str) -> Option<Self> {
        match &*name.split('/').next()?.replace('_', "") {
            "activesupport" => Some(Self::ActiveSupport),
            "activerecord" | "activemodel" => Some(Self::ActiveRecord),
            "rails" | "railties" | "actionpack" | "actioncontroller" | "actiondispatch"
            | "actionview" | "actionmailer" | "activejob" | "actioncable" | "activestorage"
            | "actiontext" | "actionmailbox" => Some(Self::Application),
            _ => None,
        }
    }
}

impl Libraries {
    /// What a normal start of Ruby has, RubyGems included.
    pub fn core() -> Self {
        let mut loaded = vec![0; LIBRARIES.len()].into_boxed_slice();
        loaded[..ALWAYS.len()].fill(u8::MAX);
        Self { loaded }
    }

    /// Every library that comes with Ruby.
    pub fn all() -> Self {
        let mut loaded = vec![u8::MAX; LIBRARIES.len()].into_boxed_slice();
        RAILS_LIBRARIES.iter().for_each(|&library| loaded[library as usize] = 0);
        Self { loaded }
    }

    /// Adds a part of Rails, with the standard libraries that it requires.
    pub fn add_rails(&mut self, part: RailsPart) {
        let library = RAILS_LIBRARIES[part as usize];
        self.load(library, LIBRARIES.get(library).versions as u8);
    }

    /// Adds what `require feature` loads. False if no supported Ruby has that feature.
    pub fn require(&mut self, feature: &str) -> bool {
        let name = [".rb", ".so", ".bundle"].iter().find_map(|suffix| feature.strip_suffix(suffix));
        let library = LIBRARIES.position(name.unwrap_or(feature));
        let Some(library) =
            library.filter(|it| !is_always_loaded(*it) && !RAILS_LIBRARIES.contains(it))
        else {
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

/// Whether only Rails is among these sources.
pub(crate) fn is_rails(sources: Span) -> bool {
    SOURCES.rows(sources).all(|source| RAILS_LIBRARIES.contains(&source.library))
}

fn is_always_loaded(library: u32) -> bool {
    (library as usize) < ALWAYS.len()
}
