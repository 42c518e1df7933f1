//! C's descriptions of its structs, turned into the core's.

use std::ffi::{c_char, c_void};

use crate::c::{Refusal, Result};
use crate::tooling::{Field, Kind, Scalar, Type, TypeId};

use super::arguments::{array, check_flags, null, optional_text, text, unknown};

/// A `bool`.
pub const FERRECS_BOOL: u32 = 1;
/// One UTF-16 unit.
pub const FERRECS_CHAR16: u32 = 2;
/// An `int8_t`.
pub const FERRECS_I8: u32 = 3;
/// A `uint8_t`.
pub const FERRECS_U8: u32 = 4;
/// An `int16_t`.
pub const FERRECS_I16: u32 = 5;
/// A `uint16_t`.
pub const FERRECS_U16: u32 = 6;
/// An `int32_t`.
pub const FERRECS_I32: u32 = 7;
/// A `uint32_t`.
pub const FERRECS_U32: u32 = 8;
/// An `int64_t`.
pub const FERRECS_I64: u32 = 9;
/// A `uint64_t`.
pub const FERRECS_U64: u32 = 10;
/// A `float`.
pub const FERRECS_F32: u32 = 11;
/// A `double`.
pub const FERRECS_F64: u32 = 12;
/// A `ferrecs_entity`, which loading points at the entity's new self.
pub const FERRECS_ENTITY: u32 = 13;
/// A struct, which the member's `schema` describes.
pub const FERRECS_STRUCT: u32 = 14;

/// For `ferrecs_schema.flags`: files leave the type out.
pub const FERRECS_SCHEMA_TRANSIENT: u32 = 1;

/// In the order of their numbers, from 1.
const SCALARS: [Scalar; 13] = {
    use Scalar::*;
    [Bool, Char, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, Entity]
};
/// A schema may point at itself, or at another one many times over.
const MAX_DEPTH: u32 = 16;
const MAX_TYPES: usize = 1 << 14;

/// The name of one value of an enum.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ferrecs_constant {
    /// Its name in files.
    pub name: *const c_char,
    /// Its value. That of a `uint64_t` is given by its bits.
    pub value: i64,
}

/// One member of a struct. `FERRECS_MEMBER` and its kin fill it in.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ferrecs_member {
    /// Its name in files.
    pub name: *const c_char,
    /// One of `FERRECS_BOOL` to `FERRECS_STRUCT`. For an array, that of its elements.
    pub kind: u32,
    /// Its `offsetof`.
    pub offset: u32,
    /// Its `sizeof`, all elements included.
    pub size: u32,
    /// The number of elements, or zero if it is no array.
    pub length: u32,
    /// For `FERRECS_STRUCT`, what it is made of.
    pub schema: *const ferrecs_schema,
    /// For an integer that is an enum, the names of its values. Otherwise null.
    pub constants: *const ferrecs_constant,
    /// The number of constants.
    pub constant_count: usize,
    /// The name that it has in older files, or null.
    pub formerly: *const c_char,
}

/// What a struct is made of. Members that are not listed are not saved.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ferrecs_schema {
    /// The members.
    pub members: *const ferrecs_member,
    /// The number of members.
    pub member_count: usize,
    /// A value from which a load takes the members that its file lacks, or null for zeros.
    pub initial: *const c_void,
    /// The name that the type has in older files, or null.
    pub formerly: *const c_char,
    /// `FERRECS_SCHEMA_` flags.
    pub flags: u32,
}

struct Description {
    first: TypeId,
    types: Vec<Type>,
}

/// The types of a schema, the outermost last. They get ids from `first` on.
pub(super) unsafe fn describe(name: &str, size: usize, schema: &ferrecs_schema, first: TypeId) -> Result<Vec<Type>> {
    let mut description = Description { first, types: Vec::new() };
    // SAFETY: C vouches for the schema, and for all that it points to.
    unsafe { description.add_struct(name, size as u32, schema, 0) }.map(|_| description.types)
}

impl Description {
    fn add(&mut self, ty: Type) -> TypeId {
        self.types.push(ty);
        self.first + self.types.len() as TypeId - 1
    }

    unsafe fn add_struct(&mut self, name: &str, size: u32, schema: &ferrecs_schema, depth: u32) -> Result<TypeId> {
        if depth > MAX_DEPTH || self.types.len().saturating_add(schema.member_count) > MAX_TYPES {
            return Err(Refusal::argument(format!(
                "the schema of {name} is nested over {MAX_DEPTH} deep or has over {MAX_TYPES} parts; simplify it"
            )));
        }
        check_flags(schema.flags, FERRECS_SCHEMA_TRANSIENT)?;
        let mut fields = Vec::<Field>::new();
        // SAFETY: a schema has `member_count` members, each with a name that ends in a zero.
        unsafe {
            for member in array(schema.members, schema.member_count, "members")? {
                let own = text(member.name, "a member's name")?;
                if fields.iter().any(|field| field.name == own) {
                    return Err(Refusal::argument(format!("the schema of {name} has {own} twice; list it once")));
                }
                let ty = self.add_member(&format!("{name}.{own}"), member, depth)?;
                let formerly = optional_text(member.formerly, "formerly")?.into_iter().map(String::from).collect();
                fields.push(Field { name: own.into(), formerly, ty, offset: member.offset });
            }
            let initial_size = if schema.initial.is_null() { 0 } else { size as usize };
            Ok(self.add(Type {
                formerly: optional_text(schema.formerly, "formerly")?.into_iter().map(String::from).collect(),
                initial: array(schema.initial.cast(), initial_size, "initial")?.to_vec(),
                transient: schema.flags & FERRECS_SCHEMA_TRANSIENT != 0,
                ..Type::new(name, Kind::Struct(fields), Some(size))
            }))
        }
    }

    unsafe fn add_member(&mut self, name: &str, member: &ferrecs_member, depth: u32) -> Result<TypeId> {
        let scalar = SCALARS.get((member.kind as usize).wrapping_sub(1)).copied();
        let size = scalar.map_or(member.size / member.length.max(1), Scalar::size);
        if size == 0 || size.checked_mul(member.length.max(1)) != Some(member.size) {
            let text =
                format!("{name} has {} bytes, which does not fit its kind and length; correct them", member.size);
            return Err(Refusal::Size(text).into());
        }
        // SAFETY: C vouches for the schema, and for all that it points to.
        let element = unsafe {
            let constants = array(member.constants, member.constant_count, "constants")?.iter();
            let constants =
                constants.map(|constant| Ok((text(constant.name, "a constant's name")?.into(), constant.value)));
            match (scalar, constants.collect::<Result<Vec<_>>>()?) {
                (Some(scalar), constants) if constants.is_empty() => {
                    self.add(Type::new(format!("{scalar:?}"), Kind::Scalar(scalar), Some(size)))
                }
                (Some(scalar), constants) => self.add(Type::new(name, Kind::Enum(scalar, constants), Some(size))),
                (None, _) if member.kind == FERRECS_STRUCT => {
                    self.add_struct(name, size, member.schema.as_ref().ok_or_else(|| null("schema"))?, depth + 1)?
                }
                (None, _) => return Err(unknown("kind of member", member.kind)),
            }
        };
        let array = || Type::new(format!("{name}[]"), Kind::FixedArray(element, member.length), Some(member.size));
        Ok(if member.length == 0 { element } else { self.add(array()) })
    }
}
