//! Pointers from C, checked as far as they can be.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::NonNull;

use crate::c::{Handle, Refusal, Result};
use crate::{Entity, Error};

unsafe extern "C" {
    safe fn malloc(size: usize) -> *mut c_void;
    pub(super) fn free(block: *mut c_void);
}

/// The number that an opaque pointer carries. It is never dereferenced.
pub(super) fn handle<T>(opaque: *mut T) -> Handle {
    Handle(opaque.addr() as u64)
}

pub(super) fn opaque<T>(handle: Handle) -> *mut T {
    std::ptr::without_provenance_mut(handle.0 as usize)
}

pub(super) fn raw(entity: Option<Entity>) -> u64 {
    entity.map_or(0, Entity::to_raw)
}

#[cold]
pub(super) fn null(name: &str) -> Box<Refusal> {
    Refusal::argument(format!("`{name}` is null; pass a valid pointer"))
}

/// Refuses the bits of `flags` that are not `known`.
pub(super) fn check_flags(flags: u32, known: u32) -> Result<()> {
    if flags & !known == 0 { Ok(()) } else { Err(unknown("flag", flags & !known)) }
}

#[cold]
pub(super) fn unknown(what: &str, number: u32) -> Box<Refusal> {
    Refusal::argument(format!("{number} is no {what} that this call takes; pass one of its constants from ferrecs.h"))
}

pub(super) unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Refusal::Size(format!("`{name}` cannot be {count} long; pass its real length")).into());
    }
    // SAFETY: `first` is not null, the length fits an `isize`, and the caller vouches for `count` values.
    if first.is_null() { Err(null(name)) } else { Ok(unsafe { std::slice::from_raw_parts(first, count) }) }
}

pub(super) unsafe fn optional_text<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>> {
    // SAFETY: `text` is not null here, and the caller vouches for its terminating zero.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| Refusal::argument(format!("`{name}` is not UTF-8; convert it first")))
}

pub(super) unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the caller vouches that `text` ends in a zero, unless null.
    unsafe { optional_text(text, name) }?.ok_or_else(|| null(name))
}

/// Where a result goes. It is zero until it is set.
pub(super) struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    /// A result that the caller may do without.
    pub(super) unsafe fn optional(place: *mut T) -> Self {
        // SAFETY: `place` is not null here, and the caller vouches for room for one `T`.
        Self(NonNull::new(place).inspect(|place| unsafe { place.write_bytes(0, 1) }))
    }

    pub(super) unsafe fn required(place: *mut T, name: &str) -> Result<Self> {
        // SAFETY: the caller vouches for room for one `T`, which is all that `optional` asks.
        if place.is_null() { Err(null(name)) } else { Ok(unsafe { Self::optional(place) }) }
    }

    pub(super) fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn set(self, value: T) {
        // SAFETY: the constructor's caller vouched for the pointer.
        self.0.into_iter().zip([value]).for_each(|(place, value)| unsafe { place.write(value) });
    }
}

/// Where a list goes: as many items as fit, and the number of all.
pub(super) struct ListOut<T> {
    first: *mut T,
    capacity: usize,
    count: Out<usize>,
}

impl<T> ListOut<T> {
    pub(super) unsafe fn new(first: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        // SAFETY: the caller vouches that `count` has room for one result, unless null.
        let count = unsafe { Out::required(count, "count") }?;
        if first.is_null() && capacity > 0 { Err(null("list")) } else { Ok(Self { first, capacity, count }) }
    }

    pub(super) fn fill(self, items: impl Iterator<Item = T>) {
        self.count.set(items.fold(0, |count, item| {
            if count < self.capacity {
                // SAFETY: the constructor's caller vouched for the capacity.
                unsafe { self.first.add(count).write(item) }
            }
            count + 1
        }));
    }
}

/// Copies `size` bytes, which may overlap their target. Without any, both pointers may be null.
pub(super) unsafe fn copy_value(from: *const c_void, to: *mut c_void, size: usize) -> Result<()> {
    if size > 0 && (from.is_null() || to.is_null()) {
        return Err(null("value"));
    }
    // SAFETY: the caller vouches for `size` bytes at each pointer, and a copy of no bytes touches neither.
    unsafe { to.copy_from(from, size) };
    Ok(())
}

/// A copy for `ferrecs_free`, with a zero after its last byte.
pub(super) fn give<T>(bytes: &[u8]) -> Result<*mut T> {
    let block = NonNull::new(malloc(bytes.len() + 1).cast::<u8>()).ok_or(Error::OutOfMemory)?;
    // SAFETY: the block is new, and one byte longer than the bytes.
    unsafe {
        block.as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        block.add(bytes.len()).write(0);
    }
    Ok(block.as_ptr().cast())
}
