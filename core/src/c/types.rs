//! Registering, finding and configuring component types and string tags.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::{Context, Handle, Id, Refusal, Result};
use crate::components::{ComponentId, ComponentType, Layout};
use crate::tooling::{Binding, Kind, Scalar, Schemas, Type, TypeId};

const MAX_SIZE: usize = 1 << 24;
const MAX_ALIGN: usize = 4096;
/// The alignment of a lender's columns.
const LENT_ALIGN: usize = 8;

/// The type that has this name and layout in every world. A host numbers its types upwards, so C's go down.
fn type_named(name: &str, layout: Layout) -> crate::Result<ComponentType> {
    static NUMBERS: LazyLock<Mutex<HashMap<Box<str>, u32>>> = LazyLock::new(Mutex::default);
    let mut numbers = NUMBERS.lock().unwrap_or_else(PoisonError::into_inner);
    let number = numbers.get(name).copied().unwrap_or(u32::MAX - numbers.len() as u32);
    ComponentType::of_host(number, layout, false).inspect(|_| _ = numbers.insert(name.into(), number))
}

/// Refuses a blank name.
pub(super) fn check_name(name: &str) -> Result<()> {
    if name.trim().is_empty() { Err(Refusal::argument("the name is blank; give it a text")) } else { Ok(()) }
}

impl Handle {
    /// Registers a type, or finds it if the world is lent. `describe` lists the types of a schema, the outermost last,
    /// given the id that the first will get.
    pub fn register(
        self,
        name: &str,
        size: usize,
        align: usize,
        describe: Option<impl FnOnce(u32) -> Result<Vec<Type>>>,
    ) -> Result<Id> {
        check_name(name)?;
        let lent = self.lender()?.is_some();
        let most = if lent { LENT_ALIGN } else { MAX_ALIGN };
        if size > MAX_SIZE || (size > 0 && !(align.is_power_of_two() && align <= most && size.is_multiple_of(align))) {
            return Err(Refusal::argument(format!(
                "{name} cannot have {size} bytes aligned to {align}; pass its sizeof, which is at most {MAX_SIZE}, \
                 and its alignof, which in this world is at most {most}"
            )));
        }
        if lent { self.find(name, size) } else { self.read(|context| context.register(name, size, align, describe)) }
    }

    /// The type with this name and size.
    pub fn find(self, name: &str, size: usize) -> Result<Id> {
        let missing = || Refusal::Unknown(format!("no component is called {name:?}; register it first"));
        let known = self.slot().entry(self)?.kept.catalog.named(name).map(|(ty, _)| ty);
        let ty = known.map_or_else(|| self.lender()?.ok_or_else(missing)?.component(name), Ok)?;
        let mut slot = self.slot();
        let catalog = &mut slot.entry(self)?.kept.catalog;
        if known.is_none() {
            let size = if let Layout::Bytes { size, .. } = ty.layout() { size as usize } else { 0 };
            catalog.add(ty, name, size, 1);
        }
        catalog.known(ty).expect("the type has been added").check_size(size).map(|()| ComponentId::plain(ty).into())
    }

    /// The string tag with this text.
    pub fn tag(self, text: &str) -> Result<Id> {
        check_name(text)?;
        let lent = self.lender()?.map(|lender| lender.tag(text)).transpose()?;
        self.read(|context| {
            let key = lent.unwrap_or_else(|| context.world.tags.intern(&Vec::from_iter(text.encode_utf16())));
            context.kept.catalog.tags.insert(key);
            Ok(ComponentId { ty: ComponentType::TAG, key }.into())
        })
    }
}

/// The offset of each entity in a value.
fn entity_fields(schemas: &Schemas, id: TypeId) -> Vec<u32> {
    match schemas.get(id).kind {
        Kind::Scalar(Scalar::Entity) => vec![0],
        Kind::FixedArray(element, length) => {
            let (inner, size) = (entity_fields(schemas, element), schemas.get(element).size.unwrap_or(0));
            inner.into_iter().flat_map(|offset| (0..length).map(move |n| n * size + offset)).collect()
        }
        _ => {
            let fields = schemas.get(id).fields().iter();
            fields.flat_map(|field| entity_fields(schemas, field.ty).into_iter().map(|at| field.offset + at)).collect()
        }
    }
}

impl Context<'_> {
    fn register(
        &mut self,
        name: &str,
        size: usize,
        align: usize,
        describe: Option<impl FnOnce(u32) -> Result<Vec<Type>>>,
    ) -> Result<Id> {
        let (catalog, align) = (&mut self.kept.catalog, if size == 0 { 1 } else { align });
        let named = catalog.named(name);
        if let Some((ty, known)) = named {
            known.check_size(size)?;
            if align > known.align {
                let text = format!("{name} is aligned to {}, not {align}; give this type another name", known.align);
                return Err(Refusal::Size(text).into());
            }
            if describe.is_none() || catalog.schemas.of(ty).is_ok() {
                return Ok(ComponentId::plain(ty).into());
            }
        }
        let known = named.map(|(ty, _)| ty);
        let schemas = Arc::make_mut(&mut catalog.schemas);
        let tag = (size == 0).then(|| vec![Type::new(name, Kind::Struct(Vec::new()), Some(0))]);
        let schema = match describe.map(|describe| describe(schemas.len())).transpose()?.or(tag) {
            Some(types) => {
                schemas.define(types).map_err(|fault| Refusal::argument(fault.to_string()))?;
                Ok(schemas.len() - 1)
            }
            None => Err(format!("{name} has no schema. Pass one to ferrecs_component.")),
        };
        let layout = if size == 0 { Layout::Empty } else { Layout::Bytes { size: size as u32, align: align as u32 } };
        let ty = known.map_or_else(|| type_named(name, layout), Ok)?;
        let fields = schema.as_ref().map_or(Vec::new(), |&id| entity_fields(schemas, id));
        schemas.bind(ty, Binding { name: name.into(), schema })?;
        self.world.storage.set_entity_fields(ty, fields.into());
        catalog.add(ty, name, size, align);
        Ok(ComponentId::plain(ty).into())
    }

    /// The name of a component's type, or the text of a tag.
    pub fn id_name(&self, id: Id) -> Result<String> {
        let (id, known) = self.kept.catalog.resolve(id)?;
        let text = (id.ty == ComponentType::TAG).then(|| String::from_utf16_lossy(self.world.tags.text(id.key)));
        Ok(text.unwrap_or_else(|| known.name.to_string()))
    }

    /// Keeps the type out of archetypes.
    pub fn make_sparse(&mut self, id: Id) -> Result<()> {
        self.check_own("make a type sparse")?;
        Ok(self.world.make_type_sparse(self.kept.catalog.plain(id)?.0)?)
    }

    /// Makes instances read the type from their base.
    pub fn share(&mut self, id: Id) -> Result<()> {
        self.check_own("share a type")?;
        Ok(self.world.share_type(self.kept.catalog.plain(id)?.0)?)
    }

    /// Says how the type's relations behave.
    pub fn configure_relation(&mut self, id: Id, cleanup: crate::Cleanup, exclusive: bool) -> Result<()> {
        self.check_own("configure a relation")?;
        Ok(self.world.configure_type(self.kept.catalog.plain(id)?.0, cleanup, exclusive)?)
    }
}
