//! What the calls in a project's tests pass to its methods.

use std::path::Path;

use rayon::prelude::*;
use rigor_ruby_syntax::{
    Body, BodyId, Call, Expr, ExprId, HashEntry, LocalId, Name, ParamKind, Variable, name,
};
use rustc_hash::FxHashMap;

use crate::Analysis;
use crate::file::RubyFile;
use crate::index::{BodyRef, Callable, FileId, Index, Method, Owner};
use crate::infer::Context;
use crate::types::{Bound, Data, Type};

/// How many `let`s a value is followed through.
const MAX_HOPS: u8 = 8;

/// A method, by its owner and name, and the position of one of its parameters.
type Parameter = (Owner, Name, usize);

pub(super) struct Observed(FxHashMap<Parameter, Type>);

impl Observed {
    pub(super) fn gather(
        analysis: &Analysis,
        context: &Context<'_>,
        is_observed: &(dyn Fn(&str) -> bool + Sync),
    ) -> Self {
        let of_file = |(id, file): (usize, &RubyFile)| {
            let mut passed = Vec::new();
            for (body_id, body) in (0..).map(BodyId).zip(&file.syntax.bodies) {
                let at = BodyRef { file: FileId(id as u32), body: body_id };
                Calls::new(&analysis.index, at, body, context.typed(at).exprs).collect(&mut passed);
            }
            (is_observed(&file.path), passed)
        };
        let tests = &analysis.settings.test_paths;
        let counts = |(_, file): &(usize, &RubyFile)| {
            is_observed(&file.path) || !tests.iter().any(|it| Path::new(&file.path).starts_with(it))
        };
        let files: Vec<_> = analysis
            .files
            .par_iter()
            .map(AsRef::as_ref)
            .enumerate()
            .filter(counts)
            .map(of_file)
            .collect();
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

/// The calls of one body. Inference does not know RSpec, so its helpers are followed here.
struct Calls<'a> {
    index: &'a Index,
    at: BodyRef,
    body: &'a Body,
    types: Vec<Type>,
    /// For each expression, the innermost call whose block it stands in.
    groups: Vec<Option<ExprId>>,
    /// What a name means in a group: `described_class`, a `let`, or a variable that `before` sets.
    helpers: FxHashMap<(Option<ExprId>, Name), ExprId>,
    /// The value of each local variable that is assigned once.
    locals: FxHashMap<LocalId, ExprId>,
}

impl<'a> Calls<'a> {
    fn new(index: &'a Index, at: BodyRef, body: &'a Body, types: Vec<Type>) -> Self {
        let mut groups = vec![None; body.len()];
        for id in (0..body.len() as u32).rev().map(ExprId) {
            for child in body.children(id) {
                let is_block = matches!(body[id], Expr::Call(call) if call.block == Some(child));
                groups[child.index()] = if is_block { Some(id) } else { groups[id.index()] };
            }
        }
        let (helpers, locals) = Default::default();
        let mut calls = Self { index, at, body, types, groups, helpers, locals };
        body.exprs().for_each(|(id, _)| calls.note_helper(id));
        calls
    }

    fn note_helper(&mut self, id: ExprId) {
        let (body, group) = (self.body, self.groups[id.index()]);
        match body[id] {
            Expr::Call(call) => {
                let Some(&Expr::Block { body: value, .. }) = call.block.map(|it| &body[it]) else {
                    return;
                };
                let first = body[call.args].first().copied();
                let first_type = first.map_or(Type::BOT, |first| self.types[first.index()]);
                match (call.name.as_str().trim_end_matches('!'), first) {
                    ("describe" | "context", Some(class))
                        if matches!(first_type.data(), Data::Singleton { .. }) =>
                    {
                        self.helpers.insert((Some(id), name!("described_class")), class);
                    }
                    (word @ ("let" | "subject"), _) => {
                        let subject = (word == "subject").then(|| name!("subject"));
                        let names = first_type.as_name().into_iter().chain(subject);
                        self.helpers.extend(names.map(|name| ((group, name), value)));
                    }
                    _ => {}
                }
            }
            Expr::Assign { target, value } => match (&body[target], group) {
                (Expr::Variable(Variable::Instance(name)), Some(hook))
                    if matches!(self.name_of(hook), "before" | "setup") =>
                {
                    self.helpers.insert((self.groups[hook.index()], *name), value);
                }
                (Expr::Variable(Variable::Local(local)), _)
                    if body.locals[local.index()].writes == 1 =>
                {
                    self.locals.insert(*local, value);
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn collect(&self, passed: &mut Vec<Passed>) {
        let context = self.index.context(self.at);
        if let (Some(owner), Some(name)) = (self.index.this(self.at), context.method) {
            passed.extend(self.body.params.list.iter().enumerate().filter_map(|(at, param)| {
                let ty = self.value(param.default?);
                Some(Passed { parameter: (owner, name, at), ty, is_default: true })
            }));
        }
        let failing = self.expected_failures();
        for (id, expr) in self.body.exprs() {
            let Expr::Call(call) = expr else { continue };
            if self.around(id).any(|group| failing.binary_search(&group).is_ok()) {
                continue;
            }
            let receiver = match call.receiver {
                Some(receiver) => self.type_of(receiver, 0),
                None => self.index.this(self.at).map_or(Type::BOT, |it| it.ty(Bound::Below)),
            };
            for member in receiver.members() {
                let made = member.instance_made();
                let constructor =
                    (call.name == name!("new")).then_some((made, name!("initialize")));
                for (receiver, name) in [(member, call.name)].into_iter().chain(constructor) {
                    let Some(owner) = Owner::of(receiver) else { continue };
                    for method in &self.index.dispatch(owner, true, name).methods {
                        self.bind(call, method, passed);
                    }
                }
            }
        }
    }

    /// The calls whose blocks are meant to raise, and so may pass anything. Sorted.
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
        let mut calls: Vec<_> = calls.collect();
        calls.sort_unstable();
        calls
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
        general(self.type_of(id, 0).absolute().widen())
    }

    fn type_of(&self, id: ExprId, hops: u8) -> Type {
        let inferred = self.types[id.index()];
        if !inferred.is_dynamic() || hops == MAX_HOPS {
            return inferred;
        }
        let helper = |name| {
            let mut groups = self.around(id).map(Some).chain([None]);
            groups
                .find_map(|group| self.helpers.get(&(group, name)))
                .map(|&value| self.type_of(value, hops + 1))
        };
        let followed = match self.body[id] {
            Expr::Sequence(list) => {
                self.body[list].last().map(|&last| self.type_of(last, hops + 1))
            }
            Expr::Variable(Variable::Instance(name)) => helper(name),
            Expr::Variable(Variable::Local(local)) => {
                self.locals.get(&local).map(|&value| self.type_of(value, hops + 1))
            }
            Expr::Call(Call { receiver: None, name, .. }) => helper(name).or_else(|| {
                let class = helper(name!("described_class")).filter(|_| name == name!("subject"));
                class.map(Type::instance_made)
            }),
            Expr::Call(Call { receiver: Some(class), name, .. }) if name == name!("new") => {
                Some(self.type_of(class, hops + 1).instance_made())
            }
            _ => None,
        };
        followed.unwrap_or(inferred)
    }

    /// The calls whose blocks stand around an expression, innermost first.
    fn around(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(self.groups[id.index()], |group| self.groups[group.index()])
    }

    fn name_of(&self, id: ExprId) -> &'static str {
        match self.body[id] {
            Expr::Call(call) => call.name.as_str(),
            _ => "",
        }
    }
}
