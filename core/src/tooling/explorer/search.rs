//! Finds the roots, or the entities with a name or components. Results go by index, so that pages keep still.

use super::reply::{Answer, Refusal};
use super::route::{Filter, Page};
use super::view::View;
use crate::components::{AspectId, ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::storage::flag;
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

fn fold_case(text: impl Iterator<Item = char>, folded: &mut String) {
    folded.clear();
    for letter in text {
        if letter.is_ascii() { folded.push(letter.to_ascii_lowercase()) } else { folded.extend(letter.to_lowercase()) }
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
        let (mut wanted, mut folded) = (String::new(), String::new());
        fold_case(name.chars(), &mut wanted);
        let is_called = |&entity: &Entity| {
            world.names.of(entity).is_some_and(|name| {
                let letters = char::decode_utf16(name.iter().copied());
                fold_case(letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)), &mut folded);
                folded.contains(&wanted)
            })
        };
        let named = living.filter(|&entity| records.flags(entity) & flag::NAMED != 0);
        Ok(self.list(page.cut(named.filter(has_all).filter(is_called))))
    }
}
