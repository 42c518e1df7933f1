//! Small files whose schemas or values would take all of the stack, the heap or the day.

use ferrecs::World;
use ferrecs::tooling::Fault;
use ferrecs::tooling::snapshot::Snapshot;

use crate::sample::SCHEMAS;
use crate::stage::seal;

const NO_SIZE: u32 = u32::MAX;

fn numbers(all: &[u32]) -> Vec<u8> {
    all.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn list(items: &[Vec<u8>]) -> Vec<u8> {
    [numbers(&[items.len() as u32]), items.concat()].concat()
}

fn name(text: &str) -> Vec<u8> {
    [numbers(&[text.len() as u32]), text.into()].concat()
}

fn schema(size: u32, code: u8, rest: &[u32]) -> Vec<u8> {
    [name("T"), numbers(&[size]), vec![code], numbers(rest)].concat()
}

/// A struct or an object whose fields are of these schemas, and all at its start.
fn composite(size: u32, code: u8, fields: &[u32]) -> Vec<u8> {
    let fields: Vec<_> = fields.iter().map(|&ty| [name("next"), numbers(&[ty, 0])].concat()).collect();
    [schema(size, code, &[1]), list(&fields)].concat()
}

fn object(schema: u32, content: &[u8]) -> Vec<u8> {
    [&numbers(&[schema, 0, content.len() as u32]), content].concat()
}

/// A file without entities, up to the end of its one resource.
fn start(version: u32, shape: &[u8], value: &[u8]) -> Vec<u8> {
    let clock = [0.0, 0.0, 1.0, 0.0f64].map(f64::to_le_bytes).concat();
    let root = numbers(&[&[1][..], &vec![0; version as usize + 2]].concat());
    let resource = [&name("Ledger"), shape, &(value.len() as u64).to_le_bytes(), value].concat();
    [b"FRCS".into(), numbers(&[version, 0, 0]), clock, vec![0; 29], root, vec![0; 8], list(&[resource])].concat()
}

/// A file whose ledger has the first schema.
fn file(value: &[u8], objects: &[Vec<u8>], schemas: &[Vec<u8>]) -> Vec<u8> {
    seal([start(2, &[0; 4], value), vec![0; 12], list(objects), list(schemas), vec![0; 8]].concat())
}

fn load(bytes: Vec<u8>) -> Result<(), Fault> {
    let prepare = move || Snapshot::from_bytes(&bytes)?.prepare(&World::new().unwrap(), &SCHEMAS);
    // Frames are several times as large without optimization.
    let stack = if cfg!(debug_assertions) { 1 << 20 } else { 256 << 10 };
    std::thread::Builder::new().stack_size(stack).spawn(prepare).unwrap().join().unwrap()
}

#[track_caller]
fn assert_refused(bytes: Vec<u8>, cause: &str) {
    let outcome = load(bytes);
    assert!(matches!(&outcome, Err(Fault::Format(bad)) if bad.message.contains(cause)), "{outcome:?}");
}

/// So many objects, each of which has `before` and then refers to the next.
fn chain(length: u32, before: &[u8]) -> Vec<Vec<u8>> {
    (1..=length).map(|n| object(0, &[before, &numbers(&[if n < length { n + 1 } else { 0 }])].concat())).collect()
}

#[test]
fn a_long_chain_of_a_changed_type_loads() {
    assert_eq!(load(file(&numbers(&[1]), &chain(100_000, &[1]), &[composite(NO_SIZE, 33, &[0])])), Ok(()));
}

#[test]
fn the_deepest_schema_is_walked_to_its_end() {
    let mut schemas = vec![composite(NO_SIZE, 33, &[1])];
    schemas.extend((1..=64).map(|n| composite(NO_SIZE, 32, &[(n + 1) % 65])));
    assert_eq!(load(file(&numbers(&[1]), &chain(100, &[1; 65]), &schemas)), Ok(()));
}

#[test]
fn schemas_that_would_recurse_without_end_are_refused() {
    let nullables: Vec<_> = (1..60).map(|next| schema(NO_SIZE, 34, &[next, 0])).chain([schema(4, 7, &[])]).collect();
    assert_refused(file(&[0], &[], &nullables), "too many wrappers");
    assert_refused(file(&[1], &[], &[composite(NO_SIZE, 32, &[0])]), "no possible type");
    assert_refused(file(&numbers(&[1]), &chain(100_000, &[]), &[schema(NO_SIZE, 42, &[])]), "that none can have");
}

#[test]
fn values_that_take_no_bytes_cannot_multiply() {
    let arrays = |size| {
        let levels = (1..=3).map(|next| schema(size, 35, &[next, u32::MAX]));
        levels.chain([composite(size, 32, &[])]).collect::<Vec<_>>()
    };
    assert_refused(file(&[], &[], &arrays(NO_SIZE)), "too many elements without data");
    assert_refused(file(&[], &[], &arrays(0)), "too much memory");
    let unions = (1..60).map(|next| composite(1, 32, &[next, next])).chain([schema(1, 4, &[])]);
    assert_refused(file(&[0], &[], &unions.collect::<Vec<_>>()), "too much memory");
    assert_refused(file(&[], &[], &[composite(u32::MAX - 1, 32, &[])]), "too much memory");
}

#[test]
fn a_tree_of_version_1_has_a_limit_on_its_depth() {
    let seed = include_bytes!("../../fuzz/seeds/snapshot/played.frcs");
    let hash = &seed[seed.windows(6).position(|bytes| bytes == b"Ledger").unwrap() + 6..][..4];
    let nested =
        |depth| seal([start(1, hash, &[[1, 255, 255, 255, 255].repeat(depth), vec![0]].concat()), vec![0; 4]].concat());

    assert_eq!(load(nested(256)), Ok(()));
    assert_refused(nested(100_000), "nested too deep");
}
