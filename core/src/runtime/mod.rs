//! What runs when: phases, systems, time and modules. It holds no callback, only their order.

mod clock;
mod frame;
mod modules;
mod order;
mod schedule;
mod stats;
#[cfg(feature = "tooling")]
mod times;

#[cfg(feature = "host")]
pub use clock::Clock;
pub use clock::FrameTime;
pub use frame::{Start, Turn};
pub(crate) use modules::{Import, ModuleId};
pub use schedule::Phase;
pub(crate) use schedule::SystemId;
pub use stats::SystemStats;
#[cfg(feature = "tooling")]
pub(crate) use times::{Timer, Times};

#[derive(Default)]
pub(crate) struct Runtime {
    pub schedule: schedule::Schedule,
    pub clock: clock::Clock,
    pub modules: modules::Modules,
    pub frame: frame::Frame,
    readers: stats::Readers,
}
