//! How a scene is read, and the limits that a save keeps to so that it can be.

/// The most levels that are read, whatever the options say.
pub(super) const MAX_LEVELS: u32 = 512;
/// The most bytes of text, and of values, whatever the options say. Offsets into both have 31 bits.
pub(super) const MAX_BYTES: u64 = i32::MAX as u64;

/// How many archetypes, and how many tags, any file may have.
const ALLOWANCE: usize = 4096;
/// A save takes more text than this for an entity that differs from all others.
const BYTES_PER_ARCHETYPE: usize = 48;
const BYTES_PER_TAG: usize = 16;

/// How a scene is read.
#[derive(Clone, Copy, Debug)]
pub struct LoadOptions {
    /// Whether the world will be emptied first, and then gets the file's clock.
    pub replace: bool,
    /// Whether what is unknown is an error. Otherwise it is skipped, with a warning.
    pub strict: bool,
    /// Whether the file's resources are set. Otherwise they are not even read.
    pub resources: bool,
    /// The most levels of objects and arrays. No more than 512 are ever read.
    pub max_depth: u32,
    /// The most bytes of text. The values may take four times as many.
    pub max_bytes: u64,
    /// The most entities.
    pub max_entities: u32,
    /// The most different sets of components. The default is 4,096, and one more for each 48 bytes of text.
    pub max_archetypes: Option<u32>,
    /// The most different tags. The default is 4,096, and one more for each 16 bytes of text.
    pub max_tags: Option<u32>,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            replace: false,
            strict: true,
            resources: true,
            max_depth: MAX_LEVELS,
            max_bytes: 256 << 20,
            max_entities: 1 << 24,
            max_archetypes: None,
            max_tags: None,
        }
    }
}

impl LoadOptions {
    pub(super) fn text_limit(&self) -> u64 {
        self.max_bytes.min(MAX_BYTES)
    }

    pub(super) fn value_limit(&self) -> usize {
        self.max_bytes.saturating_mul(4).min(MAX_BYTES) as usize
    }

    pub(super) fn archetype_limit(&self, bytes: usize) -> usize {
        self.max_archetypes.map_or(ALLOWANCE + bytes / BYTES_PER_ARCHETYPE, |limit| limit as usize)
    }

    pub(super) fn tag_limit(&self, bytes: usize) -> usize {
        self.max_tags.map_or(ALLOWANCE + bytes / BYTES_PER_TAG, |limit| limit as usize)
    }
}
