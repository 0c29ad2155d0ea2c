//! Searching a project's definitions by a part of their names.

use rigor_ruby_frameworks::MacroKind;
use rigor_ruby_index::{
    Callable, Constant, Definition, FileId, Lookup, MethodSource, Origin, Target, TargetId,
};
use rigor_ruby_syntax::Name;

use super::entity::{Entity, EntityKind};
use super::navigator::Navigator;
use super::place::{Kind, Location, Spot};
use super::syntax::{spelling_in, stem};

/// A definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedLocation {
    /// The full name, such as `Shop::Cart#total`.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Where its name is.
    pub location: Location,
}

/// Which entry of an outline has a definition.
#[derive(Clone, Copy)]
enum OutlineEntry {
    Target(usize),
    Definition(usize),
}

impl Navigator<'_> {
    /// The `most` classes, constants and methods of the project that fit a query best. Its letters
    /// must stand in the full name, in that order and in any case.
    pub fn search(&self, query: &str, most: usize) -> Vec<NamedLocation> {
        let query = query.trim().to_lowercase();
        let mut found = Vec::new();
        for &file in self.model.files.ids() {
            for (entity, entry) in self.entries(file) {
                found.extend(rank(entity, &query).map(|rank| (rank, file, entity, entry)));
            }
        }
        found.sort_by_key(|&(rank, file, ..)| (rank, self.index.is_test(file)));
        let place = |(_, id, entity, entry): (_, FileId, Entity, _)| {
            let (file, origins) = (self.model.files.get(id), self.origins(id));
            let origin: Origin<'_> = *match entry {
                OutlineEntry::Target(position) => origins.targets.get(position),
                OutlineEntry::Definition(position) => origins.definitions.get(position),
            }?;
            let span = spelling_in(origin, &file.syntax, entity.name).unwrap_or(origin.span());
            Some(self.named(entity, Spot::new(file, span).narrowed(stem(entity.name))))
        };
        found.into_iter().filter_map(place).take(most).collect()
    }

    /// What kind of thing it is.
    pub fn kind(&self, entity: Entity) -> Kind {
        match entity.kind {
            EntityKind::Method(owner) => match self.own_methods(owner, entity.name).first() {
                Some(it) if matches!(it.callable, Callable::Reader(_) | Callable::Writer(_)) => {
                    Kind::Attribute
                }
                _ => Kind::Method,
            },
            EntityKind::Constant(Constant::Module(it)) if self.index.is_module(it) => Kind::Module,
            EntityKind::Constant(Constant::Module(_)) => Kind::Class,
            EntityKind::Constant(_) => Kind::Constant,
            EntityKind::InstanceVariable(_) => Kind::InstanceVariable,
            EntityKind::Local(..) => Kind::LocalVariable,
        }
    }

    pub(super) fn named(&self, entity: Entity, spot: Spot<'_>) -> NamedLocation {
        NamedLocation {
            name: entity.to_string(),
            kind: self.kind(entity),
            location: spot.location(),
        }
    }

    fn entries(&self, file: FileId) -> Vec<(Entity, OutlineEntry)> {
        let (index, outline) = (self.index, &self.model.files.get(file).outline);
        let modules = outline.targets.iter().enumerate().filter_map(|(position, target)| {
            let owner = index.target(file, TargetId(position as u32))?;
            let entry = (Entity::module(owner.class), OutlineEntry::Target(position));
            matches!(target, Target::Declared { .. }).then_some(entry)
        });
        let members =
            outline.definitions.iter().enumerate().filter_map(|(position, (target, it))| {
                let owner = index.target(file, *target).filter(|it| !it.is_anonymous())?;
                let made_by_macro = |name: Name| index.generators_of(name).find(|it| it.1 == file);
                let entity = match it {
                    Definition::Method { source: MethodSource::Undefined, .. } => return None,
                    &Definition::Constant { name, .. } => {
                        match index.constant_of(owner.class, name) {
                            Lookup::Found(it @ Constant::Value { .. }) => {
                                Entity { name, kind: EntityKind::Constant(it) }
                            }
                            _ => return None,
                        }
                    }
                    Definition::Macro(written) => {
                        MacroKind::of(written).filter(|it| *it != MacroKind::Callback)?;
                        let name = written.call.arguments.first()?.name()?;
                        Entity::method(made_by_macro(name)?.0, name)
                    }
                    other => Entity::method(owner, other.method()?),
                };
                Some((entity, OutlineEntry::Definition(position)))
            });
        modules.chain(members).collect()
    }
}

/// Lower is better. `None` if the name does not fit.
fn rank(entity: Entity, query: &str) -> Option<(u8, usize)> {
    let (own, full) = (entity.name.as_str().to_lowercase(), entity.to_string().to_lowercase());
    let mut letters = full.chars();
    let fits = [
        own == query || full == query,
        own.starts_with(query),
        own.contains(query),
        full.contains(query),
        query.chars().all(|wanted| letters.any(|it| it == wanted)),
    ];
    Some((fits.iter().position(|&it| it)? as u8, full.len()))
}
