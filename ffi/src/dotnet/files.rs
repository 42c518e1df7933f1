//! Files that are read or replaced whole.

use std::path::PathBuf;

use ferrecs::tooling::files;
use interoptopus::ffi;

use super::buffers::OwnedBytes;
use super::status::{Status, contain_tool};
use super::types::{Code, Span};

/// Refuses input of more than `limit` bytes.
#[ffi]
pub fn ferrecs_check_size(size: u64, limit: u64) -> Code<Status> {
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
pub fn ferrecs_file_read(path: &Span<u16>, limit: u64, bytes: &mut OwnedBytes) -> Code<Status> {
    contain_tool(|| files::read(&path_of(path), limit).map(|read| *bytes = read.into()))
}

/// Replaces a file, whose path is in UTF-16, in one step.
///
/// # Safety
/// The bytes come from this library.
#[ffi]
pub unsafe fn ferrecs_file_replace(path: &Span<u16>, bytes: &OwnedBytes) -> Code<Status> {
    // SAFETY: the caller has the bytes from this library, and has not freed them.
    let bytes = unsafe { std::slice::from_raw_parts(bytes.data, bytes.length) };
    contain_tool(|| files::replace(&path_of(path), bytes))
}
