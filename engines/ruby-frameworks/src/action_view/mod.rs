//! Views: their `self`, the templates that a `render` leads to, and forms.

mod classes;
mod forms;
mod jbuilder;
mod offers;
mod render;
mod requests;
mod templates;
mod view_paths;

pub(crate) use classes::views;
use rigor_ruby_index::{Builder, Inquiry, Method, Owner, ProjectKind, Weight};
use rigor_ruby_infer::{Message, Review, Typing};
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::Name;
pub(crate) use templates::{has_template, key_of, may_be_folder_of_gem};

use crate::pack::{Pack, Suspect};
use crate::project::Project;
use crate::rails::inflector;

pub(crate) struct ActionView;

impl Pack for ActionView {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::Application)
    }

    fn macros(&self) -> &'static [&'static str] {
        &["helper", "helper_method"]
    }

    fn expand(&self, builder: &mut Builder<'_>, project: &Project) {
        let inflector = inflector(builder);
        let owners = templates::record(builder, project, &inflector);
        classes::add(builder, &owners, &inflector);
    }

    fn reviews(&self, name: &str) -> bool {
        requests::is_rendering(name) || forms::is_field(name) || jbuilder::reads_attributes(name)
    }

    fn review(&self, index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
        render::review(index, message, review);
        forms::review(message, review);
        jbuilder::review(message, review);
    }

    fn type_call(&self, _: &Inquiry<'_>, message: &Message<'_>, method: &Method) -> Option<Typing> {
        forms::type_call(message, method)
    }

    fn doubt(&self, _: &Project, suspect: &Suspect<'_>) -> Option<Weight> {
        let Suspect { index, name, file, .. } = *suspect;
        let class = Owner::of(suspect.receiver?)?.class;
        let is_gem = |name: &str| index.tag(templates::gems(), Name::new(name)).is_some();
        // A gem may supply the builder of a form, and the helpers of the views that it renders.
        let may_be_of_gem =
            class == forms::builder() || templates::is_named_after_gem(&file.path, is_gem);
        let is_covered = may_be_of_gem && index.is_defined_by_library(name)
            || templates::is_implied_local(&file.path, name);
        let view_lacks_it =
            suspect.refused_by.is_none() && (class == views() || index.is_below(class, views()));
        // The application that uses a library adds its own helpers.
        let is_extensible = view_lacks_it && index.world.kind == ProjectKind::Library;
        let of_controllers = view_lacks_it.then(|| offers::doubt(suspect, class)).flatten();
        is_covered
            .then_some(Weight::Covers)
            .or(of_controllers)
            .or(is_extensible.then_some(Weight::Weakens))
    }
}
