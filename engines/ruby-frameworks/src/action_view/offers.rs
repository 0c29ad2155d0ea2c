//! The helpers that a controller may offer to its views through code that we do not read.

use rigor_ruby_index::{Cause, Owner, Weight};
use rigor_ruby_syntax::{Name, name};

use super::classes::controller_of;
use crate::pack::Suspect;

/// `view` is a class in which templates run. A macro such as `expose :order`, or a gem's mixin,
/// may call `helper_method`.
pub(super) fn doubt(suspect: &Suspect<'_>, view: Name) -> Option<Weight> {
    let Suspect { index, name, usage, .. } = *suspect;
    let of_any = index.doubts(Owner::instance(name!("ActionController::Base")), false);
    let is_named_by_macro = usage.mentions(name) > 0
        && of_any.iter().any(|(_, doubt)| {
            matches!(doubt.cause, Cause::Macro(_) | Cause::ComputedNames) && doubt.singles_out(name)
        });
    if is_named_by_macro {
        return Some(Weight::Covers);
    }
    let controller = controller_of(view).unwrap_or(name!("ApplicationController"));
    let of_own = index.doubts(Owner::instance(controller), true);
    let mut of_ancestors = of_own.iter().filter_map(|(_, doubt)| match doubt.cause {
        Cause::Ancestor(Some(path)) => Some((doubt, path)),
        _ => None,
    });
    let may_define = |path| index.world.listed.define_for_ancestor(path, name) == Some(true);
    if of_ancestors.clone().any(|(_, path)| may_define(path)) {
        return Some(Weight::Covers);
    }
    of_ancestors.any(|(doubt, _)| doubt.covers_all()).then_some(Weight::Weakens)
}
