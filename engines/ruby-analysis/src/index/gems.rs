//! How the outlines of gems count in the index.
//!
//! A gem's own classes are merged like the project's. What it does to the classes of others is
//! taken with care, since we do not know which of its files are loaded: it can make a name known,
//! but it neither hides a method nor leaves a class open.

use std::sync::Arc;

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::Name;

use super::{FileId, Hierarchy, Owner};
use crate::file::RubyFile;
use crate::outline::{Definition, MethodSource, Outline};

impl Hierarchy {
    pub(crate) fn is_gem(&self, file: FileId) -> bool {
        self.gem_files.contains(&file)
    }

    /// One of the `project`'s files, or a gem's, which is then parsed.
    pub(crate) fn file<'a>(&'a self, project: &'a [Arc<RubyFile>], id: FileId) -> &'a RubyFile {
        match project.get(id.0 as usize) {
            Some(file) => file,
            None => self.world.installed.files()[id.0 as usize - project.len()].whole(),
        }
    }

    /// Those of the project's files, then those of the gems'.
    pub(crate) fn written_outlines(&self) -> impl Iterator<Item = (FileId, &Outline)> {
        (0..self.gem_files.end.0).map(FileId).zip(self.files.iter().map(|it| &*it.outline))
    }

    pub(crate) fn is_from_gem(&self, class: Name) -> bool {
        self.classes.get(&class).is_some_and(|class| class.from_gem)
    }

    /// Whether a gem may give a method of this name to a class that is not its own.
    pub(crate) fn is_added_by_gem(&self, name: Name) -> bool {
        self.strays.by_gems.contains(&name) || self.world.installed.names_method(name)
    }

    /// Whether some ancestor is Rails's or a gem's.
    pub(crate) fn builds_on_library(&self, owner: Owner) -> bool {
        (self.world.rails.is_some() || !self.gem_files.is_empty())
            && self.chain(owner).iter().any(|link| {
                self.is_from_gem(link.class)
                    || self.builtin(link.class).is_some_and(|it| it.is_rails())
            })
    }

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
                && self.builtin(host.class).is_some_and(|class| !class.is_rails())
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
            _ => self.strays.by_gems.extend(patch.methods()),
        }
    }

    /// A module that a gem mixes into a class of others brings its names, and those of its hooks.
    pub(super) fn add_gem_mixin(&mut self, module: Owner) {
        for link in self.links_brought_by(module) {
            let names = self.members(link).into_iter().flat_map(|members| members.methods.keys());
            let names: Vec<_> = names.copied().collect();
            self.strays.by_gems.extend(names);
        }
    }

    /// A native extension adds to the classes of its gem.
    pub(super) fn open_partial_gems(&mut self) {
        let files = (self.gem_files.start.0..).map(FileId).zip(self.world.installed.files());
        let partial = files.filter(|(_, file)| file.is_of_partial_gem);
        let mut classes: Vec<_> =
            partial.flat_map(|(id, _)| self.declared_in(id)).map(|(class, _)| class).collect();
        classes.sort_unstable();
        classes.dedup();
        classes.retain(|&class| self.is_from_gem(class));
        classes.into_iter().for_each(|class| self.open_ancestry(class));
    }
}
