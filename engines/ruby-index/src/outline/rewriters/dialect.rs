//! The blocks that a framework runs as class bodies.

use rigor_ruby_syntax::{Expr, Name};

use super::DefiningCall;
use crate::outline::dialect::{BlockCall, BlockScope, Enclosure};
use crate::outline::{ConstantPath, Hook, ModuleKind, PathStart, Target, TargetId};

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    let Some(scope) = scope_of(site) else { return false };
    let (module, outer) = match scope {
        BlockScope::Hosts => {
            let hosts = Target::Hosts(site.module(), Hook::Included);
            (site.walker.outline.add_target(hosts), *site.place)
        }
        BlockScope::Module(name) => {
            let start = PathStart::Within(site.module());
            let path = ConstantPath { start, segments: vec![name] };
            let declared = Target::Declared { path, kind: ModuleKind::Module };
            (site.walker.outline.add_target(declared), *site.place)
        }
        BlockScope::Reopened(path) => {
            let segments = path.split("::").map(Name::new).collect();
            let path = ConstantPath { start: PathStart::Within(TargetId::OBJECT), segments };
            (site.walker.outline.add_target(Target::Named(path)), *site.place)
        }
        BlockScope::Subclass => {
            let superclass = Some(site.place.subclass.unwrap_or(TargetId::UNKNOWN));
            let kind = ModuleKind::Class { superclass };
            let (class, outer) =
                (site.walker.outline.add_target(Target::Anonymous(kind)), *site.place);
            // The class is as new as its methods, so they are certain even under a condition.
            (site.place.subclass, site.place.tentative) = (Some(class), false);
            site.add_macro(class, false);
            (class, outer)
        }
    };
    site.walk_block_within(module);
    *site.place = outer;
    true
}

fn scope_of(site: &DefiningCall<'_, '_>) -> Option<BlockScope> {
    let place = &site.place;
    if place.in_method || !matches!(site.expr(site.call.block?), Expr::Block { .. }) {
        return None;
    }
    let receiver = match site.call.receiver.map(|receiver| site.expr(receiver)) {
        Some(Expr::Constant { name, .. }) => Some(*name),
        Some(_) => return None,
        None => None,
    };
    let enclosure = match place.subclass {
        _ if place.in_unknown_block => Enclosure::UnknownBlock,
        Some(class) if class == place.definee => Enclosure::Subclass,
        _ if place.this == TargetId::MAIN => Enclosure::TopLevel,
        _ => Enclosure::ClassBody,
    };
    let subject = match site.args.first().map(|&first| site.expr(first)) {
        Some(&Expr::Symbol(name)) => Some(name),
        _ => None,
    };
    let call = BlockCall {
        name: site.name,
        receiver,
        has_arguments: !site.args.is_empty(),
        subject,
        enclosure,
    };
    (site.walker.dialect.block_scope)(&call)
}
