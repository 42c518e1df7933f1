//! How much a load may take.
//!
//! Each entity, archetype, tag and value takes bytes of a file, so memory follows the file's size. Only types that
//! have changed can make values larger than they were, and a load has an allowance for that.

use super::parse::Saved;
use crate::tooling::Fault;
use crate::tooling::json::LoadOptions;

/// The allowance of any file, and what each of its bytes adds.
const ALLOWANCE: (u64, u64) = (4 << 20, 64);

/// Refuses a file that has more of something than the options allow.
pub(super) fn check_counts(saved: &Saved, options: &LoadOptions) -> Result<(), Fault> {
    let entities = saved.tables.iter().filter(|table| table.aspect == 0).map(|table| table.rows.len()).sum();
    for (count, limit, what, option) in [
        (entities, Some(options.max_entities), "entities", "MaxEntities"),
        (saved.tables.len(), options.max_archetypes, "archetypes", "MaxArchetypes"),
        (saved.links.len(), options.max_tags, "tags and links", "MaxTags"),
    ] {
        if let Some(limit) = limit.filter(|&limit| count > limit as usize) {
            let message = format!("The snapshot has more than {limit} {what}. Raise {option} to load it.");
            return Err(Fault::format(message));
        }
    }
    Ok(())
}

/// The options with which the changed types of a file of `length` bytes are converted.
pub(super) fn for_conversion(length: usize, given: Option<&LoadOptions>) -> LoadOptions {
    let default = LoadOptions::default();
    let raised = given.map(|given| given.max_bytes).filter(|&most| most > default.max_bytes).unwrap_or(0);
    let max_bytes = raised.max(ALLOWANCE.0 + ALLOWANCE.1 * length as u64);
    LoadOptions { strict: given.is_none_or(|given| given.strict), max_bytes, ..default }
}

pub(super) fn too_large() -> Fault {
    Fault::format(
        "The snapshot needs too much memory for its size, now that its types or their aspects have changed. \
         If you trust it, raise MaxBytes above its default to load it.",
    )
}
