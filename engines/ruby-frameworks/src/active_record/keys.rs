//! The columns and associations that a query or a write names by symbols.

use rigor_ruby_index::{Callable, Inquiry, Method, tails};
use rigor_ruby_infer::{Complaint, Fault, Message, NamedCall, Review};
use rigor_ruby_syntax::{Expr, ExprId, Name, name};
use rigor_ruby_types::{Bound, Data, Type};

use super::enums::labels_tag;
use super::members::{check_association, generated, lacks, methods, target_of};
use super::relation::{base, records};
use super::roles::{Role, role_of};
use super::tags::{columns_scope, tables_scope};
use super::targets::joining;
use crate::rails::is_of_rails;

/// The methods that bring no other table into a query.
#[rustfmt::skip]
const PLAIN_STEPS: &[&str] = &[
    "all", "distinct", "find", "find_by", "find_by!", "first", "last", "limit", "not", "offset",
    "order", "reorder", "unscoped", "where",
];

/// The methods that are taken for queries even if their receiver is unknown.
const QUERIES_BY_NAME: &[&str] = &[
    "where",
    "find_by",
    "find_by!",
    "order",
    "includes",
    "preload",
    "joins",
    "update_all",
    "update_columns",
];

pub(super) fn review(index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
    let Some(role) = role_of(message.name.as_str()).filter(|_| !message.written.is_empty()) else {
        return;
    };
    let record = message.receiver.known().without_nil().map(|member| match *member.data() {
        Data::Singleton { class, .. } => Type::instance(class, Bound::Below),
        _ => queried(member).unwrap_or(member).known().or_dynamic(),
    });
    let is_record =
        |member: Type| member.class().is_some_and(|class| index.is_below(class, base()));
    let mut keys = Keys { index, message, review };
    if message.receiver.is_dynamic() || record.is_dynamic() {
        let known = record.known();
        let is_model = known != Type::BOT && known.members().all(is_record);
        return keys.by_name_alone(if is_model { known } else { Type::DYNAMIC });
    }
    if record == Type::BOT || !record.members().all(is_record) || !is_of_rails(index, message) {
        return;
    }
    match (role, message.written) {
        (Role::Conditions, &[hash]) => keys.conditions(record, hash),
        (Role::Assignments, &[hash]) => keys.assignments(record, hash),
        (Role::Columns, arguments) if !message.has_block => {
            arguments.iter().for_each(|&it| keys.columns(record, it))
        }
        (Role::Associations, arguments) => {
            arguments.iter().for_each(|&it| keys.associations(record, it))
        }
        _ => {}
    }
}

/// The records of a relation, or of what a bare `where` gives.
fn queried(member: Type) -> Option<Type> {
    records(member).or((member.class() == Some(name!("ActiveRecord::QueryMethods::WhereChain")))
        .then(|| member.argument(0)))
}

struct Keys<'a, 'i> {
    index: &'a Inquiry<'i>,
    message: &'a Message<'a>,
    review: &'a mut Review,
}

impl Keys<'_, '_> {
    /// The keys of a hash that are symbols, each with its place and its value.
    fn entries(&self, hash: ExprId) -> Vec<(ExprId, Name, ExprId)> {
        let entries = self.message.entries(hash).iter();
        let named =
            entries.filter_map(|it| Some((it.key?, self.message.symbol(it.key?)?, it.value)));
        named
            .filter(|(_, name, _)| name.as_str().chars().all(|c| c.is_alphanumeric() || c == '_'))
            .collect()
    }

    /// With no sure model to go by, a key is suspect if no table at all has it. `record` is what
    /// is known of the model.
    fn by_name_alone(&mut self, record: Type) {
        let is_query = QUERIES_BY_NAME.contains(&self.message.name.as_str());
        let Some(&first) = self.message.written.first().filter(|_| is_query) else { return };
        let keys = self.entries(first).into_iter().map(|it| (it.0, it.1));
        for (at, name) in self.message.symbols(first).into_iter().chain(keys) {
            let is_known = [columns_scope(), tables_scope()]
                .iter()
                .any(|&scope| self.index.tag(scope, name).is_some());
            if !is_known
                && !self.index.project_defines(name)
                && self.index.tag(columns_scope(), name!("id")).is_some()
            {
                let complaint = Complaint::new(
                    Fault::Attribute,
                    format!("no model has an attribute or an association `{name}`"),
                );
                self.review.complaints.push((
                    at,
                    Complaint { subject: Some((record, name)), is_sure: false, ..complaint },
                ));
            }
        }
    }

    fn conditions(&mut self, record: Type, hash: ExprId) {
        for (at, key, value) in self.entries(hash) {
            let (table, value_type) =
                (self.index.tag(tables_scope(), key), self.message.type_of(value));
            if matches!(self.message.body[value], Expr::Hash { .. }) {
                if table.is_none()
                    && !self.is_join_alias(key)
                    && !self.has_attribute(record, key)
                    && !self.index.project_defines(key)
                {
                    self.review.complaints.push((
                        at,
                        Complaint {
                            subject: Some((Type::DYNAMIC, key)),
                            ..lacks(record, "table or association", key)
                        },
                    ));
                }
                let inner = table.or_else(|| generated(self.index, record, key).map(target_of));
                inner
                    .filter(|it| it.class().is_some_and(|it| self.index.is_below(it, base())))
                    .inspect(|&it| self.conditions(it, value));
            } else if !self.has_attribute(record, key)
                && table.is_none()
                && value_type.class() != Some(name!("Hash"))
            {
                self.review.complaints.push((at, lacks(record, "attribute", key)));
            }
        }
    }

    /// Rails calls a table that is joined twice `association_table`, perhaps with `_join` or a number.
    fn is_join_alias(&self, key: Name) -> bool {
        let alias = key.as_str().trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
        let alias = alias.strip_suffix("_join").unwrap_or(alias);
        tails(alias).any(|table| self.index.tag(tables_scope(), Name::new(table)).is_some())
    }

    fn columns(&mut self, record: Type, argument: ExprId) {
        let plain = self
            .entries(argument)
            .into_iter()
            .filter(|it| !matches!(self.message.body[it.2], Expr::Hash { .. } | Expr::Array(_)));
        for (at, name) in
            self.message.symbols(argument).into_iter().chain(plain.map(|it| (it.0, it.1)))
        {
            if self.has_attribute(record, name)
                || !name.as_str().chars().all(|c| c.is_alphanumeric() || c == '_')
                || name == name!("count")
                || is_calculation_alias(name) && self.message.name.as_str().ends_with("order")
            {
                continue;
            }
            let is_elsewhere = self.index.tag(columns_scope(), name).is_some()
                || self.index.tag(tables_scope(), name).is_some();
            if !is_elsewhere || self.has_no_joins() {
                self.review.complaints.push((
                    at,
                    Complaint { is_sure: !is_elsewhere, ..lacks(record, "column", name) },
                ));
            }
        }
    }

    /// Whether all the steps of the query are in sight, and none of them is known to join a table.
    fn has_no_joins(&self) -> bool {
        let (body, mut step) = (self.message.body, self.message.expr);
        loop {
            let Expr::Call(call) = body[step] else {
                return matches!(body[step], Expr::Constant { .. });
            };
            let Some(receiver) = call.receiver else { return false };
            let is_on_record = self
                .message
                .type_of(receiver)
                .known()
                .without_nil()
                .class()
                .is_some_and(|it| self.index.is_below(it, base()));
            if is_on_record {
                let reader = generated(self.index, self.message.type_of(receiver), call.name);
                return reader.is_some() && self.index.tag(joining(), call.name).is_none();
            }
            if step != self.message.expr && !PLAIN_STEPS.contains(&call.name.as_str()) {
                return false;
            }
            step = receiver;
        }
    }

    fn associations(&mut self, record: Type, argument: ExprId) {
        match self.message.body[argument] {
            Expr::Symbol(name) => {
                _ = check_association(self.index, record, argument, name, self.review)
            }
            Expr::Array(items) => {
                self.message.body[items].iter().for_each(|&it| self.associations(record, it))
            }
            _ => {
                for (at, name, nested) in self.entries(argument) {
                    check_association(self.index, record, at, name, self.review)
                        .inspect(|&inner| self.associations(inner, nested));
                }
            }
        }
    }

    fn assignments(&mut self, record: Type, hash: ExprId) {
        let is_own = |method: &Method| !matches!(method.callable, Callable::Builtin(_));
        let takers = [
            name!("initialize"),
            name!("assign_attributes"),
            name!("_assign_attributes"),
            name!("_assign_attribute"),
        ];
        if takers.iter().any(|&name| methods(self.index, record, name).any(is_own)) {
            return;
        }
        for (at, key, value) in self.entries(hash) {
            let writer = Name::new(&format!("{key}="));
            self.review.calls.push(NamedCall::new(at, record, writer));
            let labels = record
                .class()
                .into_iter()
                .flat_map(|it| self.index.superclasses(it))
                .find_map(|it| self.index.tag(it, labels_tag(key.as_str())));
            if let (Some(Data::Tuple { items, .. }), Some(label)) =
                (labels.map(Type::data), self.message.symbol(value))
                && !items.contains(&Type::symbol(label))
                && !methods(self.index, record, writer)
                    .any(|it| matches!(it.callable, Callable::Body(_)))
            {
                self.review.complaints.push((
                    value,
                    Complaint::new(
                        Fault::Value,
                        format!("`{label}` is not a value of the enum `{key}`"),
                    ),
                ));
            }
        }
    }

    fn has_attribute(&self, record: Type, name: Name) -> bool {
        let mut models = record
            .members()
            .filter_map(Type::class)
            .flat_map(|class| self.index.superclasses(class));
        models.any(|model| self.index.tag(model, name).is_some())
            || methods(self.index, record, name)
                .any(|it| !matches!(it.callable, Callable::Body(_) | Callable::Builtin(_)))
            || name == name!("id")
    }
}

/// A grouped calculation selects its result as `count_all`, `sum_price` and so on.
fn is_calculation_alias(name: Name) -> bool {
    let operation = name.as_str().split('_').next().unwrap_or_default();
    matches!(operation, "average" | "count" | "maximum" | "minimum" | "sum")
}
