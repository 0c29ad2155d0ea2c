//! Which templates there are, and whose they are.
//!
//! A template's key is its path below `views`, without formats and extensions: `books/_cover`.

use std::collections::BTreeMap;

use rigor_ruby_index::{Builder, Hierarchy, Inquiry, Owner, RubyFile, squash};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_syntax::{Name, ParamKind, name};
use rigor_ruby_types::{Data, Type};

use super::view_paths::ViewPaths;
use crate::project::Project;

/// The folders of the templates that come with Rails.
const RAILS_FOLDERS: [&str; 4] = ["action_text", "active_storage", "action_mailbox", "rails"];

/// For each folder, the controller or mailer that is named after it.
pub(super) type FolderOwners = BTreeMap<String, Name>;

// The scopes under which this pack records its tags. The name of each says what it holds.

fn paths() -> Name {
    name!("paths of the template")
}

fn names() -> Name {
    name!("name of a template in any folder")
}

fn folders() -> Name {
    name!("folder of the class")
}

fn strict_locals() -> Name {
    name!("strict locals")
}

pub(super) fn top_folders() -> Name {
    name!("folders of templates")
}

pub(super) fn gems() -> Name {
    name!("folders of gems")
}

/// Among the top folders, it stands for a view path whose templates were not read.
pub(super) fn unread_folder() -> Name {
    name!("..")
}

/// Tags the templates under their keys, which start after any folder that is a view path.
pub(super) fn record(
    builder: &mut Builder<'_>,
    project: &Project,
    inflector: &Inflector,
) -> FolderOwners {
    let mut found: BTreeMap<&str, Vec<Type>> = BTreeMap::new();
    let view_paths = ViewPaths::read(builder);
    if view_paths.leads_outside() {
        builder.tag(top_folders(), unread_folder(), Type::TRUE);
    }
    for (_, file) in builder.files().iter() {
        let Some(key) = key_of(&file.path) else { continue };
        let is_conventional = file.path.contains("app/views/");
        let name = key.rsplit('/').next().unwrap_or_default();
        let roots = key
            .match_indices('/')
            .filter(|&(end, _)| !is_conventional || view_paths.may_have(&key[..end]));
        builder.tag(names(), Name::new(name), Type::TRUE);
        let endings = roots.map(|(end, _)| &key[end + 1..]).chain([key]);
        endings
            .for_each(|it| found.entry(it).or_default().push(Type::symbol(Name::new(&file.path))));
        builder.tag(
            top_folders(),
            Name::new(key.split('/').next().unwrap_or_default()),
            Type::TRUE,
        );
        if file.syntax.has_strict_locals {
            builder.tag(strict_locals(), Name::new(&file.path), declared_locals(file));
        }
    }
    for (key, files) in found {
        builder.tag(paths(), Name::new(key), Type::tuple(files));
    }
    let gem_folders = project
        .gems
        .iter()
        .flat_map(|gem| [gem.as_str(), gem.split('-').next().unwrap_or_default()]);
    for folder in gem_folders.chain(RAILS_FOLDERS) {
        builder.tag(gems(), Name::new(&squash(folder)), Type::TRUE);
    }
    record_folders(builder, inflector)
}

fn record_folders(builder: &mut Builder<'_>, inflector: &Inflector) -> FolderOwners {
    let mut owners = FolderOwners::new();
    for class in builder.hierarchy().sorted_classes() {
        let hierarchy = builder.hierarchy();
        if !hierarchy.is_own(class)
            || hierarchy.is_module(class)
            || Owner::instance(class).is_anonymous()
        {
            continue;
        }
        let path = inflector.underscore(class.as_str());
        let folder = if hierarchy.is_below(class, name!("AbstractController::Base")) {
            let folder = path.strip_suffix("_controller").unwrap_or(&path).to_owned();
            owners.insert(folder.clone(), class);
            folder
        } else if hierarchy.is_a(Owner::instance(class), name!("ActiveModel::Conversion"))
            == Some(true)
        {
            format!(
                "{}/_{}",
                inflector.pluralize(&path),
                path.rsplit('/').next().unwrap_or_default()
            )
        } else {
            continue;
        };
        builder.tag(folders(), class, Type::symbol(Name::new(&folder)));
    }
    owners
}

/// A template's strict locals, each with whether it is required. `**` stands for any others.
fn declared_locals(file: &RubyFile) -> Type {
    let local = |&(kind, name): &(ParamKind, Name)| {
        let name = if kind == ParamKind::KeywordRest { name!("**") } else { name };
        (Type::symbol(name), Type::bool(kind == ParamKind::RequiredKeyword))
    };
    Type::shape(&file.outline.bodies[0].interface.params.iter().map(local).collect::<Vec<_>>())
}

/// `None` if the path is not that of a template.
pub(crate) fn key_of(path: &str) -> Option<&str> {
    let start = format!("/{path}").find("/views/")? + "views/".len();
    let name = path.rfind('/')? + 1;
    let end = path[name..].find('.').map_or(path.len(), |at| name + at);
    (!path.ends_with(".rb")).then(|| &path[start..end])
}

/// The paths of the templates that have this key. `None` if there are none, and an empty list if
/// there are too many to tell apart.
pub(super) fn find(index: &Inquiry<'_>, key: &str) -> Option<Vec<Name>> {
    Some(match index.tag(paths(), Name::new(key))?.data() {
        Data::Tuple { items, .. } => items.iter().filter_map(|it| it.as_name()).collect(),
        _ => Vec::new(),
    })
}

/// Whether any folder has a template of this name.
pub(super) fn is_in_some_folder(index: &Inquiry<'_>, name: &str) -> bool {
    index.tag(names(), Name::new(name)).is_some()
}

/// Whether a controller, or one above it, has a template for an action.
pub(crate) fn has_template(hierarchy: &Hierarchy, controller: Name, action: &str) -> bool {
    let folders =
        hierarchy.superclasses(controller).filter_map(|it| hierarchy.tag(folders(), it)?.as_name());
    folders
        .into_iter()
        .any(|folder| hierarchy.tag(paths(), Name::new(&format!("{folder}/{action}"))).is_some())
}

/// A controller's folder, or the key of a model's partial.
pub(super) fn folder_of(index: &Inquiry<'_>, class: Name) -> Option<Name> {
    index.tag(folders(), class)?.as_name()
}

pub(super) fn strict_locals_of(index: &Inquiry<'_>, path: Name) -> Option<&'static [(Type, Type)]> {
    match index.tag(strict_locals(), path)?.data() {
        Data::Shape { entries, .. } => Some(entries),
        _ => None,
    }
}

/// Whether a name, once [`squash`]ed, is that of one of the project's gems.
pub(crate) fn may_be_folder_of_gem(index: &Inquiry<'_>, name: &str) -> bool {
    index.tag(gems(), Name::new(name)).is_some()
}

/// Whether a key, or the key of a path, starts with a folder that a gem may fill too.
pub(super) fn is_named_after_gem(path: &str, is_gem: impl Fn(&str) -> bool) -> bool {
    let folders = key_of(path).unwrap_or(path).rsplit('/').skip(1);
    let mut tops = folders.collect::<Vec<_>>().into_iter().rev().skip_while(|it| *it == "layouts");
    tops.next().is_some_and(|top| is_gem(&squash(top)))
}

/// A partial may be given a local of its own name, and a count, by a `render` that we do not follow.
pub(super) fn is_implied_local(path: &str, local: Name) -> bool {
    let partial = key_of(path).and_then(|key| key.rsplit('/').next()?.strip_prefix('_'));
    let ending = partial.and_then(|partial| local.as_str().strip_prefix(partial));
    matches!(ending, Some("" | "_counter" | "_iteration"))
}
