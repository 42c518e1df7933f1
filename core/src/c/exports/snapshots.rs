//! Snapshots, for rolling back and for saving.

use std::ffi::{c_char, c_void};
use std::path::Path;

use crate::c::Handle;
use crate::tooling::files;

use super::arguments::{Out, array, check_flags, give, handle, opaque, text};
use super::status::{call, ferrecs_status};
use super::worlds::ferrecs_world;

/// For a restore: observers hear of the removal of every old component, and then of the addition of every new one.
pub const FERRECS_RESTORE_NOTIFY: u32 = 1;
/// For a restore from bytes: an unknown component, field or resource is skipped. By default it is an error.
pub const FERRECS_RESTORE_SKIP_UNKNOWN: u32 = 2;

/// The state of a world at one moment: all but its types, queries, systems and observers. It may outlive the world.
pub struct ferrecs_snapshot;

/// Makes an empty snapshot, for `ferrecs_snapshot_take`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_snapshot_new(snapshot: *mut *mut ferrecs_snapshot) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `snapshot` has room for one result, unless null.
        let snapshot = unsafe { Out::required(snapshot, "snapshot") }?;
        Handle::new_snapshot(None).map(|made| snapshot.set(opaque(made)))
    })
}

/// Makes a snapshot from its bytes, which it checks and copies. It can be restored in any world that has its types.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_snapshot_from_bytes(
    bytes: *const c_void,
    size: usize,
    snapshot: *mut *mut ferrecs_snapshot,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `snapshot` has room for one result and `bytes` has `size` bytes, unless null.
        let (snapshot, bytes) = unsafe { (Out::required(snapshot, "snapshot")?, array(bytes.cast(), size, "bytes")?) };
        Handle::new_snapshot(Some(bytes)).map(|made| snapshot.set(opaque(made)))
    })
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_snapshot_free(snapshot: *mut ferrecs_snapshot) -> ferrecs_status {
    call(|| handle(snapshot).free_snapshot())
}

/// Puts the world's state into a snapshot, whose memory it reuses. It needs no schemas. A locked world refuses.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_snapshot_take(world: *mut ferrecs_world, snapshot: *mut ferrecs_snapshot) -> ferrecs_status {
    call(|| handle(world).capture(handle(snapshot)))
}

/// Replaces the world's state with that of one of its snapshots, or of one from bytes. Entities from before the
/// snapshot live again, and later ones must be forgotten. `flags` are `FERRECS_RESTORE_` flags. A locked world refuses.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_snapshot_restore(
    world: *mut ferrecs_world,
    snapshot: *mut ferrecs_snapshot,
    flags: u32,
) -> ferrecs_status {
    call(|| {
        check_flags(flags, FERRECS_RESTORE_NOTIFY | FERRECS_RESTORE_SKIP_UNKNOWN)?;
        let (notify, strict) = (flags & FERRECS_RESTORE_NOTIFY != 0, flags & FERRECS_RESTORE_SKIP_UNKNOWN == 0);
        handle(world).restore(handle(snapshot), notify, strict)
    })
}

/// Gives a snapshot's bytes, for `ferrecs_free`. Each of its types must have had a schema when it was taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_snapshot_to_bytes(
    snapshot: *mut ferrecs_snapshot,
    bytes: *mut *mut c_void,
    size: *mut usize,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `bytes` and `size` have room for a result each, unless null.
        let (bytes, size) = unsafe { (Out::required(bytes, "bytes")?, Out::required(size, "size")?) };
        let encoded = handle(snapshot).snapshot_bytes()?;
        bytes.set(give(&encoded)?);
        size.set(encoded.len());
        Ok(())
    })
}

/// Writes those bytes to a file. If that fails or is cut short, the old file stays whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_snapshot_save(snapshot: *mut ferrecs_snapshot, path: *const c_char) -> ferrecs_status {
    // SAFETY: C vouches that `path` ends in a zero, unless null.
    call(|| Ok(files::replace(Path::new(unsafe { text(path, "path") }?), &handle(snapshot).snapshot_bytes()?)?))
}
