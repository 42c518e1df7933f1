//! What one world knows of each component type: its rank, its aspect, and the features that it takes part in.

use rustc_hash::FxHashMap;

use super::{ComponentId, ComponentType, Key, Layout};
use crate::error::{Error, Result};

/// The position of an aspect in its world.
pub(crate) type AspectId = u32;

/// The aspect that holds every entity, and every type that no other owns.
pub(crate) const MAIN: AspectId = 0;

/// What an observer listens for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A component has been added.
    Add = 1,
    /// A component has been added or overwritten, other than through a reference.
    Set = 2,
    /// A component is about to be removed, or its entity despawned.
    Remove = 4,
    /// A value of the type has been emitted on an entity.
    Emit = 8,
    /// The component may have come, gone or changed. A host's index hears of that before any other observer runs.
    #[doc(hidden)]
    Stale = 16,
}

impl Event {
    /// The events that have to be raised for an observer of this one, as bits.
    pub(crate) fn watches(self) -> u8 {
        self as u8 | if self == Self::Stale { Self::Set as u8 | Self::Remove as u8 } else { 0 }
    }
}

/// What the death of a relation's target does to the entities that hold the relation.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Cleanup {
    /// They lose the relation.
    #[default]
    Remove,
    /// They are despawned.
    Despawn,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// The order in which types were first stored, from 1.
    rank: u16,
    owner: Option<AspectId>,
    pub stored: bool,
    pub stored_as_relation: bool,
    /// The events that an enabled observer listens for, as bits.
    observed: u8,
    pub behavior: bool,
    /// Instances read it from their base instead of getting a copy.
    pub shared: bool,
    /// An entity has at most one relation of this type.
    pub exclusive: bool,
    pub cleanup: Cleanup,
    /// This world has been told to keep it out of archetypes.
    pub sparse: bool,
    /// An observer wants the values that overwrites replace.
    pub keeps_replaced: bool,
}

impl Usage {
    /// The events that somebody has to hear of, as bits.
    #[inline]
    pub fn watched(self) -> u8 {
        self.observed | if self.behavior { Event::Add as u8 | Event::Remove as u8 } else { 0 }
    }
}

#[derive(Default)]
pub(crate) struct TypeUsage {
    by_type: Vec<Usage>,
    ranked: u16,
    pub strict: bool,
    /// How many types are watched for some event.
    watched: u32,
    /// Whether links sort by first use, as tags always do. A host's numbers for them differ from run to run.
    pub ranks_links: bool,
    /// The order of first use of each such key, for as long as an archetype has it.
    link_ranks: FxHashMap<Key, u64>,
    links_ranked: u64,
}

impl TypeUsage {
    #[inline]
    pub fn get(&self, ty: ComponentType) -> Usage {
        self.by_type.get(ty.index()).copied().unwrap_or_default()
    }

    pub fn entry(&mut self, ty: ComponentType) -> &mut Usage {
        if self.by_type.len() <= ty.index() {
            self.by_type.resize(ty.index() + 1, Usage::default());
        }
        &mut self.by_type[ty.index()]
    }

    /// Gives the type the next rank, unless it has one.
    pub fn enrol(&mut self, ty: ComponentType) {
        if self.get(ty).rank == 0 {
            self.ranked += 1;
            let (rank, before) = (self.ranked, self.get(ty).watched());
            let usage = self.entry(ty);
            usage.rank = rank;
            usage.behavior = ty.layout() == Layout::Behavior;
            usage.exclusive |= ty == ComponentType::BASE;
            self.watched += u32::from(before == 0 && self.get(ty).watched() != 0);
        }
    }

    /// Where the type stands in the order of first use, or zero if it has not been stored.
    #[cfg(feature = "host")]
    pub fn rank(&self, ty: ComponentType) -> u16 {
        self.get(ty).rank
    }

    /// Whether the component's key sorts by its first use, and not by its number.
    #[inline]
    pub fn ranks_key(&self, id: ComponentId) -> bool {
        id.key.is_link() && (self.ranks_links || id.ty == ComponentType::TAG)
    }

    /// Gives such a key the next rank, unless it has one.
    pub fn enrol_link(&mut self, key: Key) {
        self.links_ranked += 1;
        self.link_ranks.entry(key).or_insert(1 << 63 | self.links_ranked);
    }

    pub fn forget_link(&mut self, key: Key) {
        if key.is_link() {
            self.link_ranks.remove(&key);
        }
    }

    pub fn link_rank(&self, key: Key) -> u64 {
        self.link_ranks.get(&key).copied().unwrap_or(u64::MAX)
    }

    /// The place of a component among the columns of an archetype.
    #[inline]
    pub fn order(&self, id: ComponentId) -> (u16, u64) {
        (self.get(id.ty).rank, if self.ranks_key(id) { self.link_rank(id.key) } else { id.key.rank() })
    }

    pub fn mark_stored(&mut self, id: ComponentId) {
        let usage = self.entry(id.ty);
        usage.stored = true;
        usage.stored_as_relation |= id.key.target().is_some();
    }

    #[inline]
    pub fn any_watched(&self) -> bool {
        self.watched > 0
    }

    #[inline]
    pub fn watches(&self, ty: ComponentType, event: Event) -> bool {
        self.get(ty).watched() & event as u8 != 0
    }

    pub fn set_observed(&mut self, ty: ComponentType, events: u8) {
        self.watched -= u32::from(self.get(ty).watched() != 0);
        self.entry(ty).observed = events;
        self.watched += u32::from(self.get(ty).watched() != 0);
    }

    /// Whether a sparse set has the component, or may have some that this wildcard selects.
    #[inline]
    pub fn is_sparse(&self, id: ComponentId) -> bool {
        (self.get(id.ty).sparse || id.ty.is_always_sparse()) && !id.key.is_link() && id.key != Key::ANY_LINK
    }

    /// Whether an archetype of `aspect` can have the type.
    pub fn belongs(&self, ty: ComponentType, aspect: AspectId) -> bool {
        self.aspect(ty) == aspect || ty.is_universal()
    }

    pub fn aspect(&self, ty: ComponentType) -> AspectId {
        self.get(ty).owner.unwrap_or(MAIN)
    }

    /// Refuses a type that a strict world has no owner for.
    pub fn check_owned(&self, ty: ComponentType) -> Result<()> {
        if self.strict && self.get(ty).owner.is_none() && !ty.is_universal() { Err(Error::Unowned(ty)) } else { Ok(()) }
    }

    pub fn check_ownable(&self, aspect: AspectId, ty: ComponentType) -> Result<()> {
        let usage = self.get(ty);
        match usage.owner {
            Some(owner) if owner != aspect => Err(Error::OwnedElsewhere(ty)),
            None if ty.is_universal() && aspect != MAIN => Err(Error::Frozen(ty)),
            None if usage.stored => Err(Error::Frozen(ty)),
            _ => Ok(()),
        }
    }

    pub fn own(&mut self, aspect: AspectId, ty: ComponentType) {
        self.entry(ty).owner = Some(aspect);
    }
}

/// The ranks as a whole, which a snapshot keeps.
#[cfg(feature = "tooling")]
impl TypeUsage {
    pub fn list_ranked(&self, types: &mut Vec<ComponentType>) {
        types.clear();
        types.resize(self.ranked.into(), ComponentType::ENTITIES);
        for (ty, usage) in self.by_type.iter().enumerate().filter(|(_, usage)| usage.rank != 0) {
            types[usize::from(usage.rank) - 1] = ComponentType(ty as u16);
        }
    }

    pub fn list_links(&self, keys: &mut Vec<Key>) {
        keys.clear();
        keys.extend(self.link_ranks.keys());
        keys.sort_unstable_by_key(|&key| self.link_rank(key));
    }

    /// Where the component's key is in what `list_links` gave, if it is such a key.
    pub fn position_among(&self, links: &[Key], id: ComponentId) -> Option<u32> {
        self.ranks_key(id).then(|| links.partition_point(|&key| self.link_rank(key) < self.link_rank(id.key)) as u32)
    }

    /// Whether those of `types` and of `keys` that have ranks have them in this order.
    pub fn agrees_with(&self, types: &[ComponentType], keys: &[Key]) -> bool {
        types.iter().map(|&ty| self.get(ty).rank).filter(|&rank| rank != 0).is_sorted()
            && keys.iter().filter_map(|key| self.link_ranks.get(key)).is_sorted()
    }

    /// All that an archetype has must be enrolled again at once, and in the order that it had.
    pub fn forget_ranks(&mut self) {
        self.by_type.iter_mut().for_each(|usage| usage.rank = 0);
        self.ranked = 0;
        self.link_ranks.clear();
    }
}
