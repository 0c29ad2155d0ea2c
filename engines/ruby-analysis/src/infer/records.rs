//! Active Record's queries, which keep their model.

use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::{Expr, ExprId, Variable, name};

use super::Inference;
use super::arguments::{Arguments, Block};
use super::overloads::apply_signatures;
use super::plan::{Plan, Site};
use crate::index::{Callable, Owner};
use crate::rules::Objection;
use crate::signature::{self, Bindings};
use crate::types::{Bound, Data, Type};

impl Inference<'_> {
    /// What a query on this model, relation or association finds.
    pub(super) fn records_of(&self, receiver: Type) -> Option<Type> {
        match *receiver.data() {
            // A row may be that of a subclass.
            Data::Singleton { class, .. } if self.index.is_model(class) => {
                Some(Type::instance(class, Bound::Below))
            }
            _ => receiver.records(),
        }
    }

    /// All three take the signatures of a relation.
    pub(super) fn invoke_query(
        &mut self,
        site: &Site,
        receiver: Type,
        method: builtin::Method,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Option<Result<(), Objection>> {
        let records = self.records_of(receiver)?;
        let (relation, has_block) = (Type::relation(records), arguments.block != Block::None);
        plan.keeps_arguments = true;
        match method.name() {
            "all" | "unscoped" if !has_block => plan.add(relation),
            "find" if !has_block => plan.add(self.one_or_many(records, arguments)),
            "count" if receiver.class() != relation.class() && !has_block => {
                plan.add(Type::INTEGER)
            }
            name @ ("new" | "build" | "create" | "create!") => {
                self.note_unknown_call(name!("initialize"), arguments);
                plan.run_user_code();
                plan.block.add([records]);
                plan.add(if name == "new" && receiver.records().is_none() {
                    records
                } else {
                    self.one_or_many(records, arguments)
                });
            }
            _ => {
                let own = signature::of_builtin(method);
                let shared = self.index.dispatch(Owner::of(relation)?, true, site.name);
                let signatures = match shared.methods.first().map(|method| &method.callable) {
                    Some(&Callable::Builtin(shared)) if own.is_empty() && shared.is_rails() => {
                        signature::of_builtin(shared)
                    }
                    _ => &[],
                };
                if signatures.is_empty() {
                    return None;
                }
                let mut bindings = Bindings::of_receiver(receiver, None, None);
                bindings.bind(name!("Elem"), records);
                return Some(apply_signatures(&self.index, signatures, &bindings, arguments, plan));
            }
        }
        Some(Ok(()))
    }

    /// `find` and `create` return a list if they are given one.
    fn one_or_many(&self, records: Type, arguments: &Arguments) -> Type {
        let many = Type::array(records);
        let is_named_one =
            || self.body[arguments.exprs].first().is_some_and(|&it| self.names_one(it));
        match *arguments.positional {
            _ if arguments.splat => records.join(many),
            [] => records,
            [only] => only.or_dynamic().map(|member| match member.class() {
                _ if member.is_unknown() && !is_named_one() => records.join(many),
                Some(class) if class == name!("Array") => many,
                _ => records,
            }),
            _ => many,
        }
    }

    /// Whether the argument is by its name one key, or one set of attributes.
    fn names_one(&self, argument: ExprId) -> bool {
        let name = match &self.body[argument] {
            Expr::Call(call) => match (call.name.as_str(), &self.body[call.args]) {
                ("[]" | "fetch" | "require" | "expect", &[key]) => return self.names_one(key),
                _ => call.name.as_str(),
            },
            Expr::Variable(Variable::Local(local)) => self.body.locals[local.index()].name.as_str(),
            Expr::Variable(Variable::Instance(name)) | Expr::Symbol(name) => name.as_str(),
            Expr::String(text) => text,
            _ => return false,
        };
        matches!(name.rsplit(['_', '@']).next(), Some("id" | "params"))
    }
}
