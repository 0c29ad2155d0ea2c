//! Who inherits from whom.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};
use rustc_hash::FxHashSet;

use super::class::{Family, Members};
use super::model::Hierarchy;
use crate::dependencies::ProjectKind;
use crate::ids::Owner;
use crate::outline::NamePattern;

/// A class with more superclasses than this, or four times as many mixins, has unknown ancestors.
pub(crate) const MAX_ANCESTORS: usize = 64;

impl Hierarchy {
    /// The method resolution order.
    pub fn chain(&self, owner: Owner) -> &[Owner] {
        self.caches.chains.get_ref(owner, || match self.parent(owner) {
            Some(parent) => self.before(owner, self.chain(parent)).into(),
            None => self.own_links(owner).into(),
        })
    }

    /// The same, worked out afresh: for use while the index is being built.
    pub(crate) fn linearize(&self, owner: Owner) -> Vec<Owner> {
        let owners: Vec<_> = std::iter::successors(Some(owner), |&owner| self.parent(owner))
            .take(2 * MAX_ANCESTORS)
            .collect();
        let end =
            if owners.len() == 2 * MAX_ANCESTORS { vec![Owner::unknown()] } else { Vec::new() };
        owners.iter().rev().fold(end, |inherited, &owner| self.before(owner, &inherited))
    }

    /// An owner and its mixins, followed by what it inherits.
    fn before(&self, owner: Owner, inherited: &[Owner]) -> Vec<Owner> {
        if self.has_no_mixins(owner.class) && !inherited.contains(&owner) {
            return [&[owner], inherited].concat();
        }
        let mut links = self.own_links(owner);
        // Ruby skips a module that a superclass has included already.
        links.retain(|link| *link == Owner::unknown() || !inherited.contains(link));
        links.extend(inherited);
        links
    }

    /// Whether the class includes, extends and prepends nothing, as most do.
    pub(crate) fn has_no_mixins(&self, class: Name) -> bool {
        let is_bare =
            |members: &Members| members.includes.is_empty() && members.prepends.is_empty();
        class != Owner::main().class
            && self.classes.get(&class).is_some_and(|it| {
                it.builtin.is_none() && is_bare(&it.instance) && is_bare(&it.singleton)
            })
    }

    /// An owner and its mixins, without its superclass.
    pub fn own_links(&self, owner: Owner) -> Vec<Owner> {
        let mut links = Vec::new();
        self.push_links(owner, &mut links, &mut Vec::new());
        links
    }

    fn push_links(&self, owner: Owner, links: &mut Vec<Owner>, seen: &mut Vec<Owner>) {
        if owner == Owner::unknown() || seen.len() > 4 * MAX_ANCESTORS {
            return links.push(Owner::unknown());
        }
        if seen.contains(&owner) {
            return;
        }
        seen.push(owner);
        let (members, builtin) = (self.members(owner), self.builtin(owner.class));
        let lift = |class: rigor_ruby_signatures::Class| Owner::instance(Name::new(class.name()));
        let mut before: Vec<_> = members
            .into_iter()
            .flat_map(|members| members.prepends.iter().rev().copied())
            .collect();
        let mut after: Vec<_> = members
            .into_iter()
            .flat_map(|members| members.includes.iter().rev().copied())
            .collect();
        match (builtin, owner.side) {
            (Some(class), Side::Instance) => {
                before.extend(self.world.loaded.prepends(class).map(lift));
                let includes = self.builtins().includes(class);
                after.extend(
                    includes
                        .filter(|&module| !(owner.is_universal() && is_for_scripts(module)))
                        .map(lift),
                );
            }
            (None, Side::Instance) if owner == Owner::main() => {
                let loaded = &self.world.loaded;
                let includes =
                    loaded.class("Object").into_iter().flat_map(|object| loaded.includes(object));
                after.extend(includes.filter(|&module| is_for_scripts(module)).map(lift));
            }
            (Some(class), Side::Singleton) => {
                after.extend(self.builtins().extends(class).map(lift))
            }
            (None, _) => {}
        }
        before.into_iter().for_each(|module| self.push_links(module, links, seen));
        links.push(owner);
        after.into_iter().for_each(|module| self.push_links(module, links, seen));
    }

    fn parent(&self, owner: Owner) -> Option<Owner> {
        match (self.superclass(owner.class), owner.side) {
            (Some(class), side) => Some(Owner { class, side }),
            (None, Side::Instance) => None,
            (None, Side::Singleton) if self.is_module(owner.class) => {
                Some(Owner::instance(name!("Module")))
            }
            (None, Side::Singleton) => Some(Owner::instance(name!("Class"))),
        }
    }

    pub fn superclass(&self, class: Name) -> Option<Name> {
        let declared = self.classes.get(&class);
        if let Some(parent) = declared.and_then(|class| class.superclass) {
            return Some(parent);
        }
        match self.builtin(class) {
            Some(class) => class.superclass().map(|parent| Name::new(parent.name())),
            None => (!self.is_module(class)).then(|| name!("Object")),
        }
    }

    /// A class, and then each above it.
    pub fn superclasses(&self, class: Name) -> impl Iterator<Item = Name> + use<'_> {
        std::iter::successors(Some(class), |&class| self.superclass(class)).take(MAX_ANCESTORS + 1)
    }

    /// Whether `ancestor` is among the superclasses of `class`.
    pub fn is_below(&self, class: Name, ancestor: Name) -> bool {
        class != ancestor && self.chain(Owner::instance(class)).contains(&Owner::instance(ancestor))
    }

    /// Whether the owner's values are instances of `class`; `None` if unknown ancestors hide that.
    pub fn is_a(&self, owner: Owner, class: Name) -> Option<bool> {
        let chain = self.chain(owner);
        if chain.contains(&Owner::instance(class)) || class == name!("BasicObject") {
            return Some(true);
        }
        let is_listed = |&link: &Owner| self.listed_as(link).is_some();
        let loose = self.is_loose(Owner::instance(class))
            || chain.iter().any(is_listed) && !self.is_own(class);
        (!loose && !chain.contains(&Owner::unknown())).then_some(false)
    }

    /// Whether the module is mixed into objects that we cannot identify.
    pub(crate) fn is_loose(&self, module: Owner) -> bool {
        self.members(module).is_some_and(|members| members.is_loose)
    }

    /// Whether something below `owner` could be an instance of `class`, though `owner` is not.
    pub fn may_overlap(&self, owner: Owner, class: Name) -> bool {
        self.is_module(class)
            || owner.side == Side::Instance
                && (self.is_module(owner.class)
                    || self.is_a(Owner::instance(class), owner.class) != Some(false))
    }

    /// Whether some ancestor is a framework's or a gem's.
    pub fn builds_on_library(&self, owner: Owner) -> bool {
        // What a library mixes into every object says nothing of this one.
        let common = self.chain(Owner { class: name!("Object"), side: owner.side });
        self.chain(owner).iter().filter(|link| !common.contains(link)).any(|link| {
            self.is_from_gem(link.class)
                || self.listed_as(*link).is_some()
                || self.builtin(link.class).is_some_and(|it| it.is_of_framework())
        })
    }

    /// The modules that the project includes in an owner, and those that it prepends.
    pub fn mixins(&self, owner: Owner) -> (&[Owner], &[Owner]) {
        self.members(owner).map_or((&[], &[]), |members| (&members.includes, &members.prepends))
    }

    pub fn heirs(&self, owner: Owner) -> &[Owner] {
        self.heirs.get(&owner).map_or(&[], Vec::as_slice)
    }

    /// The classes that mix a module in, without their subclasses.
    pub(crate) fn direct_hosts(&self, module: Owner) -> &[Owner] {
        if !self.is_mixin(module) {
            return &[];
        }
        self.caches.hosts.get_ref(module, || {
            let is_first = |&heir: &Owner| {
                self.parent(heir).is_none_or(|it| !self.chain(it).contains(&module))
            };
            self.heirs(module)
                .iter()
                .copied()
                .filter(|&it| !self.is_mixin(it))
                .filter(is_first)
                .collect()
        })
    }

    /// The same, if all are in sight.
    pub fn known_hosts(&self, module: Owner) -> Option<&[Owner]> {
        if self.world.kind != ProjectKind::Application {
            return None;
        }
        let hosts = Some(self.direct_hosts(module)).filter(|hosts| !hosts.is_empty())?;
        let is_own = self.builtin(module.class).is_none() && !self.is_from_gem(module.class);
        let is_in_sight = |host: &Owner| !host.is_universal() && *host != Owner::unknown();
        (is_own && hosts.iter().all(is_in_sight) && !self.is_mixed_in_blindly(module))
            .then_some(hosts)
    }

    pub fn is_mixin(&self, owner: Owner) -> bool {
        self.is_module(owner.class) && (owner.side == Side::Instance || owner.is_hosts())
    }

    /// Whether the module, or one that includes it, is mixed into objects that we cannot identify.
    pub(crate) fn is_mixed_in_blindly(&self, module: Owner) -> bool {
        self.caches.blind_mixins.get(module, || {
            self.is_loose(module) || self.heirs(module).iter().any(|&it| self.is_loose(it))
        })
    }

    /// For each ancestor that borrows instance variables, nearest first, whose they are. A module
    /// borrows what its hosts do.
    pub(crate) fn lenders(&self, owner: Owner) -> impl Iterator<Item = &[Owner]> {
        let borrowers = std::iter::once(owner).chain(self.direct_hosts(owner).iter().copied());
        let classes =
            borrowers.filter(|it| it.is_made_up()).flat_map(|it| self.superclasses(it.class));
        let lists = classes.filter_map(|class| self.members(Owner::instance(class)));
        lists.map(|it| it.lenders.as_slice()).filter(|it| !it.is_empty())
    }

    /// The namespace of the listed gems, if the owner stands for one of their modules.
    pub fn listed_as(&self, owner: Owner) -> Option<Name> {
        self.members(owner)?.listed_as
    }

    pub(crate) fn family(&self, owner: Owner) -> &Family {
        self.caches.families.get_ref(owner, || {
            let own_chain = self.chain(owner);
            let own: FxHashSet<Owner> = own_chain.iter().copied().collect();
            let mut family = Family::default();
            for &heir in self.heirs(owner) {
                let chain = self.chain(heir);
                let chain = chain.strip_suffix(own_chain).unwrap_or(chain);
                let ahead = chain.iter().take_while(|&&link| link != owner);
                family.ahead.extend(ahead.filter(|link| !own.contains(link)));
                for &link in chain {
                    if own.contains(&link) || !family.links.insert(link) {
                        continue;
                    }
                    if self.builtin(link.class).is_some() {
                        family.builtins.push(link);
                    }
                    if self.answers_anything(link) {
                        family.open.insert(NamePattern::default());
                    }
                    if let Some(members) = self.members(link) {
                        family.open.extend(members.open.iter());
                        family.open_variables.extend(members.open_variables.iter());
                    }
                }
            }
            family
        })
    }
}

/// `mkmf` and `un` mix these into Object, but only for the script that requires them.
fn is_for_scripts(module: rigor_ruby_signatures::Class) -> bool {
    module.name().starts_with("FileUtils") || module.name() == "MakeMakefile"
}
