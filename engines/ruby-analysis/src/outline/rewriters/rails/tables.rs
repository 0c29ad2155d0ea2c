//! Which table a model has, and which key.

use rigor_ruby_syntax::{Expr, ExprId, Name};

use super::MacroCall;
use crate::outline::Effect;
use crate::types::Type;

pub(super) fn expand(call: &mut MacroCall<'_, '_, '_>) -> bool {
    let effect = match (call.name, call.site.args) {
        ("table_name=", &[name]) => Effect::Table(table_name(call, name)),
        ("table_name_prefix=" | "table_name_suffix=", [_]) => Effect::TableAffix,
        ("abstract_class=", &[flag]) if *call.site.expr(flag) == Expr::Bool(true) => {
            Effect::Abstract
        }
        ("primary_abstract_class", []) => Effect::Abstract,
        ("establish_connection" | "connects_to", _) => Effect::Connection,
        ("primary_key=", [_]) => {
            call.attribute("id", Type::DYNAMIC);
            return true;
        }
        _ => return false,
    };
    call.effects.push(effect);
    true
}

/// A dumped schema leaves out the application's prefix and suffix, so this does too.
fn table_name(call: &MacroCall<'_, '_, '_>, name: ExprId) -> Option<Name> {
    let (site, body) = (call.site, call.site.place.body);
    let Expr::Interpolated { parts, .. } = body[name] else { return site.literal_name(name) };
    let is_affix = |id: ExprId| match &body[id] {
        Expr::Call(call) => matches!(call.name.as_str(), "table_name_prefix" | "table_name_suffix"),
        _ => false,
    };
    match *body[parts].iter().filter(|&&it| !body.subtree(it).any(is_affix)).collect::<Vec<_>>() {
        [&only] => site.literal_name(only),
        _ => None,
    }
}
