//! Which entities a scene has, and in which order: parents first, and otherwise by index, with added bases last.

use rustc_hash::FxHashSet;

use crate::entity::Entity;
use crate::error::Error;
use crate::world::World;

/// The entities that are saved, in the order of the file.
pub(super) struct Cast {
    pub order: Vec<Entity>,
    /// By index: the place in `order` from 1, or 0 for an entity that is not saved.
    ids: Vec<u32>,
    /// The bases that are only saved since their instances are.
    pub added: FxHashSet<Entity>,
}

impl Cast {
    pub fn of(world: &World, roots: Option<&[Entity]>) -> Result<Self, Error> {
        let records = &world.storage.records;
        let (mut ids, mut added) = (vec![0; records.capacity()], FxHashSet::default());
        let mut admit = |entity: &Entity| std::mem::replace(&mut ids[entity.index()], u32::MAX) == 0;
        let mut members: Vec<_> = match roots {
            None => records.living().filter(&mut admit).collect(),
            Some(roots) => {
                roots.iter().try_for_each(|&root| world.check_alive(root))?;
                let mut members: Vec<_> = roots.iter().copied().filter(&mut admit).collect();
                extend_with(&mut members, |member| world.children(member), &mut admit);
                members.sort_unstable_by_key(|member| member.index());
                let chosen = members.len();
                extend_with(&mut members, |member| world.base(member), &mut admit);
                added.extend(&members[chosen..]);
                members
            }
        };
        members.retain(|&member| world.parent(member).is_none_or(|parent| ids[parent.index()] == 0));
        let (mut order, mut pending) = (Vec::with_capacity(members.len()), members);
        pending.reverse();
        while let Some(entity) = pending.pop() {
            order.push(entity);
            ids[entity.index()] = order.len() as u32;
            let first = pending.len();
            pending.extend(world.children(entity).filter(|child| ids[child.index()] != 0));
            pending[first..].reverse();
        }
        Ok(Self { order, ids, added })
    }

    pub fn id(&self, entity: Entity) -> Option<u32> {
        let id = *self.ids.get(entity.index())?;
        (self.order.get((id as usize).wrapping_sub(1)) == Some(&entity)).then_some(id)
    }
}

/// Adds all that can be reached from the members and is new.
fn extend_with<I: IntoIterator<Item = Entity>>(
    members: &mut Vec<Entity>,
    reached: impl Fn(Entity) -> I,
    mut is_new: impl FnMut(&Entity) -> bool,
) {
    for next in 0.. {
        let Some(&member) = members.get(next) else { break };
        members.extend(reached(member).into_iter().filter(&mut is_new));
    }
}
