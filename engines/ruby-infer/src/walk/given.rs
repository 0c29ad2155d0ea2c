//! The arguments of a call, and how they meet a method's parameters.

use rigor_ruby_index::{Arity, Interface};
use rigor_ruby_syntax::{Body, Call, Expr, ExprId, ExprList, HashEntry, Name, ParamKind};
use rigor_ruby_types::Type;
use smallvec::{SmallVec, smallvec};

use crate::finding::Objection;
use crate::hooks::BlockRole;

#[derive(Clone, Default)]
pub(super) struct Arguments {
    /// Those before the first splat of unknown length.
    pub(super) positional: SmallVec<[Type; 4]>,
    /// Whether any number of others may follow.
    pub(super) splat: bool,
    pub(super) keywords: Option<Keywords>,
    pub(super) block: Block,
    /// Where they are written.
    pub(super) exprs: ExprList,
    /// What a framework makes of the block.
    pub(super) role: Option<BlockRole>,
}

#[derive(Clone)]
pub(super) struct Keywords {
    pub(super) entries: SmallVec<[(Name, Type); 4]>,
    /// Whether there may be others.
    pub(super) open: bool,
    /// All of them, as the hash that a method without keywords gets.
    pub(super) hash: Type,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Block {
    #[default]
    None,
    Literal(ExprId),
    /// `&:name`
    Symbol(ExprId, Name),
    /// `&value`, which may be nil.
    Value(Type),
}

/// What each parameter gets; `None` where it takes its default.
pub(super) type BoundArguments = SmallVec<[Option<Type>; 4]>;

impl Arguments {
    pub(super) fn push(&mut self, ty: Type) {
        if !self.splat {
            self.positional.push(ty);
        }
    }

    /// The arguments as a method without keywords sees them.
    pub(super) fn types(&self) -> impl Iterator<Item = Type> + Clone {
        self.positional.iter().copied().chain(self.keywords.as_ref().map(|keywords| keywords.hash))
    }

    /// The positional arguments, if those are all there is.
    pub(super) fn plain(&self) -> Option<&[Type]> {
        (!self.splat && self.keywords.is_none()).then_some(&self.positional)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.plain().is_some_and(<[Type]>::is_empty)
    }

    /// `UNSEEN` if any argument may come from outside the project.
    pub(super) fn basis(&self) -> Type {
        if self.types().any(|ty| ty.contains(Type::UNSEEN)) { Type::UNSEEN } else { Type::BOT }
    }

    /// The fewest and the most positional arguments that a method gets.
    pub(super) fn count(&self, takes_keywords: bool) -> (usize, Option<usize>) {
        let hash = self.keywords.as_ref().filter(|_| !takes_keywords);
        let fewest =
            self.positional.len() + usize::from(hash.is_some_and(|hash| !hash.entries.is_empty()));
        (fewest, (!self.splat).then_some(self.positional.len() + usize::from(hash.is_some())))
    }

    pub(super) fn check_count(
        &self,
        takes_keywords: bool,
        wanted: (usize, Option<usize>),
    ) -> Result<(), Objection> {
        let (fewest, most) = self.count(takes_keywords);
        if wanted.1.is_some_and(|wanted| fewest > wanted)
            || most.is_some_and(|most| most < wanted.0)
        {
            return Err(Objection::Arity { given: fewest, wanted });
        }
        Ok(())
    }

    pub(super) fn check_arity(&self, (fewest, most): Arity) -> Result<(), Objection> {
        self.check_count(false, (fewest.into(), most.map(usize::from)))
    }

    /// Checks the keywords against those that a method declares, each with whether it is required.
    pub(super) fn check_keywords(
        &self,
        declared: impl Iterator<Item = (Name, bool)> + Clone,
        takes_any: bool,
    ) -> Result<(), Objection> {
        let given =
            self.keywords.iter().flat_map(|keywords| &keywords.entries).map(|entry| entry.0);
        if !takes_any
            && let Some(unknown) =
                given.clone().find(|&name| declared.clone().all(|known| known.0 != name))
        {
            return Err(Objection::UnknownKeyword {
                name: unknown,
                known: declared.map(|known| known.0).collect(),
            });
        }
        let hidden = self.splat || self.keywords.as_ref().is_some_and(|keywords| keywords.open);
        let missing: Vec<_> = declared
            .filter(|&(name, required)| required && given.clone().all(|given| given != name))
            .map(|known| known.0)
            .collect();
        if hidden || missing.is_empty() { Ok(()) } else { Err(Objection::MissingKeywords(missing)) }
    }

    /// What a keyword gets; `None` if it is not passed.
    pub(super) fn keyword(&self, name: Name) -> Option<Type> {
        match &self.keywords {
            Some(keywords) if keywords.open => Some(Type::DYNAMIC),
            Some(keywords) => {
                keywords.entries.iter().rfind(|entry| entry.0 == name).map(|entry| entry.1)
            }
            None => self.splat.then_some(Type::DYNAMIC),
        }
    }

    /// What a `**rest` gets, if that is known.
    fn other_keywords(&self, interface: &Interface) -> Option<Type> {
        if self.splat || self.keywords.as_ref().is_some_and(|keywords| keywords.open) {
            return None;
        }
        let is_named = |name| {
            interface.params.iter().any(|it| {
                it.1 == name
                    && matches!(it.0, ParamKind::RequiredKeyword | ParamKind::OptionalKeyword)
            })
        };
        let others = self.keywords.iter().flat_map(|it| &it.entries).filter(|it| !is_named(it.0));
        let pairs: SmallVec<[_; 4]> = others.map(|&(name, ty)| (Type::symbol(name), ty)).collect();
        Some(Type::shape(&pairs))
    }

    pub(super) fn bind(&self, interface: &Interface) -> Result<BoundArguments, Objection> {
        use ParamKind::{
            Block, KeywordRest, Optional, OptionalKeyword, Required, RequiredKeyword, Rest,
        };
        let params = &interface.params;
        let has = |kind| params.iter().any(|param| param.0 == kind);
        let (required, optional) = (interface.count(Required), interface.count(Optional));
        let takes_keywords = has(RequiredKeyword) || has(OptionalKeyword) || has(KeywordRest);
        self.check_count(takes_keywords, (required, (!has(Rest)).then_some(required + optional)))?;
        if takes_keywords {
            let declared =
                params.iter().filter(|param| matches!(param.0, RequiredKeyword | OptionalKeyword));
            self.check_keywords(
                declared.map(|param| (param.1, param.0 == RequiredKeyword)),
                has(KeywordRest),
            )?;
        }
        let (fewest, most) = self.count(takes_keywords);
        let counted = most == Some(fewest);
        let mut given = self.types().take(if self.splat { self.positional.len() } else { fewest });
        let mut spare = fewest.saturating_sub(required);
        let mut leading = true;
        let mut bound: BoundArguments = smallvec![];
        for &(kind, name) in params {
            leading &= kind == Required;
            bound.push(match kind {
                Required if counted || leading => Some(given.next().unwrap_or(Type::DYNAMIC)),
                Required | Optional if !counted => Some(Type::DYNAMIC),
                Optional if spare > 0 => {
                    spare -= 1;
                    given.next()
                }
                Rest if counted => Some(Type::tuple(given.by_ref().take(spare))),
                RequiredKeyword | OptionalKeyword => self.keyword(name),
                KeywordRest => self.other_keywords(interface),
                Required | Optional | Rest | Block => None,
            });
        }
        Ok(bound)
    }
}

/// Whether a method takes a call's arguments, going only by how they are written.
pub fn check_written_arguments(
    body: &Body,
    call: &Call,
    interface: &Interface,
) -> Result<(), Objection> {
    let mut arguments = Arguments::default();
    for &argument in &body[call.args] {
        match &body[argument] {
            Expr::Splat(_) => arguments.splat = true,
            Expr::Hash { entries, braces: false } => {
                let key = |entry: &HashEntry| match body[entry.key?] {
                    Expr::Symbol(name) => Some((name, Type::DYNAMIC)),
                    _ => None,
                };
                let named: SmallVec<_> = entries.iter().filter_map(key).collect();
                arguments.keywords = Some(Keywords {
                    open: named.len() < entries.len(),
                    entries: named,
                    hash: Type::DYNAMIC,
                });
            }
            _ => arguments.push(Type::DYNAMIC),
        }
    }
    arguments.bind(interface).map(drop)
}
