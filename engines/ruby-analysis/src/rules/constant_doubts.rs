//! The doubts that a constant is really missing.

use rigor_ruby_gems::ListedGem;
use rigor_ruby_index::{Cause, Doubt, Index, Owner, ProjectKind, Weight, squash};
use rigor_ruby_infer::Finding;
use rigor_ruby_inflector::Inflector;
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::{ConstantScope, Expr, Name, name};

use super::evidence::Evidence;

#[derive(Clone, Copy)]
pub(super) struct MissingConstant<'a> {
    pub(super) finding: &'a Finding,
    pub(super) evidence: Evidence<'a>,
    /// Its name, after that of any class but `Object` that it is looked for in.
    pub(super) path: &'a str,
    /// The class before the `::`.
    pub(super) within: Option<Name>,
    /// The classes that were searched, innermost first.
    pub(super) scopes: &'a [Name],
    /// Whether all the constants of those are known.
    pub(super) closed: bool,
}

impl<'a> MissingConstant<'a> {
    pub(super) fn doubt(self) -> Option<Weight> {
        let of_libraries = match self.within.filter(|&it| it != name!("Object")) {
            _ if self.is_of_gem() => Some(Weight::Covers),
            Some(namespace) => self.doubt_in_namespace(namespace),
            None => self.doubt_at_top(),
        };
        let of_scopes = match self.closed || self.is_its_own_doubt() {
            true => self.doubt_of_closed_scopes(),
            false => Some(self.doubt_of_open_scopes()),
        };
        let of_native = self.index().world.has_unread_native_code().then_some(Weight::Weakens);
        of_libraries.max(of_scopes).max(of_native)
    }

    fn index(self) -> &'a Index {
        &self.evidence.model.index
    }

    fn name(self) -> &'static str {
        self.evidence.name.as_str()
    }

    fn is_declared_elsewhere(self) -> bool {
        self.index().declares_constant_named(self.evidence.name)
    }

    fn is_in_capitals(self) -> bool {
        !self.name().contains(char::is_lowercase)
    }

    fn is_of_gem(self) -> bool {
        let world = &self.index().world;
        world.listed.namespace_of(self.path).is_some()
            || world.resembles_unknown(self.path)
            || world.resembles_unknown(self.name())
    }

    fn doubt_in_namespace(self, namespace: Name) -> Option<Weight> {
        let (index, world) = (self.index(), &self.index().world);
        // The project may open the namespace of a standard library that one of its gems loads.
        let is_standard = index.builtin(namespace).is_none()
            && world.builtins.class(Name::new(self.path)).is_some();
        let is_gem = world.listed.iter().any(|gem| squash(gem.name()) == squash(self.path));
        if is_standard || is_gem || world.is_of_host(namespace) {
            return Some(Weight::Covers);
        }
        // Any gem may add to a framework's namespace, and a plugin or generated code to a library's.
        let is_extensible = match world.kind {
            ProjectKind::Application => world.has_unknown_code && !index.is_own(namespace),
            ProjectKind::Scripts => world.has_unknown_code,
            ProjectKind::Library => {
                world.has_unknown_code
                    || !index.is_own(namespace)
                    || world.has_file_for(name!("::Generators"))
            }
        };
        is_extensible.then_some(Weight::Weakens)
    }

    fn doubt_at_top(self) -> Option<Weight> {
        let (world, name) = (&self.index().world, self.evidence.name);
        // A library counts on its users to have an application, and to load what they use with it.
        let is_library = world.kind == ProjectKind::Library;
        let is_optional = is_library || self.evidence.is_in_test() && !self.is_declared_elsewhere();
        // `::Name` is written for what lies outside the project, or to get past a constant of its own.
        let is_outer = self.within.is_some()
            && (is_library || world.kind == ProjectKind::Scripts && self.is_declared_elsewhere());
        if is_outer
            || self.is_in_own_config()
            || is_library && self.name().starts_with("Application")
            || is_optional && is_named_after_gem(name)
        {
            return Some(Weight::Covers);
        }
        let is_like_gem =
            (self.is_namespace() || words_in(name) < 2) && !self.is_declared_elsewhere();
        (is_like_gem && (is_library || world.has_unknown_code)
            || self.file_runs_with_unknown_code())
        .then_some(Weight::Weakens)
    }

    /// A tool reads the file that is named after it, as `config/spring.rb`, once it is loaded.
    fn is_in_own_config(self) -> bool {
        let path = &self.evidence.model.files.get(self.evidence.file).path;
        let stem = path.strip_prefix("config/").and_then(|it| it.strip_suffix(".rb"));
        stem.is_some_and(|stem| squash(stem) == squash(self.name()))
            && !self.is_declared_elsewhere()
    }

    /// Whether a `::` follows it.
    fn is_namespace(self) -> bool {
        let body = self.evidence.model.files.body(self.finding.body);
        body.exprs().any(|(_, expr)| match *expr {
            Expr::Constant { scope: ConstantScope::Within(scope), .. } => {
                body.span(scope).end == self.finding.span.end
            }
            _ => false,
        })
    }

    fn file_runs_with_unknown_code(self) -> bool {
        let (world, file) =
            (&self.index().world, self.evidence.model.files.get(self.evidence.file));
        let is_loaded = self.evidence.is_in_test()
            || file.path.split('/').any(|it| matches!(it, "app" | "lib" | "config" | "db"));
        // A script that loads nothing is run by some program that has.
        let is_for_other_program = world.kind != ProjectKind::Scripts
            && self.finding.body.is_top_level()
            && !is_loaded
            && file.outline.requires.is_empty();
        is_for_other_program
            || file.outline.features().any(|it| world.unknown_requires.contains(it))
    }

    fn doubts(self) -> impl Iterator<Item = &'a Doubt> {
        self.scopes
            .iter()
            .flat_map(move |&scope| self.index().doubts(Owner::instance(scope), true))
            .map(|it| &it.1)
    }

    /// `include Missing` opens its class, but is no reason to believe in `Missing`.
    fn is_its_own_doubt(self) -> bool {
        let is_its_own = |doubt: &Doubt| match doubt.cause {
            Cause::Ancestor(Some(path)) => path.as_str().split("::").any(|it| it == self.name()),
            _ => false,
        };
        self.doubts().any(is_its_own) && self.doubts().all(|it| is_its_own(it) || !it.covers_all())
    }

    fn doubt_of_open_scopes(self) -> Weight {
        let (index, is_error) = (self.index(), self.name().ends_with("Error"));
        // Such a library's `const_missing` is there for a few constants that it has dropped.
        let is_listed = |it: Name| {
            index.builtin(it).is_some_and(|class| !class.is_of_framework())
                && index.doubts(Owner::singleton(it), true).is_empty()
        };
        let is_unlisted_error = is_error && matches!(*self.scopes, [only] if is_listed(only));
        let is_coined = words_in(self.evidence.name) > 1 && !self.is_in_capitals() && !is_error;
        let is_in_own_class =
            self.scopes.first().is_some_and(|&it| index.is_own(it) || it == name!("Object"));
        // An unread ancestor may lead to one of the project's constants, and a macro hardly does.
        let has_only_macros = self.doubts().next().is_some()
            && self.doubts().all(|it| matches!(it.cause, Cause::Macro(_)));
        let is_new =
            is_coined && is_in_own_class && (has_only_macros || !self.is_declared_elsewhere());
        if is_unlisted_error || is_new { Weight::Weakens } else { Weight::Covers }
    }

    fn doubt_of_closed_scopes(self) -> Option<Weight> {
        let (index, world) = (self.index(), &self.index().world);
        let may_catch = |&scope: &Name| {
            index.dispatch(Owner::singleton(scope), true, name!("const_missing")).uncertain
        };
        let lowercase = Name::new(&self.name().to_lowercase());
        if !self.is_its_own_doubt() && self.scopes.first().is_some_and(may_catch)
            || world.has_unknown_code && self.scopes.iter().any(|&it| world.is_of_host(it))
            || self.doubts().any(|doubt| doubt.singles_out(lowercase))
        {
            return Some(Weight::Covers);
        }
        // An autoloader, or code that computes names, may make a constant for a file or for a key.
        let has_file = world.has_file_for(Name::new(&format!("::{}", self.name())))
            && !self.is_declared_elsewhere();
        let is_computed = index.has_computed_constants()
            && (self.is_in_capitals()
                || self.evidence.is_mentioned()
                || self.starts_with_mention());
        let is_setting = self.is_in_capitals()
            && world.has_unknown_code
            && world.kind != ProjectKind::Application;
        (has_file || is_computed || is_setting).then_some(Weight::Weakens)
    }

    fn starts_with_mention(self) -> bool {
        let mut starts = self.name().match_indices(char::is_uppercase).skip(1);
        starts.any(|(at, _)| self.evidence.model.usage.mentions(Name::new(&self.name()[..at])) > 0)
    }
}

fn words_in(constant: Name) -> usize {
    let starts_word = |pair: &&[u8]| {
        pair[0] == b'_' || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
    };
    1 + constant.as_str().as_bytes().windows(2).filter(starts_word).count()
}

fn is_named_after_gem(constant: Name) -> bool {
    let names = [squash(constant.as_str()), Inflector::default().underscore(constant.as_str())];
    names.iter().any(|it| {
        ListedGem::named(it).or(ListedGem::providing(it)).is_some() || RailsPart::of(it).is_some()
    })
}
