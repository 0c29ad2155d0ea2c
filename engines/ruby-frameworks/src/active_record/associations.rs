//! `belongs_to`, `has_many` and the other associations, as they are declared.

use std::collections::BTreeMap;

use rigor_ruby_index::{Builder, HOLE, Owner};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;

use crate::expander::{MacroCall, expand_each};

pub(super) const MACROS: &[&str] =
    &["belongs_to", "has_and_belongs_to_many", "has_many", "has_one"];

#[derive(Clone, Copy)]
pub(super) struct Association {
    pub(super) name: Name,
    pub(super) is_collection: bool,
    pub(super) class: Associated,
}

/// How the class of an association's records is found.
#[derive(Clone, Copy)]
pub(super) enum Associated {
    /// From the association's own name.
    Implied,
    Named(Name),
    /// It is that of the association `source` of the records of `through`.
    Through {
        through: Name,
        source: Option<Name>,
    },
    Unknown,
}

impl Association {
    /// What Rails looks up as the class of its records, if that is not another association's.
    pub(super) fn class_name(&self, inflector: &Inflector) -> Option<String> {
        match self.class {
            Associated::Implied if self.is_collection => {
                Some(inflector.camelize(&inflector.singularize(self.name.as_str())))
            }
            Associated::Implied => Some(inflector.camelize(self.name.as_str())),
            Associated::Named(written) => Some(written.to_string()),
            Associated::Through { .. } | Associated::Unknown => None,
        }
    }
}

/// The associations of each class that declares some.
pub(super) type Associations = BTreeMap<Name, Vec<Association>>;

const OF_ONE: &[&str] = &["*=", "build_*", "create_*", "create_*!", "reload_*", "reset_*"];

/// Defines all the methods of each association but its reader, whose type may depend on
/// other associations.
pub(super) fn expand(builder: &mut Builder<'_>, inflector: &Inflector) -> Associations {
    let mut declared = Associations::new();
    expand_each(builder, MACROS, |call| declare(call, inflector, &mut declared));
    declared
}

fn declare(
    call: &mut MacroCall<'_, '_>,
    inflector: &Inflector,
    declared: &mut Associations,
) -> bool {
    let is_collection = matches!(call.name, "has_many" | "has_and_belongs_to_many");
    for name in call.subjects() {
        if is_collection {
            call.untyped(Side::Instance, &name, &["*="]);
            call.untyped(Side::Instance, &inflector.singularize(&name), &["*_ids", "*_ids="]);
        } else {
            call.untyped(Side::Instance, &name, OF_ONE);
        }
        if call.name == "belongs_to" {
            call.untyped(Side::Instance, &name, &["*_changed?", "*_previously_changed?"]);
        }
        match call.class().filter(|_| !name.contains(HOLE)) {
            Some(owner) => {
                let (name, class) = (Name::new(&name), class(call));
                call.builder.credit(call.used, Owner::instance(owner), name);
                declared.entry(owner).or_default().push(Association { name, is_collection, class });
            }
            None => call.untyped(Side::Instance, &name, &["*"]),
        }
    }
    true
}

fn class(call: &MacroCall<'_, '_>) -> Associated {
    let has = |key| call.has(key);
    let named = |key| call.option_name(key).map_or(Associated::Unknown, Associated::Named);
    // With `extend:`, the collection has methods that its type would lack. A block that defines
    // some needs no care, since its methods count for any object.
    if has("extend") || has("polymorphic") || has("anonymous_class") {
        Associated::Unknown
    } else if has("class_name") {
        named("class_name")
    } else if has("source_type") {
        named("source_type")
    } else if call.has_hidden_options() {
        Associated::Unknown
    } else {
        match (call.option_name("through"), call.option_name("source")) {
            (Some(through), source) if source.is_some() == has("source") => {
                Associated::Through { through, source }
            }
            _ if has("through") => Associated::Unknown,
            _ => Associated::Implied,
        }
    }
}
