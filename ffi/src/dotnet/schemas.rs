//! The caller's table of schemas.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ferrecs::tooling::wire::{Reader, units};
use ferrecs::tooling::{Binding, Fault, Field, Kind, Scalar, Schemas, Type};
use interoptopus::ffi;

use super::status::{Status, contain_tool, contain_value};
use super::types::{Address, Code, Owned, Span, Token, hand_out};

/// The schemas of one loaded copy of the package. Any number of threads may use it at once.
#[ffi(opaque)]
pub struct NativeSchemas {
    table: Mutex<Arc<Schemas>>,
}

impl NativeSchemas {
    /// The table as it is now. Later definitions go to a copy.
    pub(crate) fn current(&self) -> Arc<Schemas> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Schemas>> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Makes a table, and writes the id that its next type gets.
#[ffi]
pub fn ferrecs_schemas_new(next: &mut u32) -> Address {
    let schemas = NativeSchemas { table: Mutex::default() };
    *next = schemas.current().len();
    hand_out(schemas)
}

/// Frees a table.
#[ffi]
pub fn ferrecs_schemas_free(schemas: Owned<NativeSchemas>) {
    contain_value(|| drop(schemas));
}

/// Adds all the types of a list in wire form, or none. `read_type` has their layout.
#[ffi]
pub fn ferrecs_schemas_define(schemas: &NativeSchemas, types: &Span<u8>) -> Code<Status> {
    let mut reader = Reader(types);
    contain_tool(|| Arc::make_mut(&mut schemas.lock()).define(read_list(&mut reader, read_type)?))
}

/// Says which schema a component type has. `texts` is its name and then, if `id` is all ones, why it has none.
#[ffi]
pub fn ferrecs_schemas_bind(schemas: &NativeSchemas, ty: Token, id: u32, texts: &Span<u8>) -> Code<Status> {
    let mut reader = Reader(texts);
    contain_tool(|| {
        let (name, problem) = (read_text(&mut reader)?, read_text(&mut reader)?);
        let binding = Binding { name, schema: super::optional(id).ok_or(problem) };
        Arc::make_mut(&mut schemas.lock()).bind(super::component_type(ty), binding)
    })
}

/// Lets a reference of the type `declared` lead to an object of the type `subtype`.
#[ffi]
pub fn ferrecs_schemas_add_subtype(schemas: &NativeSchemas, declared: u32, subtype: u32) -> Code<Status> {
    contain_tool(|| Arc::make_mut(&mut schemas.lock()).add_subtype(declared, subtype))
}

/// Stops names in files from meaning a type.
#[ffi]
pub fn ferrecs_schemas_retire(schemas: &NativeSchemas, id: u32) {
    contain_value(|| Arc::make_mut(&mut schemas.lock()).retire(id));
}

fn read_type(reader: &mut Reader<'_>) -> Result<Type, Fault> {
    Ok(Type {
        name: read_text(reader)?,
        formerly: read_list(reader, read_text)?,
        size: reader.count()?,
        initial: read_number(reader).and_then(|length| reader.take(length as usize))?.to_vec(),
        transient: reader.flag()?,
        plug_in: read_number(reader)?,
        version: read_number(reader)?,
        flags: reader.flag()?,
        former_values: read_list(reader, read_enum_value)?,
        migrations: read_list(reader, |reader| Ok((read_number(reader)?, read_number(reader)?)))?,
        private_fields: read_list(reader, read_field)?,
        kind: read_kind(reader)?,
    })
}

/// A kind is the name of a member of C#'s `ValueKind`, and then its parts.
fn read_kind(reader: &mut Reader<'_>) -> Result<Kind, Fault> {
    Ok(match read_text(reader)?.as_str() {
        "Enum" => Kind::Enum(scalar_named(&read_text(reader)?)?, read_list(reader, read_enum_value)?),
        "Struct" | "Tag" => Kind::Struct(read_list(reader, read_field)?),
        "Object" => Kind::Object(read_list(reader, read_field)?),
        "Nullable" => Kind::Nullable(read_number(reader)?, read_number(reader)?),
        "FixedArray" => Kind::FixedArray(read_number(reader)?, read_number(reader)?),
        "String" => Kind::String,
        "List" => Kind::List(read_number(reader)?),
        "Map" => Kind::Map(read_number(reader)?, read_number(reader)?),
        "Array" => Kind::Array(read_number(reader)?, read_number(reader)?),
        "Abstract" => Kind::Abstract,
        "Surrogate" => Kind::Surrogate { value: read_number(reader)?, is_object: reader.flag()? },
        "Opaque" => Kind::Opaque,
        other => Kind::Scalar(scalar_named(other)?),
    })
}

fn scalar_named(name: &str) -> Result<Scalar, Fault> {
    let scalar = Scalar::ALL.into_iter().find(|scalar| format!("{scalar:?}") == name);
    scalar.ok_or_else(|| Fault::Unsupported(format!("{name} is not a kind of value.")))
}

fn read_enum_value(reader: &mut Reader<'_>) -> Result<(String, i64), Fault> {
    Ok((read_text(reader)?, i64::from_le_bytes(reader.take(8)?.try_into().expect("eight bytes were taken"))))
}

fn read_field(reader: &mut Reader<'_>) -> Result<Field, Fault> {
    let (name, formerly) = (read_text(reader)?, read_list(reader, read_text)?);
    Ok(Field { name, formerly, ty: read_number(reader)?, offset: read_number(reader)? })
}

fn read_number(reader: &mut Reader<'_>) -> Result<u32, Fault> {
    Ok(reader.count()?.unwrap_or(0))
}

fn read_text(reader: &mut Reader<'_>) -> Result<String, Fault> {
    let length = read_number(reader)? as usize;
    Ok(String::from_utf16_lossy(&Vec::from_iter(units(reader.take(2 * length)?))))
}

fn read_list<T>(reader: &mut Reader<'_>, item: impl Fn(&mut Reader<'_>) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
    (0..read_number(reader)?).map(|_| item(reader)).collect()
}
