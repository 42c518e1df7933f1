//! Phases, systems, time and modules.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use crate::c::SystemCallback;
use crate::host::{self, Start};

use super::arguments::{Out, handle, null, opaque, text};
use super::callbacks::{UserData, ferrecs_destructor};
use super::queries::{ferrecs_iter, ferrecs_term, terms_of};
use super::status::{FERRECS_OK, FERRECS_QUIT, call, call_back, ferrecs_status};
use super::worlds::ferrecs_world;

/// A stage of a frame: one of these constants, which are in the order of a frame, or from `ferrecs_phase_new`.
pub type ferrecs_phase = u32;

/// First of the phases that run once, before the first frame.
pub const FERRECS_PRE_START: ferrecs_phase = 0;
/// Runs once, before the first frame.
pub const FERRECS_START: ferrecs_phase = 1;
/// Last of the phases that run once.
pub const FERRECS_POST_START: ferrecs_phase = 2;
/// First in every frame.
pub const FERRECS_LOAD: ferrecs_phase = 3;
/// After `FERRECS_LOAD`.
pub const FERRECS_POST_LOAD: ferrecs_phase = 4;
/// Before the fixed steps.
pub const FERRECS_PRE_UPDATE: ferrecs_phase = 5;
/// Runs once for each whole fixed step that has accumulated.
pub const FERRECS_FIXED_UPDATE: ferrecs_phase = 6;
/// After the fixed steps.
pub const FERRECS_UPDATE: ferrecs_phase = 7;
/// After `FERRECS_UPDATE`.
pub const FERRECS_POST_UPDATE: ferrecs_phase = 8;
/// Before `FERRECS_RENDER`.
pub const FERRECS_PRE_RENDER: ferrecs_phase = 9;
/// For drawing.
pub const FERRECS_RENDER: ferrecs_phase = 10;
/// Last in every frame.
pub const FERRECS_POST_RENDER: ferrecs_phase = 11;
/// As the anchor of a new phase: only `ferrecs_run_phase` runs it.
pub const FERRECS_NO_PHASE: ferrecs_phase = 0xffff_ffff;

/// A registered system.
pub struct ferrecs_system;

/// The systems and observers that one import created.
pub struct ferrecs_module;

/// A system's code. It is called for each chunk, and must not move the iterator on. A status other than `FERRECS_OK`
/// ends the frame, and is returned by the call that ran it.
pub type ferrecs_system_fn =
    Option<unsafe extern "C" fn(iter: *const ferrecs_iter, user: *mut c_void) -> ferrecs_status>;

/// A module's code, which creates its systems and observers.
pub type ferrecs_module_fn =
    Option<unsafe extern "C" fn(world: *mut ferrecs_world, user: *mut c_void) -> ferrecs_status>;

/// A world's time, in seconds.
#[repr(C)]
pub struct ferrecs_time {
    /// The length of all frames so far, a running one included.
    pub total: f64,
    /// The number of frames so far, a running one included.
    pub frame: u64,
    /// The length of a fixed step.
    pub fixed_step: f64,
    /// The fraction of a fixed step that has accumulated since the last one.
    pub fixed_alpha: f64,
    /// How many fixed steps one frame may run.
    pub max_fixed_steps: u32,
}

/// What a system's runs have taken, in seconds.
#[repr(C)]
pub struct ferrecs_stats {
    /// How often it has run.
    pub runs: u64,
    /// How many entities its last run visited.
    pub entities: u64,
    /// How long its last run took.
    pub last: f64,
    /// How long its longest run took.
    pub max: f64,
    /// How long all its runs took.
    pub total: f64,
}

/// Adds a phase that runs after `anchor`, as often as that does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_phase_new(
    world: *mut ferrecs_world,
    name: *const c_char,
    anchor: ferrecs_phase,
    phase: *mut ferrecs_phase,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `phase` has room for one result and `name` ends in a zero, unless null.
        let (phase, name) = unsafe { (Out::required(phase, "phase")?, text(name, "name")?) };
        let anchor = (anchor != FERRECS_NO_PHASE).then(|| host::phase(anchor));
        handle(world).read(|context| context.new_phase(name, anchor)).map(|made| phase.set(made))
    })
}

/// Adds a system with a unique name. It runs with the world locked, and the next system sees its changes. Without terms
/// it is called once for each run, with no rows. `destroy` and `system` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_system_new(
    world: *mut ferrecs_world,
    name: *const c_char,
    phase: ferrecs_phase,
    terms: *const ferrecs_term,
    term_count: usize,
    callback: ferrecs_system_fn,
    user: *mut c_void,
    destroy: ferrecs_destructor,
    system: *mut *mut ferrecs_system,
) -> ferrecs_status {
    call(|| {
        let world = handle(world);
        // SAFETY: C vouches that `system` has room for one result, `name` ends in a zero, `terms` has `term_count`
        // items and `destroy` takes `user`, unless null.
        let (user, system, name, terms) = unsafe {
            (
                UserData::new(user, destroy),
                Out::optional(system),
                text(name, "name")?,
                terms_of(world, terms, term_count)?,
            )
        };
        let (who, callback) = (format!("the system {name:?}"), callback.ok_or_else(|| null("callback"))?);
        let callback: SystemCallback = Arc::new(move |chunk, delta| {
            let mut iter = ferrecs_iter { delta, ..ferrecs_iter::new(world) };
            iter.show(chunk);
            // SAFETY: C registered this function with this `user`, and `iter` outlives the call.
            call_back(&who, || unsafe { callback(&raw mut iter, user.get()) })
        });
        let phase = host::phase(phase);
        world.change(|context| context.new_system(name, phase, &terms, &callback).map(|made| system.set(opaque(made))))
    })
}

/// Removes a system, at once. Its own callback may do that.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_system_free(system: *mut ferrecs_system) -> ferrecs_status {
    call(|| handle(system).world().change(|context| context.remove_system(handle(system))).map(drop))
}

/// Stops or resumes a system, at once.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_system_enable(system: *mut ferrecs_system, enabled: bool) -> ferrecs_status {
    call(|| handle(system).world().read(|context| context.enable_system(handle(system), enabled)))
}

/// Makes `first` run before `second`, which is in the same phase. Otherwise systems run in the order of their creation.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_system_order(first: *mut ferrecs_system, second: *mut ferrecs_system) -> ferrecs_status {
    call(|| handle(first).world().read(|context| context.order_systems(handle(first), handle(second))))
}

/// Runs a system only when `seconds` have accumulated, at most once in a pass.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_system_every(system: *mut ferrecs_system, seconds: f64) -> ferrecs_status {
    call(|| handle(system).world().read(|context| context.set_interval(handle(system), seconds)))
}

/// Runs one system, whatever its interval. A locked world refuses.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_system_run(system: *mut ferrecs_system, seconds: f64) -> ferrecs_status {
    call(|| handle(system).run_system(seconds))
}

/// Gives what a system's runs have taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_system_stats(
    system: *mut ferrecs_system,
    stats: *mut ferrecs_stats,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `stats` has room for one result, unless null.
        let stats = unsafe { Out::required(stats, "stats") }?;
        let taken = handle(system).world().read(|context| context.system_stats(handle(system)))?;
        let [last, max, total] = [taken.last, taken.max, taken.total].map(|time| time.as_secs_f64());
        stats.set(ferrecs_stats { runs: taken.runs, entities: taken.entities.into(), last, max, total });
        Ok(())
    })
}

/// Runs one frame of `seconds`. Once `ferrecs_quit` has been called, it gives `FERRECS_QUIT`. A locked world refuses.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_progress(world: *mut ferrecs_world, seconds: f64) -> ferrecs_status {
    let mut goes_on = true;
    let status = call(|| handle(world).run(Start::Frame, seconds).map(|more| goes_on = more));
    if status == FERRECS_OK && !goes_on { FERRECS_QUIT } else { status }
}

/// Runs one phase, and those anchored to it, without advancing the clock. A locked world refuses.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_run_phase(world: *mut ferrecs_world, phase: ferrecs_phase, seconds: f64) -> ferrecs_status {
    call(|| handle(world).run(Start::Phase(host::phase(phase)), seconds).map(drop))
}

/// Lets the frame finish, and makes it the last.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_quit(world: *mut ferrecs_world) -> ferrecs_status {
    call(|| {
        handle(world).change(|context| {
            context.world.quit();
            Ok(())
        })
    })
}

/// Sets the length of a fixed step, and how many one frame may run. They start as 1/60 and 8.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_set_fixed_step(world: *mut ferrecs_world, seconds: f64, max_steps: u32) -> ferrecs_status {
    call(|| handle(world).change(|context| Ok(context.world.set_fixed_step(seconds, max_steps)?)))
}

/// Gives the world's time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_get_time(world: *mut ferrecs_world, time: *mut ferrecs_time) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `time` has room for one result, unless null.
        let time = unsafe { Out::required(time, "time") }?;
        let host::Clock { total, frame, fixed_step, max_fixed_steps, leftover } =
            handle(world).read(|context| Ok(context.world.runtime.clock))?;
        time.set(ferrecs_time { total, frame, fixed_step, fixed_alpha: leftover / fixed_step, max_fixed_steps });
        Ok(())
    })
}

/// Calls `setup`, unless the world has imported this name. The systems and observers that it creates belong to the
/// module. If it fails they are freed, and the import may be tried again. `imported` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_import(
    world: *mut ferrecs_world,
    name: *const c_char,
    setup: ferrecs_module_fn,
    user: *mut c_void,
    imported: *mut *mut ferrecs_module,
) -> ferrecs_status {
    // SAFETY: C vouches that `imported` has room for one result, `name` ends in a zero and `setup` takes `user`, unless
    // null.
    call(|| unsafe {
        let (imported, name, setup) =
            (Out::optional(imported), text(name, "name")?, setup.ok_or_else(|| null("setup"))?);
        let setup = || call_back(&format!("the module {name:?}"), || setup(world, user));
        handle(world).import(name, setup).map(|module| imported.set(opaque(module)))
    })
}

/// Stops or resumes a module's own systems and observers, without touching their flags.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_module_enable(imported: *mut ferrecs_module, enabled: bool) -> ferrecs_status {
    call(|| handle(imported).world().read(|context| context.enable_module(handle(imported), enabled)))
}
