//! Opening a class, always for a reason that can be shown.

use rigor_ruby_gems::ListedGem;
use rigor_ruby_syntax::Name;

use crate::dependencies::ProjectKind;
use crate::doubt::{Cause, Doubt, Extent};
use crate::hierarchy::Hierarchy;
use crate::ids::{FileId, Owner};
use crate::outline::NamePattern;

impl Hierarchy {
    pub(super) fn add_doubt(&mut self, owner: Owner, doubt: Doubt) {
        let doubts = &mut self.members_mut(owner).doubts;
        if doubts.last() != Some(&doubt) {
            doubts.push(doubt);
        }
    }

    /// The owner may have any method whose name has this form, in the place of an inherited one too.
    pub(super) fn open(
        &mut self,
        owner: Owner,
        names: &NamePattern,
        cause: Cause,
        file: Option<FileId>,
    ) {
        self.members_mut(owner).open.insert(names.clone());
        self.add_doubt(owner, Doubt { cause, file, extent: Extent::Names(names.clone()) });
    }

    /// The owner acts as if it had a `method_missing`.
    pub(super) fn answer_anything(&mut self, owner: Owner, cause: Cause, file: Option<FileId>) {
        self.members_mut(owner).answers_anything = true;
        self.add_doubt(owner, Doubt::total(cause, file));
    }

    /// The class has ancestors that we have not read.
    pub(super) fn open_ancestry(&mut self, name: Name, cause: Cause, file: Option<FileId>) {
        let path = if let Cause::Ancestor(Some(path)) = cause { path } else { name };
        let doubt = match self.listed_namespace(path, ListedGem::has_open_bases) {
            Some(_) => Doubt::of_library(cause, file, true),
            None => Doubt::total(cause, file),
        };
        for owner in [Owner::instance(name), Owner::singleton(name)] {
            self.members_mut(owner).includes.insert(0, Owner::unknown());
            self.add_doubt(owner, doubt.clone());
        }
        self.class_mut(name).open_constants.insert(NamePattern::default());
    }

    /// Mixes in a module that we have not read. Its hook may well extend the host.
    pub(super) fn mix_unread(
        &mut self,
        file: FileId,
        host: Owner,
        path: Option<Name>,
        prepend: bool,
    ) {
        let (cause, file) = (Cause::Ancestor(path), Some(file));
        let is_open_module = |gem: ListedGem| {
            gem.open_modules().any(|it| path.is_some_and(|path| path.as_str() == it))
        };
        let (module, doubt) = match path
            .and_then(|path| self.listed_namespace(path, is_open_module))
        {
            Some(namespace) => (self.stand_in(namespace), Doubt::of_library(cause, file, false)),
            None => (Owner::unknown(), Doubt::total(cause, file)),
        };
        let (members, singleton) = (self.members_mut(host), Owner::singleton(host.class));
        if prepend { &mut members.prepends } else { &mut members.includes }.push(module);
        self.members_mut(singleton).includes.insert(0, module);
        self.add_doubt(host, doubt.clone());
        self.add_doubt(singleton, doubt);
    }

    /// Mixes in a module that is chosen as the program runs.
    pub(super) fn mix_chosen(&mut self, file: FileId, host: Owner) {
        // A library is handed its users' modules.
        if self.world.kind != ProjectKind::Application {
            return self.mix_unread(file, host, None, false);
        }
        self.ensure(Owner::some_module().class, true);
        for owner in [host, Owner::singleton(host.class)] {
            self.members_mut(owner).includes.push(Owner::some_module());
            self.add_doubt(owner, Doubt::of_any_module(file));
        }
    }

    /// The start of `path`, if the table has all the names that the gems there define.
    fn listed_namespace(&self, path: Name, is_open: impl Fn(ListedGem) -> bool) -> Option<Name> {
        let listed = &self.world.listed;
        let namespace = listed.namespace_of(path.as_str())?;
        let is_complete = !self.world.resembles_unknown(namespace)
            && !listed.with_constant(namespace).iter().any(|&gem| is_open(gem));
        is_complete.then(|| Name::new(namespace))
    }

    /// A made-up module that stands for any of those in a namespace of listed gems.
    fn stand_in(&mut self, namespace: Name) -> Owner {
        let name = self.ensure(Name::new(&format!("{namespace}::<Listed>")), true);
        let class = self.class_mut(name);
        class.instance.listed_as = Some(namespace);
        class.open_constants.insert(NamePattern::default());
        Owner::instance(name)
    }
}
