//! The component and resource types that a file names.

use std::collections::HashMap;

use super::document::Node;
use super::lookup;
use super::problems::{Checked, Warnings};
use crate::components::{ComponentType, Layout};
use crate::tooling::{Binding, Fault, Schemas, TypeId};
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
    /// Whether only the host can make its values.
    pub hosted: bool,
}

impl Known {
    pub fn is_tag(self, schemas: &Schemas) -> bool {
        self.ty.layout() == Layout::Empty || matches!(schemas.get(self.schema).size, Some(0))
    }
}

pub(super) struct Types<'a, 'd> {
    world: &'a World,
    schemas: &'a Schemas,
    candidates: Vec<(ComponentType, &'a Binding)>,
    numbers: HashMap<ComponentType, usize>,
    first: Vec<(&'d str, Option<Known>)>,
    others: HashMap<&'d str, Option<Known>>,
}

impl<'a, 'd> Types<'a, 'd> {
    pub fn new(world: &'a World, schemas: &'a Schemas) -> Self {
        let candidates = schemas.named(|ty| world.storage.types.get(ty).stored);
        Self { world, schemas, candidates, numbers: HashMap::new(), first: Vec::new(), others: HashMap::new() }
    }

    /// The type with this name, if there is one. One that will be `stored` on an entity needs an aspect.
    #[inline]
    pub fn find(&mut self, name: Node<'d>, stored: bool) -> Checked<Option<Known>> {
        let written = name.raw();
        let known = match self.first.iter().find(|(raw, _)| *raw == written) {
            Some(&(_, known)) => known,
            None => self.find_other(name)?,
        };
        if let Some(known) = known.filter(|_| stored) {
            self.world.storage.types.check_owned(known.ty).map_err(Fault::from)?;
        }
        Ok(known)
    }

    /// Skips or refuses a name that `find` does not know.
    pub fn skip(&self, name: Node, warnings: &mut Warnings) -> Checked {
        warnings.skip(name, format!("No known type is named {}", name.shown()), || {
            let nearest = lookup::nearest(name, self.candidates.iter().map(|(_, binding)| &*binding.name));
            format!("{nearest}Mark the type [Reflect] or, if it was renamed, give it that former name.")
        })
    }

    fn find_other(&mut self, name: Node<'d>) -> Checked<Option<Known>> {
        if let Some(&known) = self.others.get(name.raw()) {
            return Ok(known);
        }
        let schemas = self.schemas;
        let found = lookup::find((name, &name.name()?), &self.candidates, |(_, binding)| {
            (&binding.name, binding.schema.as_ref().map_or(&[], |&id| &schemas.get(id).formerly))
        })?;
        let known = found.map(|position| self.admit(self.candidates[position].0)).transpose()?;
        if self.first.len() < UNHASHED {
            self.first.push((name.raw(), known));
        } else {
            self.others.insert(name.raw(), known);
        }
        Ok(known)
    }

    fn admit(&mut self, ty: ComponentType) -> Result<Known, Fault> {
        let (schema, next) = (self.schemas.whole(ty)?, self.numbers.len());
        let (number, hosted) = (*self.numbers.entry(ty).or_insert(next), self.schemas.get(schema).size.is_none());
        Ok(Known { ty, schema, number, hosted })
    }
}
