//! The component and resource types that a file names.

use std::collections::HashMap;

use super::lookup;
use super::parser::{Checked, Token};
use super::patterns::is_flat;
use crate::components::{ComponentType, Layout};
use crate::tooling::wire::NULL;
use crate::tooling::{Binding, Fault, Kind, Schemas, TypeId};
use crate::world::World;

/// How many names are found without hashing. Most files have few types.
const UNHASHED: usize = 8;

/// A type that can be loaded.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub ty: ComponentType,
    pub schema: TypeId,
    /// Counts the types of one file, from 0.
    pub number: usize,
    pub hosted: bool,
    pub is_flat: bool,
}

impl Known {
    pub fn is_tag(self, schemas: &Schemas) -> bool {
        self.ty.layout() == Layout::Empty || matches!(schemas.get(self.schema).size, Some(0))
    }

    #[inline]
    pub fn is_null(self, schemas: &Schemas, wire: &[u8]) -> bool {
        match schemas.get(self.schema).kind {
            Kind::Object(_) | Kind::Nullable(..) => wire.first() == Some(&0),
            Kind::String | Kind::List(_) | Kind::Map(..) => wire == NULL.to_le_bytes(),
            _ => false,
        }
    }
}

pub(super) struct Types<'s, 't> {
    world: &'s World,
    schemas: &'s Schemas,
    candidates: Vec<(ComponentType, &'s Binding)>,
    numbers: HashMap<ComponentType, usize>,
    first: Vec<(&'t str, Option<Known>)>,
    others: HashMap<&'t str, Option<Known>>,
}

impl<'s, 't> Types<'s, 't> {
    pub fn new(world: &'s World, schemas: &'s Schemas) -> Self {
        let mut candidates: Vec<_> = schemas.bindings().filter(|&(ty, _)| !schemas.is_transient(ty)).collect();
        candidates.sort_unstable_by_key(|(ty, _)| *ty);
        Self { world, schemas, candidates, numbers: HashMap::new(), first: Vec::new(), others: HashMap::new() }
    }

    /// The type with this name, if there is one. One that will be `stored` on an entity needs an aspect.
    #[inline]
    pub fn find(&mut self, name: Token<'t>, stored: bool) -> Checked<Option<Known>> {
        let known = match self.first.iter().find(|(raw, _)| *raw == name.raw) {
            Some(&(_, known)) => known,
            None => self.find_other(name)?,
        };
        if let Some(known) = known.filter(|_| stored) {
            self.world.storage.types.check_owned(known.ty).map_err(Fault::from)?;
        }
        Ok(known)
    }

    fn find_other(&mut self, name: Token<'t>) -> Checked<Option<Known>> {
        if let Some(&known) = self.others.get(name.raw) {
            return Ok(known);
        }
        let schemas = self.schemas;
        let found = lookup::find(name, &self.candidates, |(_, binding)| {
            (&binding.name, binding.schema.as_ref().map_or(&[], |&id| &schemas.get(id).formerly))
        })?;
        let known = found.map(|position| self.admit(self.candidates[position].0)).transpose()?;
        if self.first.len() < UNHASHED {
            self.first.push((name.raw, known));
        } else {
            self.others.insert(name.raw, known);
        }
        Ok(known)
    }

    fn admit(&mut self, ty: ComponentType) -> Result<Known, Fault> {
        let (schema, next, hosted) = (self.schemas.whole(ty)?, self.numbers.len(), ty.layout().is_managed());
        let (number, is_flat) = (*self.numbers.entry(ty).or_insert(next), is_flat(self.schemas, schema));
        Ok(Known { ty, schema, number, hosted, is_flat })
    }
}
