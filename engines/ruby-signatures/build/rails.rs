//! Turns the lines of the Rails table into one entry for each version.
//!
//! A version can have several lines about one method or mixin, from its patch releases. So can the
//! union of all versions, which counts as one more version here.

use std::collections::BTreeMap;
use std::mem;

use crate::layout::{access, mask};
use crate::sources::Sources;
use crate::table::{Heading, Method, Mixin, Mixins, Table, Value};

/// Every version but the union.
const NUMBERED: u32 = mask::RAILS & !mask::ANY_RAILS;

/// The fewest arguments and the most.
type Arity = (u8, u8);

pub(crate) fn settle(table: &mut Table) {
    name_nested_classes(table);
    keep_superclasses(table);
    let widest = widest_arities(table);
    for class in table.classes.values_mut() {
        for ((_, name), entries) in &mut class.methods {
            if let Some(&widest) = widest.get(name) {
                settle_method(entries, widest);
            }
        }
        for mixins in [&mut class.includes, &mut class.prepends, &mut class.extends] {
            settle_mixins(mixins);
        }
    }
}

/// The heading of `A::B` stands for the constant `B` of `A` too.
fn name_nested_classes(table: &mut Table) {
    let nested = table.classes.iter().filter(|(name, _)| !name.ends_with('>'));
    let nested = nested.map(|(name, class)| (name.clone(), class.sources().only_in(mask::RAILS)));
    for (path, sources) in nested.filter(|it| it.1.versions() != 0).collect::<Vec<_>>() {
        if let Some((owner, name)) = path.rsplit_once("::")
            && let Some(owner) = table.classes.get_mut(owner)
        {
            owner.add_constant(name, Value::Module(path.clone()), &sources);
        }
    }
}

/// A class has its newest superclass in all versions. Where that did not exist yet, it is there as
/// an empty link with no constant, so that the chain still leads to `Exception` or `Object`.
fn keep_superclasses(table: &mut Table) {
    let mut pending: Vec<String> = table.classes.keys().cloned().collect();
    while let Some(name) = pending.pop() {
        let class = &table.classes[&name];
        let Some(superclass) = class.superclass().map(String::from) else { continue };
        let present = table.classes[&superclass].sources();
        let lacking = class.sources().only_in(mask::RAILS & !present.versions());
        if present.is_rails() && lacking.versions() != 0 {
            let link = table.classes.get_mut(&superclass).expect("it was found above");
            let heading = Heading::Class(link.superclass().map(String::from));
            link.headings.entry(heading).or_default().add(&lacking);
            pending.push(superclass);
        }
    }
}

/// For each name, the widest arity that it has in any class and version of Rails.
fn widest_arities(table: &Table) -> BTreeMap<String, Arity> {
    let mut widest = BTreeMap::new();
    for ((_, name), entries) in table.classes.values().flat_map(|class| &class.methods) {
        for entry in entries.iter().filter(|entry| entry.sources.is_rails()) {
            let arity = (entry.required, entry.most);
            let known = widest.entry(name.clone()).or_insert(arity);
            *known = wider(*known, arity);
        }
    }
    widest
}

fn settle_method(entries: &mut Vec<Method>, widest: Arity) {
    let (lines, rubys): (Vec<_>, Vec<_>) =
        mem::take(entries).into_iter().partition(|it| it.sources.is_rails());
    let sources: Sources = lines.iter().map(|line| &line.sources).collect();
    let is_in_all = sources.versions() & NUMBERED == NUMBERED;
    let shapes = by_version(|version| {
        let holding = lines.iter().filter(|line| line.sources.versions() & version != 0);
        let access = holding.clone().map(|line| line.access).min()?;
        let defined = holding.filter(|line| line.access != access::UNDEFINED);
        let arity = defined.map(|line| (line.required, line.most)).reduce(wider).unwrap_or(widest);
        if version != mask::ANY_RAILS || is_in_all {
            return Some((access, arity));
        }
        // In the versions that lack this one, a method of another class may answer.
        (access != access::UNDEFINED).then_some((access, widest))
    });
    let signature = lines.iter().find_map(|line| line.signature.clone());
    let settled = shapes.into_iter().map(|((access, (required, most)), versions)| Method {
        sources: sources.only_in(versions),
        access,
        required,
        most,
        signature: signature.clone(),
    });
    // It replaces a method that every Ruby has. Otherwise it stands in for one that older Rubies
    // lack, and Ruby's own is the better known unless this one has a signature.
    let in_ruby: Sources = rubys.iter().map(|entry| &entry.sources).collect();
    if signature.is_some() || in_ruby.versions() == mask::RUBY {
        entries.extend(settled.chain(rubys));
    } else {
        entries.extend(rubys.into_iter().chain(settled));
    }
}

fn settle_mixins(mixins: &mut Mixins) {
    let mut by_module = BTreeMap::<_, Vec<_>>::new();
    for line in mixins.0.extract_if(.., |mixin| mixin.sources.is_rails()) {
        by_module.entry(line.module).or_default().push((line.rank, line.sources));
    }
    for (module, lines) in by_module {
        let sources: Sources = lines.iter().map(|(_, sources)| sources).collect();
        let ranks = by_version(|version| {
            let holding = lines.iter().filter(|(_, sources)| sources.versions() & version != 0);
            holding.map(|&(rank, _)| rank).max()
        });
        mixins.0.extend(ranks.into_iter().map(|(rank, versions)| Mixin {
            module: module.clone(),
            rank,
            sources: sources.only_in(versions),
        }));
    }
}

/// Each value that some version has, with the versions that have it.
fn by_version<T: Ord>(value_in: impl Fn(u32) -> Option<T>) -> BTreeMap<T, u32> {
    let mut values = BTreeMap::new();
    for version in (0..u32::BITS).map(|bit| 1 << bit).filter(|version| version & mask::RAILS != 0) {
        if let Some(value) = value_in(version) {
            *values.entry(value).or_default() |= version;
        }
    }
    values
}

fn wider(one: Arity, other: Arity) -> Arity {
    (one.0.min(other.0), one.1.max(other.1))
}
