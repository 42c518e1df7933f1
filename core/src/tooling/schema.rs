//! The shapes of types, as a host describes them.
//!
//! Invariant: every `TypeId` in the table is in range. A type with a size reaches only types with a size, which lie
//! within it and never lead back to it. So a walk over the bytes of such a value stays inside them, and ends.
//! Any other type leads back to itself only through a reference.

mod types;

use rustc_hash::{FxHashMap, FxHashSet};
pub use types::{Field, Kind, Scalar, Type, TypeId};

use super::Fault;
use crate::components::{ComponentType, Layout};

/// The most levels that a value has, down to its references. Walks over it recurse.
const MAX_NESTING: u32 = 64;
/// The most dimensions of an array.
const MAX_RANK: u32 = 32;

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
    subtypes: FxHashMap<TypeId, Vec<TypeId>>,
    retired: FxHashSet<TypeId>,
}

impl Default for Schemas {
    /// Knows `Disabled` and `Abstract`, which are its first two types.
    fn default() -> Self {
        let (bindings, subtypes, retired) = Default::default();
        let mut schemas = Self { types: Vec::new(), bindings, subtypes, retired };
        for (name, ty) in [("Disabled", ComponentType::DISABLED), ("Abstract", ComponentType::ABSTRACT)] {
            schemas.bindings.insert(ty, Binding { name: name.into(), schema: Ok(schemas.len()) });
            schemas.types.push(Type::new(name, Kind::Struct(Vec::new()), Some(0)));
        }
        schemas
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
        let in_range = |id| {
            let (ty, is_known) = (self.get(id), |inner| inner < self.len());
            let others = ty.migrations.iter().map(|old| old.1).chain(ty.private_fields.iter().map(|field| field.ty));
            ty.inner_types().chain(others).all(is_known)
        };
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
        let fits = |inner, offset: u32, count: u32| {
            let end = self.get(inner).size.map(|size| u64::from(offset) + u64::from(size) * u64::from(count));
            ty.size.is_none_or(|size| end.is_some_and(|end| end <= size.into()))
        };
        let migrates = |&(version, old): &(u32, TypeId)| {
            (1..ty.version).contains(&version) && self.get(old).kind.has_fields() && self.get(old).migrations.is_empty()
        };
        (ty.initial.is_empty() || ty.size == Some(ty.initial.len() as u32))
            && (ty.version == 1 || ty.version > 1 && ty.kind.has_fields())
            && ty.migrations.iter().all(migrates)
            && ty.private_fields.iter().all(|field| ty.size.is_some() && fits(field.ty, field.offset, 1))
            && match &ty.kind {
                Kind::Scalar(scalar) => ty.size == Some(scalar.size()),
                Kind::Enum(scalar, _) => scalar.is_integer() && ty.size == Some(scalar.size()),
                Kind::Struct(fields) => fields.iter().all(|field| fits(field.ty, field.offset, 1)),
                &Kind::Nullable(value, offset) => fits(value, offset, 1) && (ty.size.is_none() || offset > 0),
                &Kind::FixedArray(element, length) => fits(element, 0, length),
                &Kind::Array(_, rank) => ty.size.is_none() && (1..=MAX_RANK).contains(&rank),
                &Kind::Surrogate { value, .. } => {
                    ty.size.is_none() && !matches!(self.get(value).kind, Kind::Surrogate { .. })
                }
                Kind::Object(_) | Kind::String | Kind::List(_) | Kind::Map(..) | Kind::Abstract => ty.size.is_none(),
                Kind::Opaque => true,
            }
    }

    /// How many levels a type has down to its references, unless it contains itself or has too many below `level`.
    fn depth(&self, id: TypeId, level: u32, known: &mut FxHashMap<TypeId, u32>) -> Option<u32> {
        let (ty, is_inline) = (self.get(id), !self.get(id).kind.is_reference());
        if is_inline && level < MAX_NESTING && !known.contains_key(&id) {
            let mut inner_types = ty.inner_types().chain(ty.private_fields.iter().map(|field| field.ty));
            let deepest =
                inner_types.try_fold(0, |most, inner| Some(self.depth(inner, level + 1, known)?.max(most)))?;
            known.insert(id, deepest + 1);
        }
        let depth = if is_inline { *known.get(&id)? } else { 0 };
        (level + depth <= MAX_NESTING).then_some(depth)
    }

    /// Says what a component or resource type is. A schema must agree with the way that the type is stored.
    pub fn bind(&mut self, ty: ComponentType, binding: Binding) -> Result<(), Fault> {
        let is_surrogate = |id| matches!(self.get(id).kind, Kind::Surrogate { .. });
        let agrees = |id, schema: &Type| match ty.layout() {
            Layout::Empty => schema.size.is_some() && schema.inner_types().next().is_none(),
            Layout::Bytes { size, .. } => {
                schema.size.map_or_else(|| self.reachable(id).into_iter().any(is_surrogate), |own| own == size)
            }
            Layout::Managed | Layout::Behavior => schema.size.is_none(),
        };
        if binding.schema.as_ref().is_ok_and(|&id| !self.types.get(id as usize).is_some_and(|own| agrees(id, own))) {
            let name = binding.name;
            return Err(Fault::Unsupported(format!(
                "The schema of {name} has another size than the type. Correct it."
            )));
        }
        self.bindings.insert(ty, binding);
        Ok(())
    }

    /// Lets a reference of the type `base` lead to an object of the type `subtype`.
    pub fn add_subtype(&mut self, base: TypeId, subtype: TypeId) -> Result<(), Fault> {
        let is_object = |id| !matches!(self.get(id).kind, Kind::Abstract | Kind::Nullable(..));
        if base.max(subtype) >= self.len() || !self.get(base).kind.is_reference() || !is_object(subtype) {
            return Err(Fault::Unsupported("Only a type of objects can be the subtype of a reference.".into()));
        }
        let known = self.subtypes.entry(base).or_default();
        known.extend((!known.contains(&subtype)).then_some(subtype));
        Ok(())
    }

    /// The exact types of the objects that a reference may lead to, its own among them unless that is abstract.
    pub fn subtypes(&self, base: TypeId) -> impl Iterator<Item = TypeId> {
        let others = self.subtypes.get(&base).into_iter().flatten().copied();
        let own = (self.get(base).kind != Kind::Abstract).then_some(base);
        own.into_iter().chain(others.filter(|subtype| !self.retired.contains(subtype)))
    }

    /// The subtypes that files can name: those that are not transient, and whose name no later plug-in has taken.
    pub(crate) fn named_subtypes(&self, base: TypeId) -> Vec<TypeId> {
        let mut ids: Vec<_> = self.subtypes(base).filter(|&id| !self.get(id).transient).collect();
        keep_best(&mut ids, |&id| (&self.get(id).name, self.get(id).plug_in));
        ids
    }

    /// The component and resource types that files can name in a world. Of several with one name, one that the
    /// world `knows` comes first, and then that of the latest plug-in.
    pub(crate) fn named(&self, knows: impl Fn(ComponentType) -> bool) -> Vec<(ComponentType, &Binding)> {
        let mut all: Vec<_> = self.bindings().filter(|&(ty, _)| !self.is_transient(ty)).collect();
        all.sort_unstable_by_key(|(ty, _)| *ty);
        let plug_in = |binding: &Binding| binding.schema.as_ref().map_or(0, |&id| self.get(id).plug_in);
        keep_best(&mut all, |&(ty, binding)| (&binding.name, (knows(ty), plug_in(binding))));
        all
    }

    /// Stops names in files from meaning a type whose code is being unloaded, so that its successor can have its name.
    pub fn retire(&mut self, id: TypeId) {
        self.retired.insert(id);
    }

    /// What the host has said of a component or resource type.
    pub fn binding(&self, ty: ComponentType) -> Option<&Binding> {
        self.bindings.get(&ty)
    }

    /// Every component and resource type that is not retired, in no order.
    pub fn bindings(&self) -> impl Iterator<Item = (ComponentType, &Binding)> {
        let all = self.bindings.iter().map(|(&ty, binding)| (ty, binding));
        all.filter(|(_, binding)| !binding.schema.as_ref().is_ok_and(|id| self.retired.contains(id)))
    }

    /// Refuses to save a type whose name a load could take for another's. A load tells apart the types of different
    /// plug-ins, unless the file has both.
    pub(crate) fn check_name(&self, ty: ComponentType, is_saved: impl Fn(ComponentType) -> bool) -> Result<(), Fault> {
        let own = self.get(self.of(ty)?);
        let is_rival = |(other, binding): (_, &Binding)| {
            let is_near = |&id: &TypeId| self.get(id).plug_in == own.plug_in || is_saved(other);
            other != ty && binding.name == own.name && binding.schema.as_ref().ok().is_none_or(is_near)
        };
        if self.bindings().any(is_rival) { Err(Fault::ambiguous(&own.name)) } else { Ok(()) }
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

    /// The type and all that it is made of, each once, without their subtypes.
    pub fn reachable(&self, root: TypeId) -> Vec<TypeId> {
        let (mut found, mut seen) = (vec![root], FxHashSet::from_iter([root]));
        for next in 0.. {
            let Some(&id) = found.get(next) else { break };
            found.extend(self.get(id).inner_types().filter(|&inner| seen.insert(inner)));
        }
        found
    }

    /// Refuses a type that has an opaque part, whose values could not be written whole.
    pub fn check_whole(&self, id: TypeId) -> Result<(), Fault> {
        let reached = self.reachable(id);
        let Some(&opaque) = reached.iter().find(|&&inner| self.get(inner).kind == Kind::Opaque) else { return Ok(()) };
        // Walks back along the way by which the part was first reached, to the nearest field.
        let (mut inner, mut field) = (opaque, None);
        while inner != id && field.is_none() {
            let leads_there = |&&owner: &&TypeId| self.get(owner).inner_types().any(|other| other == inner);
            let owner = *reached.iter().find(leads_there).expect("the type was reached");
            field = self.get(owner).fields().iter().find(|field| field.ty == inner).map(|field| (owner, field));
            inner = owner;
        }
        let (name, opaque) = (&self.get(id).name, &self.get(opaque).name);
        Err(Fault::Unsupported(match field {
            Some((owner, field)) => format!(
                "{name} cannot be saved: the {opaque} in {}.{} is opaque. Register a surrogate for it, \
                 mark the field [NonSerialized], or the type [Reflect(Transient = true)].",
                self.get(owner).name,
                field.name
            ),
            None => format!(
                "{name} cannot be saved: {opaque} is opaque. Register a surrogate for it, \
                 or leave it out with [assembly: Reflect(typeof(...), Transient = true)]."
            ),
        }))
    }
}

/// Of the items with one name, keeps those of the highest rank.
fn keep_best<'n, T, R: Ord + Copy>(items: &mut Vec<T>, describe: impl Fn(&T) -> (&'n String, R)) {
    let mut best = FxHashMap::default();
    for (name, rank) in items.iter().map(&describe) {
        best.entry(name).and_modify(|best: &mut R| *best = rank.max(*best)).or_insert(rank);
    }
    items.retain(|item| best[describe(item).0] == describe(item).1);
}

#[cfg(test)]
mod tests;
