//! Ordering a query's rows parents first, for a host's loop that passes values down the hierarchy.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::World;
use crate::components::{ComponentId, ComponentType};
use crate::queries::QueryId;

/// An order in which a query's rows come after the ancestor rows that they read.
#[derive(Default)]
pub struct Cascade {
    /// The runs, whose lengths add up to the number of rows.
    pub runs: Vec<CascadeRun>,
    /// The rows, in order.
    pub rows: Vec<CascadeRow>,
}

/// Consecutive rows of a cascade that are in one archetype, and whose ancestors are in one too.
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct CascadeRun {
    archetype: u32,
    /// Zero if the rows have no such ancestors.
    parent_archetype: u32,
    length: u32,
}

/// A row, and that of the ancestor which it reads.
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct CascadeRow {
    row: u32,
    parent_row: u32,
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
        const UNSEEN: u32 = u32::MAX;
        let (storage, aspect) = (&self.storage, self.queries.get(query).terms.aspect);
        let (mut member, mut provides) = (vec![false; storage.archetypes.len()], vec![false; storage.archetypes.len()]);
        let holders = storage.candidates(result);
        holders.for_each(|id| provides[id as usize] = storage.archetype(id).has(result));
        let terms = self.queries.get(query).terms.clone();
        let active = self.queries.active(query, storage);
        active.iter().for_each(|&id| member[id as usize] = provides[id as usize]);
        // For each entity that has been seen, the archetype and the row that its children read.
        let mut offered = vec![[UNSEEN; 2]; storage.records.capacity()];
        let mut line = Vec::new();
        plan.runs.clear();
        plan.rows.clear();
        for entity in active.iter().flat_map(|&id| storage.archetype(id).entities()) {
            let ancestors = std::iter::successors(Some(entity.index()), |&index| storage.tree.parent(index));
            line.extend(ancestors.take_while(|&index| offered[index][0] == UNSEEN));
            while let Some(index) = line.pop() {
                let above = storage.tree.parent(index).map_or([0; 2], |parent| offered[parent]);
                let place = storage.records.place(aspect, storage.records.entity_at(index));
                offered[index] = if provides[place.archetype as usize] { [place.archetype, place.row] } else { above };
                if member[place.archetype as usize] && terms.admit(storage.records.entity_at(index), storage) {
                    match plan.runs.last_mut() {
                        Some(run) if (run.archetype, run.parent_archetype) == (place.archetype, above[0]) => {
                            run.length += 1
                        }
                        _ => plan.runs.push(CascadeRun {
                            archetype: place.archetype,
                            parent_archetype: above[0],
                            length: 1,
                        }),
                    }
                    plan.rows.push(CascadeRow { row: place.row, parent_row: above[1] });
                }
            }
        }
    }
}
