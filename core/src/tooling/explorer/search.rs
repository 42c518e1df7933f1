//! Finds the roots, or the entities that pass a filter. Results go by index, so that pages keep still.
//!
//! A search that runs out of time goes on in the next poll. It keeps only an index meanwhile, so any change to the
//! world is harmless.

use std::time::Instant;

use super::reply::{Refusal, Reply};
use super::route::{Filter, Handle, Page};
use super::view::View;
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::storage::{NO_ARCHETYPE, flag};
use crate::world::World;

/// How many indices are looked at between two readings of the clock.
const BLOCK: usize = 1024;

/// A search, and how far it has come.
pub(super) struct Search {
    filter: Filter,
    page: Page,
    /// The entity whose position among the results is wanted.
    located: Option<Handle>,
    position: Option<usize>,
    next_index: usize,
    found: Vec<Entity>,
    total: usize,
}

impl Search {
    pub fn new(filter: Filter, page: Page, located: Option<Handle>) -> Self {
        Self { filter, page, located, position: None, next_index: 0, found: Vec::new(), total: 0 }
    }
}

/// Whether a living entity has the type under any key, or inherits it.
fn has(world: &World, entity: Entity, ty: ComponentType) -> bool {
    let (storage, home) = (&world.storage, world.storage.home(entity, ty));
    storage.holds(entity, ComponentId { ty, key: Key::ANY }) || storage.provider(home, ComponentId::plain(ty)).is_some()
}

/// The small letter for a UTF-16 unit, where that is one unit too.
#[inline]
fn fold_case(unit: u16) -> u16 {
    match u8::try_from(unit) {
        Ok(byte @ ..0x80) => byte.to_ascii_lowercase().into(),
        _ => {
            char::from_u32(unit.into()).and_then(|letter| letter.to_lowercase().next()?.try_into().ok()).unwrap_or(unit)
        }
    }
}

fn is_named(world: &World, entity: Entity, folded: &[u16]) -> bool {
    let is_wanted = |part: &[u16]| part.iter().zip(folded).all(|(&unit, &small)| fold_case(unit) == small);
    world.storage.records.flags(entity) & flag::NAMED != 0
        && world.names.of(entity).is_some_and(|name| name.windows(folded.len()).any(is_wanted))
}

fn is_in(world: &World, entity: Entity, serial: u32) -> bool {
    let (records, archetypes) = (&world.storage.records, &world.storage.archetypes);
    let mut homes = (0..records.aspects()).map(|aspect| records.place(aspect, entity).archetype);
    homes.any(|id| id != NO_ARCHETYPE && archetypes[id as usize].serial == serial)
}

impl View<'_> {
    /// Searches on until the deadline, but through one block at least. It gives the reply once it is through.
    pub fn search(&self, search: &mut Search, deadline: Instant) -> Result<Option<Reply>, Refusal> {
        let (world, records, Filter { name, with, archetype }) =
            (self.world, &self.world.storage.records, &search.filter);
        let types = with.iter().map(|&id| self.component_type(id)).collect::<Result<Vec<_>, _>>();
        let types = types.map_err(Refusal::in_argument)?;
        let name: Option<Vec<_>> = name.as_ref().map(|name| name.encode_utf16().map(fold_case).collect());
        let wants_roots = name.is_none() && types.is_empty() && archetype.is_none();
        let located = search.located.and_then(|handle| self.entity(handle).ok());
        let matches = |&entity: &Entity| {
            world.is_alive(entity)
                && !(wants_roots && world.storage.tree.parent(entity.index()).is_some())
                && archetype.is_none_or(|serial| is_in(world, entity, serial))
                && types.iter().all(|&ty| has(world, entity, ty))
                && name.as_ref().is_none_or(|name| is_named(world, entity, name))
        };
        loop {
            let block = search.next_index..(search.next_index + BLOCK).min(records.capacity());
            search.next_index += BLOCK;
            for entity in block.map(|index| records.entity_at(index)).filter(matches) {
                if search.page.contains(search.total) {
                    search.found.push(entity);
                }
                if Some(entity) == located {
                    search.position = Some(search.total);
                }
                search.total += 1;
            }
            if search.next_index >= records.capacity() {
                let living = search.found.drain(..).filter(|&entity| world.is_alive(entity)).collect();
                return Ok(Some(self.list((living, search.total)).locating(search.position)));
            }
            if Instant::now() >= deadline {
                return Ok(None);
            }
        }
    }
}
