//! Values from a document to their wire form, down to their references.

use smallvec::SmallVec;

use super::document::Node;
use super::lookup::{self, Keys};
use super::objects::Objects;
use super::problems::{Checked, Warnings, push, reserve};
use super::text::put_units;
use super::{enums, scalars};
use crate::tooling::wire::NULL;
use crate::tooling::{Field, Kind, Scalar, Schemas, Type, TypeId};

/// Values that have been read, one after another.
pub(super) struct Values<'a, 'd> {
    pub schemas: &'a Schemas,
    pub warnings: &'a mut Warnings,
    pub wire: Vec<u8>,
    /// Where each entity belongs in `wire`, which has zeros there, and how it was written.
    pub entities: Vec<(usize, Node<'d>)>,
    pub objects: Objects<'d>,
    /// Whether an enum may have only the values that it names.
    pub needs_enum_names: bool,
    /// Whether the value being read shares its bytes with an earlier one. It then keeps all that its text leaves
    /// open: its padding, a NaN's payload, and the bits of a true `bool`.
    overlays: bool,
    /// A short text can stand for large values.
    limit: usize,
}

impl<'a, 'd> Values<'a, 'd> {
    pub fn new(schemas: &'a Schemas, warnings: &'a mut Warnings, objects: Objects<'d>, limit: usize) -> Self {
        Self {
            schemas,
            warnings,
            wire: Vec::new(),
            entities: Vec::new(),
            objects,
            needs_enum_names: false,
            overlays: false,
            limit,
        }
    }

    /// Appends a value and then the objects that it is the first to reach. Gives the range of the value.
    #[inline]
    pub fn read(&mut self, node: Node<'d>, id: TypeId) -> Checked<std::ops::Range<u32>> {
        let start = self.wire.len() as u32;
        self.append(node, id)?;
        let end = self.wire.len() as u32;
        self.read_objects().map(|()| start..end)
    }

    /// Appends so many zeros, for the value at `node`, and gives where they start.
    #[inline]
    pub fn grow(&mut self, node: Node, size: usize) -> Checked<usize> {
        let (at, limit) = (self.wire.len(), self.limit);
        if at + size > limit {
            let remedy = "Split the scene, or raise MaxBytes.";
            return Err(node.problem(format!("The values take more than {limit} bytes of memory. {remedy}")));
        }
        reserve(&mut self.wire, size)?;
        self.wire.resize(at + size, 0);
        Ok(at)
    }

    pub fn append_number(&mut self, node: Node, number: u32) -> Checked {
        self.grow(node, 4).map(|at| self.wire[at..].copy_from_slice(&number.to_le_bytes()))
    }

    fn append_flag(&mut self, node: Node, flag: bool) -> Checked {
        self.grow(node, 1).map(|at| self.wire[at] = flag.into())
    }

    #[inline]
    pub fn append(&mut self, node: Node<'d>, id: TypeId) -> Checked {
        match self.schemas.get(id).size {
            Some(size) => self.grow(node, size as usize).and_then(|at| self.fill(node, id, at)),
            None => self.append_unsized(node, id),
        }
    }

    fn append_unsized(&mut self, node: Node<'d>, id: TypeId) -> Checked {
        let ty = self.schemas.get(id);
        match ty.kind {
            _ if ty.kind.is_reference() => self.refer(node, id).and_then(|number| self.append_number(node, number)),
            Kind::String => self.append_text(node),
            Kind::Nullable(..) if node.is_null() => self.append_flag(node, false),
            Kind::Nullable(value, _) => self.append_flag(node, true).and_then(|()| self.append(node, value)),
            Kind::Surrogate { value, .. } => self.append(node, value),
            Kind::FixedArray(element, length) => {
                elements_of(node, &ty.name, length)?.try_for_each(|node| self.append(node, element))
            }
            _ if ty.version == 1 => self.append_fields(node, ty, false),
            _ => match self.migrate(node, id, None)? {
                Some(number) => self.append_number(node, number),
                None => self.append_number(node, 0).and_then(|()| self.append_fields(node, ty, true)),
            },
        }
    }

    fn append_text(&mut self, node: Node) -> Checked {
        if node.is_null() {
            return self.append_number(node, NULL);
        }
        let at = self.grow(node, 4)?;
        reserve(&mut self.wire, 2 * node.raw().len())?;
        let put = |wire: &mut Vec<u8>, unit: u16| wire.extend_from_slice(&unit.to_le_bytes());
        put_units(node.raw(), &mut self.wire, put).ok_or_else(|| node.mismatch("a string or null"))?;
        let count = (self.wire.len() - at - 4) as u32 / 2;
        self.wire[at..at + 4].copy_from_slice(&count.to_le_bytes());
        self.grow(node, 0).map(drop)
    }

    /// Appends the fields of a struct or an object. `is_identified` says that its type and version have been read.
    pub fn append_fields(&mut self, node: Node<'d>, ty: &'a Type, is_identified: bool) -> Checked {
        if let Some(size) = ty.size {
            return self.grow(node, size as usize).and_then(|at| self.fill_fields(node, ty, at, is_identified));
        }
        let (mut keys, mut given) = (Keys::default(), SmallVec::<[_; 6]>::from_elem(None, ty.fields().len()));
        for (key, value) in node.members(&ty.name)? {
            match keys.admit(key, ty.fields(), |field| (&field.name, &field.formerly))? {
                Some(position) => given[position] = Some(value),
                None => self.pass_over(ty, (key, value), is_identified)?,
            }
        }
        ty.fields().iter().zip(given).try_for_each(|(field, value)| {
            self.append_flag(node, value.is_some())?;
            value.map_or(Ok(()), |value| self.append(value, field.ty))
        })
    }

    /// Deals with a member that is no field.
    #[cold]
    fn pass_over(&mut self, ty: &Type, (key, value): (Node, Node), is_identified: bool) -> Checked {
        match key.raw() {
            "\"$type\"" | "\"$version\"" if is_identified => Ok(()),
            "\"$version\"" => super::objects::version_of(Some(value), ty).map(drop),
            _ => self.warnings.skip(key, format!("{} has no field {}", ty.name, key.shown()), || {
                let nearest = lookup::nearest(key, ty.fields().iter().map(|field| &*field.name));
                format!("{nearest}Correct it or, if the field was renamed, give it that former name.")
            }),
        }
    }

    /// Reads a value that has a size into its bytes.
    #[inline]
    fn fill(&mut self, node: Node<'d>, id: TypeId, at: usize) -> Checked {
        let (ty, overlays) = (self.schemas.get(id), self.overlays);
        let target = &mut self.wire[at..at + ty.size.unwrap_or(0) as usize];
        match ty.kind {
            Kind::Scalar(Scalar::Entity) => {
                target.fill(0);
                if node.is_null() { Ok(()) } else { push(&mut self.entities, (at, node)) }
            }
            Kind::Scalar(scalar) => {
                let raw = node.raw();
                let read =
                    if overlays { scalars::read_over(scalar, raw, target) } else { scalars::read(scalar, raw, target) };
                read.ok_or_else(|| node.mismatch(&scalars::expected(scalar)))
            }
            Kind::Enum(scalar, _) if self.needs_enum_names => enums::read_named(ty, scalar, node, target),
            Kind::Enum(scalar, _) => enums::read(ty, scalar, node, target),
            _ => self.fill_members(node, id, at),
        }
    }

    fn fill_members(&mut self, node: Node<'d>, id: TypeId, at: usize) -> Checked {
        let ty = self.schemas.get(id);
        match ty.kind {
            Kind::Struct(_) if ty.version > 1 && self.migrate(node, id, Some(at as u32))?.is_some() => Ok(()),
            Kind::Struct(_) => self.fill_fields(node, ty, at, ty.version > 1),
            Kind::FixedArray(element, length) => {
                let stride = self.schemas.get(element).size.unwrap_or(0) as usize;
                let mut elements = elements_of(node, &ty.name, length)?.enumerate();
                elements.try_for_each(|(index, node)| self.fill(node, element, at + index * stride))
            }
            Kind::Nullable(..) if node.is_null() => {
                self.wire[at..][..if self.overlays { 1 } else { ty.size.unwrap_or(0) as usize }].fill(0);
                Ok(())
            }
            Kind::Nullable(value, offset) => {
                self.wire[at] = self.wire[at].max(1);
                self.fill(node, value, at + offset as usize)
            }
            _ => Err(node.mismatch("nothing, as this cannot be loaded")),
        }
    }

    /// Reads a struct that has a size. It starts over as a new one.
    #[inline]
    fn fill_fields(&mut self, node: Node<'d>, ty: &'a Type, at: usize, is_identified: bool) -> Checked {
        match &mut self.wire[at..at + ty.size.unwrap_or(0) as usize] {
            _ if self.overlays => {}
            bytes if ty.initial.is_empty() => bytes.fill(0),
            bytes => bytes.copy_from_slice(&ty.initial),
        }
        let (mut keys, mut end) = (Keys::default(), 0);
        for (key, value) in node.members(&ty.name)? {
            let field = match keys.admit(key, ty.fields(), |field| (&field.name, &field.formerly))? {
                Some(position) => &ty.fields()[position],
                None => match lookup::find((key, &key.name()?), &ty.private_fields, |field| (&field.name, &[]))? {
                    Some(position) => &ty.private_fields[position],
                    None => {
                        self.pass_over(ty, (key, value), is_identified)?;
                        continue;
                    }
                },
            };
            let outer = self.overlays;
            self.overlays |= field.offset < end && self.overlaps(ty, field);
            self.fill(value, field.ty, at + field.offset as usize)?;
            (self.overlays, end) = (outer, self.end_of(field).max(end));
        }
        Ok(())
    }

    #[inline]
    fn end_of(&self, field: &Field) -> u32 {
        field.offset + self.schemas.get(field.ty).size.unwrap_or(0)
    }

    /// Whether the field shares bytes with another, as those of a union do.
    #[cold]
    fn overlaps(&self, ty: &Type, own: &Field) -> bool {
        let meets = |other: &&Field| other.offset < self.end_of(own) && own.offset < self.end_of(other);
        ty.fields().iter().filter(meets).count() > 1
    }
}

/// The elements of an array that must have so many.
pub(super) fn elements_of<'d>(
    node: Node<'d>,
    what: &str,
    length: u32,
) -> Checked<impl Iterator<Item = Node<'d>> + use<'d>> {
    let elements = node.elements(what)?;
    match elements.clone().count() {
        count if count == length as usize => Ok(elements),
        count => Err(node.expected(&format!("{length} elements"), &count.to_string())),
    }
}
