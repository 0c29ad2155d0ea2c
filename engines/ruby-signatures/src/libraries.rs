//! Which standard libraries a program has required.

use std::fmt;
use std::sync::LazyLock;

use crate::data::LIBRARIES;
use crate::layout::{ALWAYS, SourceSet, mask};
use crate::{RailsVersion, RubyVersion};

/// A set of standard libraries and bundled gems, with all that they require in turn.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Libraries {
    /// For each library, the versions in which it is loaded.
    loaded: Box<[u32]>,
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
        loaded[..ALWAYS.len()].fill(mask::RUBY);
        Self { loaded }
    }

    /// Every library that comes with Ruby.
    pub fn all() -> Self {
        let mut loaded = vec![mask::RUBY; LIBRARIES.len()].into_boxed_slice();
        RAILS_LIBRARIES.iter().for_each(|&library| loaded[library as usize] = 0);
        Self { loaded }
    }

    /// Adds a part of Rails, with the standard libraries that it requires. With no version, it has
    /// what any version has, and each method takes what it takes in any.
    pub fn add_rails(&mut self, part: RailsPart, version: Option<RailsVersion>) {
        let version = version.map_or(mask::ANY_RAILS, RailsVersion::bit);
        for &library in &RAILS_LIBRARIES[..=part as usize] {
            self.loaded[library as usize] = version;
            for source in LIBRARIES.get(library).loads.rows() {
                if source.versions & version != 0 {
                    self.load(source.library, LIBRARIES.get(source.library).versions);
                }
            }
        }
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
        self.load(library, LIBRARIES.get(library).versions);
        true
    }

    /// Whether one of these sources is loaded.
    pub(crate) fn provide(&self, sources: SourceSet, version: RubyVersion) -> bool {
        let wanted = version.bit() | mask::RAILS;
        sources
            .rows()
            .any(|source| self.loaded[source.library as usize] & source.versions & wanted != 0)
    }

    fn load(&mut self, library: u32, versions: u32) {
        let new = versions & !self.loaded[library as usize];
        if new != 0 {
            self.loaded[library as usize] |= new;
            for source in LIBRARIES.get(library).loads.rows() {
                self.load(source.library, new & source.versions);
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
pub(crate) fn is_core(sources: SourceSet) -> bool {
    sources.rows().any(|source| is_always_loaded(source.library))
}

/// Whether only Rails is among these sources.
pub(crate) fn is_rails(sources: SourceSet) -> bool {
    sources.rows().all(|source| source.versions & mask::RUBY == 0)
}

fn is_always_loaded(library: u32) -> bool {
    (library as usize) < ALWAYS.len()
}
