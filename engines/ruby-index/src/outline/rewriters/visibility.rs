//! `private`, `module_function` and their kin.

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::Expr;

use super::DefiningCall;
use crate::outline::Definition;
use crate::outline::names::{NamePattern, Spelling};
use crate::outline::place::DefaultVisibility;

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    let setting = match site.name.as_str() {
        "public" | "public_class_method" => DefaultVisibility::Set(Visibility::Public),
        "private" | "private_class_method" => DefaultVisibility::Set(Visibility::Private),
        "protected" => DefaultVisibility::Set(Visibility::Protected),
        "module_function" => DefaultVisibility::ModuleFunction,
        _ => return false,
    };
    let on_class = site.name.as_str().ends_with("_class_method");
    if site.args.is_empty() {
        if site.call.receiver.is_none() && !on_class {
            site.place.default = setting;
        }
        return site.call.receiver.is_none();
    }
    let target = if on_class { site.singleton() } else { site.module() };
    for &arg in site.args {
        // `private def` and `private attr_reader` define the method right here.
        if !on_class && matches!(site.expr(arg), Expr::Def { receiver: None, .. } | Expr::Call(_)) {
            let mut place = *site.place;
            place.default = setting;
            let before = site.walker.outline.definitions.len();
            site.walker.walk(arg, &mut place);
            let added = &site.walker.outline.definitions[before..];
            if added.iter().any(|(_, definition)| matches!(definition, Definition::Method { .. })) {
                continue;
            }
        } else {
            site.walker.walk(arg, site.place);
        }
        for spelling in site.spellings(&[arg]) {
            match (spelling, setting) {
                (Spelling::Exact(name), DefaultVisibility::Set(visibility)) => {
                    site.define(target, Definition::Visibility(name, visibility));
                }
                (Spelling::Exact(name), DefaultVisibility::ModuleFunction) => {
                    site.define(target, Definition::ModuleFunction(name));
                }
                (Spelling::Partial(_), DefaultVisibility::Set(_)) => {
                    site.define(target, Definition::UnknownVisibility);
                }
                (Spelling::Partial(_), DefaultVisibility::ModuleFunction) => {
                    let singleton = site.walker.singleton(target);
                    site.define(singleton, Definition::OpenMethods(NamePattern::default()));
                }
            }
        }
    }
    true
}
