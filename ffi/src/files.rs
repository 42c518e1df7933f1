//! Files that are read or replaced whole.

use std::path::PathBuf;

use ferrecs::tooling::files;
use interoptopus::ffi;

use crate::buffers::OwnedBytes;
use crate::slice;
use crate::status::contain_tool;

crate::exports!(ferrecs_check_size, ferrecs_file_read, ferrecs_file_replace);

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
