//! Asking the host for its part of a world.

use smallvec::SmallVec;

use super::{Hosted, Kept};
use crate::components::{ComponentId, ComponentType, Key};
use crate::storage::ArchetypeId;
use crate::tooling::{Fault, Host, Schemas};
use crate::world::World;

impl Hosted {
    /// Takes what the host has for the archetypes `ids` and the keys `links`.
    pub(super) fn capture(
        &mut self,
        world: &World,
        ids: &[ArchetypeId],
        links: &[Key],
        schemas: &Schemas,
        host: &mut dyn Host,
    ) -> Result<(), Fault> {
        let (storage, wire) = (&world.storage, &mut self.wire);
        wire.clear();
        self.cells.clear();
        self.resources.clear();
        self.tags.clear();
        let mut whole = SmallVec::<[ComponentType; 32]>::new();
        let mut is_copied = |ty| -> Result<bool, Fault> {
            if schemas.is_transient(ty) {
                return Ok(false);
            }
            if !whole.contains(&ty) {
                schemas.whole(ty)?;
                whole.push(ty);
            }
            Ok(true)
        };
        for (table, archetype) in ids.iter().map(|&id| storage.archetype(id)).enumerate() {
            let count = archetype.len();
            for (position, id) in archetype.components().enumerate() {
                let (block, start) = (archetype.column_block(position), wire.len());
                if count == 0 || !archetype.is_managed(position) {
                    continue;
                }
                let copied = !id.key.is_link() && is_copied(id.ty)?;
                if copied {
                    host.write_cells(block, 0, count, wire)?;
                }
                let wire = copied.then_some(start..wire.len());
                self.cells.push(Kept { block, ..Kept::new(id.ty, count, wire, Some((table, position))) });
            }
        }
        for ty in host.resources()? {
            let (copied, start) = (!ty.layout().is_managed() || is_copied(ty)?, wire.len());
            if copied {
                host.write_resource(ty, wire)?;
            }
            let wire = copied.then_some(start..wire.len());
            self.resources.push(Kept::new(ty, 1, wire, None));
        }
        for &key in links {
            let mut holders = storage.index.with_key(key).into_iter().flat_map(|list| list.iter(&storage.archetypes));
            let is_tag = holders.any(|id| storage.archetype(id).has(ComponentId { ty: ComponentType::TAG, key }));
            self.tags.push(if is_tag { Some(host.tag(key)?) } else { None });
        }
        Ok(())
    }
}
