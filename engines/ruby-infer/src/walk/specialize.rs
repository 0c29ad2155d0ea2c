//! Inferring a small method again for the arguments of one call.

use std::sync::OnceLock;

use rigor_ruby_index::BodyRef;
use rigor_ruby_syntax::{Expr, ParamKind};
use rigor_ruby_types::{Data, Type};

use super::context::{Context, Specialized};
use super::given::BoundArguments;
use super::plan::CallSite;
use super::state::Inference;
use crate::finding::{Caller, Finding, Problem};
use crate::raised::Raised;

/// A method with at most this many expressions is inferred again for each caller's arguments:
/// when the caller is inferred for itself, and when it is in turn inferred for its own caller.
const MAX_SPECIALIZED_EXPRS: [usize; 2] = [48, 24];

/// The same for a gem's method, which is inferred in no other way.
const MAX_GEM_EXPRS: [usize; 3] = [96, 48, 24];

/// The same for a method that calls its caller back.
const MAX_RECURSIVE_EXPRS: usize = 96;

impl Context<'_> {
    fn specialized(&self, callee: BodyRef, bound: &BoundArguments, depth: u8) -> &Specialized {
        let infer = || {
            let mut inference = Inference::new(self, callee, depth);
            inference.facts_only = true;
            let returns = inference.infer_body(Some(bound));
            inference
                .findings
                .retain(|it| it.fails_every_call() && !self.index.is_gem(callee.file));
            let asked = inference.index.with_questions(|asked| asked.into());
            Specialized {
                returns,
                findings: inference.findings.into(),
                reads: inference.reads.iter().map(|&id| (id, self.facts.at(id))).collect(),
                asked,
                callees: inference.callees.as_slice().into(),
                later: OnceLock::new(),
            }
        };
        let key = (callee, BoundArguments::from_slice(bound), depth);
        let mut special = self.specialized.get_ref(key, infer);
        while special.reads.iter().any(|&(id, value)| self.facts.at(id) != value) {
            // This may wait, but only for a thread that itself waits for nothing as shallow.
            special = special.later.get_or_init(|| Box::new(infer()));
        }
        special
    }
}

impl<'a> Inference<'a> {
    /// Whether a method does more with its arguments than store them, and so could fail for some.
    pub(super) fn tests_arguments(&mut self, callee: BodyRef) -> bool {
        self.callees.push(callee);
        let body = self.context.files.body(callee);
        body.len() <= MAX_SPECIALIZED_EXPRS[0]
            && body.exprs().any(|(_, expr)| matches!(expr, Expr::Call(_) | Expr::Super { .. }))
    }

    /// What a small method returns for just these arguments.
    pub(super) fn specialize(
        &mut self,
        site: &CallSite,
        callee: BodyRef,
        bound: &[Option<Type>],
    ) -> Option<Type> {
        let kinds = self.index.context(callee).interface.params.iter().map(|param| param.0);
        let is_informative = bound.iter().zip(kinds).any(|(given, kind)| match given {
            Some(given) => {
                !given.is_dynamic() && !matches!(kind, ParamKind::Rest | ParamKind::KeywordRest)
                    || matches!(given.data(), Data::Shape { entries, .. } if !entries.is_empty())
                    || matches!(given.data(), Data::Tuple { items, .. } if !items.is_empty())
            }
            None => matches!(kind, ParamKind::Optional | ParamKind::OptionalKeyword),
        });
        let limit = *MAX_SPECIALIZED_EXPRS.get(usize::from(self.depth))?;
        if !is_informative || callee == self.at {
            return None;
        }
        if self.callees.last() != Some(&callee) {
            self.callees.push(callee);
        }
        if self.context.files.body(callee).len() > limit {
            return None;
        }
        let bound: BoundArguments = bound
            .iter()
            .map(|given| {
                given.map(
                    |given| if given == Type::NIL { given } else { given.absolute().excuse_nil() },
                )
            })
            .collect();
        let special = self.look_into(callee, &bound);
        if self.env.live && self.env.environment_test.is_none() && self.expected == Raised::NONE {
            // A script runs, so for its calls the failure is shown where Ruby would show it.
            let caller = Caller { body: self.at, span: site.span, name: site.name };
            let caller = Some(caller).filter(|_| {
                (self.method().is_some() || self.template.is_some()) && self.depth == 0
            });
            let forward = |finding: &Finding| Finding {
                certain: self.certain,
                caller: caller.filter(|_| !matches!(finding.problem, Problem::NilReceiver(_))),
                ..finding.clone()
            };
            self.findings.extend(special.findings.iter().map(forward));
        }
        Some(special.returns)
    }

    /// What a method of the same file returns, if it calls this one back. Their facts alone would
    /// keep each other unknown.
    pub(super) fn through_recursion(
        &mut self,
        callee: BodyRef,
        bound: &[Option<Type>],
    ) -> Option<Type> {
        let own = self.method().filter(|_| callee.file == self.at.file && callee != self.at)?;
        let body = self.context.files.body(callee);
        self.callees.push(callee);
        let calls_back = |(_, expr): (_, &Expr)| matches!(expr, Expr::Call(call) if call.name == own && call.receiver.is_none());
        if body.len() > MAX_RECURSIVE_EXPRS || !body.exprs().any(calls_back) {
            return None;
        }
        let bound: BoundArguments =
            bound.iter().map(|given| given.map(|it| it.absolute().widen().excuse_nil())).collect();
        let mut inner = Inference {
            recursing: Some(self.at),
            assumed: self.assumed,
            facts_only: true,
            ..Inference::new(self.context, callee, 1)
        };
        let returns = inner.infer_body(Some(&bound));
        self.recursed |= inner.recursed;
        inner.reads.iter().for_each(|&id| self.depend_on(id));
        inner.index.with_questions(|asked| self.index.repeat(asked));
        self.callees.extend_from_slice(&inner.callees);
        Some(returns)
    }

    /// What a gem's method returns. Nothing is ever reported in it.
    pub(super) fn returns_of_gem(&mut self, callee: BodyRef, bound: &[Option<Type>]) -> Type {
        let limit = MAX_GEM_EXPRS.get(usize::from(self.depth));
        if limit.is_none_or(|&limit| self.context.files.body(callee).len() > limit) {
            return Type::DYNAMIC;
        }
        let general = |given: Type| given.absolute().widen().excuse_nil();
        let bound: BoundArguments = bound.iter().map(|given| given.map(general)).collect();
        let returns = self.look_into(callee, &bound).returns;
        if returns.without_nil().known() == Type::BOT {
            return Type::DYNAMIC;
        }
        // Another file of the gem, or another gem, may replace the method in ways we do not follow.
        returns.widen().excuse_nil().loosen().join(Type::UNSEEN)
    }

    fn look_into(&mut self, callee: BodyRef, bound: &BoundArguments) -> &'a Specialized {
        let special = self.context.specialized(callee, bound, self.depth + 1);
        special.reads.iter().for_each(|&(id, _)| self.depend_on(id));
        self.index.repeat(&special.asked);
        self.callees.extend_from_slice(&special.callees);
        special
    }
}
