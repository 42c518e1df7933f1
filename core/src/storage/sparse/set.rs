//! The plain components and the relations of one sparse type.
//!
//! Entries and values are packed in the first `len` slots, in no order that anything may depend on. An entity's index
//! leads to its plain entry, to the list of its relations, and to the list of the relations that target it. A link in
//! those is a slot plus one, or zero for none.
//!
//! Invariant: every entry's entity and target live and have a head, and `len <= limit <= entries.len()` unless the
//! limit is zero. The values have at least as many slots as there are entries.

use smallvec::SmallVec;

use crate::components::{ComponentType, Key};
use crate::entity::{Entity, MAX_ENTITIES};
use crate::error::{Error, Result};
use crate::storage::memory::{Memory, NoticeKind};
use crate::storage::pages::Pages;
use crate::storage::shared::{Shared, SharedValue};

const FEWEST_SLOTS: usize = 32;

/// Stands for the target of an entity that has several relations.
const SEVERAL: u32 = u32::MAX;

/// One thing that an entity's index leads to.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub(crate) struct SparseHead {
    link: u32,
}

/// The heads of all entities. Each kind is an array of its own, since loops read one kind for entities in any order.
pub(super) struct Heads {
    plain: Shared<SparseHead>,
    relations: Shared<SparseHead>,
    sources: Shared<SparseHead>,
    /// The index plus one of the target of an entity's only relation, zero for none, or [`SEVERAL`].
    target: Shared<SparseHead>,
}

impl Heads {
    /// The last is the shortest, if memory ran out between them.
    pub fn all(&mut self) -> [&mut Shared<SparseHead>; 4] {
        [&mut self.target, &mut self.relations, &mut self.sources, &mut self.plain]
    }
}

/// The host's handles for a set's arrays, of which an absent one has zero.
#[cfg(feature = "host")]
#[derive(Default)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct SparseArrays {
    plain: u32,
    relations: u32,
    sources: u32,
    targets: u32,
    entries: u32,
    /// The blocks of values. Each further one at least doubles the slots.
    blocks: [u32; 32],
    /// The first slot of each.
    firsts: [u32; 32],
}

#[cfg(feature = "host")]
impl SparseSet {
    pub(super) fn arrays(&self) -> SparseArrays {
        let Heads { plain, relations, sources, target } = &self.heads;
        let [plain, relations, sources, targets] = [plain, relations, sources, target].map(Shared::handle);
        let mut arrays =
            SparseArrays { plain, relations, sources, targets, entries: self.entries.handle(), ..Default::default() };
        for (n, (column, first, _)) in self.values.all().enumerate() {
            (arrays.blocks[n], arrays.firsts[n]) = (column.handle, first);
        }
        arrays
    }
}

#[inline(always)]
fn head(heads: &[SparseHead], entity: Entity) -> u32 {
    heads.get(entity.index()).map_or(0, |head| head.link)
}

/// One component of a sparse set, with its neighbours among its entity's relations and among its target's sources.
#[derive(Clone, Copy, Default)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub(crate) struct SparseEntry {
    entity: u64,
    key: u64,
    next: u32,
    previous: u32,
    next_source: u32,
    previous_source: u32,
}

// SAFETY: one `u32`, as the registry says.
unsafe impl SharedValue for SparseHead {
    const TYPE: ComponentType = ComponentType::HEADS;
    const MOVED: NoticeKind = NoticeKind::TypeChanged;
}

// SAFETY: two `u64`s and four `u32`s, as the registry says.
unsafe impl SharedValue for SparseEntry {
    const TYPE: ComponentType = ComponentType::ENTRIES;
    const MOVED: NoticeKind = NoticeKind::TypeChanged;
}

impl SparseEntry {
    #[inline]
    pub fn entity(&self) -> Entity {
        Entity::from_bits(self.entity)
    }

    #[inline]
    pub fn key(&self) -> Key {
        Key(self.key)
    }
}

pub(crate) struct SparseSet {
    pub ty: ComponentType,
    pub(super) len: u32,
    /// How many entries fit without a word to anyone.
    pub(super) limit: u32,
    pub(super) heads: Heads,
    pub(super) entries: Shared<SparseEntry>,
    pub(in crate::storage) values: Pages,
}

impl SparseSet {
    pub(super) fn new(ty: ComponentType) -> Self {
        let [plain, relations, sources, target] = [(); 4].map(|()| Shared::new());
        Self {
            ty,
            len: 0,
            limit: 0,
            heads: Heads { plain, relations, sources, target },
            entries: Shared::new(),
            values: Pages::new(ty),
        }
    }

    #[inline]
    pub fn entries(&self) -> &[SparseEntry] {
        &self.entries[..self.len as usize]
    }

    #[inline]
    fn follow(&self, first: u32, next: impl Fn(&SparseEntry) -> u32) -> impl Iterator<Item = (u32, &SparseEntry)> {
        let at = |link: u32| link.checked_sub(1).map(|slot| (slot, &self.entries[slot as usize]));
        std::iter::successors(at(first), move |(_, entry)| at(next(entry)))
    }

    /// The relations to a living entity, in no order.
    pub fn sources(&self, target: Entity) -> impl Iterator<Item = &SparseEntry> {
        self.follow(head(&self.heads.sources, target), |entry| entry.next_source).map(|(_, entry)| entry)
    }

    /// The slot of a living entity's component or, for a wildcard, of one that it selects.
    #[inline(always)]
    pub fn find(&self, entity: Entity, key: Key) -> Option<u32> {
        let (plain, relations) = (|| head(&self.heads.plain, entity), || head(&self.heads.relations, entity));
        match key {
            Key::PLAIN => plain().checked_sub(1),
            Key::ANY => plain().max(relations()).checked_sub(1),
            Key::ANY_TARGET | Key::ANY_RELATION => relations().checked_sub(1),
            _ => self.find_relation(entity, key.target()?, relations()),
        }
    }

    /// The relation is in both lists if it is in one, so the search ends with the shorter.
    fn find_relation(&self, entity: Entity, target: Entity, relations: u32) -> Option<u32> {
        let sources = self.follow(head(&self.heads.sources, target), |entry| entry.next_source);
        let both = self.follow(relations, |entry| entry.next).zip(sources).flat_map(<[_; 2]>::from);
        let is_wanted = |entry: &SparseEntry| (entry.entity, entry.key) == (entity.to_raw(), target.to_raw());
        both.into_iter().find(|(_, entry)| is_wanted(entry)).map(|(slot, _)| slot)
    }

    /// Appends the keys and slots of a living entity's components that `key` selects, in the order of the keys.
    #[inline]
    pub fn select(&self, entity: Entity, key: Key, found: &mut SmallVec<[(Key, u32); 4]>) {
        if !key.is_wildcard() {
            return found.extend(self.find(entity, key).map(|slot| (key, slot)));
        }
        let first = found.len();
        if key == Key::ANY {
            found.extend(self.find(entity, Key::PLAIN).map(|slot| (Key::PLAIN, slot)));
        }
        if key != Key::ANY_LINK {
            let relations = self.follow(head(&self.heads.relations, entity), |entry| entry.next);
            relations.for_each(|(slot, entry)| found.push((entry.key(), slot)));
        }
        if found.len() > first + 1 {
            found[first..].sort_unstable_by_key(|(key, _)| key.rank());
        }
    }

    /// The slot of a living entity's only component that `key` selects. The error says whether it has several.
    #[inline(always)]
    pub fn only(&self, entity: Entity, key: Key) -> std::result::Result<u32, bool> {
        let slot = self.find(entity, key).ok_or(false)?;
        let has_both =
            || key == Key::ANY && head(&self.heads.plain, entity).min(head(&self.heads.relations, entity)) != 0;
        if key.is_wildcard() && (head(&self.heads.target, entity) == SEVERAL || has_both()) {
            Err(true)
        } else {
            Ok(slot)
        }
    }

    /// Whether an entry for these two can be inserted.
    #[inline(always)]
    pub(super) fn has_room(&self, entity: Entity, target: Option<Entity>) -> bool {
        self.len < self.limit && entity.index().max(target.map_or(0, Entity::index)) < self.heads.plain.len()
    }

    /// Makes room for `more` entries, of entities below the index `indices`. Unless it `may_move`, no value does.
    pub(super) fn reserve(&mut self, more: usize, indices: usize, may_move: bool, memory: &mut Memory) -> Result<()> {
        let (needed, capacity) = (more.saturating_add(self.len as usize), self.values.capacity() as usize);
        if needed > MAX_ENTITIES {
            return Err(Error::OutOfMemory);
        }
        if needed > capacity {
            let capacity = needed.max(capacity * 2).clamp(FEWEST_SLOTS, MAX_ENTITIES) as u32;
            if may_move {
                self.values.gather(self.len, capacity, memory)
            } else {
                self.values.extend(capacity, memory)
            }?;
        }
        if needed > self.entries.len() {
            self.entries.grow(self.values.capacity() as usize, self.ty.0.into(), memory)?;
        }
        for heads in self.heads.all().into_iter().filter(|heads| heads.len() < indices) {
            heads.grow(indices, self.ty.0.into(), memory)?;
        }
        self.limit = self.entries.len() as u32;
        Ok(())
    }

    /// Gives back the memory of a set that is less than half full.
    pub(super) fn shrink(&mut self, memory: &mut Memory) -> Result<()> {
        let snug = (self.len as usize).max(FEWEST_SLOTS);
        if self.entries.len() / 2 > snug {
            self.entries.resize(snug, self.ty.0.into(), memory)?;
            self.limit = 0;
            self.values.gather(self.len, snug as u32, memory)?;
        }
        Ok(())
    }

    /// Adds an entry that the entity lacks and that there is room for. Gives its slot, whose value is yet to come.
    #[inline(always)]
    pub(super) fn insert(&mut self, entity: Entity, key: Key) -> u32 {
        let slot = self.len;
        self.link(slot, entity, key);
        self.len += 1;
        slot
    }

    /// Removes an entry, and moves the last into its slot.
    #[inline(always)]
    pub(super) fn remove(&mut self, slot: u32, memory: &mut Memory) {
        let entry = self.entries[slot as usize];
        self.remove_known(slot, (entry.entity(), entry.key()), memory);
    }

    /// The same, for a caller that has the entry's entity and key.
    #[inline(always)]
    pub(super) fn remove_known(&mut self, slot: u32, (entity, key): (Entity, Key), memory: &mut Memory) {
        let last = self.len - 1;
        match key {
            Key::PLAIN => self.heads.plain[entity.index()].link = 0,
            _ => self.unlink(slot),
        }
        match self.entries[last as usize] {
            _ if slot == last => {}
            moved if moved.key() == Key::PLAIN => self.link(slot, moved.entity(), Key::PLAIN),
            moved => self.relink(last, slot, moved.key()),
        }
        let (column, row) = self.values.cell(last);
        if column.has_values() {
            // SAFETY: `cell` gives rows within their blocks, and the target is another row of this type.
            unsafe { column.transfer(row, row, (slot != last).then(|| self.values.cell(slot)), memory) }
        }
        self.len = last;
    }

    /// Points a relation at another target, which has a head.
    pub(super) fn retarget(&mut self, slot: u32, key: Key) {
        self.relink(slot, slot, key);
    }

    #[inline(never)]
    fn relink(&mut self, from: u32, to: u32, key: Key) {
        self.unlink(from);
        self.link(to, self.entries[from as usize].entity(), key);
    }

    #[cfg(feature = "tooling")]
    pub(super) fn clear(&mut self, memory: &mut Memory) {
        self.values.clear(self.len, memory);
        for entry in &self.entries[..self.len as usize] {
            for entity in [entry.entity()].into_iter().chain(entry.key().target()) {
                self.heads.all().into_iter().for_each(|heads| heads[entity.index()].link = 0);
            }
        }
        (self.len, self.limit) = (0, 0);
    }

    #[inline(always)]
    fn link(&mut self, slot: u32, entity: Entity, key: Key) {
        let (heads, entries, link) = (&mut self.heads, &mut *self.entries, slot + 1);
        let mut entry = SparseEntry { entity: entity.to_raw(), key: key.0, ..SparseEntry::default() };
        if let Some(target) = key.target() {
            entry.next = std::mem::replace(&mut heads.relations[entity.index()].link, link);
            entry.next_source = std::mem::replace(&mut heads.sources[target.index()].link, link);
            heads.target[entity.index()].link = if entry.next == 0 { target.index() as u32 + 1 } else { SEVERAL };
            if entry.next != 0 {
                entries[entry.next as usize - 1].previous = link;
            }
            if entry.next_source != 0 {
                entries[entry.next_source as usize - 1].previous_source = link;
            }
        } else {
            heads.plain[entity.index()].link = link;
        }
        entries[slot as usize] = entry;
    }

    /// Takes a relation out of its two lists.
    fn unlink(&mut self, slot: u32) {
        let (heads, entries) = (&mut self.heads, &mut *self.entries);
        let entry = entries[slot as usize];
        let Some(target) = entry.key().target() else { return };
        match entry.previous {
            0 => heads.relations[entry.entity().index()].link = entry.next,
            link => entries[link as usize - 1].next = entry.next,
        }
        match entry.previous_source {
            0 => heads.sources[target.index()].link = entry.next_source,
            link => entries[link as usize - 1].next_source = entry.next_source,
        }
        if entry.next != 0 {
            entries[entry.next as usize - 1].previous = entry.previous;
        }
        if entry.next_source != 0 {
            entries[entry.next_source as usize - 1].previous_source = entry.previous_source;
        }
        self.heads.target[entry.entity().index()].link = self.target_by_list(entry.entity().index());
    }

    #[inline(always)]
    fn target_by_list(&self, index: usize) -> u32 {
        match self.follow(self.heads.relations[index].link, |_| 0).next() {
            Some((_, only)) if only.next == 0 => only.key().target().map_or(0, |target| target.index() as u32 + 1),
            Some(_) => SEVERAL,
            None => 0,
        }
    }

    /// Whether following every list finds each entry from its own entity and target, and nothing else.
    #[cfg(feature = "host")]
    pub(in crate::storage) fn is_linked_rightly(&self) -> bool {
        let (mut owned, mut targeted, most) = (0, 0, self.len as usize + 1);
        for index in 0..self.heads.plain.len() {
            let (mut previous, mut previous_source) = (0, 0);
            let plain = self.follow(self.heads.plain[index].link, |_| 0).map(|(slot, entry)| (slot, entry, true));
            let relations = self
                .follow(self.heads.relations[index].link, |entry| entry.next)
                .map(|(slot, entry)| (slot, entry, false));
            for (slot, entry, is_plain) in plain.chain(relations).take(most) {
                let fits = entry.entity().index() == index && (entry.key() == Key::PLAIN) == is_plain;
                if slot >= self.len || !fits || entry.previous != previous {
                    return false;
                }
                (owned, previous) = (owned + 1, if is_plain { 0 } else { slot + 1 });
            }
            for (slot, entry) in self.follow(self.heads.sources[index].link, |entry| entry.next_source).take(most) {
                if entry.key().target().map(Entity::index) != Some(index) || entry.previous_source != previous_source {
                    return false;
                }
                (targeted, previous_source) = (targeted + 1, slot + 1);
            }
            if self.heads.target[index].link != self.target_by_list(index) {
                return false;
            }
        }
        owned == self.len && targeted == self.entries().iter().filter(|entry| entry.key() != Key::PLAIN).count()
    }
}
