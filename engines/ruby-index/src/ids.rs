//! The names of files, bodies and tables of methods. Each survives an edit.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Data, Type};

/// A file. It keeps its id while other files come and go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(pub(crate) u32);

/// A body within its file. It keeps its number while bodies before it come and go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyNumber(pub(crate) u32);

/// A method's body, a class body or the top level of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyRef {
    pub file: FileId,
    pub number: BodyNumber,
}

/// One table of methods: that of a class's instances, or of the class itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Owner {
    pub class: Name,
    pub side: Side,
}

impl FileId {
    /// Holds what only signatures declare. The files of gems follow it, and then the project's.
    pub(crate) const SUPPLEMENT: Self = Self(0);

    /// Its place in a table that has a row for each file.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn top_level(self) -> BodyRef {
        BodyRef { file: self, number: BodyNumber(0) }
    }
}

impl BodyNumber {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BodyRef {
    pub fn is_top_level(self) -> bool {
        self == self.file.top_level()
    }
}

impl Owner {
    pub fn instance(class: Name) -> Self {
        Self { class, side: Side::Instance }
    }

    pub fn singleton(class: Name) -> Self {
        Self { class, side: Side::Singleton }
    }

    /// `None` for that of a singleton class, which we do not follow.
    pub(crate) fn singleton_class(self) -> Option<Self> {
        (self.side == Side::Instance).then(|| Self::singleton(self.class))
    }

    /// Stands in an ancestry for a class or module that we know nothing of.
    pub fn unknown() -> Self {
        Self::instance(name!("<unknown>"))
    }

    /// Stands in an ancestry for one of the project's modules, which is chosen as the program runs.
    pub(crate) fn some_module() -> Self {
        Self::instance(name!("<some module>"))
    }

    /// The class of the top-level `self`.
    pub fn main() -> Self {
        Self::instance(name!("main"))
    }

    /// Where a member of a union finds its methods.
    #[inline]
    pub fn of(member: Type) -> Option<Self> {
        if member.is_unknown() {
            return None;
        }
        member.class().map(Self::instance).or_else(|| match member.data() {
            Data::Singleton { class, .. } => Some(Self::singleton(*class)),
            _ => None,
        })
    }

    /// The type of the values that have these methods.
    pub fn ty(self, bound: Bound) -> Type {
        match self.side {
            Side::Instance => Type::instance(self.class, bound),
            Side::Singleton => Type::singleton(self.class, bound),
        }
    }

    /// Whether nearly every object, or every class, has these methods.
    pub fn is_universal(self) -> bool {
        self.side == Side::Instance
            && matches!(
                self.class.as_str(),
                "Object" | "BasicObject" | "Kernel" | "Module" | "Class"
            )
    }

    /// Whether no constant names its class.
    pub fn is_anonymous(self) -> bool {
        self.class.as_str().starts_with('#')
    }

    /// Whether its class is one that we made up, such as the stand-in for a module's hosts.
    pub fn is_made_up(self) -> bool {
        self.class.as_str().ends_with('>') && !self.is_anonymous()
    }

    /// Whether it stands for whichever classes mix some module in.
    pub fn is_hosts(self) -> bool {
        ["::<Included>", "::<Extended>"].iter().any(|end| self.class.as_str().ends_with(end))
    }

    /// `Class#name` or `Class.name`.
    pub fn label(self, method: Name) -> String {
        match (self.class.as_str(), self.side) {
            ("Object" | "main", Side::Instance) => method.to_string(),
            (class, Side::Instance) => format!("{class}#{method}"),
            (class, Side::Singleton) => format!("{class}.{method}"),
        }
    }
}
