//! Making a type sparse, and the reserve step for sparse components.

use super::World;
use crate::components::{ComponentId, ComponentType, Item, Layout};
use crate::error::{Error, Result};
use crate::storage::NO_ARCHETYPE;

impl World {
    /// Keeps a type out of this world's archetypes. A behavior stays where it is, since its host walks archetypes.
    pub(crate) fn make_type_sparse(&mut self, ty: ComponentType) -> Result<()> {
        if self.storage.types.is_sparse(ComponentId::plain(ty)) || ty.layout() == Layout::Behavior {
            return Ok(());
        }
        if self.storage.types.get(ty).stored || ty.is_universal() || self.queries.name_type(ty) {
            return Err(Error::InUse(ty));
        }
        self.storage.types.entry(ty).sparse = true;
        self.queries.renew_all();
        Ok(())
    }

    /// Makes room for `count` entities to get the sparse ones of `items`. Gives whether there are any.
    #[inline]
    pub(super) fn reserve_sparse(&mut self, items: &[Item], count: usize) -> Result<bool> {
        let mut has_sparse = false;
        for item in items {
            if self.storage.types.is_sparse(item.id) {
                has_sparse = true;
                if item.value.is_some() {
                    let alike = items.iter().filter(|other| other.id.ty == item.id.ty).count();
                    self.make_sparse_room(item.id.ty, count.saturating_mul(alike))?;
                }
            }
        }
        Ok(has_sparse)
    }

    /// As with a column, the values of a locked world stay where they are, and the last unlock merges their blocks.
    pub(super) fn make_sparse_room(&mut self, ty: ComponentType, count: usize) -> Result<()> {
        let is_split = self.storage.reserve_sparse(ty, count, !self.is_locked())?;
        if is_split && !self.reclaim.overflowing.contains(&NO_ARCHETYPE) {
            self.reclaim.overflowing.push(NO_ARCHETYPE);
        }
        Ok(())
    }
}
