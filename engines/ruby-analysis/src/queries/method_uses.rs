//! The uses of a method.

use rigor_ruby_frameworks::{ArgumentRole, MacroKind, Naming};
use rigor_ruby_index::{BodyRef, Callable, Definition, Landmark, Owner, RubyFile};
use rigor_ruby_infer::CallTarget;
use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Body, Call, CallForm, Expr, ExprId, Name, Span, name};
use rigor_ruby_types::Bound;

use super::navigator::Navigator;
use super::place::{Spot, Use, UseRole};
use super::rbs::RbsItem;
use super::resolve::{Code, Meaning, Reached};
use super::strings::{is_code, may_spell};
use super::syntax::{argument_of, name_span, parents, stem, word_of, words_in};
use crate::provenance::Provenance;

/// The calls that take a method's name, which may be a computed one.
const SENDERS: [&str; 7] =
    ["__send__", "method", "public_send", "respond_to?", "send", "try", "try!"];

struct MethodSearch<'n, 'a> {
    navigator: &'n Navigator<'a>,
    name: Name,
    /// The owners whose method is looked for.
    wanted: &'n [Owner],
    /// The wanted owners, and the others that a certain use may reach.
    family: &'n [Owner],
    /// Nothing but the wanted methods has the name, in the project or in a library.
    is_name_unique: bool,
    /// Only a receiver that is known to have it can be meant: it is private, or a routed action.
    needs_known_receiver: bool,
    /// It is an attribute that a hash's key may stand for.
    may_be_key: bool,
    found: Vec<Use<'a>>,
}

impl<'a> Navigator<'a> {
    /// The uses of the method `name` of any of the `wanted` owners, which are of one `family`.
    pub(super) fn method_uses(
        &self,
        name: Name,
        wanted: &[Owner],
        family: &[Owner],
    ) -> Vec<Use<'a>> {
        let methods: Vec<_> = wanted.iter().flat_map(|&it| self.own_methods(it, name)).collect();
        let is_generated =
            methods.iter().any(|it| matches!(it.callable, Callable::Generated { .. }));
        let is_scope = || {
            let written =
                self.written_methods(name, |it| it.is_some_and(|it| wanted.contains(&it)));
            written.iter().any(|it| match it.definition {
                Definition::Macro(call) => MacroKind::of(call) == Some(MacroKind::Scope),
                _ => false,
            })
        };
        let is_private =
            !methods.is_empty() && methods.iter().all(|it| it.visibility == Visibility::Private);
        let index = self.index;
        let mut search = MethodSearch {
            navigator: self,
            name,
            wanted,
            family,
            is_name_unique: index.project_defines(name)
                && index.definers(name).iter().all(|it| wanted.contains(it))
                && !index.is_defined_by_library(name)
                && !index.may_be_on_any_object(name)
                && !self.model.usage.selects(name),
            needs_known_receiver: is_private || self.routes_to(name, wanted).next().is_some(),
            may_be_key: stem(name) != name.as_str() || is_generated && !is_scope(),
            found: Vec::new(),
        };
        search.named();
        search.implied();
        search.spelt_otherwise();
        search.computed();
        search.outside_ruby();
        search.found
    }

    /// The lines, such as routes, that a framework takes for calls of the `wanted` owners' method.
    fn routes_to(&self, name: Name, wanted: &[Owner]) -> impl Iterator<Item = Spot<'a>> {
        let reaches = move |it: &&Landmark| {
            let reached = self.reached_on(it.owner.ty(Bound::Exact), name);
            reached.owners.iter().any(|it| wanted.contains(it))
        };
        let calls =
            self.index.landmarks().iter().filter(move |it| !it.is_definition && it.name == name);
        calls.filter(reaches).map(|it| Spot::new(self.model.files.get(it.file), it.span))
    }
}

impl<'a> MethodSearch<'_, 'a> {
    /// The calls, symbols and strings that spell the name.
    fn named(&mut self) {
        let (navigator, word) = (self.navigator, stem(self.name));
        let short = Name::new(word);
        for (id, file) in navigator.files_with(word) {
            // The symbols of routes name actions, and `outside_ruby` has those.
            let is_routes = navigator.index.landmarks().iter().any(|it| it.file == id);
            for (at, body) in navigator.model.files.bodies(id) {
                for (expr, written) in body.exprs() {
                    match (written, word_of(written)) {
                        (Expr::Call(call), _) if [self.name, short].contains(&call.name) => {
                            self.call(at, expr, call);
                        }
                        (_, Some(text)) if text == self.name.as_str() || text == word => {
                            self.word(at, expr, text == self.name.as_str(), is_routes);
                        }
                        (Expr::String(text), _) if text.contains(word) => {
                            self.embedded(file, body, expr);
                        }
                        _ => {}
                    }
                }
            }
        }
    }

    fn call(&mut self, at: BodyRef, expr: ExprId, call: &Call) {
        let navigator = self.navigator;
        let code = navigator.code(at);
        let (reads, writes) = match parents(code.body(), expr).next().map(|it| &code.body()[it]) {
            Some(&Expr::OpAssign { target, .. }) if target == expr => (true, true),
            Some(&Expr::Assign { target, .. }) if target == expr => (false, true),
            Some(Expr::Destructure { .. }) => (false, true),
            _ => (true, false),
        };
        if !(if call.name == self.name { reads } else { writes }) {
            return;
        }
        let is_on_other = call.receiver.is_some_and(|it| code.body()[it] != Expr::SelfRef);
        let mut reached = self.navigator.reached_by(&code, expr, self.name);
        if call.form == CallForm::Identifier
            && code.file.syntax.is_template
            && code.edges.iter().all(|edge| edge.expr != expr)
        {
            // It is taken for a local that the template is given.
            let helper = self.navigator.reached_on(code.receiver(expr, call), self.name);
            if !self.is_hit(&helper) {
                return;
            }
        }
        // The method is certain, whatever it hands the call to.
        if let [first, ..] = *reached.owners
            && self.wanted.contains(&first)
            && self
                .navigator
                .own_methods(first, self.name)
                .iter()
                .any(|it| matches!(it.callable, Callable::Forward { .. }))
        {
            reached.is_unknown = false;
            reached.owners.truncate(1);
        }
        if self.needs_known_receiver && is_on_other && !self.is_hit(&reached) {
            return;
        }
        let is_plausible = || {
            let origin = call.receiver.map(|it| self.navigator.model.provenance(at, it));
            !matches!(origin, Some(Provenance::Settings | Provenance::Constant(_)))
        };
        if let Some(is_certain) = self.judge(&reached, is_plausible) {
            self.add(at, expr, call.name_span(), is_certain, UseRole::Named);
        }
    }

    /// `is_whole` is false where a writer is spelt without its `=`.
    fn word(&mut self, at: BodyRef, expr: ExprId, is_whole: bool, is_routes: bool) {
        let navigator = self.navigator;
        let code = navigator.code(at);
        let (verdict, role) = match self.navigator.meaning(&code, expr, self.name) {
            Meaning::Called(reached) if is_whole || code.reached(expr, self.name).is_some() => {
                // A symbol that is passed as a block is as good as a call.
                let parent = parents(code.body(), expr).next().map(|it| &code.body()[it]);
                let is_call = matches!(parent, Some(Expr::BlockPass(_)));
                (self.judge(&reached, || is_call), UseRole::Named)
            }
            Meaning::Mentioned(reached) if is_whole => {
                (self.judge(&reached, || false), UseRole::Mention)
            }
            Meaning::Key => (self.may_be_key.then_some(false), UseRole::Named),
            Meaning::Unclear if !is_routes && !self.defines_other(&code, expr) => {
                (Some(false), UseRole::Named)
            }
            _ => return,
        };
        if let Some(is_certain) = verdict {
            self.add(at, expr, code.body().span(expr), is_certain, role);
        }
    }

    /// Whether the word names an association, which is a method of its own class.
    fn defines_other(&self, code: &Code<'_>, expr: ExprId) -> bool {
        let Some((_, call, ArgumentRole::First)) = argument_of(code.body(), expr) else {
            return false;
        };
        let mut macros = code.file.outline.macros().map(|(_, written)| written);
        macros.any(|it| {
            it.call.name == call.name && MacroKind::of(it) == Some(MacroKind::Association)
        })
    }

    /// A string may be code: a template, or what `class_eval` is given.
    fn embedded(&mut self, file: &'a RubyFile, body: &Body, expr: ExprId) {
        if is_code(body, expr) {
            let spans = words_in(file.syntax.text.bytes(), body.span(expr), stem(self.name));
            self.found.extend(spans.map(|span| Use::possible(Spot::new(file, span))));
        }
    }

    /// The calls that reach the method under another word.
    fn implied(&mut self) {
        let (model, name) = (self.navigator.model, self.name);
        let calls_it = |at, _: &Body| model.solution.calls_in(at).iter().any(|it| it.name == name);
        for (at, body) in model.bodies_where(|_| true, calls_it) {
            let edges = model.solution.calls_in(at);
            for edge in edges.iter().filter(|edge| edge.name == name) {
                let is_implied = match body[edge.expr] {
                    Expr::Super { .. } | Expr::OpAssign { .. } => true,
                    // Whatever has an edge of its own name has only handed the call on.
                    Expr::Call(call) if stem(call.name) != stem(name) => {
                        name == name!("initialize")
                            || !edges.iter().any(|it| it.expr == edge.expr && it.name == call.name)
                    }
                    _ => false,
                };
                if is_implied
                    && matches!(edge.target(), CallTarget::Method(it) if self.wanted.contains(&it))
                {
                    let file = model.files.get(at.file);
                    let span =
                        name_span(&file.syntax, body, edge.expr).unwrap_or(body.span(edge.expr));
                    self.add(at, edge.expr, span, true, UseRole::Implied);
                }
            }
        }
    }

    /// Words such as `be_empty` for `empty?`.
    fn spelt_otherwise(&mut self) {
        let model = self.navigator.model;
        for spelling in
            model.frameworks.spellings(self.name).iter().filter(|it| it.within.is_empty())
        {
            let files = model.files.iter().filter(|(_, it)| it.vocabulary.uses(spelling.word));
            for (at, body) in files.flat_map(|(id, _)| model.files.bodies(id)) {
                for (expr, written) in body.exprs() {
                    if let Expr::Call(call) = written
                        && call.name == spelling.word
                    {
                        self.add(at, expr, call.name_span(), false, UseRole::Named);
                    }
                }
            }
        }
    }

    /// Names such as `"visit_#{kind}"`, in the bodies that send one.
    fn computed(&mut self) {
        let (navigator, senders) = (self.navigator, SENDERS.map(Name::new));
        let (model, name) = (navigator.model, self.name);
        let sends = |file: &RubyFile| senders.iter().any(|&it| file.vocabulary.uses(it));
        let is_sender =
            |(_, expr): (_, &Expr)| matches!(expr, Expr::Call(it) if senders.contains(&it.name));
        let spells =
            |_, body: &Body| body.exprs().any(|(id, _)| may_spell(body, id, name.as_str()));
        for (at, body) in model.bodies_where(sends, spells) {
            for (expr, _) in body.exprs().filter(|&(id, _)| may_spell(body, id, name.as_str())) {
                let may_reach = match argument_of(body, expr) {
                    Some((sending, call, role)) => {
                        navigator.naming(call.name, role) == Some(Naming::Call) && {
                            let receiver = navigator.code(at).receiver(sending, &call);
                            let reached = navigator.reached_on(receiver, self.name);
                            reached.is_unknown || self.is_hit(&reached)
                        }
                    }
                    None => body.exprs().any(is_sender),
                };
                if may_reach {
                    self.add(at, expr, body.span(expr), false, UseRole::Named);
                }
            }
        }
    }

    /// Routes, aliases in RBS, and text that was not read as Ruby.
    fn outside_ruby(&mut self) {
        let (navigator, name) = (self.navigator, self.name);
        let certain = |role, spot| Use { is_certain: true, role, ..Use::possible(spot) };
        let routes = navigator.routes_to(name, self.wanted);
        self.found.extend(routes.map(|it| certain(UseRole::Landmark, it)));
        for &owner in self.wanted {
            let aliases = navigator.rbs_spots(RbsItem::Aliased(owner, name)).into_iter();
            self.found.extend(aliases.map(|it| certain(UseRole::Mention, it.narrowed(stem(name)))));
        }
        let unread = navigator.unread_spots(stem(name), |before| {
            let receiver =
                before.strip_suffix('.').and_then(|it| it.rsplit([' ', '"', '\'']).next());
            receiver.is_some_and(|it| it.starts_with(char::is_uppercase))
        });
        self.found.extend(unread.into_iter().map(Use::possible));
    }

    /// Whether a use is certain; `None` if it is of another method.
    fn judge(&self, reached: &Reached, is_plausible: impl Fn() -> bool) -> Option<bool> {
        let Reached { owners, is_unknown, is_doubted } = reached;
        if self.is_hit(reached) {
            let has_rival = owners.iter().any(|it| !self.family.contains(it));
            return Some(!has_rival && (!is_unknown || self.is_name_unique));
        }
        if *is_unknown {
            return Some(self.is_name_unique && !is_doubted && is_plausible());
        }
        // Working code answers the call somehow, so a receiver that lacks it has the wrong type.
        let is_unanswered =
            owners.is_empty() || *is_doubted && owners.iter().all(|it| it.is_universal());
        is_unanswered.then_some(false)
    }

    fn is_hit(&self, reached: &Reached) -> bool {
        reached.owners.iter().any(|it| self.wanted.contains(it))
    }

    fn add(&mut self, at: BodyRef, expr: ExprId, span: Span, is_certain: bool, role: UseRole) {
        let spot =
            Spot::new(self.navigator.model.files.get(at.file), span).narrowed(stem(self.name));
        self.found.push(Use { spot, is_certain, role, code: Some((at, expr)) });
    }
}
