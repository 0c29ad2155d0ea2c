//! The versions of Ruby and Rails that the table covers.

use std::fmt;
use std::str::FromStr;

use crate::layout::{RAILS_VERSIONS, VERSIONS};

/// A minor version of Ruby.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RubyVersion {
    /// Ruby 3.1
    V3_1,
    /// Ruby 3.2
    V3_2,
    /// Ruby 3.3
    V3_3,
    /// Ruby 3.4
    V3_4,
    /// Ruby 4.0
    #[default]
    V4_0,
}

/// A minor version of Rails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RailsVersion {
    /// Rails 6.1
    V6_1,
    /// Rails 7.0
    V7_0,
    /// Rails 7.1
    V7_1,
    /// Rails 7.2
    V7_2,
    /// Rails 8.0
    V8_0,
    /// Rails 8.1
    V8_1,
}

/// Text that names no [`RubyVersion`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a supported version of Ruby; use one of {versions}", versions = VERSIONS.join(", "))]
pub struct UnsupportedVersion(String);

impl RubyVersion {
    /// Every version, oldest first.
    pub const ALL: &[Self] = &[Self::V3_1, Self::V3_2, Self::V3_3, Self::V3_4, Self::V4_0];

    /// The major and minor number.
    pub fn numbers(self) -> (u8, u8) {
        match self {
            Self::V3_1 => (3, 1),
            Self::V3_2 => (3, 2),
            Self::V3_3 => (3, 3),
            Self::V3_4 => (3, 4),
            Self::V4_0 => (4, 0),
        }
    }

    pub(crate) fn bit(self) -> u32 {
        1 << self as u8
    }
}

impl fmt::Display for RubyVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(VERSIONS[*self as usize])
    }
}

/// Reads `3.3`, `3.3.6`, `ruby-3.3.6`, `3.4.0-preview1` and `3.4-dev`.
impl FromStr for RubyVersion {
    type Err = UnsupportedVersion;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let release = text.strip_prefix("ruby-").unwrap_or(text);
        let is_release_of = |version: &Self| {
            let rest = release.strip_prefix(VERSIONS[*version as usize]);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
        };
        let version = Self::ALL.iter().copied().find(is_release_of);
        version.ok_or_else(|| UnsupportedVersion(text.to_owned()))
    }
}

impl RailsVersion {
    /// Every version, oldest first.
    pub const ALL: &[Self] =
        &[Self::V6_1, Self::V7_0, Self::V7_1, Self::V7_2, Self::V8_0, Self::V8_1];

    /// The newest version that is no newer than this major and minor number, or else the oldest.
    pub fn nearest(numbers: (u32, u32)) -> Self {
        Self::ALL
            .iter()
            .copied()
            .rfind(|version| version.numbers() <= numbers)
            .unwrap_or(Self::V6_1)
    }

    /// The major and minor number.
    pub fn numbers(self) -> (u32, u32) {
        match self {
            Self::V6_1 => (6, 1),
            Self::V7_0 => (7, 0),
            Self::V7_1 => (7, 1),
            Self::V7_2 => (7, 2),
            Self::V8_0 => (8, 0),
            Self::V8_1 => (8, 1),
        }
    }

    pub(crate) fn bit(self) -> u32 {
        1 << (VERSIONS.len() + self as usize)
    }
}

impl fmt::Display for RailsVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(RAILS_VERSIONS[*self as usize])
    }
}
