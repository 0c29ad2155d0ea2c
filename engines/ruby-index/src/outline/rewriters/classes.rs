//! Classes made by a call: `Class.new`, `Module.new`, `Struct.new` and `Data.define`.

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Expr, Name, name};

use super::DefiningCall;
use crate::outline::names::{NamePattern, Spelling};
use crate::outline::{Definition, MethodSource, ModuleKind, Record, Target, TargetId};

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    if !matches!(site.name.as_str(), "new" | "define") {
        return false;
    }
    let maker = (site.receiver_constant(), site.name.as_str());
    let kind = match maker {
        (Some("Module"), "new") => ModuleKind::Module,
        (Some("Class"), "new") => ModuleKind::Class {
            superclass: site.args.first().map(|&parent| site.walker.module(parent, site.place)),
        },
        (Some("Struct"), "new") | (Some("Data"), "define") => {
            ModuleKind::Class { superclass: Some(site.module()) }
        }
        _ => return false,
    };
    let target = match site.named.take() {
        Some(path) => Target::Declared { path, kind },
        None => Target::Anonymous(kind),
    };
    let class = site.walker.outline.add_target(target);
    if let (Some(maker @ ("Struct" | "Data")), _) = maker {
        record(site, class, maker == "Data");
    }
    if site.call.block.is_some_and(|block| matches!(site.expr(block), Expr::BlockPass(_))) {
        super::evals::open_wide(site, class);
    }
    // The class is as new as its methods, so they are certain even inside a method.
    let tentative = std::mem::replace(&mut site.place.tentative, false);
    site.walk_block_within(class);
    site.place.tentative = tentative;
    site.made = Some(class);
    true
}

fn record(site: &mut DefiningCall<'_, '_>, class: TargetId, is_data: bool) {
    let mut args = site.positionals();
    if let Some((&first, rest)) = args.split_first()
        && matches!(site.expr(first), Expr::String(text) if text.starts_with(char::is_uppercase))
    {
        // `Struct.new("Name", ...)` makes `Struct::Name`.
        let maker = site.module();
        site.define(maker, Definition::OpenConstants(NamePattern::default()));
        args = rest;
    }
    let members: Option<Vec<Name>> = site
        .spellings(args)
        .into_iter()
        .map(|spelling| match spelling {
            Spelling::Exact(name) => Some(name),
            Spelling::Partial(_) => None,
        })
        .collect();
    let singleton = site.walker.singleton(class);
    let definitions = &mut site.walker.outline.definitions;
    let mut define = |target, name, source| {
        definitions.push((
            target,
            Definition::Method { name, source, visibility: Visibility::Public, tentative: false },
        ));
    };
    for name in [name!("new"), name!("[]")] {
        define(singleton, name, MethodSource::Constructor);
    }
    for name in [name!("members"), name!("keyword_init?"), name!("inspect")] {
        define(singleton, name, MethodSource::Opaque);
    }
    let Some(members) = members else {
        define(class, name!("initialize"), MethodSource::Opaque);
        return definitions.push((class, Definition::OpenMethods(NamePattern::default())));
    };
    for &member in &members {
        define(class, member, MethodSource::Reader(member));
        if !is_data {
            define(class, Name::new(&format!("{member}=")), MethodSource::Writer(member));
        }
    }
    let record = Record { members: members.into(), all_required: is_data };
    define(class, name!("initialize"), MethodSource::Record(record.into()));
}
