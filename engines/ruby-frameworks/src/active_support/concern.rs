//! `ActiveSupport::Concern`.

use rigor_ruby_index::{BlockCall, BlockScope, Builder};
use rigor_ruby_syntax::name;

use crate::pack::Pack;
use crate::project::Project;

pub(crate) struct Concerns;

impl Pack for Concerns {
    fn is_used(&self, project: &Project) -> bool {
        project.rails.is_some() || project.has_own_concern
    }

    fn sees_calls(&self) -> bool {
        false
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        for concern in builder.extenders(name!("ActiveSupport::Concern")) {
            builder.extend_hosts(concern, name!("ClassMethods"));
        }
    }

    fn block_scope(&self, call: &BlockCall) -> Option<BlockScope> {
        match call.name.as_str() {
            _ if call.receiver.is_some() || call.has_arguments => None,
            "included" | "prepended" => Some(BlockScope::Hosts),
            "class_methods" => Some(BlockScope::Module(name!("ClassMethods"))),
            _ => None,
        }
    }
}
