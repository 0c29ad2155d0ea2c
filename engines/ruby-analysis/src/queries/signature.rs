//! A method's type as RBS: built in, declared, or else inferred.

use std::cell::OnceCell;

use rigor_ruby_index::{Callable, DeclaredMethod, Method, Owner};
use rigor_ruby_infer::{Context, Typed};
use rigor_ruby_signatures::rbs::Overload;
use rigor_ruby_syntax::{Body, Expr, Name, ParamKind, name};
use rigor_ruby_types::{Data, Type};

use super::rbs::{Listing, RbsItem};
use crate::model::Model;

/// Spells the signatures that one query needs.
pub(crate) struct Signatures<'a> {
    model: &'a Model,
    pub(crate) context: Context<'a>,
    listing: OnceCell<Listing<'a>>,
}

impl<'a> Signatures<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        Self { model, context: model.context(), listing: OnceCell::new() }
    }

    /// Each overload. There are none if nothing is known but the name.
    pub(crate) fn of(&self, method: &Method) -> Vec<String> {
        if let Some(overloads) = self.in_rbs_file(method.owner, method.name) {
            return overloads;
        }
        let declarations = &self.model.index.declared;
        let declared = declarations.method(method.owner, method.name);
        let variable = |name| spelled(self.context.variable(method.owner, name));
        let only = match &method.callable {
            Callable::Builtin(builtin) => {
                return builtin.overloads().iter().map(written).collect();
            }
            &Callable::Body(at) => {
                let body = self.model.files.body(at);
                let name = self.model.index.context(at).method.unwrap_or(method.name);
                inferred(name, body, &self.context.typed(at), declarations.annotation(at))
            }
            Callable::Reader(name) => {
                format!(
                    "() -> {}",
                    declared.map_or_else(|| variable(*name), |it| spelled(it.returns()))
                )
            }
            Callable::Writer(name) => format!("({0} value) -> {0}", variable(*name)),
            &Callable::Generated { arity: (0, Some(0)), returns } if !returns.has_variables() => {
                format!("() -> {}", spelled(returns))
            }
            Callable::Record(record) => {
                let mark = if record.all_required { "" } else { "?" };
                let members =
                    record.members.iter().map(|&it| format!("{mark}{} {it}", variable(it)));
                format!("({}) -> void", members.collect::<Vec<_>>().join(", "))
            }
            _ => match declared {
                Some(declared) => format!("(?) -> {}", spelled(declared.returns())),
                None => return Vec::new(),
            },
        };
        vec![only]
    }

    pub(crate) fn listing(&self) -> &Listing<'a> {
        self.listing.get_or_init(|| Listing::of(self.model))
    }

    pub(crate) fn in_rbs_file(&self, owner: Owner, name: Name) -> Option<Vec<String>> {
        self.model.index.declared.method(owner, name)?;
        let declared = self.listing().get(RbsItem::Member(owner, name));
        let declared = declared.iter().flat_map(|it| it.overloads);
        Some(declared.map(written).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    }
}

/// The signature of a `def`, from the types in its body and any `annotation` on it.
pub(crate) fn inferred(
    name: Name,
    body: &Body,
    typed: &Typed,
    annotation: Option<&DeclaredMethod>,
) -> String {
    let mut params = Vec::new();
    let mut takes_block = body.exprs().any(|(_, expr)| matches!(expr, Expr::Yield(_)));
    for (param, &ty) in body.params.list.iter().zip(&typed.params) {
        let name = body.locals[param.local.index()].name.as_str();
        let named = |ty: Type| format!("{} {}", spelled(ty), name.trim_matches('*'));
        let written = match param.kind {
            ParamKind::Required => named(ty),
            ParamKind::Optional => format!("?{}", named(ty)),
            ParamKind::Rest => format!("*{}", named(ty.argument(0))),
            ParamKind::RequiredKeyword => format!("{name}: {}", spelled(ty)),
            ParamKind::OptionalKeyword => format!("?{name}: {}", spelled(ty)),
            ParamKind::KeywordRest => format!("**{}", named(ty.argument(1))),
            ParamKind::Block => {
                takes_block = true;
                continue;
            }
        };
        params.push(written.trim_end().to_owned());
    }
    let declared = annotation.map(DeclaredMethod::returns).filter(|&ty| ty != Type::DYNAMIC);
    let returns = match declared {
        _ if name == name!("initialize") => "void".to_owned(),
        Some(declared) if declared.has_variables() => declared.to_string(),
        Some(declared) => declared.erased(),
        None => spelled(typed.returns),
    };
    let block = if takes_block { " ?{ (?) -> untyped }" } else { "" };
    format!("({}){block} -> {returns}", params.join(", "))
}

/// A type as a signature would state it: literals are widened to their classes, except symbols.
pub(crate) fn spelled(ty: Type) -> String {
    let promised = ty.map(|member| match member.data() {
        Data::Symbol(_) => member,
        _ => member.widen(),
    });
    promised.erased()
}

/// An overload as RBS, without its annotations, which are meant for tools.
fn written(overload: &Overload) -> String {
    Overload { annotations: Vec::new(), ..overload.clone() }.to_string()
}
