//! The names that a gem may give to classes that are not its own.

use std::collections::BTreeMap;

use super::mixing::{Modules, with_dependencies};
use super::ownership::Ownership;
use crate::built_in;
use crate::survey::{
    ANY_OBJECT, ConstantKind, Host, MINITEST, Mixin, Names, Survey, Surveys, VIEWS,
};

/// What the gem defines on other classes and mixes into them, by the namespace of those classes.
pub(super) fn by_namespace<'a>(
    gem: &str,
    surveys: &'a Surveys,
    modules: &Modules<'a>,
    ownership: &Ownership,
) -> BTreeMap<&'a str, Names> {
    let mut patches = BTreeMap::<_, Names>::new();
    for (patcher, survey) in with_dependencies(gem, surveys) {
        for (host, members) in &survey.members {
            let Some(path) = path_of(host, modules) else { continue };
            let relation = relation(patcher, survey, host, path, ownership);
            if relation == Relation::Own {
                continue;
            }
            let sides = [&members.shared, &members.singleton];
            let mixins: Vec<_> = sides.iter().flat_map(|it| &it.mixins).collect();
            let mut mixed_in: Vec<_> =
                mixins.iter().flat_map(|it| modules.candidates(it)).collect();
            let defined = sides.iter().flat_map(|it| &it.names).cloned();
            let names = patches.entry(namespace_of(path)).or_default();
            if patcher != gem {
                // A plugin adds to the modules that another gem mixes in, as those of Devise do.
                names.extend(modules.own_names(mixed_in));
            } else if relation == Relation::Release {
                names.extend(
                    defined.filter(|it| !it.starts_with('@') && !built_in::has_method(path, it)),
                );
                names.extend(
                    modules.names(mixed_in.into_iter().filter(|it| !built_in::is_class(it))),
                );
            } else {
                // Where the class may be any as well, the module is most likely the user's.
                if mixins.contains(&&Mixin::Unknown) && path != ANY_OBJECT {
                    mixed_in.extend(modules.own());
                }
                names.extend(defined.chain(modules.names(mixed_in)));
            }
        }
    }
    patches
}

/// What a class is to a gem that defines things on it.
#[derive(PartialEq)]
enum Relation {
    Own,
    /// Its own, but Rigor knows another release of it, so what is new in it is a patch.
    Release,
    Foreign,
}

fn relation(
    gem: &str,
    survey: &Survey,
    host: &Host,
    path: &str,
    ownership: &Ownership,
) -> Relation {
    let is_opened = !matches!(host, Host::Framework(_)) && survey.constants.contains_key(path);
    // An engine may reopen `ApplicationHelper` and its like.
    if !is_opened || path.starts_with("Application") {
        return Relation::Foreign;
    }
    match built_in::is_class(path) {
        true if ownership.is_named_after(gem, path) => Relation::Release,
        false if !ownership.is_of_another(gem, path) => Relation::Own,
        _ => Relation::Foreign,
    }
}

/// The class that stands for a host. One that the gem makes has none.
fn path_of<'a>(host: &'a Host, modules: &Modules<'a>) -> Option<&'a str> {
    match host {
        Host::Declared(path) => Some(path),
        Host::Framework(namespace) => Some(namespace),
        Host::Anonymous => None,
        Host::Unknown => Some(ANY_OBJECT),
        Host::Mentioned(reference) => match modules.resolve(reference) {
            // It may be another name for any class.
            Some(path) if modules.kind(path) == Some(ConstantKind::Value) => Some(ANY_OBJECT),
            path => path.or(reference.0.last().map(String::as_str)),
        },
    }
}

/// A top-level constant that is at the start of some ancestor of whatever descends from `path`.
fn namespace_of(path: &str) -> &str {
    let root = path.split("::").next().unwrap_or(path);
    let is_test = path.split("::").any(|it| it.ends_with("TestCase") || it.ends_with("Test"));
    match root {
        "BasicObject" | "Class" | "Kernel" | "Module" => ANY_OBJECT,
        "MiniTest" => MINITEST,
        // Rails's tests descend from Minitest's, and their own roots are those of models too.
        _ if is_test && built_in::is_of_rails(root) => MINITEST,
        // Rails mixes these into views only as it runs.
        "ActionText" | "ApplicationHelper" if path.ends_with("Helper") => VIEWS,
        _ => root,
    }
}
