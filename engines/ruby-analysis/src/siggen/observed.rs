//! What the calls in a project's tests pass to its methods.

use std::path::Path;

use rayon::prelude::*;
use rigor_ruby_index::{BodyRef, Callable, FileId, Index, Method, Owner};
use rigor_ruby_infer::{CallEdge, CallTarget, Context, Typed};
use rigor_ruby_syntax::{Body, Call, Expr, ExprId, HashEntry, Name, ParamKind, name};
use rigor_ruby_types::Type;
use rustc_hash::FxHashMap;

use crate::model::Model;

/// A method, by its owner and name, and the position of one of its parameters.
type Parameter = (Owner, Name, usize);

pub(super) struct Observed(FxHashMap<Parameter, Type>);

impl Observed {
    pub(super) fn gather(
        model: &Model,
        context: &Context<'_>,
        is_observed: &(dyn Fn(&str) -> bool + Sync),
    ) -> Self {
        let of_file = |&id: &FileId| {
            let mut passed = Vec::new();
            for (at, body) in model.files.bodies(id) {
                ObservedCalls { index: &model.index, at, body, typed: context.typed(at) }
                    .collect(&mut passed);
            }
            (is_observed(&model.files.get(id).path), passed)
        };
        let counts = |id: &&FileId| {
            let path = &model.files.get(**id).path;
            is_observed(path)
                || !model.settings.test_paths.iter().any(|it| Path::new(path).starts_with(it))
        };
        let files: Vec<_> = model.files.ids().par_iter().filter(counts).map(of_file).collect();
        let of_kind = |tests| files.iter().filter(move |it| it.0 == tests).flat_map(|it| &it.1);

        let mut types: FxHashMap<Parameter, Type> = FxHashMap::default();
        for passed in of_kind(true).filter(|passed| !passed.is_default) {
            let ty = types.entry(passed.parameter).or_insert(Type::BOT);
            *ty = ty.join(passed.ty);
        }
        // A signature that refused the project's own calls or defaults would be wrong at once.
        for passed in of_kind(false).chain(of_kind(true)) {
            types.entry(passed.parameter).and_modify(|ty| *ty = ty.join(passed.ty.known()));
        }
        Self(types)
    }

    /// `None` if no test passes anything there.
    pub(super) fn passed(&self, method: &Method, position: usize) -> Option<Type> {
        self.0.get(&(method.owner, method.name, position)).map(|ty| ty.or_dynamic())
    }
}

struct Passed {
    parameter: Parameter,
    ty: Type,
    is_default: bool,
}

/// The calls of one body.
struct ObservedCalls<'a> {
    index: &'a Index,
    at: BodyRef,
    body: &'a Body,
    typed: Typed,
}

impl<'a> ObservedCalls<'a> {
    fn collect(&self, passed: &mut Vec<Passed>) {
        let context = self.index.context(self.at);
        if let (Some(owner), Some(name)) = (self.index.this(self.at), context.method) {
            passed.extend(self.body.params.list.iter().enumerate().filter_map(|(at, param)| {
                let ty = self.value(param.default?);
                Some(Passed { parameter: (owner, name, at), ty, is_default: true })
            }));
        }
        let failing = self.expected_failures();
        for edge @ &CallEdge { expr, name, .. } in &self.typed.calls {
            let target = edge.target();
            if let (Expr::Call(call), CallTarget::Method(owner)) = (&self.body[expr], target)
                && (name == call.name || call.name == name!("new"))
                && !failing.iter().any(|&it| self.body.contains(it, expr) && it != expr)
            {
                let methods = self.index.dispatch(owner, true, name).methods.iter();
                methods.filter(|it| it.owner == owner).for_each(|it| self.bind(call, it, passed));
            }
        }
    }

    /// The calls whose blocks are meant to raise, and so may pass anything.
    fn expected_failures(&self) -> Vec<ExprId> {
        let calls = self.body.exprs().filter_map(|(id, expr)| {
            let Expr::Call(call) = expr else { return None };
            let mut matcher = self.body[call.args].iter().flat_map(|&arg| self.body.subtree(arg));
            match call.name.as_str() {
                "assert_raise" | "assert_raises" | "assert_raise_with_message" => Some(id),
                "must_raise" => call.receiver,
                "to" if matcher
                    .any(|it| matches!(self.name_of(it), "raise_error" | "raise_exception")) =>
                {
                    call.receiver
                }
                _ => None,
            }
        });
        calls.collect()
    }

    fn bind(&self, call: &Call, method: &Method, passed: &mut Vec<Passed>) {
        let params: Vec<(ParamKind, Name)> = match &method.callable {
            Callable::Body(callee) => self.index.context(*callee).interface.params.to_vec(),
            Callable::Writer(variable) => vec![(ParamKind::Required, *variable)],
            Callable::Record(record) => {
                let by_name =
                    matches!(self.body[call.args], [only] if self.keywords(only).is_some());
                let kind = if by_name { ParamKind::OptionalKeyword } else { ParamKind::Optional };
                record.members.iter().map(|&member| (kind, member)).collect()
            }
            _ => return,
        };
        let count = |kinds: &[ParamKind]| params.iter().filter(|it| kinds.contains(&it.0)).count();
        let keyword_kinds =
            [ParamKind::RequiredKeyword, ParamKind::OptionalKeyword, ParamKind::KeywordRest];
        let mut args = &self.body[call.args];
        let keywords = args.last().and_then(|&last| self.keywords(last));
        let keywords = keywords.filter(|_| count(&keyword_kinds) > 0);
        args = &args[..args.len() - usize::from(keywords.is_some())];
        let Some(mut spare) = args.len().checked_sub(count(&[ParamKind::Required])) else { return };
        if args.iter().any(|&arg| matches!(self.body[arg], Expr::Splat(_))) {
            return;
        }
        for (position, &(kind, name)) in params.iter().enumerate() {
            let taken = match kind {
                ParamKind::Required => 1,
                ParamKind::Optional => spare.min(1),
                ParamKind::Rest => spare,
                _ => 0,
            };
            spare -= if kind == ParamKind::Required { 0 } else { taken };
            let (own, rest) = args.split_at(taken);
            args = rest;
            let named = keywords.into_iter().flatten().filter(|entry| {
                keyword_kinds.contains(&kind)
                    && entry.key.is_some_and(|key| self.body[key] == Expr::Symbol(name))
            });
            passed.extend(own.iter().copied().chain(named.map(|entry| entry.value)).map(|arg| {
                let parameter = (method.owner, method.name, position);
                Passed { parameter, ty: self.value(arg), is_default: false }
            }));
        }
    }

    fn keywords(&self, arg: ExprId) -> Option<&'a [HashEntry]> {
        match &self.body[arg] {
            Expr::Hash { entries, braces: false } => Some(entries),
            _ => None,
        }
    }

    /// An argument as a sample of its kind, whatever its value or length.
    fn value(&self, id: ExprId) -> Type {
        fn general(ty: Type) -> Type {
            ty.unshaped().map(|member| member.map_parts(general))
        }
        general(self.typed.exprs[id.index()].absolute().widen())
    }

    fn name_of(&self, id: ExprId) -> &'static str {
        match self.body[id] {
            Expr::Call(call) => call.name.as_str(),
            _ => "",
        }
    }
}
