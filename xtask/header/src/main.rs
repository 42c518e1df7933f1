//! Writes `ffi/include/ferrecs.h`, or with `--check` fails if what is committed is stale.
//!
//! cbindgen only parses `core/src/c/exports`, so this builds without the core. That folder's `header.h.in` frames it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cbindgen::{Builder, Config, DocumentationStyle, Language, Layout, Style};

const DECLARATIONS: &str = "@DECLARATIONS@\n";

fn generate(source: &Path) -> Result<String> {
    let mut config = Config::default();
    (config.language, config.style, config.documentation_style) = (Language::C, Style::Both, DocumentationStyle::Cxx);
    (config.cpp_compat, config.no_includes, config.usize_is_size_t) = (true, true, true);
    (config.line_length, config.tab_width, config.function.args) = (120, 4, Layout::Auto);
    let mut declarations = Vec::new();
    Builder::new().with_config(config).with_src(source.join("mod.rs")).generate()?.write(&mut declarations);

    let frame = fs::read_to_string(source.join("header.h.in"))?.replace("\r\n", "\n");
    ensure!(frame.contains(DECLARATIONS), "header.h.in has no line {DECLARATIONS}");
    let header = frame.replace(DECLARATIONS, &format!("{}\n", String::from_utf8(declarations)?.trim()));
    Ok(header.replace("@VERSION@", env!("CARGO_PKG_VERSION")))
}

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        None => update(false),
        Some("--check") => update(true),
        Some(other) => bail!("unknown argument {other}; the only one is --check"),
    }
}

#[test]
fn the_committed_header_is_current() -> Result<()> {
    update(true)
}

fn update(check: bool) -> Result<()> {
    let ffi = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ffi");
    let (header, path) = (generate(&ffi.join("../core/src/c/exports"))?, ffi.join("include/ferrecs.h"));
    if fs::read_to_string(&path).is_ok_and(|committed| committed == header) {
        return Ok(());
    }
    ensure!(!check, "ferrecs.h is stale; run `cargo xtask codegen` and commit the result");
    fs::write(&path, header).with_context(|| format!("cannot update {}", path.display()))
}
