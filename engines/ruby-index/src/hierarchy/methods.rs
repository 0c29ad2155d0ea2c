//! Which methods a call may reach.

use std::borrow::Cow;

use rigor_ruby_signatures::{self as builtin, Side, Visibility};
use rigor_ruby_syntax::{Name, name};
use rustc_hash::FxHashSet;

use super::class::Members;
use super::dispatch::{Callable, Dispatch, Method};
use super::model::Hierarchy;
use crate::ids::Owner;

const MAX_ALIAS_HOPS: usize = 8;

impl Hierarchy {
    /// With `exact` false, the receiver may be of any class below `owner`.
    pub fn dispatch(&self, owner: Owner, exact: bool, name: Name) -> &Dispatch {
        self.method_caches.dispatches.get_ref((owner, exact, name), || {
            let chain = self.full_chain(owner);
            let mut dispatch = self.search(&chain, name);
            dispatch.open = self.catches_all(owner);
            if owner == Owner::main()
                && let Some(method) = self.builtins().main_method(name.as_str())
            {
                let callable = Callable::Builtin(method);
                dispatch.methods.push(Method {
                    owner,
                    name,
                    visibility: Visibility::Public,
                    callable,
                });
            }
            if !exact {
                self.add_overrides(owner, name, &mut dispatch);
            }
            dispatch
        })
    }

    /// The built-in methods that a call reaches on instances of these classes.
    pub fn builtins_named(
        &self,
        classes: &[&str],
        name: Name,
    ) -> impl Iterator<Item = builtin::Method> {
        let owners = classes.iter().map(|class| Owner::instance(Name::new(class)));
        let methods = owners.flat_map(move |owner| &self.dispatch(owner, true, name).methods);
        methods.filter_map(|method| match method.callable {
            Callable::Builtin(method) => Some(method),
            _ => None,
        })
    }

    /// What `super` reaches from the method `name` of `owner`.
    pub fn dispatch_super(&self, owner: Owner, name: Name) -> &Dispatch {
        self.method_caches.supers.get_ref((owner, name), || self.search_above(owner, name))
    }

    fn search_above(&self, owner: Owner, name: Name) -> Dispatch {
        let owner = if owner == Owner::main() { Owner::instance(name!("Object")) } else { owner };
        let after = |receiver: Owner| {
            let chain = self.chain(receiver);
            let start =
                chain.iter().position(|&link| link == owner).map_or(chain.len(), |at| at + 1);
            self.search(&chain[start..], name)
        };
        let mut dispatch = after(owner);
        if owner.side == Side::Instance && self.is_module(owner.class) {
            // What comes after a module is up to each host, and some are outside the project.
            dispatch.uncertain = true;
            let mut tails = FxHashSet::default();
            let tail = |host| self.chain(host).split(|&link| link == owner).nth(1);
            for &host in self.heirs(owner).iter().filter(|&&host| tails.insert(tail(host))) {
                for method in after(host).methods {
                    if !dispatch.methods.iter().any(|known| known.callable == method.callable) {
                        dispatch.methods.push(method);
                    }
                }
            }
        }
        dispatch.open = self.catches_all(owner);
        dispatch
    }

    /// A module's instances are objects too, though its own ancestry does not say so.
    pub(super) fn full_chain(&self, owner: Owner) -> Cow<'_, [Owner]> {
        let mut chain = Cow::Borrowed(self.chain(owner));
        if owner.side == Side::Instance && self.is_module(owner.class) {
            chain.to_mut().extend(self.chain(Owner::instance(name!("Object"))).iter());
        }
        chain
    }

    pub fn search(&self, chain: &[Owner], name: Name) -> Dispatch {
        let mut dispatch = Dispatch::default();
        self.search_into(chain, name, 0, &mut dispatch);
        dispatch
    }

    fn search_into(&self, chain: &[Owner], name: Name, hops: usize, dispatch: &mut Dispatch) {
        let (mut visibility, mut is_behind_unknown) = (None, false);
        for position in 0..chain.len() {
            is_behind_unknown |= chain[position] == Owner::unknown();
            if self.search_link(&chain[position..], name, hops, &mut visibility, dispatch) {
                break;
            }
        }
        // A gem that wraps a framework's method keeps to what that takes and returns.
        let is_of_framework = |method: &Method| match method.callable {
            Callable::Builtin(builtin) => builtin.is_of_framework() && !method.owner.is_universal(),
            Callable::Generated { .. } => true,
            _ => false,
        };
        dispatch.uncertain |=
            is_behind_unknown && !dispatch.methods.last().is_some_and(is_of_framework);
    }

    /// Adds what the first of `chain` defines, and says whether that hides the rest.
    fn search_link(
        &self,
        chain: &[Owner],
        name: Name,
        hops: usize,
        visibility: &mut Option<Visibility>,
        dispatch: &mut Dispatch,
    ) -> bool {
        let owner = chain[0];
        let members = self.members(owner);
        let entry = members.and_then(|members| members.methods.get(name, &self.watch));
        if members.is_some_and(|members| {
            members.unknown_visibility || members.made_public.contains(&name)
        }) {
            *visibility = Some(Visibility::Public);
        }
        let mut hides = false;
        if let Some(entry) = entry {
            let own_visibility = visibility.unwrap_or(entry.visibility);
            if entry.callables.is_empty() {
                *visibility = Some(own_visibility);
            }
            hides = !entry.tentative
                && (chain.len() == 1 || members.is_none_or(|members| !members.optional));
            for callable in &entry.callables {
                let callable = match *callable {
                    Callable::Undefined => {
                        dispatch.uncertain |= entry.tentative;
                        continue;
                    }
                    Callable::Alias(old) => {
                        self.follow_alias(chain, old, hops, own_visibility, dispatch);
                        continue;
                    }
                    _ => callable.clone(),
                };
                dispatch.methods.push(Method { owner, name, visibility: own_visibility, callable });
            }
        }
        let builtin_class = self.builtin(owner.class);
        let builtin = builtin_class.and_then(|class| {
            Some((class, *self.world.builtins.methods(class, owner.side).get(&name)?))
        });
        // A core method works until the patch is loaded; a library that the project defines is the project.
        if let Some((class, method)) = builtin.filter(|(_, method)| !hides || method.is_core()) {
            let loaded = method.is_core()
                || self.world.loaded.method(class, owner.side, name.as_str()).is_some();
            if !method.is_undefined() {
                // Unless its library is loaded, it says only that such a call may be answered.
                let (callable, visibility) = if loaded || !class.is_core() {
                    (Callable::Builtin(method), visibility.unwrap_or(method.visibility()))
                } else {
                    (Callable::Opaque, Visibility::Public)
                };
                dispatch.methods.push(Method { owner, name, visibility, callable });
            }
            hides |= loaded || !class.is_core();
        }
        let is_listed = |namespace| self.world.listed.define_in(namespace, name);
        let open = members
            .is_some_and(|it| it.open.matches(name) || it.listed_as.is_some_and(is_listed))
            || owner == Owner::some_module()
                && self.modules_defining(name).any(|it| {
                    !chain.contains(&it) && dispatch.methods.iter().all(|found| found.owner != it)
                });
        let is_replaced = |members: &Members| {
            members.replaced.contains(&name)
                || entry.is_some()
                    && (members.replaced_patterns.matches(name)
                        || self.unplaced.replaced.contains(&name))
        };
        let is_blank_slate = || {
            members.is_some_and(|members| members.is_blank_slate)
                || owner.side == Side::Instance
                    && builtin_class.is_some_and(|it| self.builtins().overrides_per_instance(it))
        };
        dispatch.replaced |= members.is_some_and(is_replaced) || !hides && is_blank_slate();
        dispatch.uncertain |= dispatch.replaced || !hides && open;
        hides
    }

    fn follow_alias(
        &self,
        chain: &[Owner],
        old: Name,
        hops: usize,
        visibility: Visibility,
        dispatch: &mut Dispatch,
    ) {
        let mut original = Dispatch::default();
        if hops < MAX_ALIAS_HOPS {
            self.search_into(chain, old, hops + 1, &mut original);
        }
        // The alias keeps what the name meant at the time, which a later `def` does not change.
        let redefined = self.defines(chain[0], old);
        if original.methods.is_empty() || redefined {
            original.methods.push(Method {
                owner: chain[0],
                name: old,
                visibility,
                callable: Callable::Opaque,
            });
        }
        dispatch.uncertain |= original.uncertain;
        dispatch.replaced |= original.replaced;
        dispatch
            .methods
            .extend(original.methods.into_iter().map(|method| Method { visibility, ..method }));
    }

    fn add_overrides(&self, owner: Owner, name: Name, dispatch: &mut Dispatch) {
        if owner.is_universal() {
            dispatch.uncertain = true;
            return;
        }
        let family = self.family(owner);
        // Most classes have no heirs, and a name such as `initialize` has thousands of definers.
        let definers = if family.links.is_empty() { &[] } else { self.definers(name) }.iter();
        let project = definers
            .filter(|definer| family.links.contains(definer) && !family.builtins.contains(definer));
        let own = self.chain(owner);
        let is_own = dispatch.methods.iter().any(|method| own.contains(&method.owner));
        dispatch.below = dispatch.methods.is_empty();
        let searched =
            if family.links.is_empty() { Cow::Borrowed(own) } else { self.full_chain(owner) };
        let reachable =
            |link: &&Owner| !searched.contains(link) && (!is_own || family.ahead.contains(link));
        for &link in project.chain(&family.builtins).filter(reachable) {
            let chain = self.chain(link);
            let own = chain.iter().position(|&other| other == link).unwrap_or(0);
            self.search_link(&chain[own..], name, 0, &mut None, dispatch);
        }
        dispatch.open |= family.open.matches(name);
        if let Some(class) = self.builtin(owner.class).filter(|_| !self.is_value_class(owner)) {
            dispatch.open |= self.has_unlisted_heirs(owner)
                || dispatch.methods.iter().all(is_kernel_function)
                    && self.builtin_heir_defines(owner, name);
            dispatch.uncertain |=
                class.is_module() && owner.side == Side::Instance && class.is_core()
                    || owner.class == name!("Numeric");
        }
    }

    /// Whether the owner is built in, and is there for any code to build on.
    pub(super) fn has_unlisted_heirs(&self, owner: Owner) -> bool {
        let is_mixin = || self.builtin(owner.class).is_some_and(|it| it.is_module());
        owner.is_universal()
            || owner.side == Side::Instance && is_mixin()
            || matches!(owner.class.as_str(), "Struct" | "Data" | "Numeric")
    }

    fn is_value_class(&self, owner: Owner) -> bool {
        matches!(owner.class.as_str(), "String" | "Regexp" | "Range" | "Proc" | "Time")
    }

    fn builtin_heir_defines(&self, owner: Owner, name: Name) -> bool {
        let is_answered = |&class| {
            !self
                .dispatch(Owner { class, side: owner.side }, true, name)
                .methods
                .iter()
                .all(is_kernel_function)
        };
        self.world.builtins.defines(name)
            && self.world.builtins.heirs(owner.class).iter().any(is_answered)
    }

    fn catches_all(&self, owner: Owner) -> bool {
        self.caches
            .catchers
            .get(owner, || self.full_chain(owner).iter().any(|&link| self.answers_anything(link)))
    }

    /// Whether the owner has a `method_missing`, or methods that cannot be listed.
    pub(crate) fn answers_anything(&self, owner: Owner) -> bool {
        owner == Owner::unknown()
            || self.members(owner).is_some_and(|members| members.answers_anything)
            || self.defines(owner, name!("method_missing"))
            || self.is_unlisted(owner)
    }

    pub(super) fn is_unlisted(&self, owner: Owner) -> bool {
        let is_incomplete = |class| self.builtins().is_incomplete(class, owner.side);
        !owner.is_universal() && self.builtin(owner.class).is_some_and(is_incomplete)
    }

    pub(crate) fn own_method_names(&self, owner: Owner) -> impl Iterator<Item = &'static str> {
        let builtin = self
            .builtin(owner.class)
            .into_iter()
            .flat_map(move |class| self.builtins().methods(class, owner.side));
        // A framework's helper methods have names that no call can spell.
        let project =
            self.entries(owner).map(|(name, _)| name.as_str()).filter(|name| !name.contains(' '));
        project.chain(builtin.filter(|method| !method.is_undefined()).map(|method| method.name()))
    }

    /// The names that a receiver may answer to, with repeats and in no order.
    pub fn method_names(&self, owner: Owner, exact: bool) -> Vec<&'static str> {
        let mut links = self.full_chain(owner).into_owned();
        if !exact {
            links.extend(&self.family(owner).links);
        }
        links.into_iter().flat_map(|link| self.own_method_names(link)).collect()
    }
}

/// Whether it is one such as `open`, which a subclass may well have a public method for.
fn is_kernel_function(method: &Method) -> bool {
    method.owner.is_universal() && method.visibility == Visibility::Private
}
