//! Active Storage's attachments and Action Text's rich text.

use rigor_ruby_signatures::Side;

use super::MacroCall;

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    let (associations, scopes): (&[&str], &[&str]) = match call.name {
        "has_one_attached" => (&["*_attachment", "*_blob"], &["with_attached_*"]),
        "has_many_attached" => (&["*_attachments", "*_blobs"], &["with_attached_*"]),
        "has_rich_text" => (&["rich_text_*"], &["with_rich_text_*", "with_rich_text_*_and_embeds"]),
        _ => return false,
    };
    for name in call.subjects() {
        call.untyped(Side::Instance, &name, &["*", "*=", "*?"]);
        call.untyped(Side::Singleton, &name, scopes);
        for association in associations.iter().map(|form| form.replace('*', &name)) {
            match association.strip_suffix('s').filter(|_| call.name == "has_many_attached") {
                Some(one) => call.untyped(Side::Instance, one, &["*s", "*s=", "*_ids", "*_ids="]),
                None => call.untyped(
                    Side::Instance,
                    &association,
                    &["*", "*=", "build_*", "create_*", "create_*!", "reload_*"],
                ),
            }
        }
    }
    true
}
