//! Instance variables that are reached from outside: by name, or by loading YAML.

use rigor_ruby_syntax::Name;

use super::DefiningCall;
use crate::outline::names::{NamePattern, Spelling};
use crate::outline::walk::Walker;
use crate::outline::{ConstantPath, Definition, PathStart, Target, TargetId};

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    let (("instance_variable_set", [name, _]) | ("instance_variable_get", [name])) =
        (site.name.as_str(), site.args)
    else {
        return false;
    };
    let target = site.singleton();
    for spelling in site.spellings(&[*name]) {
        let definition = match spelling {
            Spelling::Exact(name) if site.args.len() == 1 => Definition::ExposesVariable(name),
            Spelling::Partial(_) if site.args.len() == 1 => continue,
            Spelling::Exact(name) if target == TargetId::UNKNOWN => {
                Definition::WritesVariable(name)
            }
            Spelling::Partial(_) if target == TargetId::UNKNOWN => {
                let names = NamePattern::starting_with("@");
                site.walker.replace_computed(target, names, site.place.method);
                continue;
            }
            spelling => Definition::UnknownVariables(spelling.into_pattern()),
        };
        site.define(target, definition);
    }
    site.walk_args();
    true
}

/// YAML that names a class gives its instances whatever variables it likes.
pub(in crate::outline) fn yaml_objects(walker: &mut Walker<'_>, text: &str) {
    if !text.contains('!') {
        return;
    }
    for tagged in text.split("!ruby/object:").skip(1) {
        let class = tagged.split(char::is_whitespace).next().unwrap_or_default();
        let segments = class.split("::").map(Name::new).collect();
        let path = ConstantPath { start: PathStart::Within(TargetId::OBJECT), segments };
        let class = walker.outline.add_target(Target::Named(path));
        let variables = Definition::UnknownVariables(NamePattern::default());
        walker.outline.definitions.push((class, variables));
    }
}
