//! The reasons why a class may answer to more names than we see.
//!
//! Each doubt belongs to one class and bears on some names. It never turns a check off elsewhere.

use std::borrow::Cow;

use rigor_ruby_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ids::FileId;
use crate::naming::{tails, words_of};
use crate::outline::{NamePattern, Patterns};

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
    /// The names that some symbol or string spells. Others are not ruled out.
    Mentioned,
    /// The names that some module defines.
    OfModules,
    /// The names that some library defines, and those that are built on one of the `words`.
    Library {
        words: Box<[Name]>,
        /// Other names are not ruled out.
        is_loose: bool,
        /// It is given a block, which may name more than its arguments do.
        has_block: bool,
    },
}

/// Where else a name occurs.
#[derive(Clone, Copy)]
pub(crate) struct Familiarity {
    pub(crate) of_library: bool,
    pub(crate) of_module: bool,
    pub(crate) is_mentioned: bool,
}

/// A name that seems to be missing, as it is used.
#[derive(Clone, Copy)]
pub struct Absence {
    pub name: Name,
    /// Some symbol or string spells it, other than this use.
    pub is_mentioned: bool,
    /// The file of the use, if that is itself a symbol.
    pub symbol_in: Option<FileId>,
}

impl Doubt {
    /// One that covers every name.
    pub(crate) fn total(cause: Cause, file: Option<FileId>) -> Self {
        Self { cause, file, extent: Extent::Names(NamePattern::default()) }
    }

    /// For a mixin that is chosen as the program runs, and so may be any module.
    pub(crate) fn of_any_module(file: FileId) -> Self {
        Self { cause: Cause::Ancestor(None), file: Some(file), extent: Extent::OfModules }
    }

    pub(crate) fn of_library(cause: Cause, file: Option<FileId>, is_loose: bool) -> Self {
        Self {
            cause,
            file,
            extent: Extent::Library { words: Box::default(), is_loose, has_block: false },
        }
    }

    /// Whether the two are the same, but for the ids of their files.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.cause, &self.extent) == (other.cause, &other.extent)
    }

    /// Whether it is a macro that may get its names from anywhere in its file.
    pub(crate) fn reaches_through_file(&self) -> bool {
        matches!(self.cause, Cause::Macro(_))
            && !matches!(self.extent, Extent::Library { is_loose: false, has_block: false, .. })
    }

    pub fn covers_all(&self) -> bool {
        self.extent == Extent::Names(NamePattern::default())
    }

    /// Whether something about the name itself ties it to this doubt.
    pub fn singles_out(&self, name: Name) -> bool {
        match &self.extent {
            Extent::Names(names) => !names.is_vague() && names.matches(name),
            Extent::OfModules | Extent::Mentioned => false,
            Extent::Arguments { words, .. } => {
                words.iter().any(|&it| is_built_on(name, it) && word_count(it) == word_count(name))
            }
            Extent::Library { words, .. } => words.iter().any(|&word| is_built_on(name, word)),
        }
    }

    pub(crate) fn weight(&self, name: Name, known: Familiarity) -> Option<Weight> {
        match &self.extent {
            Extent::Names(names) => names.matches(name).then_some(Weight::Covers),
            Extent::Arguments { .. } if self.singles_out(name) => Some(Weight::Covers),
            Extent::Arguments { is_loose: false, .. } => None,
            Extent::Arguments { words, .. } if words.iter().any(|&it| is_built_on(name, it)) => {
                Some(Weight::Covers)
            }
            Extent::Arguments { .. } => Some(Weight::Weakens),
            Extent::OfModules => (known.of_library || known.of_module).then_some(Weight::Covers),
            Extent::Mentioned => {
                Some(if known.is_mentioned { Weight::Covers } else { Weight::Weakens })
            }
            Extent::Library { .. } if known.of_library || self.singles_out(name) => {
                Some(Weight::Covers)
            }
            // What a library names by default, such as `versions`, is mostly one word.
            Extent::Library { is_loose, .. } => {
                (*is_loose || !name.as_str().contains('_')).then_some(Weight::Weakens)
            }
        }
    }
}

/// The names that any of many doubts singles out. Testing one takes no longer for there being many.
#[derive(Default)]
pub(crate) struct DoubtedNames {
    patterns: Patterns,
    /// Each stem, with how many words a name must have that is built on it, if that matters.
    stems: FxHashMap<Cow<'static, str>, FxHashSet<Option<usize>>>,
}

impl DoubtedNames {
    pub(crate) fn add(&mut self, doubt: &Doubt) {
        match &doubt.extent {
            Extent::Names(names) if !names.is_vague() => self.patterns.insert(names.clone()),
            Extent::Names(_) | Extent::OfModules | Extent::Mentioned => {}
            Extent::Arguments { words, .. } => {
                words.iter().for_each(|&word| self.add_word(word, Some(word_count(word))));
            }
            Extent::Library { words, .. } => words.iter().for_each(|&it| self.add_word(it, None)),
        }
    }

    fn add_word(&mut self, word: Name, count: Option<usize>) {
        self.stems.entry(stem_of(word)).or_default().insert(count);
    }

    pub(crate) fn contains(&self, name: Name) -> bool {
        let fits = |counts: &FxHashSet<_>| {
            counts.contains(&None) || counts.contains(&Some(word_count(name)))
        };
        let has_known_stem = |tail: &str| {
            let parts = (1..=tail.len()).filter_map(|end| tail.split_at_checked(end));
            parts
                .filter(|it| starts_with_ending(it.0, it.1))
                .any(|it| self.stems.get(it.0).is_some_and(fits))
        };
        self.patterns.matches(name) || tails(&lowercase(name.as_str())).any(has_known_stem)
    }
}

const LONGEST_ENDING: usize = "ing?".len();

/// Whether some word of `name` is a form of `word`, as in `tag_list` for `tags`.
fn is_built_on(name: Name, word: Name) -> bool {
    let stem = stem_of(word);
    let has_stem =
        |tail: &str| tail.strip_prefix(&*stem).is_some_and(|rest| starts_with_ending(&stem, rest));
    !stem.is_empty() && tails(&lowercase(name.as_str())).any(has_stem)
}

fn stem_of(word: Name) -> Cow<'static, str> {
    let word = word.as_str().trim_start_matches('@').trim_end_matches(['?', '!', '=']);
    let mut stems = ["ies", "es", "s", "y"].into_iter().filter_map(|it| word.strip_suffix(it));
    lowercase(stems.find(|stem| stem.len() > 2).unwrap_or(word))
}

/// Whether what follows a stem in its word is short enough to be an ending. A single letter starts
/// too many words to take one.
fn starts_with_ending(stem: &str, rest: &str) -> bool {
    let ending = rest.split('_').next().unwrap_or_default();
    match stem.len() {
        1 => !ending.starts_with(char::is_alphabetic),
        _ => ending.len() <= LONGEST_ENDING,
    }
}

fn word_count(name: Name) -> usize {
    words_of(name.as_str()).count()
}

fn lowercase(text: &str) -> Cow<'_, str> {
    let is_lowercase = text.bytes().all(|it| it.is_ascii() && !it.is_ascii_uppercase());
    if is_lowercase { text.into() } else { text.to_lowercase().into() }
}
