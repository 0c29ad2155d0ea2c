//! What a record has under a name, and the complaint if it has nothing.

use rigor_ruby_index::{Callable, Inquiry, Method, Owner};
use rigor_ruby_infer::{Complaint, Fault, Review};
use rigor_ruby_syntax::{ExprId, Name};
use rigor_ruby_types::Type;

use super::relation::{base, records};

/// Complains unless the record has this association. Gives its records, if their class is known.
pub(super) fn check_association(
    index: &Inquiry<'_>,
    record: Type,
    at: ExprId,
    name: Name,
    review: &mut Review,
) -> Option<Type> {
    let is_column = record
        .members()
        .filter_map(Type::class)
        .flat_map(|it| index.superclasses(it))
        .any(|it| index.tag(it, name).is_some());
    let may_be_one =
        |method: &Method| !matches!(method.callable, Callable::Body(_) | Callable::Builtin(_));
    if is_column || !methods(index, record, name).any(may_be_one) {
        review.complaints.push((at, lacks(record, "association", name)));
    }
    generated(index, record, name)
        .map(target_of)
        .filter(|it| it.class().is_some_and(|it| index.is_below(it, base())))
}

/// Those that a call of `name` on the record may reach.
pub(super) fn methods<'a>(
    index: &Inquiry<'a>,
    record: Type,
    name: Name,
) -> impl Iterator<Item = &'a Method> {
    record
        .members()
        .filter_map(Owner::of)
        .flat_map(move |owner| &index.dispatch(owner, false, name).methods)
}

/// What the readers that macros have made under this name return.
pub(super) fn generated(index: &Inquiry<'_>, record: Type, name: Name) -> Option<Type> {
    let results = methods(index, record, name).filter_map(|method| match method.callable {
        Callable::Generated { returns, .. } => Some(returns),
        _ => None,
    });
    results.reduce(Type::join)
}

/// The type of one record of an association, given what its reader returns.
pub(super) fn target_of(association: Type) -> Type {
    association.without_nil().map(|member| records(member).unwrap_or(member))
}

pub(super) fn lacks(record: Type, what: &str, name: Name) -> Complaint {
    let complaint = Complaint::new(Fault::Attribute, format!("{record} has no {what} `{name}`"));
    Complaint { subject: Some((record, name)), ..complaint }
}
