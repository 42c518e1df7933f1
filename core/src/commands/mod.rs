//! Changes as data: one encoding for immediate calls, the deferred queue and command buffers.

mod encoding;

pub(crate) use encoding::{Command, Encoder, Items, Reader, value_len};
pub use encoding::{Op, mode};
