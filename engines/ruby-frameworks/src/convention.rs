//! How a framework relies on names where no call of them is written. Those who look for a name's
//! uses ask this, and inference does not.

use rigor_ruby_index::{Hierarchy, Owner};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;

/// One line of a pack's table. Each text completes "It cannot be renamed, because".
pub(crate) enum Convention {
    /// The framework calls these methods of these classes.
    Calls(Classes, Methods, &'static str),
    /// It finds something else by the names of these methods, such as a template.
    NamesAfterMethod(Classes, Methods, &'static str),
    /// It finds these classes by their names or their folders.
    Finds(Classes, &'static str),
    /// It finds something else by the names of these classes, such as a table.
    NamesAfterClass(Classes, &'static str),
    /// What a symbol or a string means in one place of these calls. `*` starts or ends a name.
    Argument(&'static [&'static str], ArgumentRole<'static>, Naming),
    /// Other words for a name. They are the first arguments of these calls or, with none, calls.
    Spells(&'static [&'static str], fn(&str) -> Vec<String>),
}

pub(crate) enum Classes {
    Any,
    Below(&'static str),
    Ending(&'static str),
    /// Those that are written at any depth of a folder with this path.
    InFolder(&'static str),
    Matching(fn(&Hierarchy, Name) -> bool),
}

pub(crate) enum Methods {
    /// All the public methods of an instance.
    Public,
    /// On either side. `*` starts or ends a name.
    Named(&'static [&'static str]),
    Matching(fn(&Hierarchy, Name, Name) -> bool),
}

/// Where among a call's arguments a word stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentRole<'a> {
    First,
    /// Any positional argument but the first.
    Later,
    /// The value of this keyword.
    Option(&'a str),
    /// A keyword itself.
    Key,
}

/// What a symbol or a string among a call's arguments stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// A method that is called on the receiver.
    Call,
    /// A method of the receiver that is only referred to.
    Method,
    /// The same, of the receiver's instances.
    InstanceMethod,
    /// A method of some object that we cannot identify.
    AnyMethod,
    /// The one method that the call makes, which has no other name.
    Definition,
    /// A class, as it would be written there.
    Class,
    /// Something other than a method or a class.
    Other,
}

/// A definition of the project's: a method, or else its class.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub hierarchy: &'a Hierarchy,
    pub owner: Owner,
    pub method: Option<Name>,
    pub is_public: bool,
    /// The path of the file that has it.
    pub path: &'a str,
}

/// A framework's dependence on a definition's name.
#[derive(Clone, Copy)]
pub struct Reliance {
    /// The framework itself uses it.
    pub is_use: bool,
    pub reason: &'static str,
}

/// Another word by which code may mean a name.
pub struct OtherSpelling {
    pub word: Name,
    /// The calls whose first argument it is. With none, it is itself called.
    pub within: &'static [&'static str],
}

impl Convention {
    pub(crate) fn reliance(&self, candidate: &Candidate<'_>) -> Option<Reliance> {
        let (classes, methods, is_use, reason) = match self {
            Self::Calls(classes, methods, reason) => (classes, Some(methods), true, reason),
            Self::NamesAfterMethod(classes, methods, why) => (classes, Some(methods), false, why),
            Self::Finds(classes, reason) => (classes, None, true, reason),
            Self::NamesAfterClass(classes, reason) => (classes, None, false, reason),
            Self::Argument(..) | Self::Spells(..) => return None,
        };
        let Candidate { hierarchy, owner, method, path, .. } = *candidate;
        let applies_to = |class| match (methods, method) {
            (Some(methods), Some(name)) => methods.include(candidate, class, name),
            (None, None) => true,
            _ => false,
        } && classes.include(hierarchy, class, path);
        // A module's methods are those of the classes that mix it in.
        let is_mixed_in = method.is_some() && hierarchy.is_mixin(owner);
        let hosts = if is_mixed_in { hierarchy.heirs(owner) } else { &[] };
        let applies = hosts.iter().chain([&owner]).any(|it| applies_to(it.class));
        applies.then_some(Reliance { is_use, reason })
    }

    pub(crate) fn naming(&self, call: Name, role: ArgumentRole<'_>) -> Option<Naming> {
        match *self {
            Self::Argument(calls, wanted, naming) if wanted == role && lists(calls, call) => {
                Some(naming)
            }
            _ => None,
        }
    }

    pub(crate) fn spellings(&self, name: Name) -> Vec<OtherSpelling> {
        let Self::Spells(within, spell) = *self else { return Vec::new() };
        // A word that no file has was never interned.
        let words = spell(name.as_str()).into_iter().filter_map(|it| Name::existing(&it));
        words.map(|word| OtherSpelling { word, within }).collect()
    }
}

impl Classes {
    fn include(&self, hierarchy: &Hierarchy, class: Name, path: &str) -> bool {
        match *self {
            Self::Any => true,
            Self::Below(ancestor) => hierarchy.is_below(class, Name::new(ancestor)),
            Self::Ending(ending) => class.as_str().ends_with(ending),
            Self::InFolder(folder) => format!("/{path}").contains(&format!("/{folder}/")),
            Self::Matching(test) => test(hierarchy, class),
        }
    }
}

impl Methods {
    fn include(&self, candidate: &Candidate<'_>, class: Name, name: Name) -> bool {
        match *self {
            Self::Public => candidate.is_public && candidate.owner.side == Side::Instance,
            Self::Named(names) => lists(names, name),
            Self::Matching(test) => test(candidate.hierarchy, class, name),
        }
    }
}

fn lists(patterns: &[&str], name: Name) -> bool {
    let name = name.as_str();
    patterns.iter().any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => *pattern == name,
    })
}
