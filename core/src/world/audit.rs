//! Checks a world's own tables, and then those of its storage and its queries.

use super::World;
use crate::audit::{Finding, require};
use crate::storage::flag;

impl World {
    pub(crate) fn audit(&self) -> Finding {
        self.storage.audit()?;
        self.queries.audit(&self.storage)?;
        self.audit_names()?;
        self.audit_pending()
    }

    fn audit_names(&self) -> Finding {
        let mut named = 0;
        for entity in self.storage.records.living() {
            if let Some(name) = self.names.of(entity) {
                require!(
                    self.names.child(self.parent(entity), name) == Some(entity),
                    "the name of {entity} does not find it"
                );
                require!(self.storage.records.flags(entity) & flag::NAMED != 0, "{entity} is named unmarked");
                named += 1;
            }
        }
        require!(self.names.counts() == [named; 3], "a name has no living entity");
        Ok(())
    }

    fn audit_pending(&self) -> Finding {
        let (storage, reclaim) = (&self.storage, &self.reclaim);
        let keyed = storage.live().filter(|(_, archetype)| archetype.has_keys()).count();
        require!(keyed == reclaim.keyed, "{keyed} archetypes have keys, not {}", reclaim.keyed);
        let chained = reclaim.overflowing.iter().flat_map(|&primary| storage.segments(primary));
        let segments = storage.live().filter(|(_, archetype)| archetype.is_overflow).count();
        require!(chained.take(segments + 1).count() == segments, "an overflow segment would never be merged");
        if !self.is_locked() && !self.has_work() {
            let waiting = storage.records.living().find(|&entity| self.is_despawning(entity));
            require!(waiting.is_none(), "{waiting:?} waits for a despawn that is not queued");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::components::{ComponentType, Key};
    use crate::entity::Entity;
    use crate::storage::ROOT;

    /// The finding for a sound world of three related entities, after `damage`.
    fn finding_after(damage: impl FnOnce(&mut World, [Entity; 3])) -> String {
        let mut world = World::new().unwrap();
        let entities @ [parent, child, target] = [0, 1, 2].map(|n| world.spawn((n,)).unwrap());
        world.set_parent(child, Some(parent)).unwrap();
        world.add_keyed(child, Key::relation(target), 1.5).unwrap();
        world.set_name(parent, Some("parent")).unwrap();
        world.query().has::<i32>().compile().unwrap();
        assert_eq!(world.audit(), Ok(()));
        damage(&mut world, entities);
        world.audit().expect_err("the damage is found")
    }

    #[test]
    fn each_kind_of_damage_is_found() {
        type Damage = fn(&mut World, [Entity; 3]);
        let cases: [(&str, Damage); 9] = [
            ("dying", |world, [parent, ..]| world.storage.records.set_flag(parent, flag::DYING)),
            ("outlive its target", |world, [.., target]| world.storage.records.clear_flag(target, flag::TARGET)),
            ("cycle", |world, [parent, child, _]| world.storage.attach(parent, child)),
            ("no living entity", |world, [parent, ..]| world.storage.destroy(parent)),
            ("not queued", |world, [parent, ..]| _ = world.mark_despawning(parent)),
            ("stray bit", |world, [parent, ..]| world.storage.switch_off(parent, ComponentType::DISABLED).unwrap()),
            ("components of archetype", |world, _| _ = world.storage.create(0, &[], false)),
            ("does not match", |world, _| world.storage.archetype_mut(ROOT).queries.push(0)),
            ("leads to", |world, _| world.storage.archetype_mut(ROOT + 1).aspect = 1),
        ];
        for (expected, damage) in cases {
            let finding = finding_after(damage);
            assert!(finding.contains(expected), "{finding:?} does not say {expected:?}");
        }
    }
}
