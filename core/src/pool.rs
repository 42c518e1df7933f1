//! The threads that jobs and kernels run on.
//!
//! The pools are ours rather than rayon's global one, so that a host can end their threads before it
//! unloads the code they have run. Callers that ask for the same thread count share a pool.
//!
//! Invariant: a thread calls a batch's work only for a chunk that it has claimed and not yet counted as
//! finished, and `run` does not return until every chunk is counted. A worker that arrives later finds
//! nothing to claim and touches only the reference-counted `Batch`.

use std::any::Any;
use std::cell::Cell;
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{hint, mem};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A host's callbacks expect the stack of an ordinary thread on Linux.
const STACK_BYTES: usize = 8 << 20;

/// Keeps a mistaken thread count from using up the process's threads.
const MAX_THREADS: usize = 512;

/// How long the caller polls for the last chunks. Going to sleep and being woken costs about as much.
const POLL_TIME: Duration = Duration::from_micros(50);

/// Godot allows an assembly one second to unload.
const SHUTDOWN_TIME: Duration = Duration::from_millis(500);

static POOLS: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

thread_local! {
    static IN_RUN: Cell<bool> = const { Cell::new(false) };
}

/// The number of threads that the process can run at once.
pub fn default_threads() -> usize {
    static THREADS: OnceLock<usize> = OnceLock::new();
    *THREADS.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get))
}

/// Calls `work` once with each index below `chunks`, on at most `threads` threads, the caller's included.
///
/// The chunks run in order on the calling thread if there is only one chunk or one thread, if this call
/// is made from the work of another, or if threads cannot be started.
///
/// # Panics
///
/// If `work` panics, the chunks not yet started are skipped, and the panic resumes here once the running
/// ones have ended.
pub fn run(threads: usize, chunks: usize, work: &(dyn Fn(usize) + Sync)) {
    let scope = RunScope::enter();
    let threads = threads.min(MAX_THREADS);
    let workers = if threads > 1 && chunks > 1 && !scope.nested { workers_for(threads) } else { None };
    let Some(workers) = workers else {
        return (0..chunks).for_each(work);
    };

    // SAFETY: only the lifetime changes. The pointer is followed under the module invariant, which
    // confines that to this call.
    let work = unsafe { mem::transmute::<&(dyn Fn(usize) + Sync), Work>(work) };
    let batch = Arc::new(Batch::new(work, chunks));
    for _ in 1..threads.min(chunks) {
        let batch = Arc::clone(&batch);
        workers.spawn(move || batch.help());
    }
    batch.drain();
    batch.wait();

    let payload = lock(&batch.panic).take();
    if let Some(payload) = payload {
        panic::resume_unwind(payload);
    }
}

/// Drops every pool and waits up to half a second for its threads to exit. A later [`run`] starts anew.
///
/// A pool that a `run` is still using lasts until that call returns.
pub fn shutdown() {
    let pools = mem::take(&mut *lock(&POOLS));
    let handles: Vec<_> = pools.into_iter().flat_map(|pool| pool.handles).collect();
    let deadline = Instant::now() + SHUTDOWN_TIME;
    for handle in handles {
        while !handle.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(200));
        }
        if handle.is_finished() {
            // Joining also waits for thread-local destructors, where a runtime lets go of the thread.
            let _ = handle.join();
        }
    }
}

struct Pool {
    /// Counts the caller, so there is one worker fewer.
    threads: usize,
    /// `None` remembers that the threads could not be started, which is too slow to find out on every run.
    workers: Option<Arc<ThreadPool>>,
    handles: Vec<JoinHandle<()>>,
}

impl Pool {
    fn start(threads: usize) -> Self {
        let mut handles = Vec::new();
        let workers = ThreadPoolBuilder::new()
            .num_threads(threads - 1)
            .spawn_handler(|worker| {
                let builder = thread::Builder::new().name(format!("ferrecs-{}", worker.index()));
                handles.push(builder.stack_size(STACK_BYTES).spawn(|| worker.run())?);
                Ok(())
            })
            .build();
        Self { threads, workers: workers.ok().map(Arc::new), handles }
    }
}

fn workers_for(threads: usize) -> Option<Arc<ThreadPool>> {
    let mut pools = lock(&POOLS);
    if let Some(pool) = pools.iter().find(|pool| pool.threads == threads) {
        return pool.workers.clone();
    }
    let pool = Pool::start(threads);
    let workers = pool.workers.clone();
    pools.push(pool);
    workers
}

/// Nothing guarded in this module can be left half changed, so poisoning carries no information.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks the current thread as running chunks until it is dropped.
struct RunScope {
    nested: bool,
}

impl RunScope {
    fn enter() -> Self {
        Self { nested: IN_RUN.replace(true) }
    }
}

impl Drop for RunScope {
    fn drop(&mut self) {
        IN_RUN.set(self.nested);
    }
}

type Work = *const (dyn Fn(usize) + Sync);

/// The state that the threads of one `run` share.
struct Batch {
    work: Work,
    chunks: usize,
    next: AtomicUsize,
    unfinished: AtomicUsize,
    failed: AtomicBool,
    /// The first panic. Its mutex also orders `finished` against the caller going to sleep.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    finished: Condvar,
}

// SAFETY: `work` stands for a shared reference to a `Sync` closure, and the other fields are `Send`.
unsafe impl Send for Batch {}
// SAFETY: `work` stands for a shared reference to a `Sync` closure, and the other fields are `Sync`.
unsafe impl Sync for Batch {}

impl Batch {
    fn new(work: Work, chunks: usize) -> Self {
        Self {
            work,
            chunks,
            next: AtomicUsize::new(0),
            unfinished: AtomicUsize::new(chunks),
            failed: AtomicBool::new(false),
            panic: Mutex::new(None),
            finished: Condvar::new(),
        }
    }

    fn help(&self) {
        let _scope = RunScope::enter();
        if self.drain() {
            drop(lock(&self.panic));
            self.finished.notify_one();
        }
    }

    /// Runs chunks until none is left to claim, and tells whether that finished the batch. Never unwinds.
    fn drain(&self) -> bool {
        let mut claimed = 0;
        loop {
            let chunk = self.next.fetch_add(1, Ordering::Relaxed);
            if chunk >= self.chunks {
                return claimed > 0 && self.unfinished.fetch_sub(claimed, Ordering::Release) == claimed;
            }
            claimed += 1;
            if self.failed.load(Ordering::Relaxed) {
                continue;
            }
            // SAFETY: `chunk` is claimed and still counts in `unfinished`, so `run` has not returned and
            // its borrow of the closure holds.
            let work = unsafe { &*self.work };
            if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| work(chunk))) {
                self.fail(payload);
            }
        }
    }

    #[cold]
    fn fail(&self, payload: Box<dyn Any + Send>) {
        if !self.failed.swap(true, Ordering::Relaxed) {
            *lock(&self.panic) = Some(payload);
        } else if let Err(second) = panic::catch_unwind(AssertUnwindSafe(|| drop(payload))) {
            // A payload whose destructor panics must not unwind past the wait for the other threads.
            mem::forget(second);
        }
    }

    fn wait(&self) {
        let pending = || self.unfinished.load(Ordering::Acquire) > 0;
        if !pending() {
            return;
        }
        let deadline = Instant::now() + POLL_TIME;
        while pending() && Instant::now() < deadline {
            hint::spin_loop();
        }
        drop(self.finished.wait_while(lock(&self.panic), |_| pending()));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    fn assert_each_chunk_runs_once(threads: usize, chunks: usize) {
        let calls: Vec<_> = (0..chunks).map(|_| AtomicUsize::new(0)).collect();
        let used = Mutex::new(HashSet::new());
        run(threads, chunks, &|chunk| {
            calls[chunk].fetch_add(1, Ordering::Relaxed);
            lock(&used).insert(thread::current().id());
        });
        assert!(calls.iter().all(|count| count.load(Ordering::Relaxed) == 1));
        assert!(lock(&used).len() <= threads.max(1));
    }

    #[test]
    fn each_chunk_runs_once_on_no_more_threads_than_asked() {
        for threads in 0..5 {
            for chunks in [0, 1, 2, 3, 1000] {
                assert_each_chunk_runs_once(threads, chunks);
            }
        }
    }

    #[test]
    fn callers_on_several_threads_share_a_pool() {
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| (0..200).for_each(|_| assert_each_chunk_runs_once(3, 7)));
            }
        });
    }

    #[test]
    fn a_nested_run_stays_on_its_thread() {
        for threads in [1, 3] {
            run(threads, 6, &|_| {
                let outer = thread::current().id();
                run(4, 50, &|_| assert_eq!(thread::current().id(), outer));
            });
        }
    }

    #[test]
    fn a_panic_reaches_the_caller_after_the_running_chunks_end() {
        for caller_panics in [true, false] {
            let caller = thread::current().id();
            let both_started = Barrier::new(2);
            let ended = AtomicBool::new(false);
            let result = panic::catch_unwind(|| {
                run(2, 2, &|_| {
                    both_started.wait();
                    if (thread::current().id() == caller) == caller_panics {
                        panic::resume_unwind(Box::new(7));
                    }
                    thread::sleep(Duration::from_millis(5));
                    ended.store(true, Ordering::Relaxed);
                });
            });
            assert_eq!(result.unwrap_err().downcast_ref(), Some(&7));
            assert!(ended.load(Ordering::Relaxed));
        }
    }

    #[test]
    fn the_caller_does_not_wait_for_workers_that_are_busy_elsewhere() {
        const THREADS: usize = 6;
        let gate = Barrier::new(THREADS + 1);
        thread::scope(|scope| {
            scope.spawn(|| {
                run(THREADS, THREADS, &|_| {
                    gate.wait();
                    gate.wait();
                });
            });
            gate.wait();
            assert_each_chunk_runs_once(THREADS, 20);
            gate.wait();
        });
    }

    #[test]
    fn a_run_after_shutdown_gets_new_workers() {
        let workers = || {
            let both_started = Barrier::new(2);
            let used = Mutex::new(HashSet::new());
            run(2, 2, &|_| {
                both_started.wait();
                lock(&used).insert(thread::current().id());
            });
            used.into_inner().unwrap()
        };
        let before = workers();
        shutdown();
        assert_eq!(before.intersection(&workers()).collect::<Vec<_>>(), [&thread::current().id()]);
    }
}
