//! The standard library's `Forwardable` and `SingleForwardable`.

use rigor_ruby_syntax::Expr;

use super::Site;
use crate::outline::MethodSource;

pub(super) fn rewrite(site: &mut Site<'_, '_>) -> bool {
    let name = site.name.as_str();
    if !(name.starts_with("def_") || name.ends_with("delegate")) || !site.is_on_self() {
        return false;
    }
    let names = match (name, site.args) {
        ("def_delegator" | "def_instance_delegator" | "def_single_delegator", [_, .., name]) => {
            site.texts(&[*name])
        }
        (
            "def_delegators" | "def_instance_delegators" | "def_single_delegators",
            [_, names @ ..],
        ) => site.texts(names),
        ("delegate" | "instance_delegate" | "single_delegate", &[table]) => {
            let Expr::Hash { entries, .. } = site.expr(table) else { return false };
            site.texts(
                &entries.iter().map(|entry| entry.key.unwrap_or(entry.value)).collect::<Vec<_>>(),
            )
        }
        _ => return false,
    };
    // The short names serve both modules, and which was extended is not known yet.
    let targets = [site.module(), site.place.this];
    let tentative = std::mem::replace(&mut site.place.tentative, true);
    for name in &names {
        for target in targets {
            site.define_method(target, name, MethodSource::Opaque);
        }
    }
    site.place.tentative = tentative;
    true
}
