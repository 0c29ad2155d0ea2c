//! `class_attribute`, `mattr_accessor` and their kin.

use rigor_ruby_signatures::Side;
use rigor_ruby_types::Type;

use crate::expander::{MacroCall, NO_ARGUMENTS, ONE_ARGUMENT};

#[rustfmt::skip]
pub(super) const MACROS: &[&str] = &[
    "cattr_accessor", "cattr_reader", "cattr_writer", "class_attribute", "config_accessor",
    "mattr_accessor", "mattr_reader", "mattr_writer", "thread_cattr_accessor",
    "thread_cattr_reader", "thread_cattr_writer", "thread_mattr_accessor", "thread_mattr_reader",
    "thread_mattr_writer",
];

pub(super) fn expand(call: &mut MacroCall<'_, '_>) -> bool {
    let (reads, writes) = (!call.name.ends_with("_writer"), !call.name.ends_with("_reader"));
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
