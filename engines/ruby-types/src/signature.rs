//! Declared method types, in the terms that inference uses.

use rigor_ruby_syntax::Name;

use crate::table::{Data, Type};

/// One overload.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub params: Parameters,
    pub block: Option<BlockSignature>,
    pub returns: Type,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameters {
    pub required: Vec<Type>,
    pub optional: Vec<Type>,
    pub rest: Option<Type>,
    pub trailing: Vec<Type>,
    pub keywords: Vec<Keyword>,
    pub keyword_rest: Option<Type>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Keyword {
    pub name: Name,
    pub ty: Type,
    pub required: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BlockSignature {
    pub params: Parameters,
    pub returns: Type,
    /// Its `self`, where that is rebound.
    pub this: Option<Type>,
    pub required: bool,
}

impl Signature {
    /// Whether it is meant for a call with a block, or for one without.
    pub fn suits(&self, has_block: bool) -> bool {
        self.block.as_ref().map_or(!has_block, |block| has_block || !block.required)
    }

    /// Whether its result or a positional parameter depends on [`Bindings`].
    pub fn has_variables(&self) -> bool {
        let Parameters { required, optional, rest, trailing, .. } = &self.params;
        let mut positional = required.iter().chain(optional).chain(rest).chain(trailing);
        self.returns.has_variables() || positional.any(|ty| ty.has_variables())
    }

    /// With all that it hands to the caller [`as_value`].
    pub fn yielding_values(mut self) -> Self {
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
    pub fn arity(&self) -> (usize, Option<usize>) {
        let fewest = self.required.len() + self.trailing.len();
        (fewest, self.rest.is_none().then_some(fewest + self.optional.len()))
    }

    pub fn takes_keywords(&self) -> bool {
        !self.keywords.is_empty() || self.keyword_rest.is_some()
    }

    /// The parameter that takes argument `position` of `count`.
    pub fn positional(&self, position: usize, count: usize) -> Option<Type> {
        match (position + self.trailing.len()).checked_sub(count) {
            Some(trailing) if position >= self.required.len() => {
                self.trailing.get(trailing).copied()
            }
            _ => self.required.iter().chain(&self.optional).nth(position).copied().or(self.rest),
        }
    }

    pub fn keyword(&self, name: Name) -> Option<Type> {
        let declared = self.keywords.iter().find(|keyword| keyword.name == name);
        declared.map(|keyword| keyword.ty).or(self.keyword_rest)
    }
}

/// A declared type as that of an expression. An interface says nothing of a value's other methods.
pub fn as_value(declared: Type) -> Type {
    declared.map(|member| match member.data() {
        Data::Interface(_) => Type::DYNAMIC,
        Data::Proc { returns, arity } => {
            Type::new(Data::Proc { returns: as_value(*returns), arity: *arity })
        }
        _ => member.map_parts(as_value),
    })
}

/// The signatures of one method, with what each of its calls needs to know of them all.
pub struct Overloads {
    pub list: Box<[Signature]>,
    /// Whether the receiver bears on any of them.
    pub is_generic: bool,
    pub may_return_self: bool,
}

impl Overloads {
    pub(crate) fn new(list: Box<[Signature]>) -> Self {
        let is_generic = list.iter().any(Signature::has_variables);
        let may_return_self = list.iter().any(|it| it.returns.contains(Type::OF_SELF));
        Self { list, is_generic, may_return_self }
    }
}
