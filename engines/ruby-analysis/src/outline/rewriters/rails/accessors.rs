//! `class_attribute`, `mattr_accessor` and their kin.

use rigor_ruby_signatures::Side;

use super::MacroCall;
use crate::outline::expansion::{NO_ARGUMENTS, ONE_ARGUMENT};
use crate::types::Type;

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    let (reads, writes) = match call.name.strip_prefix("thread_").unwrap_or(call.name) {
        "mattr_reader" | "cattr_reader" => (true, false),
        "mattr_writer" | "cattr_writer" => (false, true),
        "mattr_accessor" | "cattr_accessor" | "class_attribute" | "config_accessor" => (true, true),
        _ => return false,
    };
    for name in call.names() {
        for side in [Side::Singleton, Side::Instance] {
            if reads {
                call.method(side, &name, NO_ARGUMENTS, Type::DYNAMIC);
            }
            if writes {
                call.method(side, &format!("{name}="), ONE_ARGUMENT, Type::DYNAMIC);
            }
            if call.name == "class_attribute" {
                call.method(side, &format!("{name}?"), NO_ARGUMENTS, Type::BOOL);
            }
        }
    }
    true
}
