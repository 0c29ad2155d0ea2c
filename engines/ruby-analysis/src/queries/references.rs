//! Who uses a name.

use super::entity::{Entity, EntityKind};
use super::navigator::Navigator;
use super::place::{Location, Spot, Use};

/// The definitions of a name and its uses, each in the order of their paths and positions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct References {
    /// In Ruby, and then in RBS.
    pub definitions: Vec<Location>,
    /// The uses that can mean nothing else.
    pub certain: Vec<Location>,
    /// Those that may mean it.
    pub possible: Vec<Location>,
}

impl<'a> Navigator<'a> {
    /// Finds the definitions and the uses. A call that may reach an override is a use of that too.
    pub fn references(&self, entity: Entity) -> References {
        let definitions = self.definitions(entity);
        let uses = distinct(self.uses(entity), &definitions);
        let those = |is_certain| {
            let those = uses.iter().filter(|it| it.is_certain == is_certain);
            those.map(|it| it.spot.location()).collect()
        };
        let definitions = definitions.into_iter().map(Spot::location).collect();
        References { definitions, certain: those(true), possible: those(false) }
    }

    /// The uses of anything. They may repeat, and include the definitions.
    pub(super) fn uses(&self, Entity { name, kind }: Entity) -> Vec<Use<'a>> {
        match kind {
            EntityKind::Method(owner) => {
                self.method_uses(name, &self.sharing_body(owner, name), &self.family(owner, name))
            }
            EntityKind::Constant(constant) => self.constant_uses(constant, name),
            EntityKind::InstanceVariable(owner) => {
                self.variable_uses(&self.variable_family(owner, name), name)
            }
            EntityKind::Local(at, local) => self.local_uses(at, local, name),
        }
    }
}

/// In order, each once, and without those that are definitions.
pub(super) fn distinct<'a>(mut uses: Vec<Use<'a>>, definitions: &[Spot<'_>]) -> Vec<Use<'a>> {
    uses.sort_by_key(|it| (it.spot.key(), !it.is_certain));
    uses.dedup_by_key(|it| it.spot.key());
    uses.retain(|it| definitions.iter().all(|definition| definition.key() != it.spot.key()));
    uses
}
