//! The shapes of types, as a host describes them.
//!
//! Invariant: every `TypeId` in the table is in range. A type with a size reaches only types with a size, which lie
//! within it and never lead back to it. So a walk over the bytes of such a value stays inside them, and ends.

use rustc_hash::FxHashMap;

use super::Fault;
use crate::components::{ComponentType, Layout};

/// The most levels that a value with a size has. Walks over it recurse.
const MAX_NESTING: u32 = 64;

/// A type's position in its [`Schemas`].
pub type TypeId = u32;

/// A value that has no parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs, reason = "the numbers are Rust's own")]
pub enum Scalar {
    /// One byte, 0 or 1.
    Bool,
    /// One UTF-16 unit.
    Char,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
    /// A handle, or zero for none.
    Entity,
    /// .NET's `Guid`: a `u32`, two `u16` and eight bytes.
    Guid,
    /// .NET's `decimal`: `u32` flags with the scale and the sign, the high `u32`, and the low `u64`.
    Decimal,
    /// .NET's `TimeSpan`: an `i64` of 100 ns ticks.
    TimeSpan,
    /// .NET's `DateTime`: a `u64` of ticks since the year 1, with its kind in the top two bits.
    DateTime,
}

impl Scalar {
    /// Every scalar.
    pub const ALL: [Self; 17] = {
        use Scalar::*;
        [Bool, Char, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, Entity, Guid, Decimal, TimeSpan, DateTime]
    };

    /// Its bytes in memory.
    pub const fn size(self) -> u32 {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::Char | Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 | Self::Entity | Self::TimeSpan | Self::DateTime => 8,
            Self::Guid | Self::Decimal => 16,
        }
    }

    /// Whether it is one of `I8` to `U64`.
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::I8 | Self::U8 | Self::I16 | Self::U16 | Self::I32 | Self::U32 | Self::I64 | Self::U64)
    }
}

/// One field of a struct or an object.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Field {
    /// Its name in files.
    pub name: String,
    /// Names that it had before.
    pub formerly: Vec<String>,
    /// Its type.
    pub ty: TypeId,
    /// Where it starts in a value that has a size. Otherwise unused.
    pub offset: u32,
}

/// What a type is made of.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Kind {
    /// One scalar.
    Scalar(Scalar),
    /// An integer, and the names of some of its values. A `u64` is given by its bits.
    Enum(Scalar, Vec<(String, i64)>),
    /// Fields. With none, it is a tag.
    Struct(Vec<Field>),
    /// Fields behind a reference, which may be null.
    Object(Vec<Field>),
    /// A value or none. With a size, it is a `Bool` at offset 0 and the value at the offset given.
    Nullable(TypeId, u32),
    /// So many elements, without gaps.
    FixedArray(TypeId, u32),
    /// UTF-16 text, or null.
    String,
    /// Any number of elements, or null.
    List(TypeId),
    /// Keys, which are strings, integers or enums, and their values; or null.
    Map(TypeId, TypeId),
    /// Something that tools cannot look into, such as a pointer.
    Opaque,
}

/// One type.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Type {
    /// Its name in files.
    pub name: String,
    /// Names that it had before.
    pub formerly: Vec<String>,
    /// What it is made of.
    pub kind: Kind,
    /// Its bytes in memory, or none if it holds references. A tag may have a size too.
    pub size: Option<u32>,
    /// With a size, the bytes of a new value. Empty stands for zeros.
    pub initial: Vec<u8>,
    /// Whether files leave it out.
    pub transient: bool,
}

/// What tools know of a component or resource type.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Binding {
    /// The name of its schema, or else whatever the host calls it.
    pub name: String,
    /// Its schema, or a text that names the type and says how to give it one.
    pub schema: Result<TypeId, String>,
}

/// The types that one host has described. It only grows, so a `TypeId` stays good.
#[derive(Clone, Debug)]
pub struct Schemas {
    types: Vec<Type>,
    bindings: FxHashMap<ComponentType, Binding>,
}

impl Default for Schemas {
    /// Knows `Disabled` and `Abstract`, which are its first two types.
    fn default() -> Self {
        let mut schemas = Self { types: Vec::new(), bindings: FxHashMap::default() };
        for (name, ty) in [("Disabled", ComponentType::DISABLED), ("Abstract", ComponentType::ABSTRACT)] {
            schemas.bindings.insert(ty, Binding { name: name.into(), schema: Ok(schemas.len()) });
            schemas.types.push(Type::new(name, Kind::Struct(Vec::new()), Some(0)));
        }
        schemas
    }
}

impl Type {
    /// A type without former names, whose new values are zero.
    pub fn new(name: impl Into<String>, kind: Kind, size: Option<u32>) -> Self {
        Self { name: name.into(), formerly: Vec::new(), kind, size, initial: Vec::new(), transient: false }
    }

    /// The fields of a struct or an object.
    #[inline]
    pub fn fields(&self) -> &[Field] {
        if let Kind::Struct(fields) | Kind::Object(fields) = &self.kind { fields } else { &[] }
    }

    /// The named values of an enum.
    pub fn enum_values(&self) -> &[(String, i64)] {
        if let Kind::Enum(_, values) = &self.kind { values } else { &[] }
    }

    /// The types that it is made of.
    pub fn parts(&self) -> impl Iterator<Item = TypeId> {
        let others = match self.kind {
            Kind::Nullable(part, _) | Kind::FixedArray(part, _) | Kind::List(part) => [Some(part), None],
            Kind::Map(key, value) => [Some(key), Some(value)],
            _ => [None, None],
        };
        self.fields().iter().map(|field| field.ty).chain(others.into_iter().flatten())
    }
}

impl Schemas {
    /// The number of types, which is the id that the next one gets.
    #[allow(clippy::len_without_is_empty, reason = "the built-in types are always there")]
    pub fn len(&self) -> u32 {
        self.types.len() as u32
    }

    /// The type with this id.
    #[inline]
    pub fn get(&self, id: TypeId) -> &Type {
        &self.types[id as usize]
    }

    /// Adds all of `types`, which may name each other by the ids that they are about to get, or none.
    pub fn define(&mut self, types: Vec<Type>) -> Result<(), Fault> {
        let first = self.len();
        self.types.extend(types);
        let mut depths = FxHashMap::default();
        let in_range = |id| self.get(id).parts().all(|part| part < self.len());
        let faulty = (first..self.len()).find(|&id| !in_range(id));
        let faulty = faulty.or_else(|| (first..self.len()).find(|&id| !self.is_sound(self.get(id))));
        let Some(faulty) = faulty.or_else(|| (first..self.len()).find(|&id| self.depth(id, 0, &mut depths).is_none()))
        else {
            return Ok(());
        };
        let name = self.get(faulty).name.clone();
        self.types.truncate(first as usize);
        Err(Fault::Unsupported(format!(
            "The schema of {name} does not fit its size, or is nested more than {MAX_NESTING} deep. \
             Check the offsets and types of its fields."
        )))
    }

    fn is_sound(&self, ty: &Type) -> bool {
        let fits = |part, offset: u32, count: u32| {
            let end = self.get(part).size.map(|size| u64::from(offset) + u64::from(size) * u64::from(count));
            ty.size.is_none_or(|size| end.is_some_and(|end| end <= size.into()))
        };
        let is_key = |key: &Kind| match key {
            Kind::Scalar(scalar) => scalar.is_integer(),
            other => matches!(other, Kind::String | Kind::Enum(..)),
        };
        (ty.initial.is_empty() || ty.size == Some(ty.initial.len() as u32))
            && match &ty.kind {
                Kind::Scalar(scalar) => ty.size == Some(scalar.size()),
                Kind::Enum(scalar, _) => scalar.is_integer() && ty.size == Some(scalar.size()),
                Kind::Struct(fields) => fields.iter().all(|field| fits(field.ty, field.offset, 1)),
                &Kind::Nullable(value, offset) => fits(value, offset, 1) && (ty.size.is_none() || offset > 0),
                &Kind::FixedArray(element, length) => fits(element, 0, length),
                &Kind::Map(key, _) => ty.size.is_none() && is_key(&self.get(key).kind),
                Kind::Object(_) | Kind::String | Kind::List(_) => ty.size.is_none(),
                Kind::Opaque => true,
            }
    }

    /// How many levels a type with a size has, unless it contains itself or has too many below `level`.
    fn depth(&self, id: TypeId, level: u32, known: &mut FxHashMap<TypeId, u32>) -> Option<u32> {
        if self.get(id).size.is_some() && level < MAX_NESTING && !known.contains_key(&id) {
            let mut parts = self.get(id).parts();
            let deepest = parts.try_fold(0, |most, part| Some(self.depth(part, level + 1, known)?.max(most)))?;
            known.insert(id, deepest + 1);
        }
        let depth = if self.get(id).size.is_some() { *known.get(&id)? } else { 0 };
        (level + depth <= MAX_NESTING).then_some(depth)
    }

    /// Says what a component or resource type is. A schema must agree with the way that the type is stored.
    pub fn bind(&mut self, ty: ComponentType, binding: Binding) -> Result<(), Fault> {
        let agrees = |schema: &Type| match ty.layout() {
            Layout::Empty => schema.size.is_some() && schema.parts().next().is_none(),
            Layout::Bytes { size, .. } => schema.size == Some(size),
            Layout::Managed | Layout::Behavior => schema.size.is_none(),
        };
        if binding.schema.as_ref().is_ok_and(|&id| !self.types.get(id as usize).is_some_and(agrees)) {
            let name = binding.name;
            return Err(Fault::Unsupported(format!(
                "The schema of {name} has another size than the type. Correct it."
            )));
        }
        self.bindings.insert(ty, binding);
        Ok(())
    }

    /// What the host has said of a component or resource type.
    pub fn binding(&self, ty: ComponentType) -> Option<&Binding> {
        self.bindings.get(&ty)
    }

    /// Every component and resource type, in no order.
    pub fn bindings(&self) -> impl Iterator<Item = (ComponentType, &Binding)> {
        self.bindings.iter().map(|(&ty, binding)| (ty, binding))
    }

    /// The schema of a component or resource type.
    pub fn of(&self, ty: ComponentType) -> Result<TypeId, Fault> {
        let unknown = || Fault::Unsupported(format!("The component type {ty} has no schema. Register it with one."));
        self.binding(ty).ok_or_else(unknown)?.schema.clone().map_err(Fault::Unsupported)
    }

    /// The schema of a component or resource type whose values can be written whole.
    pub(crate) fn whole(&self, ty: ComponentType) -> Result<TypeId, Fault> {
        let id = self.of(ty)?;
        self.check_whole(id).map(|()| id)
    }

    /// Whether files leave out a component or resource type.
    pub(crate) fn is_transient(&self, ty: ComponentType) -> bool {
        self.binding(ty).is_some_and(|binding| binding.schema.as_ref().is_ok_and(|&id| self.get(id).transient))
    }

    /// What a message calls a component or resource type.
    pub(crate) fn name_of(&self, ty: ComponentType) -> String {
        self.binding(ty).map_or_else(|| ty.to_string(), |binding| binding.name.clone())
    }

    /// The type and all that it is made of, each once.
    pub fn reachable(&self, root: TypeId) -> Vec<TypeId> {
        let (mut found, mut seen) = (vec![root], rustc_hash::FxHashSet::from_iter([root]));
        for next in 0.. {
            let Some(&id) = found.get(next) else { break };
            found.extend(self.get(id).parts().filter(|&part| seen.insert(part)));
        }
        found
    }

    /// Refuses a type that has an opaque part, whose values could not be written whole.
    pub fn check_whole(&self, id: TypeId) -> Result<(), Fault> {
        let reached = self.reachable(id);
        let Some(&opaque) = reached.iter().find(|&&part| self.get(part).kind == Kind::Opaque) else { return Ok(()) };
        // Walks back along the way by which the part was first reached, to the nearest field.
        let (mut part, mut field) = (opaque, None);
        while part != id && field.is_none() {
            let leads_there = |&&owner: &&TypeId| self.get(owner).parts().any(|other| other == part);
            let owner = *reached.iter().find(leads_there).expect("the part was reached");
            field = self.get(owner).fields().iter().find(|field| field.ty == part).map(|field| (owner, field));
            part = owner;
        }
        let (name, opaque) = (&self.get(id).name, &self.get(opaque).name);
        Err(Fault::Unsupported(match field {
            Some((owner, field)) => format!(
                "{name} cannot be saved: the {opaque} in {}.{} is opaque. Mark the field [NonSerialized], \
                 or the type [Reflect(Transient = true)].",
                self.get(owner).name,
                field.name
            ),
            None => format!(
                "{name} cannot be saved: {opaque} is opaque. Keep the data in a type of your own, \
                 or leave it out with [assembly: Reflect(typeof(...), Transient = true)]."
            ),
        }))
    }
}

#[cfg(test)]
mod tests;
