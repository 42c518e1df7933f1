//! Schemas for the types that `steps` uses, and a host whose two resources have every kind of value.

use std::sync::LazyLock;

use ferrecs::host::{self, Layout};
use ferrecs::tooling::json::{self, LoadOptions};
use ferrecs::tooling::{Binding, Field, Kind, Scalar, Schemas, Type};
use ferrecs::{ComponentType, World};

use crate::picture::typed;

pub static RESOURCES: LazyLock<[ComponentType; 2]> =
    LazyLock::new(|| [1, 2].map(|number| host::register_type(number, Layout::Managed).unwrap()));

/// The values of the two resources.
const VALUES: &str = r#"{
  "$value": [{ "$ref": 1 }, {
    "$type": "Zoo", "$version": 2, "grid": [["Rain", 8]], "texture": "a.png",
    "pets": [{ "$ref": 1 }, null, { "$type": "Weather", "$value": "Sun" }]
  }],
  "$objects": { "1": {
    "$type": "Ledger",
    "map": { "k": [{ "on": true, "who": "3:5", "when": "2030-01-31T12:00:00Z", "sum": "1.50" }] },
    "next": { "map": null, "next": { "$ref": 1 } }
  } }
}"#;

pub static SCHEMAS: LazyLock<Schemas> = LazyLock::new(|| {
    let mut schemas = Schemas::default();
    let mut define = |name: &str, kind, size| {
        schemas.define(vec![Type::new(name, kind, size)]).unwrap();
        schemas.len() - 1
    };
    let field = |name: &str, ty, offset| Field { name: name.into(), formerly: Vec::new(), ty, offset };
    let [byte, flag, entity, date, decimal] =
        [Scalar::U8, Scalar::Bool, Scalar::Entity, Scalar::DateTime, Scalar::Decimal]
            .map(|scalar| define("scalar", Kind::Scalar(scalar), Some(scalar.size())));
    let values = [0, 1, 6, 12, 24, 70].map(|size| {
        define("Value", if size == 0 { Kind::Struct(Vec::new()) } else { Kind::FixedArray(byte, size) }, Some(size))
    });
    let maybe = define("Maybe", Kind::Nullable(date, 8), Some(16));
    let fields =
        vec![field("on", flag, 0), field("who", entity, 8), field("when", maybe, 16), field("sum", decimal, 32)];
    let entry = define("Entry", Kind::Struct(fields), Some(48));
    let (text, entries) = (define("Text", Kind::String, None), define("Entries", Kind::List(entry), None));
    let map = define("Map", Kind::Map(text, entries), None);
    let ledger = define("Ledger", Kind::Object(vec![field("map", map, 0), field("next", map + 1, 0)]), None);
    let members = Kind::Enum(Scalar::U8, vec![("Sun".into(), 1), ("Rain".into(), 2)]);
    let weather = define("Weather", members, Some(1));
    let (any, grid) = (define("Any", Kind::Abstract, None), define("Grid", Kind::Array(weather, 2), None));
    let texture = define("Texture", Kind::Surrogate { value: text, is_object: true }, None);
    let pets = define("Pets", Kind::List(any), None);
    let fields = vec![field("grid", grid, 0), field("texture", texture, 0), field("pets", pets, 0)];
    let zoo = schemas.len();
    let both = Type::new("Both", Kind::FixedArray(any, 2), None);
    schemas.define(vec![Type { version: 2, ..Type::new("Zoo", Kind::Object(fields), None) }, both]).unwrap();
    [ledger, zoo, weather].into_iter().for_each(|subtype| schemas.add_subtype(any, subtype).unwrap());
    for (&ty, id) in RESOURCES.iter().zip([ledger, zoo]) {
        schemas.bind(ty, Binding { name: schemas.get(id).name.clone(), schema: Ok(id) }).unwrap();
    }
    for (kind, id) in (0u8..).zip(values) {
        let ty = typed!(kind, T => ComponentType::of::<T>().unwrap());
        schemas.bind(ty, Binding { name: format!("Value{kind}"), schema: Ok(id) }).unwrap();
    }
    schemas
});

/// The graph of the two resources.
pub fn graph(world: &World) -> Vec<u8> {
    json::read_value(&SCHEMAS, SCHEMAS.len() - 1, VALUES.as_bytes(), Some(world), &LoadOptions::default()).unwrap()
}
