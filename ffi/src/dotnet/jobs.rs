//! The thread pool.

use std::ffi::c_void;

use ferrecs::host;
use interoptopus::ffi;

use super::status::{Status, contain, contain_value};
use super::types::{Address, Code, Index};

/// Runs one chunk of a job. It may be called on any thread, and must not unwind.
type RunChunk = unsafe extern "C" fn(context: usize, chunk: u32);

/// Calls `run` once for each chunk, on up to `threads` threads including this one.
///
/// # Safety
/// `run` is a `RunChunk` function that any thread may call with the context.
#[ffi]
pub unsafe fn ferrecs_job_run(threads: Index, chunks: Index, run: *const c_void, context: Address) -> Code<Status> {
    // SAFETY: the caller passes a function of this type.
    let run = unsafe { std::mem::transmute::<*const c_void, RunChunk>(run) };
    contain(|| {
        // SAFETY: the function and its context are valid until this call returns, and so is every chunk.
        host::run_chunks(threads as usize, chunks as usize, &|chunk| unsafe { run(context, chunk as u32) });
        Ok(())
    })
}

/// Ends the pool's threads, so that none keeps the caller's code loaded. A later job starts new ones.
#[ffi]
pub fn ferrecs_threads_stop() {
    contain_value(host::stop_threads);
}
