//! `const_set` and `private_constant`.

use super::DefiningCall;
use crate::outline::Definition;
use crate::outline::names::Spelling;

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    if site.name.as_str() == "private_constant" && site.is_on_self() && !site.place.tentative {
        let module = site.module();
        for spelling in site.spellings(site.args) {
            if let Spelling::Exact(name) = spelling {
                site.define(module, Definition::PrivateConstant(name));
            }
        }
        return true;
    }
    let ("const_set", [name, _]) = (site.name.as_str(), site.args) else { return false };
    let module = site.module();
    for spelling in site.spellings(&[*name]) {
        let definition = match spelling {
            Spelling::Exact(name) => Definition::Autoload(name),
            Spelling::Partial(pattern) => Definition::OpenConstants(pattern),
        };
        site.define(module, definition);
    }
    site.walk_args();
    true
}
