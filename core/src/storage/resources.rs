//! One value for each type, which belongs to no entity.
//!
//! Invariant: in `Resources<MaybeUninit<u8>>`, the value of `ComponentType::of::<T>()` is an aligned `T`. Only `set`
//! stores there, and it takes the type, the bytes and the alignment from one `T`.

use std::collections::BTreeMap;
use std::mem::MaybeUninit;

use super::aligned::Aligned;
use super::borrow::first_of;
use super::bytes_of;
use crate::components::{Component, ComponentType};
use crate::error::Result;

/// `Byte` is `u8` for values that tools read, and `MaybeUninit<u8>` for Rust's, which may have padding.
pub(crate) struct Resources<Byte>(BTreeMap<ComponentType, Aligned<Byte>>);

impl<Byte> Default for Resources<Byte> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Byte: Copy> Resources<Byte> {
    /// A value that is there keeps its address.
    fn put(&mut self, ty: ComponentType, value: &[Byte], align: usize) -> Result<()> {
        self.0.entry(ty).or_default().store(value, align).inspect_err(|_| _ = self.0.remove(&ty))
    }

    pub fn bytes(&self, ty: ComponentType) -> Option<&[Byte]> {
        self.0.get(&ty).map(Aligned::bytes)
    }

    pub fn address(&mut self, ty: ComponentType) -> Option<*mut u8> {
        self.0.get_mut(&ty).map(Aligned::address)
    }

    pub fn remove(&mut self, ty: ComponentType) -> bool {
        self.0.remove(&ty).is_some()
    }
}

#[cfg(feature = "tooling")]
impl Resources<u8> {
    pub fn store(&mut self, ty: ComponentType, value: &[u8], align: usize) -> Result<()> {
        self.put(ty, value, align)
    }

    pub fn types(&self) -> impl Iterator<Item = ComponentType> {
        self.0.keys().copied()
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(ComponentType) -> bool) {
        self.0.retain(|&ty, _| keeps(ty));
    }
}

impl Resources<MaybeUninit<u8>> {
    pub fn set<T: Component>(&mut self, value: T) -> Result<()> {
        self.put(ComponentType::of::<T>()?, bytes_of(&value), align_of::<T>())
    }

    pub fn get<T: Component>(&self) -> Option<&T> {
        let bytes = self.bytes(ComponentType::of::<T>().ok()?)?;
        // SAFETY: by the module's invariant these bytes are a `T`, and `&self` keeps writers out.
        Some(unsafe { &*first_of(bytes.as_ptr().cast_mut().cast(), 0) })
    }

    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        let address = self.address(ComponentType::of::<T>().ok()?)?;
        // SAFETY: by the module's invariant a `T` is at this address, and `&mut self` keeps all others out.
        Some(unsafe { &mut *first_of(address, 0) })
    }
}
