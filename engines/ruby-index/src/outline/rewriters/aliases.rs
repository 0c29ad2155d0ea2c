//! `alias`, `undef`, their method forms, and `remove_method`.

use rigor_ruby_syntax::{Expr, ExprId, Variable};

use super::DefiningCall;
use crate::outline::names::Spelling;
use crate::outline::place::Place;
use crate::outline::walk::Walker;
use crate::outline::{Definition, MethodSource, TargetId};

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    match (site.name.as_str(), site.args) {
        ("alias_method", &[new, old]) => {
            let module = site.module();
            alias(site.walker, module, new, old, *site.place);
        }
        ("undef_method", names) => {
            let module = site.module();
            undefine(site.walker, module, names, *site.place);
        }
        ("remove_method", names) => {
            let module = site.module();
            for spelling in site.spellings(names) {
                match spelling {
                    Spelling::Exact(name) => site.define(module, Definition::Removes(name)),
                    Spelling::Partial(names) => {
                        site.walker.replace_computed(module, names, site.place.method);
                    }
                }
            }
        }
        _ => return false,
    }
    true
}

pub(in crate::outline) fn alias<'a>(
    walker: &mut Walker<'a>,
    target: TargetId,
    new: ExprId,
    old: ExprId,
    place: Place<'a>,
) {
    if matches!(place.body[new], Expr::Variable(Variable::Global(_)) | Expr::MatchGroup(_)) {
        return;
    }
    let olds = walker.spellings(old, place);
    for spelling in walker.spellings(new, place) {
        match (spelling, olds.as_slice()) {
            (Spelling::Exact(new), &[Spelling::Exact(old)]) => {
                walker.define(
                    target,
                    Definition::Alias { new, old, tentative: place.tentative },
                    place,
                );
            }
            (spelling, _) => walker.define_spelt(target, spelling, MethodSource::Opaque, place),
        }
    }
}

pub(in crate::outline) fn undefine<'a>(
    walker: &mut Walker<'a>,
    target: TargetId,
    names: &[ExprId],
    place: Place<'a>,
) {
    for &name in names {
        for spelling in walker.spellings(name, place) {
            walker.define_spelt(target, spelling, MethodSource::Undefined, place);
        }
    }
}
