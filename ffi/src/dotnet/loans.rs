//! Lending a C# world to C. The C API reaches such a world only by asking C#, which takes its guard first.

use std::ffi::c_void;
use std::sync::Arc;

use ferrecs::c::{Handle, Lender, Refusal, Result};
use ferrecs::{ComponentType, Key, World};
use interoptopus::ffi;

use super::status::contain_value;
use super::types::{Code, Span};
use super::worlds::NativeWorld;

super::numbered! {
    /// What C# is asked for.
    LoanRequest {
        /// To call `ferrecs_loan_work` under the guard.
        Read,
        /// The same, and then to apply the queue.
        Change,
        /// The token of the type with the name.
        Component,
        /// The key of the tag with the name.
        Tag,
    }
}

super::numbered! {
    /// Why C# refuses.
    LoanDenial { Disposed, Unknown, Lent, Thrown }
}

/// One request, on the stack of the thread that makes it.
struct Errand<'a> {
    work: Option<&'a mut dyn FnMut(&mut World) -> i32>,
    refusal: Option<Box<Refusal>>,
}

/// Serves a request to the world with this tag, and gives the token or the key. The name is in UTF-8.
type Serve = unsafe extern "C" fn(tag: u64, request: u32, name: *const u8, length: usize, errand: *mut c_void) -> u64;

struct Owner {
    serve: Serve,
    tag: u64,
}

impl Owner {
    fn ask(&self, request: LoanRequest, name: &str, work: Option<&mut dyn FnMut(&mut World) -> i32>) -> Result<u64> {
        let mut errand = Errand { work, refusal: None };
        // SAFETY: the function is valid until the loan ends, and keeps neither pointer.
        let answer =
            unsafe { (self.serve)(self.tag, request as u32, name.as_ptr(), name.len(), (&raw mut errand).cast()) };
        errand.refusal.map_or(Ok(answer), Err)
    }
}

impl Lender for Owner {
    fn visit(&self, changes: bool, work: &mut dyn FnMut(&mut World) -> i32) -> Result<()> {
        self.ask(if changes { LoanRequest::Change } else { LoanRequest::Read }, "", Some(work)).map(drop)
    }

    fn component(&self, name: &str) -> Result<ComponentType> {
        self.ask(LoanRequest::Component, name, None).map(|token| super::component_type(token as u32))
    }

    fn tag(&self, text: &str) -> Result<Key> {
        self.ask(LoanRequest::Tag, text, None).map(super::key)
    }
}

/// C's handle for a world, which goes stale when this is dropped.
pub(crate) struct Loan(Handle);

impl Drop for Loan {
    fn drop(&mut self) {
        self.0.end_loan();
    }
}

/// Gives C's handle for a world that has its slot, the same one each time.
///
/// # Safety
/// `serve` is a `Serve` function that stays valid for as long as the world.
#[ffi]
pub unsafe fn ferrecs_loan_begin(world: &mut NativeWorld, serve: *const c_void) -> u64 {
    // SAFETY: the caller passes a function of this type.
    let owner = Owner { serve: unsafe { std::mem::transmute::<*const c_void, Serve>(serve) }, tag: world.host.tag() };
    contain_value(|| world.loan.get_or_insert_with(|| Loan(Handle::lend(world.host.core(), Arc::new(owner)))).0.0)
}

/// Does an errand's work. Gives 1 if that has taken a loop's lock, and -1 if the caller has to release one.
///
/// # Safety
/// The errand is the one that the caller is serving.
#[ffi]
pub unsafe fn ferrecs_loan_work(world: &mut NativeWorld, errand: *mut c_void) -> i32 {
    // SAFETY: the caller passes the errand that it is serving.
    let work = unsafe { &mut (*errand.cast::<Errand>()).work };
    contain_value(|| work.take().map_or(0, |work| work(world.host.core())))
}

/// Makes an errand fail for a `LoanDenial`, with a text in UTF-16.
///
/// # Safety
/// The errand is the one that the caller is serving.
#[ffi]
pub unsafe fn ferrecs_loan_refuse(errand: *mut c_void, denial: Code<LoanDenial>, text: &Span<u16>) {
    // SAFETY: `Owner::ask` keeps the errand on its stack, untouched, until the caller has served it.
    let (errand, text) = (unsafe { &mut *errand.cast::<Errand>() }, String::from_utf16_lossy(text));
    errand.refusal = Some(match LoanDenial::ALL.get(denial as usize) {
        Some(LoanDenial::Disposed) => Refusal::stale("world"),
        Some(LoanDenial::Unknown) => Refusal::Unknown(text).into(),
        Some(LoanDenial::Lent) => Refusal::Lent(text).into(),
        _ => Refusal::Thrown(text).into(),
    });
}
