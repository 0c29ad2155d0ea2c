//! The named routes that Rails's own gems add to every application that has them.

use crate::mapper::required_parts;
use crate::{Helper, Origin, Route, RouteSet, Routes, Target};

/// A route's name, verb and path.
type Row = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const RAILTIES: &[Row] = &[
    ("rails_info", "GET", "/rails/info"),
    ("rails_info_notes", "GET", "/rails/info/notes"),
    ("rails_info_properties", "GET", "/rails/info/properties"),
    ("rails_info_routes", "GET", "/rails/info/routes"),
];

#[rustfmt::skip]
const ACTION_MAILER: &[Row] = &[("rails_mailers", "GET", "/rails/mailers")];

#[rustfmt::skip]
const ACTIVE_STORAGE: &[Row] = &[
    ("rails_service_blob", "GET", "/rails/active_storage/blobs/redirect/:signed_id/*filename"),
    ("rails_service_blob_proxy", "GET", "/rails/active_storage/blobs/proxy/:signed_id/*filename"),
    ("rails_blob_representation", "GET", "/rails/active_storage/representations/redirect/:signed_blob_id/:variation_key/*filename"),
    ("rails_blob_representation_proxy", "GET", "/rails/active_storage/representations/proxy/:signed_blob_id/:variation_key/*filename"),
    ("rails_disk_service", "GET", "/rails/active_storage/disk/:encoded_key/*filename"),
    ("update_rails_disk_service", "PUT", "/rails/active_storage/disk/:encoded_token"),
    ("rails_direct_uploads", "POST", "/rails/active_storage/direct_uploads"),
];

const ACTIVE_STORAGE_HELPERS: &[&str] =
    &["rails_blob", "rails_representation", "rails_storage_proxy", "rails_storage_redirect"];

#[rustfmt::skip]
const ACTION_MAILBOX: &[Row] = &[
    ("rails_postmark_inbound_emails", "POST", "/rails/action_mailbox/postmark/inbound_emails"),
    ("rails_relay_inbound_emails", "POST", "/rails/action_mailbox/relay/inbound_emails"),
    ("rails_sendgrid_inbound_emails", "POST", "/rails/action_mailbox/sendgrid/inbound_emails"),
    ("rails_mandrill_inbound_health_check", "GET", "/rails/action_mailbox/mandrill/inbound_emails"),
    ("rails_mandrill_inbound_emails", "POST", "/rails/action_mailbox/mandrill/inbound_emails"),
    ("rails_mailgun_inbound_emails", "POST", "/rails/action_mailbox/mailgun/inbound_emails/mime"),
    ("rails_conductor_inbound_emails", "GET", "/rails/conductor/action_mailbox/inbound_emails"),
    ("new_rails_conductor_inbound_email", "GET", "/rails/conductor/action_mailbox/inbound_emails/new"),
    ("edit_rails_conductor_inbound_email", "GET", "/rails/conductor/action_mailbox/inbound_emails/:id/edit"),
    ("rails_conductor_inbound_email", "GET", "/rails/conductor/action_mailbox/inbound_emails/:id"),
    ("new_rails_conductor_inbound_email_source", "GET", "/rails/conductor/action_mailbox/inbound_emails/sources/new"),
    ("rails_conductor_inbound_email_sources", "POST", "/rails/conductor/action_mailbox/inbound_emails/sources"),
    ("rails_conductor_inbound_email_reroute", "POST", "/rails/conductor/action_mailbox/:inbound_email_id/reroute"),
    ("rails_conductor_inbound_email_incinerate", "POST", "/rails/conductor/action_mailbox/:inbound_email_id/incinerate"),
];

const TURBO: &[Row] = &[
    ("turbo_recede_historical_location", "GET", "/recede_historical_location"),
    ("turbo_resume_historical_location", "GET", "/resume_historical_location"),
    ("turbo_refresh_historical_location", "GET", "/refresh_historical_location"),
];

/// The named routes that a gem adds to the application by itself, in any of its versions.
///
/// Known are `railties`, `actionmailer`, `actionmailbox`, `activestorage` and `turbo-rails`.
/// Settings can move or remove these routes, so each is conditional.
pub fn routes_of_gem(gem: &str) -> Option<Routes> {
    let (rows, helpers): (_, &[&str]) = match gem {
        "railties" => (RAILTIES, &[]),
        "actionmailer" => (ACTION_MAILER, &[]),
        "actionmailbox" => (ACTION_MAILBOX, &[]),
        "activestorage" => (ACTIVE_STORAGE, ACTIVE_STORAGE_HELPERS),
        "turbo-rails" => (TURBO, &[]),
        _ => return None,
    };
    let route = |&(name, verb, path): &Row| Route {
        set: RouteSet::Application,
        name: Some(name.into()),
        verbs: vec![verb.into()],
        path: Some(format!("{path}(.:format)")),
        required: required_parts(path).map(String::from).collect(),
        target: Target::Other,
        origin: Origin::Gem,
        is_conditional: true,
    };
    let helper = |&name: &&str| Helper { set: RouteSet::Application, name: name.into() };
    Some(Routes {
        routes: rows.iter().map(route).collect(),
        helpers: helpers.iter().map(helper).collect(),
        ..Routes::default()
    })
}
