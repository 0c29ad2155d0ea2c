//! The records that tests get by name, from fixtures and from FactoryBot.

mod factories;
mod fixtures;
mod helper_module;

pub(crate) use fixtures::may_be_unread_fixtures;
use rigor_ruby_index::{Builder, Inquiry, Method, Owner};
use rigor_ruby_infer::{Message, Typing, Verdict};
use rigor_ruby_syntax::name;

use self::helper_module::helpers;
use crate::pack::Pack;
use crate::project::Project;
use crate::rails::inflector;
use crate::rspec;

pub(crate) struct TestData;

impl Pack for TestData {
    fn is_used(&self, project: &Project) -> bool {
        project.rails.is_some() || project.gems.contains("factory_bot")
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        let inflector = inflector(builder);
        builder.add_test_module(helpers());
        for host in [name!("ActiveSupport::TestCase"), rspec::marker()] {
            if builder.hierarchy().class_exists(host) {
                builder.include(Owner::instance(host), helpers());
            }
        }
        fixtures::add(builder, &inflector);
        factories::add(builder, &inflector);
    }

    fn type_call(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        method: &Method,
    ) -> Option<Typing> {
        if method.owner.class != helpers() {
            return None;
        }
        let typing =
            factories::type_call(index, message).or_else(|| fixtures::type_call(index, message));
        // A shared context or a helper may have a method of the same name.
        Some(typing.unwrap_or(Typing {
            may_call: Some(message.name),
            keeps_arguments: true,
            ..Verdict::Unknown.into()
        }))
    }
}
