//! Values as the bytes that a command carries, and back.

use crate::components::{Bytes, Component, ComponentType};

pub(crate) fn as_bytes<T: Copy>(values: &[T]) -> &Bytes {
    // SAFETY: any memory is valid as `MaybeUninit<u8>`, and a `Copy` type has no interior mutability.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

pub(crate) fn bytes_of<T: Component>(value: &T) -> &Bytes {
    as_bytes(std::slice::from_ref(value))
}

/// A copy of the payload of an event whose type is `T`'s.
pub(crate) fn value_of<T: Component>(ty: ComponentType, bytes: &Bytes) -> T {
    assert!(ComponentType::of::<T>() == Ok(ty) && bytes.len() == size_of::<T>());
    // SAFETY: the typed API is the only emitter of a Rust type, and took the type and the bytes from one `T`.
    unsafe { bytes.as_ptr().cast::<T>().read_unaligned() }
}

/// The code units of a name item.
pub(crate) fn text_of(name: &Bytes) -> Box<[u16]> {
    // SAFETY: a name's bytes come from code units, which have no padding.
    name.as_chunks::<2>().0.iter().map(|unit| unsafe { unit.as_ptr().cast::<u16>().read_unaligned() }).collect()
}
