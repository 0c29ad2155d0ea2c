//! Mailers, whose class hands each action to a new instance.

use rigor_ruby_index::{Callable, Dispatch, Inquiry, Owner};
use rigor_ruby_infer::{Message, Redirect};
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::name;
use rigor_ruby_types::{Bound, Data, Type};

use crate::pack::Pack;
use crate::project::Project;

pub(crate) struct ActionMailer;

impl Pack for ActionMailer {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::Application)
    }

    fn redirect(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        own: &Dispatch,
    ) -> Option<Redirect> {
        let Message { receiver, name, .. } = *message;
        let Data::Singleton { class, bound } = *receiver.data() else { return None };
        if !own.methods.is_empty()
            || own.uncertain
            || !index.is_below(class, name!("ActionMailer::Base"))
        {
            return None;
        }
        let catchers =
            &index.dispatch(Owner::singleton(class), true, name!("method_missing")).methods;
        let is_action =
            catchers.iter().all(|method| matches!(method.callable, Callable::Builtin(_)))
                && !index.dispatch(Owner::instance(class), bound == Bound::Exact, name).uncertain;
        let delivery = Type::instance(name!("ActionMailer::MessageDelivery"), Bound::Below);
        is_action.then(|| Redirect {
            receiver: receiver.instance_made(),
            name,
            result: Some(delivery),
        })
    }
}
