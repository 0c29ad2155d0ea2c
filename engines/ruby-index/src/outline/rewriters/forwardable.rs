//! The standard library's `Forwardable` and `SingleForwardable`.

use rigor_ruby_syntax::{Expr, ExprId, Name};

use super::DefiningCall;
use crate::outline::{Definition, MethodSource};

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    let name = site.name.as_str();
    if !(name.starts_with("def_") || name.ends_with("delegate")) || !site.is_on_self() {
        return false;
    }
    // Each is what the call goes to, the method called there, and the name that it gets here.
    let delegations: Vec<[ExprId; 3]> = match (name, site.args) {
        (
            "def_delegator" | "def_instance_delegator" | "def_single_delegator",
            &[to, method, ref alias @ ..],
        ) => {
            vec![[to, method, alias.first().copied().unwrap_or(method)]]
        }
        (
            "def_delegators" | "def_instance_delegators" | "def_single_delegators",
            &[to, ref methods @ ..],
        ) => methods.iter().map(|&method| [to, method, method]).collect(),
        ("delegate" | "instance_delegate" | "single_delegate", &[table]) => {
            let Expr::Hash { entries, .. } = site.expr(table) else { return false };
            entries
                .iter()
                .map(|entry| (entry.value, entry.key.unwrap_or(entry.value)))
                .map(|(to, methods)| [to, methods, methods])
                .collect()
        }
        _ => return false,
    };
    // The short names serve both modules, and which was extended is not known yet.
    let targets = [site.module(), site.place.this];
    let tentative = std::mem::replace(&mut site.place.tentative, true);
    for [to, methods, aliases] in delegations {
        let variable =
            site.texts(&[to]).pop().filter(|to| to.starts_with('@')).map(|to| Name::new(&to));
        for (method, alias) in site.texts(&[methods]).iter().zip(site.texts(&[aliases])) {
            let source = variable.map_or(MethodSource::Opaque, |variable| MethodSource::Delegate {
                variable,
                method: Name::new(method),
            });
            for target in targets {
                site.define_method(target, &alias, source.clone());
                variable.inspect(|&variable| {
                    site.define(target, Definition::ExposesVariable(variable))
                });
            }
        }
    }
    site.place.tentative = tentative;
    true
}
