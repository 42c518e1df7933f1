//! The changes that systems have yet to see, as a file has them. `world::stamps` explains their levels.

use super::format::{Input, Output, SavedKey, require, reserve};
use super::parse::Saved;
use crate::tooling::Fault;

/// A component that was written, or added too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Change {
    pub index: u32,
    pub key: SavedKey,
    pub written: u32,
    pub added: u32,
}

/// A type that systems follow.
#[derive(Default)]
pub(super) struct Followed<'a> {
    pub name: &'a str,
    /// The level from which its changes are known.
    pub began: u32,
    pub changes: Vec<Change>,
    /// If systems read its removals: the index, the generation and the level of each.
    pub removed: Option<Vec<(u32, u16, u32)>>,
}

impl<'a> Followed<'a> {
    pub fn read(input: &mut Input<'a>) -> Result<Self, Fault> {
        let change = |input: &mut Input| {
            Ok(Change { index: input.u32()?, key: input.key()?, written: input.u32()?, added: input.u32()? })
        };
        let removal = |input: &mut Input| Ok((input.u32()?, input.u16()?, input.u32()?));
        let (name, began, changes) = (input.name()?, input.u32()?, input.list(13, change)?);
        Ok(Self { name, began, changes, removed: input.flag()?.then(|| input.list(10, removal)).transpose()? })
    }

    pub fn write(&self, out: &mut Output) {
        out.name(self.name);
        out.u32(self.began);
        out.count(self.changes.len());
        for change in &self.changes {
            out.u32(change.index);
            out.key(change.key);
            out.u32(change.written);
            out.u32(change.added);
        }
        out.put([u8::from(self.removed.is_some())]);
        self.removed.iter().for_each(|removed| out.count(removed.len()));
        for &(index, generation, level) in self.removed.iter().flatten() {
            out.u32(index);
            out.put(generation.to_le_bytes());
            out.u32(level);
        }
    }

    pub fn check(&self, saved: &Saved) -> Result<(), Fault> {
        let has_index = |index: u32| (index as usize) < saved.generations.len();
        let has_key = |key| match key {
            SavedKey::Plain => true,
            SavedKey::Relation(index, generation) => has_index(index) && generation != 0,
            SavedKey::Link(link) => (link as usize) < saved.links.len(),
        };
        let is_sound = |own: &Change| has_index(own.index) && has_key(own.key) && own.added <= own.written;
        require(self.changes.iter().all(is_sound), "a change is of no component")?;
        let removed = self.removed.as_deref().unwrap_or_default();
        require(removed.iter().all(|own| has_index(own.0) && own.1 != 0), "a removal is of no entity")?;
        require(removed.is_sorted_by_key(|own| own.2), "its removals are out of order")
    }
}

/// Gives each row the level of its column, which only a checked file of version 2 has.
pub(super) fn spread_column_levels(saved: &mut Saved) -> Result<(), Fault> {
    let followed = &mut saved.systems.followed;
    let positions: std::collections::HashMap<_, _> = followed.iter().map(|own| own.name).zip(0..).collect();
    for table in &saved.tables {
        for column in table.columns.iter().filter(|column| column.level > 0) {
            let Some(&position) = positions.get(saved.types[column.ty].name) else { continue };
            let (key, written, added) = (column.key, column.level, table.level.min(column.level));
            let Followed { changes, .. } = &mut followed[position];
            reserve(changes, table.rows.len())?;
            changes.extend(table.rows.iter().map(|index| Change { index: index as u32, key, written, added }));
        }
    }
    Ok(())
}
