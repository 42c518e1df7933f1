//! Writes the package's third-party notices from the crates that its native libraries link.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::cross::Toolchain;
use crate::platform::Platform;

/// The file that lists the notices, at the root of the package.
pub const FILE: &str = "THIRD-PARTY-NOTICES.txt";
const RUST_FILE: &str = "THIRD-PARTY-NOTICES-Rust.html";

/// What Zig links in besides, with the file under its `lib/zig` that has the licence.
const ZIG_RUNTIMES: [(&str, &str); 2] = [
    ("LLVM's libunwind (Linux and Windows)", "libunwind/LICENSE.TXT"),
    ("The MinGW-w64 runtime (Windows)", "libc/mingw/COPYING"),
];

/// Each text, with the names of all that it covers.
type Notices = BTreeMap<String, BTreeSet<String>>;

/// Writes the notices into `folder`, for a cross build of some platforms or else for this machine's build.
pub fn write(sh: &Shell, folder: &Path, cross: Option<(&Toolchain, &[Platform])>) -> Result<()> {
    let targets = cross.iter().flat_map(|(_, platforms)| *platforms).map(|platform| platform.target);
    let crates = linked_crates(sh, targets.map(|target| format!("--target={target}")).collect())?;
    let mut notices = Notices::new();
    let mut text = "The native libraries of Ferrecs contain these Rust crates. Their notices follow.\n\n".to_owned();
    for (name, package) in &crates {
        let licence = package["license"].as_str().unwrap_or("see its notice");
        writeln!(text, "{name}: {licence}. {}", package["repository"].as_str().unwrap_or_default())?;
        for notice in notices_of(sh, package).with_context(|| format!("the licence of {name} cannot be shipped"))? {
            add(&mut notices, name, &notice);
        }
    }

    let sysroot = match cross {
        Some((toolchain, _)) => {
            for (name, file) in ZIG_RUNTIMES {
                add(&mut notices, name, &sh.read_file(toolchain.prefix.join("lib/zig").join(file))?);
            }
            add(&mut notices, "Zig's compiler runtime", &mit_licence(sh, "Zig contributors")?);
            toolchain.prefix.clone()
        }
        None => PathBuf::from(cmd!(sh, "rustc --print sysroot").read()?),
    };
    text += "\nThey also contain the Rust standard library: MIT OR Apache-2.0. https://github.com/rust-lang/rust\n";
    // Some distributions leave this file out of their Rust.
    if let Ok(page) = sh.read_binary_file(sysroot.join("share/doc/rust/COPYRIGHT-library.html")) {
        sh.write_file(folder.join(RUST_FILE), page)?;
        writeln!(text, "Its notices are in {RUST_FILE}.")?;
    }

    let mut sections: Vec<_> = notices.into_iter().map(|(notice, names)| (Vec::from_iter(names), notice)).collect();
    sections.sort();
    for (names, notice) in sections {
        writeln!(text, "\n{rule}\n{}\n{rule}\n\n{notice}", names.join("\n"), rule = "-".repeat(80))?;
    }
    Ok(sh.write_file(folder.join(FILE), text)?)
}

fn add(notices: &mut Notices, name: &str, notice: &str) {
    notices.entry(notice.replace('\r', "").trim_matches('\n').to_owned()).or_default().insert(name.to_owned());
}

/// Cargo's metadata of each crate, by name and version. Macros, build scripts and tests leave no code behind.
fn linked_crates(sh: &Shell, targets: Vec<String>) -> Result<BTreeMap<String, Value>> {
    let options = ["--edges=normal,no-proc-macro", "--prefix=none", "--no-dedupe", "--format={p}"];
    let tree = cmd!(sh, "cargo tree --locked --package ferrecs-ffi {options...} {targets...}").read()?;
    // A crate of the checkout is followed by its path.
    let names: BTreeSet<_> = tree.lines().filter(|line| line.split_whitespace().count() == 2).collect();

    let metadata: Value = cmd!(sh, "cargo metadata --locked --format-version 1").read()?.parse()?;
    let packages = metadata["packages"].as_array().context("cargo lists no packages")?;
    let name_of = |package: &Value| Some(format!("{} v{}", package["name"].as_str()?, package["version"].as_str()?));
    let crates = packages.iter().filter_map(|package| Some((name_of(package)?, package.clone())));
    let crates: BTreeMap<_, _> = crates.filter(|(name, _)| names.contains(name.as_str())).collect();
    ensure!(!crates.is_empty() && crates.len() == names.len(), "cargo's tree and its metadata disagree");
    Ok(crates)
}

fn notices_of(sh: &Shell, package: &Value) -> Result<Vec<String>> {
    let manifest = Path::new(package["manifest_path"].as_str().context("it has no manifest")?);
    let mut files = sh.read_dir(manifest.parent().context("it has no folder")?)?;
    files.retain(|file| file.is_file() && is_notice(file));
    if !files.is_empty() {
        return files.iter().map(|file| Ok(sh.read_file(file)?)).collect();
    }

    let licence = package["license"].as_str().unwrap_or_default();
    ensure!(licence.split(" OR ").any(|choice| choice == "MIT"), "it is under `{licence}` and has no licence file");
    let authors: Vec<_> = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let holders = if authors.is_empty() { "its authors".to_owned() } else { authors.join(", ") };
    Ok(vec![mit_licence(sh, &holders)?])
}

fn is_notice(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ["licen", "unlicen", "copying", "copyright", "notice"].iter().any(|start| name.starts_with(start))
}

/// The MIT licence, for code that is published under it without its text.
fn mit_licence(sh: &Shell, holders: &str) -> Result<String> {
    let own = sh.read_file("LICENSE")?;
    let terms = &own[own.find("Permission is hereby").context("LICENSE is not the MIT licence")?..];
    Ok(format!("MIT License\n\nCopyright (c) {holders}\n\n{terms}"))
}
