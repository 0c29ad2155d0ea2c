//! The blocks, lambdas and named methods of a class body that Rails runs on an instance.

use rigor_ruby_index::{Callable, Inquiry, Owner};
use rigor_ruby_infer::{BlockRole, Message, NamedCall, Review};
use rigor_ruby_syntax::{ExprId, Name, name};
use rigor_ruby_types::{Bound, Data, Type};

use super::is_of_rails;

const CONDITIONS: &[&str] = &["if", "unless"];

pub(super) fn role(index: &Inquiry<'_>, receiver: Type, name: Name) -> Option<BlockRole> {
    let Data::Singleton { class, bound } = *receiver.data() else { return None };
    let this = Type::instance(class, Bound::Below);
    let role = match name.as_str() {
        "setup" | "teardown" | "test" | "rescue_from" | "etag" => BlockRole::on(this),
        name if is_callback(name) => {
            BlockRole { options: (CONDITIONS, this), ..BlockRole::on(this) }
        }
        name if name.starts_with("validates") => {
            BlockRole { options: (CONDITIONS, this), ..BlockRole::on(Type::DYNAMIC) }
        }
        _ => return None,
    };
    let found =
        index.dispatch(Owner::singleton(class), bound == Bound::Exact, name).methods.first()?;
    matches!(found.callable, Callable::Builtin(it) if it.is_of_framework()).then_some(role)
}

/// Whether a macro of this name, if it is Rails's, takes methods or blocks to run on an instance.
pub(crate) fn is_callback(name: &str) -> bool {
    let name = name.trim_start_matches("prepend_").trim_start_matches("append_");
    name == "validate"
        || ["before_", "after_", "around_"].iter().any(|it| name.starts_with(it))
            && name != "after_discard"
}

pub(super) fn names_methods(name: &str) -> bool {
    is_callback(name)
        || name.starts_with("validates")
        || matches!(name, "rescue_from" | "delegate" | "layout")
}

pub(super) fn review(index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
    let name = message.name.as_str();
    if !names_methods(name) || !is_of_rails(index, message) {
        return;
    }
    let instance =
        message.receiver.known().map(|class| class.instance_made().with_bound(Bound::Below));
    let symbols = |expr: Option<ExprId>| expr.into_iter().flat_map(|it| message.symbols(it));
    let subjects = message.positionals().iter().flat_map(|&it| message.symbols(it));
    let call = |(at, name)| NamedCall::new(at, instance, name);
    match name {
        "delegate" => {
            let target = symbols(message.option("to")).next().filter(|it| {
                it.1.as_str().starts_with(char::is_lowercase)
                    && !it.1.as_str().contains(['.', '[', '('])
            });
            let Some((at, via)) = target.filter(|it| it.1 != name!("class")) else { return };
            review.calls.push(call((at, via)));
            review.calls.extend(subjects.map(|it| NamedCall { via: Some(via), ..call(it) }));
        }
        "rescue_from" => review.calls.extend(symbols(message.option("with")).map(call)),
        "validates_with" => {}
        // A model with its own `read_attribute_for_validation` may do without readers.
        _ if name.starts_with("validates") && has_own_reading(index, instance) => {}
        _ => review.calls.extend(subjects.map(call)),
    }
    review.calls.extend(CONDITIONS.iter().flat_map(|key| symbols(message.option(key))).map(call));
}

fn has_own_reading(index: &Inquiry<'_>, instance: Type) -> bool {
    let readers = instance
        .members()
        .filter_map(Owner::of)
        .flat_map(|it| &index.dispatch(it, false, name!("read_attribute_for_validation")).methods);
    readers.into_iter().any(|method| !matches!(method.callable, Callable::Builtin(_)))
}
