//! Queries, which keep their model.

use rigor_ruby_index::{Callable, Dispatch, Inquiry, Method, Owner};
use rigor_ruby_infer::{Message, Redirect, Typing, Verdict};
use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Body, Expr, ExprId, Name, name};
use rigor_ruby_types::{Bindings, Bound, Data, Type, builtin_signatures};

use super::relation::{base, records, relation};

/// A relation hands its model the calls that it lacks.
pub(super) fn to_model(
    index: &Inquiry<'_>,
    message: &Message<'_>,
    own: &Dispatch,
) -> Option<Redirect> {
    let records = records(message.receiver)?.known();
    let models: Vec<_> = records
        .members()
        .map(|it| it.class().filter(|&it| index.is_below(it, base())))
        .collect::<Option<_>>()?;
    // Of the hosts of a module, any that has the method will do.
    let has_it = |&&model: &&Name| {
        !index.dispatch(Owner::singleton(model), false, message.name).methods.is_empty()
    };
    let model = *models.iter().find(has_it).or(models.first())?;
    let is_core =
        |it: &Method| matches!(it.callable, Callable::Builtin(it) if !it.is_of_framework());
    // A scope replaces a method that relations have from Enumerable.
    let is_scope = || {
        let methods = &index.dispatch(Owner::singleton(model), false, message.name).methods;
        methods.iter().any(|method| matches!(method.callable, Callable::Generated { .. }))
    };
    let public = own.methods.iter().find(|method| method.visibility == Visibility::Public);
    let to = Redirect {
        receiver: Type::singleton(model, Bound::Below),
        name: message.name,
        result: None,
    };
    public.is_none_or(|it| is_core(it) && is_scope()).then_some(to)
}

/// A model, a relation and an association all take the signatures of a relation.
pub(super) fn type_call(
    index: &Inquiry<'_>,
    message: &Message<'_>,
    method: &Method,
) -> Option<Typing> {
    let Message { receiver, has_block, .. } = *message;
    let Callable::Builtin(builtin) = method.callable else { return None };
    let record = found_by(index, receiver).filter(|_| builtin.is_of_framework())?;
    let mut typing = Typing { keeps_arguments: true, ..Typing::default() };
    typing.insists_on_nil = matches!(builtin.name(), "find_by" | "maximum" | "minimum" | "average");
    typing.verdict = match builtin.name() {
        "maximum" | "minimum" | "average"
            if !has_block && !steps_before(message).any(|it| it == "group") =>
        {
            Verdict::Returns(Type::DYNAMIC.join(Type::NIL))
        }
        // This is `find_by`, written out.
        "first" | "take"
            if message.written.is_empty() && steps_before(message).next() == Some("where") =>
        {
            Verdict::Returns(record.join(Type::NIL))
        }
        "all" | "unscoped" if !has_block => Verdict::Returns(relation(record)),
        "find" if !has_block => Verdict::Returns(match has_composite_key(index, record) {
            true => record.join(Type::array(record)),
            false => one_or_many(record, message),
        }),
        "count" if receiver.class() != relation(record).class() && !has_block => {
            Verdict::Returns(Type::INTEGER)
        }
        name @ ("new" | "build" | "create" | "create!") => {
            (typing.may_call, typing.yields) = (Some(name!("initialize")), Some(record));
            let is_plain = name == "new" && records(receiver).is_none();
            Verdict::Returns(if is_plain { record } else { one_or_many(record, message) })
        }
        _ if !builtin_signatures(builtin).list.is_empty() => Verdict::AsDefined,
        _ => as_on_relation(index, message, record).unwrap_or_default(),
    };
    Some(typing)
}

/// The calls that are written before this one in its chain, from the last to the first.
fn steps_before(message: &Message<'_>) -> impl Iterator<Item = &'static str> {
    let call_at = |at: ExprId| match message.body[at] {
        Expr::Call(call) => Some(call),
        _ => None,
    };
    std::iter::successors(call_at(message.expr), move |call| call_at(call.receiver?))
        .skip(1)
        .map(|call| call.name.as_str())
}

/// What a query on this model, relation or association finds.
fn found_by(index: &Inquiry<'_>, receiver: Type) -> Option<Type> {
    match *receiver.data() {
        // A row may be that of a subclass.
        Data::Singleton { class, .. } if index.is_below(class, base()) => {
            Some(Type::instance(class, Bound::Below))
        }
        _ => records(receiver),
    }
}

fn as_on_relation(index: &Inquiry<'_>, message: &Message<'_>, record: Type) -> Option<Verdict> {
    let shared =
        index.dispatch(Owner::of(relation(record))?, true, message.name).methods.first()?;
    let Callable::Builtin(shared) = shared.callable else { return None };
    let (signatures, mut bindings) =
        (&*builtin_signatures(shared).list, Bindings::for_receiver(message.receiver));
    bindings.bind(name!("Elem"), record);
    (shared.is_of_framework() && !signatures.is_empty())
        .then_some(Verdict::Signatures(signatures, bindings))
}

/// Whether the model's primary key has several columns, so that a list names one record.
fn has_composite_key(index: &Inquiry<'_>, record: Type) -> bool {
    let models = record.members().filter_map(Owner::of);
    models.flat_map(|it| &index.dispatch(it, true, name!("id")).methods).any(|id| {
        match id.callable {
            Callable::Generated { returns, .. } => returns.class() == Some(name!("Array")),
            _ => false,
        }
    })
}

/// `find` and `create` return a list if they are given one.
fn one_or_many(record: Type, message: &Message<'_>) -> Type {
    let many = Type::array(record);
    let is_named_one = || message.written.first().is_some_and(|&it| names_one(message.body, it));
    match *message.positional {
        _ if message.has_splat => record.join(many),
        [] => record,
        [only] => only.or_dynamic().map(|member| match member.class() {
            _ if member.is_unknown() && !is_named_one() => record.join(many),
            Some(class) if class == name!("Array") => many,
            _ => record,
        }),
        _ => many,
    }
}

/// Whether the argument is read by a key such as `:id` or `:post_id`.
fn names_one(body: &Body, argument: ExprId) -> bool {
    let Expr::Call(call) = &body[argument] else { return false };
    match (call.name.as_str(), &body[call.args]) {
        ("[]" | "fetch" | "require" | "expect", &[key]) => {
            matches!(body[key], Expr::Symbol(key) if key.as_str().rsplit('_').next() == Some("id"))
        }
        _ => false,
    }
}
