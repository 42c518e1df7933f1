//! Changes as data: one encoding for immediate calls, the deferred queue and command buffers.

mod encoding;
mod queue;

#[cfg(feature = "host")]
pub use encoding::BITS;
pub(crate) use encoding::{Command, Encoder, Items, Reader, value_len};
pub use encoding::{Op, mode};
pub(crate) use queue::{Offset, Queue, Run};
