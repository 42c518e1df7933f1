//! What a component is: a type and a key.

mod key;
mod registry;
mod usage;

use std::fmt;
use std::mem::MaybeUninit;

#[cfg(feature = "host")]
pub use key::KEY_BITS;
pub use key::Key;
pub(crate) use key::PLACEHOLDER;
pub use registry::{Abstract, ComponentType, Disabled, Layout, MAX_TYPES};
pub(crate) use usage::{AspectId, MAIN, TypeUsage};
pub use usage::{Cleanup, Event};

/// A type that can be a component. Rows move as plain bytes and are never dropped, hence `Copy`.
pub trait Component: Copy + Send + Sync + 'static {}

impl<T: Copy + Send + Sync + 'static> Component for T {}

/// The bytes of component values, which may include padding.
pub type Bytes = [MaybeUninit<u8>];

/// A component's type and key. An entity holds at most one value for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct ComponentId {
    pub(crate) ty: ComponentType,
    pub(crate) key: Key,
}

impl ComponentId {
    pub(crate) const ABSTRACT: Self = Self::plain(ComponentType::ABSTRACT);

    pub(crate) const fn plain(ty: ComponentType) -> Self {
        Self { ty, key: Key::PLAIN }
    }

    pub(crate) const fn relation(ty: ComponentType, target: crate::Entity) -> Self {
        Self { ty, key: Key::relation(target) }
    }

    /// The component's type.
    pub const fn component_type(self) -> ComponentType {
        self.ty
    }

    /// The component's key.
    pub const fn key(self) -> Key {
        self.key
    }

    /// Whether `other` is this component or one that this wildcard stands for.
    pub(crate) fn selects(self, other: Self) -> bool {
        self.ty == other.ty && self.key.selects(other.key)
    }

    /// Whether some component is selected by both.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.selects(other) || other.selects(self)
    }
}

impl fmt::Display for ComponentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.key == Key::PLAIN { self.ty.fmt(f) } else { write!(f, "{} >> {:?}", self.ty, self.key) }
    }
}

/// One part of a change: a component to add with its value, or, without a value, components to remove.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub id: ComponentId,
    pub value: Option<&'a Bytes>,
}

impl Item<'_> {
    /// Adds a component that has no data, or whose value is written afterwards.
    pub const fn blank(id: ComponentId) -> Self {
        Self { id, value: Some(&[]) }
    }
}
