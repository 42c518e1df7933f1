//! Bytes that the caller is handed and gives back.

use std::mem::ManuallyDrop;

use interoptopus::ffi;

crate::exports!(ferrecs_buffer_free);

/// Bytes that go back to `ferrecs_buffer_free`. All zero stands for none.
#[ffi]
#[derive(Clone, Copy)]
pub struct OwnedBytes {
    /// The first byte.
    pub data: *mut u8,
    /// The number of bytes.
    pub length: usize,
    /// The room that they have.
    pub capacity: usize,
}

impl From<Vec<u8>> for OwnedBytes {
    fn from(bytes: Vec<u8>) -> Self {
        let mut bytes = ManuallyDrop::new(bytes);
        Self { data: bytes.as_mut_ptr(), length: bytes.len(), capacity: bytes.capacity() }
    }
}

/// Frees bytes, and zeroes their description.
#[ffi]
pub unsafe fn ferrecs_buffer_free(bytes: &mut OwnedBytes) {
    let old = std::mem::replace(bytes, OwnedBytes { data: std::ptr::null_mut(), length: 0, capacity: 0 });
    if !old.data.is_null() {
        // SAFETY: the crate's contract: these are the parts of one vector.
        drop(unsafe { Vec::from_raw_parts(old.data, old.length, old.capacity) });
    }
}
