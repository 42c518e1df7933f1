//! The callbacks through which tools read the caller's tags and resources.

use std::ffi::c_void;

use ferrecs::tooling::wire::units;
use ferrecs::tooling::{Fault, Host};
use ferrecs::{ComponentType, Key, host};
use interoptopus::ffi;

use super::types::{Flag, Span};

super::exports!(ferrecs_answer_append);

/// The callbacks behind a `Host`. Each hands its answer to `ferrecs_answer_append`, and gives zero if it failed.
#[ffi]
#[derive(Clone, Copy)]
pub struct HostCalls {
    /// The first argument of every call.
    pub context: usize,
    /// Answers with the UTF-16 text of the tag whose key is the subject.
    pub tag: *const c_void,
    /// Answers with the tokens of the resources, 32 bits each.
    pub resources: *const c_void,
    /// Answers with the wire form of the resource whose token is the subject.
    pub resource: *const c_void,
    /// Answers with the UTF-16 name of the tier of the system that is the subject.
    pub tier: *const c_void,
}

type Call = unsafe extern "C" fn(context: usize, subject: u64, answer: *mut c_void) -> u32;

impl HostCalls {
    fn ask(&self, call: *const c_void, subject: u64, answer: &mut Vec<u8>) -> Result<(), Fault> {
        // SAFETY: only the caller makes a `HostCalls`, from functions of this type that outlast the export's call.
        let done = unsafe {
            std::mem::transmute::<*const c_void, Call>(call)(self.context, subject, (&raw mut *answer).cast())
        };
        if done == 0 { Err(Fault::Host) } else { Ok(()) }
    }
}

impl Host for HostCalls {
    fn tag(&mut self, key: Key) -> Result<Vec<u16>, Fault> {
        let mut answer = Vec::new();
        self.ask(self.tag, host::key_bits(key), &mut answer).map(|()| units(&answer).collect())
    }

    fn resources(&mut self) -> Result<Vec<ComponentType>, Fault> {
        let mut answer = Vec::new();
        self.ask(self.resources, 0, &mut answer)?;
        Ok(answer.as_chunks().0.iter().map(|&token| super::component_type(u32::from_le_bytes(token))).collect())
    }

    fn write_resource(&mut self, ty: ComponentType, wire: &mut Vec<u8>) -> Result<(), Fault> {
        self.ask(self.resource, host::type_token(ty).into(), wire)
    }

    fn tier(&mut self, system: u32) -> Option<Vec<u16>> {
        let mut answer = Vec::new();
        self.ask(self.tier, system.into(), &mut answer).ok().map(|()| units(&answer).collect())
    }
}

/// Adds bytes to the answer that a callback of `HostCalls` was handed. Gives false if memory has run out.
///
/// # Safety
/// The answer is that of the callback which is running.
#[ffi]
pub unsafe fn ferrecs_answer_append(answer: *mut c_void, bytes: &Span<u8>) -> Flag {
    // SAFETY: `HostCalls::ask` passes a vector that nothing else uses until the callback returns.
    let answer = unsafe { &mut *answer.cast::<Vec<u8>>() };
    answer.try_reserve(bytes.len()).map(|()| answer.extend_from_slice(bytes)).is_ok().into()
}
