//! The archive for C and C++ programs: the headers, and this machine's static library.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::workspace::{self, VERSION};
use crate::{markdown, pack, tools};

/// Each page, the compiler that its one documented line starts with, that line's source file, and what stands in for
/// it.
const LINES: [(&str, &str, &str, &str); 2] = [
    ("docs/c-api.md", "cc ", "game.c", "samples/c/furnaces.c"),
    ("docs/cpp-api.md", "c++ ", "game.cpp", "samples/cpp/furnaces.cpp"),
];

fn path() -> PathBuf {
    workspace::root().join("artifacts").join(format!("ferrecs-{VERSION}-{OS}-{ARCH}.tar.gz"))
}

/// Follows the packing of the NuGet package, and takes the same options. The documented lines are not for Windows.
pub fn run(sh: &Shell, options: &[&str]) -> Result<()> {
    write(sh, &workspace::scratch("package"))?;
    if options.contains(&"--check") && cfg!(unix) { check(sh) } else { Ok(()) }
}

/// Writes the archive. `extras` is the folder that has the third-party notices.
fn write(sh: &Shell, extras: &Path) -> Result<()> {
    workspace::build_native_library(sh)?;
    let (staging, archive) = (workspace::scratch("archive"), path());
    sh.remove_path(&staging)?;
    let folder = |name: &str| sh.create_dir(staging.join("ferrecs").join(name));
    let library = if cfg!(target_env = "msvc") { "ferrecs_ffi.lib" } else { "libferrecs_ffi.a" };
    sh.copy_file(Path::new("target/release").join(library), folder("lib")?.join(library.replace("_ffi", "")))?;
    for header in sh.read_dir("ffi/include")? {
        sh.copy_file(header, folder("include")?)?;
    }
    for (page, ..) in LINES {
        sh.copy_file(page, folder("docs")?)?;
    }
    let is_notice =
        |file: &PathBuf| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("THIRD-PARTY"));
    for file in sh.read_dir(extras)?.into_iter().filter(is_notice).chain(["LICENSE".into()]) {
        sh.copy_file(file, folder("")?)?;
    }
    ensure!(folder("")?.join(pack::NOTICES).exists(), "{} has no {}", extras.display(), pack::NOTICES);
    sh.create_dir("artifacts")?;
    // GNU tar takes a drive letter for the name of another machine, so the paths are relative.
    let [archive_name, staging] = [&archive, &staging].map(|path| path.strip_prefix(workspace::root()).unwrap_or(path));
    cmd!(sh, "tar -czf {archive_name} -C {staging} ferrecs").run()?;
    println!("Wrote {}", archive.display());
    Ok(())
}

/// Unpacks the archive outside the checkout, builds the samples with the manual's own lines, and runs them.
fn check(sh: &Shell) -> Result<()> {
    tools::require_program(sh, "c++", &["g++"])?;
    let (folder, archive, mut outputs) = (sh.create_temp_dir()?, path(), Vec::new());
    let _inside = sh.push_dir(folder.path());
    cmd!(sh, "tar -xzf {archive}").run()?;
    for (page, compiler, source, sample) in LINES {
        let text = sh.read_file(Path::new("ferrecs").join(page))?;
        let mut lines = markdown::fenced_blocks(&text).into_iter().flat_map(|(_, block)| block.lines);
        let line =
            lines.find(|line| line.starts_with(compiler)).with_context(|| format!("{page} has no {compiler}line"))?;
        sh.copy_file(workspace::root().join(sample), source)?;
        sh.remove_path("game")?;
        cmd!(sh, "sh -c {line}").run()?;
        let game = folder.path().join("game");
        outputs.push(cmd!(sh, "{game}").env_remove("LD_LIBRARY_PATH").read()?);
    }
    ensure!(outputs[0].contains("melted") && outputs[0] == outputs[1], "the samples printed {outputs:?}");
    println!("The documented lines link the static library, and both samples print: {}", outputs[0]);
    Ok(())
}
