//! Controllers.

use rigor_ruby_index::{Builder, Inquiry, Method, Owner};
use rigor_ruby_infer::{Message, Typing, Verdict};
use rigor_ruby_signatures::{RailsPart, Side};
use rigor_ruby_syntax::name;

use crate::expander::expand_each;
use crate::pack::Pack;
use crate::project::Project;

pub(crate) struct ActionPack;

impl Pack for ActionPack {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::Application)
    }

    fn macros(&self) -> &'static [&'static str] {
        &["add_flash_types"]
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        expand_each(builder, self.macros(), |call| {
            call.names().iter().for_each(|name| call.untyped(Side::Instance, name, &["*"]));
            true
        });
    }

    /// A `before_action` may have ruled out the nil of a reader such as `current_user`.
    fn type_call(&self, index: &Inquiry<'_>, message: &Message<'_>, _: &Method) -> Option<Typing> {
        let serves_requests = |this: Owner| {
            index.is_module(this.class)
                || index.is_a(this, name!("ActionController::Metal")) != Some(false)
        };
        (message.is_on_self
            && message.written.is_empty()
            && Owner::of(message.receiver).is_some_and(serves_requests))
        .then(|| Verdict::NilExcused.into())
    }
}
