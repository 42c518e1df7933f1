//! What a query asks for.

use crate::components::{AspectId, ComponentId, Item, Key, MAIN, TypeUsage};
use crate::error::{Error, Result};
use crate::storage::Archetype;

/// The part that a term plays in its query.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Clause {
    /// An entity must satisfy every such term.
    Has,
    /// An entity must satisfy no such term.
    Not,
    /// An entity must satisfy one such term, if there are any.
    Any,
}

/// A query's terms in a canonical order, so that equal sets compare equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Terms {
    pub aspect: AspectId,
    terms: Box<[(Clause, ComponentId)]>,
}

impl Terms {
    /// Without an `aspect`, the terms resolve to the one that stores their types.
    pub fn new(aspect: Option<AspectId>, mut terms: Vec<(Clause, ComponentId)>, types: &mut TypeUsage) -> Result<Self> {
        let aspect = aspect.or(terms.first().map(|(_, id)| types.aspect(id.ty))).unwrap_or(MAIN);
        terms.iter().try_for_each(|(_, id)| types.check_owned(id.ty))?;
        if let Some((_, stray)) = terms.iter().find(|(_, id)| types.aspect(id.ty) != aspect) {
            return Err(Error::WrongAspect(stray.ty));
        }
        terms.iter().for_each(|(_, id)| types.enrol(id.ty));
        terms.sort_unstable();
        terms.dedup();
        Ok(Self { aspect, terms: terms.into() })
    }

    pub fn of(&self, clause: Clause) -> impl Iterator<Item = ComponentId> + Clone {
        self.terms.iter().filter(move |term| term.0 == clause).map(|term| term.1)
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.terms.iter().map(|term| term.1.key)
    }

    pub fn matches(&self, archetype: &Archetype) -> bool {
        let mut any = self.of(Clause::Any).peekable();
        archetype.aspect == self.aspect
            && self.of(Clause::Has).all(|id| archetype.has(id))
            && !self.of(Clause::Not).any(|id| archetype.has(id))
            && (any.peek().is_none() || any.any(|id| archetype.has(id)))
    }

    /// Checks one more item of a batch against the terms, and against the items before it.
    pub fn check_batch_item(&self, item: &Item, earlier: &[Item], strict: bool, types: &TypeUsage) -> Result<()> {
        let (id, adds) = (item.id, item.value.is_some());
        if types.aspect(id.ty) != self.aspect {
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
