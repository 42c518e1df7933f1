//! Phases, systems, time and modules. A number of all ones stands for none.

use ferrecs::host::{self, Clock, Start, SystemEdit, Turn};
use interoptopus::ffi;

use super::optional;
use super::status::{Status, contain, contain_value};
use super::types::{Code, Flag, Index, Listing, Shared, Span};
use super::worlds::NativeWorld;

/// What a system's runs have taken, in nanoseconds.
#[ffi]
#[derive(Clone, Copy)]
pub struct NativeStats {
    /// How often it has run.
    pub runs: u64,
    /// How many entities its last run visited.
    pub entities: u64,
    /// Its last run.
    pub last: u64,
    /// Its longest run.
    pub max: u64,
    /// All its runs.
    pub total: u64,
}

/// Adds a phase, and writes its number.
#[ffi]
pub fn ferrecs_phase_add(world: &mut NativeWorld, name: &Span<u16>, anchor: u32, phase: &mut u32) -> Code<Status> {
    let name = String::from_utf16_lossy(name);
    contain(|| world.host.add_phase(&name, optional(anchor).map(host::phase)).map(|added| *phase = added))
}

/// Adds a system, and writes its number. One without a name is built in.
#[ffi]
pub fn ferrecs_system_add(
    world: &mut NativeWorld,
    name: &Span<u16>,
    phase: u32,
    query: u32,
    system: &mut u32,
) -> Code<Status> {
    contain(|| {
        let name = name.optional().map(String::from_utf16_lossy);
        world.host.add_system(name.as_deref(), host::phase(phase), optional(query)).map(|added| *system = added)
    })
}

/// Changes a system.
#[ffi]
pub fn ferrecs_system_edit(world: &mut NativeWorld, system: u32, edit: Code<SystemEdit>, number: f64) -> Code<Status> {
    contain(|| world.host.edit_system(system, SystemEdit::ALL[edit as usize], number))
}

/// Fetches what a system's runs have taken.
#[ffi(export = "ferrecs_internal_system_stats")]
pub fn ferrecs_system_stats(world: &mut NativeWorld, system: u32, stats: &mut NativeStats) -> Code<Status> {
    contain(|| {
        let taken = world.host.system_stats(system)?;
        let [last, max, total] = [taken.last, taken.max, taken.total].map(|time| time.as_nanos() as u64);
        *stats = NativeStats { runs: taken.runs, entities: taken.entities.into(), last, max, total };
        Ok(())
    })
}

/// The named systems in the order in which they run.
#[ffi(export = "ferrecs_internal_system_order")]
pub fn ferrecs_system_order(world: &mut NativeWorld, systems: &mut Listing<u32>) {
    contain_value(|| systems.show(world.host.run_order()));
}

/// Fetches the world's time, and whether the last frame has been asked for.
#[ffi]
pub fn ferrecs_time_get_leaf(world: &mut NativeWorld, clock: &mut Shared<Clock>, quit: &mut Flag) {
    let time = world.host.time();
    (clock.0, *quit) = (time.0, time.1.into());
}

/// Sets the length of a fixed step, and how many one frame may run.
#[ffi]
pub fn ferrecs_time_set_step(world: &mut NativeWorld, seconds: f64, max_steps: Index) -> Code<Status> {
    contain(|| world.host.core().set_fixed_step(seconds, max_steps))
}

/// Makes the current frame the last.
#[ffi(export = "ferrecs_internal_quit")]
pub fn ferrecs_quit(world: &mut NativeWorld) {
    world.host.core().quit();
}

/// Begins a run of a system, or else of a phase, or else of a frame. None is `begun` after the last frame.
#[ffi]
pub fn ferrecs_run_begin(
    world: &mut NativeWorld,
    system: u32,
    phase: u32,
    seconds: f64,
    begun: &mut Flag,
) -> Code<Status> {
    let start = optional(system).map(Start::System).or(optional(phase).map(host::phase).map(Start::Phase));
    contain(|| world.host.begin_run(start.unwrap_or(Start::Frame), seconds).map(|began| *begun = began.into()))
}

/// Records the turns of the last list, and lists the next for the caller to fill in. The run ends with an empty list,
/// or at `stop`.
#[ffi]
pub fn ferrecs_run_next_leaf(world: &mut NativeWorld, stop: Flag, turns: &mut Listing<Turn>) {
    contain_value(|| turns.show(std::ptr::from_mut(world.host.next_turns(stop != 0))));
}

/// Writes the module that the caller knows by `key`, and whether it is new, in which case its import has begun.
#[ffi]
pub fn ferrecs_import_begin(world: &mut NativeWorld, key: u64, module_id: &mut u32, is_new: &mut Flag) -> Code<Status> {
    contain(|| world.host.begin_import(key).map(|(id, new)| (*module_id, *is_new) = (id, new.into())))
}

/// Ends the innermost import. For a failed one, it lists the number of its systems, those, and its observers.
#[ffi]
pub fn ferrecs_import_end(world: &mut NativeWorld, succeeded: Flag, members: &mut Listing<u32>) {
    contain_value(|| members.show(world.host.end_import(succeeded != 0)));
}

/// Stops or resumes a module's own systems and observers.
#[ffi(export = "ferrecs_internal_module_enable")]
pub fn ferrecs_module_enable(world: &mut NativeWorld, module_id: u32, enabled: Flag) {
    contain_value(|| world.host.enable_module(module_id, enabled != 0));
}
