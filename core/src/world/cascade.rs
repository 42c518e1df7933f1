//! Ordering a query's rows parents first, for a host's loop that passes values down the hierarchy.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::World;
use crate::components::{AspectId, ComponentId, ComponentType};
use crate::entity::Entity;
use crate::queries::QueryId;
use crate::storage::Storage;

/// An order in which a query's rows come after the ancestor rows that they read.
#[derive(Default)]
pub struct Cascade {
    /// The runs, whose lengths add up to the number of rows.
    pub runs: Vec<CascadeRun>,
    /// The rows, in order.
    pub rows: Vec<CascadeRow>,
    /// For each archetype, [`PROVIDES`] and [`MEMBER`].
    roles: Vec<u8>,
    /// For each entity that has been seen, the archetype and the row that its children read.
    offered: Vec<[u32; 2]>,
    /// An entity and those of its ancestors that have not been seen.
    line: Vec<usize>,
}

/// The archetype has the component that is passed down.
const PROVIDES: u8 = 1;
/// It has that, and the query matches it.
const MEMBER: u8 = 2;
const UNSEEN: u32 = u32::MAX;
const BATCH: usize = 128;

/// Consecutive rows of a cascade that are in one archetype.
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct CascadeRun {
    archetype: u32,
    length: u32,
}

/// A row, and that of the ancestor which it reads.
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct CascadeRow {
    row: u32,
    /// Zero if there is no such ancestor.
    parent_archetype: u32,
    parent_row: u32,
}

/// For the first entities, the archetype and the row of the parent of each leaf. Others get the archetype zero.
///
/// Its loops are short, so that the processor waits for many of their scattered reads at once.
fn parents_of_leaves(entities: &[Entity], aspect: AspectId, storage: &Storage, places: &mut [[u32; 2]; BATCH]) {
    let records = storage.records.of(aspect);
    for ([parent, _], entity) in places.iter_mut().zip(entities) {
        *parent = storage.tree.parent_of_leaf(entity.index());
    }
    for place in places.iter_mut().take(entities.len()) {
        *place = records.get(place[0] as usize).map_or([0; 2], |record| [record.archetype, record.row]);
    }
}

impl World {
    /// A number that changes whenever `plan_cascade` might answer differently.
    pub(crate) fn cascade_version(&self, query: QueryId, result: ComponentType) -> u64 {
        let (storage, mut hasher) = (&self.storage, FxHasher::default());
        hasher.write_u64(storage.tree.version);
        hasher.write_u64(self.queries.get(query).version);
        for archetype in storage.candidates(ComponentId::plain(result)).map(|id| storage.archetype(id)) {
            hasher.write_u64(u64::from(archetype.serial) << 32 | u64::from(archetype.version()));
            hasher.write_u32(archetype.capacity());
        }
        let cached = self.queries.get(query);
        for &id in cached.matched.iter().take_while(|_| !cached.terms.conditions().is_empty()) {
            let admitted =
                storage.archetype(id).entities().iter().filter(|&&entity| cached.terms.admit(entity, storage));
            admitted.for_each(|entity| hasher.write_u64(entity.to_raw()));
        }
        hasher.finish()
    }

    /// Orders the query's rows parents first, and pairs each with its nearest ancestor that has `result`. It keeps
    /// to storage order where that is parents first, and looks at each ancestor once.
    pub(crate) fn plan_cascade(&mut self, query: QueryId, result: ComponentId, plan: &mut Cascade) {
        let Cascade { runs, rows, roles, offered, line } = plan;
        let storage = &self.storage;
        roles.clear();
        roles.resize(storage.archetypes.len(), 0);
        let providers = storage.candidates(result).filter(|&id| storage.archetype(id).has(result));
        providers.for_each(|id| roles[id as usize] = PROVIDES);
        let terms = self.queries.get(query).terms.clone();
        let active = self.queries.active(query, storage);
        active.iter().for_each(|&id| roles[id as usize] *= MEMBER);
        offered.clear();
        runs.clear();
        rows.clear();
        let place_of = |index| storage.records.place(terms.aspect, storage.records.entity_at(index));
        let admits = |index| terms.conditions().is_empty() || terms.admit(storage.records.entity_at(index), storage);
        let mut parents = [[0; 2]; BATCH];
        for &id in active.iter().filter(|&&id| roles[id as usize] == MEMBER) {
            for (first, entities) in (0..).step_by(BATCH).zip(storage.archetype(id).entities().chunks(BATCH)) {
                parents_of_leaves(entities, terms.aspect, storage, &mut parents);
                // Nothing depends on a leaf, and a parent that is no member need not come before it.
                let is_free = |parent: &[u32; 2]| roles[parent[0] as usize] == PROVIDES;
                let parents = &parents[..entities.len()];
                if terms.conditions().is_empty() && parents.iter().all(is_free) {
                    append(runs, rows, id, first, parents);
                    continue;
                }
                offered.resize(storage.records.capacity(), [UNSEEN; 2]);
                for ((row, entity), parent) in (first..).zip(entities).zip(parents) {
                    if is_free(parent) {
                        append(runs, rows, id, row, &[*parent][..usize::from(admits(entity.index()))]);
                        continue;
                    }
                    let ancestors = std::iter::successors(Some(entity.index()), |&index| storage.tree.parent(index));
                    line.extend(ancestors.take_while(|&index| offered[index][0] == UNSEEN));
                    while let Some(index) = line.pop() {
                        let above = storage.tree.parent(index).map_or([0; 2], |parent| offered[parent]);
                        let place = place_of(index);
                        let role = roles[place.archetype as usize];
                        offered[index] = if role == 0 { above } else { [place.archetype, place.row] };
                        if role == MEMBER && admits(index) {
                            append(runs, rows, place.archetype, place.row, &[above]);
                        }
                    }
                }
            }
        }
    }
}

/// Adds consecutive rows of an archetype, from `first` on, each with the place of its ancestor.
#[inline]
fn append(runs: &mut Vec<CascadeRun>, rows: &mut Vec<CascadeRow>, archetype: u32, first: u32, parents: &[[u32; 2]]) {
    match runs.last_mut() {
        Some(run) if run.archetype == archetype => run.length += parents.len() as u32,
        _ => runs.extend((!parents.is_empty()).then_some(CascadeRun { archetype, length: parents.len() as u32 })),
    }
    let pairs = parents.iter().zip(first..first + parents.len() as u32);
    rows.extend(pairs.map(|(&[parent_archetype, parent_row], row)| CascadeRow { row, parent_archetype, parent_row }));
}
