//! The component types and string tags that C has named in one world, and the ids that it holds for them.

use std::collections::HashMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Refusal, Result};
use crate::components::{ComponentId, ComponentType, Key};
use crate::error::Error;
use crate::tooling::Schemas;

/// The types that C numbers from 1. Every other type has the core's number, which is higher.
const BUILT_IN: [(ComponentType, &str); 4] = [
    (ComponentType::DISABLED, "Disabled"),
    (ComponentType::ABSTRACT, "Abstract"),
    (ComponentType::BASE, "IsA"),
    (ComponentType::TAG, "a tag"),
];
/// The key with which C asks for any target.
const ANY_TARGET: u64 = 1;

/// A component as C holds it, which may be any bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Id {
    /// The type's number.
    pub ty: u64,
    /// Zero, a relation's target, a wildcard or a tag's number.
    pub key: u64,
}

impl From<ComponentId> for Id {
    fn from(id: ComponentId) -> Self {
        let ty = BUILT_IN.iter().position(|&(ty, _)| ty == id.ty).map_or(id.ty.index(), |position| position + 1);
        Self { ty: ty as u64, key: id.key.0 }
    }
}

pub(super) struct Known {
    pub name: Box<str>,
    pub size: usize,
    pub align: usize,
}

pub(super) struct Catalog {
    known: FxHashMap<ComponentType, Known>,
    by_name: HashMap<Box<str>, ComponentType>,
    /// The keys of the tags that C may name. Each stays for as long as the world.
    pub tags: FxHashSet<Key>,
    pub schemas: Arc<Schemas>,
}

impl Default for Catalog {
    fn default() -> Self {
        let known = BUILT_IN.iter().map(|&(ty, name)| (ty, Known { name: name.into(), size: 0, align: 1 })).collect();
        let by_name = BUILT_IN[..2].iter().map(|&(ty, name)| (name.into(), ty)).collect();
        Self { known, by_name, tags: FxHashSet::default(), schemas: Arc::default() }
    }
}

impl Known {
    #[inline]
    pub fn check_size(&self, size: usize) -> Result<()> {
        if size == self.size { Ok(()) } else { Err(self.wrong_size(size)) }
    }

    #[cold]
    fn wrong_size(&self, size: usize) -> Box<Refusal> {
        Refusal::Size(format!("{} has {} bytes, not {size}; pass that type and its size", self.name, self.size)).into()
    }
}

impl Catalog {
    /// The component that an id stands for. It may be a wildcard, or the relation to a base.
    #[inline]
    pub fn resolve(&self, id: Id) -> Result<(ComponentId, &Known)> {
        let built_in = BUILT_IN.get((id.ty as usize).wrapping_sub(1)).map(|&(ty, _)| ty);
        let ty = built_in.or(u16::try_from(id.ty).ok().map(ComponentType).filter(|ty| !ty.is_universal()));
        let key = if id.key == ANY_TARGET { Key::ANY_RELATION } else { Key(id.key) };
        let is_relation = id.key == ANY_TARGET || key.target().is_some();
        let fits = |ty: &ComponentType| match *ty {
            ComponentType::TAG => self.tags.contains(&key),
            ComponentType::BASE => is_relation,
            ComponentType::DISABLED | ComponentType::ABSTRACT => id.key == 0,
            _ => id.key == 0 || is_relation,
        };
        ty.filter(fits).and_then(|ty| Some((ComponentId { ty, key }, self.known.get(&ty)?))).ok_or_else(unknown_id)
    }

    /// A component that can be stored, removed and observed like any other.
    #[inline]
    pub fn ordinary(&self, id: Id) -> Result<(ComponentId, &Known)> {
        let resolved = self.resolve(id)?;
        if resolved.0.ty == ComponentType::BASE {
            return Err(Refusal::argument("FERRECS_IS_A is only for filters and ferrecs_has; use ferrecs_set_base"));
        }
        Ok(resolved)
    }

    /// A type that has no key.
    pub fn plain(&self, id: Id) -> Result<(ComponentType, &Known)> {
        let (id, known) = self.ordinary(id)?;
        if id.key != Key::PLAIN {
            return Err(Refusal::argument("the id is a pair or a tag; pass that of a plain component"));
        }
        Ok((id.ty, known))
    }

    /// Whether C has an id for a stored component.
    pub fn shows(&self, id: ComponentId) -> bool {
        self.ordinary(id.into()).is_ok()
    }

    pub fn known(&self, ty: ComponentType) -> Option<&Known> {
        self.known.get(&ty)
    }

    pub fn named(&self, name: &str) -> Option<(ComponentType, &Known)> {
        self.by_name.get(name).map(|&ty| (ty, &self.known[&ty]))
    }

    pub fn add(&mut self, ty: ComponentType, name: &str, size: usize, align: usize) {
        self.known.entry(ty).or_insert_with(|| Known { name: name.into(), size, align });
        self.by_name.insert(name.into(), ty);
    }

    /// The core does not know what a host calls its types.
    #[cold]
    pub fn name_host_type(&self, mut refusal: Box<Refusal>) -> Box<Refusal> {
        if let Refusal::World(error, text) = &mut *refusal {
            let ty = match *error {
                Error::Duplicate(_, id) | Error::Missing(_, id) => id.ty,
                Error::Wildcard(id) | Error::ForeignTarget(id) | Error::Overlap(id) => id.ty,
                Error::Unowned(ty) | Error::WrongAspect(ty) | Error::InUse(ty) => ty,
                _ => return refusal,
            };
            self.known(ty).into_iter().for_each(|known| *text = text.replace(&ty.to_string(), &known.name));
        }
        refusal
    }
}

#[cold]
fn unknown_id() -> Box<Refusal> {
    let text = "the id is zero, malformed or unknown to this world; get one from ferrecs_component or ferrecs_tag";
    Refusal::Unknown(text.into()).into()
}
