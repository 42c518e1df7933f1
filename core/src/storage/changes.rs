//! When each component was added and last written, for the types that somebody follows, and what was removed.
//!
//! The stamps of plain components go by entity index, so no move of a row touches them. They are words that a host
//! reads and writes too. Word 0 is the latest of all, and word 1 is the clock. Then come groups of `GROUP` entities,
//! each led by its own latest word. A word is a stamp, doubled, plus one if write access has been handed out since the
//! last `take_lent`.

use rustc_hash::FxHashMap;

use super::archetype::ArchetypeId;
use super::memory::{Memory, NoticeKind};
use super::shared::{Shared, SharedValue};
use super::{Label, Storage};
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::error::{Error, Result};

/// How many entities share a leading word.
const GROUP: usize = 256;
const HEADER: usize = 2;
const LENT: u64 = 1;

/// The layout of the words, by the names that a host knows it by.
#[cfg(feature = "host")]
pub const STAMP_BITS: &[(&str, u64)] = &[("Group", GROUP as u64), ("Header", HEADER as u64), ("Lent", LENT)];

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Word(u64);

// SAFETY: one `u64`, as the registry says.
unsafe impl SharedValue for Word {
    const TYPE: ComponentType = ComponentType::BITS;
    const MOVED: NoticeKind = NoticeKind::TypeChanged;
}

/// When a component was last written, and when it was added, which counts as a write.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamped {
    pub written: u64,
    pub added: u64,
}

pub(crate) struct ChangeLog {
    pub ty: ComponentType,
    words: Shared<Word>,
    added: Vec<u64>,
    /// Those of relations and links, for as long as their entities have them.
    keyed: FxHashMap<(Entity, Key), Stamped>,
    /// Who has lost a component of the type and when, the oldest first, if that is wanted.
    pub removed: Option<Vec<(Entity, u64)>>,
}

/// The positions of the words of an entity's group and of the entity.
#[inline]
fn words_of(index: usize) -> (usize, usize) {
    let group = HEADER + index / GROUP * (GROUP + 1);
    (group, group + 1 + index % GROUP)
}

impl ChangeLog {
    /// The stamps of a living entity's component. Nothing is known of one that memory ran out for.
    #[inline]
    pub fn of(&self, entity: Entity, key: Key) -> Stamped {
        if key != Key::PLAIN {
            return self.keyed.get(&(entity, key)).copied().unwrap_or_default();
        }
        let written = self.words.get(words_of(entity.index()).1).map_or(u64::MAX, |word| word.0 >> 1);
        Stamped { written, added: self.added.get(entity.index()).copied().unwrap_or(u64::MAX) }
    }

    /// The indices at which a plain component was written at the stamp `from` or later, in order.
    pub fn written_from(&self, from: u64) -> impl Iterator<Item = usize> {
        let is_late = move |word: &Word| word.0 >> 1 >= from;
        let groups = self.words.get(HEADER..).filter(|_| is_late(&self.words[0])).unwrap_or_default();
        let late = groups.chunks(GROUP + 1).enumerate().filter(move |(_, group)| is_late(&group[0]));
        late.flat_map(move |(n, group)| {
            (n * GROUP..).zip(&group[1..]).filter(move |own| is_late(own.1)).map(|own| own.0)
        })
    }

    /// Whether it has words for all indices below this one.
    pub fn covers(&self, indices: usize) -> bool {
        self.added.len() >= indices
    }

    /// Takes note that write access to a living entity's component was handed out.
    #[inline]
    pub fn lend(&mut self, entity: Entity, key: Key, stamp: u64) {
        self.write(entity, key, stamp << 1 | LENT);
    }

    #[inline]
    fn write(&mut self, entity: Entity, key: Key, word: u64) {
        if key == Key::PLAIN {
            self.write_plain(entity.index(), word);
        } else {
            let known = self.keyed.entry((entity, key)).or_default();
            known.written = known.written.max(word >> 1);
        }
    }

    #[inline]
    fn write_plain(&mut self, index: usize, word: u64) {
        let (group, own) = words_of(index);
        if own < self.words.len() {
            for Word(known) in self.words.get_disjoint_mut([0, group, own]).into_iter().flatten() {
                *known = word.max(*known) | (word | *known) & LENT;
            }
        }
    }

    /// Gives a component these stamps. A plain one's entity need only have the right index.
    pub fn put(&mut self, entity: Entity, key: Key, stamped: Stamped) {
        if key != Key::PLAIN {
            self.keyed.insert((entity, key), stamped);
        } else if let Some(added) = self.added.get_mut(entity.index()) {
            *added = stamped.added;
            self.write_plain(entity.index(), stamped.written << 1);
        }
    }

    /// Gives `visit` each index at which write access has been handed out since the last call.
    #[cfg(feature = "host")]
    pub fn take_lent(&mut self, mut visit: impl FnMut(usize)) {
        let take = |Word(word): &mut Word| {
            let lent = *word & LENT;
            *word ^= lent;
            lent != 0
        };
        let Some(([latest, _], groups)) = self.words.split_first_chunk_mut::<HEADER>() else { return };
        take(latest);
        for (n, group) in groups.chunks_mut(GROUP + 1).enumerate() {
            if take(&mut group[0]) {
                (n * GROUP..)
                    .zip(&mut group[1..])
                    .filter_map(|(index, own)| take(own).then_some(index))
                    .for_each(&mut visit);
            }
        }
    }

    /// The host's name for the words.
    #[cfg(feature = "host")]
    pub fn handle(&self) -> u32 {
        self.words.handle()
    }

    /// The stamps of all relations and links, in no order.
    #[cfg(feature = "tooling")]
    pub fn keyed(&self) -> impl ExactSizeIterator<Item = (Entity, Key, Stamped)> {
        self.keyed.iter().map(|(&(entity, key), &stamped)| (entity, key, stamped))
    }

    #[cfg(feature = "tooling")]
    pub fn clear(&mut self, clock: u64) {
        self.words.fill(Word(0));
        self.show_clock(clock);
        self.added.fill(0);
        self.keyed.clear();
        self.removed.iter_mut().for_each(Vec::clear);
    }

    fn show_clock(&mut self, clock: u64) {
        self.words.get_mut(1).into_iter().for_each(|word| word.0 = clock);
    }

    /// Makes room for the indices below `indices`. Those below `used` that had none count as written now.
    fn cover(&mut self, indices: usize, used: usize, clock: u64, memory: &mut Memory) -> Result<()> {
        let (known, indices) = (self.added.len(), indices.next_multiple_of(GROUP));
        if known < indices {
            self.added.try_reserve_exact(indices - known).map_err(|_| Error::OutOfMemory)?;
            self.words.grow(words_of(indices).0, self.ty.0.into(), memory)?;
            self.show_clock(clock);
            self.added.resize(indices, 0);
            for index in (known..used).take_while(|_| known > 0) {
                self.added[index] = clock;
                self.write_plain(index, clock << 1 | LENT);
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct ChangeLogs(Vec<ChangeLog>);

impl ChangeLogs {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, ty: ComponentType) -> Option<&ChangeLog> {
        self.0.iter().find(|log| log.ty == ty)
    }

    #[inline]
    pub fn get_mut(&mut self, ty: ComponentType) -> Option<&mut ChangeLog> {
        self.0.iter_mut().find(|log| log.ty == ty)
    }

    pub fn all_mut(&mut self) -> &mut [ChangeLog] {
        &mut self.0
    }

    /// Whether the loss of such a component leaves anything to do, even if its entity dies.
    pub(super) fn follow_removal(&self, id: ComponentId) -> bool {
        self.get(id.ty).is_some_and(|log| log.removed.is_some() || id.key != Key::PLAIN)
    }

    #[inline]
    pub(super) fn show_clock(&mut self, clock: u64) {
        self.0.iter_mut().for_each(|log| log.show_clock(clock));
    }

    pub(super) fn release(&mut self, memory: &mut Memory) {
        self.0.iter_mut().for_each(|log| log.words.release(memory));
    }
}

impl Storage {
    /// Keeps a type's stamps from now on, and its removals too if asked.
    pub fn log_changes(&mut self, ty: ComponentType, with_removals: bool) -> Result<()> {
        let (indices, used) = (self.records.capacity().max(1), self.records.used);
        let mut is_new = false;
        if let Some(log) = self.changes.get_mut(ty) {
            log.cover(indices, used, self.clock, &mut self.memory)?;
        } else {
            let (words, added, keyed) = (Shared::new(), Vec::new(), FxHashMap::default());
            let mut log = ChangeLog { ty, words, added, keyed, removed: None };
            log.cover(indices, used, self.clock, &mut self.memory)?;
            self.changes.0.push(log);
            is_new = true;
        }
        if let Some(log) = self.changes.get_mut(ty).filter(|log| with_removals && log.removed.is_none()) {
            (log.removed, is_new) = (Some(Vec::new()), true);
        }
        if is_new {
            self.review_quick_paths(ty);
        }
        Ok(())
    }

    pub fn cover_changes(&mut self) -> Result<()> {
        let (indices, used) = (self.records.capacity(), self.records.used);
        self.changes.0.iter_mut().try_for_each(|log| log.cover(indices, used, self.clock, &mut self.memory))
    }

    /// Takes note that a living entity's component has been overwritten.
    #[inline]
    pub fn note_written(&mut self, entity: Entity, id: ComponentId) {
        if let Some(log) = self.changes.get_mut(id.ty) {
            log.write(entity, id.key, self.clock << 1);
        }
    }

    pub(super) fn note_added(&mut self, entity: Entity, id: ComponentId) {
        let stamped = Stamped { written: self.clock, added: self.clock };
        self.changes.get_mut(id.ty).into_iter().for_each(|log| log.put(entity, id.key, stamped));
        // What an instance inherits comes anew with its base.
        for position in (0..self.changes.0.len()).take_while(|_| id.ty == ComponentType::BASE) {
            let inherited = ComponentId::plain(self.changes.0[position].ty);
            if self.types.get(inherited.ty).shared && !self.holds(entity, inherited) {
                self.changes.0[position].put(entity, Key::PLAIN, stamped);
            }
        }
    }

    #[inline]
    pub(super) fn note_removed(&mut self, entity: Entity, id: ComponentId) {
        let Some(log) = self.changes.get_mut(id.ty) else { return };
        if id.key != Key::PLAIN {
            log.keyed.remove(&(entity, id.key));
        } else if self.types.get(id.ty).shared {
            // A base's value may show in its place.
            log.write(entity, id.key, self.clock << 1);
        }
        log.removed.iter_mut().for_each(|removed| removed.push((entity, self.clock)));
    }

    /// Follows a quick change of the label's components.
    #[inline(never)]
    pub(super) fn note_label(&mut self, entity: Entity, label: Label, added: bool) {
        for id in label.components() {
            if added { self.note_added(entity, id) } else { self.note_removed(entity, id) }
        }
    }

    /// Follows a move of the entities that `entity_at` gives. Either archetype may be none.
    pub(super) fn note_move(
        &mut self,
        (from, to): (ArchetypeId, ArchetypeId),
        rows: std::ops::Range<u32>,
        entity_at: impl Fn(&Self, u32) -> Entity,
    ) {
        let (source, target) = (self.archetype(from), self.archetype(to));
        let differences = super::rows::pair_up(source, target, &self.types).filter_map(|pair| match pair {
            (Some(column), None) => Some((column.id(), source.aspect, false)),
            (None, Some(column)) => Some((column.id(), target.aspect, true)),
            _ => None,
        });
        let is_followed = |id: ComponentId| id.ty == ComponentType::BASE || self.changes.get(id.ty).is_some();
        let followed = differences.filter(|&(id, aspect, _)| is_followed(id) && self.types.aspect(id.ty) == aspect);
        let followed: smallvec::SmallVec<[_; 8]> = followed.collect();
        for row in rows.take_while(|_| !followed.is_empty()) {
            let entity = entity_at(self, row);
            for &(id, _, added) in &followed {
                if added { self.note_added(entity, id) } else { self.note_removed(entity, id) }
            }
        }
    }

    /// The latest stamps of a living entity's components that `id` selects, or of the one that it inherits.
    pub fn stamps_of(&self, log: &ChangeLog, entity: Entity, id: ComponentId) -> Option<Stamped> {
        let latest =
            |a: Stamped, b: Stamped| Stamped { written: a.written.max(b.written), added: a.added.max(b.added) };
        if id.key.is_wildcard() {
            return self.cells(entity, id).into_iter().map(|cell| log.of(entity, cell.key)).reduce(latest);
        }
        let mut stamped = log.of(entity, id.key);
        if self.holds(entity, id) {
            return Some(stamped);
        }
        let inherits = id.key == Key::PLAIN && self.types.get(id.ty).shared;
        self.bases(self.home(entity, ComponentType::BASE)).take_while(|_| inherits).find_map(|base| {
            stamped = latest(stamped, log.of(base, id.key));
            self.holds(base, id).then_some(stamped)
        })
    }
}
