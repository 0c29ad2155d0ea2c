//! The module that gives tests their records.

use rigor_ruby_syntax::{Name, name};

/// It has the methods of both fixtures and FactoryBot.
pub(super) fn helpers() -> Name {
    name!("ActiveSupport::TestCase::<Records>")
}
