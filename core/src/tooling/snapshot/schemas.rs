//! The schemas in a file: the shapes that its values had in the program that saved it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::format::{Input, NONE, Output, damaged, require};
use crate::tooling::{Fault, Field, Kind, Scalar, Schemas, Type, TypeId};

/// How many types a new [`Schemas`] has. A file's first schema gets this id.
const BUILT_IN: u32 = 2;
/// The most nullables and surrogates that wrap one value. Reading each takes stack, but no level of a limit on depth.
const MAX_WRAPPERS: usize = 4;

/// The codes of the kinds that are no scalar.
pub(super) mod code {
    pub const STRUCT: u8 = 32;
    pub const OBJECT: u8 = 33;
    pub const NULLABLE: u8 = 34;
    pub const FIXED_ARRAY: u8 = 35;
    pub const STRING: u8 = 36;
    pub const LIST: u8 = 37;
    pub const MAP: u8 = 38;
    pub const OPAQUE: u8 = 39;
    pub const ENUM: u8 = 40;
    pub const ARRAY: u8 = 41;
    pub const ABSTRACT: u8 = 42;
    pub const SURROGATE: u8 = 43;
}

/// In the order of their codes, from 1.
const SCALARS: [Scalar; 17] = {
    use Scalar::*;
    [Bool, Char, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, Entity, Guid, Decimal, TimeSpan, DateTime]
};

pub(super) fn scalar_code(scalar: Scalar) -> u8 {
    SCALARS.iter().position(|&other| other == scalar).expect("every scalar has a code") as u8 + 1
}

pub(super) fn kind_code(kind: &Kind) -> u8 {
    match *kind {
        Kind::Scalar(scalar) => scalar_code(scalar),
        Kind::Struct(_) => code::STRUCT,
        Kind::Object(_) => code::OBJECT,
        Kind::Nullable(..) => code::NULLABLE,
        Kind::FixedArray(..) => code::FIXED_ARRAY,
        Kind::String => code::STRING,
        Kind::List(_) => code::LIST,
        Kind::Map(..) => code::MAP,
        Kind::Opaque => code::OPAQUE,
        Kind::Enum(..) => code::ENUM,
        Kind::Array(..) => code::ARRAY,
        Kind::Abstract => code::ABSTRACT,
        Kind::Surrogate { .. } => code::SURROGATE,
    }
}

/// The schemas of a file that is being written, in the order of their first mention.
#[derive(Default)]
pub(super) struct Listing {
    ids: Vec<TypeId>,
    positions: FxHashMap<TypeId, u32>,
}

impl Listing {
    pub fn position(&mut self, id: TypeId) -> u32 {
        *self.positions.entry(id).or_insert_with(|| {
            self.ids.push(id);
            self.ids.len() as u32 - 1
        })
    }

    /// Writes the schemas that have been mentioned, those of their parts, and each pair of a base and a subtype.
    pub fn write(mut self, schemas: &Schemas, subtypes: &BTreeSet<(TypeId, TypeId)>, out: &mut Output) {
        for next in 0.. {
            let Some(&id) = self.ids.get(next) else { break };
            schemas.get(id).inner_types().for_each(|inner| _ = self.position(inner));
        }
        out.count(self.ids.len());
        self.ids.iter().for_each(|&id| self.write_type(schemas.get(id), out));
        let pairs: BTreeSet<_> = subtypes.iter().map(|(base, own)| [base, own].map(|id| self.positions[id])).collect();
        out.count(pairs.len());
        pairs.into_iter().flatten().for_each(|position| out.u32(position));
    }

    fn write_type(&self, ty: &Type, out: &mut Output) {
        let offset = |offset: u32| if ty.size.is_some() { offset } else { 0 };
        out.name(&ty.name);
        out.u32(ty.size.unwrap_or(NONE));
        out.put([kind_code(&ty.kind)]);
        ty.inner_types().skip(ty.fields().len()).for_each(|inner| out.u32(self.positions[&inner]));
        match &ty.kind {
            Kind::Enum(scalar, values) => {
                out.put([scalar_code(*scalar), ty.flags.into()]);
                out.count(values.len());
                for (name, value) in values {
                    out.name(name);
                    out.put(value.to_le_bytes());
                }
            }
            Kind::Struct(fields) | Kind::Object(fields) => {
                out.u32(ty.version);
                out.count(fields.len());
                for field in fields {
                    out.name(&field.name);
                    out.u32(self.positions[&field.ty]);
                    out.u32(offset(field.offset));
                }
            }
            &Kind::Nullable(_, at) => out.u32(offset(at)),
            &(Kind::FixedArray(_, count) | Kind::Array(_, count)) => out.u32(count),
            &Kind::Surrogate { is_object, .. } => out.put([is_object.into()]),
            _ => {}
        }
    }
}

/// Reads the position of a schema, and gives the id that it has among those of [`read`].
pub(super) fn read_id(input: &mut Input) -> Result<TypeId, Fault> {
    input.u32().map(|position| position.saturating_add(BUILT_IN))
}

/// Reads what a [`Listing`] has written.
pub(super) fn read(input: &mut Input) -> Result<Schemas, Fault> {
    let mut schemas = Schemas::default();
    assert_eq!(schemas.len(), BUILT_IN);
    schemas.define(input.list(9, read_type)?).map_err(|_| damaged("a schema describes no possible type"))?;
    let wrapped = |&id: &TypeId| match schemas.get(id).kind {
        Kind::Nullable(value, _) | Kind::Surrogate { value, is_object: false } => Some(value),
        _ => None,
    };
    let is_shallow = |id| std::iter::successors(Some(id), wrapped).nth(MAX_WRAPPERS + 1).is_none();
    require((0..schemas.len()).all(is_shallow), "a schema has too many wrappers")?;
    for (base, subtype) in input.list(8, |input| Ok((read_id(input)?, read_id(input)?)))? {
        schemas.add_subtype(base, subtype).map_err(|_| damaged("a subtype is impossible"))?;
    }
    Ok(schemas)
}

fn read_scalar(code: u8) -> Result<Scalar, Fault> {
    SCALARS.get(usize::from(code).wrapping_sub(1)).copied().ok_or_else(|| damaged("a schema is of an unknown kind"))
}

fn read_field(input: &mut Input) -> Result<Field, Fault> {
    Ok(Field { name: input.name()?.into(), formerly: Vec::new(), ty: read_id(input)?, offset: input.u32()? })
}

fn read_type(input: &mut Input) -> Result<Type, Fault> {
    let mut ty = Type::new(input.name()?, Kind::Abstract, Some(input.u32()?).filter(|&size| size != NONE));
    ty.kind = match input.u8()? {
        kind @ (code::STRUCT | code::OBJECT) => {
            ty.version = input.u32()?;
            let fields = input.list(12, read_field)?;
            if kind == code::STRUCT { Kind::Struct(fields) } else { Kind::Object(fields) }
        }
        code::ENUM => {
            let scalar = read_scalar(input.u8()?)?;
            ty.flags = input.flag()?;
            Kind::Enum(scalar, input.list(12, |input| Ok((input.name()?.into(), input.u64()?.cast_signed())))?)
        }
        code::NULLABLE => Kind::Nullable(read_id(input)?, input.u32()?),
        code::FIXED_ARRAY => Kind::FixedArray(read_id(input)?, input.u32()?),
        code::STRING => Kind::String,
        code::LIST => Kind::List(read_id(input)?),
        code::MAP => Kind::Map(read_id(input)?, read_id(input)?),
        code::ARRAY => Kind::Array(read_id(input)?, input.u32()?),
        code::ABSTRACT => Kind::Abstract,
        code::SURROGATE => Kind::Surrogate { value: read_id(input)?, is_object: input.flag()? },
        scalar => Kind::Scalar(read_scalar(scalar)?),
    };
    Ok(ty)
}
