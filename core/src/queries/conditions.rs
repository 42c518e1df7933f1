//! Tests on single entities, for all that an archetype cannot answer: sparse components, enabled bits and changes.

use smallvec::SmallVec;

use super::terms::Clause;
use crate::components::{AspectId, ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::storage::{Archetype, ChangeLog, NO_ARCHETYPE, SparseSet, Storage};

/// One of a list of tests, all of which an entity has to pass.
///
/// An `Any` is an alternative to the `Has` before it. Of neighbouring `Changed` and `Added`, one is enough.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Condition {
    /// What is asked of the component.
    pub clause: Clause,
    /// The component, which may be a wildcard.
    pub id: ComponentId,
    /// For `Changed` and `Added`, the earliest stamp that counts.
    pub from: u64,
}

impl Condition {
    /// One that needs no stamp.
    pub const fn new(clause: Clause, id: ComponentId) -> Self {
        Self { clause, id, from: 0 }
    }

    pub(super) fn asks_for_change(&self) -> bool {
        matches!(self.clause, Clause::Changed | Clause::Added)
    }

    pub(crate) fn holds_for(&self, entity: Entity, storage: &Storage) -> bool {
        let id = self.id;
        let inherits = || storage.provider(storage.home(entity, ComponentType::BASE), id).is_some();
        match self.clause {
            Clause::Has | Clause::Any => storage.holds(entity, id),
            Clause::Not => !storage.holds(entity, id),
            Clause::Reads => storage.holds(entity, id) || inherits(),
            Clause::Enabled => storage.switches.off(entity).all(|ty| ty != id.ty),
            Clause::Changed | Clause::Added => match storage.changes.get(id.ty) {
                Some(log) => storage.stamps_of(log, entity, id).is_some_and(|stamped| self.from <= self.pick(stamped)),
                None => storage.holds(entity, id) || inherits(),
            },
        }
    }

    #[inline]
    fn pick(&self, stamped: crate::storage::Stamped) -> u64 {
        if self.clause == Clause::Added { stamped.added } else { stamped.written }
    }
}

/// The alternatives of a list, of which an entity has to pass one each.
pub(super) fn groups(conditions: &[Condition]) -> impl Iterator<Item = &[Condition]> {
    conditions.chunk_by(|a, b| b.clause == Clause::Any || (a.asks_for_change() && b.asks_for_change()))
}

pub(super) fn all_hold(conditions: &[Condition], entity: Entity, storage: &Storage) -> bool {
    groups(conditions).all(|group| group.iter().any(|condition| condition.holds_for(entity, storage)))
}

/// What is left of a group once an entity's archetype is known.
enum Test<'a> {
    /// Whether the set has such a component must be this.
    Sparse(&'a SparseSet, Key, bool),
    /// The entities have the plain component.
    Stamped(&'a ChangeLog, &'a Condition),
    /// The entity must be no member of the aspect.
    Outside(AspectId),
    Group(&'a [Condition]),
}

/// What is left of some conditions for the entities of one archetype.
pub(super) struct Tests<'a> {
    storage: &'a Storage,
    tests: SmallVec<[Test<'a>; 4]>,
}

impl<'a> Tests<'a> {
    /// There are none if no entity of the archetype can pass. It is matched by a query of `aspect`.
    pub fn of(
        lists: [&'a [Condition]; 2],
        aspect: AspectId,
        archetype: &Archetype,
        storage: &'a Storage,
    ) -> Option<Self> {
        let (types, mut tests) = (&storage.types, SmallVec::new());
        let is_here = |id: ComponentId| !types.is_sparse(id) && types.belongs(id.ty, archetype.aspect);
        let answer = |&Condition { clause, id, .. }: &Condition| match clause {
            Clause::Has | Clause::Any if is_here(id) => Some(archetype.has(id)),
            Clause::Not if is_here(id) => Some(!archetype.has(id)),
            Clause::Enabled if !storage.switches.knows(id.ty) => Some(true),
            Clause::Changed | Clause::Added if is_here(id) && !archetype.has(id) => {
                storage.provider(archetype, id).is_none().then_some(false)
            }
            _ => None,
        };
        tests.extend((archetype.aspect != aspect).then_some(Test::Outside(aspect)));
        for group in lists.into_iter().flat_map(groups) {
            if group.iter().any(|condition| answer(condition) == Some(true)) {
                continue;
            }
            let mut open = group.iter().filter(|condition| answer(condition).is_none());
            let only = Some(open.next()?).filter(|_| open.next().is_none());
            let quick = only.and_then(|condition @ &Condition { clause, id, .. }| match clause {
                Clause::Changed | Clause::Added if id.key == Key::PLAIN && archetype.has(id) => {
                    Some(Test::Stamped(storage.changes.get(id.ty)?, condition))
                }
                Clause::Has | Clause::Any | Clause::Not => {
                    Some(Test::Sparse(storage.only_set_for(id)?, id.key, clause != Clause::Not))
                }
                Clause::Reads if !types.get(id.ty).shared => {
                    Some(Test::Sparse(storage.only_set_for(id)?, id.key, true))
                }
                _ => None,
            });
            tests.push(quick.unwrap_or(Test::Group(group)));
        }
        Some(Self { storage, tests })
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    #[inline]
    pub fn pass(&self, entity: Entity) -> bool {
        self.passing(&[entity]) != 0
    }

    /// A bit for each of 1 to 64 entities that passes. The usual tests take no branch on their outcomes.
    #[inline(always)]
    pub fn passing(&self, entities: &[Entity]) -> u64 {
        #[inline(always)]
        fn bits(entities: &[Entity], passes: impl Fn(Entity) -> bool) -> u64 {
            entities.iter().rfold(0, |bits, &entity| bits << 1 | u64::from(passes(entity)))
        }
        let (storage, all) = (self.storage, u64::MAX >> (64 - entities.len()));
        self.tests.iter().fold(all, |left, test| {
            left & match *test {
                _ if left == 0 => 0,
                Test::Sparse(set, Key::PLAIN, wanted) => {
                    bits(entities, |e| set.find(e, Key::PLAIN).is_some() == wanted)
                }
                Test::Sparse(set, key, wanted) => bits(entities, |e| set.find(e, key).is_some() == wanted),
                Test::Stamped(log, own) => bits(entities, |e| own.from <= own.pick(log.of(e, Key::PLAIN))),
                Test::Outside(aspect) => bits(entities, |e| storage.records.place(aspect, e).archetype == NO_ARCHETYPE),
                Test::Group(group) => bits(entities, |e| all_hold(group, e, storage)),
            }
        })
    }
}
