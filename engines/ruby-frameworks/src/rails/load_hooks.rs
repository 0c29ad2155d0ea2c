//! `ActiveSupport.on_load`, whose block is the body of one of Rails's classes.

use rigor_ruby_index::{BlockCall, BlockScope};
use rigor_ruby_syntax::name;

pub(super) fn scope(call: &BlockCall) -> Option<BlockScope> {
    if call.receiver != Some(name!("ActiveSupport")) || call.name != name!("on_load") {
        return None;
    }
    Some(BlockScope::Reopened(match call.subject?.as_str() {
        "action_cable_channel" => "ActionCable::Channel::Base",
        "action_cable_connection" => "ActionCable::Connection::Base",
        "action_controller_api" => "ActionController::API",
        "action_controller_base" => "ActionController::Base",
        "action_dispatch_integration_test" => "ActionDispatch::IntegrationTest",
        "action_dispatch_request" => "ActionDispatch::Request",
        "action_mailbox" => "ActionMailbox::Base",
        "action_mailer" => "ActionMailer::Base",
        "action_text_content" => "ActionText::Content",
        "action_text_rich_text" => "ActionText::RichText",
        "action_view" => "ActionView::Base",
        "active_job" => "ActiveJob::Base",
        "active_record" => "ActiveRecord::Base",
        "active_storage_attachment" => "ActiveStorage::Attachment",
        "active_storage_blob" => "ActiveStorage::Blob",
        "active_support_test_case" => "ActiveSupport::TestCase",
        // Others, such as `action_controller`, run for more than one class.
        _ => return None,
    }))
}
