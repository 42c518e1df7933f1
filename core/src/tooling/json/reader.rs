//! Values from JSON to their wire form.

use super::lookup;
use super::parser::{Checked, Parser, Place, Problem, Token};
use super::patterns::{Role, Trail};
use super::shapes::{Collection, Loose, Packed};
use super::text::{excerpt, str_of, units_of};
use super::{MAX_LEVELS, scalars, source};
use crate::entity::MAX_ENTITIES;
use crate::tooling::wire::NULL;
use crate::tooling::{Fault, Kind, Scalar, Schemas, Type, TypeId};
use crate::world::World;

/// The most bytes that the parts of a lone value may take.
const MAX_LONE_BYTES: usize = 1 << 30;

/// The wire form of a lone value. Its entities are resolved in `world`, and unknown fields are skipped.
pub fn read_value(schemas: &Schemas, ty: TypeId, text: &[u8], world: Option<&World>) -> Result<Vec<u8>, Fault> {
    schemas.check_whole(ty)?;
    let read = source::parse(text, (MAX_LEVELS, false), |parser| {
        let mut values = Values::new(schemas, MAX_LONE_BYTES);
        values.append(parser, ty)?;
        for (at, token) in values.references {
            values.wire[at..at + 8].copy_from_slice(&handle_of(token, world)?.to_le_bytes());
        }
        Ok(values.wire)
    });
    read.map(|(wire, _)| wire)
}

fn handle_of(token: Token, world: Option<&World>) -> Checked<u64> {
    let parts = str_of(token.raw).and_then(|text| {
        let (index, generation) = text.split_once(':')?;
        let index = index.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < MAX_ENTITIES)?;
        Some((index, generation.parse::<u16>().ok().filter(|&generation| generation > 0)?))
    });
    let (index, generation) = parts.ok_or_else(|| token.mismatch(&scalars::expected(Scalar::Entity)))?;
    let world = world.ok_or_else(|| token.place().problem("This value is an entity. Pass the world that it is of."))?;
    Ok(world.storage.records.tag.entity(index, generation).to_raw())
}

#[cold]
fn too_large(place: Place, taken: usize) -> Box<Problem> {
    place.problem(format!("The values take more than {taken} bytes of memory. Split the scene, or raise MaxBytes."))
}

/// Values that have been read, one after another.
pub(super) struct Values<'s, 't> {
    pub schemas: &'s Schemas,
    pub wire: Vec<u8>,
    /// Where each entity belongs in `wire`, which has zeros there, and how it was written.
    pub references: Vec<(usize, Token<'t>)>,
    pub trail: Trail<'s, 't>,
    /// Whether the value being read shares its bytes with an earlier one. It then keeps all that its text leaves
    /// open: its padding, a NaN's payload, and the bits of a true `bool`.
    pub overlays: bool,
    /// A short text can stand for large values.
    limit: usize,
}

impl<'s, 't> Values<'s, 't> {
    pub fn new(schemas: &'s Schemas, limit: usize) -> Self {
        Self { schemas, wire: Vec::new(), references: Vec::new(), trail: Trail::default(), overlays: false, limit }
    }

    /// Whether the limit and the system allow so many more bytes.
    #[inline]
    pub fn make_room(&mut self, size: usize) -> bool {
        self.wire.len() + size <= self.limit && self.wire.try_reserve(size).is_ok()
    }

    /// Appends a new value of a type that has a size.
    #[inline]
    pub fn append_initial(&mut self, parser: &Parser, ty: &Type) -> Checked<usize> {
        let (at, size) = (self.wire.len(), ty.size.unwrap_or(0) as usize);
        if !self.make_room(size) {
            return Err(too_large(parser.next_place(), at));
        }
        if ty.initial.is_empty() {
            self.wire.resize(at + size, 0);
        } else {
            self.wire.extend_from_slice(&ty.initial);
        }
        Ok(at)
    }

    #[inline]
    pub fn append(&mut self, parser: &mut Parser<'t>, id: TypeId) -> Checked {
        let ty = self.schemas.get(id);
        if ty.size.is_some() {
            let at = self.append_initial(parser, ty)?;
            return self.fill(parser, ty, at, false).map(drop);
        }
        let place = parser.next_place();
        self.append_unsized(parser, ty)?;
        // Even a field that is left out takes a byte.
        if self.wire.len() > self.limit { Err(too_large(place, self.limit)) } else { Ok(()) }
    }

    fn append_unsized(&mut self, parser: &mut Parser<'t>, ty: &'s Type) -> Checked {
        let (ty, optional) = match ty.kind {
            Kind::Nullable(inner, _) => (self.schemas.get(inner), true),
            _ => (ty, matches!(ty.kind, Kind::Object(_))),
        };
        let start = self.wire.len();
        self.wire.extend(optional.then_some(1));
        let present = match ty.kind {
            Kind::String => self.append_text(parser.token()?)?,
            Kind::Struct(_) | Kind::Object(_) => {
                let first = self.wire.len();
                let mut shape = Loose::new(self, ty, optional);
                let present = parser.read(&mut shape)?;
                shape.arrange(first);
                present
            }
            _ => self.append_collection(parser, ty, optional)?,
        };
        if !present {
            self.wire.truncate(start);
            self.wire.extend_from_slice(if optional { &[0] } else { &const { NULL.to_le_bytes() } });
        }
        Ok(())
    }

    pub fn append_text(&mut self, token: Token) -> Checked<bool> {
        if !token.is_null() {
            let units = units_of(token.raw).ok_or_else(|| token.mismatch("a string or null"))?;
            self.wire.extend((units.len() as u32).to_le_bytes());
            self.wire.extend(units.into_iter().flat_map(u16::to_le_bytes));
        }
        Ok(!token.is_null())
    }

    fn append_collection(&mut self, parser: &mut Parser<'t>, ty: &'s Type, optional: bool) -> Checked<bool> {
        let (counted, at) = (!matches!(ty.kind, Kind::FixedArray(..)), self.wire.len());
        self.wire.resize(at + if counted { 4 } else { 0 }, 0);
        let count = Collection::new(self, ty, optional || counted, None).read(parser)?;
        if let Some(count) = count.filter(|_| counted) {
            self.wire[at..at + 4].copy_from_slice(&count.to_le_bytes());
        }
        Ok(count.is_some())
    }

    /// Reads a value that has a size into its bytes. Returns false for a null, if that is `optional`.
    #[inline]
    fn fill(&mut self, parser: &mut Parser<'t>, ty: &'s Type, at: usize, optional: bool) -> Checked<bool> {
        match ty.kind {
            Kind::Struct(_) => parser.read(&mut Packed::new(self, ty, optional, at)),
            Kind::FixedArray(..) => Ok(Collection::new(self, ty, optional, Some(at)).read(parser)?.is_some()),
            Kind::Nullable(inner, offset) => self.fill_nullable(parser, ty, (inner, offset), at).map(|()| true),
            _ => {
                let token = parser.token()?;
                let present = !(optional && token.is_null());
                if present {
                    self.put(ty, token, at)?;
                }
                Ok(present)
            }
        }
    }

    fn fill_nullable(
        &mut self,
        parser: &mut Parser<'t>,
        ty: &Type,
        (inner, offset): (TypeId, u32),
        at: usize,
    ) -> Checked {
        let present = self.renew(parser, inner, at + offset as usize, true)?;
        if self.overlays {
            self.wire[at] = if present { self.wire[at].max(1) } else { 0 };
        } else if present {
            self.wire[at] = 1;
        } else {
            self.bytes(ty, at).fill(0);
        }
        Ok(())
    }

    /// Like `fill`, for a part of a value. A struct starts over as a new one.
    #[inline]
    pub fn renew(&mut self, parser: &mut Parser<'t>, id: TypeId, at: usize, optional: bool) -> Checked<bool> {
        let ty = self.schemas.get(id);
        match ty.kind {
            _ if self.overlays => {}
            Kind::Struct(_) if ty.initial.is_empty() => self.bytes(ty, at).fill(0),
            Kind::Struct(_) => self.bytes(ty, at).copy_from_slice(&ty.initial),
            _ => {}
        }
        self.fill(parser, ty, at, optional)
    }

    #[inline]
    fn bytes(&mut self, ty: &Type, at: usize) -> &mut [u8] {
        &mut self.wire[at..at + ty.size.unwrap_or(0) as usize]
    }

    /// Reads a scalar or an enum.
    #[inline]
    pub fn put(&mut self, ty: &'s Type, token: Token<'t>, at: usize) -> Checked {
        self.trail.note(token, Role::Value(ty, at));
        let overlays = self.overlays;
        let target = self.bytes(ty, at);
        match &ty.kind {
            Kind::Scalar(Scalar::Entity) => {
                target.fill(0);
                self.references.extend((!token.is_null()).then_some((at, token)));
                Ok(())
            }
            &Kind::Scalar(scalar) => {
                let read = if overlays {
                    scalars::read_over(scalar, token.raw, target)
                } else {
                    scalars::read(scalar, token.raw, target)
                };
                read.ok_or_else(|| token.mismatch(&scalars::expected(scalar)))
            }
            &Kind::Enum(scalar, ref names) => put_enum(ty, scalar, names, token, target),
            _ => Err(token.mismatch("nothing, as this cannot be loaded")),
        }
    }
}

fn put_enum(ty: &Type, scalar: Scalar, names: &[(String, i64)], token: Token, target: &mut [u8]) -> Checked {
    let named = if token.raw.starts_with('"') { lookup::find(token, names, |(name, _)| (name, &[]))? } else { None };
    if let Some(position) = named {
        target.copy_from_slice(&names[position].1.to_le_bytes()[..target.len()]);
        return Ok(());
    }
    scalars::integer_of(token.raw).and_then(|value| scalars::put_integer(scalar, value, target)).ok_or_else(|| {
        let names = excerpt(&names.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", "));
        token.mismatch(&format!("a name in {} ({names}) or {}", ty.name, scalars::expected(scalar)))
    })
}
