//! Finding the values that a loop hands out for runs of rows, and cutting the runs where those do not lie in order.

use smallvec::{SmallVec, smallvec};

use crate::components::{ComponentId, ComponentType};
use crate::entity::Entity;
use crate::storage::{Archetype, Cell, Run, SparseSet, Storage};

/// The most runs that one loop may have, which wildcards could multiply beyond any memory.
pub(crate) const MAX_RUNS: usize = 1 << 24;

/// A component that a loop hands out.
#[derive(Clone, Copy)]
pub struct Field {
    /// The component. A wildcard stands for each that it selects in turn.
    pub id: ComponentId,
    /// Whether the loop may write it.
    pub writes: bool,
    /// Whether a base's value may stand in for it.
    pub inherits: bool,
    /// Whether rows without it are visited too.
    pub optional: bool,
}

/// What a field is for the rows of a run.
#[derive(Clone, Copy)]
pub(crate) enum Found<'a> {
    /// The first row's value, after which come those of the others.
    Own(Cell<'a>),
    /// One value for all of them.
    Inherited(Cell<'a>),
    Absent,
}

/// Where the rows of one archetype have a field.
enum Source<'a> {
    /// In each of these columns in turn.
    Columns(SmallVec<[usize; 2]>),
    Same(Found<'a>),
    /// Each somewhere else, perhaps all in this set. This is what a row has if it has none.
    Scattered(Option<&'a SparseSet>, Option<Found<'a>>),
}

fn source_of<'a>(field: Field, archetype: &Archetype, spans_aspects: bool, storage: &'a Storage) -> Option<Source<'a>> {
    let id = field.id;
    let is_elsewhere = (spans_aspects || field.optional) && !storage.types.belongs(id.ty, archetype.aspect);
    let inherited = || storage.cell(storage.provider(archetype, id).filter(|_| field.inherits)?, id);
    let otherwise = || inherited().map(Found::Inherited).or(field.optional.then_some(Found::Absent));
    if is_elsewhere || storage.types.is_sparse(id) {
        Some(Source::Scattered(storage.only_set_for(id), otherwise()))
    } else if archetype.has(id) {
        Some(Source::Columns(archetype.select(id).collect()))
    } else {
        otherwise().map(Source::Same)
    }
}

/// Gives `visit` each part of `runs` whose rows have all the fields, with those. It stops once that gives false.
///
/// A wildcard's columns each get a pass over their archetype and its overflow segments, the first field changing
/// fastest. Several sparse components of one entity come one after another.
fn resolve<'a>(
    runs: &[Run],
    fields: &[Field],
    spans_aspects: bool,
    storage: &'a Storage,
    mut visit: impl FnMut(Run, &[Found<'a>]) -> bool,
) -> bool {
    let is_one_archetype = |a: &Run, b: &Run| {
        let is_segment = || storage.archetype(b.archetype).is_overflow;
        a.archetype == b.archetype
            || (is_segment() && storage.primary_of(a.archetype) == storage.primary_of(b.archetype))
    };
    runs.chunk_by(is_one_archetype).all(|runs| {
        let archetype = storage.archetype(runs[0].archetype);
        let sources = fields.iter().map(|&field| source_of(field, archetype, spans_aspects, storage));
        let Some(sources) = sources.collect::<Option<SmallVec<[_; 8]>>>() else { return true };
        let choices = |source: &Source| if let Source::Columns(all) = source { all.len() } else { 1 };
        let scattered: SmallVec<[_; 8]> =
            (0..fields.len()).filter(|&n| matches!(sources[n], Source::Scattered(..))).collect();
        let mut pass = Pass {
            storage,
            fields,
            sources: &sources,
            scattered: &scattered,
            found: smallvec![Found::Absent; fields.len()],
            columns: SmallVec::new(),
        };
        (0..sources.iter().map(choices).fold(1, usize::saturating_mul)).all(|number| {
            pass.choose(number);
            runs.iter().all(|&run| pass.cut(run, &mut visit))
        })
    })
}

struct Pass<'a, 'b> {
    storage: &'a Storage,
    fields: &'b [Field],
    sources: &'b [Source<'a>],
    /// The positions of the fields that are scattered.
    scattered: &'b [usize],
    /// Those of the run that is being put together.
    found: SmallVec<[Found<'a>; 8]>,
    /// The position of each field that is a column, and of that column.
    columns: SmallVec<[(usize, usize); 8]>,
}

impl<'a> Pass<'a, '_> {
    fn choose(&mut self, mut number: usize) {
        self.columns.clear();
        for (n, source) in self.sources.iter().enumerate() {
            match source {
                Source::Columns(all) => {
                    self.columns.push((n, all[number % all.len()]));
                    number /= all.len();
                }
                Source::Same(found) => self.found[n] = *found,
                Source::Scattered(..) => {}
            }
        }
    }

    #[inline]
    fn give(&mut self, run: Run, visit: &mut impl FnMut(Run, &[Found<'a>]) -> bool) -> bool {
        let (archetype, found) = (self.storage.archetype(run.archetype), &mut *self.found);
        self.columns.iter().for_each(|&(n, position)| found[n] = Found::Own(archetype.cell(position, run.start)));
        visit(run, found)
    }

    /// A scattered field's only value for an entity. The error says whether there are several.
    #[inline(always)]
    fn only(&self, n: usize, entity: Entity) -> Result<Found<'a>, bool> {
        let (id, Source::Scattered(set, otherwise)) = (self.fields[n].id, &self.sources[n]) else { return Err(false) };
        let own = match set {
            Some(set) => set.only(entity, id.key).map(|slot| set.cell(slot)),
            None => match *self.storage.cells(entity, id) {
                [cell] => Ok(cell),
                ref all => Err(!all.is_empty()),
            },
        };
        own.map(Found::Own).or_else(|several| otherwise.filter(|_| !several).ok_or(several))
    }

    #[inline]
    fn cut(&mut self, whole: Run, visit: &mut impl FnMut(Run, &[Found<'a>]) -> bool) -> bool {
        if self.scattered.is_empty() {
            return self.give(whole, visit);
        }
        let entities = &self.storage.archetype(whole.archetype).entities()[..(whole.start + whole.count) as usize];
        let mut run = Run { count: 1, ..whole };
        while let Some(&entity) = entities.get(run.start as usize) {
            let first =
                self.scattered.iter().try_for_each(|&n| self.only(n, entity).map(|found| self.found[n] = found));
            let goes_on = match first {
                Ok(()) => {
                    while entities
                        .get((run.start + run.count) as usize)
                        .is_some_and(|&next| self.joins(next, run.count))
                    {
                        run.count += 1;
                    }
                    self.give(run, visit)
                }
                Err(several) => !several || self.combine(0, entity, run, visit),
            };
            if !goes_on {
                return false;
            }
            (run.start, run.count) = (run.start + run.count, 1);
        }
        true
    }

    /// Whether an entity's scattered values lie so many rows after those that have been found.
    #[inline(always)]
    fn joins(&self, entity: Entity, rows: u32) -> bool {
        self.scattered.iter().all(|&n| match (self.only(n, entity), self.found[n]) {
            (Ok(Found::Own(own)), Found::Own(first)) => own.follows(first, rows),
            (Ok(Found::Inherited(_)), Found::Inherited(_)) | (Ok(Found::Absent), Found::Absent) => true,
            _ => false,
        })
    }

    /// Visits one row with each combination of its values for all scattered fields but the last `done`.
    fn combine(
        &mut self,
        done: usize,
        entity: Entity,
        row: Run,
        visit: &mut impl FnMut(Run, &[Found<'a>]) -> bool,
    ) -> bool {
        let Some(&n) = self.scattered.iter().nth_back(done) else { return self.give(row, visit) };
        let values: SmallVec<[_; 2]> = match self.only(n, entity) {
            Ok(found) => smallvec![found],
            Err(_) => self.storage.cells(entity, self.fields[n].id).into_iter().map(Found::Own).collect(),
        };
        values.into_iter().all(|found| {
            self.found[n] = found;
            self.combine(done + 1, entity, row, visit)
        })
    }
}

impl Storage {
    /// Like [`resolve`], and it takes note that write access is handed out, with this stamp.
    pub(crate) fn lend_fields(
        &mut self,
        runs: &[Run],
        (fields, spans_aspects): (&[Field], bool),
        stamp: u64,
        mut visit: impl FnMut(&Self, Run, &[Found]) -> bool,
    ) -> bool {
        let mut logs = std::mem::take(&mut self.changes);
        let is_logged = |n: &usize| fields[*n].writes && logs.get(fields[*n].id.ty).is_some();
        let logged: SmallVec<[(usize, ComponentType); 8]> =
            (0..fields.len()).filter(is_logged).map(|n| (n, fields[n].id.ty)).collect();
        let is_whole = resolve(runs, fields, spans_aspects, self, |run, found| {
            for &(n, ty) in &logged {
                if let (Found::Own(cell), Some(log)) = (found[n], logs.get_mut(ty)) {
                    self.entities_of(run).iter().for_each(|&entity| log.lend(entity, cell.key, stamp));
                }
            }
            visit(self, run, found)
        });
        self.changes = logs;
        is_whole
    }
}
