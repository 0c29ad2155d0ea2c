//! Reads the tables that `scripts/ruby-table` and `scripts/rails-table` write.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rigor_rbs::Overload;

use crate::error::Result;
use crate::layout::{RAILS_VERSIONS, UNLIMITED, VERSIONS, access, mask};
use crate::sources::Sources;

/// The owner of the singleton methods of the top-level `self`.
pub(crate) const MAIN: &str = "(main)";

#[derive(Default)]
pub(crate) struct Table {
    pub(crate) libraries: BTreeMap<String, Library>,
    pub(crate) classes: BTreeMap<String, Class>,
    /// The names of methods that no listed class has.
    pub(crate) other_names: BTreeMap<String, Sources>,
}

#[derive(Default)]
pub(crate) struct Library {
    pub(crate) versions: u32,
    pub(crate) loads: Sources,
}

#[derive(Default)]
pub(crate) struct Class {
    pub(crate) headings: BTreeMap<Heading, Sources>,
    /// The entries of each name, the one to prefer first.
    pub(crate) methods: BTreeMap<(Side, String), Vec<Method>>,
    pub(crate) constants: BTreeMap<String, BTreeMap<Value, Sources>>,
    pub(crate) includes: Mixins,
    pub(crate) prepends: Mixins,
    pub(crate) extends: Mixins,
    pub(crate) incomplete_instance: Sources,
    pub(crate) incomplete_singleton: Sources,
    pub(crate) hidden_constants: Sources,
    pub(crate) overrides_per_instance: Sources,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Heading {
    Module,
    Class(Option<String>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Instance,
    Singleton,
}

#[derive(Clone)]
pub(crate) struct Method {
    pub(crate) sources: Sources,
    pub(crate) access: u8,
    pub(crate) required: u8,
    pub(crate) most: u8,
    pub(crate) signature: Option<Signature>,
}

#[derive(Clone, Default)]
pub(crate) struct Signature {
    pub(crate) overloads: Vec<Overload>,
    pub(crate) mutates: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Module(String),
    /// Comes before a class, since a library may extend a value, as `optparse` does `ARGV`.
    Unknown,
    InstanceOf(String),
}

#[derive(Default)]
pub(crate) struct Mixins(pub(crate) Vec<Mixin>);

pub(crate) struct Mixin {
    pub(crate) module: String,
    /// Its distance from the superclass.
    pub(crate) rank: u32,
    pub(crate) sources: Sources,
}

impl Table {
    /// Adds the facts of a file.
    pub(crate) fn read(&mut self, text: &str) -> Result<()> {
        let mut place = Place::default();
        for line in text.lines() {
            self.read_line(line, &mut place)
                .map_err(|error| format!("table line {line:?}: {error}"))?;
        }
        self.classes.values_mut().for_each(Class::mark_older_headings);
        Ok(())
    }

    fn read_line<'a>(&mut self, line: &'a str, place: &mut Place<'a>) -> Result<()> {
        let (text, versions) = match line.split_once(" @") {
            Some((text, versions)) => (text, Some(parse_versions(versions)?)),
            None => (line, None),
        };
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        match words[..] {
            [] | ["ruby" | "rails", ..] => {}
            ["library", name] => {
                (place.library, place.library_versions) = (name, versions.unwrap_or(mask::RUBY));
                self.libraries.entry(name.into()).or_default().versions = place.library_versions;
            }
            ["loads", other] => {
                let library = self.libraries.entry(place.library.into()).or_default();
                library.loads.add(&Sources::of(other, versions.unwrap_or(place.library_versions)));
            }
            ["in", owner] => {
                (place.owner, place.owner_versions) =
                    (owner, versions.unwrap_or(place.library_versions));
            }
            _ => {
                let sources = Sources::of(place.library, versions.unwrap_or(place.owner_versions));
                match words[..] {
                    ["name", name] => {
                        self.other_names.entry(name.into()).or_default().add(&sources)
                    }
                    _ => self
                        .classes
                        .entry(place.owner.into())
                        .or_default()
                        .record(&words, sources)?,
                }
            }
        }
        Ok(())
    }
}

impl Class {
    /// The heading in the newest version that has the class.
    pub(crate) fn heading(&self) -> Option<&Heading> {
        let newest = self.headings.iter().max_by_key(|(_, sources)| sources.versions());
        newest.map(|(heading, _)| heading)
    }

    pub(crate) fn superclass(&self) -> Option<&str> {
        match self.heading()? {
            Heading::Class(superclass) => superclass.as_deref(),
            Heading::Module => None,
        }
    }

    pub(crate) fn sources(&self) -> Sources {
        self.headings.values().collect()
    }

    /// A class has one superclass for all versions, so where it had another we don't know it all.
    fn mark_older_headings(&mut self) {
        let newest = self.heading();
        let older = self.headings.iter().filter(|(heading, _)| Some(*heading) != newest);
        let older: Sources = older.map(|(_, sources)| sources).collect();
        self.incomplete_instance.add(&older);
        self.incomplete_singleton.add(&older);
        self.hidden_constants.add(&older);
    }

    /// Gives a method another entry. Ruby's versions share one for each access, with the widest arity.
    pub(crate) fn add_method(&mut self, side: Side, name: &str, new: Method) {
        let entries = self.methods.entry((side, name.into())).or_default();
        let is_shared = |it: &&mut Method| it.access == new.access && !it.sources.is_rails();
        match entries.iter_mut().find(is_shared).filter(|_| !new.sources.is_rails()) {
            Some(shared) => shared.merge(&new),
            None => entries.insert(entries.partition_point(|it| it.access <= new.access), new),
        }
    }

    fn record(&mut self, words: &[&str], sources: Sources) -> Result<()> {
        match *words {
            ["module"] => self.headings.entry(Heading::Module).or_default().add(&sources),
            ["class", ref superclass @ ..] => {
                let superclass = superclass.first().map(|&name| name.into());
                self.headings.entry(Heading::Class(superclass)).or_default().add(&sources);
            }
            ["incomplete", "instance"] => self.incomplete_instance.add(&sources),
            ["incomplete", "singleton"] => self.incomplete_singleton.add(&sources),
            ["incomplete", "constants"] => self.hidden_constants.add(&sources),
            ["overrides", "per-instance"] => self.overrides_per_instance.add(&sources),
            ["include", module, rank] => self.includes.add(module, rank.parse()?, sources),
            ["prepend", module, rank] => self.prepends.add(module, rank.parse()?, sources),
            ["extend", module, rank] => self.extends.add(module, rank.parse()?, sources),
            ["const", name] => self.add_constant(name, Value::Unknown, &sources),
            ["const", name, "=", module] => {
                self.add_constant(name, Value::Module(module.into()), &sources)
            }
            ["const", name, ":", class] => {
                self.add_constant(name, Value::InstanceOf(class.into()), &sources)
            }
            [name, "undefined"] => self.record_method(name, "0..", access::UNDEFINED, sources)?,
            [name, arity] => self.record_method(name, arity, access::PUBLIC, sources)?,
            [name, arity, "protected"] => {
                self.record_method(name, arity, access::PROTECTED, sources)?
            }
            [name, arity, "private"] => {
                self.record_method(name, arity, access::PRIVATE, sources)?
            }
            _ => return Err("not a known kind of line".into()),
        }
        Ok(())
    }

    pub(crate) fn add_constant(&mut self, name: &str, value: Value, sources: &Sources) {
        self.constants.entry(name.into()).or_default().entry(value).or_default().add(sources);
    }

    fn record_method(
        &mut self,
        name: &str,
        arity: &str,
        access: u8,
        sources: Sources,
    ) -> Result<()> {
        let (side, name) = match name.split_at_checked(1) {
            Some(("#", name)) => (Side::Instance, name),
            Some((".", name)) => (Side::Singleton, name),
            _ => return Err("a method's name starts with `#` or `.`".into()),
        };
        let (required, most) = arity.split_once("..").unwrap_or((arity, arity));
        let required = required.parse()?;
        let most = if most.is_empty() { UNLIMITED } else { most.parse()? };
        self.add_method(side, name, Method { sources, access, required, most, signature: None });
        Ok(())
    }
}

impl Method {
    fn merge(&mut self, other: &Self) {
        self.sources.add(&other.sources);
        self.required = self.required.min(other.required);
        self.most = self.most.max(other.most);
    }
}

impl Mixins {
    pub(crate) fn in_lookup_order(&self) -> Vec<&Mixin> {
        let mut mixins: Vec<_> = self.0.iter().collect();
        mixins.sort_by_key(|mixin| Reverse((mixin.rank, &mixin.module)));
        mixins
    }

    /// Ruby's versions share one entry for each module, with the greatest rank.
    fn add(&mut self, module: &str, rank: u32, sources: Sources) {
        let is_shared = |it: &&mut Mixin| it.module == module && !it.sources.is_rails();
        match self.0.iter_mut().find(is_shared).filter(|_| !sources.is_rails()) {
            Some(shared) => {
                shared.rank = shared.rank.max(rank);
                shared.sources.add(&sources);
            }
            None => self.0.push(Mixin { module: module.into(), rank, sources }),
        }
    }
}

/// The library and class that the next line is about.
#[derive(Default)]
struct Place<'a> {
    library: &'a str,
    library_versions: u32,
    owner: &'a str,
    owner_versions: u32,
}

/// Reads a list such as `3.1,3.3-4.0`. What holds in a version of Rails holds in their union too.
fn parse_versions(text: &str) -> Result<u32> {
    let position = |name| {
        let mut known = VERSIONS.iter().chain(&RAILS_VERSIONS);
        known.position(|known| *known == name).ok_or("unknown version")
    };
    let mut versions = 0;
    for run in text.split(',') {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        versions |= (2 << position(last)?) - (1 << position(first)?);
    }
    Ok(if versions & mask::RAILS == 0 { versions } else { versions | mask::ANY_RAILS })
}
