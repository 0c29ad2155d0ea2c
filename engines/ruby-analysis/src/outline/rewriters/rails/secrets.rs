//! `has_secure_password` and `has_secure_token`.

use rigor_ruby_signatures::Side;

use super::MacroCall;

#[rustfmt::skip]
const OF_PASSWORD: &[&str] = &[
    "*", "*=", "*_confirmation", "*_confirmation=", "*_challenge", "*_challenge=", "*_salt",
    "*_reset_token", "*_reset_token_expires_in", "authenticate", "authenticate_*",
];

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    let (default, of_record, of_class): (_, _, &[&str]) = match call.name {
        "has_secure_password" => {
            ("password", OF_PASSWORD, &["find_by_*_reset_token", "find_by_*_reset_token!"])
        }
        "has_secure_token" => ("token", &["regenerate_*"], &[]),
        _ => return false,
    };
    let name = call.subjects().pop().unwrap_or_else(|| default.to_owned());
    call.untyped(Side::Instance, &name, of_record);
    call.untyped(Side::Singleton, &name, of_class);
    true
}
