//! What a module does to the classes that mix it in.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashSet;

use crate::hierarchy::Hierarchy;
use crate::ids::Owner;
use crate::outline::Hook;

impl Hierarchy {
    /// Gives each class what the hooks and macros of its mixins do to their hosts.
    pub(super) fn apply_hooks(&mut self, classes: &[Name]) {
        self.add_builtin_hooks(classes);
        if self.hooks.is_empty() {
            return;
        }
        for &class in classes {
            if self.has_no_mixins(class) {
                continue;
            }
            loop {
                let sides = [
                    (Owner::instance(class), Hook::Included),
                    (Owner::singleton(class), Hook::Extended),
                ];
                let mixed = &self.classes[&class].mixed;
                let due = sides.into_iter().find_map(|(owner, hook)| {
                    let mixins =
                        self.own_links(owner).into_iter().rev().filter(|&link| link != owner);
                    let mut hooked =
                        mixins.filter_map(|link| Some((link, *self.hooks.get(&(link, hook))?)));
                    hooked.find(|&(_, hosts)| {
                        !mixed.contains(&(Side::Instance, Owner::instance(hosts)))
                    })
                });
                let Some((module, hosts)) = due else { break };
                self.run_hook(class, module, hosts);
            }
        }
    }

    /// A hook runs as its module is mixed in, so what the class mixes in later comes first.
    fn run_hook(&mut self, class: Name, module: Owner, hosts: Name) {
        for side in [Side::Instance, Side::Singleton] {
            let (added, mixed) = (Owner { class: hosts, side }, &mut self.class_mut(class).mixed);
            let moment =
                mixed.iter().position(|entry| entry.1 == module).map_or(mixed.len(), |at| at + 1);
            let later = mixed[moment..].iter().filter(|entry| entry.0 == side).count();
            mixed.insert(moment, (side, added));
            let includes = &mut self.members_mut(Owner { class, side }).includes;
            includes.insert(includes.len().saturating_sub(later), added);
        }
    }

    /// A module's own links, and those of what its hooks do to either side of a host.
    pub(super) fn links_brought_by(&self, module: Owner) -> Vec<Owner> {
        let (mut links, mut roots) = (Vec::new(), vec![module]);
        while let Some(root) = roots.pop() {
            for link in self.own_links(root) {
                if links.contains(&link) {
                    continue;
                }
                links.push(link);
                let hosts = [Hook::Included, Hook::Extended].map(|hook| hosts_of(link.class, hook));
                let hosts = hosts.into_iter().filter(|hosts| self.classes.contains_key(hosts));
                roots.extend(hosts.flat_map(|it| [Owner::instance(it), Owner::singleton(it)]));
            }
        }
        links
    }

    /// The made-up module that holds what a module's hook or macros do to its hosts.
    pub(super) fn hosts(&mut self, module: Owner, hook: Hook) -> Name {
        let hosts = self.ensure(hosts_of(module.class, hook), true);
        *self.hooks.entry((module, hook)).or_insert(hosts)
    }

    /// Notes the hooks of the built-in modules that these classes mix in.
    fn add_builtin_hooks(&mut self, classes: &[Name]) {
        let mixed = classes.iter().flat_map(|class| &self.classes[class].mixed).map(|it| it.1);
        let modules: FxHashSet<_> = mixed.filter(|it| self.builtin(it.class).is_some()).collect();
        for (module, hook) in
            modules.iter().flat_map(|&it| [(it, Hook::Included), (it, Hook::Extended)])
        {
            let hosts = hosts_of(module.class, hook);
            if self.builtin(hosts).is_some() {
                self.hooks.insert((module, hook), hosts);
            }
        }
    }
}

pub(super) fn hosts_of(module: Name, hook: Hook) -> Name {
    Name::new(&format!("{module}::<{hook:?}>"))
}
