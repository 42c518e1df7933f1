//! Asking the host for its part of a world.

use super::{Hosted, Kept, Linked};
use crate::components::{ComponentId, ComponentType, Key};
use crate::storage::ArchetypeId;
use crate::tooling::{Fault, Host};
use crate::world::World;

impl Hosted {
    /// Lists the managed columns of these archetypes and sparse types, and takes the
    /// unmanaged resources and the tags among `links`.
    pub(super) fn capture(
        &mut self,
        world: &World,
        (ids, sparse): (&[ArchetypeId], &[ComponentType]),
        links: &[Key],
        host: &mut dyn Host,
    ) -> Result<(), Fault> {
        let (storage, wire) = (&world.storage, &mut self.wire);
        wire.clear();
        self.cells.clear();
        self.resources.clear();
        self.links.clear();
        for (table, archetype) in ids.iter().map(|&id| storage.archetype(id)).enumerate() {
            let count = archetype.len();
            for (position, id) in archetype.components().enumerate() {
                if count > 0 && archetype.is_managed(position) {
                    let (block, is_link) = (archetype.column_block(position), id.key.is_link());
                    self.cells.push(Kept { block, is_link, ..Kept::new(id.ty, count, None, Some((table, position))) });
                }
            }
        }
        for (table, set) in (ids.len()..).zip(sparse.iter().filter_map(|&ty| storage.sparse.get(ty))) {
            if set.ty.layout().is_managed() {
                let count = set.entries().len() as u32;
                self.cells.push(Kept { block: (set.block(), 0), ..Kept::new(set.ty, count, None, Some((table, 0))) });
            }
        }
        for ty in host.resources()? {
            let (copied, start) = (!ty.layout().is_managed(), wire.len());
            if copied {
                host.write_resource(ty, wire)?;
            }
            self.resources.push(Kept::new(ty, 1, copied.then_some(start..wire.len()), None));
        }
        for &key in links {
            let mut holders = storage.index.with_key(key).into_iter().flat_map(|list| list.iter(&storage.archetypes));
            let is_tag = holders.any(|id| storage.archetype(id).has(ComponentId { ty: ComponentType::TAG, key }));
            self.links.push(if is_tag { Linked::Text(host.tag(key)?) } else { Linked::Object(None) });
        }
        Ok(())
    }
}
