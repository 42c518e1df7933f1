//! Values between their wire form and a file. One walk serves both ways, so what is written can be read.
//!
//! In a file, padding and absent nullable values are zero, an entity lacks its world, and no field is left out. All
//! else is as on the wire, so a value has the same length in both.

use std::collections::{BTreeSet, HashSet};

use rustc_hash::FxHashMap;

use super::format::{Input, damaged, require, reserve};
use super::layout::{Plan, Special, is_tag};
use crate::entity::{Entity, WorldTag};
use crate::tooling::wire::{COMPARERS, NULL};
use crate::tooling::{Fault, Kind, Scalar, Schemas, TypeId};

/// The ticks of the last moment of the year 9999.
const MAX_TICKS: u64 = 3_155_378_975_999_999_999;
/// The bits of a saved entity that are neither its index nor its generation.
const WORLD_BITS: u64 = 0x0000_ffff_c000_0000;
/// The most elements of one file that take no bytes. Nothing else bounds their number.
const MAX_EMPTY: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) enum Way {
    Saving(WorldTag),
    Loading(WorldTag),
    /// The schemas are a file's own, and may be anything. Values with a size are copied unseen.
    Checking,
}

pub(super) struct Converter<'a> {
    schemas: &'a Schemas,
    way: Way,
    /// The exact type of each object.
    objects: Vec<TypeId>,
    /// The declared and the exact type of each reference so far, where those differ.
    pub subtypes: BTreeSet<(TypeId, TypeId)>,
    plans: FxHashMap<TypeId, Plan>,
    empty: usize,
}

impl<'a> Converter<'a> {
    pub fn new(schemas: &'a Schemas, way: Way, objects: Vec<TypeId>) -> Self {
        Self { schemas, way, objects, subtypes: BTreeSet::new(), plans: FxHashMap::default(), empty: 0 }
    }

    /// Appends the `count` values of a component or resource type that `from` consists of. The type has no opaque part.
    pub fn convert(&mut self, id: TypeId, count: usize, from: &[u8], to: &mut Vec<u8>) -> Result<(), Fault> {
        let from = &mut Input(from);
        self.convert_next(id, count, from, to)?;
        let is_done = from.0.is_empty() || matches!(self.way, Way::Saving(_));
        require(is_done, "more bytes follow the last value").map_err(|fault| self.blame(id, fault))
    }

    /// The same for the values that `from` starts with.
    pub fn convert_next(&mut self, id: TypeId, count: usize, from: &mut Input, to: &mut Vec<u8>) -> Result<(), Fault> {
        let ty = self.schemas.get(id);
        if !is_tag(ty) {
            return self.many(id, count, from, to).map_err(|fault| self.blame(id, fault));
        }
        let size = if matches!(self.way, Way::Saving(_)) { 0 } else { ty.size.unwrap_or(0) as usize };
        reserve(to, count.saturating_mul(size))?;
        to.extend(ty.initial.iter().copied().cycle().chain(std::iter::repeat(0)).take(count * size));
        Ok(())
    }

    /// Appends the content of the object at a position.
    pub fn convert_object(&mut self, position: usize, option: u32, from: &[u8], to: &mut Vec<u8>) -> Result<(), Fault> {
        let (id, from) = (self.objects[position], &mut Input(from));
        let options =
            if matches!(self.schemas.get(id).kind, Kind::List(_) | Kind::Map(..)) { COMPARERS.len() } else { 0 };
        require(option as usize <= options, "an object has an unknown comparer")
            .and_then(|()| self.content(id, from, to))
            .and_then(|()| require(from.0.is_empty(), "more bytes follow an object"))
            .map_err(|fault| self.blame(id, fault))
    }

    /// Refuses references that have led to objects of other types than they can.
    pub fn check_subtypes(&self) -> Result<(), Fault> {
        let is_known = |&(base, exact): &(TypeId, TypeId)| self.schemas.subtypes(base).any(|other| other == exact);
        require(self.subtypes.iter().all(is_known), "a reference leads to an object of another type")
    }

    #[cold]
    fn blame(&self, id: TypeId, fault: Fault) -> Fault {
        let name = &self.schemas.get(id).name;
        match (fault, self.way) {
            (Fault::Format(_), Way::Saving(_)) => Fault::Unsupported(format!(
                "A {name} cannot be saved, since it could not be read back. It has an invalid DateTime or decimal, \
                 keys that differ only in what is not saved, or more than {MAX_EMPTY} elements without data. \
                 Correct the value."
            )),
            (Fault::Format(bad), _) => Fault::format(format!("A {name} cannot be read. {}", bad.message)),
            (other, _) => other,
        }
    }

    fn many(&mut self, id: TypeId, count: usize, from: &mut Input, to: &mut Vec<u8>) -> Result<(), Fault> {
        let ty = self.schemas.get(id);
        let Some(size) = ty.size.map(|size| size as usize) else {
            return (0..count).try_for_each(|_| {
                let left = from.0.len();
                self.one(id, from, to)?;
                if from.0.len() == left { self.count_empty(1) } else { Ok(()) }
            });
        };
        if size == 0 {
            return self.count_empty(count);
        }
        let (Way::Saving(world) | Way::Loading(world)) = self.way else {
            return copy(from, count.saturating_mul(size), to).map(drop);
        };
        let values = copy(from, count.saturating_mul(size), to)?;
        if !self.plans.contains_key(&id) {
            self.plans.insert(id, Plan::of(self.schemas, id)?);
        }
        let plan = &self.plans[&id];
        if plan.padding.is_empty() && plan.specials.is_empty() {
            return Ok(());
        }
        values.chunks_exact_mut(size).try_for_each(|value| match self.way {
            Way::Saving(_) => save(plan, world, value),
            _ => load(plan, world, &ty.initial, value),
        })
    }

    fn count_empty(&mut self, count: usize) -> Result<(), Fault> {
        self.empty = self.empty.saturating_add(count);
        require(self.empty <= MAX_EMPTY, "it has too many elements without data")
    }

    /// One value that has no size.
    fn one(&mut self, id: TypeId, from: &mut Input, to: &mut Vec<u8>) -> Result<(), Fault> {
        let ty = self.schemas.get(id);
        match ty.kind {
            _ if ty.kind.is_reference() => {
                let Some(position) = copy_number(from, to)?.checked_sub(1) else { return Ok(()) };
                let exact = *self.objects.get(position).ok_or_else(|| damaged("a reference leads to no object"))?;
                self.subtypes.extend((exact != id).then_some((id, exact)));
                Ok(())
            }
            Kind::String => match copy_number(from, to)? {
                length if length == NULL as usize => Ok(()),
                length => copy(from, length.saturating_mul(2), to).map(drop),
            },
            Kind::Nullable(value, _) => {
                let flag = copy(from, 1, to)?[0];
                require(flag <= 1, "a Nullable is neither null nor a value")?;
                self.many(value, flag.into(), from, to)
            }
            Kind::FixedArray(element, length) => self.many(element, length as usize, from, to),
            Kind::Surrogate { value, .. } => self.many(value, 1, from, to),
            _ => {
                require(!ty.is_versioned_struct() || copy_number(from, to)? == 0, "a struct is given as an object")?;
                self.fields(id, from, to)
            }
        }
    }

    fn fields(&mut self, id: TypeId, from: &mut Input, to: &mut Vec<u8>) -> Result<(), Fault> {
        self.schemas.get(id).fields().iter().try_for_each(|field| {
            require(copy(from, 1, to)? == [1], "a field is left out")?;
            self.many(field.ty, 1, from, to)
        })
    }

    fn content(&mut self, id: TypeId, from: &mut Input, to: &mut Vec<u8>) -> Result<(), Fault> {
        match self.schemas.get(id).kind {
            Kind::Object(_) => self.fields(id, from, to),
            Kind::List(element) => self.many(element, copy_number(from, to)?, from, to),
            Kind::Map(key, value) => self.entries((key, value), from, to),
            Kind::Array(element, rank) => {
                let count =
                    (0..rank).try_fold(1usize, |count, _| copy_number(from, to).map(|n| count.saturating_mul(n)));
                self.many(element, count?, from, to)
            }
            Kind::Surrogate { value, .. } => self.many(value, 1, from, to),
            Kind::Abstract | Kind::Nullable(..) => Err(damaged("an object has a type that none can have")),
            _ => self.many(id, 1, from, to),
        }
    }

    /// Keys that differ in the world may be equal in a file, such as two entities of another world.
    fn entries(&mut self, (key, value): (TypeId, TypeId), from: &mut Input, to: &mut Vec<u8>) -> Result<(), Fault> {
        let may_merge = matches!(self.way, Way::Saving(_)) && self.schemas.get(key).size.is_some();
        let mut seen = HashSet::new();
        (0..copy_number(from, to)?).try_for_each(|_| {
            let start = to.len();
            self.many(key, 1, from, to)?;
            require(!may_merge || seen.insert(to[start..].to_vec()), "a key is there twice")?;
            self.many(value, 1, from, to)
        })
    }
}

/// Appends the next bytes, and gives the copy.
#[inline]
fn copy<'t>(from: &mut Input, count: usize, to: &'t mut Vec<u8>) -> Result<&'t mut [u8], Fault> {
    let (start, bytes) = (to.len(), from.take(count)?);
    reserve(to, count)?;
    to.extend_from_slice(bytes);
    Ok(&mut to[start..])
}

#[inline]
fn copy_number(from: &mut Input, to: &mut Vec<u8>) -> Result<usize, Fault> {
    Input(copy(from, 4, to)?).u32().map(|number| number as usize)
}

fn word(value: &mut [u8], at: usize) -> &mut [u8; 8] {
    value[at..].first_chunk_mut().expect("a field lies within its value")
}

fn save(plan: &Plan, world: WorldTag, value: &mut [u8]) -> Result<(), Fault> {
    plan.padding.iter().for_each(|gap| value[gap.clone()].fill(0));
    for &(at, special) in &plan.specials {
        match special {
            Special::Nullable(gap, size) if value[at] == 0 => value[at + gap..][..size].fill(0),
            Special::Nullable(..) | Special::Scalar(Scalar::Bool) => value[at] = value[at].min(1),
            Special::Scalar(Scalar::Entity) => {
                let entity = Entity::from_bits(u64::from_le_bytes(*word(value, at)));
                let is_own = world.owns(entity) && entity.generation() != 0;
                *word(value, at) = if is_own { entity.to_raw() & !WORLD_BITS } else { 0 }.to_le_bytes();
            }
            Special::Scalar(scalar) => check_range(scalar, u64::from_le_bytes(*word(value, at)))?,
        }
    }
    Ok(())
}

fn load(plan: &Plan, world: WorldTag, initial: &[u8], value: &mut [u8]) -> Result<(), Fault> {
    let is_zero = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 0);
    require(plan.padding.iter().all(|gap| is_zero(&value[gap.clone()])), "its padding is not zero")?;
    for &(at, special) in &plan.specials {
        match special {
            Special::Nullable(gap, size) => {
                let is_valid = value[at] == 1 || value[at] == 0 && is_zero(&value[at + gap..][..size]);
                require(is_valid, "a Nullable is neither null nor a value")?;
            }
            Special::Scalar(Scalar::Bool) => require(value[at] <= 1, "a bool is neither 0 nor 1")?,
            Special::Scalar(Scalar::Entity) => {
                let entity = Entity::from_bits(u64::from_le_bytes(*word(value, at)));
                if entity.to_raw() != 0 {
                    require(entity.to_raw() & WORLD_BITS == 0 && entity.generation() != 0, "an Entity is invalid")?;
                    *word(value, at) = world.entity(entity.index(), entity.generation()).to_raw().to_le_bytes();
                }
            }
            Special::Scalar(scalar) => check_range(scalar, u64::from_le_bytes(*word(value, at)))?,
        }
    }
    // A field that is not saved lies in what looks like padding, and gets the value that it has when new.
    for gap in plan.padding.iter().filter(|_| !initial.is_empty()) {
        value[gap.clone()].copy_from_slice(&initial[gap.clone()]);
    }
    Ok(())
}

/// Checks a `DateTime` or a `decimal` by its first eight bytes.
fn check_range(scalar: Scalar, first: u64) -> Result<(), Fault> {
    match scalar {
        Scalar::DateTime if first & (u64::MAX >> 2) > MAX_TICKS => Err(damaged("a DateTime is after the year 9999")),
        Scalar::Decimal if first & 0x7f00_ffff != 0 || (first >> 16) as u8 > 28 => Err(damaged("a decimal is invalid")),
        _ => Ok(()),
    }
}
