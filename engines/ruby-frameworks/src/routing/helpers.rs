//! The methods such as `book_path`, which all route sets share in one module.

use std::collections::BTreeSet;

use rigor_ruby_index::{
    Builder, FileId, HOLE, Hierarchy, Literal, Owner, ProjectKind, Spelling, WrittenCall,
};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_routes::{Origin, Reading, RouteSet, Target, routes_of_gem};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;

use crate::action_view::views;
use crate::expander::ANY_ARGUMENTS;
use crate::project::{Project, ROUTE_ENDINGS};

const RAILS_GEMS: [&str; 4] = ["railties", "actionmailer", "actionmailbox", "activestorage"];
/// What the helpers of gems are mostly about: files, and signing in.
#[rustfmt::skip]
const WORDS_OF_GEMS: &[&str] = &[
    "asset", "attachment", "audio", "auth", "authorize", "avatar", "blob", "callback", "canonical",
    "file", "font", "icon", "image", "javascript", "login", "logout", "oauth", "pack", "page",
    "password", "rails", "session", "sign", "stylesheet", "video",
];

const HOSTS: [&str; 3] =
    ["ActionController::Metal", "ActionMailer::Base", "ActionDispatch::IntegrationTest"];

pub(super) fn module() -> Name {
    name!("ActionDispatch::Routing::<UrlHelpers>")
}

/// The scope of the tags for the forms, such as `*_admin_*`, of the names of unread routes.
fn names_in_doubt() -> Name {
    name!("form of the names of unread routes")
}

/// The scope of the tags for the folders of the engines whose routes were not all read.
fn engines_in_doubt() -> Name {
    name!("folder of an engine with unread routes")
}

/// The route that a method of this name would be a helper of.
pub(super) fn route_of(method: &str) -> Option<&str> {
    ROUTE_ENDINGS.iter().find_map(|ending| method.strip_suffix(ending))
}

pub(super) fn add(
    builder: &mut Builder<'_>,
    project: &Project,
    reading: &Reading,
    files: &[FileId],
) {
    let own = &reading.routes;
    let helpers = Owner::instance(module());
    builder.add_class(module(), None);
    builder.include(helpers, name!("ActionDispatch::Routing::UrlFor"));
    for host in HOSTS.map(Name::new).into_iter().chain([views()]) {
        builder.include(Owner::instance(host), module());
    }
    let gems = RAILS_GEMS.into_iter().chain(project.gems.iter().map(String::as_str));
    let of_gems: Vec<_> = gems.filter_map(routes_of_gem).collect();
    let all = || of_gems.iter().chain([own]);
    let named = all().flat_map(|it| &it.routes).filter_map(|it| it.name.as_deref());
    let named = named.chain(all().flat_map(|it| &it.helpers).map(|it| it.name.as_str()));
    let of_gems =
        own.routes.iter().filter(|it| it.origin == Origin::Gem).filter_map(|it| it.name.as_deref());
    let names: BTreeSet<_> =
        named.map(str::to_owned).chain(of_gems.flat_map(without_scope)).collect();
    for method in names
        .iter()
        .flat_map(|name| ROUTE_ENDINGS.map(|ending| Name::new(&format!("{name}{ending}"))))
    {
        builder.generate(helpers, method, ANY_ARGUMENTS, Type::STRING);
    }
    let mounted = own
        .routes
        .iter()
        .filter(|it| matches!(it.target, Target::Mount(_)))
        .filter_map(|it| it.name.as_deref().map(Name::new));
    let engines = builder.macros().iter().map(|it| &it.written.call).filter_map(engine_name);
    for proxy in mounted.chain(engines).chain([name!("main_app")]) {
        builder.generate(helpers, proxy, ANY_ARGUMENTS, Type::DYNAMIC);
    }

    // A library's routes are only some of those that its user's application has.
    let is_whole = !files.is_empty() && builder.hierarchy().world.kind != ProjectKind::Library;
    for (_, place) in
        own.doubts.iter().zip(&reading.places.doubts).filter(|it| it.0.set != RouteSet::Application)
    {
        let root =
            builder.files().get(files[place.file]).path.split("config/").next().unwrap_or_default();
        builder.tag(engines_in_doubt(), Name::new(root), Type::TRUE);
    }
    let doubts = own
        .doubts
        .iter()
        .zip(&reading.places.doubts)
        .filter(|it| it.0.set == RouteSet::Application);
    let doubts = doubts.map(|(doubt, place)| {
        (doubt.names.to_string(), Some((files[place.file], place.span.start)))
    });
    for (names, at) in doubts.chain((!is_whole).then(|| ("*".to_owned(), None))) {
        // A class's doubt knows only how a name starts and ends.
        if names.matches('*').count() > 1 {
            builder.tag(names_in_doubt(), Name::new(&names), Type::TRUE);
            continue;
        }
        for ending in ROUTE_ENDINGS {
            match Spelling::of(&(names.replace('*', &HOLE.to_string()) + ending)) {
                Spelling::Exact(name) => {
                    builder.generate(helpers, name, ANY_ARGUMENTS, Type::STRING)
                }
                Spelling::Partial(names) => {
                    builder.open(helpers, &names, "some routes could not be read", at)
                }
            }
        }
    }
}

/// The name that a line of an engine's class gives to the proxy of its routes.
fn engine_name(call: &WrittenCall) -> Option<Name> {
    match (call.name.as_str(), call.arguments.first()?) {
        ("engine_name", name) => name.name(),
        ("isolate_namespace", Literal::Constant(module)) => {
            let path = Inflector::default().underscore(module.as_str().trim_start_matches("::"));
            Some(Name::new(&path.replace('/', "_")))
        }
        _ => None,
    }
}

/// Devise also offers `new_user_session` as `new_session`, for whichever scope it is given.
fn without_scope(route: &str) -> Vec<String> {
    let words: Vec<_> = route.split('_').collect();
    let runs =
        (0..words.len()).flat_map(|start| (start + 1..words.len()).map(move |end| (start, end)));
    runs.map(|(start, end)| [&words[..start], &words[end..]].concat().join("_")).collect()
}

/// Whether the name has the form of an unread route's, or is used in an engine that has such routes.
pub(super) fn may_be_unread(index: &Hierarchy, route: &str, path: &str) -> bool {
    let fits = |form: &str| {
        form.split('*').try_fold(route, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    };
    let roots = path.match_indices('/').map(|(end, _)| &path[..=end]).chain([""]);
    roots.filter_map(Name::existing).any(|root| index.tag(engines_in_doubt(), root).is_some())
        || index.tagged_names(names_in_doubt()).any(fits)
}

/// A gem names its routes and its helpers after itself, or after what they lead to.
pub(super) fn may_be_of_gem(index: &Hierarchy, route: &str) -> bool {
    let is_telling =
        |word: &str| WORDS_OF_GEMS.contains(&word) || index.world.resembles_unknown(word);
    // Such a gem adds to what `devise_for` draws.
    index.world.resembles_unknown("devise")
        || !route.contains('_')
        || route.split('_').any(is_telling)
}
