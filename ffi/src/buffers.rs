//! Bytes that the caller is handed and gives back, and files that are read or replaced whole.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use ferrecs::tooling::files;
use interoptopus::ffi;

use crate::slice;
use crate::status::contain_tool;

crate::exports!(ferrecs_buffer_free, ferrecs_check_size, ferrecs_file_read, ferrecs_file_replace);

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

/// Refuses input of more than `limit` bytes.
#[ffi]
pub fn ferrecs_check_size(size: u64, limit: u64) -> u32 {
    contain_tool(|| files::check_size(size, limit))
}

fn path_of(units: &[u16]) -> PathBuf {
    #[cfg(windows)]
    return <std::ffi::OsString as std::os::windows::ffi::OsStringExt>::from_wide(units).into();
    #[cfg(not(windows))]
    return String::from_utf16_lossy(units).into();
}

/// Reads a file of at most `limit` bytes. Its path is in UTF-16.
#[ffi]
pub unsafe fn ferrecs_file_read(path: *const u16, length: u32, limit: u64, bytes: &mut OwnedBytes) -> u32 {
    // SAFETY: the crate's contract.
    let path = unsafe { slice(path, length) };
    contain_tool(|| files::read(&path_of(path), limit).map(|read| *bytes = read.into()))
}

/// Replaces a file, whose path is in UTF-16, in one step.
#[ffi]
pub unsafe fn ferrecs_file_replace(path: *const u16, length: u32, bytes: &OwnedBytes) -> u32 {
    // SAFETY: the crate's contract.
    let (path, bytes) = unsafe { (slice(path, length), std::slice::from_raw_parts(bytes.data, bytes.length)) };
    contain_tool(|| files::replace(&path_of(path), bytes))
}
