//! Calls in a class body that may define methods in ways that we do not read.

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::Name;
use smallvec::smallvec;

use super::hooks::hosts_of;
use crate::hierarchy::{Callable, Hierarchy, Method, MethodEntry};
use crate::ids::Owner;
use crate::outline::{Hook, NamePattern, WrittenCall};

impl Hierarchy {
    /// Opens the class, unless we can read what the macro does.
    pub(super) fn follow_macro(&mut self, owner: Owner, call: &WrittenCall) {
        let (name, singleton) = (call.name, Owner::singleton(owner.class));
        let found = self.search(self.chain(singleton), name);
        let unreadable = match found.methods.first() {
            None if self.is_own_macro_of_hosts(owner.class, name) => false,
            None => found.uncertain || self.has_unread_code || self.may_be_on_any_object(name),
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
        for wrapped in call.symbols().filter(|_| !is_core) {
            self.doubt_if_open(owner, wrapped);
            self.doubt_if_open(singleton, wrapped);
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
        self.world.has_framework
            && Owner::instance(class).is_hosts()
            && callables.peek().is_some()
            && callables.all(is_own)
    }

    /// A macro that is given the name of a method, and defines methods, may replace that one.
    fn doubt_if_open(&mut self, owner: Owner, name: Name) {
        let defines =
            self.members(owner).is_some_and(|members| members.methods.contains_key(&name));
        let is_open =
            |link: &Owner| self.members(*link).is_some_and(|members| members.open.matches(name));
        if defines && self.chain(owner).iter().any(is_open) {
            let entry = MethodEntry {
                callables: smallvec![Callable::Opaque],
                visibility: Visibility::Public,
                tentative: true,
            };
            self.add_method(owner, name, entry);
        }
    }
}
