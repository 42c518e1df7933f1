//! Values and scenes as JSON.

use ferrecs::tooling::json::{self, LoadOptions, Scene};
use ferrecs::{Entity, Key, host};
use interoptopus::ffi;

use crate::buffers::OwnedBytes;
use crate::host_calls::HostCalls;
use crate::schemas::NativeSchemas;
use crate::slice;
use crate::status::{contain, contain_tool, contain_value};
use crate::worlds::NativeWorld;

crate::exports!(
    ferrecs_value_write,
    ferrecs_value_read,
    ferrecs_scene_save,
    ferrecs_scene_decode,
    ferrecs_scene_free,
    ferrecs_scene_texts,
    ferrecs_scene_hosted,
    ferrecs_scene_clear,
    ferrecs_scene_claim,
    ferrecs_scene_fill,
    ferrecs_scene_abandon,
);

/// A file that has been read and checked.
#[ffi(opaque)]
pub struct NativeScene {
    scene: Scene,
    hosted: Vec<HostedValue>,
}

/// The core's `LoadOptions`.
#[ffi]
#[derive(Clone, Copy)]
pub struct LoadSettings {
    /// The most bytes.
    pub max_bytes: u64,
    /// The most levels.
    pub max_depth: u32,
    /// The most entities.
    pub max_entities: u32,
    /// 1 if the world will be emptied first.
    pub replace: u32,
    /// 1 if a warning is an error.
    pub strict: u32,
}

/// A resource, or a component that holds references.
#[ffi]
#[derive(Clone, Copy)]
pub struct HostedValue {
    /// Its wire form, which is good until its scene is freed.
    pub wire: *const u8,
    /// The length of that.
    pub length: u32,
    /// Its type.
    pub token: u32,
    /// The position of its entity, or -1 for a resource.
    pub owner: i32,
    /// The position of its relation's target, or -1.
    pub target: i32,
    /// 1 if it changes when the entities are claimed.
    pub names_entities: u32,
}

/// Writes a value from its wire form.
#[ffi]
pub unsafe fn ferrecs_value_write(
    schemas: &NativeSchemas,
    schema: u32,
    wire: *const u8,
    length: u32,
    text: &mut OwnedBytes,
) -> u32 {
    // SAFETY: the crate's contract.
    let (wire, schemas, mut written) = (unsafe { slice(wire, length) }, schemas.current(), Vec::new());
    contain_tool(|| {
        schemas.check_whole(schema)?;
        json::write_value(&schemas, schema, wire, &mut written).map(|()| *text = written.into())
    })
}

/// Reads a value to its wire form. `world` may be null.
#[ffi]
pub unsafe fn ferrecs_value_read(
    world: *mut NativeWorld,
    schemas: &NativeSchemas,
    schema: u32,
    text: *const u8,
    length: u32,
    wire: &mut OwnedBytes,
) -> u32 {
    // SAFETY: the crate's contract.
    let (text, world) = unsafe { (slice(text, length), world.as_mut().map(|world| &*world.host.core())) };
    contain_tool(|| json::read_value(&schemas.current(), schema, text, world).map(|read| *wire = read.into()))
}

/// Writes a scene of some entities or, if `count` is all ones, of the world.
#[ffi]
pub unsafe fn ferrecs_scene_save(
    world: &mut NativeWorld,
    schemas: &NativeSchemas,
    calls: &HostCalls,
    roots: *const u64,
    count: u32,
    text: &mut OwnedBytes,
) -> u32 {
    // SAFETY: the crate's contract, and an entity is its bits.
    let roots = crate::optional(count).map(|count| unsafe { slice(roots.cast::<Entity>(), count) });
    let (mut calls, mut written) = (*calls, Vec::new());
    contain_tool(|| {
        json::save(world.host.core(), &schemas.current(), &mut calls, roots, &mut written)?;
        *text = written.into();
        Ok(())
    })
}

/// Reads and checks a file. The scene goes back to `ferrecs_scene_free`.
#[ffi]
pub unsafe fn ferrecs_scene_decode(
    world: &mut NativeWorld,
    schemas: &NativeSchemas,
    text: *const u8,
    length: u32,
    settings: &LoadSettings,
    scene: &mut usize,
) -> u32 {
    let LoadSettings { max_bytes, max_depth, max_entities, replace, strict } = *settings;
    let options = LoadOptions { replace: replace != 0, strict: strict != 0, max_depth, max_bytes, max_entities };
    // SAFETY: the crate's contract.
    let text = unsafe { slice(text, length) };
    contain_tool(|| {
        let decoded = Scene::decode(world.host.core(), &schemas.current(), text, &options)?;
        *scene = Box::into_raw(Box::new(NativeScene { scene: decoded, hosted: Vec::new() })) as usize;
        Ok(())
    })
}

/// Frees a scene.
#[ffi]
pub unsafe fn ferrecs_scene_free(scene: *mut NativeScene) {
    // SAFETY: the crate's contract.
    contain_value(|| drop(unsafe { Box::from_raw(scene) }));
}

/// Gives the scene's tags or, if `warnings` is 1, its warnings, as one string after another in wire form.
#[ffi]
pub fn ferrecs_scene_texts(scene: &NativeScene, warnings: u32, texts: &mut OwnedBytes) {
    let in_wire = |units: &[u16]| {
        let count = (units.len() as u32).to_le_bytes();
        count.into_iter().chain(units.iter().flat_map(|unit| unit.to_le_bytes())).collect::<Vec<_>>()
    };
    let wire = contain_value::<Vec<_>>(|| match warnings {
        0 => scene.scene.tags().iter().flat_map(|tag| in_wire(tag)).collect(),
        _ => scene.scene.warnings().iter().flat_map(|text| in_wire(&Vec::from_iter(text.encode_utf16()))).collect(),
    });
    *texts = wire.into();
}

/// Lists the values that the caller has to store. The list is good until the scene is freed or listed again.
#[ffi]
pub fn ferrecs_scene_hosted(scene: &mut NativeScene, count: &mut u32) -> *const HostedValue {
    let position = |position: Option<u32>| position.map_or(-1, u32::cast_signed);
    let listed = scene.scene.hosted().map(|value| HostedValue {
        wire: value.wire.as_ptr(),
        length: value.wire.len() as u32,
        token: host::type_token(value.ty),
        owner: position(value.owner),
        target: position(value.target),
        names_entities: value.names_entities.into(),
    });
    scene.hosted = contain_value(|| listed.collect());
    *count = scene.hosted.len() as u32;
    scene.hosted.as_ptr()
}

/// Despawns every entity.
#[ffi]
pub fn ferrecs_scene_clear(world: &mut NativeWorld) -> u32 {
    contain(|| Scene::clear(world.host.core()))
}

/// Spawns the scene's entities without components, and lists them.
#[ffi]
pub fn ferrecs_scene_claim(
    world: &mut NativeWorld,
    scene: &mut NativeScene,
    first: &mut usize,
    count: &mut u32,
) -> u32 {
    contain(|| {
        scene.scene.claim(world.host.core())?;
        (*first, *count) = (scene.scene.entities().as_ptr() as usize, scene.scene.entities().len() as u32);
        Ok(())
    })
}

/// Gives the claimed entities their components. `tags` has the key of each of the scene's tags.
#[ffi]
pub unsafe fn ferrecs_scene_fill(world: &mut NativeWorld, scene: &mut NativeScene, tags: *const u64) -> u32 {
    // SAFETY: the crate's contract, and a key is its bits.
    let tags = unsafe { slice(tags.cast::<Key>(), scene.scene.tags().len() as u32) };
    contain(|| scene.scene.fill(world.host.core(), tags))
}

/// Despawns the claimed entities.
#[ffi]
pub fn ferrecs_scene_abandon(world: &mut NativeWorld, scene: &mut NativeScene) -> u32 {
    contain(|| scene.scene.abandon(world.host.core()))
}
