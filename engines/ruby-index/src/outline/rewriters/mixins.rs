//! `include`, `prepend`, `extend` and `refine`.

use rigor_ruby_syntax::Expr;

use super::DefiningCall;
use crate::outline::{Definition, Overwrite, Target, TargetId};

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    let name = site.name.as_str();
    if name == "refine" {
        return refine(site);
    }
    if !matches!(name, "include" | "prepend" | "extend" | "import_methods") {
        return false;
    }
    // `prepend` is a method of strings and arrays too, and `include` is a matcher in tests.
    let is_constant = |&arg: &_| matches!(site.expr(arg), Expr::Constant { .. });
    let is_literal = |&arg: &_| {
        matches!(
            site.expr(arg),
            Expr::String(_) | Expr::Interpolated { .. } | Expr::Symbol(_) | Expr::Hash { .. }
        )
    };
    let on_module = site.is_on_self() || site.receiver_constant().is_some();
    if site.args.iter().any(is_literal)
        || name == "prepend" && !on_module && !site.args.iter().all(is_constant)
    {
        return false;
    }
    let target = if name == "extend" { site.singleton() } else { site.module() };
    for &arg in site.args.iter().rev() {
        let module = match site.walker.module(arg, site.place) {
            TargetId::UNKNOWN if is_lookup(site.expr(arg)) => {
                site.walker.outline.add_target(Target::Chosen)
            }
            // `base.extend(base)` gives each host whatever it has itself.
            module if site.walker.is_host(module) => site.walker.outline.add_target(Target::Chosen),
            module => module,
        };
        site.define(target, Definition::Mixin { module, prepend: name == "prepend" });
        if site.place.tentative && (name == "prepend" || !site.walker.is_host(target)) {
            site.define(module, Definition::Optional);
        }
        // The receiver may be one instance or a subclass, whose mixins come before this class.
        if site.place.in_method && site.is_on_self() {
            site.define(target, Definition::Replaces(Overwrite::Mixin(module)));
        }
    }
    true
}

/// A refinement is read as a patch that may or may not apply.
fn refine(site: &mut DefiningCall<'_, '_>) -> bool {
    let ([class], None, Some(_)) = (site.args, site.call.receiver, site.call.block) else {
        return false;
    };
    let class = site.walker.module(*class, site.place);
    let tentative = std::mem::replace(&mut site.place.tentative, true);
    site.walk_block_within(class);
    site.place.tentative = tentative;
    true
}

/// Whether the expression gives a module that exists, where another call might build one.
fn is_lookup(module: &Expr) -> bool {
    match module {
        Expr::Call(call) => matches!(call.name.as_str(), "const_get" | "constantize"),
        other => matches!(other, Expr::Variable(_)),
    }
}
