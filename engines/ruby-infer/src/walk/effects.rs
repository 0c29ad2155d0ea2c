//! Carrying out a planned call: its block, its value, and what it does to the caller's variables.

use rigor_ruby_syntax::{Call, Expr, ExprList, LocalRange, Variable, name};
use rigor_ruby_types::{Bindings, Data, Type};

use super::conventions::Conventions;
use super::exits::Exit;
use super::fold;
use super::given::{Arguments, Block};
use super::mutation::sources;
use super::plan::{CallSite, Plan};
use super::state::Inference;
use crate::change::Change;
use crate::keys::{Key, Slot};

impl Inference<'_> {
    /// Runs the block, applies the call's effects, and gives its value.
    pub(super) fn conclude(
        &mut self,
        site: &CallSite,
        receiver: Type,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Type {
        let conventions = Conventions::of(site.name);
        plan.block.value_is_used = arguments.block != Block::None
            && plan.results.iter().any(|result| result.0.has_variables() || result.0.is_dynamic())
            && !site.name.as_str().starts_with("each");
        if let Some(role) = arguments.role.filter(|role| role.this != Type::DYNAMIC) {
            plan.block.run_as_method(role.this);
            plan.block.value_is_used = role.defines.is_some();
        }
        let ran = self.run_block(site, arguments.block, &plan.block);
        if let Some((owner, name)) = arguments.role.and_then(|role| role.defines) {
            // Whoever gets the value may add to it.
            let stored = ran
                .value
                .absolute()
                .widen()
                .excuse_nil()
                .loosen_parts()
                .holding(Type::UNSEEN, Type::UNSEEN);
            self.write(Key::Value(Slot::Instance(owner, name)), stored);
        }
        self.check_memo(site, arguments, ran.value);
        let mut value = Type::BOT;
        for &(returns, pattern) in &plan.results {
            value = value.join(match returns.has_variables() {
                true => Bindings::filled(returns, pattern, ran.value).or_dynamic(),
                false if !ran.touched_parameters => returns,
                // The objects that the block has changed are the result's parts, or the result itself.
                false if returns.class() == receiver.class() => returns.loosen_parts(),
                false => returns.loosen(),
            });
        }
        if value.contains(Type::NIL) && self.has_unlikely_nil(site, arguments) {
            value = value.excuse_nil();
        }
        if plan.results.is_empty() {
            value = Type::DYNAMIC;
        }
        plan.keeps_arguments |= ran.touched_parameters;
        if let Some(change) = self.change_by_call(
            site,
            conventions,
            receiver,
            arguments,
            plan,
            ran.touched_parameters,
        ) {
            let is_identity =
                plan.returns_receiver || receiver.is_dynamic() && !matches!(change, Change::Parts);
            plan.returns_receiver = is_identity;
            value = if is_identity { change.apply(value) } else { value };
        }
        if plan.returns_receiver
            || conventions.converts
            || receiver.is_dynamic() && conventions.returns_receiver
        {
            self.identities.push(site.id);
        }
        if plan.keeps_arguments {
            self.escape_arguments(arguments.exprs);
        }
        if plan.runs_user_code {
            self.env.forget_refinements();
        }
        if value == Type::BOT {
            self.halt();
        }
        ran.breaks.map_or(value, |breaks| self.rejoin_dead(value, *breaks))
    }

    fn has_unlikely_nil(&self, site: &CallSite, arguments: &Arguments) -> bool {
        match site.name.as_str() {
            "find" | "detect" => {
                self.is_fixed_search(site, arguments.block)
                    || self.is_sure_search(site, arguments.block) == Some(true)
            }
            // It is left only by an empty list, like the nil of `first`.
            "inject" | "reduce" => arguments.positional.first() == Some(&Type::NIL),
            _ => false,
        }
    }

    /// Whether a search is of a fixed list of classes, by a test that depends on no variable outside it.
    fn is_fixed_search(&self, site: &CallSite, block: Block) -> bool {
        let Some(mut list) = site.receiver else { return false };
        while let Expr::Call(Call { receiver: Some(inner), .. }) = self.body[list] {
            list = inner;
        }
        let is_outer = |id, own: LocalRange| matches!(self.body[id], Expr::Variable(Variable::Local(local)) if !(own.start..own.end).contains(&local.0));
        let is_closed = match block {
            Block::Literal(id) => {
                matches!(&self.body[id], Expr::Block { params, .. } if !self.body.subtree(id).any(|part| is_outer(part, params.locals)))
            }
            _ => true,
        };
        let mut elements = self.type_of(list).argument(0).members();
        is_closed && elements.any(|it| matches!(it.data(), Data::Singleton { .. }))
    }

    /// Whether the block is one call on its parameter, which holds for some item of a known list.
    fn is_sure_search(&self, site: &CallSite, block: Block) -> Option<bool> {
        let (body, Block::Literal(block)) = (self.body, block) else { return None };
        let Expr::Block { params, body: test, .. } = &body[block] else { return None };
        let Expr::Call(test) = &body[*sources(body, *test).first()?] else { return None };
        let Data::Tuple { items, .. } = self.type_of(site.receiver?).data() else { return None };
        let given: Vec<_> = body[test.args].iter().map(|&it| self.type_of(it)).collect();
        let holds =
            |&item| matches!(fold::scalar(item, test.name.as_str(), &given), Some(Ok(Type::TRUE)));
        let parameter = Expr::Variable(Variable::Local(params.list.first()?.local));
        Some(body[test.receiver?] == parameter && items.iter().any(holds))
    }

    /// Like `rejoin`, but dead code keeps its types for those who ask to see them.
    fn rejoin_dead(&mut self, value: Type, breaks: Exit) -> Type {
        let joined = self.rejoin(value, breaks);
        if self.env.live { joined } else { value }
    }

    fn change_by_call(
        &mut self,
        site: &CallSite,
        conventions: Conventions,
        receiver: Type,
        arguments: &Arguments,
        plan: &Plan,
        block_touched: bool,
    ) -> Option<Change> {
        let by_name = conventions.mutates.then(|| Change::by_method(site.name, arguments));
        let hands_itself_out = conventions.yields_receiver
            && (block_touched || !matches!(arguments.block, Block::Literal(_)));
        let change = match by_name {
            _ if hands_itself_out
                || plan.runs_user_code && receiver.is_perishable() && !receiver.is_dynamic() =>
            {
                Change::Anything
            }
            Some(_) if block_touched => Change::Anything,
            Some(change) => change,
            None if block_touched
                || matches!(arguments.block, Block::Symbol(..) | Block::Value(_))
                    && receiver.is_perishable()
                    && site.name.as_str().starts_with("each") =>
            {
                Change::Parts
            }
            None => return None,
        };
        if by_name.is_some() {
            self.escape_arguments(arguments.exprs);
        }
        let expr = site.receiver?;
        match arguments.plain() {
            Some(&[key, value])
                if site.name == name!("[]=")
                    && key.is_literal()
                    && self.extend_shape(expr, key, value) => {}
            _ => self.change(expr, change),
        }
        Some(change)
    }

    pub(super) fn escape_arguments(&mut self, exprs: ExprList) {
        for &argument in &self.body[exprs] {
            self.escape(argument, self.type_of(argument));
            // The callee may be there to refuse a nil.
            if let Expr::Variable(Variable::Local(local)) = self.body[argument]
                && self.env.local(local) != Type::NIL
            {
                self.env.set_local(local, self.env.local(local).excuse_nil());
            }
        }
    }
}
