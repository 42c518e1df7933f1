//! How commands are written down.
//!
//! Commands are a run of 64-bit words beside a run of value bytes. Each command is a header word, its
//! subject, two words for each item, and, for a list, one word for each entity. The header holds, from the
//! low bit up, 4 bits of [`Op`], 8 of [`mode`], 20 of item count and 32 of list length. An item's first word
//! has the type in its low half and the value's length in its high half, or all ones there for a removal;
//! the second is its key. Values follow one another without padding, in the order of their items.

use std::mem::MaybeUninit;

use smallvec::SmallVec;

use crate::components::{Bytes, ComponentId, ComponentType, Item, Key};
use crate::entity::Entity;

const REMOVAL: u32 = u32::MAX;
const MAX_ITEMS: usize = (1 << 20) - 1;
const MODE_SHIFT: u32 = 4;
const ITEMS_SHIFT: u32 = 12;
/// Where a header has the length of its list, and an item that of its value.
const LENGTH_SHIFT: u32 = 32;

/// The encoding, by the names that a host knows it by.
#[cfg(feature = "host")]
pub const BITS: &[(&str, u64)] = &[
    ("ModeShift", MODE_SHIFT as u64),
    ("OneItem", 1 << ITEMS_SHIFT),
    ("MostItems", (MAX_ITEMS as u64) << ITEMS_SHIFT),
    ("LengthShift", LENGTH_SHIFT as u64),
    ("Removal", (REMOVAL as u64) << LENGTH_SHIFT),
];

/// What a command does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Op {
    /// Adds and removes the items on the subject, in one step.
    Change,
    /// Despawns the subject.
    Despawn,
    /// Despawns those of the listed entities that live.
    DespawnList,
    /// Despawns every entity that has what the one item selects.
    DespawnWith,
    /// Adds and removes the items on every entity of the query that the subject names.
    Batch,
    /// Despawns entities of the query in the subject's low half, down to the limit in its high half. The mode
    /// is the number of a `Truncation`.
    Cut,
    /// Spawns an entity with the items or, given a subject, gives them to one that was spawned bare.
    Spawn,
    /// Adds items to the earlier `Spawn` that the subject, a placeholder, stands for.
    Amend,
    /// Makes the one item's key the subject's parent, or with a plain key leaves it none.
    Attach,
    /// Makes the one item's key the subject's base.
    Inherit,
    /// Emits the one item's value on the subject.
    Emit,
    /// Says that the host has overwritten the one item on the subject. Its value is the one that was there before.
    Stored,
    /// Raises the event whose number is the mode, for the one item on the subject. Only the core queues it.
    Announce,
    /// Adds and removes the items on the subject and its descendants, as far as they lack or have them.
    ChangeSubtree,
}

impl Op {
    /// Every operation, in the order of their numbers.
    pub const ALL: [Self; 14] = [
        Self::Change,
        Self::Despawn,
        Self::DespawnList,
        Self::DespawnWith,
        Self::Batch,
        Self::Cut,
        Self::Spawn,
        Self::Amend,
        Self::Attach,
        Self::Inherit,
        Self::Emit,
        Self::Stored,
        Self::Announce,
        Self::ChangeSubtree,
    ];
}

/// How a command treats what it finds. Without any of these bits, every surprise is an error.
pub mod mode {
    /// An added component that is already there keeps its value.
    pub const PRESERVE: u8 = 1;
    /// An added component that is already there takes the new value.
    pub const REPLACE: u8 = 2;
    /// A removed component may be absent.
    pub const ALLOW_ABSENT: u8 = 4;
    /// The subject may be dead. After such a despawn, so may the subject of later queued commands.
    pub const ALLOW_DEAD: u8 = 8;
    /// The command is a buffer's: it is skipped if its subject or a target is dead, and checked only when it runs.
    pub const BUFFERED: u8 = 16;
    /// An added component must be there already.
    pub const EXISTING: u8 = 32;
}

pub(crate) type Items<'a> = SmallVec<[Item<'a>; 8]>;

/// One command, still encoded.
#[derive(Clone, Copy)]
pub(crate) struct Command<'a> {
    pub words: &'a [u64],
    pub values: &'a Bytes,
}

fn item_count(header: u64) -> usize {
    (header >> ITEMS_SHIFT) as usize & MAX_ITEMS
}

/// The length of the value that an item's first word announces. A removal has none.
#[inline]
pub(crate) fn value_len(item: u64) -> Option<usize> {
    Some((item >> LENGTH_SHIFT) as u32).filter(|&len| len != REMOVAL).map(|len| len as usize)
}

impl<'a> Command<'a> {
    #[inline]
    pub fn op(self) -> Op {
        Op::ALL[self.words[0] as usize & 0xf]
    }

    #[inline]
    pub fn mode(self) -> u8 {
        (self.words[0] >> MODE_SHIFT) as u8
    }

    #[inline]
    pub fn subject(self) -> Entity {
        Entity::from_bits(self.words[1])
    }

    /// The two words of each item.
    #[inline]
    pub fn item_words(self) -> &'a [[u64; 2]] {
        &self.words[2..].as_chunks().0[..item_count(self.words[0])]
    }

    #[inline]
    pub fn items(self) -> impl Iterator<Item = Item<'a>> {
        let mut values = self.values;
        self.item_words().iter().map(move |&[head, key]| {
            let value = value_len(head).map(|len| values.split_off(..len).expect("the reader measured the values"));
            Item { id: ComponentId { ty: ComponentType(head as u16), key: Key(key) }, value }
        })
    }

    pub fn first_item(self) -> Item<'a> {
        self.items().next().expect("the command has an item")
    }

    /// What the command does, for a message.
    pub fn kind(self) -> &'static str {
        match (self.op(), self.items().next()) {
            (Op::Spawn, _) => "spawn",
            (Op::Attach, _) => "child of",
            (Op::Inherit, _) => "is a",
            (Op::Change, Some(item)) if item.value.is_none() => "remove",
            (Op::Change, _) if self.mode() & mode::EXISTING != 0 => "set",
            (Op::Change, _) if self.mode() & mode::REPLACE != 0 => "write",
            (Op::Change, _) => "add",
            _ => "despawn",
        }
    }

    pub fn list(self) -> impl Iterator<Item = Entity> {
        self.words[2 + 2 * item_count(self.words[0])..].iter().copied().map(Entity::from_bits)
    }
}

/// Splits a run of commands into single ones.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    pub words: &'a [u64],
    pub values: &'a Bytes,
}

impl<'a> Iterator for Reader<'a> {
    type Item = Command<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Command<'a>> {
        let header = *self.words.first()?;
        if header >> ITEMS_SHIFT == 1 {
            let words = self.words.split_off(..4)?;
            return Some(Command { words, values: self.values.split_off(..value_len(words[2]).unwrap_or(0))? });
        }
        let (words, rest) = self.words.split_at(2 + 2 * item_count(header) + (header >> LENGTH_SHIFT) as usize);
        let items = Command { words, values: &[] }.item_words();
        let (values, later) = self.values.split_at(items.iter().filter_map(|item| value_len(item[0])).sum());
        (self.words, self.values) = (rest, later);
        Some(Command { words, values })
    }
}

/// Writes commands. It keeps its capacity when cleared.
#[derive(Default, Clone)]
pub(crate) struct Encoder {
    words: Vec<u64>,
    values: Vec<MaybeUninit<u8>>,
    /// The header of the last command.
    open: usize,
}

impl Encoder {
    /// A whole command that has no items.
    pub fn header(op: Op, mode: u8, subject: u64) -> [u64; 2] {
        [op as u64 | u64::from(mode) << MODE_SHIFT, subject]
    }

    /// A whole command whose one item has no value bytes.
    pub fn one_item(op: Op, mode: u8, subject: u64, id: ComponentId) -> [u64; 4] {
        [Self::header(op, mode, subject)[0] + (1 << ITEMS_SHIFT), subject, id.ty.0.into(), id.key.0]
    }

    pub fn begin(&mut self, op: Op, mode: u8, subject: u64) -> &mut Self {
        self.open = self.words.len();
        self.words.extend(Self::header(op, mode, subject));
        self
    }

    /// Appends an item to the last command.
    pub fn item(&mut self, item: Item) -> &mut Self {
        assert!(item_count(self.words[self.open]) < MAX_ITEMS, "one step names at most {MAX_ITEMS} components");
        let len = item.value.map_or(REMOVAL, |value| value.len() as u32);
        self.words[self.open] += 1 << ITEMS_SHIFT;
        self.words.extend([u64::from(item.id.ty.0) | u64::from(len) << LENGTH_SHIFT, item.id.key.0]);
        self.values.extend_from_slice(item.value.unwrap_or_default());
        self
    }

    /// Appends entities to the list of the last command, after all its items.
    pub fn list(&mut self, entities: impl Iterator<Item = Entity>) {
        let before = self.words.len();
        self.words.extend(entities.map(Entity::to_raw));
        self.words[self.open] += ((self.words.len() - before) as u64) << LENGTH_SHIFT;
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { words: &self.words, values: &self.values }
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.values.clear();
    }
}
