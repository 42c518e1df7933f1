//! The rules of a world, over its storage, its queries and its schedule.
//!
//! Every change validates, then reserves, which may fail, and then commits, which cannot. No user code runs
//! in between. The functions here know no types; `typed` and `host` put faces on them.

mod archetypes;
#[cfg(feature = "host")]
mod audit;
#[cfg(all(test, feature = "host"))]
mod bounds;
mod bulk;
mod callbacks;
#[cfg(feature = "host")]
mod cascade;
mod change;
mod checks;
mod copies;
mod deferred;
mod despawn;
mod driver;
mod events;
mod flush;
mod hierarchy;
mod inheritance;
mod names;
mod needs;
mod observers;
mod parts;
mod playback;
#[cfg(feature = "tooling")]
mod populate;
mod quick;
mod reclaim;
mod removals;
#[cfg(feature = "tooling")]
mod replacement;
mod reshape;
mod runaway;
mod sources;
mod sparse;
mod spawn;
mod stamps;
#[cfg(feature = "tooling")]
mod state;
mod stores;
mod systems;
mod tags;
mod transfer;
mod truncate;
mod variants;

#[cfg(feature = "host")]
pub use cascade::{Cascade, CascadeRow, CascadeRun};
pub(crate) use driver::Driver;
pub use events::Firing;
pub(crate) use observers::ObserverId;
pub use stamps::Since;
#[cfg(feature = "tooling")]
pub(crate) use stamps::{Levels, SavedChange, SavedLog, SavedStamps};
#[cfg(feature = "tooling")]
pub(crate) use state::{Placement, SPARSE, SavedColumn, State, Table};
pub use transfer::Package;
pub use truncate::Truncation;

use crate::components::{AspectId, ComponentId, ComponentType};
use crate::entity::{Entity, WorldTag};
use crate::error::Result;
use crate::queries::{Clause, Picked, Queries, QueryId, Terms};
use crate::runtime::Runtime;
use crate::storage::{ColumnAllocator, Storage};
use callbacks::Callbacks;
use deferred::Deferred;
use events::Events;
use names::Names;
use observers::Observers;
use reclaim::Reclaim;
use stamps::Stamps;
use tags::Tags;

/// How a world is set up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldOptions {
    /// How many indices are handed out before a freed one is reused. It also guides memory growth.
    pub initial_capacity: usize,
    /// Whether a component type must have an owning aspect before it is used.
    pub strict_aspects: bool,
    /// How many threads, the caller included, a parallel loop may use. `None` means one per processor.
    pub threads: Option<usize>,
}

impl Default for WorldOptions {
    fn default() -> Self {
        Self { initial_capacity: 4096, strict_aspects: false, threads: None }
    }
}

/// A set of entities and their components.
pub struct World {
    pub(crate) storage: Storage,
    pub(crate) queries: Queries,
    pub(crate) threads: Option<usize>,
    pub(crate) runtime: Runtime,
    pub(crate) callbacks: Callbacks,
    pub(crate) names: Names,
    pub(crate) events: Events,
    pub(crate) tags: Tags,
    /// The rows of the loop that is being set up.
    pub(crate) picked: Picked,
    observers: Observers,
    stamps: Stamps,
    deferred: Deferred,
    reclaim: Reclaim,
    holds_slot: bool,
}

impl World {
    pub(crate) fn create(options: &WorldOptions, host: Option<Box<dyn ColumnAllocator>>) -> Result<Self> {
        let mut storage = Storage::new(WorldTag::claim()?, options.initial_capacity, host);
        storage.types.strict = options.strict_aspects;
        let (queries, runtime, callbacks, names, events, observers, stamps, deferred, reclaim) = Default::default();
        Ok(Self {
            storage,
            queries,
            threads: options.threads,
            runtime,
            callbacks,
            names,
            events,
            tags: Tags::default(),
            picked: Picked::default(),
            observers,
            stamps,
            deferred,
            reclaim,
            holds_slot: true,
        })
    }

    /// Lets another world have this one's slot. The data stays readable.
    pub(crate) fn release_slot(&mut self) {
        if std::mem::take(&mut self.holds_slot) {
            self.storage.records.tag.release();
        }
    }

    /// The number of living entities.
    pub fn len(&self) -> usize {
        self.storage.records.alive()
    }

    /// Whether no entity lives.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the entity lives in this world.
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.storage.records.find(entity).is_some()
    }

    /// The number of archetypes, over all aspects.
    pub fn archetype_count(&self) -> usize {
        self.storage.live().filter(|(_, archetype)| !archetype.is_overflow).count()
    }

    /// Whether a living entity has a component that `id` selects.
    pub(crate) fn holds(&self, entity: Entity, id: ComponentId) -> bool {
        self.storage.holds(entity, id)
    }

    /// The components of a living entity, over all aspects and each once. The order is that of the aspects and then of
    /// the ranks, whether or not a type is sparse.
    pub(crate) fn held(&self, entity: Entity) -> impl Iterator<Item = ComponentId> + use<> {
        let (storage, types) = (&self.storage, &self.storage.types);
        let mut held = archetypes::Signature::new();
        for aspect in 0..storage.records.aspects() {
            let components = storage.archetype(storage.records.place(aspect, entity).archetype).components();
            held.extend(components.filter(|id| types.aspect(id.ty) == aspect));
        }
        let in_archetypes = held.len();
        held.extend(storage.sparse_of(entity));
        if held.len() > in_archetypes {
            held.sort_unstable_by_key(|&id| (types.aspect(id.ty), types.order(id)));
        }
        held.into_iter()
    }

    /// Gives all of `types` to the aspect, or none.
    pub(crate) fn own_types(&mut self, aspect: AspectId, types: &[ComponentType]) -> Result<()> {
        types.iter().try_for_each(|&ty| self.storage.types.check_ownable(aspect, ty))?;
        types.iter().for_each(|&ty| self.storage.types.own(aspect, ty));
        Ok(())
    }

    pub(crate) fn acquire_query(
        &mut self,
        aspect: Option<AspectId>,
        terms: Vec<(Clause, ComponentId)>,
        included: u8,
    ) -> Result<QueryId> {
        let terms = Terms::new(aspect, terms, included, &self.storage.types)?;
        Ok(self.queries.acquire(terms, &mut self.storage))
    }

    pub(crate) fn query_contains(&self, query: QueryId, entity: Entity) -> bool {
        self.is_alive(entity) && self.queries.get(query).terms.contain(entity, &self.storage)
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.release_slot();
    }
}
