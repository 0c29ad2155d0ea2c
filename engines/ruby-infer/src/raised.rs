//! Which exceptions some code expects.

use std::ops::BitOr;

/// A set of the exceptions that our findings would raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Raised(u16);

impl Raised {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const NO_METHOD: Self = Self(1);
    pub(crate) const NAME: Self = Self(1 << 1);
    pub(crate) const ARGUMENT: Self = Self(1 << 2);
    pub(crate) const TYPE: Self = Self(1 << 3);
    pub(crate) const ZERO_DIVISION: Self = Self(1 << 4);
    pub(crate) const FROZEN: Self = Self(1 << 5);
    pub(crate) const LOOKUP: Self = Self(1 << 7);
    pub(crate) const LOCAL_JUMP: Self = Self(1 << 8);
    pub(crate) const NO_MATCH: Self = Self(1 << 9);
    /// What a framework raises for a name that it cannot find.
    pub(crate) const NOT_FOUND: Self = Self(1 << 10);
    /// Not an exception: marks a lone statement under a catch-all, which may be there to try it.
    pub(crate) const CATCH_ALL: Self = Self(1 << 6);
    pub(crate) const ALL: Self = Self(u16::MAX);

    pub(crate) fn covers(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn by_rescuing(class: &str) -> Self {
        match class {
            "KeyError" | "IndexError" => Self::LOOKUP,
            "NoMethodError" | "NameError" | "LoadError" => Self::NO_METHOD | Self::NAME,
            "ArgumentError" => Self::ARGUMENT,
            "TypeError" => Self::TYPE,
            "LocalJumpError" => Self::LOCAL_JUMP,
            "NoMatchingPatternError" | "NoMatchingPatternKeyError" => Self::NO_MATCH,
            "ZeroDivisionError" => Self::ZERO_DIVISION,
            "FrozenError" | "RuntimeError" => Self::FROZEN,
            "StandardError" | "Exception" => Self::CATCH_ALL,
            _ if ["Missing", "Unknown", "StatementInvalid"].iter().any(|it| class.contains(it)) => {
                Self::NOT_FOUND
            }
            _ => Self::NONE,
        }
    }
}

impl BitOr for Raised {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
