//! Bytes that the caller is handed and gives back.

use std::mem::ManuallyDrop;

use interoptopus::ffi;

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

/// Frees bytes.
///
/// # Safety
/// They come from this library or are all zero, and are not used again.
#[ffi]
pub unsafe fn ferrecs_buffer_free(bytes: &OwnedBytes) {
    if !bytes.data.is_null() {
        // SAFETY: `From` took these three from one vector, and the caller gives them up.
        drop(unsafe { Vec::from_raw_parts(bytes.data, bytes.length, bytes.capacity) });
    }
}
