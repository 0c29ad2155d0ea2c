//! Whether a value's type meets a declared one.

use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Data, Type};

use crate::ids::Owner;
use crate::inquiry::Inquiry;

/// Ordered, so that `min` is "and" and `max` is "or".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Maybe,
    Yes,
}

/// `No` only if no value of `actual` fits. Excused nils and unseen callers get the benefit of the doubt.
pub fn fits(index: &Inquiry, actual: Type, declared: Type) -> Fit {
    if declared.members().any(accepts_anything) {
        return Fit::Yes;
    }
    let counted =
        actual.members().filter(|&member| member != Type::UNSEEN && member != Type::EXCUSED_NIL);
    let mut verdicts = counted.map(|member| {
        declared.members().map(|wanted| member_fits(index, member, wanted)).max().unwrap_or(Fit::No)
    });
    let Some(first) = verdicts.next() else { return Fit::Maybe };
    if verdicts.all(|verdict| verdict == first) { first } else { Fit::Maybe }
}

fn accepts_anything(declared: Type) -> bool {
    declared.is_unknown() || matches!(declared.data(), Data::Variable(_))
}

fn member_fits(index: &Inquiry, actual: Type, declared: Type) -> Fit {
    let Some(owner) = Owner::of(actual) else { return Fit::Maybe };
    let exact = actual.bound() == Bound::Exact;
    match (declared.data(), actual.data()) {
        _ if actual.with_frozen(false) == declared => Fit::Yes,
        (Data::Interface(methods), _) => {
            let answers = methods.iter().map(|&name| index.dispatch(owner, exact, name));
            let verdicts = answers.map(|dispatch| match dispatch.is_missing() {
                true => Fit::No,
                false if dispatch.methods.is_empty() => Fit::Maybe,
                false => Fit::Yes,
            });
            let may_be_on_any_object =
                |&name| index.project_defines(name) && index.may_be_on_any_object(name);
            match verdicts.min().unwrap_or(Fit::Yes) {
                Fit::No if !actual.is_literal() && methods.iter().all(may_be_on_any_object) => {
                    Fit::Maybe
                }
                verdict => verdict,
            }
        }
        (Data::Singleton { class, .. }, Data::Singleton { class: given, .. }) => {
            descends(index, Owner::instance(*given), exact, *class)
        }
        (Data::Singleton { .. }, _) if !exact && owner.is_universal() => Fit::Maybe,
        (Data::Tuple { items: wanted, .. }, Data::Tuple { items, .. })
            if wanted.len() == items.len() =>
        {
            items
                .iter()
                .zip(wanted)
                .map(|(item, wanted)| fits(index, *item, *wanted))
                .min()
                .unwrap_or(Fit::Yes)
        }
        (Data::Tuple { .. }, Data::Tuple { .. }) => Fit::No,
        (Data::Instance { class, args, .. }, _) => {
            let verdict = descends(index, owner, exact, *class);
            if owner.class != *class {
                return verdict;
            }
            // An empty container would fit whatever its elements' type says.
            let floor =
                if matches!(actual.data(), Data::Instance { .. }) { Fit::Maybe } else { Fit::No };
            let parts = args.iter().zip(0..).map(|(wanted, at)| match actual.argument(at) {
                Type::BOT => Fit::Yes,
                given => fits(index, given, *wanted).max(floor),
            });
            parts.fold(verdict, Fit::min)
        }
        _ if declared.is_literal() && actual.is_literal() => Fit::No,
        _ => match declared.class() {
            Some(class) => descends(index, owner, exact, class).min(if declared.is_nil() {
                Fit::Yes
            } else {
                Fit::Maybe
            }),
            None => Fit::No,
        },
    }
}

fn descends(index: &Inquiry, owner: Owner, exact: bool, class: Name) -> Fit {
    match index.is_a(owner, class) {
        Some(true) => Fit::Yes,
        Some(false) if exact || !index.may_overlap(owner, class) => Fit::No,
        _ => Fit::Maybe,
    }
}
