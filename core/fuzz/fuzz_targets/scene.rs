//! Any bytes as a scene: they are refused with a place, or they load into a sound world that saves and loads again
//! to the same text, and that takes them once more, which updates its prefabs.

#![no_main]

use std::sync::LazyLock;

use ferrecs::host::{self, Layout};
use ferrecs::tooling::json::{self, LoadOptions, Scene};
use ferrecs::tooling::wire::Graph;
use ferrecs::tooling::{Binding, Fault, Field, Kind, Scalar, Schemas, Type};
use ferrecs::{Key, World};

/// Two components that have sizes, and a resource of every kind that has none.
static SCHEMAS: LazyLock<Schemas> = LazyLock::new(|| {
    let mut schemas = Schemas::default();
    let mut add = |name: &str, kind, size| {
        schemas.define(vec![Type::new(name, kind, size)]).unwrap();
        schemas.len() - 1
    };
    let field = |name: &str, ty, offset| Field { name: name.into(), formerly: vec![format!("Old{name}")], ty, offset };
    let scalars = Scalar::ALL.map(|scalar| add(&format!("{scalar:?}"), Kind::Scalar(scalar), Some(scalar.size())));
    let scalar = |wanted| scalars[Scalar::ALL.iter().position(|&other| other == wanted).unwrap()];
    let each = (0..).zip(Scalar::ALL).map(|(n, own)| field(&format!("{own:?}"), scalar(own), 16 * n));
    let mixed = add("Mixed", Kind::Struct(each.collect()), Some(16 * 17));
    let mode = add("Mode", Kind::Enum(Scalar::I8, vec![("On".into(), 1), ("Off".into(), -1)]), Some(1));
    let perhaps = add("Perhaps", Kind::Nullable(scalar(Scalar::U8), 1), Some(2));
    let two = add("Two", Kind::FixedArray(scalar(Scalar::I16), 2), Some(4));
    let who = field("Who", scalar(Scalar::Entity), 0);
    let fields = vec![who, field("Mode", mode, 8), field("Perhaps", perhaps, 10), field("Two", two, 12)];
    let small = add("Small", Kind::Struct(fields), Some(16));
    let (text, list) = (add("Text", Kind::String, None), add("List", Kind::List(small), None));
    let optional = add("Optional", Kind::Nullable(small, 8), Some(24));
    let (map, pair) = (add("Map", Kind::Map(mode, optional), None), add("Pair", Kind::FixedArray(text, 2), None));
    let (any, keyed) = (add("Any", Kind::Abstract, None), add("Keyed", Kind::Map(small, text), None));
    let (grid, asset) =
        (add("Grid", Kind::Array(mode, 2), None), add("Asset", Kind::Surrogate { value: any, is_object: true }, None));
    let parts = [
        ("Text", text),
        ("List", list),
        ("Map", map),
        ("Pair", pair),
        ("Any", any),
        ("Keyed", keyed),
        ("Grid", grid),
        ("Asset", asset),
        ("Next", asset + 1),
    ];
    let pack = add("Pack", Kind::Object(parts.map(|(name, ty)| field(name, ty, 0)).into()), None);
    for subtype in [text, small, list, asset, pack] {
        schemas.add_subtype(any, subtype).unwrap();
    }
    for id in [mixed, small, pack] {
        let layout = schemas.get(id).size.map_or(Layout::Managed, |size| Layout::Bytes { size, align: 1 });
        let binding = Binding { name: schemas.get(id).name.clone(), schema: Ok(id) };
        schemas.bind(host::register_type(id, layout).unwrap(), binding).unwrap();
    }
    schemas
});

/// Loads the bytes over the world or into it, and gives what it then saves.
fn load_and_save(world: &mut World, bytes: &[u8], replace: bool) -> Result<Vec<u8>, Fault> {
    let options = LoadOptions { replace, strict: replace && bytes.len().is_multiple_of(2), ..LoadOptions::default() };
    let mut scene = Scene::decode(world, &SCHEMAS, bytes, &options)?;
    if replace { Scene::clear(world) } else { scene.prune(world) }.unwrap();
    // Only a host can store a component that holds references, so such a scene stops here.
    let keys = [scene.intern_tags(world), Vec::from_iter((0..scene.links() as u32).map(|n| Key::link(!n)))].concat();
    let spawned = scene.spawn(world, &SCHEMAS, &keys);
    let first = scene.hosted().next().filter(|first| first.value.start == 0);
    if let Some(first) = first {
        write_and_read(world, SCHEMAS.of(first.ty).unwrap(), Graph::parse(scene.graph()).unwrap());
    }
    spawned?;
    host::audit(world).unwrap();
    Ok(if replace { json::save(world, &SCHEMAS, None).unwrap() } else { Vec::new() })
}

/// The value that a graph starts with is refused for a surrogate that leads back to itself, or reads again.
fn write_and_read(world: &World, ty: u32, graph: Graph) {
    match json::write_value(&SCHEMAS, ty, graph) {
        Ok(text) => match json::read_value(&SCHEMAS, ty, &text, Some(world), &LoadOptions::default()) {
            Ok(_) => {}
            // Two ids may stand for one entity, and only a host compares such keys.
            Err(refusal) => assert!(refusal.to_string().contains("twice"), "{refusal}"),
        },
        Err(refusal) => assert!(refusal.to_string().contains("leads back"), "{refusal}"),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut world = World::new().unwrap();
    let loaded = load_and_save(&mut world, bytes, true).and_then(|saved| {
        assert_eq!(load_and_save(&mut world, &saved, true).as_ref(), Ok(&saved));
        load_and_save(&mut world, bytes, false)
    });
    match loaded {
        Ok(_) => {}
        Err(Fault::Format(bad)) => assert!(bad.line > 0 && bad.column > 0 && bad.path.starts_with('$')),
        Err(other) => assert_eq!(other, Fault::World(ferrecs::Error::OutOfMemory)),
    }
    host::audit(&world).unwrap();
});
