//! Constants that do not exist.

use rigor_core::Explain;
use rigor_ruby_gems::ListedGem;
use rigor_ruby_index::{Cause, Doubt};
use rigor_ruby_index::{Owner, ProjectKind, Weight, spelling, squash};
use rigor_ruby_infer::Finding;
use rigor_ruby_inflector::Inflector;
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::{ConstantScope, Expr, Name, name};

use super::evidence::Evidence;
use super::report::Report;
use super::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};
use crate::model::Model;

/// A constant is read that nothing defines.
///
/// # Fires when
///
/// - The constant is in no enclosing scope, no ancestor, and no library that the project requires.
/// - A class variable is read that nothing sets.
///
/// ```ruby
/// module Shop
///   class Order; end
/// end
/// Shop::Ordr.new
/// ```
///
/// # Does not fire when
///
/// - The file tests for it with `defined?`, or the code rescues `NameError`.
/// - The scope has `const_missing`, or a `const_set` that cannot be read.
/// - A gem defines it. If a gem that nothing is known of may do so, `const.unknown` may fire instead.
///
/// ```ruby
/// Rails.logger if defined?(Rails)
/// ```
#[derive(Explain)]
#[explain(id = "const.undefined", severity = "error", since = "0.1.0", suppression = SUPPRESSION)]
struct Undefined;
pub(super) const UNDEFINED: Rule = Rule::new::<Undefined>([WARNING, ERROR, ERROR]);

/// A constant is read that probably does not exist.
///
/// # Fires when
///
/// - Nothing that is known defines it, but an ancestor or a gem that has not been read could.
///
/// ```ruby
/// require "some_client"
/// Invoice.new
/// ```
///
/// # Does not fire when
///
/// - It is named like such a gem, or the project reads it three times or more.
///
/// ```ruby
/// require "some_client"
/// SomeClient.new
/// ```
#[derive(Explain)]
#[explain(id = "const.unknown", severity = "warning", since = "0.2.0", suppression = SUPPRESSION)]
struct Unknown;

pub(super) const UNKNOWN: Rule = Rule::new::<Unknown>([INFO, WARNING, WARNING]);

/// `within` is the class before the `::`. Unless `closed`, one of the scopes is in doubt.
pub(super) fn judge(
    finding: &Finding,
    name: Name,
    within: Option<Name>,
    closed: bool,
    model: &Model,
) -> Option<Report> {
    let (index, evidence) = (&model.index, Evidence::new(model, finding.body.file, name));
    let is_tested =
        model.usage.tests_for(name) || model.files.get(evidence.file).vocabulary.tests_for(name);
    // A test may make the constant for itself, by its name.
    let is_stubbed = evidence.is_in_test() && model.test_usage.mentions(name) > 0;
    if finding.is_tried
        || is_stubbed
        || index.may_be_in_any_scope(name)
        || is_tested
        || evidence.is_for_other_runtime()
        || index.world.may_be_native(name)
    {
        return None;
    }
    if let Some(scope) = within.filter(|&scope| index.is_private_constant(scope, name)) {
        let may_be_public = model.usage.count(name!("public_constant")) > 0
            || index.project_defines(name!("const_missing"));
        let message = format!("private constant `{scope}::{name}` is read from outside");
        return (!may_be_public).then(|| Report::new(UNDEFINED, finding.span, message));
    }
    let scope = within.filter(|&scope| scope != name!("Object"));
    let path = scope.map_or(name.to_string(), |scope| format!("{scope}::{name}"));
    let scopes: Vec<Name> = match within {
        Some(scope) => vec![scope],
        None => index
            .lexical_scopes(finding.body)
            .flatten()
            .map(|it| it.class)
            .chain([name!("Object")])
            .collect(),
    };
    let doubt = doubt_of_libraries(finding, &path, within, evidence)
        .max(doubt_of_scopes(&scopes, closed, evidence));
    let (rule, message) = match doubt {
        None => (UNDEFINED, format!("uninitialized constant `{path}`")),
        Some(Weight::Weakens) if !evidence.is_familiar() && !evidence.is_mentioned() => {
            (UNKNOWN, format!("no constant `{path}` is known here"))
        }
        Some(_) => return None,
    };
    let neighbours = scopes.iter().flat_map(|&scope| index.constant_names(scope));
    Some(
        Report::new(rule, finding.span, message)
            .suggesting(spelling::suggestion(name.as_str(), neighbours)),
    )
}

fn doubt_of_libraries(
    finding: &Finding,
    path: &str,
    within: Option<Name>,
    evidence: Evidence<'_>,
) -> Option<Weight> {
    let is_rooted = within == Some(name!("Object"));
    let scope = within.filter(|_| !is_rooted);
    let (index, name) = (&evidence.model.index, evidence.name);
    let world = &index.world;
    if world.listed.namespace_of(path).is_some()
        || world.resembles_unknown(path)
        || world.resembles_unknown(name.as_str())
    {
        return Some(Weight::Covers);
    }
    // The project has opened the namespace of a library that some gem of its loads.
    if world.builtins.class(Name::new(path)).is_some()
        && scope.is_some_and(|it| index.builtin(it).is_none())
    {
        return Some(Weight::Covers);
    }
    if let Some(scope) = scope {
        if world.is_of_host(scope) {
            return Some(Weight::Covers);
        }
        if world.listed.iter().any(|gem| squash(gem.name()) == squash(path)) {
            return Some(Weight::Covers);
        }
        let is_extensible = world.has_unknown_code
            && (!index.is_own(scope) || world.kind != ProjectKind::Application);
        // Any gem may put its constants in a framework's namespace, and a library's plugin in its.
        let is_shared = world.kind == ProjectKind::Library
            && (!index.is_own(scope) || world.has_file_for(name!("::Generators")));
        return (is_extensible || is_shared).then_some(Weight::Weakens);
    }
    // A library may count on its users to have loaded another.
    let is_optional = world.kind == ProjectKind::Library
        || evidence.is_in_test()
            && !index.declares_constant_named(name)
            && is_named_after_gem(name);
    let is_of_application =
        world.kind == ProjectKind::Library && name.as_str().starts_with("Application");
    // `::Name` is written to get past a constant of the project's own.
    let is_outer =
        is_rooted && world.kind != ProjectKind::Application && index.declares_constant_named(name);
    if is_optional && is_named_after_gem(name) || is_of_application || is_outer {
        return Some(Weight::Covers);
    }
    let body = evidence.model.files.body(finding.body);
    let is_namespace = body.exprs().any(|(_, expr)| {
        matches!(*expr, Expr::Constant { scope: ConstantScope::Within(it), .. } if body.span(it).end == finding.span.end)
    });
    let may_be_gem = (is_namespace || words_in(name) < 2) && !index.declares_constant_named(name);
    // A script that loads nothing is run by some program that has.
    let file = evidence.model.files.get(evidence.file);
    let is_loaded = file.path.split('/').any(|it| matches!(it, "app" | "lib" | "config" | "db"))
        || evidence.is_in_test();
    let is_for_other_program = world.kind != ProjectKind::Scripts
        && finding.body.is_top_level()
        && !is_loaded
        && file.outline.requires.is_empty();
    let requires_unknown = file.outline.features().any(|it| world.unknown_requires.contains(it));
    (is_for_other_program
        || requires_unknown
        || may_be_gem && (is_optional || world.has_unknown_code))
        .then_some(Weight::Weakens)
}

fn doubt_of_scopes(scopes: &[Name], closed: bool, evidence: Evidence<'_>) -> Option<Weight> {
    let (index, name) = (&evidence.model.index, evidence.name);
    let is_capitals = !name.as_str().contains(char::is_lowercase);
    let doubts =
        scopes.iter().flat_map(|&scope| index.doubts(Owner::instance(scope), true)).map(|it| &it.1);
    // `include Missing` opens its class, but is no reason to believe in `Missing`.
    let is_its_own = |doubt: &Doubt| matches!(doubt.cause, Cause::Ancestor(Some(path)) if path.as_str().split("::").any(|it| it == name.as_str()));
    let is_self_made = doubts.clone().any(is_its_own)
        && doubts.clone().all(|it| is_its_own(it) || !it.covers_all());
    if !closed && !is_self_made {
        // Such a library's `const_missing` is there for a few constants that it has dropped.
        let is_listed = |it: Name| {
            index.builtin(it).is_some_and(|class| !class.is_of_framework())
                && index.doubts(Owner::singleton(it), true).is_empty()
        };
        if matches!(*scopes, [only] if is_listed(only)) && name.as_str().ends_with("Error") {
            return Some(Weight::Weakens);
        }
        let is_coined = words_in(name) > 1 && !is_capitals && !name.as_str().ends_with("Error");
        let is_own = scopes.first().is_some_and(|&it| index.is_own(it) || it == name!("Object"));
        let has_unread_scope = doubts.clone().any(|it| !matches!(it.cause, Cause::Macro(_)))
            || doubts.clone().next().is_none();
        let is_new =
            is_coined && is_own && !(has_unread_scope && index.declares_constant_named(name));
        return Some(if is_new { Weight::Weakens } else { Weight::Covers });
    }
    let may_catch = |&scope: &Name| {
        index.dispatch(Owner::singleton(scope), true, name!("const_missing")).uncertain
    };
    if !is_self_made && scopes.first().is_some_and(may_catch)
        || scopes.iter().any(|&it| index.world.is_of_host(it) && index.world.has_unknown_code)
    {
        return Some(Weight::Covers);
    }
    let lowercase = Name::new(&name.as_str().to_lowercase());
    if doubts.clone().any(|doubt| doubt.singles_out(lowercase)) {
        return Some(Weight::Covers);
    }
    let starts_with_mention = || {
        let starts = name.as_str().match_indices(char::is_uppercase).skip(1);
        starts
            .into_iter()
            .any(|(at, _)| evidence.model.usage.mentions(Name::new(&name.as_str()[..at])) > 0)
    };
    // An autoloader, or code that computes names, may make a constant for a file or for a key.
    let is_computed = index.has_computed_constants()
        && (is_capitals || evidence.is_mentioned() || starts_with_mention());
    let has_file = index.world.has_file_for(Name::new(&format!("::{name}")))
        && !index.declares_constant_named(name);
    (is_computed
        || has_file
        || is_capitals
            && index.world.has_unknown_code
            && index.world.kind != ProjectKind::Application)
        .then_some(Weight::Weakens)
}

fn words_in(constant: Name) -> usize {
    let letters = constant.as_str().as_bytes();
    1 + letters
        .windows(2)
        .filter(|pair| {
            pair[0] == b'_' || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
        })
        .count()
}

fn is_named_after_gem(constant: Name) -> bool {
    let squashed = squash(constant.as_str());
    let snake = Inflector::default().underscore(constant.as_str());
    [squashed, snake].iter().any(|it| {
        ListedGem::named(it).or(ListedGem::providing(it)).is_some() || RailsPart::of(it).is_some()
    })
}
