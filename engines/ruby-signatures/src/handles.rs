//! Classes, methods and constants, as indices into the static tables.

use std::fmt;

use crate::data::{CLASSES, CONSTANTS, GENERICS, METHODS, OVERLOADS, TYPES};
use crate::layout::{ClassRow, ConstantRow, MethodRow, NONE, UNLIMITED, access};
use crate::libraries::{is_core, is_rails};
use crate::rbs::{Overload, Type, TypeParam};

/// A class or module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class(pub(crate) u32);

/// A method of one class, or the mark that the class undefines it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Method(pub(crate) u32);

/// A constant of one class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constant(pub(crate) u32);

/// Who answers a method: a class's instances, or the class itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// `String#size`
    Instance,
    /// `String.new`
    Singleton,
}

/// Who may call a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Visibility {
    /// Anyone.
    Public,
    /// Instances of its owner.
    Protected,
    /// The receiver itself.
    Private,
}

/// How many positional arguments a method takes. Keywords count as one optional argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arity {
    /// The fewest.
    pub required: u8,
    /// The most, if there is a limit.
    pub most: Option<u8>,
}

impl Class {
    /// The qualified name, with no leading `::`. The singleton class of `ENV` is `ENVClass`.
    pub fn name(self) -> &'static str {
        self.row().name.text()
    }

    /// Whether it is a module and not a class.
    pub fn is_module(self) -> bool {
        self.row().is_module != 0
    }

    /// The nearest superclass with a name. Methods of nameless ones count as the class's own.
    pub fn superclass(self) -> Option<Class> {
        Self::at(self.row().superclass)
    }

    /// Whether it exists with no `require`, in some version.
    pub fn is_core(self) -> bool {
        is_core(self.row().sources)
    }

    /// Whether Rails makes it.
    pub fn is_of_framework(self) -> bool {
        is_rails(self.row().sources)
    }

    /// The type parameters in its signature.
    pub fn type_params(self) -> &'static [TypeParam] {
        GENERICS.get(self.row().generics).map_or(&[], |(params, _)| params)
    }

    /// The type arguments that its signature gives to its superclass or to a module it mixes in.
    pub fn ancestor_args(self, ancestor: Class) -> Option<&'static [Type]> {
        let (_, ancestors) = GENERICS.get(self.row().generics)?;
        let (_, args) = ancestors.iter().find(|(name, _)| *name == ancestor.name())?;
        Some(args)
    }

    #[inline(always)]
    pub(crate) fn row(self) -> ClassRow {
        CLASSES.get(self.0)
    }

    fn at(index: u32) -> Option<Self> {
        (index != NONE).then_some(Self(index))
    }
}

impl Method {
    /// The name.
    pub fn name(self) -> &'static str {
        self.row().name.text()
    }

    /// The visibility; public for an undefined method.
    pub fn visibility(self) -> Visibility {
        match self.row().access {
            access::PRIVATE => Visibility::Private,
            access::PROTECTED => Visibility::Protected,
            _ => Visibility::Public,
        }
    }

    /// Whether this is an `undef`, such as `Integer.new`, which ends the search of ancestors.
    pub fn is_undefined(self) -> bool {
        self.row().access == access::UNDEFINED
    }

    /// Whether it exists with no `require`, in some version.
    pub fn is_core(self) -> bool {
        is_core(self.row().sources)
    }

    /// Whether Rails defines it.
    pub fn is_of_framework(self) -> bool {
        is_rails(self.row().sources)
    }

    /// Whether its signature says that it changes its receiver.
    pub fn mutates(self) -> bool {
        self.row().mutates != 0
    }

    /// Its signature. Empty if it has none, and so is untyped. Each call decodes it afresh.
    pub fn overloads(self) -> Vec<Overload> {
        match self.row().overloads {
            NONE => Vec::new(),
            index => OVERLOADS.get(index).decoded(),
        }
    }

    /// The widest arity of any version of Ruby, or the arity in the loaded version of Rails. A C
    /// method with optional arguments shows as unlimited.
    pub fn arity(self) -> Arity {
        let row = self.row();
        Arity { required: row.required, most: Some(row.most).filter(|&it| it != UNLIMITED) }
    }

    #[inline(always)]
    pub(crate) fn row(self) -> MethodRow {
        METHODS.get(self.0)
    }
}

impl Constant {
    /// The name, without its owner's.
    pub fn name(self) -> &'static str {
        self.row().name.text()
    }

    /// The class or module that it names: `Thread::Mutex` for `Mutex`.
    pub fn module(self) -> Option<Class> {
        Class::at(self.row().module)
    }

    /// The class of its value. None for a class or module, and where the class says too little:
    /// for `nil`, a flag, or an object with singleton methods.
    pub fn value_class(self) -> Option<Class> {
        Class::at(self.row().value_class)
    }

    /// The type in its signature.
    pub fn ty(self) -> Option<&'static Type> {
        TYPES.get(self.row().ty)
    }

    #[inline(always)]
    pub(crate) fn row(self) -> ConstantRow {
        CONSTANTS.get(self.0)
    }
}

macro_rules! debug_by_name {
    ($($handle:ident),*) => {$(
        impl fmt::Debug for $handle {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "{}({})", stringify!($handle), self.name())
            }
        }
    )*};
}

debug_by_name!(Class, Method, Constant);
