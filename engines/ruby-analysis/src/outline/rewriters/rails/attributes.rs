//! Attributes that are no columns, and columns that are read as another type.

use rigor_ruby_signatures::Side;

use super::{MacroCall, schema};
use crate::outline::names::HOLE;
use crate::types::Type;

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    match call.name {
        "attribute" => {
            let written = call.site.positionals().get(1).and_then(|&it| call.site.literal_name(it));
            let is_plain = call.site.option("array").or(call.site.option("range")).is_none();
            let ty = written.filter(|_| is_plain).map(|kind| schema::value_type(kind.as_str()));
            for name in call.subjects() {
                call.attribute(&name, ty.unwrap_or(Type::DYNAMIC).join(Type::QUIET_NIL));
            }
        }
        "alias_attribute" | "serialize" | "composed_of" => {
            for name in call.subjects() {
                call.attribute(&name, Type::DYNAMIC);
                call.untyped(Side::Singleton, &name, &["find_by_*", "find_by_*!"]);
            }
        }
        "store" => store(call, &Vec::from_iter(call.site.option("accessors"))),
        "store_accessor" => store(call, call.site.positionals().get(1..).unwrap_or_default()),
        _ => return false,
    }
    true
}

fn store(call: &mut MacroCall<'_, '_, '_>, keys: &[rigor_ruby_syntax::ExprId]) {
    call.allow_hidden_affixes();
    for column in call.subjects() {
        call.attribute(&column, Type::DYNAMIC);
        let prefix = call.affix("prefix", &column).map(|it| it + "_").unwrap_or_default();
        let suffix = call.affix("suffix", &column).map(|it| format!("_{it}")).unwrap_or_default();
        let hidden = (call.name == "store" && call.has_hidden_options()).then(|| HOLE.into());
        for key in call.site.texts(keys).into_iter().chain(hidden) {
            call.attribute(&format!("{prefix}{key}{suffix}"), Type::DYNAMIC);
        }
    }
}
