//! Which doubts bear on a call.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};

use super::{Callable, Hierarchy};
use crate::doubt::{Absence, Cause, Doubt, DoubtedNames, Familiarity, Weight};
use crate::files::Files;
use crate::ids::{FileId, Owner};
use crate::naming::words_of;

impl Hierarchy {
    /// The doubts of all the classes in which a receiver may find its methods, each with its owner.
    pub fn doubts(&self, owner: Owner, exact: bool) -> &[(Owner, Doubt)] {
        self.caches.doubts.get_ref((owner, exact), || {
            let mut links = self.full_chain(owner).into_owned();
            let inherited = links.len();
            if !exact {
                links.extend(&self.family(owner).links);
                links[inherited..].sort_unstable();
            }
            let mut doubts = Vec::new();
            for &link in links.iter().filter(|&&link| link != Owner::unknown()) {
                doubts.extend(self.own_doubts(link).map(|doubt| (link, doubt)));
            }
            let explains_unknown = |(_, doubt): &(Owner, Doubt)| {
                matches!(doubt.cause, Cause::Ancestor(_) | Cause::MadeElsewhere)
            };
            if links[..inherited].contains(&Owner::unknown())
                && !doubts.iter().any(explains_unknown)
            {
                doubts.push((owner, Doubt::total(Cause::Ancestor(None), None)));
            }
            if !exact && self.is_mixed_in_blindly(owner) {
                doubts.push((owner, Doubt::of_library(Cause::UnknownHosts, None, true)));
            }
            if !exact && self.has_unlisted_heirs(owner) {
                doubts.push((owner, Doubt::total(Cause::Unlisted, None)));
            }
            doubts.into()
        })
    }

    fn own_doubts(&self, owner: Owner) -> impl Iterator<Item = Doubt> {
        let members = self.members(owner);
        let catcher = self.entry(owner, name!("method_missing")).map(|it| {
            let file = it.callables.iter().find_map(|callable| match callable {
                Callable::Body(body) => Some(body.file),
                _ => None,
            });
            Doubt::total(Cause::MethodMissing, file)
        });
        let unlisted = self.is_unlisted(owner).then(|| Doubt::total(Cause::Unlisted, None));
        members.into_iter().flat_map(|it| it.doubts.iter().cloned()).chain(catcher).chain(unlisted)
    }

    /// How far the receiver's own doubts, at most, explain that it seems to lack a method.
    pub fn doubt_on(
        &self,
        files: &Files,
        owner: Owner,
        exact: bool,
        absence: Absence,
    ) -> Option<Weight> {
        let Absence { name, is_mentioned, symbol_in } = absence;
        let doubts = self.doubts(owner, exact);
        if !exact && self.builtin(owner.class).is_some() && self.dispatch(owner, exact, name).open {
            return Some(Weight::Covers);
        }
        let is_of_library = !doubts.is_empty() && self.is_defined_by_library(name);
        let of_module =
            self.definers(name).iter().any(|it| self.is_module(it.class) || it.is_hosts());
        let weigh = |(holder, doubt): &(Owner, Doubt)| {
            let is_named_beside = doubt.reaches_through_file()
                && doubt.file.and_then(|it| files.own(it)).is_some_and(|it| {
                    it.vocabulary.mentions(name) > u32::from(doubt.file == symbol_in)
                });
            let of_library = is_of_library && self.may_bring(doubt.cause, name);
            let weight = doubt.weight(name, Familiarity { of_library, of_module, is_mentioned });
            // A macro of which nothing is known is more likely to make a few methods than this one.
            let is_of_unknown_macro = doubt.covers_all() && matches!(doubt.cause, Cause::Macro(_));
            // Code that all subclasses share seldom counts on what one of them may have.
            let is_shared = || !self.is_mixin(owner) || self.direct_hosts(owner).len() >= 2;
            let is_of_heir = doubt.covers_all()
                && !self.chain(owner).contains(holder)
                && !is_of_library
                && is_shared();
            let weight = if is_of_heir || is_of_unknown_macro {
                weight.min(Some(Weight::Weakens))
            } else {
                weight
            };
            weight.max(is_named_beside.then_some(Weight::Covers))
        };
        let is_removed_at_times = doubts.is_empty() && self.dispatch(owner, exact, name).uncertain;
        doubts.iter().filter_map(weigh).max().or(is_removed_at_times.then_some(Weight::Covers))
    }

    /// Whether a name that some library defines may be one of the library behind this cause.
    fn may_bring(&self, cause: Cause, name: Name) -> bool {
        let listed = &self.world.listed;
        let is_in_table = match cause {
            Cause::Macro(called) if !self.world.builtins.defines(called) => {
                listed.define_beside(called, name)
            }
            Cause::Ancestor(Some(path)) => listed.define_for_ancestor(path, name),
            _ => None,
        };
        is_in_table.unwrap_or(true)
            || self.world.builtins.defines(name)
            || self.definers(name).iter().any(|it| self.is_from_gem(it.class))
    }

    pub fn has_method_missing(&self, owner: Owner) -> bool {
        self.doubts(owner, false)
            .iter()
            .any(|(_, it)| matches!(it.cause, Cause::MethodMissing | Cause::Unlisted))
    }

    /// How far it is likely that a gem gives this method to the owner in particular.
    pub fn doubt_of_patch(&self, owner: Owner, name: Name) -> Option<Weight> {
        let related = std::iter::once(&owner)
            .chain(self.direct_hosts(owner))
            .chain(self.lenders(owner).flatten());
        let links: Vec<_> = related.flat_map(|&it| self.chain(it)).collect();
        let has_unseen_ancestors = links.contains(&&Owner::unknown())
            || self.is_mixin(owner) && self.known_hosts(owner).is_none();
        let is_ancestor = |namespace| {
            links.iter().any(|it| it.class.as_str().split("::").next() == Some(namespace))
        };
        if self.unplaced.by_gems.contains(&name) || self.world.installed.names_method(name) {
            return Some(Weight::Covers);
        }
        // The table has under `Object` all that it could not place, and a name that other classes have too is seldom given to every object.
        let is_common = self.project_defines(name) || self.world.builtins.defines(name);
        let weigh = |namespace| match namespace {
            _ if has_unseen_ancestors => Some(Weight::Covers),
            "Object" if is_common && owner != Owner::main() => Some(Weight::Weakens),
            _ => (namespace == "Object" || is_ancestor(namespace)).then_some(Weight::Covers),
        };
        self.world.listed.namespaces_patched_with(name).filter_map(weigh).max()
    }

    pub fn is_patched_on(&self, owner: Owner, name: Name) -> bool {
        self.doubt_of_patch(owner, name).is_some()
    }

    /// Whether any class has a doubt that is about names such as this.
    pub fn is_doubted_anywhere(&self, name: Name) -> bool {
        let all = self.caches.doubted_names.get_or_init(|| {
            let mut names = DoubtedNames::default();
            let members = self.classes.values().flat_map(|it| [&it.instance, &it.singleton]);
            members.flat_map(|it| &it.doubts).for_each(|doubt| names.add(doubt));
            names
        });
        all.contains(name)
    }

    /// Whether code that we cannot identify may have given the method to any object at all.
    pub fn may_be_given_blindly(&self, name: Name, is_mentioned: bool) -> bool {
        self.unplaced.has_computed_names && is_mentioned
            || self.unplaced.has_computed_mixins && self.is_defined_by_module(name)
    }

    pub(crate) fn is_defined_by_module(&self, name: Name) -> bool {
        self.modules_defining(name).next().is_some()
    }

    pub(crate) fn modules_defining(&self, name: Name) -> impl Iterator<Item = Owner> {
        let definers = self.definers(name).iter().copied();
        definers
            .filter(|it| it.side == Side::Instance && self.is_module(it.class) && !it.is_made_up())
    }

    /// Whether a name has several words, of which one is the project's and no library's. Code that
    /// we know nothing of is then unlikely to define it.
    pub fn is_coined(&self, name: Name) -> bool {
        let own = self.method_caches.own_words.get_or_init(|| {
            let is_own = |owners: &[Owner]| {
                owners.iter().any(|it| !self.is_from_gem(it.class) && !self.is_of_tests(it.class))
            };
            self.definers
                .all(&self.watch)
                .filter(|it| is_own(it.1))
                .flat_map(|it| words_of(it.0.as_str()))
                .collect()
        });
        let is_particular = |word| {
            own.contains(word)
                && !self.world.builtins.has_word(word)
                && !self.world.resembles_unknown(word)
        };
        words_of(name.as_str()).count() > 1 && words_of(name.as_str()).any(is_particular)
    }

    /// Whether this file has a class of its own under the name of one of the project's.
    pub fn is_shadowed_in(&self, class: Name, file: FileId) -> bool {
        self.classes.get(&class).is_some_and(|it| it.shadowed_in.contains(&file))
    }

    /// Whether constants with computed names go into scopes that we cannot identify.
    pub fn has_computed_constants(&self) -> bool {
        self.unplaced.has_computed_constants
    }
}
