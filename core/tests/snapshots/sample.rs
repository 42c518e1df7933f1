//! Schemas for the types that `steps` uses, and a host whose one resource has every kind of value.

use std::sync::LazyLock;

use ferrecs::host::{self, Layout};
use ferrecs::tooling::{Binding, Fault, Field, Host, Kind, Scalar, Schemas, Type};
use ferrecs::{ComponentType, Key};

use crate::picture::typed;

pub static RESOURCE: LazyLock<ComponentType> = LazyLock::new(|| host::register_type(1, Layout::Managed).unwrap());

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
    schemas.bind(*RESOURCE, Binding { name: "Ledger".into(), schema: Ok(ledger) }).unwrap();
    for (kind, id) in (0u8..).zip(values) {
        let ty = typed!(kind, T => ComponentType::of::<T>().unwrap());
        schemas.bind(ty, Binding { name: format!("Value{kind}"), schema: Ok(id) }).unwrap();
    }
    schemas
});

/// The wire form of a ledger with one entry, whose padding is `padding`, and `depth` more ledgers behind it.
pub fn ledger(padding: u8, who: u64, depth: usize) -> Vec<u8> {
    let entry =
        [&[1][..], &[padding; 7], &who.to_le_bytes(), &[1], &[padding; 7], &[7; 8], &[0, 0, 2, 0], &[9; 12]].concat();
    let map = [&1u32.to_le_bytes()[..], &1u32.to_le_bytes(), b"k\0", &1u32.to_le_bytes(), &entry].concat();
    [&[1, 1][..], &map, &[1], &[1, 1, 255, 255, 255, 255, 1].repeat(depth), &[0]].concat()
}

/// A host whose only value is a ledger.
pub struct Keeper;

impl Host for Keeper {
    fn write_cells(&mut self, _: u32, _: u32, _: u32, _: &mut Vec<u8>) -> Result<(), Fault> {
        Err(Fault::Host)
    }

    fn tag(&mut self, _: Key) -> Result<Vec<u16>, Fault> {
        Err(Fault::Host)
    }

    fn resources(&mut self) -> Result<Vec<ComponentType>, Fault> {
        Ok(vec![*RESOURCE])
    }

    fn write_resource(&mut self, _: ComponentType, _: &mut Vec<u8>) -> Result<(), Fault> {
        Err(Fault::Host)
    }
}
