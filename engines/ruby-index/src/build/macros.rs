//! Calls in a class body that may define methods in ways that we do not read.

use std::collections::BTreeSet;

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::hooks::hosts_of;
use crate::calls::all_calls_named;
use crate::dependencies::ProjectKind;
use crate::doubt::{Cause, Doubt, Extent};
use crate::files::Files;
use crate::hierarchy::{Callable, Dispatch, Hierarchy, Method, MethodEntry};
use crate::ids::{FileId, Owner};
use crate::outline::{Definition, Hook, Literal, Macro, NamePattern};

/// How much is known of what a macro makes.
#[derive(Clone, Copy, PartialEq)]
enum Insight {
    /// All: its code is outlined.
    Read,
    /// It is a library's, and so makes that library's names and names built on its arguments.
    Named,
    None,
}

impl Hierarchy {
    /// Casts doubt on the class, unless we can read what the macro does.
    pub(super) fn follow_macro(&mut self, file: FileId, owner: Owner, written: &Macro) {
        let (call, singleton) = (&written.call, Owner::singleton(owner.class));
        let found = self.search(self.chain(singleton), call.name);
        let (cause, file) = (Cause::Macro(call.name), Some(file));
        match self.insight(owner, written, &found) {
            _ if Owner::instance(owner.class).is_universal() => {}
            Insight::Read => {}
            Insight::Named => {
                let is_hidden = |it: &Literal| {
                    matches!(
                        it,
                        Literal::Unknown
                            | Literal::Constant(_)
                            | Literal::Call { .. }
                            | Literal::Interpolated(_)
                    )
                };
                let is_loose =
                    written.within.is_none() && call.arguments.first().is_some_and(is_hidden);
                // `monetize :price_cents` makes `price`.
                let shortened = call
                    .subject_words()
                    .into_iter()
                    .filter_map(|word| Some(word.rsplit_once('_')?.0));
                let extent = Extent::Library {
                    words: call.words().into_iter().chain(shortened).map(Name::new).collect(),
                    is_loose,
                    has_block: call.has_block || written.within.is_some(),
                };
                for side in [owner, singleton] {
                    self.add_doubt(side, Doubt { cause, file, extent: extent.clone() });
                }
            }
            Insight::None => {
                self.answer_anything(owner, cause, file);
                self.answer_anything(singleton, cause, file);
                self.class_mut(owner.class).open_constants.insert(NamePattern::default());
            }
        }
        let is_core = matches!(found.methods.first(), Some(Method { callable: Callable::Builtin(it), .. }) if it.is_core());
        for wrapped in call.symbols().filter(|_| !is_core) {
            self.doubt_if_open(owner, wrapped);
            self.doubt_if_open(singleton, wrapped);
        }
    }

    /// A macro of the project's makes what its callers name. With no such callers, it may make anything.
    pub(super) fn mark_named_by_callers(&mut self, files: &Files) {
        let definitions = files
            .iter()
            .flat_map(|(id, file)| file.outline.definitions.iter().map(move |it| (id, it)));
        let named = definitions.filter_map(|(id, (target, definition))| match definition {
            Definition::NamedByCallers { names, within } => {
                Some((id, self.target(id, *target), names, *within))
            }
            _ => None,
        });
        let named: Vec<_> = named.filter(|it| !self.is_test_patch(it.0, it.1)).collect();
        let macros: FxHashSet<_> = named.iter().map(|it| it.3).collect();
        self.watched_calls.extend(&macros);
        let mut passed: FxHashMap<Name, (BTreeSet<Name>, bool)> = FxHashMap::default();
        for (_, call) in all_calls_named(files, &macros) {
            let (words, has_computed) = passed.entry(call.name).or_default();
            *has_computed |= call.subject_words().is_empty();
            words.extend(
                call.subject_words().iter().map(|word| Name::new(word.trim_start_matches('@'))),
            );
        }
        for (file, owner, names, within) in named {
            match (passed.get(&within).filter(|it| !it.0.is_empty()), owner) {
                (Some((words, has_computed)), Some(owner)) => {
                    let is_loose = *has_computed || self.world.kind == ProjectKind::Library;
                    let extent = match names.is_vague() {
                        true => {
                            Extent::Arguments { words: words.iter().copied().collect(), is_loose }
                        }
                        false => Extent::Names(names.clone()),
                    };
                    self.add_doubt(
                        owner,
                        Doubt { cause: Cause::ComputedNames, file: Some(file), extent },
                    );
                }
                (Some((words, false)), None) => self
                    .unplaced
                    .methods
                    .extend(words.iter().map(|word| names.filled(word.as_str()))),
                _ => self.add_definition(file, owner, &Definition::OpenMethods(names.clone())),
            }
        }
    }

    fn insight(&self, owner: Owner, written: &Macro, found: &Dispatch) -> Insight {
        let name = written.call.name;
        let Some(method) = found.methods.first() else {
            let is_known = self.has_known_source(owner, name);
            let is_anyones = found.uncertain
                || self.world.has_unknown_code
                || self.may_be_on_any_object(name)
                || self.answers_anything(Owner::singleton(owner.class));
            return match written.within {
                _ if self.is_own_macro_of_hosts(owner.class, name) => Insight::Read,
                None if !is_known && is_anyones => Insight::None,
                None if !is_known => Insight::Read,
                _ => Insight::Named,
            };
        };
        match &method.callable {
            Callable::Builtin(method) if !method.is_core() => Insight::Named,
            Callable::Body(body) if self.is_gem(body.file) => Insight::Named,
            Callable::Body(_)
                if method.owner.is_universal()
                    && self.classes.contains_key(&hosts_of(method.owner.class, Hook::Extended)) =>
            {
                Insight::None
            }
            Callable::Opaque
            | Callable::Block(_)
            | Callable::Delegate { .. }
            | Callable::Forward { .. } => Insight::Named,
            _ => Insight::Read,
        }
    }

    /// Whether we can tell whose macro it is, though the class does not seem to have it.
    fn has_known_source(&self, owner: Owner, name: Name) -> bool {
        let links = self.chain(Owner::singleton(owner.class)).iter();
        let mut doubts = links.filter_map(|&it| self.members(it)).flat_map(|it| &it.doubts);
        // A gem that we know nothing of may have chosen the name too, so it takes a way for the
        // known method to reach this class.
        let may_be_coincidence = self.world.has_unknown_code
            && !Owner::instance(owner.class).is_hosts()
            && !self.is_added_by_gem(name)
            && self.modules_defining(name).all(|it| self.is_of_tests(it.class))
            && !doubts
                .clone()
                .any(|it| matches!(it.cause, Cause::Ancestor(_) | Cause::MadeElsewhere));
        !may_be_coincidence && (self.is_defined_by_library(name) || self.project_defines(name))
            || doubts.any(|it| it.singles_out(name))
    }

    /// Whether the project defines the macro, in what is most likely a base class of the hosts.
    fn is_own_macro_of_hosts(&self, class: Name, name: Name) -> bool {
        let is_own = |callable: &Callable| match callable {
            Callable::Body(body) => !self.is_gem(body.file),
            other => matches!(other, Callable::Generated { .. } | Callable::Reader(_)),
        };
        let entries = self.definers(name).iter().filter_map(|&it| self.entry(it, name));
        let mut callables = entries.flat_map(|entry| &entry.callables).peekable();
        self.world.has_framework
            && Owner::instance(class).is_hosts()
            && callables.peek().is_some()
            && callables.all(is_own)
    }

    /// A macro that is given the name of a method, and defines methods, may replace that one.
    fn doubt_if_open(&mut self, owner: Owner, name: Name) {
        let is_open = |link: &Owner| {
            self.members(*link).is_some_and(|it| {
                it.open.matches(name)
                    || it.doubts.iter().any(|it| it.covers_all() || it.singles_out(name))
            })
        };
        if self.defines(owner, name) && self.chain(owner).iter().any(is_open) {
            let entry = MethodEntry {
                callables: smallvec![Callable::Opaque],
                visibility: Visibility::Public,
                tentative: true,
            };
            self.add_method(owner, name, entry);
        }
    }
}
