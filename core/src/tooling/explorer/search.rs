//! Finds the roots, or the entities with a name or components. Results go by index, so that pages keep still.

use super::reply::{Answer, Refusal};
use super::route::{Filter, Page};
use super::view::View;
use crate::components::{AspectId, ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::world::World;

/// For each archetype, whether its entities have the type under any key, or inherit it.
fn holders(world: &World, ty: ComponentType) -> (AspectId, Vec<bool>) {
    let storage = &world.storage;
    let holders = storage.archetypes.iter().map(|archetype| {
        archetype.has(ComponentId { ty, key: Key::ANY })
            || storage.provider(archetype, ComponentId::plain(ty)).is_some()
    });
    (storage.types.aspect(ty), holders.collect())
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

impl View<'_> {
    pub fn search(&self, filter: &Filter, page: Page) -> Answer {
        let (world, records, tree) = (self.world, &self.world.storage.records, &self.world.storage.tree);
        let living = records.living();
        if filter.name.is_none() && filter.with.is_empty() {
            let attached = (0..records.capacity()).filter(|&index| tree.parent(index).is_some()).count();
            let roots = living.filter(|entity| tree.parent(entity.index()).is_none());
            return Ok(self.list((page.of(roots).collect(), world.len() - attached)));
        }
        let terms = filter.with.iter().map(|&id| self.component_type(id).map(|ty| holders(world, ty)));
        let terms = terms.collect::<Result<Vec<_>, _>>().map_err(Refusal::in_argument)?;
        let has_all = |&entity: &Entity| {
            terms.iter().all(|(aspect, holders)| holders[records.place(*aspect, entity).archetype as usize])
        };
        let Some(name) = &filter.name else { return Ok(self.list(page.cut(living.filter(has_all)))) };
        let wanted: Vec<_> = name.encode_utf16().map(fold_case).collect();
        let is_wanted = |part: &[u16]| part.iter().zip(&wanted).all(|(&unit, &small)| fold_case(unit) == small);
        let named = world.names.all().filter(|(_, name)| name.windows(wanted.len()).any(is_wanted));
        let mut found: Vec<_> = named.map(|(entity, _)| entity).filter(has_all).collect();
        found.sort_unstable_by_key(|entity| entity.index());
        Ok(self.list(page.cut(found.into_iter())))
    }
}
