//! What Rails, and the gems that most applications add to it, find by name.

use crate::convention::ArgumentRole::{First, Key, Later, Option};
use crate::convention::Classes::{Any, Below, Ending, InFolder, Matching};
use crate::convention::Convention::{self, *};
use crate::convention::Methods::{Named, Public};
use crate::convention::Naming;

const CALLED: &str = "a framework calls it by its name";
const FOUND: &str = "a framework finds it by its name";

const FILTERS: &[&str] = &[
    "*_action",
    "allow_browser",
    "http_basic_authenticate_with",
    "layout",
    "protect_from_forgery",
    "rate_limit",
    "skip_forgery_protection",
];
const BOOT_CONSTANTS: &[&str] = &["APP_PATH", "APP_RAKEFILE", "ENGINE_PATH", "ENGINE_ROOT"];
const OFFERS: &[&str] = &["helper_method", "skip_*", "alias_attribute"];
const STUBS: &[&str] = &["assert_called*", "assert_not_called", "expects", "stub", "stubs"];

/// What Rails asks any object, if it answers.
#[rustfmt::skip]
const PROTOCOL: &[&str] = &[
    "acts_like_*", "as_json", "blank?", "cache_key", "cache_key_with_version", "cache_version",
    "dom_class", "html_safe?", "model_name", "persisted?", "render_in", "serializable_hash",
    "table_name_prefix", "table_name_suffix", "to_*_partial_path", "to_gid_param",
    "to_global_id", "to_key", "to_model", "to_param", "to_partial_path", "to_query",
    "to_xml", "use_relative_model_naming?",
    "attachable_plain_text_representation", "default_url_options",
];

#[rustfmt::skip]
pub(super) const CONVENTIONS: &[Convention] = &[
    Calls(Any, Named(PROTOCOL), CALLED),
    Calls(Below("ActiveJob::Base"), Named(&["perform", "build_enumerator", "each_iteration"]), CALLED),
    Calls(InFolder("app/workers"), Named(&["perform"]), CALLED),
    Calls(InFolder("app/sidekiq"), Named(&["perform"]), CALLED),
    Calls(InFolder("app/jobs"), Named(&["perform"]), CALLED),
    Calls(Below("ActionCable::Channel::Base"), Public, "a client calls a channel's methods by name"),
    Calls(Below("ActionCable::Connection::Base"), Named(&["connect", "disconnect"]), CALLED),
    Calls(Below("ActionMailbox::Base"), Named(&["process"]), CALLED),
    Calls(Below("ActionController::Metal"), Named(&["action_missing"]), CALLED),
    Calls(Below("ActiveRecord::Migration"), Named(&["change", "up", "down"]), CALLED),
    Calls(InFolder("db"), Named(&["change", "up", "down"]), CALLED),
    Calls(Ending("Validator"), Named(&["validate", "validate_each"]), CALLED),
    Calls(Ending("Generator"), Public, "a generator runs each of its public methods"),
    Calls(Ending("Preview"), Public, "each public method of a preview is a page"),
    Calls(Ending("Policy"), Named(&["*?", "permitted_attributes*"]), CALLED),
    Calls(Ending("Policy::Scope"), Named(&["resolve"]), CALLED),
    Calls(Ending("Component"), Named(&["before_render", "call*", "render?"]), CALLED),
    Calls(Ending("Interceptor"), Named(&["delivering_email", "previewing_email"]), CALLED),
    Calls(Ending("Observer"), Named(&["after_*", "before_*", "delivered_email"]), CALLED),
    Calls(Ending("Subscriber"), Public, "a subscriber's methods are named after events"),
    Calls(Ending("Constraint"), Named(&["matches?"]), CALLED),
    NamesAfterMethod(Below("ActionMailer::Base"), Public, "its templates go by its name"),

    Finds(Below("AbstractController::Base"), "routes and templates go by its name"),
    Finds(Below("Rails::Railtie"), FOUND),
    Finds(Ending("::Application"), FOUND),
    Finds(InFolder("app/helpers"), FOUND),
    Finds(InFolder("app/channels"), FOUND),
    Finds(InFolder("app/mailboxes"), FOUND),
    Finds(InFolder("db"), FOUND),
    Finds(Ending("Decorator"), FOUND),
    Finds(Ending("Generator"), FOUND),
    Finds(Ending("Policy"), FOUND),
    Finds(Ending("Policy::Scope"), FOUND),
    Finds(Ending("Preview"), FOUND),
    Finds(Ending("Serializer"), FOUND),
    Finds(Ending("Validator"), FOUND),
    Finds(Ending("::ClassMethods"), FOUND),
    Finds(Matching(|_, name| BOOT_CONSTANTS.contains(&name.as_str())), FOUND),

    Argument(&["try", "try!"], First, Naming::Call),
    Argument(OFFERS, First, Naming::InstanceMethod),
    Argument(OFFERS, Later, Naming::InstanceMethod),
    Argument(FILTERS, Option("only"), Naming::InstanceMethod),
    Argument(FILTERS, Option("except"), Naming::InstanceMethod),
    Argument(&["*_action", "*_commit", "*_validation", "validate*"], Option("on"), Naming::Other),
    Argument(&["t", "translate", "yield", "content_for", "content_for?", "head"], First, Naming::Other),
    Argument(&["test"], First, Naming::Other),
    Argument(STUBS, Key, Naming::AnyMethod),
];
