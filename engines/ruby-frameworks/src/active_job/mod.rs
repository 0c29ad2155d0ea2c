//! Jobs, whose class hands its arguments to `perform`.

use rigor_ruby_index::{Callable, Dispatch, Inquiry, Weight};
use rigor_ruby_infer::{Message, Redirect};
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::name;
use rigor_ruby_types::{Data, Type};

use crate::pack::{Pack, Suspect};
use crate::project::Project;

pub(crate) struct ActiveJob;

impl Pack for ActiveJob {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::Application)
    }

    fn redirect(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        own: &Dispatch,
    ) -> Option<Redirect> {
        if message.name != name!("perform_later") && message.name != name!("perform_now") {
            return None;
        }
        let Data::Singleton { class, .. } = *message.receiver.data() else { return None };
        let is_of_rails = matches!(own.methods.first()?.callable, Callable::Builtin(_));
        (is_of_rails && index.is_below(class, name!("ActiveJob::Base"))).then(|| Redirect {
            receiver: message.receiver.instance_made(),
            name: name!("perform"),
            result: Some(Type::DYNAMIC),
        })
    }

    /// A job's callback may change its arguments.
    fn doubt(&self, _: &Project, suspect: &Suspect<'_>) -> Option<Weight> {
        let is_job = suspect.refused_by.is_some() && suspect.name == name!("perform");
        let classes =
            suspect.index.chain(suspect.refused_by.filter(|_| is_job)?).iter().map(|it| it.class);
        let is_ancestor = |(class, _)| classes.clone().any(|it| it == class);
        let mut readers =
            suspect.files.iter().filter(|(_, file)| file.vocabulary.uses(name!("arguments")));
        readers
            .any(|(id, _)| suspect.index.declared_in(id).any(is_ancestor))
            .then_some(Weight::Covers)
    }
}
