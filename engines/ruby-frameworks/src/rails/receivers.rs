//! Which of Rails's kinds of class a macro is called on.

use rigor_ruby_index::{Callable, Inquiry, Owner};
use rigor_ruby_infer::Message;
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};

/// The classes that a receiver stands for, if each is below `base`. In an `included` block those
/// are the module's hosts.
pub(crate) fn classes_below(index: &Inquiry<'_>, receiver: Type, base: Name) -> Option<Vec<Name>> {
    let owner = Owner::of(receiver)?;
    let owners = index.hosts(owner).unwrap_or(std::slice::from_ref(&owner));
    let is_below = |it: &Owner| it.side == Side::Singleton && index.is_below(it.class, base);
    owners.iter().all(is_below).then(|| owners.iter().map(|it| it.class).collect())
}

pub(crate) fn instances_of(classes: &[Name]) -> Type {
    Type::union(classes.iter().map(|&class| Type::instance(class, Bound::Below)))
}

/// Whether a call surely goes to a method of Rails's, on each known member of its receiver.
pub(crate) fn is_of_rails(index: &Inquiry<'_>, message: &Message<'_>) -> bool {
    let goes_to_rails = |member: Type| {
        let found = Owner::of(member).and_then(|it| {
            index.dispatch(it, member.bound() == Bound::Exact, message.name).methods.first()
        });
        found.is_some_and(|it| matches!(it.callable, Callable::Builtin(it) if it.is_of_framework()))
    };
    let known = message.receiver.known().without_nil();
    !message.receiver.is_dynamic() && known != Type::BOT && known.members().all(goes_to_rails)
}
