//! The classes in which templates run.
//!
//! One class has the helpers of Rails and of the application. Below it, each folder of templates
//! has a class that borrows the instance variables of its controller.

use memchr::memmem;
use rigor_ruby_index::{Builder, FileId, HOLE, Literal, MethodSource, ModuleKind, Owner, squash};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Type};

use super::jbuilder;
use super::templates::{FolderOwners, key_of};
use crate::expander::{ANY_ARGUMENTS, MacroCall, NO_ARGUMENTS, expand_each};

/// The class that has the helpers of all views.
pub(crate) fn views() -> Name {
    name!("ActionView::Base::<Views>")
}

/// The controller or mailer whose folder of templates runs in this class.
pub(super) fn controller_of(view: Name) -> Option<Name> {
    view.as_str().strip_suffix("::<Views>").filter(|_| view != views()).map(Name::new)
}

pub(super) fn add(builder: &mut Builder<'_>, owners: &FolderOwners, inflector: &Inflector) {
    let view = Owner::instance(views());
    builder.add_class(views(), Some(name!("ActionView::Base")));
    for lender in [name!("ActionController::Base"), name!("ActionMailer::Base")] {
        builder.lend_variables(lender, views());
    }
    let mut helpers = helper_modules(builder);
    expand_each(builder, &["helper"], |call| {
        helpers.extend(named_helpers(call, inflector));
        true
    });
    helpers.sort_unstable();
    helpers.dedup();
    for helper in helpers {
        // Which of two helpers wins depends on the controller.
        builder.make_optional(helper);
        builder.include(view, helper);
    }
    expand_each(builder, &["helper_method", "add_flash_types"], offer_to_views);
    builder.generate(
        view,
        name!("local_assigns"),
        NO_ARGUMENTS,
        Type::hash(Type::SYMBOL, Type::DYNAMIC),
    );
    jbuilder::add_builders(builder, view);
    for (id, file) in builder.files().iter().filter(|(_, file)| file.syntax.is_template) {
        let class = match key_of(&file.path) {
            Some(_) if !["app/views/", "lib/views/"].iter().any(|it| file.path.contains(it)) => {
                None
            }
            Some(key) => {
                Some(class_for_folder(builder, key.rsplit_once('/').map_or("", |it| it.0), owners))
            }
            None => component_beside(builder, &file.path),
        };
        class.inspect(|&class| builder.set_view(id, class));
    }
}

fn helper_modules(builder: &mut Builder<'_>) -> Vec<Name> {
    let folder = if has_more_helper_folders(builder) { "helpers/" } else { "app/helpers/" };
    let files = builder.files().iter().filter(|(_, file)| file.path.contains(folder));
    let hierarchy = builder.hierarchy();
    let declared = files.flat_map(|(id, _)| hierarchy.declared_in(id));
    let is_helper =
        |(name, kind): &(Name, _)| *kind == ModuleKind::Module && name.as_str().ends_with("Helper");
    declared.filter(is_helper).map(|(name, _)| name).collect()
}

fn has_more_helper_folders(builder: &mut Builder<'_>) -> bool {
    let setters = [name!("paths"), name!("helpers_path"), name!("helpers_paths")];
    let mut files = setters.into_iter().flat_map(|it| builder.files_calling(it));
    files.any(|(_, file)| {
        file.path.contains("config/")
            && memmem::find(file.syntax.text.bytes(), b"helpers").is_some()
    })
}

/// The modules that a call of `helper` names. If one was not read, views may have any
/// method that some library defines.
fn named_helpers(call: &mut MacroCall<'_, '_>, inflector: &Inflector) -> Vec<Name> {
    let paths = call.written.positionals().iter().filter_map(|argument| match argument {
        Literal::Constant(path) => Some(*path),
        other => Some(Name::new(&inflector.camelize(&format!("{}_helper", other.name()?)))),
    });
    let (mut found, mut is_unread) = (
        Vec::new(),
        call.written.positionals().iter().any(|it| matches!(it, Literal::Call { .. })),
    );
    for path in paths.filter(|it| it.as_str() != "AllHelper") {
        let module = call.builder.class_named(call.used, path);
        is_unread |= module.is_none();
        found.extend(module);
    }
    if is_unread {
        call.builder.doubt_by_library(call.used, Owner::instance(views()));
    }
    found
}

/// `helper_method` lets views call a method of their controller.
fn offer_to_views(call: &mut MacroCall<'_, '_>) -> bool {
    let view = Owner::instance(views());
    for name in call.names().iter().filter(|name| !name.contains(HOLE)).map(|name| Name::new(name))
    {
        let Some(class) = call.class() else {
            call.builder.generate(view, name, ANY_ARGUMENTS, Type::DYNAMIC);
            continue;
        };
        let to = Name::new(&format!("controller of {class}"));
        call.builder.generate(view, to, NO_ARGUMENTS, Type::instance(class, Bound::Below));
        call.builder.define_in(call.used, view, name, MethodSource::Forward { to, method: name });
    }
    if call.names().iter().any(|name| name.contains(HOLE)) {
        call.builder.doubt_by_library(call.used, view);
    }
    call.name == "helper_method"
}

/// A folder with no controller of its own goes with the nearest above it that has one.
fn class_for_folder(builder: &mut Builder<'_>, folder: &str, owners: &FolderOwners) -> Name {
    let mut above = std::iter::successors(Some(folder), |it| Some(it.rsplit_once('/')?.0));
    let with_any_root = |folder: &str| {
        owners.get(folder).or_else(|| {
            owners.get(folder.split_once('/')?.1).filter(|it| it.as_str().ends_with("Mailer"))
        })
    };
    let Some(&owner) = above.find_map(with_any_root) else { return views() };
    let class = Name::new(&format!("{owner}::<Views>"));
    if !builder.hierarchy().class_exists(class) {
        builder.add_class(class, Some(views()));
        builder.lend_variables(owner, class);
    }
    class
}

/// The class of a component, whose file lies beside its template or beside the template's folder.
fn component_beside(builder: &mut Builder<'_>, path: &str) -> Option<Name> {
    let (folder, name) = path.rsplit_once('/')?;
    let stem = name.split('.').next()?;
    // A preview's templates get their locals from it, and run in a plain view.
    if folder.ends_with("preview") {
        return None;
    }
    let code: FileId = [format!("{folder}/{stem}.rb"), format!("{folder}.rb")]
        .iter()
        .find_map(|it| builder.files().find(it))?;
    let wanted = squash(builder.files().get(code).path.trim_end_matches(".rb").rsplit('/').next()?);
    let mut classes = builder.hierarchy().declared_in(code).map(|(class, _)| class);
    classes
        .find(|class| class.as_str().rsplit("::").next().is_some_and(|last| squash(last) == wanted))
}
