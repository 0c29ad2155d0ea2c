//! Puts each signature on the methods that it describes.
//!
//! Ruby moves methods between a class and its ancestors from one version to the next, while a
//! signature names one owner. So a signature also travels up and down the ancestors.

use std::collections::BTreeMap;

use rigor_rbs::Type;

use crate::layout::{access, mask};
use crate::signatures::{Methods, Signatures};
use crate::table::{Method, Mixin, Side, Signature, Table};
use crate::types::Types;

/// A class, a side and a method's name.
type Key = (String, Side, String);

/// Only the entries in `versions` get these signatures: either Ruby's or Rails's.
pub(crate) fn attach(
    methods: &BTreeMap<String, Methods>,
    signatures: &Signatures,
    versions: u32,
    table: &mut Table,
    problems: &mut Vec<String>,
) {
    let mut join = Join { methods, signatures, scope: versions, table, declared: BTreeMap::new() };
    join.gather(problems);
    // An override that a version of Rails adds is a true one, and may return something else.
    let moved = if versions == mask::RUBY { join.moved_down() } else { Vec::new() };
    let inherited: Vec<_> =
        join.declared.keys().map(|key| (key.clone(), join.inherited(key))).collect();
    for key in join.declared.keys() {
        let is_used = join.versions(key) != 0
            || inherited.iter().any(|(owner, methods)| owner == key && !methods.is_empty())
            || moved.iter().any(|(_, from, _)| from == key);
        if !is_used {
            let (class, side, name) = key;
            let sigil = if *side == Side::Instance { '#' } else { '.' };
            problems.push(format!("{class}{sigil}{name} is not in the table"));
        }
    }

    let declared = join.declared;
    for ((owner, side, name), methods) in inherited {
        let class = table.classes.entry(owner).or_default();
        methods.into_iter().for_each(|method| class.add_method(side, &name, method));
    }
    let moved = moved.into_iter().map(|(key, _, signature)| (key, signature));
    for ((owner, side, name), signature) in declared.into_iter().chain(moved) {
        let class = table.classes.entry(owner).or_default();
        for method in class.methods.get_mut(&(side, name)).into_iter().flatten() {
            if method.access != access::UNDEFINED && method.sources.versions() & versions != 0 {
                method.signature = Some(signature.clone());
            }
        }
    }
}

struct Join<'a> {
    methods: &'a BTreeMap<String, Methods>,
    signatures: &'a Signatures,
    /// The versions whose entries count.
    scope: u32,
    table: &'a Table,
    declared: BTreeMap<Key, Signature>,
}

impl Join<'_> {
    fn gather(&mut self, problems: &mut Vec<String>) {
        for (owner, class) in self.methods {
            for ((side, name), signature) in &class.signatures {
                self.declared.insert((owner.clone(), *side, name.clone()), signature.clone());
            }
        }
        for (owner, class) in self.methods {
            for (side, new, old) in &class.aliases {
                let old_key = (owner.clone(), *side, old.clone());
                let own = self.declared.get(&old_key).cloned();
                match own.or_else(|| Some(self.declared_above(&old_key)?.1)) {
                    Some(signature) => {
                        self.declared.insert((owner.clone(), *side, new.clone()), signature);
                    }
                    None => problems.push(format!("{owner}: the alias {new} names no signature")),
                }
            }
        }
    }

    /// For the versions in which a class only inherits a method, copies of the ancestor's entries.
    fn inherited(&self, key: &Key) -> Vec<Method> {
        let own = self.table.classes[&key.0].sources();
        // Ruby's classes are there with every version of Rails.
        let present = if own.is_rails() { own.versions() } else { own.versions() | mask::RAILS };
        let mut wanted = present & self.scope & !self.versions(key);
        let mut copies = Vec::new();
        for (ancestor, versions) in self.ancestors(key) {
            for method in self.entries(&ancestor) {
                let sources = method.sources.only_in(wanted & versions);
                if sources.versions() != 0 && method.access != access::UNDEFINED {
                    copies.push(Method { sources, ..method.clone() });
                }
            }
            wanted &= !(self.versions(&ancestor) & versions);
        }
        copies
    }

    /// Methods with no signature that stand in for an ancestor's, each with the ancestor's key and
    /// signature. One that overrides it in every version may do something else, and stays untyped.
    fn moved_down(&self) -> Vec<(Key, Key, Signature)> {
        let mut moved = Vec::new();
        for owner in self.signatures.classes.keys() {
            let class = &self.table.classes[owner];
            for (side, name) in class.methods.keys() {
                let key = (owner.clone(), *side, name.clone());
                if self.declared.contains_key(&key) || name == "initialize" {
                    continue;
                }
                if let Some((from, signature)) = self.declared_above(&key) {
                    let overriding = self.versions(&key) & self.versions(&from);
                    if overriding != class.sources().versions() {
                        moved.push((key, from, signature));
                    }
                }
            }
        }
        moved
    }

    /// The nearest ancestor's signature, in terms of this class's type parameters.
    fn declared_above(&self, key: &Key) -> Option<(Key, Signature)> {
        let mut ancestors = self.ancestors(key).into_iter().map(|(ancestor, _)| ancestor);
        let from = ancestors.find(|ancestor| self.declared.contains_key(ancestor))?;
        let mut signature = self.declared[&from].clone();
        let params = &self.signatures.classes[&from.0].type_params;
        let args = self.signatures.classes[&key.0].ancestor_args.get(&from.0);
        signature.overloads.each_type(&mut |ty| {
            if let Type::Variable(name) = ty
                && let Some(position) = params.iter().position(|param| param.name == *name)
            {
                *ty = args.and_then(|args| args.get(position)).cloned().unwrap_or(Type::Untyped);
            }
        });
        Some((from, signature))
    }

    /// Where Ruby looks for a method after its class, each place with the versions in which it may.
    fn ancestors(&self, (owner, side, name): &Key) -> Vec<(Key, u32)> {
        let class = &self.table.classes[owner];
        let mixins = if *side == Side::Instance { &class.includes } else { &class.extends };
        let key = |owner: &str, side| (owner.to_owned(), side, name.clone());
        let place = |mixin: &Mixin| {
            let versions =
                if mixin.sources.is_rails() { mixin.sources.versions() } else { self.scope };
            (key(&mixin.module, Side::Instance), versions)
        };
        let mut keys: Vec<_> = mixins.in_lookup_order().into_iter().map(place).collect();
        let next = match (class.superclass(), side) {
            (Some(superclass), _) => key(superclass, *side),
            (None, Side::Singleton) if owner == "BasicObject" => key("Class", Side::Instance),
            (None, Side::Singleton) => key("Module", Side::Instance),
            (None, Side::Instance) => return keys,
        };
        let above = self.ancestors(&next);
        keys.push((next, self.scope));
        keys.extend(above);
        keys
    }

    fn entries(&self, (owner, side, name): &Key) -> impl Iterator<Item = &Method> {
        let all =
            self.table.classes[owner].methods.get(&(*side, name.clone())).into_iter().flatten();
        all.filter(|method| method.sources.versions() & self.scope != 0)
    }

    /// The versions in which the class has an entry of its own for the method.
    fn versions(&self, key: &Key) -> u32 {
        self.entries(key).fold(0, |all, method| all | method.sources.versions())
    }
}
