//! A snapshot of positions, sorted by cell, for lookups that touch only nearby items.
//!
//! Invariant: bucket `b` holds the items in slots `starts[b]..starts[b + 1]`, in the order they were given.
//! The axes and strips have `GROUP` spare entries after the last slot, so a group can be read from any slot.
//!
//! Cells only narrow the search down. Whether an item matches is always decided by its region.

mod nearest;

use std::array;
use std::hint::black_box;
use std::ops::Range;

use super::bits::{flag, pack};
use super::cells::{Buckets, Cell, CellBox, MAX_RUNS, cell_at, strip_of};
use super::queue::SlotQueue;
use super::region::{Ball, Region};
use crate::kernels::isa::Isa;

/// The items that are tested at once.
const GROUP: usize = 16;

/// Up to this many runs are followed without first asking whether a pass over all items is cheaper.
const FEW_RUNS: usize = 32;

/// Finding a run takes about as long as testing this many items.
const RUN_COST: usize = 8;

/// Items, each an id and a position, as they were at the last [`rebuild`](Self::rebuild).
///
/// Lookups allocate nothing and take time in proportion to the cells they touch and the items in those, or
/// to the number of items if that is less. Their order is fixed by the items, the cell size and the region.
#[derive(Clone, Debug)]
pub struct Grid<const D: usize> {
    cell_size: f32,
    cells_per_unit: f64,
    buckets: Buckets,
    starts: Vec<u32>,
    ids: Vec<u64>,
    axes: [Vec<f32>; D],
    /// The strip of each slot, if the buckets are hashed.
    strips: Vec<u64>,
    /// The items of a rebuild before they are sorted. It is a field only to keep its memory.
    unsorted: Vec<Item<D>>,
    pub(super) isa: Isa,
}

#[derive(Clone, Copy, Debug)]
struct Item<const D: usize> {
    id: u64,
    position: [f32; D],
    /// Set once all items are known.
    bucket: usize,
}

/// The slots that a lookup has to test.
#[derive(Clone, Copy)]
enum Search {
    Nothing,
    Cells(CellBox),
    Everything,
}

impl<const D: usize> Grid<D> {
    /// Makes an empty grid. Lookups are fastest when their radius is near `cell_size`.
    ///
    /// # Panics
    ///
    /// If `cell_size` is not positive and finite.
    pub fn new(cell_size: f32) -> Self {
        const { assert!(D == 2 || D == 3) };
        assert!(cell_size > 0.0 && cell_size.is_finite(), "the cell size must be positive and finite");
        Self {
            cell_size,
            cells_per_unit: f64::from(cell_size).recip(),
            buckets: Buckets::new(CellBox::EMPTY, 0),
            starts: Vec::new(),
            ids: Vec::new(),
            axes: array::from_fn(|_| Vec::new()),
            strips: Vec::new(),
            unsorted: Vec::new(),
            // Lookups are short and alternate with scalar code, which 512-bit instructions slow down.
            isa: Isa::available().take(2).last().unwrap_or_else(Isa::best),
        }
    }

    /// Replaces the items, in time proportional to their number. Those with a NaN coordinate are left out.
    ///
    /// # Panics
    ///
    /// If there are more than `u32::MAX` items. The grid then keeps the old ones, as it does if `items` panics.
    pub fn rebuild(&mut self, items: impl IntoIterator<Item = (u64, [f32; D])>) {
        let (mut min, mut max) = ([f32::INFINITY; D], [f32::NEG_INFINITY; D]);
        self.unsorted.clear();
        items.into_iter().filter(|(_, position)| !position.iter().any(|at| at.is_nan())).for_each(|(id, position)| {
            min = array::from_fn(|axis| if position[axis] < min[axis] { position[axis] } else { min[axis] });
            max = array::from_fn(|axis| if position[axis] > max[axis] { position[axis] } else { max[axis] });
            self.unsorted.push(Item { id, position, bucket: 0 });
        });
        assert!(u32::try_from(self.unsorted.len()).is_ok(), "a grid holds at most {} items", u32::MAX);
        // Without items the box is inverted, and so holds no cell.
        let occupied = CellBox { min: cell_of(min, self.cells_per_unit), max: cell_of(max, self.cells_per_unit) };
        self.buckets = Buckets::new(occupied, self.unsorted.len());
        self.sort_into_buckets();
    }

    /// Finds the items in `region` whose ids `accept` agrees to, asking it once about each. Writes as many
    /// ids as fit to `results`, and returns how many it found.
    pub fn within(&self, region: impl Region<D>, results: &mut [u64], accept: impl FnMut(u64) -> bool) -> usize {
        self.within_at(region, results, &mut [], accept)
    }

    /// Like [`within`](Self::within), and it also writes as many positions as fit.
    pub fn within_at(
        &self,
        region: impl Region<D>,
        results: &mut [u64],
        positions: &mut [[f32; D]],
        mut accept: impl FnMut(u64) -> bool,
    ) -> usize {
        self.isa.run(
            #[inline(always)]
            move || {
                let (ids, mut found) = (self.ids.as_slice(), 0);
                self.for_each_match(
                    self.plan(region),
                    region,
                    #[inline(always)]
                    |slot| {
                        let id = ids[slot];
                        if accept(id) {
                            if let Some(result) = results.get_mut(found) {
                                *result = id;
                            }
                            if let Some(position) = positions.get_mut(found) {
                                *position = self.position(slot);
                            }
                            found += 1;
                        }
                    },
                );
                found
            },
        )
    }

    /// Finds the pairs of items that are at most `radius` apart, among those whose ids `accept` agrees to. Writes as
    /// many as fit to `results`, each once and with the lesser id first, and returns how many it found.
    pub fn pairs_within(&self, radius: f32, results: &mut [[u64; 2]], accept: impl Fn(u64) -> bool) -> u64 {
        self.isa.run(
            #[inline(always)]
            move || {
                let (mut room, mut found) = (results.iter_mut(), 0);
                for (slot, &id) in self.ids.iter().enumerate().filter(|&(_, &id)| accept(id)) {
                    let ball = Ball::new(self.position(slot), radius);
                    self.for_each_match(self.plan(ball), ball, |later| {
                        let other = self.ids[later];
                        if later > slot && accept(other) {
                            if let Some(result) = room.next() {
                                *result = [id.min(other), id.max(other)];
                            }
                            found += 1;
                        }
                    });
                }
                found
            },
        )
    }

    /// A counting sort, which keeps the given order within a bucket.
    fn sort_into_buckets(&mut self) {
        let (buckets, cells_per_unit) = (self.buckets, self.cells_per_unit);
        let Self { starts, ids, axes, strips, unsorted, .. } = self;
        starts.clear();
        starts.resize(buckets.count + 1, 0);
        let starts = starts.as_mut_slice();
        for item in unsorted.iter_mut() {
            item.bucket = buckets.of(cell_of(item.position, cells_per_unit));
            starts[item.bucket] += 1;
        }
        let mut end = 0;
        for start in starts.iter_mut() {
            end += *start;
            *start = end;
        }

        ids.resize(unsorted.len(), 0);
        axes.iter_mut().for_each(|axis| axis.resize(unsorted.len() + GROUP, 0.0));
        strips.resize(if buckets.hashed { unsorted.len() + GROUP } else { 0 }, 0);
        let (ids, mut axes) = (ids.as_mut_slice(), axes.each_mut().map(Vec::as_mut_slice));
        // Filling each bucket from its end leaves its entry at its start.
        for item in unsorted.iter().rev() {
            let start = &mut starts[item.bucket];
            *start -= 1;
            let slot = *start as usize;
            ids[slot] = item.id;
            axes.iter_mut().zip(item.position).for_each(|(axis, at)| axis[slot] = at);
            if buckets.hashed {
                strips[slot] = strip_of(cell_of(item.position, cells_per_unit));
            }
        }
    }

    #[inline(always)]
    fn plan(&self, region: impl Region<D>) -> Search {
        let (min, max) = region.extent();
        let cells = CellBox { min: cell_at(min, self.cells_per_unit), max: cell_at(max, self.cells_per_unit) };
        let Some(cells) = cells.intersection(self.buckets.occupied) else {
            return Search::Nothing;
        };
        let search = Search::Cells(cells);
        let runs = self.buckets.run_count(cells);
        let worthwhile = runs <= FEW_RUNS || (runs <= MAX_RUNS && self.cost(search) < self.ids.len());
        if worthwhile { search } else { Search::Everything }
    }

    /// The work of a search, in items tested. It is exact only below the number of items.
    fn cost(&self, search: Search) -> usize {
        match search {
            Search::Nothing => RUN_COST,
            Search::Everything => self.ids.len(),
            Search::Cells(cells) => {
                let mut cost = self.buckets.run_count(cells).saturating_mul(RUN_COST);
                if cost < self.ids.len() {
                    self.buckets.for_each_run(cells, |run| cost = cost.saturating_add(self.slots(run.buckets).len()));
                }
                cost
            }
        }
    }

    /// Visits, once each, the slots of `search` whose positions are in `region`.
    #[inline(always)]
    fn for_each_match(&self, search: Search, region: impl Region<D>, mut visit: impl FnMut(usize)) {
        let mut entries = SlotQueue::ROOM;
        let mut queue = SlotQueue::new(&mut entries);
        match search {
            Search::Nothing => {}
            Search::Everything => self.test_slots(0..self.ids.len(), None, region, &mut queue, &mut visit),
            Search::Cells(cells) => self.buckets.for_each_run(
                cells,
                #[inline(always)]
                |run| self.test_slots(self.slots(run.buckets), run.strip, region, &mut queue, &mut visit),
            ),
        }
        queue.drain(&mut visit);
    }

    /// Queues the slots that match. An empty range is tested like any other, to spare a branch.
    #[inline(always)]
    fn test_slots(
        &self,
        mut slots: Range<usize>,
        strip: Option<u64>,
        region: impl Region<D>,
        queue: &mut SlotQueue,
        visit: &mut impl FnMut(usize),
    ) {
        // The ids are wanted next. Asking for them now lets their cache misses overlap those of the axes.
        black_box((self.ids.get(slots.start).copied(), self.ids.get(slots.end).copied()));
        loop {
            let in_range = ((1_u32 << (slots.end - slots.start).min(GROUP)) - 1) as u16;
            let mut matches = in_range & self.group_in_region(slots.start, region);
            // An item of another strip that shares these buckets is left to that strip's run.
            if let Some(strip) = strip {
                matches &= self.group_in_strip(slots.start, strip);
            }
            if queue.is_full() {
                queue.drain(visit);
            }
            queue.push(slots.start as u32, matches);
            slots.start += GROUP;
            if slots.is_empty() {
                return;
            }
        }
    }

    /// Sets bit `i` if the coordinates at `first + i` are in `region`.
    #[inline(always)]
    fn group_in_region(&self, first: usize, region: impl Region<D>) -> u16 {
        let axes: [&[f32]; D] = array::from_fn(|axis| &self.axes[axis][first..first + GROUP]);
        let mut flags = [0; GROUP];
        for (index, result) in flags.iter_mut().enumerate() {
            *result = flag(region.contains(array::from_fn(|axis| axes[axis][index])));
        }
        pack(flags)
    }

    /// Sets bit `i` if the item at `first + i` is in `strip`.
    #[inline(always)]
    fn group_in_strip(&self, first: usize, strip: u64) -> u16 {
        let mut flags = [0; GROUP];
        for (result, &other) in flags.iter_mut().zip(&self.strips[first..first + GROUP]) {
            *result = flag(other == strip);
        }
        pack(flags)
    }

    #[inline(always)]
    fn slots(&self, buckets: Range<usize>) -> Range<usize> {
        self.starts[buckets.start] as usize..self.starts[buckets.end] as usize
    }

    #[inline(always)]
    fn position(&self, slot: usize) -> [f32; D] {
        array::from_fn(|axis| self.axes[axis][slot])
    }
}

#[inline(always)]
fn cell_of<const D: usize>(position: [f32; D], cells_per_unit: f64) -> Cell {
    cell_at(position.map(f64::from), cells_per_unit)
}
