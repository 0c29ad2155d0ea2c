//! Carrying out a framework's review of a call, and reading the locals that it passes to templates.

use rigor_ruby_index::Owner;
use rigor_ruby_syntax::{Expr, ExprId, Name, Span};
use rigor_ruby_types::{Bound, Type};

use super::given::Arguments;
use super::parameters::as_passed;
use super::plan::CallSite;
use super::state::Inference;
use crate::finding::Problem;
use crate::keys::Key;
use crate::raised::Raised;
use crate::review::{GivenLocal, NamedCall, Review, TemplateLocal};
use crate::run::CallTarget;

impl Inference<'_> {
    pub(super) fn review(&mut self, site: &CallSite, receiver: Type, arguments: &Arguments) {
        let hooks = self.context.hooks.filter(|_| self.depth == 0);
        let Some(hooks) = hooks.filter(|it| arguments.keywords.is_some() || it.reviews(site.name))
        else {
            return;
        };
        let mut review = Review::default();
        hooks.review(
            &self.index,
            &self.message(site, self.with_hosts(receiver), arguments),
            &mut review,
        );
        for (local, ty) in review.locals {
            self.write(Key::Local(local), as_passed(ty).loosen().or_dynamic());
        }
        for (at, complaint) in review.complaints {
            let span = if at == site.id { site.span } else { self.span_of_name(at) };
            self.report(Raised::ARGUMENT | Raised::NOT_FOUND, span, receiver, || {
                Problem::Complaint(complaint)
            });
        }
        review.calls.iter().for_each(|call| self.follow_named(call));
    }

    fn follow_named(&mut self, call: &NamedCall) {
        let (span, mut receiver) = (self.span_of_name(call.at), call.receiver);
        if let Some(via) = call.via {
            let (env, expected) =
                (self.env.clone(), std::mem::replace(&mut self.expected, Raised::ALL));
            let (certain, exits, calls) = (self.certain, self.exits, self.calls.len());
            receiver = self.send(
                &CallSite::implied(call.at, via, span, None),
                receiver,
                &Arguments::default(),
            );
            (self.env, self.expected, self.certain, self.exits) = (env, expected, certain, exits);
            self.calls.truncate(calls);
        }
        let (receiver, mut is_found) = (self.with_hosts(receiver.without_nil()), false);
        for (member, owner) in receiver.members().filter_map(|it| Some((it, Owner::of(it)?))) {
            let site = CallSite::implied(call.at, call.name, span, None);
            let own = self.index.dispatch(owner, member.bound() == Bound::Exact, call.name);
            let dispatch =
                self.redirect(&site, member, &Arguments::default(), own).map_or(own, |it| it.1);
            dispatch
                .methods
                .iter()
                .for_each(|it| self.add_edge(call.at, it.name, CallTarget::Method(it.owner)));
            if dispatch.methods.is_empty() {
                self.add_edge(call.at, call.name, CallTarget::Missing(owner));
            }
            is_found |= !dispatch.methods.is_empty();
        }
        if !is_found && receiver.known() != Type::BOT {
            self.report_named(
                span,
                if call.is_optional { receiver.join(Type::DYNAMIC) } else { receiver },
                call.name,
            );
        }
    }

    /// That of a symbol without its colon, and else of the whole expression.
    fn span_of_name(&self, id: ExprId) -> Span {
        let span = self.body.span(id);
        let Expr::Symbol(name) = self.body[id] else { return span };
        let written = &self.file.syntax.text.bytes()[span.start as usize..span.end as usize];
        let start = span.start + u32::from(written.starts_with(b":"));
        let is_plain =
            written[(start - span.start) as usize..].starts_with(name.as_str().as_bytes());
        if is_plain { Span { start, end: start + name.as_str().len() as u32 } } else { span }
    }

    /// `None` unless the body is a template's, to which such a local may be passed.
    pub(super) fn template_local(&mut self, name: Name) -> Option<Type> {
        let (own, local) = (self.template?, GivenLocal::Named(name));
        match self.read(Key::Local(TemplateLocal { template: Some(own), local })) {
            Type::BOT => self
                .is_flagged(Key::Local(TemplateLocal { template: None, local }))
                .then_some(Type::DYNAMIC),
            passed if passed.without_nil().known() == Type::BOT => Some(Type::DYNAMIC),
            passed => Some(passed.join(Type::UNSEEN)),
        }
    }
}
