//! Devise's `devise_for`.

use crate::mapper::{normalize, required_parts};
use crate::pattern::{HOLE, inflected, known};
use crate::reader::Reader;
use crate::value::{Arguments, Hash, Value};
use crate::{Origin, Route, Target};

/// A route of Devise's: what precedes its name, if it has one; its verb; the keys in
/// `path_names` of its path's parts; and its action.
type Row = (Option<&'static str>, &'static str, &'static [&'static str], &'static str);

/// The routes for each kind of resource. Which kinds exist is up to the model.
const KINDS: &[(&str, &[Row])] = &[
    (
        "session",
        &[
            (Some("new_"), "GET", &["sign_in"], "new"),
            (Some(""), "POST", &["sign_in"], "create"),
            (Some("destroy_"), "DELETE", &["sign_out"], "destroy"),
        ],
    ),
    (
        "password",
        &[
            (Some("new_"), "GET", &["password", "new"], "new"),
            (Some("edit_"), "GET", &["password", "edit"], "edit"),
            (Some(""), "PATCH", &["password"], "update"),
            (None, "PUT", &["password"], "update"),
            (None, "POST", &["password"], "create"),
        ],
    ),
    (
        "registration",
        &[
            (Some("cancel_"), "GET", &["registration", "cancel"], "cancel"),
            (Some("new_"), "GET", &["registration", "sign_up"], "new"),
            (Some("edit_"), "GET", &["registration", "edit"], "edit"),
            (Some(""), "PATCH", &["registration"], "update"),
            (None, "PUT", &["registration"], "update"),
            (None, "DELETE", &["registration"], "destroy"),
            (None, "POST", &["registration"], "create"),
        ],
    ),
    (
        "confirmation",
        &[
            (Some("new_"), "GET", &["confirmation", "new"], "new"),
            (Some(""), "GET", &["confirmation"], "show"),
            (None, "POST", &["confirmation"], "create"),
        ],
    ),
    (
        "unlock",
        &[
            (Some("new_"), "GET", &["unlock", "new"], "new"),
            (Some(""), "GET", &["unlock"], "show"),
            (None, "POST", &["unlock"], "create"),
        ],
    ),
];

/// What is in the names of the routes of OmniAuth's providers and of Devise's common extensions.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "authy", "checkga", "displayqr", "invitation", "magic_link", "omniauth_authorize",
    "omniauth_callback", "otp", "paranoid_verification_code", "password_expired", "sso_session",
    "two_factor",
];

impl Reader<'_> {
    pub(super) fn devise_for(&mut self, mut arguments: Arguments) {
        let options = arguments.take_options();
        for resource in &arguments.values {
            let model = self.devise_name(&resource.text(), &options);
            for &(kind, rows) in KINDS {
                if is_wanted(kind, &options) {
                    self.maybe(|this| {
                        for row in rows {
                            this.devise_route(&resource.text(), &model, kind, row, &options);
                        }
                    });
                }
                // These take the model as an argument, as in `new_session_path(:user)`.
                for prefix in rows.iter().filter_map(|row| row.0) {
                    self.add_helper(format!("{prefix}{kind}"));
                }
            }
            for word in EXTENSIONS {
                self.doubt_containing(&format!("{model}_{HOLE}{word}"));
            }
        }
        for name in [
            "omniauth_authorize",
            "omniauth_callback",
            "invitation",
            "new_invitation",
            "accept_invitation",
            "remove_invitation",
        ] {
            self.add_helper(name.into());
        }
        self.yield_to(&arguments.block);
    }

    /// The `user` of `new_user_session`.
    fn devise_name(&self, resource: &str, options: &Hash) -> String {
        options.get("singular").given_text().unwrap_or_else(|| {
            let prefix = options.get("as").given_text().or_else(|| self.scope.name.clone());
            let plural = prefix.map_or_else(|| resource.into(), |it| format!("{it}_{resource}"));
            inflected(&plural.replace('/', "_"), |word| self.inflector.singularize(word))
        })
    }

    fn devise_route(&mut self, resource: &str, model: &str, kind: &str, row: &Row, options: &Hash) {
        let Some(set) = self.set.clone() else { return };
        let &(prefix, verb, parts, action) = row;
        let option =
            |key, default: &str| options.get(key).given_text().unwrap_or_else(|| default.into());

        let mut scope = self.scope.clone();
        scope.path_names.set_if_absent("registration", Value::String(String::new()));
        scope.path_names.merge(options.get("path_names").hash());
        scope.defaults.merge(options.get("defaults").hash());
        let parts: Vec<_> = parts.iter().map(|part| scope.path_of_action(part)).collect();
        let start = [option("path_prefix", &scope.path), option("path", resource)];
        let path = normalize(&[&start[..], &parts].concat().join("/")) + "(.:format)";
        let required = required_parts(&path).filter(|part| scope.defaults.get(part) == Value::Nil);

        let module = option("module", scope.module.as_deref().unwrap_or("devise"));
        let controller = options.get("controllers").hash().get(&format!("{kind}s")).given_text();
        self.add_route(Route {
            set,
            name: prefix.map(|prefix| format!("{prefix}{model}_{kind}")),
            // The verb for signing out is a setting.
            verbs: if prefix == Some("destroy_") { Vec::new() } else { vec![verb.into()] },
            required: required.map(String::from).collect(),
            path: known(path),
            target: Target::Action {
                controller: known(controller.unwrap_or_else(|| format!("{module}/{kind}s"))),
                action: Some(action.into()),
            },
            origin: Origin::Gem,
            is_conditional: true,
        });
    }
}

/// Whether `only:` and `skip:` may leave this kind of resource.
fn is_wanted(kind: &str, options: &Hash) -> bool {
    let has = |list: &Value| list.items().iter().any(|it| it.text().trim_end_matches('s') == kind);
    match (options.get("only"), options.get("skip")) {
        (Value::Nil, skip) => skip.text() != "all" && !has(&skip),
        (only, _) => !only.is_exact() || has(&only),
    }
}
