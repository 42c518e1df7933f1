//! Values and scenes as JSON. `docs/scenes.md` describes the format.

mod cast;
mod checks;
mod decode;
mod dotnet;
mod locator;
mod lookup;
mod parser;
mod patterns;
mod reader;
mod save;
mod scalars;
mod scanner;
mod scene;
mod shapes;
mod source;
mod text;
mod types;
mod writer;

pub use reader::read_value;
pub use save::save;
pub use scene::{Hosted, LoadOptions, Scene};
pub use text::write_text;
pub use writer::write_value;

/// What a scene's `format` member says.
const FORMAT: &str = "ferrecs.scene";
/// The version that is written, and the newest that is read.
const VERSION: u64 = 1;
/// The most levels that are read, whatever the options say. It covers the deepest value that a host writes.
const MAX_LEVELS: u32 = 2 * super::wire::MAX_DEPTH;
/// An integer beyond this is written as a string, since a reader that has only doubles would round it.
pub(super) const MAX_EXACT: i128 = (1 << 53) - 1;
