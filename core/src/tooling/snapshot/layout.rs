//! Where the fields of a value with a size lie.

use std::ops::Range;

use crate::tooling::{Fault, Kind, Scalar, Schemas, Type, TypeId};

/// Whether the type has no data. Runtimes disagree on the size of such a type, so files give it no bytes.
pub(super) fn is_tag(ty: &Type) -> bool {
    ty.size.is_some() && matches!(&ty.kind, Kind::Struct(fields) if fields.is_empty())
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
