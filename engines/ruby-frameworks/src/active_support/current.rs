//! `ActiveSupport::CurrentAttributes`, whose class hands its calls to one instance.

use rigor_ruby_index::{Builder, Dispatch, HOLE, Hierarchy, Inquiry, MethodSource, Owner};
use rigor_ruby_infer::{Message, Redirect};
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Data;

use crate::expander::MacroCall;
use crate::pack::Pack;
use crate::project::Project;

pub(crate) struct CurrentAttributes;

impl Pack for CurrentAttributes {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::ActiveSupport)
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        for used in builder.macros().iter().filter(|it| it.written.call.name == name!("attribute"))
        {
            let Some(host) =
                used.owner.filter(|it| holds_current_attributes(builder.hierarchy(), it.class))
            else {
                continue;
            };
            let names = MacroCall::new(builder, used).names();
            // They go into a module, so that the class's own can call `super`.
            let module = Owner::instance(Name::new(&format!("{}::<Attributes>", host.class)));
            builder.add_class(module.class, None);
            builder.include(host, module.class);
            for name in names.iter().filter(|name| !name.contains(HOLE)) {
                let (reader, writer) = (Name::new(name), Name::new(&format!("{name}=")));
                builder.define_in(used, module, reader, MethodSource::Stored);
                builder.define_in(used, module, writer, MethodSource::Writer(reader));
            }
            match names.iter().any(|name| name.contains(HOLE)) {
                true => builder.answer_anything(host, "its attributes have computed names"),
                false => builder.understand(used),
            }
        }
    }

    fn redirect(
        &self,
        index: &Inquiry<'_>,
        message: &Message<'_>,
        own: &Dispatch,
    ) -> Option<Redirect> {
        let Data::Singleton { class, .. } = *message.receiver.data() else { return None };
        (own.methods.is_empty() && index.is_below(class, base())).then(|| Redirect {
            receiver: message.receiver.instance_made(),
            name: message.name,
            result: None,
        })
    }
}

pub(crate) fn holds_current_attributes(hierarchy: &Hierarchy, class: Name) -> bool {
    hierarchy.is_below(class, base())
}

fn base() -> Name {
    name!("ActiveSupport::CurrentAttributes")
}
