//! What is particular to files of version 1. They have a hash in place of each schema, and their objects form trees.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::format::{Input, Output, require, reserve};
use super::layout::is_tag;
use super::parse::SavedObject;
use super::schemas::{kind_code, scalar_code};
use crate::tooling::wire::NULL;
use crate::tooling::{Fault, Kind, Schemas, TypeId};

/// How many levels of a type its hash covers. That is all of a value with a size, and it ends a recursive type.
const HASHED_LEVELS: u32 = 64;
/// The most levels of a value.
const MAX_DEPTH: u32 = 256;

/// The schema that the values of a type were saved with: its own, or the one that it migrates from.
pub(super) fn schema_with_hash(schemas: &Schemas, id: TypeId, saved: u32) -> Result<TypeId, Fault> {
    let ty = schemas.get(id);
    // Types had no versions then, and a hash cannot tell a new meaning of the same fields.
    let is_first = |old: &TypeId| schemas.reachable(*old).into_iter().all(|inner| schemas.get(inner).version == 1);
    let old = Some(ty.migration(1).unwrap_or(id)).filter(is_first).filter(|&old| hash(schemas, old) == saved);
    let old = old.ok_or_else(|| {
        Fault::format(format!(
            "The type {} has changed since the snapshot was saved, and format version 1 does not say what it was. \
             Add a migration from its old shape, or load the snapshot while the type has that, and save it again.",
            ty.name
        ))
    })?;
    schemas.check_whole(old).map(|()| old)
}

/// The layout hash of a component or resource type. Every file depends on each byte that is hashed.
fn hash(schemas: &Schemas, id: TypeId) -> u32 {
    if is_tag(schemas.get(id)) { 0 } else { hash_levels(schemas, id, HASHED_LEVELS, &mut FxHashMap::default()) }
}

fn hash_levels(schemas: &Schemas, id: TypeId, levels: u32, known: &mut FxHashMap<(TypeId, u32), u32>) -> u32 {
    if let Some(&hash) = if levels == 0 { Some(&0) } else { known.get(&(id, levels)) } {
        return hash;
    }
    let (ty, mut text) = (schemas.get(id), Output::default());
    let offset = |offset: u32| if ty.size.is_some() { offset } else { 0 };
    text.u32(ty.size.unwrap_or(u32::MAX));
    text.put([if let Kind::Enum(scalar, _) = ty.kind { scalar_code(scalar) } else { kind_code(&ty.kind) }]);
    match ty.kind {
        Kind::Nullable(_, at) => text.u32(offset(at)),
        Kind::FixedArray(_, length) => text.u32(length),
        _ => {}
    }
    let fields = if ty.private_fields.is_empty() { ty.fields() } else { &ty.private_fields };
    for field in fields {
        text.name(&field.name);
        text.u32(offset(field.offset));
    }
    let inner_types = fields.iter().map(|field| field.ty).chain(ty.inner_types().skip(ty.fields().len()));
    inner_types.for_each(|inner| text.u32(hash_levels(schemas, inner, levels - 1, known)));
    *known.entry((id, levels)).or_insert(crc32fast::hash(&text.bytes))
}

/// Rewrites values as version 2 has them, with the objects set apart.
pub(super) struct Upgrade<'s, 'a> {
    pub schemas: &'s Schemas,
    pub objects: &'s mut Vec<SavedObject<'a>>,
}

fn put(to: &mut Vec<u8>, bytes: &[u8]) -> Result<(), Fault> {
    reserve(to, bytes.len()).map(|()| to.extend_from_slice(bytes))
}

impl Upgrade<'_, '_> {
    /// Rewrites the `count` values of a column or a resource.
    pub fn rewrite(&mut self, id: TypeId, count: usize, values: &mut Cow<[u8]>) -> Result<(), Fault> {
        if self.schemas.get(id).size.is_none() {
            let (mut from, mut to) = (Input(values), Vec::new());
            self.many(id, count, 0, &mut from, &mut to)?;
            require(from.0.is_empty(), "more bytes follow the last value")?;
            *values = to.into();
        }
        Ok(())
    }

    fn many(&mut self, id: TypeId, count: usize, depth: u32, from: &mut Input, to: &mut Vec<u8>) -> Result<(), Fault> {
        match self.schemas.get(id).size {
            Some(size) => put(to, from.take(count.saturating_mul(size as usize))?),
            None => (0..count).try_for_each(|_| self.one(id, depth + 1, from, to)),
        }
    }

    fn one(&mut self, id: TypeId, depth: u32, from: &mut Input, to: &mut Vec<u8>) -> Result<(), Fault> {
        require(depth <= MAX_DEPTH + 1, "a value is nested too deep")?;
        let ty = self.schemas.get(id);
        // A collection gives its length, and all else that may be null gives 1.
        let length = match ty.kind {
            Kind::Object(_) | Kind::Nullable(..) => from.flag()?.then_some(1),
            Kind::String | Kind::List(_) | Kind::Map(..) => match from.u32()? {
                NULL => None,
                length => Some(from.check_count(length, 1)?),
            },
            _ => Some(1),
        };
        let mut content = Vec::new();
        let (count, inner) = (length.unwrap_or(0), if ty.kind.is_reference() { &mut content } else { &mut *to });
        if matches!(ty.kind, Kind::String | Kind::List(_) | Kind::Map(..)) {
            put(inner, &length.map_or(NULL, |length| length as u32).to_le_bytes())?;
        }
        match ty.kind {
            Kind::String => put(inner, from.take(2 * count)?)?,
            Kind::List(element) => self.many(element, count, depth, from, inner)?,
            Kind::FixedArray(element, length) => self.many(element, length as usize, depth, from, inner)?,
            Kind::Nullable(value, _) => {
                put(inner, &[count as u8]).and_then(|()| self.many(value, count, depth, from, inner))?;
            }
            Kind::Map(key, value) => {
                (0..2 * count).try_for_each(|n| self.many([key, value][n % 2], 1, depth, from, inner))?;
            }
            _ => {
                for field in ty.fields().iter().filter(|_| length.is_some()) {
                    put(inner, &[1]).and_then(|()| self.many(field.ty, 1, depth, from, inner))?;
                }
            }
        }
        if !ty.kind.is_reference() {
            return Ok(());
        }
        reserve(self.objects, 1)?;
        self.objects.extend(length.map(|_| SavedObject { schema: id, option: 0, content: content.into() }));
        put(to, &length.map_or(0, |_| self.objects.len() as u32).to_le_bytes())
    }
}
