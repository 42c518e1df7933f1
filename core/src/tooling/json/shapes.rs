//! The objects and arrays that values are made of.

use std::collections::HashSet;
use std::ops::Range;

use smallvec::SmallVec;

use super::lookup::Keys;
use super::parser::{Checked, Parser, Shape, Token};
use super::reader::Values;
use super::text::excerpt;
use crate::tooling::{Field, Kind, Type, TypeId};

const RENAMED: &str = "If the field was renamed, give it that former name.";

/// The position of the field that a key names. Without one, its value is skipped.
#[inline]
fn field_of<'t>(parser: &mut Parser<'t>, (ty, keys): (&Type, &mut Keys), key: Token<'t>) -> Checked<Option<usize>> {
    match keys.admit(key, ty.fields(), |field| (&field.name, &field.formerly))? {
        Some(position) => Ok(Some(position)),
        None => parser.skip(key, (format!("{} has no field {}", ty.name, excerpt(key.raw)), RENAMED)).map(|()| None),
    }
}

/// A struct that has a size.
pub(super) struct Packed<'a, 's, 't> {
    values: &'a mut Values<'s, 't>,
    ty: &'s Type,
    optional: bool,
    at: usize,
    keys: Keys,
    /// Where the last bytes of the fields that were read so far end.
    end: u32,
}

impl<'a, 's, 't> Packed<'a, 's, 't> {
    #[inline]
    pub fn new(values: &'a mut Values<'s, 't>, ty: &'s Type, optional: bool, at: usize) -> Self {
        Self { values, ty, optional, at, keys: Keys::default(), end: 0 }
    }

    #[inline]
    fn bytes_of(&self, field: &Field) -> Range<u32> {
        field.offset..field.offset + self.values.schemas.get(field.ty).size.unwrap_or(0)
    }

    /// Reads a field that lies before the end of another. If it is a union's, it adds to what is there.
    #[cold]
    fn read_behind(&mut self, parser: &mut Parser<'t>, field: &Field) -> Checked {
        let own = self.bytes_of(field);
        let all = self.ty.fields().iter().map(|other| self.bytes_of(other));
        let overlays = all.filter(|other| other.start < own.end && own.start < other.end).count() > 1;
        let outer = self.values.overlays;
        self.values.overlays |= overlays;
        let read = self.values.renew(parser, field.ty, self.at + field.offset as usize, false);
        self.values.overlays = outer;
        read.map(drop)
    }
}

impl<'t> Shape<'t> for Packed<'_, '_, 't> {
    fn takes_null(&self) -> bool {
        self.optional
    }

    fn describe(&self) -> String {
        self.ty.name.clone()
    }

    #[inline]
    fn part(&mut self, parser: &mut Parser<'t>, key: Token<'t>) -> Checked {
        let Some(position) = field_of(parser, (self.ty, &mut self.keys), key)? else { return Ok(()) };
        let (field, end) = (&self.ty.fields()[position], self.end);
        self.end = end.max(self.bytes_of(field).end);
        if field.offset < end {
            return self.read_behind(parser, field);
        }
        let (ty, at) = (self.values.schemas.get(field.ty), self.at + field.offset as usize);
        if let Kind::Scalar(_) = ty.kind {
            return self.values.put(ty, parser.token()?, at);
        }
        self.values.renew(parser, field.ty, at, false).map(drop)
    }
}

/// A field that was given: its position, and its ranges of the wire and of the references.
type Piece = (usize, Range<usize>, Range<usize>);

/// A struct without a size, or an object.
pub(super) struct Loose<'a, 's, 't> {
    values: &'a mut Values<'s, 't>,
    ty: &'s Type,
    optional: bool,
    keys: Keys,
    pieces: SmallVec<[Piece; 4]>,
}

impl<'a, 's, 't> Loose<'a, 's, 't> {
    pub fn new(values: &'a mut Values<'s, 't>, ty: &'s Type, optional: bool) -> Self {
        Self { values, ty, optional, keys: Keys::default(), pieces: SmallVec::new() }
    }

    /// Puts the fields, which start at `first`, in the order of the schema, and marks those that are left out.
    pub fn arrange(mut self, first: usize) {
        let count = self.ty.fields().len();
        if self.pieces.iter().map(|piece| piece.0).eq(0..count) {
            return;
        }
        self.pieces.sort_unstable_by_key(|piece| piece.0);
        let (given, mut pieces) = (self.values.wire.split_off(first), self.pieces.into_iter().peekable());
        for position in 0..count {
            let Some((_, bytes, references)) = pieces.next_if(|piece| piece.0 == position) else {
                self.values.wire.push(0);
                continue;
            };
            let start = self.values.wire.len();
            self.values.references[references].iter_mut().for_each(|(at, _)| *at = *at - bytes.start + start);
            self.values.wire.extend_from_slice(&given[bytes.start - first..bytes.end - first]);
        }
    }
}

impl<'t> Shape<'t> for Loose<'_, '_, 't> {
    fn takes_null(&self) -> bool {
        self.optional
    }

    fn describe(&self) -> String {
        self.ty.name.clone()
    }

    fn part(&mut self, parser: &mut Parser<'t>, key: Token<'t>) -> Checked {
        let Some(position) = field_of(parser, (self.ty, &mut self.keys), key)? else { return Ok(()) };
        let (bytes, references) = (self.values.wire.len(), self.values.references.len());
        self.values.wire.push(1);
        self.values.append(parser, self.ty.fields()[position].ty)?;
        self.pieces.push((position, bytes..self.values.wire.len(), references..self.values.references.len()));
        Ok(())
    }
}

/// A list, a map or a fixed array.
pub(super) struct Collection<'a, 's, 't> {
    values: &'a mut Values<'s, 't>,
    ty: &'s Type,
    optional: bool,
    /// Where it is, if it has a size.
    at: Option<usize>,
    count: u32,
    keys: Option<HashSet<Vec<u8>>>,
}

impl<'a, 's, 't> Collection<'a, 's, 't> {
    pub fn new(values: &'a mut Values<'s, 't>, ty: &'s Type, optional: bool, at: Option<usize>) -> Self {
        Self { values, ty, optional, at, count: 0, keys: None }
    }

    /// Gives the number of its parts, or none for a null.
    pub fn read(mut self, parser: &mut Parser<'t>) -> Checked<Option<u32>> {
        let place = parser.next_place();
        let present = parser.read(&mut self)?;
        match self.ty.kind {
            Kind::FixedArray(_, length) if present && length != self.count => {
                Err(place.mismatch(&format!("{length} elements"), &self.count.to_string()))
            }
            _ => Ok(present.then_some(self.count)),
        }
    }

    fn append_key(&mut self, parser: &Parser, id: TypeId, key: Token<'t>) -> Checked {
        let (ty, at) = (self.values.schemas.get(id), self.values.wire.len());
        if ty.size.is_some() {
            self.values.append_initial(parser, ty)?;
            self.values.put(ty, key, at)?;
        } else {
            self.values.append_text(key)?;
        }
        if self.keys.get_or_insert_default().insert(self.values.wire[at..].to_vec()) {
            Ok(())
        } else {
            Err(key.repeated())
        }
    }
}

impl<'t> Shape<'t> for Collection<'_, '_, 't> {
    fn is_array(&self) -> bool {
        !matches!(self.ty.kind, Kind::Map(..))
    }

    fn takes_null(&self) -> bool {
        self.optional
    }

    fn describe(&self) -> String {
        self.ty.name.clone()
    }

    fn part(&mut self, parser: &mut Parser<'t>, key: Token<'t>) -> Checked {
        let index = self.count;
        self.count += 1;
        match (&self.ty.kind, self.at) {
            (&Kind::FixedArray(_, length), _) if index >= length => parser.token().map(drop),
            (&Kind::FixedArray(element, _), Some(at)) => {
                let stride = self.values.schemas.get(element).size.unwrap_or(0) as usize;
                self.values.renew(parser, element, at + index as usize * stride, false).map(drop)
            }
            (&Kind::Map(keys, element), _) => {
                self.append_key(parser, keys, key)?;
                self.values.append(parser, element)
            }
            (&(Kind::List(element) | Kind::FixedArray(element, _)), _) => self.values.append(parser, element),
            _ => Err(parser.next_place().problem(format!("A {} cannot be loaded. Remove it.", self.ty.name))),
        }
    }
}
