//! What a query asks for.

use crate::components::{AspectId, ComponentId, ComponentType, Item, Key, MAIN, TypeUsage};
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
    terms: Box<[(Clause, ComponentId)]>,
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
        let owned = terms.iter().find(|(_, id)| !id.ty.is_universal());
        let aspect = aspect.or(owned.map(|(_, id)| types.aspect(id.ty))).unwrap_or(MAIN);
        terms.iter().try_for_each(|(_, id)| types.check_owned(id.ty))?;
        if let Some((_, stray)) = terms.iter().find(|(_, id)| !types.belongs(id.ty, aspect)) {
            return Err(Error::WrongAspect(stray.ty));
        }
        for (bit, marker) in
            [(include::DISABLED, ComponentType::DISABLED), (include::ABSTRACT, ComponentType::ABSTRACT)]
        {
            if included & bit == 0 && terms.iter().all(|(_, id)| id.ty != marker) {
                terms.push((Clause::Not, ComponentId::plain(marker)));
            }
        }
        terms.sort_unstable();
        terms.dedup();
        Ok(Self { aspect, with_inheritors: false, terms: terms.into() })
    }

    pub fn of(&self, clause: Clause) -> impl Iterator<Item = ComponentId> + Clone {
        self.terms.iter().filter(move |term| term.0 == clause).map(|term| term.1)
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.terms.iter().map(|term| term.1.key)
    }

    /// These terms, with `Has` relaxed to `Reads` for each of `ids`.
    #[cfg(feature = "host")]
    pub fn reading(&self, ids: &[ComponentId]) -> Self {
        let relax =
            |&(clause, id)| (if clause == Clause::Has && ids.contains(&id) { Clause::Reads } else { clause }, id);
        let mut terms: Box<[_]> = self.terms.iter().map(relax).collect();
        terms.sort_unstable();
        let with_inheritors = terms.iter().any(|&(clause, id)| clause == Clause::Reads && !id.ty.is_universal());
        Self { aspect: self.aspect, with_inheritors, terms }
    }

    /// Whether a change to a base can change which archetypes match.
    pub fn follows_bases(&self) -> bool {
        self.terms.iter().any(|&(clause, id)| clause == Clause::Reads || id.ty == ComponentType::BASE)
    }

    /// The terms that every matching archetype meets with a column of its own.
    pub fn required(&self) -> impl Iterator<Item = ComponentId> + Clone {
        self.of(Clause::Has).filter(|id| id.ty != ComponentType::BASE)
    }

    /// String tags and components are separate groups of alternatives.
    pub fn matches(&self, archetype: &Archetype, storage: &Storage) -> bool {
        let has = |id: ComponentId| match id.ty {
            ComponentType::BASE => storage.bases(archetype).any(|base| id.key.selects(Key::relation(base))),
            _ => archetype.has(id),
        };
        let has_one = |tags: bool| {
            let mut group = self.of(Clause::Any).filter(|id| (id.ty == ComponentType::TAG) == tags).peekable();
            group.peek().is_none() || group.any(has)
        };
        (archetype.aspect == self.aspect || (archetype.aspect == MAIN && self.with_inheritors))
            && self.of(Clause::Has).all(has)
            && !self.of(Clause::Not).any(has)
            && self.of(Clause::Reads).all(|id| has(id) || storage.provider(archetype, id).is_some())
            && has_one(false)
            && has_one(true)
    }

    /// Checks one more item of a batch against the terms, and against the items before it.
    pub fn check_batch_item(&self, item: &Item, earlier: &[Item], strict: bool, types: &TypeUsage) -> Result<()> {
        let (id, adds) = (item.id, item.value.is_some());
        if !types.belongs(id.ty, self.aspect) {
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
