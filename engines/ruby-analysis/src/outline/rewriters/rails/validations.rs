//! The two validations that make attributes: acceptance and confirmation.

use rigor_ruby_signatures::Side;

use super::MacroCall;

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    let has = |key| call.site.option(key).is_some();
    let (accepts, confirms) = match call.name {
        "validates" | "validates!" => (has("acceptance"), has("confirmation")),
        "validates_acceptance_of" => (true, false),
        "validates_confirmation_of" => (false, true),
        _ => return false,
    };
    for name in call.names() {
        if accepts {
            call.accessor(Side::Instance, &name);
        }
        if confirms {
            call.accessor(Side::Instance, &format!("{name}_confirmation"));
        }
    }
    accepts || confirms
}
