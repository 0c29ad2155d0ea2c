//! Calls in a class body that may define methods in ways that we do not read.

use std::rc::Rc;

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::targets::{hosts_of, is_hosts};
use super::{Callable, Entry, Hierarchy, Method, Owner};
use crate::outline::{Definition, Hook, Macro, NamePattern};

/// Ancestries, for the time in which the index is being built but all mixins are in place.
#[derive(Default)]
pub(super) struct Chains(FxHashMap<Owner, Rc<[Owner]>>);

impl Chains {
    pub(super) fn of(&mut self, index: &Hierarchy, owner: Owner) -> Rc<[Owner]> {
        self.0.entry(owner).or_insert_with(|| index.linearize(owner).into()).clone()
    }
}

impl Hierarchy {
    /// Opens each class whose body has such a call.
    pub(super) fn follow_macros(&mut self, chains: &mut Chains) {
        self.for_each_definition(|index, file, owner, definition| {
            if let (Some(owner), Definition::Macro(call)) = (owner, definition)
                && !index.is_gem_patch(file, Some(owner))
                && !index.is_understood(owner.class, call, chains)
            {
                index.follow_macro(owner, call, chains);
            }
        });
    }

    fn follow_macro(&mut self, owner: Owner, call: &Macro, chains: &mut Chains) {
        let (name, singleton) = (call.name, Owner::singleton(owner.class));
        let found = self.search(&chains.of(self, singleton), name);
        let unreadable = match found.methods.first() {
            None if self.is_own_macro_of_hosts(owner.class, name) => false,
            None => found.uncertain || self.world.foreign || self.is_stray(name),
            Some(method) => match &method.callable {
                Callable::Builtin(method) => !method.is_core(),
                Callable::Body(body) if self.is_gem(body.file) => true,
                Callable::Body(_) if method.owner.is_universal() => {
                    self.classes.contains_key(&hosts_of(method.owner.class, Hook::Extended))
                }
                other => matches!(
                    other,
                    Callable::Opaque
                        | Callable::Block(_)
                        | Callable::Delegate { .. }
                        | Callable::Forward { .. }
                ),
            },
        };
        if unreadable && !Owner::instance(owner.class).is_universal() {
            self.open(owner, &NamePattern::default());
            self.open(singleton, &NamePattern::default());
            self.class_mut(owner.class).open_constants.insert(NamePattern::default());
        }
        let is_core = matches!(found.methods.first(), Some(Method { callable: Callable::Builtin(method), .. }) if method.is_core());
        for &wrapped in call.mentions.iter().filter(|_| !is_core) {
            self.doubt_if_open(owner, wrapped, chains);
            self.doubt_if_open(singleton, wrapped, chains);
        }
    }

    /// Whether the project defines the macro, in what is most likely a base class of the hosts.
    fn is_own_macro_of_hosts(&self, class: Name, name: Name) -> bool {
        let is_own = |callable: &Callable| match callable {
            Callable::Body(body) => !self.is_gem(body.file),
            other => matches!(other, Callable::Generated { .. } | Callable::Reader(_)),
        };
        let entries =
            self.definers(name).iter().filter_map(|&it| self.members(it)?.methods.get(&name));
        let mut callables = entries.flat_map(|entry| &entry.callables).peekable();
        self.world.rails.is_some()
            && is_hosts(class)
            && callables.peek().is_some()
            && callables.all(is_own)
    }

    /// A macro that is given the name of a method, and defines methods, may replace that one.
    fn doubt_if_open(&mut self, owner: Owner, name: Name, chains: &mut Chains) {
        let defines =
            self.members(owner).is_some_and(|members| members.methods.contains_key(&name));
        let is_open =
            |link: &Owner| self.members(*link).is_some_and(|members| members.open.matches(name));
        if defines && chains.of(self, owner).iter().any(is_open) {
            let entry = Entry {
                callables: smallvec![Callable::Opaque],
                visibility: Visibility::Public,
                tentative: true,
            };
            self.add_method(owner, name, entry);
        }
    }
}
