//! `belongs_to`, `has_many` and the other associations. The index finds their classes.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;

use super::MacroCall;
use crate::inflection::singular;
use crate::outline::names::HOLE;
use crate::outline::{Associated, Association, Effect};

const OF_ONE: &[&str] = &["*=", "build_*", "create_*", "create_*!", "reload_*", "reset_*"];

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    let is_collection = match call.name {
        "belongs_to" | "has_one" => false,
        "has_many" | "has_and_belongs_to_many" => true,
        "accepts_nested_attributes_for" => {
            for name in call.names() {
                call.untyped(Side::Instance, &name, &["*_attributes="]);
            }
            return true;
        }
        _ => return false,
    };
    for name in call.subjects() {
        if is_collection {
            call.untyped(Side::Instance, &name, &["*="]);
            call.untyped(Side::Instance, &singular(&name), &["*_ids", "*_ids="]);
        } else {
            call.untyped(Side::Instance, &name, OF_ONE);
        }
        if call.name == "belongs_to" {
            call.untyped(Side::Instance, &name, &["*_changed?", "*_previously_changed?"]);
        }
        if name.contains(HOLE) {
            call.untyped(Side::Instance, &name, &["*"]);
        } else {
            let (name, class) = (Name::new(&name), class(call));
            call.effects.push(Effect::Association(Association { name, is_collection, class }));
        }
    }
    true
}

fn class(call: &MacroCall<'_, '_, '_>) -> Associated {
    let has = |key| call.site.option(key).is_some();
    let named = |key| call.option_name(key).map_or(Associated::Unknown, Associated::Named);
    // An extension gives the collection methods of its own, which may replace a relation's.
    let is_extended = has("extend") || call.site.call.block.is_some();
    if is_extended || has("polymorphic") || has("anonymous_class") {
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
