//! Columns that are read as another type, and the attributes that one column stores.

use rigor_ruby_index::{HOLE, Literal};
use rigor_ruby_types::Type;

use crate::expander::MacroCall;

pub(super) const MACROS: &[&str] = &["composed_of", "serialize", "store", "store_accessor"];

pub(super) fn expand(call: &mut MacroCall<'_, '_>) -> bool {
    let written = call.written;
    match call.name {
        "store" => store(call, written.option("accessors").map(Literal::texts).unwrap_or_default()),
        "store_accessor" => {
            store(call, written.positionals().iter().skip(1).flat_map(Literal::texts).collect())
        }
        _ => call.retyped_attributes(),
    }
    true
}

fn store(call: &mut MacroCall<'_, '_>, mut keys: Vec<String>) {
    call.allow_hidden_affixes();
    keys.extend((call.name == "store" && call.has_hidden_options()).then(|| HOLE.into()));
    for column in call.subjects() {
        call.attribute(&column, Type::DYNAMIC);
        let prefix = call.affix("prefix", &column).map(|it| it + "_").unwrap_or_default();
        let suffix = call.affix("suffix", &column).map(|it| format!("_{it}")).unwrap_or_default();
        for key in &keys {
            call.attribute(&format!("{prefix}{key}{suffix}"), Type::DYNAMIC);
        }
    }
}
