use super::*;
use crate::tooling::wire::{NULL, Reader};

const INT: TypeId = 2;
const TEXT: TypeId = 3;
const ENTITY: TypeId = 4;
const POINTER: TypeId = 5;
/// The id of the first type that a test defines.
const NEXT: TypeId = 6;

fn table() -> Schemas {
    let mut schemas = Schemas::default();
    let basics = vec![
        Type::new("int", Kind::Scalar(Scalar::I32), Some(4)),
        Type::new("string", Kind::String, None),
        Type::new("Entity", Kind::Scalar(Scalar::Entity), Some(8)),
        Type::new("pointer", Kind::Opaque, Some(8)),
    ];
    schemas.define(basics).unwrap();
    schemas
}

fn field(name: &str, ty: TypeId, offset: u32) -> Field {
    Field { name: name.into(), formerly: Vec::new(), ty, offset }
}

fn wrapper(inner: TypeId, size: u32) -> Type {
    Type::new("Wrapper", Kind::Struct(vec![field("inner", inner, 0)]), Some(size))
}

fn object(name: &str, fields: Vec<Field>) -> Type {
    Type::new(name, Kind::Object(fields), None)
}

#[test]
fn a_type_that_does_not_fit_its_size_is_refused_with_its_whole_batch() {
    let unsound = [
        (Kind::Scalar(Scalar::F64), Some(4)),
        (Kind::Scalar(Scalar::F64), None),
        (Kind::Enum(Scalar::F32, Vec::new()), Some(4)),
        (Kind::Enum(Scalar::U8, Vec::new()), Some(4)),
        (Kind::Struct(vec![field("past", INT, 1)]), Some(4)),
        (Kind::Struct(vec![field("wraps", INT, u32::MAX)]), Some(4)),
        (Kind::Struct(vec![field("reference", TEXT, 0)]), Some(8)),
        (Kind::Struct(vec![field("unknown", 99, 0)]), None),
        (Kind::Nullable(INT, 0), Some(8)),
        (Kind::Nullable(INT, 5), Some(8)),
        (Kind::FixedArray(INT, 3), Some(8)),
        (Kind::FixedArray(INT, 1 << 30), Some(8)),
        (Kind::Array(INT, 0), None),
        (Kind::Map(99, INT), None),
        (Kind::List(INT), Some(8)),
        (Kind::String, Some(8)),
        (Kind::Object(Vec::new()), Some(8)),
    ];
    for (kind, size) in unsound {
        let mut schemas = table();
        let refusal = schemas.define(vec![wrapper(INT, 4), Type::new("Bad", kind.clone(), size)]);
        assert!(refusal.is_err_and(|fault| fault.to_string().contains("Bad")), "{kind:?}");
        assert_eq!(schemas.len(), NEXT);
    }
}

#[test]
fn types_that_fill_their_size_exactly_are_taken() {
    let sound = vec![
        Type::new("pair", Kind::Struct(vec![field("a", INT, 4), field("b", INT, 0)]), Some(8)),
        Type::new("maybe", Kind::Nullable(INT, 4), Some(8)),
        Type::new("two", Kind::FixedArray(INT, 2), Some(8)),
        Type::new("texts", Kind::FixedArray(TEXT, 2), None),
        Type::new("map", Kind::Map(TEXT, NEXT), None),
    ];
    assert_eq!(table().define(sound), Ok(()));
}

#[test]
fn an_initial_value_has_the_size_of_its_type() {
    let starting_with = |initial: &[u8]| table().define(vec![Type { initial: initial.into(), ..wrapper(INT, 4) }]);
    assert!(starting_with(&[1, 2, 3, 4]).is_ok());
    assert!(starting_with(&[1, 2, 3]).is_err());
}

#[test]
fn only_a_type_without_a_size_may_lead_back_to_itself() {
    assert!(table().define(vec![wrapper(NEXT + 1, 4), wrapper(NEXT, 4)]).is_err());

    let mut schemas = table();
    let children = Type::new("children", Kind::List(NEXT), None);
    schemas.define(vec![object("Node", vec![field("children", NEXT + 1, 0)]), children]).unwrap();
    assert_eq!(schemas.reachable(NEXT), [NEXT, NEXT + 1]);
}

#[test]
fn nesting_is_limited_in_whichever_order_the_types_come() {
    let outward = |count: u32| (0..count).map(|n| wrapper(if n == 0 { INT } else { NEXT + n - 1 }, 4)).collect();
    let inward = |count: u32| (1..=count).map(|n| wrapper(if n == count { INT } else { NEXT + n }, 4)).collect();
    for (count, fits) in [(MAX_NESTING - 1, true), (MAX_NESTING, false), (100_000, false)] {
        assert_eq!(table().define(outward(count)).is_ok(), fits, "{count}");
        assert_eq!(table().define(inward(count)).is_ok(), fits, "{count}");
    }
}

#[test]
fn a_binding_must_agree_with_the_way_that_the_type_is_stored() {
    let (mut schemas, ty) = (table(), ComponentType::of::<i32>().unwrap());
    let binding = |id| Binding { name: "int".into(), schema: Ok(id) };
    for wrong in [TEXT, ENTITY, 99] {
        assert!(schemas.bind(ty, binding(wrong)).is_err());
        assert_eq!(schemas.binding(ty), None);
    }
    schemas.bind(ty, binding(INT)).unwrap();
    assert_eq!(schemas.of(ty), Ok(INT));
}

#[test]
fn a_type_without_a_schema_gives_the_hosts_remedy() {
    let (mut schemas, ty) = (table(), ComponentType::of::<i32>().unwrap());
    assert!(schemas.of(ty).is_err_and(|fault| fault.to_string().contains("has no schema")));
    schemas.bind(ty, Binding { name: "int".into(), schema: Err("Mark it.".into()) }).unwrap();
    assert_eq!(schemas.of(ty), Err(Fault::Unsupported("Mark it.".into())));
}

#[test]
fn the_refusal_of_an_opaque_part_names_the_field_that_has_it() {
    let mut schemas = table();
    let types = vec![
        object("Outer", vec![field("middle", NEXT + 1, 0)]),
        object("Middle", vec![field("handles", NEXT + 2, 0), field("back", NEXT, 0)]),
        Type::new("list", Kind::List(POINTER), None),
    ];
    schemas.define(types).unwrap();
    let refusal = schemas.check_whole(NEXT).unwrap_err().to_string();
    assert!(refusal.starts_with("Outer cannot be saved: the pointer in Middle.handles is opaque."), "{refusal}");
    assert!(schemas.check_whole(NEXT + 2).is_err_and(|fault| fault.to_string().contains("[assembly: Reflect")));
    assert_eq!(schemas.check_whole(TEXT), Ok(()));
}

#[test]
fn the_wire_reader_refuses_what_is_cut_short_or_no_flag() {
    assert_eq!(Reader(&[2, 1, 0, 0]).count(), Ok(Some(258)));
    assert_eq!(Reader(&NULL.to_le_bytes()).count(), Ok(None));
    assert!(Reader(&[0, 0, 0]).count().is_err());
    assert!(Reader(&[0]).take(usize::MAX).is_err());
    assert_eq!([0, 1, 2].map(|byte| Reader(&[byte]).flag().ok()), [Some(false), Some(true), None]);
}
