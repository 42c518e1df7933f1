//! Errors and panics as numbers, with their details kept for the calling thread to fetch.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ferrecs::tooling::Fault;
use ferrecs::{ComponentId, ComponentType, Entity, Error, host};
use interoptopus::ffi;

super::exports!(ferrecs_last_failure, ferrecs_version);

super::numbered! {
    /// How a call ended. All but the first two stand for the `Error` or `Fault` of the same name.
    Status {
        Ok, Panic, Dead, Duplicate, Missing, Wildcard, ForeignTarget, Unowned, WrongAspect, OwnedElsewhere, Frozen,
        NotExcluded, NotRequired, Overlap, Locked, TooManyWorlds, TooManyEntities, TooManyTypes, OutOfMemory, NameTaken,
        ParentCycle, BaseCycle, NotAbstract, BaseInUse, VariantsBehind, InUse, Runaway, OrderCycle, OtherPhase,
        Progressing, InvalidTime, ImportCycle, Removed, Format, Unsupported, Io,
    }
}

/// What the last failed call was about. Fields that do not apply are zero.
#[ffi]
#[derive(Clone, Copy)]
pub struct FailureDetails {
    /// The entity.
    pub entity: u64,
    /// The component's key.
    pub key: u64,
    /// The component's type.
    pub token: u32,
    /// The length of the text in bytes.
    pub text_length: u32,
    /// A panic's message, a name or a path, in UTF-8. It is valid until this thread's next failure.
    pub text: *const u8,
    /// The second entity.
    pub other: u64,
    /// For a command of a buffer, its position and what it does; for bad input, the path to the value. In UTF-8.
    pub place: *const u8,
    /// The length of that text in bytes.
    pub place_length: u64,
    /// The name of the system that made the change, in UTF-8.
    pub system: *const u8,
    /// The length of that name in bytes.
    pub system_length: u64,
    /// The line of bad input.
    pub line: u32,
    /// The column of bad input.
    pub column: u32,
}

#[derive(Default)]
struct Details {
    entity: Option<Entity>,
    component: Option<ComponentId>,
    text: String,
    other: Option<Entity>,
    place: String,
    system: String,
    position: (u32, u32),
}

thread_local!(static LAST: RefCell<Details> = RefCell::default());

#[cold]
fn report(error: Error) -> Status {
    let plain = |ty: ComponentType| Some(host::component(host::type_token(ty), 0));
    let (mut text, mut other) = (String::new(), None);
    let mut with_text = |status, given: &str| {
        text = given.to_owned();
        (status, None, None)
    };
    let (status, entity, component) = match error {
        Error::Dead(entity) => (Status::Dead, Some(entity), None),
        Error::Duplicate(entity, id) => (Status::Duplicate, Some(entity), Some(id)),
        Error::Missing(entity, id) => (Status::Missing, Some(entity), Some(id)),
        Error::Wildcard(id) => (Status::Wildcard, None, Some(id)),
        Error::ForeignTarget(id) => (Status::ForeignTarget, None, Some(id)),
        Error::Unowned(ty) => (Status::Unowned, None, plain(ty)),
        Error::WrongAspect(ty) => (Status::WrongAspect, None, plain(ty)),
        Error::OwnedElsewhere(ty) => (Status::OwnedElsewhere, None, plain(ty)),
        Error::Frozen(ty) => (Status::Frozen, None, plain(ty)),
        Error::NotExcluded(id) => (Status::NotExcluded, None, Some(id)),
        Error::NotRequired(id) => (Status::NotRequired, None, Some(id)),
        Error::Overlap(id) => (Status::Overlap, None, Some(id)),
        Error::Locked => (Status::Locked, None, None),
        Error::TooManyWorlds => (Status::TooManyWorlds, None, None),
        Error::TooManyEntities => (Status::TooManyEntities, None, None),
        Error::TooManyTypes => (Status::TooManyTypes, None, None),
        Error::OutOfMemory => (Status::OutOfMemory, None, None),
        Error::Command { index, kind, cause } => {
            let status = report(*cause);
            LAST.with_borrow_mut(|last| last.place = format!("{index} ({kind})"));
            return status;
        }
        Error::InSystem { name, cause } => {
            let status = report(*cause);
            LAST.with_borrow_mut(|last| last.system = name.into());
            return status;
        }
        Error::ParentCycle(entity, second) | Error::BaseCycle(entity, second) => {
            other = Some(second);
            (
                if matches!(error, Error::ParentCycle(..)) { Status::ParentCycle } else { Status::BaseCycle },
                Some(entity),
                None,
            )
        }
        Error::NotAbstract(entity) => (Status::NotAbstract, Some(entity), None),
        Error::VariantsBehind(entity) => (Status::VariantsBehind, Some(entity), None),
        Error::BaseInUse(entity) => (Status::BaseInUse, Some(entity), None),
        Error::InUse(ty) => (Status::InUse, None, plain(ty)),
        Error::Runaway => (Status::Runaway, None, None),
        Error::Progressing => (Status::Progressing, None, None),
        Error::InvalidTime => (Status::InvalidTime, None, None),
        Error::ImportCycle => (Status::ImportCycle, None, None),
        Error::Removed => (Status::Removed, None, None),
        Error::NameTaken(name) => with_text(Status::NameTaken, &name),
        Error::OrderCycle(path) => with_text(Status::OrderCycle, &path),
        Error::OtherPhase(names) => with_text(Status::OtherPhase, &names),
        unexpected => with_text(Status::Panic, &unexpected.to_string()),
    };
    LAST.set(Details { entity, component, text, other, ..Details::default() });
    status
}

#[cold]
fn report_fault(fault: Fault) -> Status {
    let text = fault.to_string();
    let (status, place, position) = match fault {
        Fault::World(error) => return report(error),
        Fault::Format(bad) => (Status::Format, bad.path, (bad.line, bad.column)),
        Fault::Unsupported(_) => (Status::Unsupported, String::new(), (0, 0)),
        Fault::Io(_) => (Status::Io, String::new(), (0, 0)),
    };
    LAST.set(Details { text, place, position, ..Details::default() });
    status
}

/// Runs a call and gives its status.
#[inline(always)]
pub(crate) fn contain(call: impl FnOnce() -> Result<(), Error>) -> u32 {
    run_reporting(call, report)
}

/// Runs a tool and gives its status.
pub(crate) fn contain_tool(call: impl FnOnce() -> Result<(), Fault>) -> u32 {
    run_reporting(call, report_fault)
}

#[inline(always)]
fn run_reporting<E>(call: impl FnOnce() -> Result<(), E>, report: fn(E) -> Status) -> u32 {
    let status = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(error)) => report(error),
        Err(panic) => {
            LAST.set(Details { text: ferrecs::host::panic_text(&*panic).to_owned(), ..Details::default() });
            Status::Panic
        }
    };
    status as u32
}

/// Runs a call that has no status. A panic gives zero, which for a quick change means "declined".
#[inline(always)]
pub(crate) fn contain_value<T: Default>(call: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_default()
}

/// Fetches the details of this thread's last failure.
#[ffi]
pub fn ferrecs_last_failure(failure: &mut FailureDetails) {
    contain_value(|| {
        *failure = LAST.with_borrow(|last| FailureDetails {
            entity: last.entity.map_or(0, Entity::to_raw),
            key: last.component.map_or(0, |id| host::key_bits(id.key())),
            token: last.component.map_or(0, |id| host::type_token(id.component_type())),
            text_length: last.text.len() as u32,
            text: last.text.as_ptr(),
            other: last.other.map_or(0, Entity::to_raw),
            place: last.place.as_ptr(),
            place_length: last.place.len() as u64,
            system: last.system.as_ptr(),
            system_length: last.system.len() as u64,
            line: last.position.0,
            column: last.position.1,
        });
    });
}

/// The library's version, as a C string.
#[ffi(export = "ferrecs_internal_version")]
pub fn ferrecs_version() -> *const u8 {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_keeps_its_message() {
        assert_eq!(contain(|| panic!("row {} is gone", 7)), Status::Panic as u32);
        assert_eq!(LAST.with_borrow(|last| last.text.clone()), "row 7 is gone");
    }

    #[test]
    fn a_panic_in_a_quick_call_declines() {
        assert_eq!(contain_value::<u32>(|| panic!("no")), 0);
    }
}
