//! Loops over picked rows on behalf of a host: those of a query with sparse terms or fields, with inherited
//! fields, with filters on single entities, or with fields whose writes are stamped.

use smallvec::SmallVec;

use super::HostWorld;
use super::queries::ABSENT;
use crate::components::ComponentId;
use crate::error::{Error, Result};
use crate::queries::{Clause, Condition, Field, Found, MAX_RUNS};
use crate::storage::Run;
use crate::world::Since;

/// What a loop wants of a query.
pub struct Pick<'a> {
    /// The query.
    pub query: u32,
    /// What it hands out.
    pub fields: &'a [Field],
    /// What its rows have to pass besides the query's terms, in the order that `Condition` describes.
    pub filter: &'a [(Clause, ComponentId)],
    /// For the filter's changes. The writes get the stamp of its system, or else the present.
    pub since: Since,
    /// Whether the oldest archetype comes first.
    pub by_age: bool,
    /// Whether each run is to have one row.
    pub singly: bool,
}

/// The rows of a loop.
#[derive(Default)]
pub struct PickedRows {
    /// For each block: an archetype, and then each field's handle. That is zero for a type without data.
    pub blocks: Vec<u32>,
    /// For each run: its block, its first row, its length, and then how far each field's first value is from that row.
    pub runs: Vec<u32>,
    /// For each row: its entity, and then each field's key.
    pub keys: Vec<u64>,
}

impl PickedRows {
    #[inline]
    fn push(&mut self, run: Run, found: &[Found]) -> bool {
        let place = |found: &Found| match *found {
            Found::Own(cell) | Found::Inherited(cell) => {
                Some(cell.place()).filter(|place| place.0 != 0).unwrap_or((0, run.start))
            }
            Found::Absent => (ABSENT, 0),
        };
        let width = found.len() + 1;
        let is_like = |block: &[u32]| {
            block[0] == run.archetype && found.iter().map(|own| place(own).0).eq(block[1..].iter().copied())
        };
        // Rows with and without an optional or inherited value alternate, so the last few blocks may serve.
        let behind = self.blocks.rchunks_exact(width).take(4).position(is_like);
        if self.runs.try_reserve(width + 2).and(self.blocks.try_reserve(width)).is_err() {
            return false;
        }
        if behind.is_none() {
            self.blocks.push(run.archetype);
            self.blocks.extend(found.iter().map(|own| place(own).0));
        }
        let block = self.blocks.len() as u32 / width as u32 - 1 - behind.unwrap_or(0) as u32;
        self.runs.extend([block, run.start, run.count]);
        self.runs.extend(found.iter().map(|own| place(own).1.wrapping_sub(run.start)));
        true
    }

    /// Appends each row as a run of its own.
    fn push_singly(&mut self, run: Run, found: &[Found]) -> bool {
        let is_pushed = self.push(Run { count: 1, ..run }, found);
        let width = found.len() + 3;
        if !is_pushed || self.runs.try_reserve(width * run.count as usize).is_err() {
            return false;
        }
        for _ in 1..run.count {
            self.runs.extend_from_within(self.runs.len() - width..);
            let last = self.runs.len() - width;
            self.runs[last + 1] += 1;
            let inherited =
                self.runs[last + 3..].iter_mut().zip(found).filter(|own| matches!(own.1, Found::Inherited(_)));
            inherited.for_each(|(shift, _)| *shift = shift.wrapping_sub(1));
        }
        true
    }
}

impl HostWorld {
    fn pick_runs(&mut self, pick: &Pick) -> Result<()> {
        let (world, mut conditions) = (&mut self.world, SmallVec::<[Condition; 8]>::new());
        for &(clause, id) in pick.filter {
            conditions.push(match clause {
                Clause::Changed | Clause::Added => world.changed_since(clause, id, pick.since)?,
                _ => Condition::new(clause, id),
            });
        }
        let storage = &world.storage;
        world.queries.pick(pick.query, &conditions, storage, &mut world.picked);
        if pick.by_age {
            world.picked.runs.sort_by_key(|run| storage.archetype(storage.primary_of(run.archetype)).serial);
        }
        Ok(())
    }

    /// Lists the blocks and the runs of a loop, and stamps what it writes. The world is locked.
    pub fn pick(&mut self, pick: &Pick) -> Result<&PickedRows> {
        self.pick_runs(pick)?;
        let (mut left, world, rows) = (most_runs(pick, self.world.len()), &mut self.world, &mut self.picked);
        rows.blocks.clear();
        rows.runs.clear();
        let fields = (pick.fields, world.queries.get(pick.query).terms.spans_aspects);
        let stamp = pick.since.system.map_or(world.storage.clock, |(_, run)| run);
        let is_whole = world.storage.lend_fields(&world.picked.runs, fields, stamp, |_, run, found| {
            let is_single = pick.singly || found.iter().any(|found| matches!(found, Found::Inherited(_)));
            left -= 1;
            left > 0 && if is_single && run.count > 1 { rows.push_singly(run, found) } else { rows.push(run, found) }
        });
        if is_whole { Ok(rows) } else { Err(Error::OutOfMemory) }
    }

    /// Lists the keys of the same rows, for a walk that takes no lock and writes nothing.
    pub fn pick_keys(&mut self, pick: &Pick) -> Result<&[u64]> {
        self.pick_runs(pick)?;
        let (mut left, world, keys) = (most_runs(pick, self.world.len()), &mut self.world, &mut self.picked.keys);
        keys.clear();
        let fields = (pick.fields, world.queries.get(pick.query).terms.spans_aspects);
        let is_whole = world.storage.lend_fields(&world.picked.runs, fields, 0, |storage, run, found| {
            left -= 1;
            let fits = left > 0 && keys.try_reserve(run.count as usize * (found.len() + 1)).is_ok();
            for entity in storage.entities_of(run).iter().take_while(|_| fits) {
                keys.push(entity.to_raw());
                keys.extend(found.iter().map(|found| if let Found::Own(cell) = found { cell.key.0 } else { 0 }));
            }
            fits
        });
        if is_whole { Ok(keys) } else { Err(Error::OutOfMemory) }
    }
}

fn most_runs(pick: &Pick, entities: usize) -> usize {
    entities + if pick.fields.iter().any(|field| field.id.key.is_wildcard()) { MAX_RUNS } else { 1 }
}
