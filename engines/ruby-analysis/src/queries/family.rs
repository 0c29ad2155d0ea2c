//! The methods that must keep one name: those that override each other, or hand a call on.

use rigor_ruby_index::{Callable, Method, Owner};
use rigor_ruby_infer::CallTarget;
use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Name, name};
use rustc_hash::FxHashSet;

use super::navigator::Navigator;

impl Navigator<'_> {
    /// The owner, and the others whose method of this name belongs with its own.
    pub(super) fn family(&self, owner: Owner, name: Name) -> Vec<Owner> {
        let mut family = vec![owner];
        // No call reaches an `initialize` through its parent's, and nearly all classes have one.
        if name == name!("initialize") {
            return family;
        }
        let definers = self.index.definers(name);
        let forwards: Vec<_> =
            definers.iter().filter_map(|&it| Some((it, self.forwarded_to(it, name)?))).collect();
        let mut next = 0;
        while let Some(&member) = family.get(next) {
            next += 1;
            let defines = |link: &Owner| !link.is_universal() && self.index.defines(*link, name);
            // A test's subclass is not among the heirs, so that it changes no verdict.
            let is_below =
                |it: &Owner| !member.is_universal() && self.index.chain(*it).contains(&member);
            let below = definers.iter().copied().filter(is_below);
            let overriding = self.relatives(member).into_iter().filter(defines).chain(below);
            let forwarding = forwards.iter().flat_map(|(from, to)| match *from == member {
                true => to.clone(),
                false => Vec::from_iter(to.contains(&member).then_some(*from)),
            });
            for other in overriding.chain(forwarding).chain(self.sharing_body(member, name)) {
                if !family.contains(&other) {
                    family.push(other);
                }
            }
        }
        family
    }

    /// What an owner itself defines under a name.
    pub(crate) fn own_methods(&self, owner: Owner, name: Name) -> Vec<Method> {
        self.index.search(&[owner], name).methods.into_vec()
    }

    /// The owner and, after `module_function`, the other side of its module.
    pub(super) fn sharing_body(&self, owner: Owner, name: Name) -> Vec<Owner> {
        let body = |owner| {
            let mut callables = self.own_methods(owner, name).into_iter().map(|it| it.callable);
            callables.find(|it| matches!(it, Callable::Body(_)))
        };
        let sides = [Owner::instance(owner.class), Owner::singleton(owner.class)];
        if body(sides[0]).is_some() && body(sides[0]) == body(sides[1]) {
            sides.into()
        } else {
            vec![owner]
        }
    }

    /// Every owner that shares a chain with this one, in a fixed order.
    pub(super) fn relatives(&self, owner: Owner) -> Vec<Owner> {
        let heirs = if owner.is_universal() { &[] } else { self.index.heirs(owner) };
        let object = Owner::instance(name!("Object"));
        let links = [&owner].into_iter().chain(heirs).chain([&object]);
        let mut seen = FxHashSet::default();
        links.flat_map(|&it| self.index.chain(it)).copied().filter(|&it| seen.insert(it)).collect()
    }

    /// A library's or a framework's method that the owner's takes the place of.
    pub(super) fn overridden_in_library(&self, owner: Owner, name: Name) -> Option<Owner> {
        let is_of_library = |method: &Method| match method.callable {
            // A function such as `format` is merely hidden.
            _ if method.owner.is_universal() && method.visibility == Visibility::Private => false,
            Callable::Builtin(_) => true,
            Callable::Body(body) => self.index.is_gem(body.file),
            _ => self.index.is_from_gem(method.owner.class),
        };
        let has_one = |&link: &Owner| self.own_methods(link, name).iter().any(is_of_library);
        self.relatives(owner).into_iter().find(has_one)
    }

    /// `None` unless the owner's method hands its calls to another object's of the same name.
    /// The list is empty if that object is unknown.
    pub(super) fn forwarded_to(&self, owner: Owner, name: Name) -> Option<Vec<Owner>> {
        let through =
            self.own_methods(owner, name).into_iter().find_map(|it| match it.callable {
                Callable::Forward { to, method } if method == name => Some(Some(to)),
                Callable::Delegate { method, .. } if method == name => Some(None),
                _ => None,
            })?;
        let mut targets = Vec::new();
        for method in through.iter().flat_map(|&to| &self.index.dispatch(owner, false, to).methods)
        {
            if let Callable::Generated { returns, .. } = method.callable {
                targets.extend(self.reached_on(returns, name).owners);
            }
        }
        // Where the macro names the method, inference has followed it.
        for written in self.written_methods(name, |it| it == Some(owner)) {
            let mut bodies = self.model.files.bodies(written.file);
            let at = bodies.find(|(_, body)| std::ptr::eq(*body, written.origin.body));
            let edges = at.into_iter().flat_map(|(at, _)| self.model.solution.calls_in(at));
            for edge in edges.filter(|it| it.name == name) {
                if let CallTarget::Method(target) = edge.target()
                    && written.origin.body.contains(written.origin.expr, edge.expr)
                {
                    targets.push(target);
                }
            }
        }
        Some(targets)
    }
}
