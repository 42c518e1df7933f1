//! Values between their wire form and a file. One walk serves both ways, so what is written can be read.
//!
//! In a file, padding and absent nullable values are zero, an entity lacks its world, and a struct has no byte
//! before each field. All else is as on the wire.

use std::collections::HashSet;

use rustc_hash::FxHashMap;

use super::format::{Input, damaged, require, reserve};
use super::layout::{Plan, Special, is_tag};
use crate::entity::{Entity, WorldTag};
use crate::tooling::wire::{MAX_DEPTH, NULL};
use crate::tooling::{Fault, Kind, Scalar, Schemas, TypeId};

/// The ticks of the last moment of the year 9999.
const MAX_TICKS: u64 = 3_155_378_975_999_999_999;
/// The bits of a saved entity that are neither its index nor its generation.
const WORLD_BITS: u64 = 0x0000_ffff_c000_0000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Saving,
    Loading,
}

pub(super) struct Converter<'a> {
    schemas: &'a Schemas,
    world: WorldTag,
    way: Way,
    plans: FxHashMap<TypeId, Plan>,
}

impl<'a> Converter<'a> {
    pub fn new(schemas: &'a Schemas, world: WorldTag, way: Way) -> Self {
        Self { schemas, world, way, plans: FxHashMap::default() }
    }

    /// Appends the `count` values of a component or resource type that `from` consists of. The type has no opaque part.
    pub fn convert(&mut self, id: TypeId, count: usize, from: &[u8], to: &mut Vec<u8>) -> Result<(), Fault> {
        let (ty, input) = (self.schemas.get(id), &mut Input(from));
        let is_new = |&part: &TypeId| {
            matches!(self.schemas.get(part).kind, Kind::Abstract | Kind::Array(..) | Kind::Surrogate { .. })
        };
        if let Some(part) = ty.size.is_none().then(|| self.schemas.reachable(id).into_iter().find(is_new)).flatten() {
            let (name, part) = (&ty.name, &self.schemas.get(part).name);
            return Err(Fault::Unsupported(format!(
                "A snapshot's bytes cannot hold the {part} in {name}. Save a scene."
            )));
        }
        let converted = match (is_tag(ty), self.way) {
            (true, Way::Saving) => return Ok(()),
            (true, Way::Loading) => {
                let size = count * ty.size.unwrap_or(0) as usize;
                reserve(to, size).map(|()| to.resize(to.len() + size, 0))
            }
            (false, _) => reserve(to, from.len()).and_then(|()| self.many(id, count, 0, input, to)),
        };
        let converted = converted.and_then(|()| require(input.0.is_empty(), "more bytes follow the last value"));
        converted.map_err(|fault| match (fault, self.way) {
            (Fault::Format(bad), Way::Loading) => {
                Fault::format(format!("A {} cannot be read. {}", ty.name, bad.message))
            }
            (Fault::Format(_), Way::Saving) => Fault::Unsupported(format!(
                "A {} cannot be saved, since it could not be read back: a DateTime or decimal in it is invalid, \
                 or it is nested more than {MAX_DEPTH} deep. Correct the value.",
                ty.name
            )),
            (other, _) => other,
        })
    }

    fn many(&mut self, id: TypeId, count: usize, depth: u32, from: &mut Input, to: &mut Vec<u8>) -> Result<(), Fault> {
        let Some(size) = self.schemas.get(id).size.map(|size| size as usize) else {
            return (0..count).try_for_each(|_| self.one(id, depth, from, to));
        };
        let start = to.len();
        to.extend_from_slice(from.take(count.saturating_mul(size))?);
        if !self.plans.contains_key(&id) {
            self.plans.insert(id, Plan::of(self.schemas, id)?);
        }
        let (plan, initial) = (&self.plans[&id], &self.schemas.get(id).initial);
        if plan.padding.is_empty() && plan.specials.is_empty() {
            return Ok(());
        }
        to[start..].chunks_exact_mut(size).try_for_each(|value| match self.way {
            Way::Saving => save(plan, self.world, value),
            Way::Loading => load(plan, self.world, initial, value),
        })
    }

    /// One value that has no size.
    fn one(&mut self, id: TypeId, depth: u32, from: &mut Input, to: &mut Vec<u8>) -> Result<(), Fault> {
        require(depth <= MAX_DEPTH, "a value is nested too deep")?;
        let (ty, depth) = (self.schemas.get(id), depth + 1);
        if matches!(ty.kind, Kind::Object(_) | Kind::Nullable(..)) {
            let present = from.flag()?;
            to.push(present.into());
            if !present {
                return Ok(());
            }
        }
        let count = match ty.kind {
            Kind::String | Kind::List(_) | Kind::Map(..) => {
                let count = from.u32()?;
                to.extend_from_slice(&count.to_le_bytes());
                from.check_count(if count == NULL { 0 } else { count }, 1)?
            }
            _ => 0,
        };
        match ty.kind {
            Kind::String => from.take(count * 2).map(|units| to.extend_from_slice(units)),
            Kind::List(element) => self.many(element, count, depth, from, to),
            Kind::FixedArray(element, length) => self.many(element, length as usize, depth, from, to),
            Kind::Nullable(value, _) => self.many(value, 1, depth, from, to),
            Kind::Map(key, value) => {
                let (mut seen, is_text) = (HashSet::new(), self.schemas.get(key).kind == Kind::String);
                (0..count).try_for_each(|_| {
                    let before = from.0;
                    self.many(key, 1, depth, from, to)?;
                    let bytes = &before[..before.len() - from.0.len()];
                    require(!is_text || bytes != NULL.to_le_bytes(), "a key is null")?;
                    require(seen.insert(bytes), "a key is there twice")?;
                    self.many(value, 1, depth, from, to)
                })
            }
            _ => ty.fields().iter().try_for_each(|field| {
                match self.way {
                    Way::Saving => require(from.flag()?, "a field is left out")?,
                    Way::Loading => to.push(1),
                }
                self.many(field.ty, 1, depth, from, to)
            }),
        }
    }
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
