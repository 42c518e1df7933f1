//! The order in which loops visit archetypes, and keeping a list in it without sorting the whole list again.

use std::cmp::Ordering;
use std::ops::Range;

use crate::storage::{ArchetypeId, Storage};

/// A part of a list that has been brought up to date.
pub(crate) enum Piece {
    /// These positions of the old list.
    Kept(Range<usize>),
    /// An archetype that is new or has changed.
    Fresh(ArchetypeId),
}

impl Piece {
    #[cfg(feature = "host")]
    pub fn fresh(&self) -> Option<ArchetypeId> {
        if let Self::Fresh(id) = *self { Some(id) } else { None }
    }
}

/// Lexicographic by ranked components. An archetype comes before its overflow segments.
pub(super) fn compare(a: ArchetypeId, b: ArchetypeId, storage: &Storage) -> Ordering {
    let (a, b, order) = (storage.archetype(a), storage.archetype(b), |id| storage.types.order(id));
    a.components().map(order).cmp(b.components().map(order)).then(a.serial.cmp(&b.serial))
}

/// Updates an ordered list, in which each entry is `stride` numbers that begin with an archetype. The entries of the
/// `changed` archetypes go, and each of those for which `belongs` holds comes in at its place.
pub(super) fn patch(
    (old, stride): (&[ArchetypeId], usize),
    mut changed: Vec<ArchetypeId>,
    belongs: impl Fn(ArchetypeId) -> bool,
    storage: &Storage,
) -> Vec<Piece> {
    changed.sort_unstable();
    changed.dedup();
    let runs = unchanged_runs(old, stride, &changed);
    changed.retain(|&id| belongs(id));
    changed.sort_by(|&a, &b| compare(a, b, storage));

    let (mut pieces, mut fresh) = (Vec::new(), changed.into_iter().peekable());
    let precedes = |id, position: usize| compare(id, old[position * stride], storage).is_lt();
    for Range { mut start, end } in runs {
        while let Some(id) = fresh.next_if(|&id| precedes(id, end - 1)) {
            let (mut place, mut limit) = (start, end - 1);
            while place < limit {
                let middle = place.midpoint(limit);
                (place, limit) = if precedes(id, middle) { (place, middle) } else { (middle + 1, limit) };
            }
            pieces.extend((start < place).then_some(Piece::Kept(start..place)));
            pieces.push(Piece::Fresh(id));
            start = place;
        }
        pieces.push(Piece::Kept(start..end));
    }
    pieces.extend(fresh.map(Piece::Fresh));
    pieces
}

/// The stretches between the entries of the `changed` archetypes, which are sorted by number. None is empty.
fn unchanged_runs(old: &[ArchetypeId], stride: usize, changed: &[ArchetypeId]) -> Vec<Range<usize>> {
    // A table by the low bits spares nearly every entry the search.
    let mut suspects = vec![false; (changed.len().min(old.len()) * 256).min(1 << 16).next_power_of_two()];
    let mask = suspects.len() - 1;
    changed.iter().for_each(|&id| suspects[id as usize & mask] = true);
    let (mut runs, mut start) = (Vec::new(), 0);
    for (position, entry) in old.chunks_exact(stride).enumerate() {
        if suspects[entry[0] as usize & mask] && changed.binary_search(&entry[0]).is_ok() {
            runs.push(start..position);
            start = position + 1;
        }
    }
    runs.push(start..old.len() / stride);
    runs.retain(|run| !run.is_empty());
    runs
}
