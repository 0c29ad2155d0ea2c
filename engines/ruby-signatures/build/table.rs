//! Reads the tables that `scripts/ruby-table` and `scripts/rails-table` write.

use std::collections::BTreeMap;

use crate::Result;
use crate::layout::{NONE, VERSIONS, access};
use crate::signatures::Signature;

/// The owner of the singleton methods of the top-level `self`.
pub(crate) const MAIN: &str = "(main)";

const ALL_VERSIONS: u32 = (1 << VERSIONS.len()) - 1;

#[derive(Default)]
pub(crate) struct Table {
    pub(crate) libraries: BTreeMap<String, Library>,
    pub(crate) classes: BTreeMap<String, Class>,
}

#[derive(Default)]
pub(crate) struct Library {
    pub(crate) versions: u32,
    pub(crate) loads: Sources,
}

/// The libraries that bring a fact, each with the versions in which it does.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sources(pub(crate) BTreeMap<String, u32>);

#[derive(Default)]
pub(crate) struct Class {
    headings: BTreeMap<Heading, Sources>,
    /// By name, then by access.
    pub(crate) methods: BTreeMap<(Side, String), BTreeMap<u32, Method>>,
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
    pub(crate) required: u32,
    pub(crate) most: u32,
    pub(crate) signature: Option<Signature>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Module(String),
    /// Comes before a class, since a library may extend a value, as `optparse` does `ARGV`.
    Unknown,
    InstanceOf(String),
}

/// Modules, each with its greatest distance from the superclass.
#[derive(Default)]
pub(crate) struct Mixins(BTreeMap<String, (u32, Sources)>);

impl Table {
    pub(crate) fn parse(files: &[String]) -> Result<Self> {
        let mut table = Self::default();
        let mut place = Place::default();
        for line in files.iter().flat_map(|text| text.lines()) {
            table
                .read(line, &mut place)
                .map_err(|error| format!("table line {line:?}: {error}"))?;
        }
        table.classes.values_mut().for_each(Class::mark_older_headings);
        Ok(table)
    }

    fn read<'a>(&mut self, line: &'a str, place: &mut Place<'a>) -> Result<()> {
        let (text, versions) = match line.split_once(" @") {
            Some((text, versions)) => (text, Some(parse_versions(versions)?)),
            None => (line, None),
        };
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        match words[..] {
            [] | ["ruby" | "rails", ..] => {}
            ["library", name] => {
                (place.library, place.versions) = (name, versions.unwrap_or(ALL_VERSIONS));
                self.libraries.entry(name.into()).or_default().versions = place.versions;
            }
            ["loads", other] => {
                let library = self.libraries.entry(place.library.into()).or_default();
                library.loads.0.insert(other.into(), versions.unwrap_or(place.versions));
            }
            ["in", owner] => place.owner = owner,
            _ => {
                let source = (place.library.into(), versions.unwrap_or(place.versions));
                let class = self.classes.entry(place.owner.into()).or_default();
                class.fact(&words)?.add(&Sources([source].into()));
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

    /// Records a fact, and gives its sources.
    fn fact(&mut self, words: &[&str]) -> Result<&mut Sources> {
        Ok(match *words {
            ["module"] => self.headings.entry(Heading::Module).or_default(),
            ["class", ref superclass @ ..] => {
                let superclass = superclass.first().map(|&name| name.into());
                self.headings.entry(Heading::Class(superclass)).or_default()
            }
            ["incomplete", "instance"] => &mut self.incomplete_instance,
            ["incomplete", "singleton"] => &mut self.incomplete_singleton,
            ["incomplete", "constants"] => &mut self.hidden_constants,
            ["overrides", "per-instance"] => &mut self.overrides_per_instance,
            ["include", module, rank] => self.includes.add(module, rank.parse()?),
            ["prepend", module, rank] => self.prepends.add(module, rank.parse()?),
            ["extend", module, rank] => self.extends.add(module, rank.parse()?),
            ["const", name] => self.constant(name, Value::Unknown),
            ["const", name, "=", module] => self.constant(name, Value::Module(module.into())),
            ["const", name, ":", class] => self.constant(name, Value::InstanceOf(class.into())),
            [name, "undefined"] => self.method(name, "0..", access::UNDEFINED)?,
            [name, arity] => self.method(name, arity, access::PUBLIC)?,
            [name, arity, "protected"] => self.method(name, arity, access::PROTECTED)?,
            [name, arity, "private"] => self.method(name, arity, access::PRIVATE)?,
            _ => return Err("not a known kind of line".into()),
        })
    }

    fn constant(&mut self, name: &str, value: Value) -> &mut Sources {
        self.constants.entry(name.into()).or_default().entry(value).or_default()
    }

    fn method(&mut self, name: &str, arity: &str, access: u32) -> Result<&mut Sources> {
        let key = match name.split_at_checked(1) {
            Some(("#", name)) => (Side::Instance, name.into()),
            Some((".", name)) => (Side::Singleton, name.into()),
            _ => return Err("a method's name starts with `#` or `.`".into()),
        };
        let (required, most) = arity.split_once("..").unwrap_or((arity, arity));
        let required = required.parse()?;
        let most = if most.is_empty() { NONE } else { most.parse()? };
        let new = Method { sources: Sources::default(), required, most, signature: None };
        let method = self.methods.entry(key).or_default().entry(access).or_insert(new);
        method.widen(required, most);
        Ok(&mut method.sources)
    }
}

impl Method {
    pub(crate) fn widen(&mut self, required: u32, most: u32) {
        self.required = self.required.min(required);
        self.most = self.most.max(most);
    }
}

impl Mixins {
    pub(crate) fn in_lookup_order(&self) -> impl Iterator<Item = (&str, &Sources)> {
        let mut mixins: Vec<_> = self.0.iter().collect();
        mixins.sort_by_key(|(_, (rank, _))| *rank);
        mixins.into_iter().rev().map(|(name, (_, sources))| (name.as_str(), sources))
    }

    fn add(&mut self, module: &str, rank: u32) -> &mut Sources {
        let (greatest, sources) = self.0.entry(module.into()).or_default();
        *greatest = rank.max(*greatest);
        sources
    }
}

impl Sources {
    pub(crate) fn add(&mut self, other: &Self) {
        for (library, versions) in &other.0 {
            *self.0.entry(library.clone()).or_default() |= versions;
        }
    }

    pub(crate) fn versions(&self) -> u32 {
        self.0.values().fold(0, |all, versions| all | versions)
    }

    pub(crate) fn only_in(&self, versions: u32) -> Self {
        let narrowed = self.0.iter().map(|(library, own)| (library.clone(), own & versions));
        Self(narrowed.filter(|(_, versions)| *versions != 0).collect())
    }
}

impl<'a> FromIterator<&'a Sources> for Sources {
    fn from_iter<I: IntoIterator<Item = &'a Sources>>(all: I) -> Self {
        let mut union = Self::default();
        all.into_iter().for_each(|sources| union.add(sources));
        union
    }
}

/// The library and class that the next line is about.
#[derive(Default)]
struct Place<'a> {
    library: &'a str,
    versions: u32,
    owner: &'a str,
}

/// Reads a list such as `3.1,3.3-4.0`.
fn parse_versions(text: &str) -> Result<u32> {
    let position = |name| VERSIONS.iter().position(|known| *known == name).ok_or("unknown version");
    let mut mask = 0;
    for run in text.split(',') {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        mask |= (2 << position(last)?) - (1 << position(first)?);
    }
    Ok(mask)
}
