//! The reasons why a class may answer to more names than we see.
//!
//! Each doubt belongs to one class and bears on some names. It never turns a check off elsewhere.

use crate::naming::words_of;
use rigor_ruby_syntax::Name;

use crate::ids::FileId;
use crate::outline::NamePattern;

/// One reason, and the names that it bears on.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub cause: Cause,
    /// Where the cause is written, if anywhere.
    pub file: Option<FileId>,
    pub(crate) extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// A superclass or a mixin that was not read, by its path if that is written out.
    Ancestor(Option<Name>),
    /// The class is made, or made as well, by code that was not read.
    MadeElsewhere,
    /// A call in a class body, of a method that was not read.
    Macro(Name),
    /// Methods are defined by names that the program works out.
    ComputedNames,
    MethodMissing,
    /// The module is mixed into objects that we cannot identify.
    UnknownHosts,
    /// The class is built in, but its methods or its subclasses cannot be listed.
    Unlisted,
    /// A framework has given this reason, for what starts at this byte of the file.
    Stated {
        reason: &'static str,
        offset: u32,
    },
}

/// What a doubt does to the evidence that a name is a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// It is still likely.
    Weakens,
    /// Nothing is left of it.
    Covers,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Extent {
    Names(NamePattern),
    /// A macro of the project's gives its methods these names, or forms of them.
    Arguments {
        words: Box<[Name]>,
        is_loose: bool,
    },
    /// The names that some module defines.
    OfModules,
    /// The names that some library defines, and those that are built on one of the `words`.
    Library {
        words: Box<[Name]>,
        /// Other names are not ruled out.
        is_loose: bool,
    },
}

impl Doubt {
    /// One that covers every name.
    pub(crate) fn total(cause: Cause, file: Option<FileId>) -> Self {
        Self { cause, file, extent: Extent::Names(NamePattern::default()) }
    }

    pub(crate) fn of_library(cause: Cause, file: Option<FileId>, is_loose: bool) -> Self {
        Self { cause, file, extent: Extent::Library { words: Box::default(), is_loose } }
    }

    /// Whether the two are the same, but for the ids of their files.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.cause, &self.extent) == (other.cause, &other.extent)
    }

    pub fn covers_all(&self) -> bool {
        self.extent == Extent::Names(NamePattern::default())
    }

    /// Whether something about the name itself ties it to this doubt.
    pub fn singles_out(&self, name: Name) -> bool {
        match &self.extent {
            Extent::Names(names) => !names.is_vague() && names.matches(name),
            Extent::OfModules => false,
            Extent::Arguments { words, .. } => {
                let count = words_of(name.as_str()).count();
                words.iter().any(|&word| {
                    words_of(word.as_str()).count() == count && is_built_on(name, word)
                })
            }
            Extent::Library { words, .. } => words.iter().any(|&word| is_built_on(name, word)),
        }
    }

    pub(crate) fn weight(
        &self,
        name: Name,
        is_of_library: bool,
        is_of_module: bool,
    ) -> Option<Weight> {
        match &self.extent {
            Extent::Names(names) => names.matches(name).then_some(Weight::Covers),
            Extent::Arguments { .. } if self.singles_out(name) => Some(Weight::Covers),
            Extent::Arguments { is_loose, .. } => is_loose.then_some(Weight::Weakens),
            Extent::OfModules => (is_of_library || is_of_module).then_some(Weight::Covers),
            Extent::Library { .. } if is_of_library || self.singles_out(name) => {
                Some(Weight::Covers)
            }
            // What a library names by default, such as `versions`, is mostly one word.
            Extent::Library { is_loose, .. } => {
                (*is_loose || !name.as_str().contains('_')).then_some(Weight::Weakens)
            }
        }
    }
}

const LONGEST_ENDING: usize = "ing?".len();

/// Whether some word of `name` is a form of `word`, as in `tag_list` for `tags`.
fn is_built_on(name: Name, word: Name) -> bool {
    let word = word.as_str().trim_start_matches('@').trim_end_matches(['?', '!', '=']);
    let endings = ["ies", "es", "s", "y"].into_iter().filter_map(|it| word.strip_suffix(it));
    let stem = endings.into_iter().find(|stem| stem.len() > 2).unwrap_or(word).to_lowercase();
    let name = name.as_str().to_lowercase();
    let is_word = |(at, _): (usize, &str)| {
        let ending = name[at + stem.len()..].split('_').next().unwrap_or_default();
        (at == 0 || name[..at].ends_with('_')) && ending.len() <= LONGEST_ENDING
    };
    !stem.is_empty() && name.match_indices(&stem).any(is_word)
}
