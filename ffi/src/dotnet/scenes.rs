//! Values and scenes as JSON.

use ferrecs::tooling::json::{self, Due, LoadOptions, Saving, Scene};
use ferrecs::tooling::wire::Graph;
use ferrecs::{Entity, Key, host};
use interoptopus::ffi;

use super::buffers::OwnedBytes;
use super::schemas::NativeSchemas;
use super::status::{Status, contain, contain_tool, contain_value};
use super::types::{Address, Code, Flag, Listing, Owned, Span, hand_out};
use super::worlds::NativeWorld;

/// A file that has been read and checked.
#[ffi(opaque)]
pub struct NativeScene {
    scene: Scene,
    hosted: Vec<HostedValue>,
    due: (Vec<Due>, Vec<DueValue>),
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
    /// The most archetypes, or all ones for the default.
    pub max_archetypes: u32,
    /// The most tags, or all ones for the default.
    pub max_tags: u32,
    /// 1 if the world will be emptied first.
    pub replace: u32,
    /// 1 if what is unknown is an error.
    pub strict: u32,
    /// 1 if the file's resources are set.
    pub resources: u32,
}

impl LoadSettings {
    pub(crate) fn options(self) -> LoadOptions {
        let Self { max_bytes, max_depth, max_entities, .. } = self;
        let (max_archetypes, max_tags) = (super::optional(self.max_archetypes), super::optional(self.max_tags));
        let (replace, strict, resources) = (self.replace != 0, self.strict != 0, self.resources != 0);
        LoadOptions { replace, strict, resources, max_depth, max_bytes, max_entities, max_archetypes, max_tags }
    }
}

/// A resource or a component that only the caller can make.
#[ffi]
#[derive(Clone, Copy)]
pub struct HostedValue {
    /// Where it starts in the scene's graph.
    pub start: u32,
    /// Where it ends.
    pub end: u32,
    /// Its type.
    pub token: u32,
    /// The position of its entity, or -1 for a resource.
    pub owner: i32,
    /// The position of its relation's target, or -1.
    pub target: i32,
    /// The position of its link, or -1.
    pub link: i32,
    /// 1 if it is stored right after the fill, and not when a stage asks for it.
    pub is_due: u32,
}

/// A value that the caller has to store before the next stage.
#[repr(C)]
#[doc(alias = "shared layout")]
#[derive(Clone, Copy)]
pub struct DueValue {
    /// The entity whose value has the fields that the file leaves out, or zero.
    pub source: u64,
    /// The positions of those fields.
    pub fields: *const u32,
    /// Their number.
    pub field_count: u32,
    /// Its position among the hosted values.
    pub hosted: u32,
}

/// What the caller has to make of a scene. It is good until the scene is freed or listed again.
#[ffi]
#[derive(Clone, Copy)]
pub struct HostedContents {
    /// The graph of the scene's values, which the caller may change.
    pub graph: *mut u8,
    /// The values.
    pub values: *const HostedValue,
    /// The length of the graph.
    pub length: u32,
    /// The number of values.
    pub count: u32,
    /// The number of links.
    pub links: u32,
    /// 1 if the values change when the entities are claimed.
    pub names_entities: u32,
}

/// A scene that lacks the caller's values.
#[ffi(opaque)]
pub struct NativeSaving {
    saving: Saving,
    /// It is kept for the listing.
    _wanted: Vec<WantedValue>,
}

/// A value that a save needs from the caller.
#[ffi]
#[derive(Clone, Copy)]
pub struct WantedValue {
    /// The key of its relation or link.
    pub key: u64,
    /// Its type.
    pub token: u32,
    /// Its block.
    pub block: u32,
    /// Its row.
    pub row: i32,
}

/// Writes the value that a graph starts with.
#[ffi]
pub fn ferrecs_value_write(
    schemas: &NativeSchemas,
    schema: u32,
    graph: &Span<u8>,
    text: &mut OwnedBytes,
) -> Code<Status> {
    let schemas = schemas.current();
    contain_tool(|| {
        schemas.check_whole(schema)?;
        json::write_value(&schemas, schema, Graph::parse(graph)?).map(|written| *text = written.into())
    })
}

/// Reads a value that names no entity to a graph that starts with it.
#[ffi]
pub fn ferrecs_value_read(
    schemas: &NativeSchemas,
    schema: u32,
    text: &Span<u8>,
    settings: &LoadSettings,
    graph: &mut OwnedBytes,
) -> Code<Status> {
    contain_tool(|| {
        json::read_value(&schemas.current(), schema, text, None, &settings.options()).map(|read| *graph = read.into())
    })
}

/// Reads a value whose entities are of a world.
#[ffi]
pub fn ferrecs_value_read_here(
    world: &mut NativeWorld,
    schemas: &NativeSchemas,
    schema: u32,
    text: &Span<u8>,
    settings: &LoadSettings,
    graph: &mut OwnedBytes,
) -> Code<Status> {
    let world = Some(&*world.host.core());
    contain_tool(|| {
        json::read_value(&schemas.current(), schema, text, world, &settings.options()).map(|read| *graph = read.into())
    })
}

/// Starts a scene of some entities or, given null, of the world, and lists the values that it lacks.
/// It goes back to `ferrecs_saving_free`.
#[ffi]
pub fn ferrecs_saving_begin(
    world: &mut NativeWorld,
    schemas: &NativeSchemas,
    roots: &Span<Entity>,
    limits: &LoadSettings,
    saving: &mut Address,
    lacking: &mut Listing<WantedValue>,
) -> Code<Status> {
    let roots = roots.optional();
    contain_tool(|| {
        let begun = Saving::begin(world.host.core(), &schemas.current(), roots, &limits.options())?;
        let mut wanted = Vec::new();
        wanted.try_reserve_exact(begun.wanted().len()).map_err(|_| ferrecs::Error::OutOfMemory)?;
        wanted.extend(begun.wanted().iter().map(|wanted| {
            let (block, row) = wanted.cell;
            let (key, token) = (host::key_bits(wanted.id.key()), host::type_token(wanted.id.component_type()));
            WantedValue { key, token, block, row: row.cast_signed() }
        }));
        lacking.show(&*wanted);
        *saving = hand_out(NativeSaving { saving: begun, _wanted: wanted });
        Ok(())
    })
}

/// Gives the text, once. The graph starts with the wanted values.
#[ffi]
pub fn ferrecs_saving_finish(
    saving: &mut NativeSaving,
    schemas: &NativeSchemas,
    graph: &Span<u8>,
    text: &mut OwnedBytes,
) -> Code<Status> {
    contain_tool(|| {
        saving.saving.finish(&schemas.current(), Graph::parse(graph)?).map(|written| *text = written.into())
    })
}

/// Frees a scene that was being saved.
#[ffi]
pub fn ferrecs_saving_free(saving: Owned<NativeSaving>) {
    contain_value(|| drop(saving));
}

/// Reads and checks a file. The scene goes back to `ferrecs_scene_free`.
#[ffi]
pub fn ferrecs_scene_decode(
    world: &mut NativeWorld,
    schemas: &NativeSchemas,
    text: &Span<u8>,
    settings: &LoadSettings,
    scene: &mut Address,
) -> Code<Status> {
    contain_tool(|| {
        let decoded = Scene::decode(world.host.core(), &schemas.current(), text, &settings.options())?;
        *scene = hand_out(NativeScene { scene: decoded, hosted: Vec::new(), due: Default::default() });
        Ok(())
    })
}

/// Frees a scene.
#[ffi]
pub fn ferrecs_scene_free(scene: Owned<NativeScene>) {
    contain_value(|| drop(scene));
}

/// Gives the scene's tags or its warnings, as one string after another in wire form.
#[ffi]
pub fn ferrecs_scene_texts(scene: &NativeScene, warnings: Flag, texts: &mut OwnedBytes) {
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

/// Lists what the caller has to make.
#[ffi]
pub fn ferrecs_scene_hosted(scene: &mut NativeScene, parts: &mut HostedContents) {
    let position = |position: Option<u32>| position.map_or(-1, u32::cast_signed);
    let listed = scene.scene.hosted().map(|value| HostedValue {
        start: value.value.start,
        end: value.value.end,
        token: host::type_token(value.ty),
        owner: position(value.owner),
        target: position(value.target),
        link: position(value.link),
        is_due: value.is_due.into(),
    });
    scene.hosted = contain_value(|| listed.collect());
    let (links, names_entities) = (scene.scene.links() as u32, scene.scene.hosts_entities().into());
    let (values, count, graph) = (scene.hosted.as_ptr(), scene.hosted.len() as u32, scene.scene.graph());
    *parts =
        HostedContents { graph: graph.as_mut_ptr(), values, length: graph.len() as u32, count, links, names_entities };
}

/// Refuses keys, which are as for `ferrecs_scene_fill`, that would give an entity one link twice.
#[ffi]
pub fn ferrecs_scene_check_keys(scene: &NativeScene, keys: &Span<Key>) -> Code<Status> {
    contain_tool(|| scene.scene.check_keys(keys))
}

/// Despawns every entity.
#[ffi]
pub fn ferrecs_scene_clear(world: &mut NativeWorld) -> Code<Status> {
    contain(|| Scene::clear(world.host.core()))
}

/// Takes from the prefabs that the scene updates what it no longer has.
#[ffi]
pub fn ferrecs_scene_prune(world: &mut NativeWorld, scene: &NativeScene) -> Code<Status> {
    contain(|| scene.scene.prune(world.host.core()))
}

/// Despawns every entity at the end of a replacement, and drops what its observers have queued.
#[ffi]
pub fn ferrecs_scene_discard_all(world: &mut NativeWorld) -> Code<Status> {
    contain(|| Scene::discard_all(world.host.core()))
}

/// Spawns the scene's entities without components, and lists them.
#[ffi]
pub fn ferrecs_scene_claim(
    world: &mut NativeWorld,
    scene: &mut NativeScene,
    claimed: &mut Listing<Entity>,
) -> Code<Status> {
    contain(|| {
        scene.scene.claim(world.host.core())?;
        claimed.show(scene.scene.entities());
        Ok(())
    })
}

/// Gives the claimed entities their components. `keys` has those of the scene's tags, and then of its links.
#[ffi]
pub fn ferrecs_scene_fill(world: &mut NativeWorld, scene: &mut NativeScene, keys: &Span<Key>) -> Code<Status> {
    contain(|| scene.scene.fill(world.host.core(), keys))
}

/// Runs the next stage, if there is one, and lists the values that are due. The keys are those of the fill.
#[ffi]
pub fn ferrecs_scene_next_stage(
    world: &mut NativeWorld,
    scene: &mut NativeScene,
    schemas: &NativeSchemas,
    keys: &Span<Key>,
    due: &mut Listing<DueValue>,
    ran: &mut Flag,
) -> Code<Status> {
    contain(|| {
        let Some(all) = scene.scene.next_stage(world.host.core(), &schemas.current(), keys)? else { return Ok(()) };
        let listed = all.iter().map(|value| {
            let (source, fields) = value.rest.as_ref().map_or((0, &[][..]), |rest| (rest.0.to_raw(), &rest.1));
            DueValue { source, fields: fields.as_ptr(), field_count: fields.len() as u32, hosted: value.hosted as u32 }
        });
        let listed = listed.collect();
        scene.due = (all, listed);
        due.show(scene.due.1.as_slice());
        *ran = 1;
        Ok(())
    })
}

/// Despawns the claimed entities.
#[ffi]
pub fn ferrecs_scene_abandon(world: &mut NativeWorld, scene: &mut NativeScene) -> Code<Status> {
    contain(|| scene.scene.abandon(world.host.core()))
}
