//! Scenes and single values as JSON.

use std::ffi::{c_char, c_void};
use std::path::Path;

use crate::Entity;
use crate::c::{Handle, Result};
use crate::tooling::files;
use crate::tooling::json::{LoadOptions, Scene};

use super::arguments::{Out, array, check_flags, copy_value, free, give, handle, text};
use super::components::ferrecs_id;
use super::entities::ferrecs_entity;
use super::status::{call, ferrecs_status};
use super::worlds::ferrecs_world;

/// For a load: once the file has passed its checks, every entity is despawned first.
pub const FERRECS_LOAD_REPLACE: u32 = 1;
/// For a load: what is unknown is an error. That is the default, and this flag overrides `FERRECS_LOAD_SKIP_UNKNOWN`.
pub const FERRECS_LOAD_STRICT: u32 = 2;
/// For a load: the file is checked, and the world stays as it is.
pub const FERRECS_LOAD_VALIDATE_ONLY: u32 = 4;
/// For a load: an unknown component, field or resource is skipped, with a warning.
pub const FERRECS_LOAD_SKIP_UNKNOWN: u32 = 8;
/// For a load: the world's resources stay as they are, whatever the file has.
pub const FERRECS_LOAD_KEEP_RESOURCES: u32 = 16;

/// How a scene is loaded. A limit of zero stands for its default.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ferrecs_load_options {
    /// `FERRECS_LOAD_` flags.
    pub flags: u32,
    /// The most levels of objects and arrays. The default is 512.
    pub max_depth: u32,
    /// The most entities. The default is 16,777,216.
    pub max_entities: u32,
    /// The most bytes of text. The default is 256 MiB.
    pub max_bytes: u64,
}

/// What a load has done. Both pointers are for `ferrecs_free`, whatever the status.
#[repr(C)]
pub struct ferrecs_load_result {
    /// The new entities, in the order of the file.
    pub entities: *mut ferrecs_entity,
    /// Their number.
    pub entity_count: usize,
    /// What was skipped, with a line for each, or null if nothing was.
    pub warnings: *mut c_char,
}

impl ferrecs_load_options {
    fn convert(self) -> Result<LoadOptions> {
        let reading = FERRECS_LOAD_STRICT | FERRECS_LOAD_SKIP_UNKNOWN | FERRECS_LOAD_KEEP_RESOURCES;
        check_flags(self.flags, FERRECS_LOAD_REPLACE | FERRECS_LOAD_VALIDATE_ONLY | reading)?;
        let usual = LoadOptions::default();
        Ok(LoadOptions {
            replace: self.flags & FERRECS_LOAD_REPLACE != 0,
            strict: self.flags & FERRECS_LOAD_STRICT != 0 || self.flags & FERRECS_LOAD_SKIP_UNKNOWN == 0,
            resources: self.flags & FERRECS_LOAD_KEEP_RESOURCES == 0,
            max_depth: if self.max_depth == 0 { usual.max_depth } else { self.max_depth },
            max_bytes: if self.max_bytes == 0 { usual.max_bytes } else { self.max_bytes },
            max_entities: if self.max_entities == 0 { usual.max_entities } else { self.max_entities },
            ..usual
        })
    }
}

fn result_of(scene: &Scene) -> Result<ferrecs_load_result> {
    let bits: Vec<u8> = scene.entities().iter().flat_map(|entity| entity.to_raw().to_ne_bytes()).collect();
    let lines: Vec<_> = scene.warnings().iter().map(|warning| warning.replace(['\n', '\0'], " ")).collect();
    let entities: *mut ferrecs_entity = give(&bits)?;
    let warnings = if lines.is_empty() { Ok(std::ptr::null_mut()) } else { give(lines.join("\n").as_bytes()) };
    // SAFETY: nobody else has the block.
    let warnings = warnings.inspect_err(|_| unsafe { free(entities.cast()) })?;
    Ok(ferrecs_load_result { entities, entity_count: scene.entities().len(), warnings })
}

fn load(world: Handle, json: &[u8], options: ferrecs_load_options, result: Out<ferrecs_load_result>) -> Result<()> {
    let report =
        |scene: &Scene| if result.is_wanted() { result_of(scene).map(|made| result.set(made)) } else { Ok(()) };
    world.load_scene(json, &options.convert()?, options.flags & FERRECS_LOAD_VALIDATE_ONLY != 0, report)
}

/// Gives a scene of the whole world and its resources, for `ferrecs_free`. A locked world refuses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_to_json(world: *mut ferrecs_world, json: *mut *mut c_char) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `json` has room for one result, unless null.
        let json = unsafe { Out::required(json, "json") }?;
        give(&handle(world).read(|context| context.write_scene(None))?).map(|text| json.set(text))
    })
}

/// Gives a scene of some entities with their descendants and bases, for `ferrecs_free`. A locked world refuses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_entities_to_json(
    world: *mut ferrecs_world,
    entities: *const ferrecs_entity,
    entity_count: usize,
    json: *mut *mut c_char,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `json` has room for one result and `entities` has `entity_count` items, unless null.
        let (json, roots) = unsafe { (Out::required(json, "json")?, array(entities, entity_count, "entities")?) };
        let roots: Vec<_> = roots.iter().copied().map(Entity::from_raw).collect();
        give(&handle(world).read(|context| context.write_scene(Some(&roots)))?).map(|text| json.set(text))
    })
}

/// Writes `ferrecs_to_json`'s scene to a file. If that fails or is cut short, the old file stays whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_save_json(world: *mut ferrecs_world, path: *const c_char) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `path` ends in a zero, unless null.
        let path = Path::new(unsafe { text(path, "path") }?);
        Ok(files::replace(path, &handle(world).read(|context| context.write_scene(None))?)?)
    })
}

/// Adds a scene's entities and sets its resources: all, or none. Its types have to be registered, with schemas. The
/// text of a failure has the line, the column and the path. A locked world refuses. `options` and `result` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_load_json(
    world: *mut ferrecs_world,
    json: *const c_void,
    size: usize,
    options: *const ferrecs_load_options,
    result: *mut ferrecs_load_result,
) -> ferrecs_status {
    // SAFETY: C vouches that `result` has room for one result, `json` has `size` bytes and `options` can be read,
    // unless null.
    call(|| unsafe {
        let (result, options) = (Out::optional(result), options.as_ref().copied().unwrap_or_default());
        load(handle(world), array(json.cast(), size, "json")?, options, result)
    })
}

/// Like `ferrecs_load_json`, from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_load_json_file(
    world: *mut ferrecs_world,
    path: *const c_char,
    options: *const ferrecs_load_options,
    result: *mut ferrecs_load_result,
) -> ferrecs_status {
    // SAFETY: C vouches that `result` has room for one result, `path` ends in a zero and `options` can be read, unless
    // null.
    call(|| unsafe {
        let (result, options) = (Out::optional(result), options.as_ref().copied().unwrap_or_default());
        let json = files::read(Path::new(text(path, "path")?), options.convert()?.max_bytes)?;
        load(handle(world), &json, options, result)
    })
}

/// Gives the JSON of one value of a component type, for `ferrecs_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_value_to_json(
    world: *mut ferrecs_world,
    id: ferrecs_id,
    value: *const c_void,
    size: usize,
    json: *mut *mut c_char,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `json` has room for one result and `value` has `size` bytes, unless null.
        let (json, value) = unsafe { (Out::required(json, "json")?, array(value.cast(), size, "value")?) };
        give(&handle(world).read(|context| context.write_value(id.into(), value))?).map(|text| json.set(text))
    })
}

/// Reads one value of a component type from JSON. If that fails, `value` stays as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_value_from_json(
    world: *mut ferrecs_world,
    id: ferrecs_id,
    json: *const c_char,
    value: *mut c_void,
    size: usize,
) -> ferrecs_status {
    // SAFETY: C vouches that `json` ends in a zero, unless null.
    call(|| unsafe {
        let json = text(json, "json")?.as_bytes();
        let read = handle(world).read(|context| context.read_value(id.into(), size, json))?;
        copy_value(read[..size].as_ptr().cast(), value, size)
    })
}
