//! Which answers differ between two indexes of the same files.

use std::hash::Hash;
use std::mem::discriminant;
use std::sync::Arc;

use rigor_ruby_syntax::{BodyId, Name, name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::inquiry::Topic;
use super::{BodyRef, Callable, Class, Dispatch, FileId, Index, Members, Owner, Question, Strays};
use crate::spelling;

/// Two indexes whose classes have the same shape, and differ only in what has a name: methods,
/// variables and constants.
pub(crate) struct Difference<'a> {
    old: &'a Index,
    new: &'a Index,
    /// Only questions about these names are worth asking again.
    suspects: FxHashSet<Name>,
    constants: FxHashSet<Name>,
    /// The variables that other owners set than before.
    variables: Vec<Name>,
    /// The bodies that are new or gone, or have other parameters or surroundings.
    pub(crate) resettled: FxHashSet<BodyRef>,
}

impl<'a> Difference<'a> {
    /// `None` if a class, an ancestry or a signature differs, which any answer may rest on.
    pub(crate) fn between(
        old: &'a Index,
        new: &'a Index,
        edited: &FxHashSet<FileId>,
    ) -> Option<Self> {
        let (was, is) = (&old.variables, &new.variables);
        let variables: Vec<_> = unequal(&was.writers, &is.writers).collect();
        let suspects = was.strays.symmetric_difference(&is.strays).chain(&variables).copied();
        let (suspects, (constants, resettled)) = (suspects.collect(), Default::default());
        let mut difference = Self { old, new, suspects, constants, variables, resettled };
        if !Arc::ptr_eq(&old.hierarchy, &new.hierarchy) {
            difference.add_hierarchies(edited)?;
        }
        Some(difference)
    }

    fn add_hierarchies(&mut self, edited: &FxHashSet<FileId>) -> Option<()> {
        let Self { old, new, .. } = *self;
        let Strays { methods, patterns, constants: _, replaced, variables, wild, by_gems } =
            &old.strays;
        let is_alike = old.classes.len() == new.classes.len()
            && (patterns, wild, by_gems)
                == (&new.strays.patterns, &new.strays.wild, &new.strays.by_gems)
            && old.world == new.world
            && old.declared == new.declared
            && old.heirs == new.heirs;
        is_alike.then_some(())?;
        self.resettled.extend(edited.iter().flat_map(|&file| resettled(old, new, file)));
        for (name, class) in &old.classes {
            self.add_class(class, new.classes.get(name)?)?;
        }
        let suspects = &mut self.suspects;
        suspects.extend(methods.symmetric_difference(&new.strays.methods));
        suspects.extend(replaced.symmetric_difference(&new.strays.replaced));
        suspects.extend(variables.symmetric_difference(&new.strays.variables));
        suspects.extend(unequal(&old.definers, &new.definers));
        let accessed: Vec<_> = suspects.iter().flat_map(|&name| variables_behind(name)).collect();
        suspects.extend(accessed);
        let catches = [name!("method_missing"), name!("const_missing")];
        let is_kept = |&name: &Name| {
            let entry = |index: &'a Index, owner| Some(&index.members(owner)?.methods[&name]);
            let kinds = |index, &owner| {
                entry(index, owner).into_iter().flat_map(|it| &it.callables).map(discriminant)
            };
            old.definers(name) == new.definers(name)
                && old.definers(name).iter().all(|owner| kinds(old, owner).eq(kinds(new, owner)))
        };
        catches.iter().all(is_kept).then_some(())
    }

    fn add_class(&mut self, old: &Class, new: &Class) -> Option<()> {
        (old.shape() == new.shape()).then_some(())?;
        self.constants.extend(unequal(&old.constants, &new.constants));
        self.add_members(&old.instance, &new.instance)?;
        self.add_members(&old.singleton, &new.singleton)
    }

    fn add_members(&mut self, old: &Members, new: &Members) -> Option<()> {
        (old.shape() == new.shape()).then_some(())?;
        self.suspects.extend(unequal(&old.methods, &new.methods));
        self.suspects.extend(old.replaced.symmetric_difference(&new.replaced));
        let is_indirect = |callable: &Callable| match callable {
            Callable::Alias(_) => true,
            Callable::Body(body) => self.resettled.contains(body),
            _ => false,
        };
        let indirect = old.methods.iter().filter(|(_, it)| it.callables.iter().any(is_indirect));
        self.suspects.extend(indirect.map(|(name, _)| name));
        for (old, new) in
            [(&old.made_public, &new.made_public), (&old.exposed_variables, &new.exposed_variables)]
        {
            if old != new {
                self.suspects.extend(old.iter().chain(new));
            }
        }
        Some(())
    }

    /// Whether the two may answer it differently.
    pub(crate) fn concerns(&self, &Question { name, topic }: &Question) -> bool {
        let Self { old, new, .. } = self;
        match topic {
            Topic::Constant => self.constants.contains(&name),
            Topic::Variable(owner) => {
                self.is_suspect_variable(name)
                    && old.variable(owner, name) != new.variable(owner, name)
            }
            _ if !self.suspects.contains(&name) => false,
            Topic::Method { class, side, exact } => {
                let owner = Owner { class, side };
                self.differs(old.dispatch(owner, exact, name), new.dispatch(owner, exact, name))
            }
            Topic::Super(owner) => {
                self.differs(old.dispatch_super(owner, name), new.dispatch_super(owner, name))
            }
            Topic::Existence => {
                old.project_defines(name) != new.project_defines(name)
                    || old.is_stray(name) != new.is_stray(name)
            }
        }
    }

    /// Whether a variable that nothing sets is misspelt rests on the names that are like its own.
    fn is_suspect_variable(&self, name: Name) -> bool {
        let stem = |name: Name| name.as_str().trim_start_matches('@');
        self.suspects.contains(&name)
            || self.variables.iter().any(|&other| spelling::edit(stem(name), stem(other)).is_some())
    }

    fn differs(&self, old: &Dispatch, new: &Dispatch) -> bool {
        old != new
            || old.methods.iter().any(|method| {
                matches!(&method.callable, Callable::Body(body) if self.resettled.contains(body))
            })
    }
}

impl Class {
    /// All but its members. It names each field, so that a new one cannot be forgotten.
    fn shape(&self) -> impl PartialEq {
        let Self {
            is_module,
            builtin,
            superclass,
            declared,
            from_gem,
            mixed,
            open_constants,
            private_constants,
            instance: _,
            singleton: _,
            constants: _,
        } = self;
        (
            is_module,
            builtin,
            superclass,
            declared,
            from_gem,
            mixed,
            open_constants,
            private_constants,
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
            methods: _,
            exposed_variables: _,
            made_public: _,
        } = self;
        let flags = [unknown_visibility, answers_anything, optional, is_loose, is_blank_slate];
        (includes, prepends, open, open_variables, replaced_patterns, flags)
    }
}

fn resettled<'a>(old: &'a Index, new: &'a Index, file: FileId) -> impl Iterator<Item = BodyRef> {
    let counts = [old, new].map(|index| index.files[file.0 as usize].outline.bodies.len());
    let setting = |index: &'a Index, body| {
        let context = index.context(body);
        (index.this(body), context.method, context.guarded, &context.interface)
    };
    let bodies = (0..counts[0].max(counts[1]) as u32).map(BodyId);
    bodies.map(move |body| BodyRef { file, body }).filter(move |&body| {
        body.body.index() >= counts[0].min(counts[1])
            || setting(old, body) != setting(new, body)
            || !old.lexical_scopes(body).eq(new.lexical_scopes(body))
    })
}

/// The record member and the instance variable that a method of this name may read or write.
fn variables_behind(method: Name) -> [Name; 2] {
    let stem = method.as_str().trim_end_matches('=');
    [Name::new(stem), Name::new(&format!("@{stem}"))]
}

/// The keys that only one of the maps has, or that they give different values.
fn unequal<'a, K: Copy + Eq + Hash, V: PartialEq>(
    old: &'a FxHashMap<K, V>,
    new: &'a FxHashMap<K, V>,
) -> impl Iterator<Item = K> {
    let changed = old.iter().filter(|&(key, value)| new.get(key) != Some(value));
    changed.map(|(key, _)| key).chain(new.keys().filter(|key| !old.contains_key(key))).copied()
}
