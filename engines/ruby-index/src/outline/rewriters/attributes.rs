//! `attr_reader` and its kin.

use rigor_ruby_syntax::{Expr, Name};

use super::DefiningCall;
use crate::outline::MethodSource;

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    let (reads, writes) = match site.name.as_str() {
        "attr_reader" => (true, false),
        "attr_writer" => (false, true),
        "attr_accessor" => (true, true),
        "attr" if site.is_on_self() && !site.place.in_method => {
            (true, site.args.last().is_some_and(|&last| *site.expr(last) == Expr::Bool(true)))
        }
        _ => return false,
    };
    let module = site.module();
    let names: Vec<_> =
        site.args.iter().copied().filter(|&arg| !matches!(site.expr(arg), Expr::Bool(_))).collect();
    for name in site.texts(&names) {
        let variable = Name::new(&format!("@{name}"));
        if reads {
            site.define_method(module, &name, MethodSource::Reader(variable));
        }
        if writes {
            site.define_method(module, &format!("{name}="), MethodSource::Writer(variable));
        }
    }
    true
}
