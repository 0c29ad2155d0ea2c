//! `require` and the other ways to load code.

use super::DefiningCall;
use crate::outline::names::{HOLE, Spelling};
use crate::outline::{Definition, Require};

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    let on_kernel = site.is_on_self() || site.receiver_constant() == Some("Kernel");
    let (feature, relative) = match (site.name.as_str(), site.args) {
        ("require" | "require_dependency", [feature]) if on_kernel => (feature, false),
        ("require_relative", [feature]) if on_kernel => (feature, true),
        ("load", [feature]) if on_kernel && !site.place.in_method => (feature, false),
        ("require", _) if site.receiver_constant() == Some("Bundler") => {
            site.walker.outline.requires.push(Require::Unknown);
            return true;
        }
        ("autoload", [constant, rest @ ..]) => {
            let module = site.module();
            for spelling in site.spellings(&[*constant]) {
                let definition = match spelling {
                    Spelling::Exact(name) => Definition::Autoload(name),
                    Spelling::Partial(pattern) => Definition::OpenConstants(pattern),
                };
                site.define(module, definition);
            }
            let Some(feature) = rest.first() else { return true };
            (feature, false)
        }
        _ => return false,
    };
    for text in site.texts(&[*feature]) {
        let require = match (text.contains(HOLE), relative) {
            // Whichever file it is, it lies in the project.
            (true, true) => continue,
            (true, false) => Require::Unknown,
            (false, true) => Require::Relative(text.into()),
            (false, false) => Require::Feature(text.into()),
        };
        site.walker.outline.requires.push(require);
    }
    true
}
