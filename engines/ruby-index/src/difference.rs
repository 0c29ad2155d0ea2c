//! Which answers differ between the indexes before and after an edit.

use std::hash::Hash;
use std::mem::discriminant;
use std::sync::Arc;

use rayon::prelude::*;
use rigor_ruby_syntax::{Memo, Name, name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bit_set::BitSet;
use crate::hierarchy::{Callable, Class, Dispatch, Members, Unplaced};
use crate::ids::{BodyRef, Owner};
use crate::index::Index;
use crate::inquiry::{Question, Topic};
use crate::shared::Shared;

const CLASSES_PER_JOB: usize = 256;

/// A class's name, with what it was and what it is.
type ClassVersions<'a> = (Name, Option<&'a Shared<Class>>, Option<&'a Shared<Class>>);

/// Two indexes, and where to look for a question that they answer differently.
pub struct Difference<'a> {
    old: &'a Index,
    new: &'a Index,
    /// The methods and variables that some class has gained, lost or changed.
    suspects: FxHashSet<Name>,
    constants: FxHashSet<Name>,
    /// Each alias of an inherited method, with the name that it stands for.
    aliases: Vec<(Name, Name)>,
    /// The classes that are new or gone, or of which some ancestor has another shape.
    reshaped: FxHashSet<Name>,
    /// Those, and their ancestors.
    related: FxHashSet<Name>,
    /// All these names, by their ids.
    any: BitSet,
    /// The links that an owner's family has gained or lost. `None` if it differs in more than those.
    moved_links: Memo<Owner, Option<FxHashSet<Owner>>>,
    /// The bodies that are gone, or have other parameters or surroundings.
    pub resettled: FxHashSet<BodyRef>,
}

impl<'a> Difference<'a> {
    /// `None` if any answer may differ: a signature, a library or what all objects inherit does.
    pub fn between(old: &'a Index, new: &'a Index) -> Option<Self> {
        let (was, is) = (&old.variables, &new.variables);
        let variables: Vec<_> = unequal(&was.writers, &is.writers).collect();
        let unplaced = was.unplaced.symmetric_difference(&is.unplaced).chain(&variables);
        let unplaced = unplaced.chain(was.of_tests.symmetric_difference(&is.of_tests)).copied();
        let suspects =
            unplaced.chain(unequal(&was.of_loose_modules, &is.of_loose_modules)).collect();
        let (constants, aliases, reshaped, related, moved_links, any, resettled) =
            Default::default();
        let mut difference = Self {
            old,
            new,
            suspects,
            constants,
            aliases,
            reshaped,
            related,
            moved_links,
            any,
            resettled,
        };
        if !Arc::ptr_eq(&old.hierarchy, &new.hierarchy) {
            difference.add_hierarchies()?;
        }
        let Self { suspects, constants, reshaped, related, .. } = &difference;
        let names = [suspects, constants, reshaped, related].into_iter().flatten();
        difference.any = names.map(|name| name.id() as usize).collect();
        Some(difference)
    }

    fn add_hierarchies(&mut self) -> Option<()> {
        let Self { old, new, .. } = *self;
        let Unplaced {
            methods,
            patterns,
            constants: _,
            replaced,
            variables,
            by_gems,
            by_tests: _,
            has_computed_names: _,
            has_computed_constants: _,
            has_computed_mixins: _,
        } = &*old.unplaced;
        let is_alike = (patterns, by_gems) == (&new.unplaced.patterns, &new.unplaced.by_gems)
            && old.world.infers_like(&new.world)
            && old.declared == new.declared;
        is_alike.then_some(())?;
        let classes: Vec<_> = pairs(&old.classes, &new.classes).collect();
        self.add_shapes(&classes)?;
        self.add_bodies();
        self.add_members(&classes);
        let suspects = &mut self.suspects;
        suspects.extend(methods.symmetric_difference(&new.unplaced.methods));
        suspects.extend(replaced.symmetric_difference(&new.unplaced.replaced));
        suspects.extend(variables.symmetric_difference(&new.unplaced.variables));
        while let Some(&(alias, _)) = self
            .aliases
            .iter()
            .find(|(alias, original)| suspects.contains(original) && !suspects.contains(alias))
        {
            suspects.insert(alias);
        }
        let accessed: Vec<_> =
            suspects.iter().flat_map(|&name| variables_behind(name)).flatten().collect();
        suspects.extend(accessed);
        Some(())
    }

    fn add_shapes(&mut self, classes: &[ClassVersions<'_>]) -> Option<()> {
        let Self { old, new, .. } = *self;
        let of_every_class = old.chain(Owner::singleton(name!("Object")));
        let changed: FxHashSet<_> = classes
            .par_iter()
            .with_min_len(CLASSES_PER_JOB)
            .filter(|&&(_, was, is)| {
                !are_shared(was, is) && was.map(|it| it.shape()) != is.map(|it| it.shape())
            })
            .map(|&(name, ..)| name)
            .collect();
        if of_every_class.iter().any(|link| changed.contains(&link.class)) {
            return None;
        }
        // The lists of heirs leave out a test's subclasses, so all chains are searched.
        let searched = if changed.is_empty() { &[] } else { classes };
        let reshaped =
            searched.par_iter().with_min_len(CLASSES_PER_JOB).flat_map_iter(|&(name, was, is)| {
                let indexes = was.map(|_| old).into_iter().chain(is.map(|_| new));
                let chains = indexes.flat_map(move |index| {
                    [Owner::instance(name), Owner::singleton(name)]
                        .map(|it| (name, index.chain(it)))
                });
                chains.filter(|(_, chain)| chain.iter().any(|link| changed.contains(&link.class)))
            });
        for (name, chain) in reshaped.collect::<Vec<_>>() {
            self.reshaped.insert(name);
            self.related.extend(chain.iter().map(|link| link.class));
        }
        // A module function, too, makes an heir.
        if !old.heirs.is_copy_of(&new.heirs) {
            self.related.extend(unequal(&old.heirs, &new.heirs).map(|owner| owner.class));
        }
        // A built-in class is listed as nobody's heir unless the project reopens it.
        let is_builtin = |class: &Name| old.world.builtins.class(*class).is_some();
        (!self.reshaped.iter().any(is_builtin)).then_some(())
    }

    fn add_bodies(&mut self) {
        let Self { old, new, .. } = *self;
        for &file in old.order.iter() {
            let (was, is) = (old.placed(file), new.files[file.index()].as_ref());
            let is_reshaped =
                |it: &Option<Owner>| it.is_some_and(|it| self.reshaped.contains(&it.class));
            let is_same = is.is_some_and(|is| {
                Arc::ptr_eq(&was.outline, &is.outline) && was.targets == is.targets
            });
            if is_same && (self.reshaped.is_empty() || !was.targets.iter().any(is_reshaped)) {
                continue;
            }
            let setting = |index: &'a Index, body| {
                let context = index.context(body);
                (index.this(body), context.method, context.guarded, &context.interface)
            };
            let is_resettled = |&body: &BodyRef| {
                is.is_none_or(|is| is.numbering.position(body.number).is_none())
                    || setting(old, body) != setting(new, body)
                    || !old.constant_scopes(body).eq(new.constant_scopes(body))
                    || old.constant_scopes(body).any(|scope| is_reshaped(&scope))
            };
            let bodies = was.numbering.numbers().iter().map(|&number| BodyRef { file, number });
            let resettled: Vec<_> = bodies.filter(is_resettled).collect();
            self.resettled.extend(resettled);
        }
    }

    fn add_members(&mut self, classes: &[ClassVersions<'_>]) {
        let blank = Class::new(false, None);
        let compared = classes.par_chunks(CLASSES_PER_JOB).map(|classes| {
            let mut changes = MemberChanges::default();
            for (_, was, is) in classes {
                let (was, is) = (was.unwrap_or(&blank), is.unwrap_or(&blank));
                changes.constants.extend(unequal(&was.constants, &is.constants));
                changes.add_table(&was.instance, &is.instance, &self.resettled);
                changes.add_table(&was.singleton, &is.singleton, &self.resettled);
            }
            changes
        });
        for changes in compared.collect::<Vec<_>>() {
            self.suspects.extend(changes.suspects);
            self.constants.extend(changes.constants);
            self.aliases.extend(changes.aliases);
        }
    }

    /// Whether the two may answer it differently.
    #[inline]
    pub fn concerns(&self, question: &Question) -> bool {
        let has = |name: Name| self.any.contains(name.id() as usize);
        let may_differ = match question.topic {
            Topic::Method { class, .. } | Topic::Super(Owner { class, .. }) => has(class),
            Topic::Variable(_) => !self.related.is_empty(),
            Topic::Tag(_) => true,
            Topic::Existence | Topic::Constant | Topic::Ancestry | Topic::Heirs => false,
        };
        (may_differ || has(question.name)) && self.answers_differ(*question)
    }

    fn answers_differ(&self, Question { name, topic }: Question) -> bool {
        let Self { old, new, .. } = self;
        let is_suspect =
            |class: Name| self.suspects.contains(&name) || self.related.contains(&class);
        match topic {
            Topic::Ancestry => self.reshaped.contains(&name),
            Topic::Heirs => self.related.contains(&name),
            Topic::Constant => self.constants.contains(&name),
            Topic::Tag(scope) => old.tag(scope, name) != new.tag(scope, name),
            Topic::Variable(owner) => {
                (is_suspect(owner.class)
                    || !self.related.is_empty() && new.lenders(owner).next().is_some())
                    && old.variable(owner, name) != new.variable(owner, name)
            }
            Topic::Method { class, side, exact } => {
                let owner = Owner { class, side };
                let asks_heirs = !exact && !owner.is_universal() && self.related.contains(&class);
                (self.suspects.contains(&name)
                    || self.reshaped.contains(&class)
                    || asks_heirs && self.heirs_may_differ_in(owner, name))
                    && self
                        .differs(old.dispatch(owner, exact, name), new.dispatch(owner, exact, name))
            }
            Topic::Super(owner) => {
                is_suspect(owner.class)
                    && self
                        .differs(old.dispatch_super(owner, name), new.dispatch_super(owner, name))
            }
            Topic::Existence => {
                self.suspects.contains(&name)
                    && (old.project_defines(name) != new.project_defines(name)
                        || old.may_be_on_any_object(name) != new.may_be_on_any_object(name))
            }
        }
    }

    /// Whether the owner's heirs may answer otherwise to a name that no class has gained or lost.
    fn heirs_may_differ_in(&self, owner: Owner, name: Name) -> bool {
        let moved = self.moved_links.get_ref(owner, || {
            let (was, is) = (self.old.family(owner), self.new.family(owner));
            let is_alike = (&was.builtins, &was.open, was.links.is_empty())
                == (&is.builtins, &is.open, is.links.is_empty())
                && is.builtins.iter().all(|it| was.ahead.contains(it) == is.ahead.contains(it));
            let links = was.links.symmetric_difference(&is.links);
            is_alike
                .then(|| links.chain(was.ahead.symmetric_difference(&is.ahead)).copied().collect())
        });
        moved.as_ref().is_none_or(|moved| {
            self.new
                .definers(name)
                .iter()
                .any(|it| moved.contains(it) || self.reshaped.contains(&it.class))
        })
    }

    fn differs(&self, old: &Dispatch, new: &Dispatch) -> bool {
        old != new
            || old.methods.iter().any(|method| {
                matches!(&method.callable, Callable::Body(body) if self.resettled.contains(body))
            })
    }
}

/// What some classes add to the fields of a [`Difference`] that have these names.
#[derive(Default)]
struct MemberChanges {
    suspects: Vec<Name>,
    constants: Vec<Name>,
    aliases: Vec<(Name, Name)>,
}

impl MemberChanges {
    fn add_table(&mut self, old: &Members, new: &Members, resettled: &FxHashSet<BodyRef>) {
        self.suspects.extend(unequal(old.methods.unwatched(), new.methods.unwatched()));
        self.suspects.extend(old.replaced.symmetric_difference(&new.replaced));
        for (&name, entry) in old.methods.unwatched() {
            for callable in &entry.callables {
                match callable {
                    &Callable::Alias(original) => self.aliases.push((name, original)),
                    Callable::Body(body) if resettled.contains(body) => self.suspects.push(name),
                    _ => {}
                }
            }
        }
        for (old, new) in
            [(&old.made_public, &new.made_public), (&old.exposed_variables, &new.exposed_variables)]
        {
            if old != new {
                self.suspects.extend(old.iter().chain(new));
            }
        }
    }
}

impl Class {
    /// All but its methods and constants. It names each field, so that a new one cannot be forgotten.
    fn shape(&self) -> impl PartialEq {
        let Self {
            is_module,
            builtin,
            superclass,
            declared,
            from_gem,
            in_tests,
            outside_tests,
            mixed,
            open_constants,
            private_constants,
            instance,
            singleton,
            constants: _,
            in_main_code: _,
            shadowed_in: _,
        } = self;
        (
            is_module,
            builtin,
            superclass,
            [declared, from_gem, in_tests, outside_tests],
            mixed,
            open_constants,
            private_constants,
            [instance, singleton].map(Members::shape),
        )
    }
}

impl Members {
    fn shape(&self) -> impl PartialEq {
        let Self {
            includes,
            prepends,
            open,
            open_variables,
            unknown_visibility,
            answers_anything,
            optional,
            is_loose,
            is_blank_slate,
            replaced_patterns,
            replaced: _,
            listed_as: _,
            lenders,
            doubts: _,
            methods,
            exposed_variables: _,
            made_public: _,
        } = self;
        let flags = [unknown_visibility, answers_anything, optional, is_loose, is_blank_slate];
        let catchers = [name!("method_missing"), name!("const_missing")].map(|name| {
            methods
                .unwatched()
                .get(&name)
                .map(|it| it.callables.iter().map(discriminant).collect::<Vec<_>>())
        });
        (includes, prepends, open, open_variables, replaced_patterns, lenders, flags, catchers)
    }
}

/// The record member and the instance variable that a method of this name may read or write.
fn variables_behind(method: Name) -> [Option<Name>; 2] {
    let stem = method.as_str().trim_end_matches('=');
    [Name::existing(stem), Name::existing(&format!("@{stem}"))]
}

fn are_shared<T>(old: Option<&Shared<T>>, new: Option<&Shared<T>>) -> bool {
    old.zip(new).is_some_and(|(old, new)| old.is_copy_of(new))
}

/// Each key of either map, with its value in both.
fn pairs<'a, K: Copy + Eq + Hash, V>(
    old: &'a FxHashMap<K, V>,
    new: &'a FxHashMap<K, V>,
) -> impl Iterator<Item = (K, Option<&'a V>, Option<&'a V>)> {
    let added = new.iter().filter(|(key, _)| !old.contains_key(key));
    let kept = old.iter().map(|(key, value)| (*key, Some(value), new.get(key)));
    kept.chain(added.map(|(key, value)| (*key, None, Some(value))))
}

/// The keys that only one of the maps has, or that they give different values.
fn unequal<'a, K: Copy + Eq + Hash, V: PartialEq>(
    old: &'a FxHashMap<K, V>,
    new: &'a FxHashMap<K, V>,
) -> impl Iterator<Item = K> {
    pairs(old, new).filter(|(_, was, is)| was != is).map(|(key, ..)| key)
}
