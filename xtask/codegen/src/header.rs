//! `ferrecs.h`: what cbindgen finds in a folder of exports, inside that folder's `header.h.in`.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use cbindgen::{Builder, Config, DocumentationStyle, Language, Layout, Style};

const DECLARATIONS: &str = "@DECLARATIONS@\n";

pub fn generate(source: &Path) -> Result<String> {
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
