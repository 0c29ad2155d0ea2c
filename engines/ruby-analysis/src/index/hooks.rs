//! What a module does to the classes that mix it in.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::Declaration;
use super::targets::hosts_of;
use super::{FileId, Hierarchy, Owner};
use crate::outline::{Hook, Target};

impl Hierarchy {
    /// Gives each class what the hooks and macros of its mixins do to their hosts.
    pub(super) fn apply_hooks(&mut self) {
        let mut hosts_by_module = FxHashMap::default();
        for (file, placed) in (0..).map(FileId).zip(&self.files) {
            for (target, resolved) in placed.outline.targets.iter().zip(&placed.targets) {
                if let (Target::Hosts(module, hook), Some(hosts)) = (target, resolved)
                    && let Some(module) = self.target(file, *module)
                {
                    hosts_by_module.insert((module, *hook), hosts.class);
                }
            }
        }
        let concerns = self.own_concerns().map(|it| (Owner::instance(it), Hook::Included));
        let hooks = concerns.chain(self.builtin_hooks());
        hosts_by_module.extend(hooks.map(|(it, hook)| ((it, hook), hosts_of(it.class, hook))));
        if hosts_by_module.is_empty() {
            return;
        }
        for class in self.sorted_classes() {
            let mut applied = Vec::new();
            loop {
                let sides = [
                    (Owner::instance(class), Hook::Included),
                    (Owner::singleton(class), Hook::Extended),
                ];
                let due = sides.into_iter().find_map(|(owner, hook)| {
                    let mixins =
                        self.own_links(owner).into_iter().rev().filter(|&link| link != owner);
                    let mut hooked = mixins
                        .filter_map(|link| Some((link, *hosts_by_module.get(&(link, hook))?)));
                    hooked.find(|(_, hosts)| !applied.contains(hosts))
                });
                let Some((module, hosts)) = due else { break };
                applied.push(hosts);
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

    /// The hosts of a concern extend its `ClassMethods`.
    pub(super) fn adopt_class_methods(&mut self) {
        for concern in self.own_concerns().collect::<Vec<_>>() {
            let hosts = self.ensure(hosts_of(concern, Hook::Included), true);
            if let Some(&Declaration::Module(methods)) =
                self.classes[&concern].constants.get(&name!("ClassMethods"))
            {
                self.members_mut(Owner::singleton(hosts))
                    .includes
                    .insert(0, Owner::instance(methods));
            }
        }
    }

    fn own_concerns(&self) -> impl Iterator<Item = Name> {
        let concern = Owner::instance(name!("ActiveSupport::Concern"));
        let extends =
            self.classes.iter().filter(move |it| it.1.singleton.includes.contains(&concern));
        extends.map(|(&name, _)| name)
    }

    /// The hooks of Ruby's and Rails's own modules, among those that some class mixes in.
    fn builtin_hooks(&self) -> impl Iterator<Item = (Owner, Hook)> {
        let mixed = self.classes.values().flat_map(|class| &class.mixed).map(|it| it.1);
        let modules: FxHashSet<_> = mixed.filter(|it| self.builtin(it.class).is_some()).collect();
        let hooks = modules.into_iter().flat_map(|it| [(it, Hook::Included), (it, Hook::Extended)]);
        hooks.filter(|&(it, hook)| {
            self.builtins().class(hosts_of(it.class, hook).as_str()).is_some()
        })
    }
}
