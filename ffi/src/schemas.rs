//! The caller's table of schemas, and the callbacks through which tools read its managed values.

use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ferrecs::tooling::wire::{Reader, units};
use ferrecs::tooling::{Binding, Fault, Field, Host, Kind, Scalar, Schemas, Type};
use ferrecs::{ComponentType, Error, Key, host};
use interoptopus::ffi;

use crate::slice;
use crate::status::{contain, contain_tool, contain_value};

crate::exports!(
    ferrecs_schemas_new,
    ferrecs_schemas_free,
    ferrecs_schemas_define,
    ferrecs_schemas_bind,
    ferrecs_answer_append
);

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
pub fn ferrecs_schemas_new(next: &mut u32) -> *mut NativeSchemas {
    let schemas = NativeSchemas { table: Mutex::default() };
    *next = schemas.current().len();
    Box::into_raw(Box::new(schemas))
}

/// Frees a table.
#[ffi]
pub unsafe fn ferrecs_schemas_free(schemas: *mut NativeSchemas) {
    // SAFETY: the crate's contract.
    contain_value(|| drop(unsafe { Box::from_raw(schemas) }));
}

/// Adds all the types of a list in wire form, or none. `read_type` has their layout.
#[ffi]
pub unsafe fn ferrecs_schemas_define(schemas: &NativeSchemas, types: *const u8, length: u32) -> u32 {
    // SAFETY: the crate's contract.
    let mut reader = Reader(unsafe { slice(types, length) });
    contain_tool(|| Arc::make_mut(&mut schemas.lock()).define(read_list(&mut reader, read_type)?))
}

/// Says which schema a component type has. `texts` is its name and then, if `id` is all ones, why it has none.
#[ffi]
pub unsafe fn ferrecs_schemas_bind(schemas: &NativeSchemas, token: u32, id: u32, texts: *const u8, length: u32) -> u32 {
    // SAFETY: the crate's contract.
    let mut reader = Reader(unsafe { slice(texts, length) });
    contain_tool(|| {
        let (name, problem) = (read_text(&mut reader)?, read_text(&mut reader)?);
        let binding = Binding { name, schema: crate::optional(id).ok_or(problem) };
        Arc::make_mut(&mut schemas.lock()).bind(crate::component_type(token), binding)
    })
}

fn read_type(reader: &mut Reader<'_>) -> Result<Type, Fault> {
    Ok(Type {
        name: read_text(reader)?,
        formerly: read_list(reader, read_text)?,
        size: reader.count()?,
        initial: read_number(reader).and_then(|length| reader.take(length as usize))?.to_vec(),
        transient: reader.flag()?,
        kind: read_kind(reader)?,
    })
}

/// A kind is the name of a member of C#'s `ValueKind`, and then its parts.
fn read_kind(reader: &mut Reader<'_>) -> Result<Kind, Fault> {
    let member = |reader: &mut Reader<'_>| {
        Ok((read_text(reader)?, i64::from_le_bytes(reader.take(8)?.try_into().expect("eight bytes were taken"))))
    };
    Ok(match read_text(reader)?.as_str() {
        "Enum" => Kind::Enum(scalar_named(&read_text(reader)?)?, read_list(reader, member)?),
        "Struct" | "Tag" => Kind::Struct(read_list(reader, read_field)?),
        "Object" => Kind::Object(read_list(reader, read_field)?),
        "Nullable" => Kind::Nullable(read_number(reader)?, read_number(reader)?),
        "FixedArray" => Kind::FixedArray(read_number(reader)?, read_number(reader)?),
        "String" => Kind::String,
        "List" => Kind::List(read_number(reader)?),
        "Map" => Kind::Map(read_number(reader)?, read_number(reader)?),
        "Opaque" => Kind::Opaque,
        other => Kind::Scalar(scalar_named(other)?),
    })
}

fn scalar_named(name: &str) -> Result<Scalar, Fault> {
    let scalar = Scalar::ALL.into_iter().find(|scalar| format!("{scalar:?}") == name);
    scalar.ok_or_else(|| Fault::Unsupported(format!("{name} is not a kind of value.")))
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

/// The callbacks behind a `Host`. Each hands its answer to `ferrecs_answer_append`, and gives zero if it failed.
#[ffi]
#[derive(Clone, Copy)]
pub struct HostCalls {
    /// The first argument of every call.
    pub context: usize,
    /// Answers with the wire form of cells. Its subject has the block in its high half and the row in its low one.
    pub cells: *const c_void,
    /// Answers with the UTF-16 text of the tag whose key is the subject.
    pub tag: *const c_void,
    /// Answers with the tokens of the resources, 32 bits each.
    pub resources: *const c_void,
    /// Answers with the wire form of the resource whose token is the subject.
    pub resource: *const c_void,
}

type Call = unsafe extern "C" fn(context: usize, subject: u64, count: u32, answer: *mut c_void) -> u32;

impl HostCalls {
    fn ask(&self, call: *const c_void, subject: u64, count: u32, answer: &mut Vec<u8>) -> Result<(), Fault> {
        // SAFETY: the crate's contract: the caller that passed these filled them with functions of this type.
        let done = unsafe {
            std::mem::transmute::<*const c_void, Call>(call)(self.context, subject, count, (&raw mut *answer).cast())
        };
        if done == 0 { Err(Fault::Host) } else { Ok(()) }
    }
}

impl Host for HostCalls {
    fn write_cells(&mut self, block: u32, row: u32, count: u32, wire: &mut Vec<u8>) -> Result<(), Fault> {
        self.ask(self.cells, u64::from(block) << 32 | u64::from(row), count, wire)
    }

    fn tag(&mut self, key: Key) -> Result<Vec<u16>, Fault> {
        let mut answer = Vec::new();
        self.ask(self.tag, host::key_bits(key), 0, &mut answer).map(|()| units(&answer).collect())
    }

    fn resources(&mut self) -> Result<Vec<ComponentType>, Fault> {
        let mut answer = Vec::new();
        self.ask(self.resources, 0, 0, &mut answer)?;
        answer.chunks_exact(4).map(|token| read_number(&mut Reader(token)).map(crate::component_type)).collect()
    }

    fn write_resource(&mut self, ty: ComponentType, wire: &mut Vec<u8>) -> Result<(), Fault> {
        self.ask(self.resource, host::type_token(ty).into(), 0, wire)
    }
}

/// Adds bytes to the answer that a callback of `HostCalls` was handed.
#[ffi]
pub unsafe fn ferrecs_answer_append(answer: *mut c_void, bytes: *const u8, length: u32) -> u32 {
    // SAFETY: `HostCalls::ask` passes a vector that nothing else uses until the callback returns.
    let (answer, bytes) = unsafe { (&mut *answer.cast::<Vec<u8>>(), slice(bytes, length)) };
    contain(|| answer.try_reserve(bytes.len()).map(|()| answer.extend(bytes)).map_err(|_| Error::OutOfMemory))
}
