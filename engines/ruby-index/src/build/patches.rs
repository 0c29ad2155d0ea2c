//! How the outlines of gems and of tests count in the index.
//!
//! A gem's own classes are merged like the project's. What it does to the classes of others is
//! taken with care, since we do not know which of its files are loaded: it can make a name known,
//! but it neither hides a method nor leaves a class open. What a test does to them is known only
//! to other tests.

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::Name;

use crate::doubt::Cause;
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

    /// Whether the file is a test, and the owner is not.
    pub(crate) fn is_test_patch(&self, file: FileId, owner: Option<Owner>) -> bool {
        self.is_test(file) && owner.is_none_or(|it| !self.is_of_tests(it.class))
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

    /// The methods of a module, and those that its hooks give to a host.
    pub(super) fn names_brought_by(&self, module: Option<Owner>) -> Vec<Name> {
        let links = module.into_iter().flat_map(|module| self.links_brought_by(module));
        links.flat_map(|link| self.entries(link)).map(|(name, _)| name).collect()
    }

    /// A native extension adds to the classes of its gem.
    pub(super) fn open_partial_gems(&mut self, files: &Files) {
        let partial = files.of_gems().filter(|(_, file)| file.is_of_partial_gem);
        let mut classes: Vec<_> =
            partial.flat_map(|(id, _)| self.declared_in(id)).map(|(class, _)| class).collect();
        classes.sort_unstable();
        classes.dedup();
        classes.retain(|&class| self.is_from_gem(class));
        classes.into_iter().for_each(|class| self.open_ancestry(class, Cause::MadeElsewhere, None));
    }
}
