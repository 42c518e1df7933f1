//! A copy of a whole world, and putting it back.
//!
//! The order of a world's rows follows from the ranks of its types and links and from the ages of its archetypes,
//! empty ones included. So those are state too, and a world that has been put back has the copy's and no others.

use std::ops::Range;
use std::sync::Arc;

use super::World;
use super::archetypes::{Signature, smallest_capacity_for};
use super::stamps::SavedStamps;
use crate::components::{AspectId, ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::runtime::Times;
use crate::storage::{ArchetypeId, Ledger, NO_ARCHETYPE, ROOT, Room, as_bytes, reserve_for};

/// Stands in place of an aspect for a table that is a sparse set. It has one column, and a key for each row.
pub(crate) const SPARSE: AspectId = AspectId::MAX;

/// One archetype or sparse set of a copy.
#[derive(Clone)]
pub(crate) struct Table {
    /// What the copy's records call it.
    pub number: ArchetypeId,
    pub aspect: AspectId,
    /// Its part of `State::entities`.
    pub rows: Range<usize>,
    /// Its part of `State::columns`.
    pub saved_columns: Range<usize>,
}

/// One column of a copy.
#[derive(Clone)]
pub(crate) struct SavedColumn {
    pub id: ComponentId,
    /// The position of its key in `State::links`, if it is there. That stands for the key.
    pub link: Option<u32>,
    /// Its part of `State::values`, which is empty unless the core moves the type as bytes.
    pub bytes: Range<usize>,
}

/// All that the core knows of a world's entities, resources and time.
#[derive(Default)]
pub(crate) struct State {
    pub ledger: Ledger,
    /// The archetypes, the oldest first, which is the root. Then the sparse sets.
    pub tables: Vec<Table>,
    /// The keys of the last of `entities`, which are those of sparse sets.
    pub sparse_keys: Vec<Key>,
    /// The sparse types of which an entity has several relations, if the state is from elsewhere.
    pub with_several: Vec<ComponentType>,
    pub saved_columns: Vec<SavedColumn>,
    pub entities: Vec<Entity>,
    pub values: Vec<u8>,
    pub resources: Vec<SavedColumn>,
    /// By rank.
    pub types: Vec<ComponentType>,
    /// The types that instances read from their bases. A restore only checks those.
    pub shared: Vec<ComponentType>,
    /// The keys that the world ranks, by rank.
    pub links: Vec<Key>,
    pub names: Vec<(Entity, Arc<[u16]>)>,
    pub keyed_after_sweep: usize,
    pub times: Times,
    pub stamps: SavedStamps,
}

/// Memory that one restore leaves to the next.
#[derive(Default)]
pub(crate) struct Placement {
    /// For each table, its archetype in the world.
    pub homes: Vec<ArchetypeId>,
    by_number: Vec<ArchetypeId>,
    /// By archetype, whether it stays where it is.
    stays: Vec<bool>,
    /// For each table that gets a new archetype, the columns for it.
    rooms: Vec<Option<Room>>,
}

impl State {
    pub fn archetypes(&self) -> &[Table] {
        &self.tables[..self.tables.partition_point(|table| table.aspect != SPARSE)]
    }

    /// Each with its one column.
    pub fn sparse_sets(&self) -> impl Iterator<Item = (&Table, &SavedColumn)> {
        self.tables[self.archetypes().len()..].iter().map(|table| (table, &self.columns_of(table)[0]))
    }

    /// The key of each row of a sparse set.
    pub fn keys_of(&self, set: &Table) -> &[Key] {
        &self.sparse_keys[set.rows.start - (self.entities.len() - self.sparse_keys.len())..][..set.rows.len()]
    }

    pub fn columns_of(&self, table: &Table) -> &[SavedColumn] {
        &self.saved_columns[table.saved_columns.clone()]
    }

    fn signature(&self, table: &Table, keys: &[Key]) -> Signature {
        let key =
            |saved_column: &SavedColumn| saved_column.link.map_or(saved_column.id.key, |link| keys[link as usize]);
        self.columns_of(table)
            .iter()
            .map(|saved_column| ComponentId { key: key(saved_column), ..saved_column.id })
            .collect()
    }
}

impl World {
    /// Refuses a world that is in the middle of a change.
    pub(crate) fn check_at_rest(&self) -> Result<()> {
        if self.is_locked() || self.is_flushing() { Err(Error::Locked) } else { Ok(()) }
    }

    /// Lists the archetypes of a world that can be copied, the oldest first.
    pub(crate) fn list_by_age(&self, ids: &mut Vec<ArchetypeId>) -> Result<()> {
        self.check_at_rest()?;
        if !self.deferred.queue.is_empty() {
            return Err(Error::Locked);
        }
        if !self.reclaim.overflowing.is_empty() {
            return Err(Error::OutOfMemory);
        }
        ids.clear();
        ids.extend(self.storage.live().map(|(id, _)| id));
        ids.sort_unstable_by_key(|&id| (id != ROOT, self.storage.archetype(id).serial));
        Ok(())
    }

    /// Copies the world, whose archetypes are `ids` and whose sparse types are `sparse`, or leaves `state` as it was.
    pub(crate) fn copy_state(&self, ids: &[ArchetypeId], sparse: &[ComponentType], state: &mut State) -> Result<()> {
        let storage = &self.storage;
        let archetypes = ids.iter().map(|&id| (id, storage.archetype(id)));
        let columns = archetypes.clone().flat_map(|(_, own)| (0..own.components().len()).map(|n| own.column_bytes(n)));
        let sets = sparse.iter().filter_map(|&ty| storage.sparse.get(ty));
        let entries = sets.clone().map(|set| set.entries().len()).sum();
        let others = sets.clone().map(|set| set.bytes()).chain(storage.resources().map(|(_, cell)| cell.bytes()));
        reserve_for(&mut state.values, columns.chain(others).map(<[u8]>::len).sum())?;
        reserve_for(
            &mut state.entities,
            archetypes.clone().map(|(_, own)| own.len() as usize).sum::<usize>() + entries,
        )?;
        reserve_for(&mut state.sparse_keys, entries)?;
        storage.reserve_ledger(&mut state.ledger)?;

        storage.copy_ledger(&mut state.ledger);
        storage.types.list_ranked(&mut state.types);
        state.shared.clear();
        state.shared.extend(state.types.iter().filter(|&&ty| storage.types.get(ty).shared));
        storage.types.list_links(&mut state.links);
        let State { tables, saved_columns, entities, values, links, .. } = state;
        tables.clear();
        saved_columns.clear();
        entities.clear();
        values.clear();
        for (number, archetype) in archetypes {
            let (first_row, first_column) = (entities.len(), saved_columns.len());
            entities.extend_from_slice(archetype.entities());
            for (position, id) in archetype.components().enumerate() {
                let start = values.len();
                values.extend_from_slice(archetype.column_bytes(position));
                let link = storage.types.position_among(links, id);
                saved_columns.push(SavedColumn { id, link, bytes: start..values.len() });
            }
            let (rows, saved_columns) = (first_row..entities.len(), first_column..saved_columns.len());
            tables.push(Table { number, aspect: archetype.aspect, rows, saved_columns });
        }
        state.sparse_keys.clear();
        state.with_several.clear();
        for set in sets {
            let (first_row, column, start) = (entities.len(), saved_columns.len(), values.len());
            entities.extend(set.entries().iter().map(|entry| entry.entity()));
            state.sparse_keys.extend(set.entries().iter().map(|entry| entry.key()));
            values.extend_from_slice(set.bytes());
            saved_columns.push(SavedColumn { id: ComponentId::plain(set.ty), link: None, bytes: start..values.len() });
            let (rows, saved_columns) = (first_row..entities.len(), column..column + 1);
            tables.push(Table { number: NO_ARCHETYPE, aspect: SPARSE, rows, saved_columns });
        }
        state.resources.clear();
        for (ty, cell) in storage.resources() {
            let start = values.len();
            values.extend_from_slice(cell.bytes());
            state.resources.push(SavedColumn { id: ComponentId::plain(ty), link: None, bytes: start..values.len() });
        }
        state.names.clear();
        state.names.extend(self.names.all().map(|(entity, name)| (entity, Arc::clone(name))));
        state.keyed_after_sweep = self.reclaim.keyed_after_sweep;
        self.runtime.copy_times(&mut state.times);
        self.copy_stamps(ids, &state.links, &mut state.stamps);
        Ok(())
    }

    /// Adds the resources that are missing, for the caller to write, and takes those back if `rest` fails.
    pub(crate) fn with_resources(
        &mut self,
        mut types: impl Iterator<Item = ComponentType>,
        rest: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut added = Vec::new();
        let outcome = types.try_for_each(|ty| self.storage.add_resource(ty).map(|new| added.extend(new.then_some(ty))));
        outcome.and_then(|()| rest(self)).inspect_err(|_| _ = self.storage.remove_resources(|ty| added.contains(&ty)))
    }

    /// Replaces the world's state, and drops what is queued, or changes nothing. `keys` stand for `state.links`. A
    /// resource that the state lacks goes, unless it `stays`.
    pub(crate) fn put_state(
        &mut self,
        state: &State,
        keys: &[Key],
        placement: &mut Placement,
        stays: impl Fn(ComponentType) -> bool,
    ) -> Result<()> {
        self.check_at_rest()?;
        let types = state.resources.iter().map(|resource| resource.id.ty);
        self.with_resources(types.clone(), |world| world.put_entities(state, keys, placement))?;
        self.storage.remove_resources(|ty| !types.clone().any(|own| own == ty) && !stays(ty));
        for SavedColumn { id, bytes, .. } in &state.resources {
            self.storage.write_resource(id.ty, as_bytes(&state.values[bytes.clone()]));
        }
        Ok(())
    }

    fn put_entities(&mut self, state: &State, keys: &[Key], placement: &mut Placement) -> Result<()> {
        self.merge_overflow()?;
        let renumbers = self.storage.serials_run_out(state.archetypes().len());
        let staying = self.find_homes(state, keys, placement).min(if renumbers { 1 } else { usize::MAX });
        if let Err(error) = self.reserve_state(state, keys, staying, placement) {
            placement.rooms.drain(..).flatten().for_each(|room| self.storage.discard(room));
            return Err(error);
        }

        self.vacate(staying, placement);
        if renumbers {
            self.storage.restart_serials();
        }
        self.put_ranks(state, keys);
        let Placement { homes, by_number, rooms, .. } = placement;
        if !rooms.is_empty() {
            self.storage.clear_records();
        }
        for (n, room) in (staying..).zip(rooms.drain(..)) {
            homes[n] = self.archetype_with(state.tables[n].aspect, &state.signature(&state.tables[n], keys));
            room.into_iter().for_each(|room| self.storage.install(homes[n], room));
        }
        by_number.clear();
        for (table, &home) in state.archetypes().iter().zip(&*homes) {
            let columns = state.columns_of(table).iter().map(|saved_column| &state.values[saved_column.bytes.clone()]);
            self.storage.put_rows(home, &state.entities[table.rows.clone()], columns);
            by_number.resize(by_number.len().max(table.number as usize + 1), NO_ARCHETYPE);
            by_number[table.number as usize] = home;
        }
        self.storage.clear_sparse();
        for (set, column) in state.sparse_sets() {
            let (entities, bytes) = (&state.entities[set.rows.clone()], &state.values[column.bytes.clone()]);
            self.storage.put_sparse(column.id.ty, entities, state.keys_of(set), bytes);
        }
        let moved = state.archetypes().iter().zip(&*homes).any(|(table, &home)| table.number != home);
        self.storage.put_ledger(&state.ledger, moved.then_some(by_number));
        self.queries.rematch_all_instances(&mut self.storage);
        self.put_names(&state.names);
        self.runtime.put_times(&state.times);
        self.reclaim.keyed_after_sweep = state.keyed_after_sweep.min(self.reclaim.keyed);
        self.reclaim.doomed.clear();
        self.storage.vacated.clear();
        self.drop_queued();
        self.put_stamps(&state.stamps, homes, keys);
        Ok(())
    }

    /// Finds the archetypes that the world has already. Gives how many of the first are in the right order.
    fn find_homes(&self, state: &State, keys: &[Key], placement: &mut Placement) -> usize {
        let (storage, homes) = (&self.storage, &mut placement.homes);
        let find = |table: &Table| storage.index.find(table.aspect, &state.signature(table, keys), &storage.archetypes);
        homes.clear();
        homes.extend(state.archetypes().iter().map(|table| find(table).unwrap_or(NO_ARCHETYPE)));
        // A query sorts its archetypes only when one joins it, so with other ranks they all have to join anew.
        if !storage.types.agrees_with(&state.types, keys) {
            return 1;
        }
        let serial = |id| storage.archetype(id).serial;
        1 + homes.windows(2).take_while(|pair| serial(pair[0]) < serial(pair[1])).count()
    }

    fn reserve_state(&mut self, state: &State, keys: &[Key], staying: usize, placement: &mut Placement) -> Result<()> {
        placement.rooms.resize_with(state.archetypes().len() - staying, || None);
        for (n, (table, &home)) in state.archetypes().iter().zip(&placement.homes).enumerate() {
            let (rows, len) = (table.rows.len(), self.storage.archetype(home).len() as usize);
            if rows > len && home != NO_ARCHETYPE {
                self.grow(home, rows - len)?;
            } else if rows > len {
                let signature = state.signature(table, keys);
                let capacity = (rows as u32).max(smallest_capacity_for(signature.iter().copied()));
                placement.rooms[n - staying] = Some(self.storage.build_room(table.aspect, &signature, capacity)?);
            }
        }
        self.names.reserve_for(state.names.len())?;
        self.storage.reserve_tables(&state.ledger, placement.rooms.len())?;
        for (set, column) in state.sparse_sets() {
            self.storage.reserve_sparse_image(column.id.ty, set.rows.len(), self.storage.records.capacity())?;
        }
        self.reserve_stamps(&state.stamps)
    }

    /// Frees all archetypes but those that stay. The ones that will be created again keep their columns.
    fn vacate(&mut self, staying: usize, Placement { homes, stays, rooms, .. }: &mut Placement) {
        for (&home, room) in homes[staying..].iter().zip(rooms).filter(|&(&home, _)| home != NO_ARCHETYPE) {
            self.storage.clear_rows(home, 0);
            *room = Some(self.storage.take_room(home));
        }
        stays.clear();
        stays.resize(self.storage.archetypes.len(), false);
        homes[..staying].iter().for_each(|&home| stays[home as usize] = true);
        // The last to be freed is the first to be filled, so most archetypes get their old positions back.
        for id in (ROOT..stays.len() as ArchetypeId).rev() {
            if !stays[id as usize] && self.storage.archetype(id).serial != 0 {
                self.storage.clear_rows(id, 0);
                self.free(id, true);
            }
        }
    }

    fn put_ranks(&mut self, state: &State, keys: &[Key]) {
        let types = &mut self.storage.types;
        types.forget_ranks();
        state.types.iter().for_each(|&ty| types.enrol(ty));
        keys.iter().for_each(|&key| types.enrol_link(key));
    }
}

#[cfg(test)]
mod tests {
    use super::{Placement, State, World};

    #[test]
    fn archetypes_keep_their_ages_when_serials_run_out() {
        let (mut world, mut ids, mut state) = (World::new().unwrap(), Vec::new(), State::default());
        let entities = [world.spawn((1u8,)).unwrap(), world.spawn((1u16,)).unwrap(), world.spawn((1u32,)).unwrap()];
        world.list_by_age(&mut ids).and_then(|()| world.copy_state(&ids, &[], &mut state)).unwrap();
        world.despawn(entities[1]).and_then(|()| world.collect()).unwrap();
        world.storage.created = u32::MAX - 1;

        world.put_state(&state, &[], &mut Placement::default(), |_| false).unwrap();

        world.list_by_age(&mut ids).unwrap();
        assert!(ids.iter().flat_map(|&id| world.storage.archetype(id).entities()).eq(&entities));
        assert_eq!(world.audit(), Ok(()));
    }
}
