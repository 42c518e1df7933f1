//! What a type's bytes mean: the hash by which a changed layout is noticed, and where the fields of a value lie.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::format::Output;
use crate::tooling::{Fault, Kind, Scalar, Schemas, Type, TypeId};

/// How many levels of a type its hash covers. That is all of a value with a size, and it ends a recursive type.
const HASHED_LEVELS: u32 = 64;

/// Whether the type has no data. Runtimes disagree on the size of such a type, so files give it no bytes.
pub(super) fn is_tag(ty: &Type) -> bool {
    ty.size.is_some() && matches!(&ty.kind, Kind::Struct(fields) if fields.is_empty())
}

/// The layout hash of a component or resource type. Every file of version 1 depends on each byte that is hashed.
pub(super) fn hash(schemas: &Schemas, id: TypeId) -> u32 {
    if is_tag(schemas.get(id)) { 0 } else { hash_levels(schemas, id, HASHED_LEVELS, &mut FxHashMap::default()) }
}

fn hash_levels(schemas: &Schemas, id: TypeId, levels: u32, known: &mut FxHashMap<(TypeId, u32), u32>) -> u32 {
    if let Some(&hash) = if levels == 0 { Some(&0) } else { known.get(&(id, levels)) } {
        return hash;
    }
    let (ty, mut text) = (schemas.get(id), Output::default());
    let offset = |offset: u32| if ty.size.is_some() { offset } else { 0 }.to_le_bytes();
    text.put(ty.size.unwrap_or(u32::MAX).to_le_bytes());
    match ty.kind {
        Kind::Scalar(scalar) | Kind::Enum(scalar, _) => text.put([code_of(scalar)]),
        Kind::Struct(_) => text.put([32]),
        Kind::Object(_) => text.put([33]),
        Kind::Nullable(_, at) => text.put([&[34][..], &offset(at)].concat()),
        Kind::FixedArray(_, length) => text.put([&[35][..], &length.to_le_bytes()].concat()),
        Kind::String => text.put([36]),
        Kind::List(_) => text.put([37]),
        Kind::Map(..) => text.put([38]),
        Kind::Opaque | Kind::Abstract | Kind::Array(..) | Kind::Surrogate { .. } => text.put([39]),
    }
    let fields = if ty.private_fields.is_empty() { ty.fields() } else { &ty.private_fields };
    for field in fields {
        text.name(&field.name);
        text.put(offset(field.offset));
    }
    let parts = fields.iter().map(|field| field.ty).chain(ty.parts().skip(ty.fields().len()));
    parts.for_each(|part| text.put(hash_levels(schemas, part, levels - 1, known).to_le_bytes()));
    *known.entry((id, levels)).or_insert(crc32fast::hash(&text.0))
}

const fn code_of(scalar: Scalar) -> u8 {
    match scalar {
        Scalar::Bool => 1,
        Scalar::Char => 2,
        Scalar::I8 => 3,
        Scalar::U8 => 4,
        Scalar::I16 => 5,
        Scalar::U16 => 6,
        Scalar::I32 => 7,
        Scalar::U32 => 8,
        Scalar::I64 => 9,
        Scalar::U64 => 10,
        Scalar::F32 => 11,
        Scalar::F64 => 12,
        Scalar::Entity => 13,
        Scalar::Guid => 14,
        Scalar::Decimal => 15,
        Scalar::TimeSpan => 16,
        Scalar::DateTime => 17,
    }
}

/// A part of a value whose bytes cannot just be copied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Special {
    /// A `Bool`, an `Entity`, a `Decimal` or a `DateTime`.
    Scalar(Scalar),
    /// The flag of a nullable value, whose own bytes are so many further on, and so many.
    Nullable(usize, usize),
}

/// Where the parts of a value with a size lie.
pub(super) struct Plan {
    /// The runs of bytes that no field covers.
    pub padding: Vec<Range<usize>>,
    /// Each with its offset. A nullable value's flag comes before the specials within that value.
    pub specials: Vec<(usize, Special)>,
}

impl Plan {
    pub fn of(schemas: &Schemas, id: TypeId) -> Result<Self, Fault> {
        let ty = schemas.get(id);
        let (mut covers, mut specials) = (vec![0; ty.size.unwrap_or(0) as usize], Vec::new());
        survey(schemas, id, 0, &mut covers, &mut specials);
        let overlaps = |&(at, special): &(usize, Special)| match special {
            Special::Scalar(scalar) => covers[at..][..scalar.size() as usize].iter().any(|&fields| fields > 1),
            Special::Nullable(gap, size) => covers[at..][..gap + size].iter().any(|&fields| fields > 1),
        };
        // The program itself can give any value to a bool that shares its byte with another field.
        specials.retain(|special| special.1 != Special::Scalar(Scalar::Bool) || !overlaps(special));
        if specials.iter().any(overlaps) {
            return Err(Fault::Unsupported(format!(
                "{} cannot be saved as bytes: an Entity, Nullable, DateTime or decimal in it shares memory with \
                 another field. Give that field a place of its own.",
                ty.name
            )));
        }
        let (mut padding, mut at) = (Vec::new(), 0);
        for run in covers.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
            padding.extend((run[0] == 0).then_some(at..at + run.len()));
            at += run.len();
        }
        Ok(Self { padding, specials })
    }
}

/// Counts the fields that cover each byte, and lists the specials.
fn survey(schemas: &Schemas, id: TypeId, at: usize, covers: &mut [u8], specials: &mut Vec<(usize, Special)>) {
    let size_of = |id| schemas.get(id).size.unwrap_or(0) as usize;
    let mut cover = |size: usize| covers[at..][..size].iter_mut().for_each(|fields| *fields = fields.saturating_add(1));
    match schemas.get(id).kind {
        Kind::Scalar(scalar) | Kind::Enum(scalar, _) => {
            cover(scalar.size() as usize);
            if matches!(scalar, Scalar::Bool | Scalar::Entity | Scalar::Decimal | Scalar::DateTime) {
                specials.push((at, Special::Scalar(scalar)));
            }
        }
        Kind::Nullable(value, offset) => {
            cover(1);
            specials.push((at, Special::Nullable(offset as usize, size_of(value))));
            survey(schemas, value, at + offset as usize, covers, specials);
        }
        Kind::FixedArray(element, length) => {
            (0..length as usize).for_each(|n| survey(schemas, element, at + n * size_of(element), covers, specials));
        }
        _ => {
            for field in schemas.get(id).fields() {
                survey(schemas, field.ty, at + field.offset as usize, covers, specials);
            }
        }
    }
}
