//! How the outlines of gems count in the index.
//!
//! A gem's own classes are merged like the project's. What it does to the classes of others is
//! taken with care, since we do not know which of its files are loaded: it can make a name known,
//! but it neither hides a method nor leaves a class open.

use rigor_ruby_signatures::Visibility;

use crate::files::Files;
use crate::hierarchy::Hierarchy;
use crate::ids::{FileId, Owner};
use crate::outline::{Definition, MethodSource};

impl Hierarchy {
    /// Whether the file is a gem's, and the owner is not.
    pub(super) fn is_gem_patch(&self, file: FileId, owner: Option<Owner>) -> bool {
        self.is_gem(file)
            && owner.is_none_or(|it| {
                it.class == Owner::main().class || self.builtin(it.class).is_some()
            })
    }

    /// Through any other host, one `method_missing` would leave all objects or all models open.
    pub(super) fn takes_gem_mixins(&self, host: Option<Owner>) -> bool {
        host.is_some_and(|host| {
            !Owner::instance(host.class).is_universal()
                && self.builtin(host.class).is_some_and(|class| !class.is_of_framework())
        })
    }

    pub(super) fn add_gem_patch(&mut self, file: FileId, owner: Option<Owner>, patch: &Definition) {
        match (owner, patch) {
            (_, Definition::Autoload(_)) => self.add_definition(file, owner, patch),
            (Some(owner), &Definition::Method { name, ref source, .. })
                if *source != MethodSource::Undefined
                    && self.takes_gem_mixins(Some(owner))
                    && !self.builtins().defines_method_named(name.as_str()) =>
            {
                let (source, visibility) = (source.clone(), Visibility::Public);
                let method = Definition::Method { name, source, visibility, tentative: true };
                self.add_definition(file, Some(owner), &method);
            }
            _ => self.unplaced.by_gems.extend(patch.method()),
        }
    }

    /// A module that a gem mixes into a class of others brings its names, and those of its hooks.
    pub(super) fn add_gem_mixin(&mut self, module: Owner) {
        for link in self.links_brought_by(module) {
            let names = self.members(link).into_iter().flat_map(|members| members.methods.keys());
            let names: Vec<_> = names.copied().collect();
            self.unplaced.by_gems.extend(names);
        }
    }

    /// A native extension adds to the classes of its gem.
    pub(super) fn open_partial_gems(&mut self, files: &Files) {
        let partial = files.of_gems().filter(|(_, file)| file.is_of_partial_gem);
        let mut classes: Vec<_> =
            partial.flat_map(|(id, _)| self.declared_in(id)).map(|(class, _)| class).collect();
        classes.sort_unstable();
        classes.dedup();
        classes.retain(|&class| self.is_from_gem(class));
        classes.into_iter().for_each(|class| self.open_ancestry(class));
    }
}
