//! `define_method` and `define_singleton_method`.

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::Expr;

use super::DefiningCall;
use crate::outline::interface::arity;
use crate::outline::place::{DefaultVisibility, Place};
use crate::outline::{MethodSource, TargetId};

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    let target = match (site.name.as_str(), site.args) {
        ("define_method", [_, ..]) => site.module(),
        ("define_singleton_method", [_, ..]) => site.singleton(),
        _ => return false,
    };
    // At the top level it makes a public method, unlike `def`.
    let default = site.place.default;
    if site.place.this == TargetId::MAIN {
        site.place.default = DefaultVisibility::Set(Visibility::Public);
    }
    let source = match site.call.block.map(|block| site.expr(block)) {
        Some(Expr::Block { params, .. }) => {
            arity(params).map_or(MethodSource::Opaque, MethodSource::Block)
        }
        _ => MethodSource::Opaque,
    };
    for name in site.texts(&site.args[..1]) {
        site.define_method(target, &name, source.clone());
    }
    site.place.default = default;
    site.walk_args();
    if let Some(block) = site.call.block {
        site.walker.walk(
            block,
            &mut Place { this: target, in_method: true, tentative: true, ..*site.place },
        );
    }
    true
}
