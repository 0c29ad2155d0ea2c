//! Declared method types, in the terms that inference uses.

mod bindings;
mod convert;
mod fit;

use std::sync::{Arc, LazyLock};

use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::Name;

pub(crate) use bindings::Bindings;
pub(crate) use convert::{Converter, RubyNames};
pub(crate) use fit::{Fit, fits};

use crate::memo::Memo;
use crate::types::Type;

/// One overload.
#[derive(Debug, PartialEq)]
pub(crate) struct Signature {
    pub(crate) params: Parameters,
    pub(crate) block: Option<BlockSignature>,
    pub(crate) returns: Type,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Parameters {
    pub(crate) required: Vec<Type>,
    pub(crate) optional: Vec<Type>,
    pub(crate) rest: Option<Type>,
    pub(crate) trailing: Vec<Type>,
    pub(crate) keywords: Vec<Keyword>,
    pub(crate) keyword_rest: Option<Type>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Keyword {
    pub(crate) name: Name,
    pub(crate) ty: Type,
    pub(crate) required: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct BlockSignature {
    pub(crate) params: Parameters,
    pub(crate) returns: Type,
    /// Its `self`, where that is rebound.
    pub(crate) this: Option<Type>,
    pub(crate) required: bool,
}

impl Parameters {
    /// The fewest and the most positional arguments.
    pub(crate) fn arity(&self) -> (usize, Option<usize>) {
        let fewest = self.required.len() + self.trailing.len();
        (fewest, self.rest.is_none().then_some(fewest + self.optional.len()))
    }

    pub(crate) fn takes_keywords(&self) -> bool {
        !self.keywords.is_empty() || self.keyword_rest.is_some()
    }

    /// The parameter that takes argument `position` of `count`.
    pub(crate) fn positional(&self, position: usize, count: usize) -> Option<Type> {
        match (position + self.trailing.len()).checked_sub(count) {
            Some(trailing) if position >= self.required.len() => {
                self.trailing.get(trailing).copied()
            }
            _ => self.required.iter().chain(&self.optional).nth(position).copied().or(self.rest),
        }
    }

    pub(crate) fn keyword(&self, name: Name) -> Option<Type> {
        let declared = self.keywords.iter().find(|keyword| keyword.name == name);
        declared.map(|keyword| keyword.ty).or(self.keyword_rest)
    }
}

/// The overloads of one of Ruby's own methods; none if we wrote no signature for it.
pub(crate) fn of_builtin(method: builtin::Method) -> Arc<[Signature]> {
    static SIGNATURES: LazyLock<Memo<builtin::Method, Arc<[Signature]>>> =
        LazyLock::new(Memo::default);
    SIGNATURES.get(method, || {
        method
            .overloads()
            .iter()
            .map(|overload| Converter::new(&RubyNames).overload(overload))
            .collect()
    })
}
