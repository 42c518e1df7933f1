//! The items of a grid that are nearest to a point.

use super::{Grid, Search};
use crate::spatial::region::Ball;

impl<const D: usize> Grid<D> {
    /// Finds the item nearest to `center`, among those within `max_radius` whose ids `accept` agrees to.
    ///
    /// The least id wins a tie. `accept` may be asked about an id more than once, or not at all.
    pub fn nearest(&self, center: [f32; D], max_radius: f32, accept: impl FnMut(u64) -> bool) -> Option<u64> {
        let mut result = [0];
        (self.k_nearest(center, max_radius, &mut result, &mut [], accept) > 0).then_some(result[0])
    }

    /// Like [`nearest`](Self::nearest), for as many items as `results` holds, the nearest first. It also writes as
    /// many of their positions as fit, and returns how many ids it wrote.
    pub fn k_nearest(
        &self,
        center: [f32; D],
        max_radius: f32,
        results: &mut [u64],
        positions: &mut [[f32; D]],
        mut accept: impl FnMut(u64) -> bool,
    ) -> usize {
        if results.is_empty() {
            return 0;
        }
        // A ball that holds enough accepted items holds the nearest ones, so the balls double until one does.
        // Once they have cost as much as a pass over all items, the last ball is searched straight away.
        let (mut radius, mut budget) = (self.cell_size, self.ids.len());
        let found = loop {
            let search = self.plan(Ball::new(center, radius));
            let cost = self.cost(search);
            let widen = radius < max_radius && cost < budget;
            let ball = Ball::new(center, if widen { radius } else { max_radius });
            let found = self.nearest_slots(ball, if widen { search } else { self.plan(ball) }, results, &mut accept);
            if found == results.len() || !widen {
                break found;
            }
            (radius, budget) = (radius * 2.0, budget - cost);
        };
        let slots = &mut results[..found];
        positions.iter_mut().zip(&*slots).for_each(|(position, &slot)| *position = self.position(slot as usize));
        slots.iter_mut().for_each(|slot| *slot = self.ids[*slot as usize]);
        found
    }

    /// Writes the slots of the nearest accepted items in a ball, in order, and counts them. `best` is not empty.
    fn nearest_slots(
        &self,
        ball: Ball<D>,
        search: Search,
        best: &mut [u64],
        accept: &mut impl FnMut(u64) -> bool,
    ) -> usize {
        // The bits of squared distances are in the order of their values.
        let rank = |slot: u64| (ball.squared_distance(self.position(slot as usize)).to_bits(), self.ids[slot as usize]);
        // Once it is full, `best` is a heap with the farthest on top, whose rank is the `limit`.
        let (mut found, mut limit) = (0, (u32::MAX, 0));
        let mut consider = |slot: usize| {
            if rank(slot as u64) >= limit || !accept(self.ids[slot]) {
                return;
            }
            if found < best.len() {
                (best[found], found) = (slot as u64, found + 1);
                if found < best.len() {
                    return;
                }
                (0..found / 2).rev().for_each(|parent| sift_down(best, parent, rank));
            } else {
                best[0] = slot as u64;
                sift_down(best, 0, rank);
            }
            limit = rank(best[0]);
        };
        self.isa.run(
            #[inline(always)]
            || self.for_each_match(search, ball, &mut consider),
        );
        best[..found].sort_unstable_by_key(|&slot| rank(slot));
        found
    }
}

/// The standard library's heap owns its memory, and a lookup may allocate none.
fn sift_down<R: Ord>(heap: &mut [u64], mut parent: usize, rank: impl Fn(u64) -> R) {
    while let Some(child) = (2 * parent + 1..heap.len().min(2 * parent + 3)).max_by_key(|&child| rank(heap[child]))
        && rank(heap[child]) > rank(heap[parent])
    {
        heap.swap(parent, child);
        parent = child;
    }
}
