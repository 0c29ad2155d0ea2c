//! Uses of Ruby's own methods and of variables that fail for reasons which no signature states.

use rigor_ruby_index::{Method, Owner};
use rigor_ruby_syntax::{CallForm, Expr, ExprId, Name, Span, Variable, name};
use rigor_ruby_types::{Bound, Data, Type};

use super::format;
use super::given::{Arguments, Block};
use super::mutation::sources;
use super::plan::CallSite;
use super::state::Inference;
use crate::finding::{MissingMethod, Objection, Problem};
use crate::keys::{Key, Slot};
use crate::raised::Raised;

impl Inference<'_> {
    pub(super) fn check_use(
        &mut self,
        site: &CallSite,
        receiver: Type,
        method: &Method,
        given: &[Type],
        block: Block,
    ) -> Result<(), Objection> {
        match (method.name.as_str(), given) {
            ("<" | "<=" | ">" | ">=", &[other]) => check_comparison(receiver, other),
            ("sort" | "sort!" | "min" | "max", []) if block == Block::None => {
                self.check_elements(receiver, name!("<=>"), 2)
            }
            ("sum", []) if block == Block::None => {
                self.check_elements(receiver, name!("coerce"), 1)
            }
            ("format" | "sprintf", [template, rest @ ..])
                if method.owner.class == name!("Kernel") =>
            {
                template.as_name().map_or(Ok(()), |it| format::check(it.as_str(), rest))
            }
            ("%", [values]) if let Data::String { text, .. } = receiver.data() => {
                match values.data() {
                    Data::Tuple { items, .. } => format::check(text.as_str(), items),
                    Data::Shape { .. } | Data::String { .. } | Data::Integer(_) => {
                        format::check(text.as_str(), given)
                    }
                    _ => Ok(()),
                }
            }
            ("include" | "prepend" | "extend", _) if method.owner.is_universal() => {
                let is_class = |ty: &&Type| matches!(*ty.data(), Data::Singleton { class, .. } if self.index.is_own(class) && !self.index.is_module(class));
                let wanted = Type::instance(name!("Module"), Bound::Exact);
                given
                    .iter()
                    .find(is_class)
                    .map_or(Ok(()), |&given| Err(Objection::Type { given, wanted }))
            }
            ("method" | "public_method", [_]) if method.owner.is_universal() => {
                self.check_named(site, receiver, given);
                Ok(())
            }
            ("private" | "protected" | "public" | "instance_method", _)
            | ("alias_method", [_, _])
                if method.owner.is_universal() =>
            {
                let named = if method.name == name!("alias_method") { &given[1..] } else { given };
                self.check_named(site, receiver.instance_made(), named);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Each of `names` that is a symbol must be a method of `object`.
    fn check_named(&mut self, site: &CallSite, object: Type, names: &[Type]) {
        let is_sure = !site.receiver.map_or(self.this, |it| self.type_of(it)).is_dynamic();
        let Some(owner) = Owner::of(object).filter(|_| is_sure) else { return };
        for name in names.iter().filter_map(|ty| ty.as_name()) {
            if self.index.dispatch(owner, object.bound() == Bound::Exact, name).is_missing() {
                self.report_named(site.span, object, name);
            }
        }
    }

    /// `receiver` lacks a method that a symbol names.
    pub(super) fn report_named(&mut self, span: Span, receiver: Type, name: Name) {
        let searched = receiver.known();
        let missing = MissingMethod {
            name,
            receiver,
            searched,
            closed: true,
            on_self: false,
            is_identifier: false,
            is_named: true,
        };
        self.report_missing(span, missing);
    }

    /// With `fewest` elements, the call asks each for the method `needed`.
    fn check_elements(&self, list: Type, needed: Name, fewest: usize) -> Result<(), Objection> {
        let element = list.argument(0).without_nil();
        let lacks = |member: Type| {
            let Some(owner) = Owner::of(member) else { return false };
            let dispatch = self.index.dispatch(owner, member.bound() == Bound::Exact, needed);
            let is_default = dispatch.methods.iter().all(|it| it.owner.is_universal())
                && !dispatch.uncertain
                && !dispatch.open;
            // Active Support before 7.1 sums whatever has a `+`.
            let may_add = needed == name!("coerce")
                && self.context.index.world.has_libraries
                && !self.index.dispatch(owner, false, name!("+")).is_missing();
            is_default && !may_add && member.class().is_some()
        };
        let is_filled = match list.data() {
            Data::Tuple { items, .. } if items.len() < fewest => return Ok(()),
            other => matches!(other, Data::Tuple { .. }),
        };
        let fails = list.class() == Some(name!("Array"))
            && element != Type::BOT
            && element.members().all(lacks);
        if fails { Err(Objection::Elements { element, needed, is_filled }) } else { Ok(()) }
    }

    /// `inject({}) { |memo, item| memo[item] = 1 }` hands the value on, and not the hash.
    pub(super) fn check_memo(&mut self, site: &CallSite, arguments: &Arguments, value: Type) {
        let (Block::Literal(block), "inject" | "reduce") = (arguments.block, site.name.as_str())
        else {
            return;
        };
        let Expr::Block { params, body: last, .. } = &self.body[block] else { return };
        let last = sources(self.body, *last).first().copied().unwrap_or(*last);
        if let (Expr::Call(call), Some(memo), Some(owner)) =
            (&self.body[last], params.list.first(), Owner::of(value))
            && call.form == CallForm::Assignment
            && call
                .receiver
                .is_some_and(|it| self.body[it] == Expr::Variable(Variable::Local(memo.local)))
            && self.index.dispatch(owner, value.bound() == Bound::Exact, call.name).is_missing()
        {
            self.report_named(call.name_span(), value, call.name);
        }
    }

    /// The receiver is unknown, which it also is if it is a variable that nothing sets.
    pub(super) fn check_receiver_is_set(&mut self, site: &CallSite) {
        let Some(read @ &Expr::Variable(Variable::Instance(name))) =
            site.receiver.map(|it| &self.body[it])
        else {
            return;
        };
        let Some(owner) = Owner::of(self.this).filter(|_| self.depth == 0) else { return };
        let variable = self.index.variable(owner, name);
        if !variable.writers.is_empty()
            || variable.open
            || self.index.declared_variable(owner, name).is_some()
        {
            return;
        }
        let mut tested = self
            .tests
            .iter()
            .filter(|it| it.condition < site.id)
            .flat_map(|it| self.body.subtree(it.condition));
        let nil_lacks =
            self.index.dispatch(Owner::instance(name!("NilClass")), true, site.name).is_missing();
        if nil_lacks && !tested.any(|id| self.body[id] == *read) {
            let method = Some(site.name);
            self.report(Raised::NO_METHOD, site.span, Type::BOT, || Problem::UnsetVariable {
                name,
                owner,
                method,
            });
        }
    }

    pub(super) fn check_class_variable(&mut self, id: ExprId, name: Name) {
        if let Some(owner) = Owner::of(self.this).filter(|_| !self.is_test)
            && self.read(Key::Value(Slot::Shared(name))) == Type::BOT
            && !self
                .body
                .exprs()
                .any(|(_, it)| matches!(*it, Expr::OpAssign { target, .. } if target == id))
        {
            self.report(Raised::NAME, self.body.span(id), Type::BOT, || Problem::UnsetVariable {
                name,
                owner,
                method: None,
            });
        }
    }
}

/// Values of Ruby's own classes compare only within one of these groups.
fn check_comparison(receiver: Type, other: Type) -> Result<(), Objection> {
    let group = |ty: Type| match ty.class()?.as_str() {
        "Integer" | "Float" => Some(Type::INTEGER),
        "String" => Some(Type::STRING),
        "Symbol" => Some(Type::SYMBOL),
        "Time" => Some(Type::instance(name!("Time"), Bound::Exact)),
        _ => None,
    };
    let present = other.without_nil().filter(|member| member != Type::UNSEEN);
    let is_foreign = |own| {
        present != Type::BOT && present.members().all(|it| group(it).is_some_and(|it| it != own))
    };
    match group(receiver) {
        Some(wanted) if wanted != Type::INTEGER && is_foreign(wanted) => {
            Err(Objection::Type { given: other, wanted })
        }
        _ => Ok(()),
    }
}
