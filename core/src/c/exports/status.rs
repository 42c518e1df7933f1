//! Refusals and panics as numbers, with their text kept for the calling thread.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Error;
use crate::c::{Refusal, Result};
use crate::tooling::Fault;

/// How a call ended. The numbers never change, and later releases may add more.
pub type ferrecs_status = i32;

/// The call succeeded.
pub const FERRECS_OK: ferrecs_status = 0;
/// No error: `ferrecs_progress` has run its last frame.
pub const FERRECS_QUIT: ferrecs_status = 1;
/// An argument is null, out of range, or makes no sense for this call.
pub const FERRECS_ERR_ARGUMENT: ferrecs_status = 2;
/// A handle is null, freed, disposed or of another world.
pub const FERRECS_ERR_HANDLE: ferrecs_status = 3;
/// The world has no component type with that id or name.
pub const FERRECS_ERR_UNKNOWN: ferrecs_status = 4;
/// A size is not that of the component type.
pub const FERRECS_ERR_SIZE: ferrecs_status = 5;
/// The entity is zero, despawned or of another world.
pub const FERRECS_ERR_DEAD: ferrecs_status = 6;
/// The entity has the component already, or one call names it twice.
pub const FERRECS_ERR_DUPLICATE: ferrecs_status = 7;
/// The entity lacks the component, or the world the resource.
pub const FERRECS_ERR_MISSING: ferrecs_status = 8;
/// The call cannot be made inside a callback, an iterator or a lock.
pub const FERRECS_ERR_LOCKED: ferrecs_status = 9;
/// Another entity, system or phase has the name.
pub const FERRECS_ERR_NAME_TAKEN: ferrecs_status = 10;
/// Parents, bases, systems, modules or observers would go round in a circle.
pub const FERRECS_ERR_CYCLE: ferrecs_status = 11;
/// The type has been stored, the base has instances, or the explorer is running, so it is too late for this.
pub const FERRECS_ERR_IN_USE: ferrecs_status = 12;
/// There would be too many worlds, entities or component types.
pub const FERRECS_ERR_LIMIT: ferrecs_status = 13;
/// Memory has run out.
pub const FERRECS_ERR_MEMORY: ferrecs_status = 14;
/// A scene, a snapshot or a value is malformed.
pub const FERRECS_ERR_FORMAT: ferrecs_status = 15;
/// A component type has no schema, or a snapshot is empty or of another world.
pub const FERRECS_ERR_UNSUPPORTED: ferrecs_status = 16;
/// A file or a socket failed.
pub const FERRECS_ERR_IO: ferrecs_status = 17;
/// A world that its host has lent cannot do this.
pub const FERRECS_ERR_LENT: ferrecs_status = 18;
/// For a callback to return when no other status fits. Also, the host of a lent world failed to apply a change.
pub const FERRECS_ERR_CALLBACK: ferrecs_status = 19;
/// The library stopped at a fault of its own. Please report it.
pub const FERRECS_ERR_PANIC: ferrecs_status = 20;

thread_local! {
    static LAST: RefCell<(ferrecs_status, CString)> = RefCell::default();
    static FAILURES: Cell<u64> = const { Cell::new(0) };
}

fn status_of(error: &Error) -> ferrecs_status {
    match error {
        Error::Dead(_) | Error::ForeignTarget(_) => FERRECS_ERR_DEAD,
        Error::Duplicate(..) | Error::Overlap(_) => FERRECS_ERR_DUPLICATE,
        Error::Missing(..) => FERRECS_ERR_MISSING,
        Error::Locked | Error::Progressing => FERRECS_ERR_LOCKED,
        Error::NameTaken(_) => FERRECS_ERR_NAME_TAKEN,
        Error::ParentCycle(..) | Error::BaseCycle(..) | Error::OrderCycle(_) => FERRECS_ERR_CYCLE,
        Error::ImportCycle | Error::Runaway => FERRECS_ERR_CYCLE,
        Error::InUse(_) | Error::BaseInUse(_) => FERRECS_ERR_IN_USE,
        Error::TooManyWorlds | Error::TooManyEntities | Error::TooManyTypes => FERRECS_ERR_LIMIT,
        Error::OutOfMemory | Error::VariantsBehind(_) => FERRECS_ERR_MEMORY,
        Error::Removed => FERRECS_ERR_HANDLE,
        Error::Command { cause, .. } | Error::InSystem { cause, .. } => status_of(cause),
        _ => FERRECS_ERR_ARGUMENT,
    }
}

#[cold]
fn report(refusal: Refusal) -> ferrecs_status {
    let status = match &refusal {
        Refusal::Argument(_) => FERRECS_ERR_ARGUMENT,
        Refusal::Handle(_) => FERRECS_ERR_HANDLE,
        Refusal::Unknown(_) => FERRECS_ERR_UNKNOWN,
        Refusal::Size(_) => FERRECS_ERR_SIZE,
        Refusal::InUse(_) => FERRECS_ERR_IN_USE,
        Refusal::Lent(_) => FERRECS_ERR_LENT,
        Refusal::Thrown(_) => FERRECS_ERR_CALLBACK,
        Refusal::Callback(status, _) => *status,
        Refusal::World(error, _) | Refusal::Tool(Fault::World(error)) => status_of(error),
        Refusal::Tool(Fault::Format(_)) => FERRECS_ERR_FORMAT,
        Refusal::Tool(Fault::Unsupported(_)) => FERRECS_ERR_UNSUPPORTED,
        Refusal::Tool(Fault::Io(_)) => FERRECS_ERR_IO,
    };
    remember(status, &refusal.into_text())
}

#[cold]
fn remember(status: ferrecs_status, text: &str) -> ferrecs_status {
    FAILURES.set(FAILURES.get() + 1);
    // A C++ destructor may call in after this thread's own values are gone.
    _ = LAST.try_with(|last| last.replace((status, CString::new(text.replace('\0', "\\0")).unwrap_or_default())));
    status
}

/// Runs a call and gives its status.
#[inline]
pub(super) fn call(body: impl FnOnce() -> Result<()>) -> ferrecs_status {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => FERRECS_OK,
        Ok(Err(refusal)) => report(*refusal),
        Err(panic) => {
            let text = crate::host::panic_text(&*panic);
            remember(FERRECS_ERR_PANIC, &format!("Ferrecs stopped at a fault of its own: {text}; please report it"))
        }
    }
}

/// Runs a question, to which every failure is a no.
#[inline]
pub(super) fn ask(body: impl FnOnce() -> Result<bool>) -> bool {
    let mut answer = false;
    call(|| body().map(|given| answer = given));
    answer
}

/// Runs a callback, which `who` names. If it hands on the status of a call that it made, the text is handed on too.
#[inline]
pub(super) fn call_back(who: &str, callback: impl FnOnce() -> ferrecs_status) -> Result<()> {
    let before = FAILURES.get();
    let status = callback();
    if status == FERRECS_OK {
        return Ok(());
    }
    let cause = LAST.try_with(|last| last.borrow().clone()).ok();
    let cause = cause.filter(|(last, _)| *last == status && FAILURES.get() != before);
    let cause = cause.map_or(String::new(), |(_, text)| format!(": {}", text.to_string_lossy()));
    Err(Refusal::Callback(status, format!("{who} returned the status {status}{cause}")).into())
}

/// The cause and the remedy of this thread's last failure, in UTF-8, or an empty text. It is good until the next one.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_last_error() -> *const c_char {
    LAST.try_with(|last| last.borrow().1.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Frees a text or bytes that a call has returned. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_free(buffer: *mut c_void) {
    // SAFETY: the module's contract, and `give` took the block from `malloc`.
    unsafe { super::arguments::free(buffer) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_keeps_its_message() {
        assert_eq!(call(|| panic!("row {} is gone", 7)), FERRECS_ERR_PANIC);
        assert!(LAST.with_borrow(|last| last.1.to_string_lossy().contains("row 7 is gone")));
    }
}
