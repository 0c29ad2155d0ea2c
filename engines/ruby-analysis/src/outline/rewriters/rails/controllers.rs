//! The macros of a controller that make methods.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;

use super::MacroCall;
use crate::outline::Effect;
use crate::outline::names::HOLE;

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    if !matches!(call.name, "helper_method" | "add_flash_types") {
        return false;
    }
    for name in call.names() {
        if call.name == "add_flash_types" {
            call.untyped(Side::Instance, &name, &["*"]);
        }
        if !name.contains(HOLE) {
            call.effects.push(Effect::Helper(Name::new(&name)));
        }
    }
    true
}
