//! Declared method types, in the terms that inference uses.

mod bindings;
mod convert;
mod fit;

use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::Name;

pub(crate) use bindings::Bindings;
pub(crate) use convert::{Converter, Names, RubyNames};
pub(crate) use fit::{Fit, fits};

use crate::memo::Memo;
use crate::types::{Data, Type};

/// One overload.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signature {
    pub(crate) params: Parameters,
    pub(crate) block: Option<BlockSignature>,
    pub(crate) returns: Type,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Parameters {
    pub(crate) required: Vec<Type>,
    pub(crate) optional: Vec<Type>,
    pub(crate) rest: Option<Type>,
    pub(crate) trailing: Vec<Type>,
    pub(crate) keywords: Vec<Keyword>,
    pub(crate) keyword_rest: Option<Type>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Keyword {
    pub(crate) name: Name,
    pub(crate) ty: Type,
    pub(crate) required: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BlockSignature {
    pub(crate) params: Parameters,
    pub(crate) returns: Type,
    /// Its `self`, where that is rebound.
    pub(crate) this: Option<Type>,
    pub(crate) required: bool,
}

impl Signature {
    /// Whether it is meant for a call with a block, or for one without.
    pub(crate) fn suits(&self, has_block: bool) -> bool {
        self.block.as_ref().map_or(!has_block, |block| has_block || !block.required)
    }

    /// Whether its result or a positional parameter depends on [`Bindings`].
    pub(crate) fn has_variables(&self) -> bool {
        let Parameters { required, optional, rest, trailing, .. } = &self.params;
        let mut positional = required.iter().chain(optional).chain(rest).chain(trailing);
        self.returns.has_variables() || positional.any(|ty| ty.has_variables())
    }

    /// With all that it hands to the caller [`as_value`].
    pub(crate) fn yielding_values(mut self) -> Self {
        self.returns = as_value(self.returns);
        if let Some(BlockSignature { params, this, .. }) = &mut self.block {
            let yielded = params.required.iter_mut().chain(&mut params.optional).chain(this);
            yielded.for_each(|ty| *ty = as_value(*ty));
        }
        self
    }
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

/// A declared type as that of an expression. An interface says nothing of a value's other methods.
pub(crate) fn as_value(declared: Type) -> Type {
    declared.map(|member| match member.data() {
        Data::Interface(_) => Type::DYNAMIC,
        Data::Proc { returns, arity } => {
            Type::new(Data::Proc { returns: as_value(*returns), arity: *arity })
        }
        _ => member.map_parts(as_value),
    })
}

/// The overloads of one of Ruby's own methods; none if we wrote no signature for it.
pub(crate) fn of_builtin(method: builtin::Method) -> &'static [Signature] {
    static SIGNATURES: Memo<builtin::Method, Box<[Signature]>> = Memo::new();
    SIGNATURES.get_ref(method, || {
        method
            .overloads()
            .iter()
            .map(|overload| Converter::new(&RubyNames).overload(overload))
            .collect()
    })
}
