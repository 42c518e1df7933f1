//! What one world knows of each component type: its rank and its aspect.

use super::{ComponentId, ComponentType};
use crate::error::{Error, Result};

/// The position of an aspect in its world.
pub(crate) type AspectId = u32;

/// The aspect that holds every entity, and every type that no other owns.
pub(crate) const MAIN: AspectId = 0;

#[derive(Clone, Copy, Default)]
struct Usage {
    /// The order of first use, from 1.
    rank: u16,
    owner: Option<AspectId>,
    stored: bool,
}

#[derive(Default)]
pub(crate) struct TypeUsage {
    by_type: Vec<Usage>,
    ranked: u16,
    pub strict: bool,
}

impl TypeUsage {
    fn get(&self, ty: ComponentType) -> Usage {
        self.by_type.get(ty.index()).copied().unwrap_or_default()
    }

    fn entry(&mut self, ty: ComponentType) -> &mut Usage {
        if self.by_type.len() <= ty.index() {
            self.by_type.resize(ty.index() + 1, Usage::default());
        }
        &mut self.by_type[ty.index()]
    }

    /// Gives the type the next rank, unless it has one.
    pub fn enrol(&mut self, ty: ComponentType) {
        if self.get(ty).rank == 0 {
            self.ranked += 1;
            self.entry(ty).rank = self.ranked;
        }
    }

    /// The place of a component among the columns of an archetype.
    pub fn order(&self, id: ComponentId) -> (u16, u64) {
        (self.get(id.ty).rank, id.key.rank())
    }

    pub fn mark_stored(&mut self, ty: ComponentType) {
        self.entry(ty).stored = true;
    }

    pub fn aspect(&self, ty: ComponentType) -> AspectId {
        self.get(ty).owner.unwrap_or(MAIN)
    }

    /// Refuses a type that a strict world has no owner for.
    pub fn check_owned(&self, ty: ComponentType) -> Result<()> {
        if self.strict && self.get(ty).owner.is_none() { Err(Error::Unowned(ty)) } else { Ok(()) }
    }

    pub fn check_ownable(&self, aspect: AspectId, ty: ComponentType) -> Result<()> {
        let usage = self.get(ty);
        match usage.owner {
            Some(owner) if owner != aspect => Err(Error::OwnedElsewhere(ty)),
            None if usage.stored => Err(Error::Frozen(ty)),
            _ => Ok(()),
        }
    }

    pub fn own(&mut self, aspect: AspectId, ty: ComponentType) {
        self.entry(ty).owner = Some(aspect);
    }
}
