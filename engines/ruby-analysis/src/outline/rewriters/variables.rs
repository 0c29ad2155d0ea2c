//! `instance_variable_set` and `instance_variable_get`.

use super::Site;
use crate::outline::names::Spelling;
use crate::outline::{Definition, TargetId};

pub(super) fn rewrite(site: &mut Site<'_, '_>) -> bool {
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
            spelling => Definition::UnknownVariables(spelling.into_pattern()),
        };
        site.define(target, definition);
    }
    site.walk_args();
    true
}
