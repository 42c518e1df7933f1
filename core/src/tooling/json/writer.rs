//! Values from their wire form to JSON, each on one line.

use std::io::Write;

use super::scalars::{self, array};
use super::text::{write_str, write_text};
use crate::entity::Entity;
use crate::tooling::wire::{Reader, units};
use crate::tooling::{Fault, Field, Kind, Scalar, Schemas, Type, TypeId};

/// Appends a lone value. An entity is `"index:generation"`, and an opaque part is `null`.
pub fn write_value(schemas: &Schemas, ty: TypeId, wire: &[u8], out: &mut Vec<u8>) -> Result<(), Fault> {
    let entity = |entity: Entity, out: &mut Vec<u8>| match entity.generation() {
        0 => out.extend_from_slice(b"null"),
        generation => _ = write!(out, "\"{}:{generation}\"", entity.index() + 1),
    };
    Writer { schemas, out, entity }.value(ty, &mut Reader(wire), 0)
}

pub(super) struct Writer<'a, E> {
    pub schemas: &'a Schemas,
    pub out: &'a mut Vec<u8>,
    /// Writes a handle, which may be zero or dead.
    pub entity: E,
}

impl<E: Fn(Entity, &mut Vec<u8>)> Writer<'_, E> {
    #[inline]
    pub fn put(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    pub fn value(&mut self, id: TypeId, wire: &mut Reader, depth: u32) -> Result<(), Fault> {
        let ty = self.schemas.get(id);
        if let Some(size) = ty.size {
            return self.sized(ty, wire.take(size as usize)?);
        }
        if depth > super::MAX_LEVELS {
            return Err(Fault::Unsupported(format!("A {} is nested too deeply to be saved. Flatten it.", ty.name)));
        }
        let (count, depth) = (count_of(ty, wire)?, depth + 1);
        match (&ty.kind, count) {
            (Kind::String, Some(count)) => write_text(units(wire.take(count as usize * 2)?), self.out),
            (&Kind::Nullable(value, _), Some(_)) => self.value(value, wire, depth)?,
            (&(Kind::List(element) | Kind::FixedArray(element, _)), Some(count)) => {
                self.list(count, |writer, _| writer.value(element, wire, depth))?;
            }
            (&Kind::Map(key, value), Some(count)) => self.object(0..count, |writer, _| {
                writer.key(key, wire)?;
                writer.put(": ");
                writer.value(value, wire, depth)
            })?,
            (Kind::Struct(fields) | Kind::Object(fields), Some(_)) => {
                self.fields(fields, |writer, field| {
                    if wire.flag()? {
                        return writer.value(field.ty, wire, depth);
                    }
                    writer.put("null");
                    Ok(())
                })?;
            }
            _ => self.put("null"),
        }
        Ok(())
    }

    pub fn sized(&mut self, ty: &Type, bytes: &[u8]) -> Result<(), Fault> {
        let schemas = self.schemas;
        match &ty.kind {
            &Kind::Scalar(scalar) => self.scalar(scalar, ty, bytes)?,
            Kind::Enum(..) => self.integer(ty, bytes, false),
            Kind::Struct(fields) => self.fields(fields, |writer, field| {
                let (ty, bytes) = (schemas.get(field.ty), &bytes[field.offset as usize..]);
                if let Kind::Scalar(scalar) = ty.kind {
                    writer.scalar(scalar, ty, bytes)
                } else {
                    writer.sized(ty, bytes)
                }
            })?,
            &Kind::Nullable(value, offset) if bytes[0] != 0 => {
                self.sized(schemas.get(value), &bytes[offset as usize..])?
            }
            &Kind::FixedArray(element, length) => {
                let (element, stride) = (schemas.get(element), schemas.get(element).size.unwrap_or(0) as usize);
                self.list(length, |writer, index| writer.sized(element, &bytes[index as usize * stride..]))?;
            }
            _ => self.put("null"),
        }
        Ok(())
    }

    #[inline]
    fn scalar(&mut self, scalar: Scalar, ty: &Type, bytes: &[u8]) -> Result<(), Fault> {
        if scalar == Scalar::Entity {
            (self.entity)(Entity::from_bits(u64::from_le_bytes(array(bytes))), self.out);
            return Ok(());
        }
        scalars::write(scalar, bytes, self.out).ok_or_else(|| {
            Fault::Unsupported(format!("The bytes of a {} are no valid value. Assign it one before saving.", ty.name))
        })
    }

    /// An integer, or an enum by its name if it has one.
    fn integer(&mut self, ty: &Type, bytes: &[u8], quoted: bool) {
        let (&(Kind::Scalar(scalar) | Kind::Enum(scalar, _)), names) = (&ty.kind, ty.enum_values()) else { return };
        let value = scalars::integer_in(scalar, bytes);
        match names.iter().find(|(_, bits)| *bits == value as i64) {
            Some((name, _)) => write_str(name, self.out),
            None => scalars::write_integer(value, quoted, self.out),
        }
    }

    fn key(&mut self, id: TypeId, wire: &mut Reader) -> Result<(), Fault> {
        let ty = self.schemas.get(id);
        let Some(size) = ty.size else { return self.value(id, wire, 0) };
        self.integer(ty, wire.take(size as usize)?, true);
        Ok(())
    }

    fn list(&mut self, count: u32, mut element: impl FnMut(&mut Self, u32) -> Result<(), Fault>) -> Result<(), Fault> {
        self.put("[");
        for index in 0..count {
            self.put(if index == 0 { "" } else { ", " });
            element(self, index)?;
        }
        self.put("]");
        Ok(())
    }

    #[inline]
    fn fields(
        &mut self,
        fields: &[Field],
        mut value: impl FnMut(&mut Self, &Field) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.object(fields.iter(), |writer, field| {
            write_str(&field.name, writer.out);
            writer.put(": ");
            value(writer, field)
        })
    }

    #[inline]
    fn object<T>(
        &mut self,
        mut members: impl Iterator<Item = T>,
        mut member: impl FnMut(&mut Self, T) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut opening: &[u8] = b"{ ";
        members.try_for_each(|item| {
            self.out.extend_from_slice(std::mem::replace(&mut opening, b", "));
            member(self, item)
        })?;
        self.out.extend_from_slice(if opening == b"{ " { b"{}" } else { b" }" });
        Ok(())
    }
}

/// How many parts a value without a size has, or none if it is null.
fn count_of(ty: &Type, wire: &mut Reader) -> Result<Option<u32>, Fault> {
    Ok(match ty.kind {
        Kind::String | Kind::List(_) | Kind::Map(..) => wire.count()?,
        Kind::Object(_) | Kind::Nullable(..) => wire.flag()?.then_some(1),
        Kind::FixedArray(_, length) => Some(length),
        _ => Some(1),
    })
}
