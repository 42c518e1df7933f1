//! Errors and panics as numbers, with their details kept for the calling thread to fetch.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ferrecs::tooling::Fault;
use ferrecs::{ComponentId, Entity, Error, host};
use interoptopus::ffi;

use super::types::Listing;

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
#[derive(Clone, Copy, Default)]
pub struct FailureDetails {
    /// The entity.
    pub entity: u64,
    /// The second entity.
    pub other: u64,
    /// The component's key.
    pub key: u64,
    /// The component's type.
    pub token: u32,
    /// The line of bad input.
    pub line: u32,
    /// The column of bad input.
    pub column: u32,
}

#[derive(Default)]
struct Details {
    numbers: FailureDetails,
    /// A panic's message, a name or a path.
    text: String,
    /// For a command of a buffer, its position and what it does. For bad input, the path to the value.
    place: String,
    /// The name of the system that made the change.
    system: String,
}

thread_local!(static LAST: RefCell<Details> = RefCell::default());

#[cold]
fn report(error: Error) -> Status {
    let (none, no_id) = (host::entity(0), host::component(0, 0));
    let about = |status, [entity, other]: [Entity; 2], id: ComponentId| {
        let (key, token) = (host::key_bits(id.key()), host::type_token(id.component_type()));
        let numbers = FailureDetails { entity: entity.to_raw(), other: other.to_raw(), key, token, line: 0, column: 0 };
        LAST.set(Details { numbers, ..Details::default() });
        status
    };
    let of_entity = |status, entity| about(status, [entity, none], no_id);
    let of_id = |status, id| about(status, [none; 2], id);
    let of_type = |status, ty| of_id(status, host::component(host::type_token(ty), 0));
    match error {
        Error::Dead(entity) => of_entity(Status::Dead, entity),
        Error::NotAbstract(entity) => of_entity(Status::NotAbstract, entity),
        Error::VariantsBehind(entity) => of_entity(Status::VariantsBehind, entity),
        Error::BaseInUse(entity) => of_entity(Status::BaseInUse, entity),
        Error::ParentCycle(entity, other) => about(Status::ParentCycle, [entity, other], no_id),
        Error::BaseCycle(entity, other) => about(Status::BaseCycle, [entity, other], no_id),
        Error::Duplicate(entity, id) => about(Status::Duplicate, [entity, none], id),
        Error::Missing(entity, id) => about(Status::Missing, [entity, none], id),
        Error::Wildcard(id) => of_id(Status::Wildcard, id),
        Error::ForeignTarget(id) => of_id(Status::ForeignTarget, id),
        Error::NotExcluded(id) => of_id(Status::NotExcluded, id),
        Error::NotRequired(id) => of_id(Status::NotRequired, id),
        Error::Overlap(id) => of_id(Status::Overlap, id),
        Error::Unowned(ty) => of_type(Status::Unowned, ty),
        Error::WrongAspect(ty) => of_type(Status::WrongAspect, ty),
        Error::OwnedElsewhere(ty) => of_type(Status::OwnedElsewhere, ty),
        Error::Frozen(ty) => of_type(Status::Frozen, ty),
        Error::InUse(ty) => of_type(Status::InUse, ty),
        Error::Locked => with_text(Status::Locked, ""),
        Error::TooManyWorlds => with_text(Status::TooManyWorlds, ""),
        Error::TooManyEntities => with_text(Status::TooManyEntities, ""),
        Error::TooManyTypes => with_text(Status::TooManyTypes, ""),
        Error::OutOfMemory => with_text(Status::OutOfMemory, ""),
        Error::Runaway => with_text(Status::Runaway, ""),
        Error::Progressing => with_text(Status::Progressing, ""),
        Error::InvalidTime => with_text(Status::InvalidTime, ""),
        Error::ImportCycle => with_text(Status::ImportCycle, ""),
        Error::Removed => with_text(Status::Removed, ""),
        Error::NameTaken(name) => with_text(Status::NameTaken, &name),
        Error::OrderCycle(path) => with_text(Status::OrderCycle, &path),
        Error::OtherPhase(names) => with_text(Status::OtherPhase, &names),
        Error::Command { index, kind, cause } => amend(report(*cause), |last| last.place = format!("{index} ({kind})")),
        Error::InSystem { name, cause } => amend(report(*cause), |last| last.system = name.into()),
        unexpected => with_text(Status::Panic, &unexpected.to_string()),
    }
}

#[cold]
fn report_fault(fault: Fault) -> Status {
    let text = &fault.to_string();
    match fault {
        Fault::World(error) => report(error),
        Fault::Unsupported(_) => with_text(Status::Unsupported, text),
        Fault::Io(_) => with_text(Status::Io, text),
        Fault::Format(bad) => amend(with_text(Status::Format, text), |last| {
            (last.place, last.numbers.line, last.numbers.column) = (bad.path, bad.line, bad.column);
        }),
    }
}

fn with_text(status: Status, text: &str) -> Status {
    LAST.set(Details { text: text.into(), ..Details::default() });
    status
}

fn amend(status: Status, change: impl FnOnce(&mut Details)) -> Status {
    LAST.with_borrow_mut(change);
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
        Err(panic) => with_text(Status::Panic, host::panic_text(&*panic)),
    };
    status as u32
}

/// Runs a call that has no status. A panic gives zero, which for a quick change means "declined".
#[inline(always)]
pub(crate) fn contain_value<T: Default>(call: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_default()
}

/// Fetches the details of this thread's last failure. Its texts are UTF-8, and are valid until the next.
#[ffi]
pub fn ferrecs_last_failure(
    text: &mut Listing<u8>,
    place: &mut Listing<u8>,
    system: &mut Listing<u8>,
    numbers: &mut FailureDetails,
) {
    contain_value(|| {
        LAST.with_borrow(|last| {
            text.show(last.text.as_bytes());
            place.show(last.place.as_bytes());
            system.show(last.system.as_bytes());
            *numbers = last.numbers;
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
