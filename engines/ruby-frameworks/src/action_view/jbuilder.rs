//! The `json` of a jbuilder template and the `xml` of a builder one.

use rigor_ruby_index::{Builder, Owner};
use rigor_ruby_infer::{Message, NamedCall, Review};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Type};

use crate::expander::NO_ARGUMENTS;

pub(super) fn json() -> Name {
    name!("Jbuilder::<Template>")
}

pub(super) fn add_builders(builder: &mut Builder<'_>, view: Owner) {
    for (method, class) in [(name!("json"), json()), (name!("xml"), name!("Builder::<XmlMarkup>"))]
    {
        builder.add_class(class, Some(name!("BasicObject")));
        builder.answer_anything(Owner::instance(class), "it makes an element of any name");
        builder.generate(view, method, NO_ARGUMENTS, Type::instance(class, Bound::Exact));
    }
}

pub(super) fn reads_attributes(name: &str) -> bool {
    matches!(name, "extract!" | "call")
}

/// `json.extract! record, :id, :name` reads those of the record, or of a hash.
pub(super) fn review(message: &Message<'_>, review: &mut Review) {
    if message.receiver.class() == Some(json())
        && reads_attributes(message.name.as_str())
        && let [record, attributes @ ..] = message.positionals()
        && let record = message.type_of(*record)
        && record
            .members()
            .all(|it| it.class().is_none_or(|class| !class.as_str().contains("Hash")))
    {
        let attributes = attributes.iter().flat_map(|&it| message.symbols(it));
        review.calls.extend(attributes.map(|(at, name)| NamedCall::new(at, record, name)));
    }
}
