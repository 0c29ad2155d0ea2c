//! Puts each signature on the methods that it describes.
//!
//! Ruby moves methods between a class and its ancestors from one version to the next, while a
//! signature names one owner. So a signature also travels up and down the ancestors.

use std::collections::BTreeMap;

use rigor_rbs::Type;

use crate::layout::access;
use crate::signatures::{Signature, Signatures};
use crate::table::{Method, Side, Table};
use crate::types::Types;

/// A class, a side and a method's name.
type Key = (String, Side, String);

pub(crate) fn attach(signatures: &Signatures, table: &mut Table, problems: &mut Vec<String>) {
    let mut join = Join { signatures, table, declared: BTreeMap::new() };
    join.gather(problems);
    let moved = join.moved_down();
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
    for (key, methods) in inherited {
        for (access, method) in methods {
            let own = variants(table, &key).entry(access).or_insert_with(|| method.clone());
            own.sources.add(&method.sources);
            own.widen(method.required, method.most);
        }
    }
    let moved = moved.into_iter().map(|(key, _, signature)| (key, signature));
    for (key, signature) in declared.into_iter().chain(moved) {
        for (_, method) in variants(table, &key).range_mut(..access::UNDEFINED) {
            method.signature = Some(signature.clone());
        }
    }
}

struct Join<'a> {
    signatures: &'a Signatures,
    table: &'a Table,
    declared: BTreeMap<Key, Signature>,
}

impl Join<'_> {
    fn gather(&mut self, problems: &mut Vec<String>) {
        for (owner, class) in &self.signatures.classes {
            for ((side, name), signature) in &class.methods {
                self.declared.insert((owner.clone(), *side, name.clone()), signature.clone());
            }
        }
        for (owner, class) in &self.signatures.classes {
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
    fn inherited(&self, key: &Key) -> Vec<(u32, Method)> {
        let mut wanted = self.table.classes[&key.0].sources().versions() & !self.versions(key);
        let mut copies = Vec::new();
        for ancestor in self.ancestors(key) {
            for (&access, method) in self.entries(&ancestor) {
                let sources = method.sources.only_in(wanted);
                if sources.versions() != 0 && access != access::UNDEFINED {
                    copies.push((access, Method { sources, ..method.clone() }));
                }
            }
            wanted &= !self.versions(&ancestor);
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
        let from = self
            .ancestors(key)
            .into_iter()
            .find(|ancestor| self.declared.contains_key(ancestor))?;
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

    /// Where Ruby looks for a method after its class, in any version.
    fn ancestors(&self, (owner, side, name): &Key) -> Vec<Key> {
        let class = &self.table.classes[owner];
        let mixins = if *side == Side::Instance { &class.includes } else { &class.extends };
        let key = |owner: &str, side| (owner.to_owned(), side, name.clone());
        let mut keys: Vec<Key> =
            mixins.in_lookup_order().map(|(module, _)| key(module, Side::Instance)).collect();
        let next = match (class.superclass(), side) {
            (Some(superclass), _) => key(superclass, *side),
            (None, Side::Singleton) if owner == "BasicObject" => key("Class", Side::Instance),
            (None, Side::Singleton) => key("Module", Side::Instance),
            (None, Side::Instance) => return keys,
        };
        let above = self.ancestors(&next);
        keys.push(next);
        keys.extend(above);
        keys
    }

    fn entries(&self, (owner, side, name): &Key) -> impl Iterator<Item = (&u32, &Method)> {
        self.table.classes[owner].methods.get(&(*side, name.clone())).into_iter().flatten()
    }

    /// The versions in which the class has an entry of its own for the method.
    fn versions(&self, key: &Key) -> u32 {
        self.entries(key).fold(0, |all, (_, method)| all | method.sources.versions())
    }
}

fn variants<'a>(table: &'a mut Table, (owner, side, name): &Key) -> &'a mut BTreeMap<u32, Method> {
    let class = table.classes.entry(owner.clone()).or_default();
    class.methods.entry((*side, name.clone())).or_default()
}
