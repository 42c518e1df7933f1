//! The crate's modules depend on one another in one direction.

use std::fs;
use std::path::{Path, PathBuf};

/// A module may name those of its own layer and of earlier ones.
const LAYERS: &[&[&str]] = &[
    &["entity", "components", "error", "audit"],
    &["pool"],
    &["kernels"],
    &["spatial"],
    &["storage"],
    &["queries"],
    &["commands"],
    &["runtime"],
    &["world"],
    &["typed"],
    &["host"],
    &["tooling"],
    &["c"],
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first segment of each `crate::` path outside comments, and of each path in a `crate::{...}` group.
fn roots_named_in(source: &str) -> Vec<String> {
    let code: String = source.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut roots = Vec::new();
    for path in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, Vec::new());
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            if at == 0 || (depth == 1 && c == ',' && !path[at + 1..].trim_start().starts_with('}')) {
                starts.push(at);
            }
            if depth == 0 {
                break;
            }
        }
        roots.extend(starts.into_iter().filter_map(|at| words(&path[at..]).next()).map(String::from));
    }
    roots
}

/// The layer of a module, or of the module from which `lib.rs` re-exports an item.
fn layer_of_root(root: &str, lib: &str) -> Option<usize> {
    let mut exports = lib.split("pub use ").skip(1).filter_map(|rest| rest.split_once(';')?.0.split_once("::"));
    layer_of(root).or_else(|| layer_of(exports.find(|(_, items)| words(items).any(|item| item == root))?.0))
}

fn sources_in(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources_in(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then_some(path)),
    }
}

#[test]
fn no_module_names_one_of_a_later_layer() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let mut faults = Vec::new();
    for file in sources_in(src.clone()).iter().filter(|file| **file != src.join("lib.rs")) {
        let name = file.strip_prefix(&src).unwrap().to_str().unwrap();
        let own = words(name).next().and_then(layer_of).unwrap_or_else(|| panic!("LAYERS has no place for {name}"));
        for root in roots_named_in(&fs::read_to_string(file).unwrap()) {
            if root != "for_each_tuple" && layer_of_root(&root, &lib).is_none_or(|layer| layer > own) {
                faults.push(format!("{name} names crate::{root}"));
            }
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}

#[test]
fn paths_are_found_in_groups_and_behind_re_exports_but_not_in_comments() {
    let source = "/// [`crate::Query`]\nuse crate::{pool::{a, b}, World,};\nfn f() { crate::host::g(x, y) }";
    let lib = "pub use entity::Entity;\npub use world::{\n    Truncation, World,\n};";

    assert_eq!(roots_named_in(source), ["pool", "World", "host"]);
    assert_eq!(layer_of_root("World", lib), layer_of("world"));
}
