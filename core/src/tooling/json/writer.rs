//! Values from their wire form to JSON, each on one line.
//!
//! An object stands where it is referred to, unless it is shared or lies deep. Then it goes to the file's table.

use std::io::Write;

use super::enums;
use super::objects::is_name;
use super::output::{Output, past_limit};
use super::scalars::{self, array};
use super::sharing::Use;
use crate::entity::Entity;
use crate::tooling::wire::{COMPARERS, Graph, Reader, References, units};
use crate::tooling::{Fault, Field, Kind, Scalar, Schemas, Type, TypeId};

/// From this level on, objects go to the table. That bounds the depth of the text, and of the recursion here.
const MAX_INLINE_LEVEL: u32 = 24;

type Written = Result<(), Fault>;

/// Writes a handle, which may be zero or dead. It gives false if it wrote null for one that is not zero.
pub(super) trait WriteEntity: Fn(Entity, &mut Vec<u8>) -> bool {}

impl<F: Fn(Entity, &mut Vec<u8>) -> bool> WriteEntity for F {}

pub(super) struct Writer<'a, E> {
    pub schemas: &'a Schemas,
    pub out: Output,
    /// How many objects and arrays are open.
    pub level: u32,
    max_level: u32,
    entity: E,
    /// How many entities have become null, outside of objects.
    lost: usize,
    graph: Graph<'a>,
    uses: Vec<Use>,
    /// The numbers of the objects in the table, by their ids.
    table: Vec<u32>,
}

impl<'a, E: WriteEntity> Writer<'a, E> {
    pub fn new(schemas: &'a Schemas, out: Output, max_level: u32, entity: E) -> Self {
        let (graph, uses, table) = (Graph::flat(&[]), Vec::new(), Vec::new());
        Self { schemas, out, level: 0, max_level, entity, lost: 0, graph, uses, table }
    }

    /// A writer for values that reach objects.
    pub fn with_objects(self, graph: Graph<'a>, uses: Vec<Use>) -> Self {
        Self { graph, uses, ..self }
    }

    pub fn has_table(&self) -> bool {
        !self.table.is_empty()
    }

    /// Writes the members of the table of objects, with `gap` before each.
    pub fn table(&mut self, gap: &str) -> Written {
        for id in 1.. {
            let Some(&number) = self.table.get(id - 1) else { break };
            _ = write!(self.out.bytes, "{}{gap}\"{id}\": ", if id == 1 { "" } else { "," });
            self.object(number, self.uses[number as usize - 1].as_base)?;
        }
        Ok(())
    }

    pub fn value(&mut self, id: TypeId, wire: &mut Reader) -> Written {
        let ty = self.schemas.get(id);
        if let Some(size) = ty.size {
            return self.sized(ty, wire.take(size as usize)?, false);
        }
        self.out.reserve(0)?;
        match ty.kind {
            _ if ty.kind.is_reference() => return self.reference(wire.number()?),
            Kind::String => match wire.count()? {
                Some(count) => self.out.text(units(wire.take(count as usize * 2)?))?,
                None => self.out.put("null"),
            },
            Kind::Nullable(value, _) if wire.flag()? => self.value(value, wire)?,
            Kind::Surrogate { value, .. } => self.value(value, wire)?,
            Kind::FixedArray(element, length) => self.list(length, |writer, _| writer.value(element, wire))?,
            Kind::Struct(_) => self.fields(ty, wire, false)?,
            _ => self.out.put("null"),
        }
        Ok(())
    }

    fn reference(&mut self, number: u32) -> Written {
        let Some(used) = self.uses.get_mut((number as usize).wrapping_sub(1)) else {
            self.out.put("null");
            return if number == 0 { Ok(()) } else { self.graph.object(number).map(drop) };
        };
        if used.count == 1 && self.level < MAX_INLINE_LEVEL {
            let (is_typed, lost) = (used.as_base, self.lost);
            return self.object(number, is_typed).map(|()| self.lost = lost);
        }
        if used.id == 0 {
            self.table.push(number);
            used.id = self.table.len() as u32;
        }
        let id = used.id;
        self.nested(|writer| Ok(_ = write!(writer.out.bytes, "{{ \"$ref\": \"{id}\" }}")))
    }

    fn object(&mut self, number: u32, is_typed: bool) -> Written {
        let (object, mut content) = self.graph.object(number)?;
        let (ty, wire) = (self.schemas.get(object.ty), &mut content);
        match ty.size {
            Some(size) if ty.kind.has_fields() => return self.sized(ty, wire.take(size as usize)?, is_typed),
            None if ty.kind.has_fields() => return self.fields(ty, wire, is_typed),
            _ => {}
        }
        // What stands in for an object must not be taken for a reference to that object.
        let could_mislead = |value| match self.schemas.get(value).kind {
            Kind::String => wire.0.starts_with(&[0xff; 4]),
            ref other => other.is_reference() || matches!(other, Kind::Nullable(..)),
        };
        let comparer = COMPARERS.get((object.option as usize).wrapping_sub(1));
        let misleads = matches!(ty.kind, Kind::Surrogate { value, .. } if could_mislead(value));
        if !is_typed && comparer.is_none() && !misleads {
            return self.content(object.ty, wire);
        }
        self.nested(|writer| {
            writer.out.put("{ ");
            if is_typed {
                writer.out.put("\"$type\": ");
                writer.out.name(&ty.name)?;
                writer.out.put(", ");
            }
            comparer.into_iter().for_each(|name| _ = write!(writer.out.bytes, "\"$comparer\": \"{name}\", "));
            writer.out.put("\"$value\": ");
            writer.content(object.ty, wire)?;
            writer.out.append(b" }")
        })
    }

    /// The content of an object that has no fields.
    fn content(&mut self, id: TypeId, wire: &mut Reader) -> Written {
        match self.schemas.get(id).kind {
            Kind::List(element) => self.list(wire.number()?, |writer, _| writer.value(element, wire)),
            Kind::Map(key, value) => self.map((key, value), wire),
            Kind::Array(element, rank) => {
                let lengths = (0..rank).map(|_| wire.number()).collect::<Result<Vec<_>, _>>()?;
                if !lengths.contains(&0) {
                    return self.rows(element, &lengths, wire);
                }
                self.nested(|writer| writer.out.append(format!("{{ \"$lengths\": {lengths:?} }}").as_bytes()))
            }
            Kind::Surrogate { value, .. } => self.value(value, wire),
            _ => self.value(id, wire),
        }
    }

    fn rows(&mut self, element: TypeId, lengths: &[u32], wire: &mut Reader) -> Written {
        let Some((&length, inner)) = lengths.split_first() else { return self.value(element, wire) };
        self.list(length, |writer, _| writer.rows(element, inner, wire))
    }

    /// An entry whose key names an entity that is not saved is left out, as a relation to that entity is.
    fn map(&mut self, (keys, values): (TypeId, TypeId), wire: &mut Reader) -> Written {
        let (count, key) = (wire.number()?, self.schemas.get(keys));
        let as_object = is_name(key) && !self.has_reserved_key(count, (keys, values), *wire)?;
        self.nested(|writer| {
            let start = writer.out.bytes.len();
            for _ in 0..count {
                let (entry, lost) = (writer.out.bytes.len(), writer.lost);
                writer.out.put(if entry > start { ", " } else { ["[", "{ "][usize::from(as_object)] });
                if as_object {
                    writer.key(keys, wire)?;
                    writer.value(values, wire)?;
                    continue;
                }
                let mut is_lost = false;
                writer.list(2, |writer, position| {
                    is_lost |= writer.lost != lost;
                    writer.value(if position == 0 { keys } else { values }, wire)
                })?;
                writer.out.bytes.truncate(if is_lost { entry } else { usize::MAX });
            }
            let is_empty = writer.out.bytes.len() == start;
            writer.out.append([["]", "[]"], [" }", "{}"]][usize::from(as_object)][usize::from(is_empty)].as_bytes())
        })
    }

    /// Whether a map has a key that starts with `$`, as those that the format gives a meaning do.
    fn has_reserved_key(&self, count: u32, (keys, values): (TypeId, TypeId), mut wire: Reader) -> Result<bool, Fault> {
        let mut skipping = References(self.schemas, |_, _| Ok(()));
        for _ in 0..if self.schemas.get(keys).kind == Kind::String { count } else { 0 } {
            let length = wire.number()? as usize;
            if wire.take(2 * length)?.starts_with(b"$\0") {
                return Ok(true);
            }
            skipping.in_values(values, 1, &mut wire)?;
        }
        Ok(false)
    }

    fn key(&mut self, id: TypeId, wire: &mut Reader) -> Written {
        let ty = self.schemas.get(id);
        self.out.reserve(0)?;
        match ty.kind {
            Kind::Enum(scalar, _) => {
                enums::write(ty, scalar, wire.take(scalar.size() as _)?, true, &mut self.out.bytes)
            }
            Kind::Scalar(scalar) => {
                let value = scalars::integer_in(scalar, wire.take(scalar.size() as usize)?);
                scalars::write_integer(value, true, &mut self.out.bytes);
            }
            _ => self.value(id, wire)?,
        }
        self.out.append(b": ")
    }

    /// A value that has a size. `is_typed` has a struct say which type it is.
    pub fn sized(&mut self, ty: &Type, bytes: &[u8], is_typed: bool) -> Written {
        let schemas = self.schemas;
        self.out.reserve(0)?;
        match ty.kind {
            Kind::Scalar(scalar) => self.scalar(scalar, ty, bytes)?,
            Kind::Enum(scalar, _) => enums::write(ty, scalar, bytes, false, &mut self.out.bytes),
            Kind::Struct(_) => self.members(ty, is_typed, |writer, field| {
                let (ty, bytes) = (schemas.get(field.ty), &bytes[field.offset as usize..]);
                match ty.kind {
                    Kind::Scalar(scalar) => writer.scalar(scalar, ty, bytes).map(|()| true),
                    _ => writer.sized(ty, bytes, false).map(|()| true),
                }
            })?,
            Kind::Nullable(value, offset) if bytes[0] != 0 => {
                self.sized(schemas.get(value), &bytes[offset as usize..], false)?;
            }
            Kind::FixedArray(element, length) => {
                let (element, stride) = (schemas.get(element), schemas.get(element).size.unwrap_or(0) as usize);
                self.list(length, |writer, index| writer.sized(element, &bytes[index as usize * stride..], false))?;
            }
            _ => self.out.put("null"),
        }
        Ok(())
    }

    #[inline]
    fn scalar(&mut self, scalar: Scalar, ty: &Type, bytes: &[u8]) -> Written {
        if scalar == Scalar::Entity {
            let entity = Entity::from_bits(u64::from_le_bytes(array(bytes)));
            self.lost += usize::from(!(self.entity)(entity, &mut self.out.bytes));
            return Ok(());
        }
        scalars::write(scalar, bytes, &mut self.out.bytes).ok_or_else(|| {
            Fault::Unsupported(format!("The bytes of a {} are no valid value. Assign it one before saving.", ty.name))
        })
    }

    /// A struct without a size, or the content of an object. An opaque field is null.
    fn fields(&mut self, ty: &Type, wire: &mut Reader, is_typed: bool) -> Written {
        wire.take(if ty.is_versioned_struct() { 4 } else { 0 })?;
        self.members(ty, is_typed, |writer, field| {
            let is_shown = wire.flag()? || writer.schemas.get(field.ty).kind == Kind::Opaque;
            if is_shown { writer.value(field.ty, wire).map(|()| true) } else { Ok(false) }
        })
    }

    /// Writes an object of fields. `value` gives false for one that is left out.
    #[inline]
    fn members(
        &mut self,
        ty: &Type,
        is_typed: bool,
        mut value: impl FnMut(&mut Self, &Field) -> Result<bool, Fault>,
    ) -> Written {
        self.nested(|writer| {
            let start = writer.out.bytes.len();
            let gap = |out: &mut Output| out.put(if out.bytes.len() == start { "{ " } else { ", " });
            if is_typed {
                writer.out.put("{ \"$type\": ");
                writer.out.name(&ty.name)?;
            }
            if ty.version > 1 {
                gap(&mut writer.out);
                _ = write!(writer.out.bytes, "\"$version\": {}", ty.version);
            }
            for field in ty.fields() {
                let member = writer.out.bytes.len();
                gap(&mut writer.out);
                writer.out.name(&field.name)?;
                writer.out.put(": ");
                if !value(writer, field)? {
                    writer.out.bytes.truncate(member);
                }
            }
            writer.out.append(if writer.out.bytes.len() == start { b"{}" } else { b" }" })
        })
    }

    fn list(&mut self, count: u32, mut element: impl FnMut(&mut Self, u32) -> Written) -> Written {
        self.nested(|writer| {
            writer.out.put("[");
            for index in 0..count {
                writer.out.put(if index == 0 { "" } else { ", " });
                element(writer, index)?;
            }
            writer.out.append(b"]")
        })
    }

    #[inline]
    fn nested(&mut self, write: impl FnOnce(&mut Self) -> Written) -> Written {
        if self.level >= self.max_level {
            return Err(past_limit(&format!("more than {} levels", self.max_level), "MaxDepth"));
        }
        self.level += 1;
        write(self).map(|()| self.level -= 1)
    }
}
