//! Values and scenes as JSON. `docs/scenes.md` describes the format.

mod binding;
mod cast;
mod checks;
mod clock;
mod convert;
mod decode;
mod document;
#[cfg(feature = "explorer")]
mod edits;
mod enums;
mod formatted;
mod lone;
mod lookup;
mod objects;
mod options;
mod outline;
mod output;
mod prefabs;
mod problems;
mod reader;
mod save;
mod scalars;
mod scene;
mod sharing;
mod source;
mod stages;
mod text;
mod types;
mod writer;

pub(super) use convert::{Converted, Run, Unconverted, convert};
#[cfg(feature = "explorer")]
pub(super) use edits::{Edit, Segment, read_edits, read_typed};
pub use lone::{read_value, write_value};
pub(super) use lookup::nearest_name;
pub use options::LoadOptions;
pub use save::{Saving, Wanted, save};
pub use scene::{Hosted, Scene};
pub(super) use sharing::check_graph;
#[cfg(feature = "explorer")]
pub(super) use source::{Member, members_of};
pub use stages::Due;
pub(super) use text::excerpt;
pub use text::write_text;

/// What a scene's `format` member says.
const FORMAT: &str = "ferrecs.scene";
/// The version that is written, and the newest that is read.
const VERSION: u64 = 2;
/// An integer beyond this is written as a string, since a reader that has only doubles would round it.
pub(super) const MAX_EXACT: i128 = (1 << 53) - 1;
