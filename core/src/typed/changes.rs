//! Typed values, turned into the items of a change.

use crate::commands::{Command, Encoder, Items, Op, mode};
use crate::components::{Component, ComponentId, ComponentType, Item, Key};
use crate::error::{Error, Result};
use crate::storage::{Label, bytes_of};

#[inline]
pub(super) fn id_of<T: Component>(key: Key) -> Result<ComponentId> {
    Ok(ComponentId { ty: ComponentType::of::<T>()?, key })
}

/// Plain components that are added together: a tuple of up to eight.
pub trait Bundle: sealed::Values {}

impl<B: sealed::Values> Bundle for B {}

mod sealed {
    use crate::components::{Bytes, ComponentId};

    pub trait Values {
        fn each<'a>(&'a self, visit: impl FnMut(ComponentId, &'a Bytes)) -> crate::Result<()>;

        fn values(&self, visit: impl FnMut(&Bytes));
    }

    impl Values for () {
        fn each<'a>(&'a self, _: impl FnMut(ComponentId, &'a Bytes)) -> crate::Result<()> {
            Ok(())
        }

        fn values(&self, _: impl FnMut(&Bytes)) {}
    }
}

macro_rules! bundle {
    ($($part:ident $value:ident)+) => {
        impl<$($part: Component),+> sealed::Values for ($($part,)+) {
            #[inline]
            fn each<'a>(&'a self, mut visit: impl FnMut(ComponentId, &'a crate::components::Bytes)) -> Result<()> {
                let ($($value,)+) = self;
                $(visit(id_of::<$part>(Key::PLAIN)?, bytes_of($value));)+
                Ok(())
            }

            #[inline]
            fn values(&self, mut visit: impl FnMut(&crate::components::Bytes)) {
                let ($($value,)+) = self;
                $(visit(bytes_of($value));)+
            }
        }
    };
}

crate::for_each_tuple!(bundle);

#[inline]
pub(super) fn label_of(bundle: &impl Bundle) -> Result<Label> {
    let (mut types, mut count) = ([ComponentType::ENTITIES; Label::MAX_TYPES], 0);
    bundle.each(|id, _| (types[count], count) = (id.ty, count + 1))?;
    Ok(Label::of(types[..count].iter().copied()))
}

pub(super) fn items_of(bundle: &impl Bundle) -> Result<Items<'_>> {
    let mut items = Items::new();
    bundle.each(|id, value| items.push(Item { id, value: Some(value) }))?;
    Ok(items)
}

/// What adding a component does where there is one already.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum AddConflict {
    /// It is an error.
    #[default]
    Strict,
    /// The old value stays.
    Preserve,
    /// The new value is written.
    Replace,
}

/// Additions and removals that apply as one step: to an entity, to a query, or to new entities.
#[derive(Clone)]
pub struct Changes {
    encoded: Encoder,
    pub(super) mode: u8,
    /// The first type that could not be registered. It is reported when the changes are applied.
    failure: Option<Error>,
}

impl Default for Changes {
    fn default() -> Self {
        let mut encoded = Encoder::default();
        encoded.begin(Op::Change, 0, 0);
        Self { encoded, mode: 0, failure: None }
    }
}

impl Changes {
    /// No changes yet, with every conflict an error.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a plain component.
    #[must_use]
    pub fn with<T: Component>(self, value: T) -> Self {
        self.with_keyed(Key::PLAIN, value)
    }

    /// Adds a relation or a link.
    #[must_use]
    pub fn with_keyed<T: Component>(self, key: Key, value: T) -> Self {
        self.push(key, Some(&value))
    }

    /// Removes a plain component.
    #[must_use]
    pub fn without<T: Component>(self) -> Self {
        self.without_keyed::<T>(Key::PLAIN)
    }

    /// Removes the components that `key`, which may be a wildcard, selects.
    #[must_use]
    pub fn without_keyed<T: Component>(self, key: Key) -> Self {
        self.push::<T>(key, None)
    }

    /// Says what an addition does where the component is present.
    #[must_use]
    pub fn on_conflict(mut self, conflict: AddConflict) -> Self {
        self.mode &= !(mode::PRESERVE | mode::REPLACE);
        self.mode |= [0, mode::PRESERVE, mode::REPLACE][conflict as usize];
        self
    }

    /// Lets a removal find nothing.
    #[must_use]
    pub fn allow_absent(mut self) -> Self {
        self.mode |= mode::ALLOW_ABSENT;
        self
    }

    fn push<T: Component>(mut self, key: Key, value: Option<&T>) -> Self {
        match id_of::<T>(key) {
            Ok(id) => _ = self.encoded.item(Item { id, value: value.map(bytes_of) }),
            Err(error) => _ = self.failure.get_or_insert(error),
        }
        self
    }

    pub(super) fn items(&self) -> Result<Items<'_>> {
        self.failure.clone().map_or_else(|| Ok(self.encoded.reader().flat_map(Command::items).collect()), Err)
    }
}
