//! What a query asks for.

use super::conditions::{Condition, all_hold};
use crate::components::{AspectId, ComponentId, ComponentType, Item, Key, MAIN, TypeUsage};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::{Archetype, Storage};

/// The part that a term plays in its query.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[non_exhaustive]
pub enum Clause {
    /// An entity must satisfy every such term.
    Has,
    /// An entity must satisfy no such term.
    Not,
    /// An entity must satisfy one such term, if there are any.
    Any,
    /// An entity must have the component or inherit it.
    Reads,
    /// The component must not be switched off. This and those below are only for a loop's conditions.
    #[doc(hidden)]
    Enabled,
    /// The component must have been written.
    #[doc(hidden)]
    Changed,
    /// The component must have been added.
    #[doc(hidden)]
    Added,
}

/// Entities that a query matches although its terms do not name their marker.
pub mod include {
    /// Those that have `Disabled`.
    pub const DISABLED: u8 = 1;
    /// Those that have `Abstract`.
    pub const ABSTRACT: u8 = 2;
}

/// A query's terms in a canonical order, so that equal sets compare equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Terms {
    pub aspect: AspectId,
    /// Whether archetypes of the main aspect match too, for their entities that inherit all they need of `aspect`
    /// and are no members of it. Whoever visits their rows has to pass over the members.
    with_inheritors: bool,
    /// Whether it looks at the main aspect in place of another, since it asks for no row there. Sparse components make
    /// no entity a member of an aspect.
    pub spans_aspects: bool,
    terms: Box<[(Clause, ComponentId)]>,
    /// Those that an archetype answers for all its rows.
    whole: Box<[(Clause, ComponentId)]>,
    /// The others.
    conditions: Box<[Condition]>,
}

impl Terms {
    /// Without an `aspect`, the terms resolve to the one that stores their types. A term on the type of the
    /// relation to a base is met by every base up the line.
    pub fn new(
        aspect: Option<AspectId>,
        mut terms: Vec<(Clause, ComponentId)>,
        included: u8,
        types: &TypeUsage,
    ) -> Result<Self> {
        let owned = terms.iter().filter(|(_, id)| !id.ty.is_universal()).min_by_key(|(_, id)| types.is_sparse(*id));
        let aspect = aspect.or(owned.map(|(_, id)| types.aspect(id.ty))).unwrap_or(MAIN);
        terms.iter().try_for_each(|(_, id)| types.check_owned(id.ty))?;
        if let Some((_, stray)) = terms.iter().find(|&&(_, id)| !types.belongs(id.ty, aspect) && !types.is_sparse(id)) {
            return Err(Error::WrongAspect(stray.ty));
        }
        for (bit, marker) in
            [(include::DISABLED, ComponentType::DISABLED), (include::ABSTRACT, ComponentType::ABSTRACT)]
        {
            if included & bit == 0 && terms.iter().all(|(_, id)| id.ty != marker) {
                terms.push((Clause::Not, ComponentId::plain(marker)));
            }
        }
        Ok(Self::sorted_out(aspect, terms, false, types))
    }

    fn sorted_out(
        aspect: AspectId,
        mut terms: Vec<(Clause, ComponentId)>,
        is_relaxed: bool,
        types: &TypeUsage,
    ) -> Self {
        terms.sort_unstable();
        terms.dedup();
        let wanted = terms.iter().filter(|(clause, id)| *clause != Clause::Not && !id.ty.is_universal());
        let asks_for_row = wanted.clone().any(|&(clause, id)| clause != Clause::Any && !types.is_sparse(id));
        let leaves = aspect != MAIN && !asks_for_row && wanted.clone().any(|&(_, id)| types.is_sparse(id));
        let aspect = if leaves || (is_relaxed && wanted.count() == 0) { MAIN } else { aspect };
        let is_apart = |id: ComponentId| types.is_sparse(id) || !types.belongs(id.ty, aspect);
        let is_alternative =
            |&(clause, id): &(Clause, ComponentId)| clause == Clause::Any && id.ty != ComponentType::TAG;
        let has_apart_alternative = terms.iter().any(|term| is_alternative(term) && is_apart(term.1));
        let (apart, whole): (Vec<_>, Vec<_>) =
            terms.iter().partition(|term| if is_alternative(term) { has_apart_alternative } else { is_apart(term.1) });
        let mut conditions = Vec::from_iter(apart.into_iter().map(|(clause, id)| Condition::new(clause, id)));
        conditions
            .iter_mut()
            .find(|own| own.clause == Clause::Any)
            .into_iter()
            .for_each(|own| own.clause = Clause::Has);
        let (terms, whole, conditions) = (terms.into(), whole.into(), conditions.into());
        Self { aspect, with_inheritors: false, spans_aspects: leaves, terms, whole, conditions }
    }

    /// What each entity of a matched archetype still has to pass.
    #[inline]
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    pub fn names(&self, ty: ComponentType) -> bool {
        self.terms.iter().any(|term| term.1.ty == ty)
    }

    fn of_whole(&self, clause: Clause) -> impl Iterator<Item = ComponentId> + Clone {
        self.whole.iter().filter(move |term| term.0 == clause).map(|term| term.1)
    }

    pub fn of(&self, clause: Clause) -> impl Iterator<Item = ComponentId> + Clone {
        self.terms.iter().filter(move |term| term.0 == clause).map(|term| term.1)
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.terms.iter().map(|term| term.1.key)
    }

    /// These terms, without a `Has` for each optional field, and with `Reads` for each other that inherits.
    #[cfg(feature = "host")]
    pub fn relaxed(&self, fields: &[super::Field], types: &TypeUsage) -> Self {
        let relax = |&(clause, id): &_| match fields.iter().find(|field| clause == Clause::Has && field.id == id) {
            Some(field) if field.optional => None,
            Some(field) if field.inherits => Some((Clause::Reads, id)),
            _ => Some((clause, id)),
        };
        let terms: Vec<_> = self.terms.iter().filter_map(relax).collect();
        let is_relaxed = terms.len() < self.terms.len();
        let mut own = Self::sorted_out(self.aspect, terms, is_relaxed, types);
        own.spans_aspects |= self.spans_aspects;
        own.with_inheritors = own.whole.iter().any(|&(clause, id)| clause == Clause::Reads && !id.ty.is_universal());
        own
    }

    /// Whether a change to a base can change which archetypes match.
    pub fn follows_bases(&self) -> bool {
        self.terms.iter().any(|&(clause, id)| clause == Clause::Reads || id.ty == ComponentType::BASE)
    }

    /// The terms that every matching archetype meets with a column of its own.
    pub fn required(&self) -> impl Iterator<Item = ComponentId> + Clone {
        self.of_whole(Clause::Has).filter(|id| id.ty != ComponentType::BASE)
    }

    /// String tags and components are separate groups of alternatives.
    pub fn matches(&self, archetype: &Archetype, storage: &Storage) -> bool {
        let has = |id: ComponentId| match id.ty {
            ComponentType::BASE => storage.bases(archetype).any(|base| id.key.selects(Key::relation(base))),
            _ => archetype.has(id),
        };
        let has_one = |tags: bool| {
            let mut group = self.of_whole(Clause::Any).filter(|id| (id.ty == ComponentType::TAG) == tags).peekable();
            group.peek().is_none() || group.any(has)
        };
        (archetype.aspect == self.aspect || (archetype.aspect == MAIN && self.with_inheritors))
            && self.of_whole(Clause::Has).all(has)
            && !self.of_whole(Clause::Not).any(has)
            && self.of_whole(Clause::Reads).all(|id| has(id) || storage.provider(archetype, id).is_some())
            && has_one(false)
            && has_one(true)
    }

    /// Whether a living entity matches.
    pub fn contain(&self, entity: Entity, storage: &Storage) -> bool {
        let archetype = storage.archetype(storage.records.place(self.aspect, entity).archetype);
        archetype.serial != 0 && self.matches(archetype, storage) && self.admit(entity, storage)
    }

    /// The same, given that its archetype matches.
    #[inline]
    pub fn admit(&self, entity: Entity, storage: &Storage) -> bool {
        all_hold(&self.conditions, entity, storage)
    }

    /// Whether a batch of this query may change the component.
    pub fn reach(&self, id: ComponentId, types: &TypeUsage) -> bool {
        self.spans_aspects || types.belongs(id.ty, self.aspect) || types.is_sparse(id)
    }

    /// Checks one more item of a batch against the terms, and against the items before it.
    pub fn check_batch_item(&self, item: &Item, earlier: &[Item], strict: bool, types: &TypeUsage) -> Result<()> {
        let (id, adds) = (item.id, item.value.is_some());
        if !self.reach(id, types) {
            return Err(Error::WrongAspect(id.ty));
        }
        if strict && adds && !self.of(Clause::Not).any(|term| term.selects(id)) {
            return Err(Error::NotExcluded(id));
        }
        if strict && !adds && !self.of(Clause::Has).chain(self.of(Clause::Any)).any(|term| term.overlaps(id)) {
            return Err(Error::NotRequired(id));
        }
        let clashes = |other: &Item| other.id == id || (other.value.is_some() != adds && other.id.overlaps(id));
        if earlier.iter().any(clashes) { Err(Error::Overlap(id)) } else { Ok(()) }
    }
}
