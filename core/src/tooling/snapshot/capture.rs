//! Listing the host's part of a world.

use super::{Hosted, Kept, Linked};
use crate::components::{ComponentId, ComponentType, Key};
use crate::storage::ArchetypeId;
use crate::world::World;

impl Hosted {
    /// Lists the managed resources, the managed columns of these archetypes and sparse types, and the tags among `links`.
    pub(super) fn capture(&mut self, world: &World, (ids, sparse): (&[ArchetypeId], &[ComponentType]), links: &[Key]) {
        let storage = &world.storage;
        self.wire.clear();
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
        for (ty, cell) in storage.resources().filter(|(ty, _)| ty.layout().is_managed()) {
            self.resources.push(Kept { block: cell.place(), ..Kept::new(ty, 1, None, None) });
        }
        for &key in links {
            let mut holders = storage.index.with_key(key).into_iter().flat_map(|list| list.iter(&storage.archetypes));
            let is_tag = holders.any(|id| storage.archetype(id).has(ComponentId { ty: ComponentType::TAG, key }));
            self.links.push(if is_tag { Linked::Text(world.tags.text(key).clone()) } else { Linked::Object(None) });
        }
    }
}
