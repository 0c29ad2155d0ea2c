//! Matching the parameters of a `def` with those of its signature.

use rigor_ruby_syntax::ParamKind;
use rigor_ruby_types::{Parameters, Type};

use super::declarations::DeclaredMethod;
use crate::outline::Interface;

impl DeclaredMethod {
    /// What the parameter at a position may be given, under any overload. `None` if one is silent.
    pub fn parameter(&self, def: &Interface, position: usize) -> Option<Type> {
        let each = self.overloads.iter().map(|overload| given(&overload.params, def, position));
        let ty = Type::union(each.collect::<Option<Vec<_>>>()?);
        (ty != Type::BOT && !ty.contains(Type::DYNAMIC)).then_some(ty)
    }
}

/// `bot` where the overload leaves the parameter its default.
fn given(declared: &Parameters, def: &Interface, position: usize) -> Option<Type> {
    let (kind, name) = def.params[position];
    let takes_keywords =
        [ParamKind::RequiredKeyword, ParamKind::OptionalKeyword, ParamKind::KeywordRest]
            .into_iter()
            .any(|it| def.count(it) > 0);
    // Declared keywords may arrive as a positional hash.
    if declared.takes_keywords() && !takes_keywords {
        return None;
    }
    match kind {
        ParamKind::Required | ParamKind::Optional | ParamKind::Rest => {
            positional(declared, def, position)
        }
        ParamKind::RequiredKeyword | ParamKind::OptionalKeyword => declared.keyword(name),
        ParamKind::KeywordRest => {
            let is_named = |name| def.params.iter().any(|param| param.1 == name);
            let others = declared.keywords.iter().filter(|keyword| !is_named(keyword.name));
            let values = Type::union(others.map(|keyword| keyword.ty).chain(declared.keyword_rest));
            Some(Type::hash(Type::SYMBOL, values.or_dynamic()))
        }
        ParamKind::Block => None,
    }
}

fn positional(declared: &Parameters, def: &Interface, position: usize) -> Option<Type> {
    let kinds = def.params.iter().map(|param| param.0);
    let leading = kinds.take_while(|&kind| kind == ParamKind::Required).count();
    let trailing = def.count(ParamKind::Required) - leading;
    // Where trailing parameters differ, which one takes an argument depends on how many there are.
    if position >= leading.min(declared.required.len()) && trailing != declared.trailing.len() {
        return None;
    }
    let mut from_here = declared.required.iter().chain(&declared.optional).skip(position).copied();
    match def.params[position].0 {
        ParamKind::Required if position >= leading => {
            let before = leading + def.count(ParamKind::Optional) + def.count(ParamKind::Rest);
            declared.trailing.get(position - before).copied()
        }
        ParamKind::Rest => {
            Some(Type::array(Type::union(from_here.chain(declared.rest)).or_dynamic()))
        }
        kind => from_here
            .next()
            .or(declared.rest)
            .or((kind == ParamKind::Optional).then_some(Type::BOT)),
    }
}
