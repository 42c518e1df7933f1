//! Picking the rows of a query that pass some conditions, as runs.
//!
//! It tests every row of the matched archetypes, unless a sparse set or a log of changes names far fewer entities.
//! Either way the runs come in the order of the archetypes and of their rows.

use super::cache::{CachedQuery, Queries, QueryId};
use super::conditions::{Condition, Tests, all_hold, groups};
use super::order::compare;
use super::terms::Clause;
use crate::components::{Key, MAIN};
use crate::entity::Entity;
use crate::storage::{ArchetypeId, NO_ARCHETYPE, Run, Storage};

/// So many candidates are worth sorting, however few rows there are.
const FEW: usize = 16;
/// How many rows can be tested in the time that it takes to find and sort one candidate.
const ROWS_PER_CANDIDATE: usize = 40;

/// The result of a pick, and the memory for the next.
#[derive(Default)]
pub(crate) struct Picked {
    pub runs: Vec<Run>,
    /// Each an archetype in the high half, and a row.
    places: Vec<u64>,
    /// The range of `places` that each archetype has.
    ranges: Vec<(ArchetypeId, std::ops::Range<usize>)>,
}

/// Adds the rows from `first` on whose bits are set.
#[inline]
fn append(runs: &mut Vec<Run>, archetype: ArchetypeId, first: u32, mut bits: u64) {
    while bits != 0 {
        let skipped = bits.trailing_zeros();
        let (start, count) = (first + skipped, (bits >> skipped).trailing_ones());
        match runs.last_mut() {
            Some(run) if run.start + run.count == start && run.archetype == archetype => run.count += count,
            _ => runs.push(Run { archetype, start, count }),
        }
        bits &= bits.wrapping_add(1 << skipped);
    }
}

/// Entities, some perhaps several times, among which are all that pass a group. That is known of few groups.
fn candidates<'a>(group: &'a [Condition], storage: &'a Storage) -> Option<impl Iterator<Item = Entity>> {
    let is_own = move |own: &Condition| !storage.types.get(own.id.ty).shared;
    let set_of =
        move |own: &Condition| storage.only_set_for(own.id).filter(|_| own.clause != Clause::Reads || is_own(own));
    let log_of = move |own: &Condition| {
        let log = storage.changes.get(own.id.ty).filter(|log| log.covers(storage.records.capacity()));
        log.filter(|_| own.from > 0 && own.id.key == Key::PLAIN && is_own(own))
    };
    let is_known = |own: &Condition| match own.clause {
        Clause::Has | Clause::Any | Clause::Reads => set_of(own).is_some(),
        Clause::Changed | Clause::Added => log_of(own).is_some(),
        Clause::Not | Clause::Enabled => false,
    };
    let each = group.iter().flat_map(move |own| {
        let (set, target) = (set_of(own).filter(|_| !own.asks_for_change()), own.id.key.target());
        let all = set.filter(|_| target.is_none()).into_iter().flat_map(|set| set.entries());
        let sources = set.zip(target).into_iter().flat_map(|(set, target)| set.sources(target));
        let written =
            log_of(own).filter(|_| own.asks_for_change()).into_iter().flat_map(|log| log.written_from(own.from));
        let living =
            written.map(|index| storage.records.entity_at(index)).filter(|&e| storage.records.find(e).is_some());
        all.chain(sources).map(|entry| entry.entity()).chain(living)
    });
    group.iter().all(is_known).then_some(each)
}

impl CachedQuery {
    /// The archetype and the row in which the query has a living entity, whatever its conditions say.
    fn place_of(&self, entity: Entity, storage: &Storage) -> Option<(ArchetypeId, u32)> {
        let place = Some(storage.records.place(self.terms.aspect, entity)).filter(|own| own.archetype != NO_ARCHETYPE);
        let place = place.unwrap_or_else(|| storage.records.place(MAIN, entity));
        self.matched.contains(&place.archetype).then_some((place.archetype, place.row))
    }

    fn rows(&self, storage: &Storage) -> usize {
        self.matched.iter().map(|&id| storage.archetype(id).len() as usize).sum()
    }

    /// Lists the places of the candidates of some group, if they are few.
    fn list_few(&self, lists: [&[Condition]; 2], storage: &Storage, places: &mut Vec<u64>) -> bool {
        let mut most = None;
        let mut most = || *most.get_or_insert_with(|| self.rows(storage) / ROWS_PER_CANDIDATE);
        lists.into_iter().flat_map(groups).any(|group| {
            let Some(mut candidates) = candidates(group, storage).map(Iterator::enumerate) else { return false };
            let is_whole = group[0].id.key.target().is_none() && !group[0].asks_for_change();
            let least = storage.sparse.get(group[0].id.ty).filter(|_| is_whole).map_or(0, |set| set.entries().len());
            places.clear();
            (least < FEW || least < most())
                && candidates.all(|(n, entity)| {
                    places.extend(self.place_of(entity, storage).map(|(id, row)| u64::from(id) << 32 | u64::from(row)));
                    n < FEW || n < most()
                })
        })
    }

    /// How many entities pass the query's own conditions.
    pub(super) fn count_rows(&self, storage: &Storage) -> usize {
        let (lists, mut places) = ([self.terms.conditions(), &[]], Vec::new());
        if self.list_few(lists, storage, &mut places) {
            places.sort_unstable();
            places.dedup();
            let entity_at = |place: u64| storage.archetype((place >> 32) as u32).entities()[place as u32 as usize];
            return places.into_iter().filter(|&place| all_hold(lists[0], entity_at(place), storage)).count();
        }
        let count_in = |archetype| {
            let tests = Tests::of(lists, self.terms.aspect, archetype, storage)?;
            Some(archetype.entities().chunks(64).map(|some| tests.passing(some).count_ones() as usize).sum::<usize>())
        };
        self.matched.iter().filter_map(|&id| count_in(storage.archetype(id))).sum()
    }

    /// Whether some entity passes the query's own conditions.
    pub(super) fn has_any_row(&self, storage: &Storage) -> bool {
        let conditions = self.terms.conditions();
        let passes = |entity| all_hold(conditions, entity, storage);
        match groups(conditions).find_map(|group| candidates(group, storage)) {
            Some(mut all) => all.any(|entity| self.place_of(entity, storage).is_some() && passes(entity)),
            None => self.matched.iter().any(|&id| storage.archetype(id).entities().iter().copied().any(passes)),
        }
    }
}

impl Queries {
    /// Lists the runs of the query's rows that pass its own conditions and `extra`.
    pub fn pick(&mut self, query: QueryId, extra: &[Condition], storage: &Storage, picked: &mut Picked) {
        let Picked { runs, places, ranges } = picked;
        runs.clear();
        let cached = self.get(query);
        let lists = [cached.terms.conditions(), extra];
        if lists.iter().all(|list| list.is_empty()) && cached.terms.aspect == MAIN {
            let whole = |&archetype: &_| Run { archetype, start: 0, count: storage.archetype(archetype).len() };
            return runs.extend(self.active(query, storage).iter().map(whole).filter(|run| run.count > 0));
        }
        if cached.list_few(lists, storage, places) {
            places.sort_unstable();
            places.dedup();
            ranges.clear();
            for range in places.chunk_by(|a, b| a >> 32 == b >> 32) {
                let first = ranges.last().map_or(0, |last| last.1.end);
                ranges.push(((range[0] >> 32) as ArchetypeId, first..first + range.len()));
            }
            ranges.sort_unstable_by(|a, b| compare(a.0, b.0, storage));
            for (id, range) in ranges.drain(..) {
                let archetype = storage.archetype(id);
                let Some(tests) = Tests::of(lists, cached.terms.aspect, archetype, storage) else { continue };
                let rows = places[range].iter().map(|&place| place as u32);
                rows.filter(|&row| tests.pass(archetype.entities()[row as usize]))
                    .for_each(|row| append(runs, id, row, 1));
            }
            return;
        }
        self.active(query, storage);
        let CachedQuery { terms, active, .. } = self.get(query);
        for (&id, archetype) in active.iter().map(|id| (id, storage.archetype(*id))).filter(|own| own.1.len() > 0) {
            match Tests::of([terms.conditions(), extra], terms.aspect, archetype, storage) {
                Some(tests) if tests.is_empty() => runs.push(Run { archetype: id, start: 0, count: archetype.len() }),
                Some(tests) => {
                    for (n, entities) in (0..).zip(archetype.entities().chunks(64)) {
                        append(runs, id, n * 64, tests.passing(entities));
                    }
                }
                None => {}
            }
        }
    }
}
