//! The blocks of an `ActiveSupport::Concern`. The index gives its `ClassMethods` to its hosts.

use rigor_ruby_syntax::{Expr, name};

use crate::outline::rewriters::Site;
use crate::outline::{ConstantPath, Hook, Kind, PathStart, Target};

pub(in crate::outline::rewriters) fn rewrite(site: &mut Site<'_, '_>) -> bool {
    let is_class_methods = match site.name.as_str() {
        "included" | "prepended" => false,
        "class_methods" => true,
        _ => return false,
    };
    let has_block = site.call.block.is_some_and(|it| matches!(site.expr(it), Expr::Block { .. }));
    if !has_block || site.call.receiver.is_some() || !site.args.is_empty() || site.place.in_method {
        return false;
    }
    let concern = site.module();
    let target = if is_class_methods {
        let segments = vec![name!("ClassMethods")];
        let path = ConstantPath { start: PathStart::Within(concern), segments };
        Target::Declared { path, kind: Kind::Module }
    } else {
        Target::Hosts(concern, Hook::Included)
    };
    let module = site.walker.outline.add_target(target);
    site.walk_block_within(module);
    true
}
