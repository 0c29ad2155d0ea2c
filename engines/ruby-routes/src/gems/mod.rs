//! The routes and routing macros that come with gems.

mod devise;
mod rails;

pub use self::rails::routes_of_gem;
use crate::pattern::HOLE;
use crate::reader::Reader;
use crate::value::{Arguments, Value};

/// Macros whose routes depend on configuration, with what all of their names contain.
const CONFIGURED_MACROS: &[(&str, &str)] = &[
    ("apipie", "apipie_"),
    ("comfy_route", "comfy_"),
    ("mount_griddler", "email_processor"),
    ("passwordless_for", "_sign_"),
    ("use_doorkeeper", "oauth_"),
    ("use_doorkeeper_device_authorization_grant", "oauth_"),
    ("use_doorkeeper_openid_connect", "oauth_"),
];

impl Reader<'_> {
    /// Reads a call, if a gem has a routing macro of that name.
    pub(crate) fn gem_macro(&mut self, name: &str, arguments: Arguments) -> bool {
        match name {
            "devise_for" => self.devise_for(arguments),
            // These only constrain requests.
            "devise_scope" | "as" | "authenticate" | "authenticated" | "unauthenticated" => {
                self.yield_to(&arguments.block);
            }
            "mount_devise_token_auth_for" => {
                let model = self.inflector.underscore(&arguments.first().text());
                self.doubt_containing(&model.replace('/', "_"));
            }
            _ => match CONFIGURED_MACROS.iter().find(|(known, _)| *known == name) {
                Some((_, word)) => self.doubt_containing(word),
                None => return false,
            },
        }
        true
    }

    /// `ActiveAdmin.routes(self)`, which draws whatever is registered in each of its namespaces.
    pub(crate) fn active_admin(&mut self) {
        let bodies = self.bodies();
        let default = self.settings(&bodies, "default_namespace=").pop();
        let mut namespaces = vec![default.unwrap_or_else(|| Value::Symbol("admin".into()))];
        let is_initializer = |path: &str| path.contains("config/initializers/active_admin");
        let own = bodies.into_iter().filter(|code| is_initializer(self.files[code.file].path));
        namespaces.extend(self.settings(&own.collect::<Vec<_>>(), "namespace"));
        for namespace in namespaces {
            self.doubt_containing(&namespace.given_text().map_or_else(String::new, |it| it + "_"));
        }
    }

    fn doubt_containing(&mut self, word: &str) {
        self.doubt(&format!("{HOLE}{word}{HOLE}"));
    }
}
