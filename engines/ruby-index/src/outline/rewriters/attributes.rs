//! `attr_reader` and its kin.

use rigor_ruby_syntax::{Expr, ExprId, Name};

use super::DefiningCall;
use crate::outline::MethodSource;

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    let (maker, listed) = mapped(site).map_or((site.name, None), |it| (it.0, Some(it.1)));
    let (reads, writes) = match maker.as_str() {
        "attr_reader" => (true, false),
        "attr_writer" => (false, true),
        "attr_accessor" => (true, true),
        "attr" if site.is_on_self() && !site.place.in_method => {
            (true, site.args.last().is_some_and(|&last| *site.expr(last) == Expr::Bool(true)))
        }
        _ => return false,
    };
    let module =
        if listed.is_some() { site.walker.self_module(*site.place) } else { site.module() };
    let names: Vec<_> = listed
        .as_ref()
        .map_or(site.args, std::slice::from_ref)
        .iter()
        .copied()
        .filter(|&arg| !matches!(site.expr(arg), Expr::Bool(_)))
        .collect();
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

/// The method and the list of `list.each(&method(:attr_reader))`.
fn mapped(site: &DefiningCall<'_, '_>) -> Option<(Name, ExprId)> {
    let Expr::BlockPass(passed) = site.expr(site.call.block?) else { return None };
    let Expr::Call(call) = site.expr(*passed) else { return None };
    match (call.name.as_str(), site.place.body[call.args].first().map(|&it| site.expr(it))) {
        ("method", Some(&Expr::Symbol(maker))) if call.receiver.is_none() => {
            Some((maker, site.call.receiver?))
        }
        _ => None,
    }
}
