//! The data that C hands over with a callback.

use std::ffi::c_void;

/// Cleans up the user data of a system or an observer. It runs exactly once: when that is freed, when its world is, or
/// at once if it cannot be created. It never runs while the callback does.
pub type ferrecs_destructor = Option<unsafe extern "C" fn(user: *mut c_void)>;

pub(super) struct UserData {
    user: *mut c_void,
    destroy: ferrecs_destructor,
}

// SAFETY: `ferrecs.h` says that callbacks and destructors run on whichever thread makes the call that causes them.
unsafe impl Send for UserData {}
// SAFETY: as for `Send`.
unsafe impl Sync for UserData {}

impl UserData {
    /// The destructor has to be good until this is dropped.
    pub(super) unsafe fn new(user: *mut c_void, destroy: ferrecs_destructor) -> Self {
        Self { user, destroy }
    }

    pub(super) fn get(&self) -> *mut c_void {
        self.user
    }
}

impl Drop for UserData {
    fn drop(&mut self) {
        // SAFETY: the constructor's caller vouched for it.
        self.destroy.into_iter().for_each(|destroy| unsafe { destroy(self.user) });
    }
}
