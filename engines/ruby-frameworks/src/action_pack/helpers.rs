//! The class in which an application's helpers meet those of Rails, and each other.

use rigor_ruby_index::{Builder, ModuleKind, Owner};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;

use crate::expander::ANY_ARGUMENTS;

/// `offered` are the methods that controllers let views call.
pub(super) fn add_view_class(builder: &mut Builder<'_>, offered: &[Name]) {
    let files = builder.files().iter().filter(|(_, file)| file.path.contains("app/helpers/"));
    let hierarchy = builder.hierarchy();
    let declared = files.flat_map(|(id, _)| hierarchy.declared_in(id));
    let is_helper =
        |(name, kind): &(Name, _)| *kind == ModuleKind::Module && name.as_str().ends_with("Helper");
    let helpers: Vec<_> = declared.filter(is_helper).collect();
    if helpers.is_empty() {
        return;
    }
    let view = Owner::instance(name!("ActionView::Base::<Views>"));
    builder.add_class(view.class, Some(name!("ActionView::Base")));
    helpers.into_iter().for_each(|(helper, _)| builder.include(view, helper));
    offered.iter().for_each(|&name| builder.generate(view, name, ANY_ARGUMENTS, Type::DYNAMIC));
}
