//! The component types and string tags that C has named in one world, and the ids that it holds for them.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::resources::Resources;
use super::{Context, Handle, Refusal, Result};
use crate::components::{ComponentId, ComponentType, Key, Layout};
use crate::error::Error;
use crate::tooling::{Binding, Kind, Schemas, Type};

/// The types that C numbers from 1. Every other type has the core's number, which is higher.
const BUILT_IN: [(ComponentType, &str); 4] = [
    (ComponentType::DISABLED, "Disabled"),
    (ComponentType::ABSTRACT, "Abstract"),
    (ComponentType::BASE, "IsA"),
    (ComponentType::TAG, "a tag"),
];
/// The key with which C asks for any target.
const ANY_TARGET: u64 = 1;
const MAX_SIZE: usize = 1 << 24;
const MAX_ALIGN: usize = 4096;
/// The alignment of a lender's columns.
const LENT_ALIGN: usize = 8;

/// A component as C holds it, which may be any bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Id {
    /// The type's number.
    pub ty: u64,
    /// Zero, a relation's target, a wildcard or a tag's number.
    pub key: u64,
}

impl From<ComponentId> for Id {
    fn from(id: ComponentId) -> Self {
        let ty = BUILT_IN.iter().position(|&(ty, _)| ty == id.ty).map_or(id.ty.index(), |position| position + 1);
        Self { ty: ty as u64, key: id.key.0 }
    }
}

pub(super) struct Known {
    pub name: Box<str>,
    pub size: usize,
    pub align: usize,
}

/// All that tools need of a C world beside its core.
pub(super) struct Catalog {
    known: FxHashMap<ComponentType, Known>,
    by_name: HashMap<Box<str>, ComponentType>,
    tags: HashMap<Arc<[u16]>, Key>,
    pub tag_texts: FxHashMap<Key, Arc<[u16]>>,
    pub schemas: Arc<Schemas>,
    pub resources: Resources,
}

impl Default for Catalog {
    fn default() -> Self {
        let known = BUILT_IN.iter().map(|&(ty, name)| (ty, Known { name: name.into(), size: 0, align: 1 })).collect();
        let by_name = BUILT_IN[..2].iter().map(|&(ty, name)| (name.into(), ty)).collect();
        let (tags, tag_texts, schemas, resources) = Default::default();
        Self { known, by_name, tags, tag_texts, schemas, resources }
    }
}

impl Known {
    #[inline]
    pub fn check_size(&self, size: usize) -> Result<()> {
        if size == self.size { Ok(()) } else { Err(self.wrong_size(size)) }
    }

    #[cold]
    fn wrong_size(&self, size: usize) -> Box<Refusal> {
        Refusal::Size(format!("{} has {} bytes, not {size}; pass that type and its size", self.name, self.size)).into()
    }
}

impl Catalog {
    /// The component that an id stands for. It may be a wildcard, or the relation to a base.
    #[inline]
    pub fn resolve(&self, id: Id) -> Result<(ComponentId, &Known)> {
        let built_in = BUILT_IN.get((id.ty as usize).wrapping_sub(1)).map(|&(ty, _)| ty);
        let ty = built_in.or(u16::try_from(id.ty).ok().map(ComponentType).filter(|ty| !ty.is_universal()));
        let key = if id.key == ANY_TARGET { Key::ANY_RELATION } else { Key(id.key) };
        let is_relation = id.key == ANY_TARGET || key.target().is_some();
        let fits = |ty: &ComponentType| match *ty {
            ComponentType::TAG => self.tag_texts.contains_key(&key),
            ComponentType::BASE => is_relation,
            ComponentType::DISABLED | ComponentType::ABSTRACT => id.key == 0,
            _ => id.key == 0 || is_relation,
        };
        ty.filter(fits).and_then(|ty| Some((ComponentId { ty, key }, self.known.get(&ty)?))).ok_or_else(unknown_id)
    }

    /// A component that can be stored, removed and observed like any other.
    #[inline]
    pub fn ordinary(&self, id: Id) -> Result<(ComponentId, &Known)> {
        let resolved = self.resolve(id)?;
        if resolved.0.ty == ComponentType::BASE {
            return Err(Refusal::argument("FERRECS_IS_A is only for filters and ferrecs_has; use ferrecs_set_base"));
        }
        Ok(resolved)
    }

    /// A type that has no key.
    pub fn plain(&self, id: Id) -> Result<(ComponentType, &Known)> {
        let (id, known) = self.ordinary(id)?;
        if id.key != Key::PLAIN {
            return Err(Refusal::argument("the id is a pair or a tag; pass that of a plain component"));
        }
        Ok((id.ty, known))
    }

    /// Whether C has an id for a stored component.
    pub fn shows(&self, id: ComponentId) -> bool {
        self.ordinary(id.into()).is_ok()
    }

    pub fn known(&self, ty: ComponentType) -> Option<&Known> {
        self.known.get(&ty)
    }

    /// The key of a tag in a world that C owns.
    pub fn intern_tag(&mut self, text: &[u16]) -> Key {
        self.tags.get(text).copied().unwrap_or_else(|| self.add_tag(text, Key::link(self.tags.len() as u32 + 1)))
    }

    fn add_tag(&mut self, text: &[u16], key: Key) -> Key {
        let text = Arc::<[u16]>::from(text);
        self.tag_texts.insert(key, Arc::clone(&text));
        self.tags.insert(text, key);
        key
    }

    fn add(&mut self, ty: ComponentType, name: &str, size: usize, align: usize) {
        self.known.entry(ty).or_insert_with(|| Known { name: name.into(), size, align });
        self.by_name.insert(name.into(), ty);
    }

    /// The core does not know what a host calls its types.
    #[cold]
    pub fn name_host_type(&self, mut refusal: Box<Refusal>) -> Box<Refusal> {
        if let Refusal::World(error, text) = &mut *refusal {
            let ty = match *error {
                Error::Duplicate(_, id) | Error::Missing(_, id) => id.ty,
                Error::Wildcard(id) | Error::ForeignTarget(id) | Error::Overlap(id) => id.ty,
                Error::Unowned(ty) | Error::WrongAspect(ty) | Error::InUse(ty) => ty,
                _ => return refusal,
            };
            self.known(ty).into_iter().for_each(|known| *text = text.replace(&ty.to_string(), &known.name));
        }
        refusal
    }
}

/// The type that has this name and layout in every world. C# numbers its types upwards, so C's go down.
fn type_named(name: &str, layout: Layout) -> crate::Result<ComponentType> {
    static NUMBERS: LazyLock<Mutex<HashMap<Box<str>, u32>>> = LazyLock::new(Mutex::default);
    let mut numbers = NUMBERS.lock().unwrap_or_else(PoisonError::into_inner);
    let number = numbers.get(name).copied().unwrap_or(u32::MAX - numbers.len() as u32);
    ComponentType::of_host(number, layout).inspect(|_| _ = numbers.insert(name.into(), number))
}

#[cold]
fn unknown_id() -> Box<Refusal> {
    let text = "the id is zero, malformed or unknown to this world; get one from ferrecs_component or ferrecs_tag";
    Refusal::Unknown(text.into()).into()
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
        let known = self.slot().entry(self)?.kept.catalog.by_name.get(name).copied();
        let ty = known.map_or_else(|| self.lender()?.ok_or_else(missing)?.component(name), Ok)?;
        let mut slot = self.slot();
        let catalog = &mut slot.entry(self)?.kept.catalog;
        if known.is_none() {
            let size = if let Layout::Bytes { size, .. } = ty.layout() { size as usize } else { 0 };
            catalog.add(ty, name, size, 1);
        }
        catalog.known[&ty].check_size(size).map(|()| ComponentId::plain(ty).into())
    }

    /// The string tag with this text.
    pub fn tag(self, text: &str) -> Result<Id> {
        check_name(text)?;
        let (lent, units) = (self.lender()?.map(|lender| lender.tag(text)).transpose()?, utf16(text));
        let mut slot = self.slot();
        let catalog = &mut slot.entry(self)?.kept.catalog;
        let key = if let Some(key) = lent { catalog.add_tag(&units, key) } else { catalog.intern_tag(&units) };
        Ok(ComponentId { ty: ComponentType::TAG, key }.into())
    }
}

fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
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
        let known = catalog.by_name.get(name).copied();
        if let Some(ty) = known {
            let known = &catalog.known[&ty];
            known.check_size(size)?;
            if align > known.align {
                let text = format!("{name} is aligned to {}, not {align}; give this type another name", known.align);
                return Err(Refusal::Size(text).into());
            }
            if describe.is_none() || catalog.schemas.of(ty).is_ok() {
                return Ok(ComponentId::plain(ty).into());
            }
        }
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
        schemas.bind(ty, Binding { name: name.into(), schema })?;
        catalog.add(ty, name, size, align);
        Ok(ComponentId::plain(ty).into())
    }

    /// The name of a component's type, or the text of a tag.
    pub fn id_name(&self, id: Id) -> Result<String> {
        let (id, known) = self.kept.catalog.resolve(id)?;
        let text = self.kept.catalog.tag_texts.get(&id.key);
        Ok(text.map_or_else(|| known.name.to_string(), |text| String::from_utf16_lossy(text)))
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
