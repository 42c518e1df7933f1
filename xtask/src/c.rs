//! `cargo xtask c`: builds the C and C++ tests, samples and examples strictly, and runs them under AddressSanitizer.

pub mod archive;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::test::Tally;
use crate::{markdown, tools, workspace};

/// Each source file in these is a program.
const FOLDERS: [&str; 3] = ["ffi/tests/c", "samples/c", "samples/cpp"];
/// Each `c` and `cpp` block in these is a program.
const PAGES: [&str; 2] = ["docs/c-api.md", "docs/cpp-api.md"];
const FLAGS: &str =
    "-Wall -Wextra -Wpedantic -Werror -g -fsanitize=address,undefined -fno-sanitize-recover=all -pthread";

/// Runs the programs whose paths contain a filter, or all of them.
pub fn run(sh: &Shell, filters: &[&str]) -> Result<()> {
    workspace::build_native_library(sh)?;
    let mut tally = Tally::new(true);
    test(sh, filters, &mut tally)?;
    println!("\n{tally}");
    ensure!(tally.succeeded(), "a C or C++ program failed");
    Ok(())
}

/// Counts each program as one test. The native library has been built.
pub fn test(sh: &Shell, filters: &[&str], tally: &mut Tally) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the C and C++ programs are tested on Linux only");
    tools::require_program(sh, "c++", &["g++"])?;
    let folder = workspace::scratch("c");
    sh.remove_path(&folder)?;
    let mut sources = examples(sh, &sh.create_dir(&folder)?)?;
    for listed in FOLDERS {
        sources.extend(sh.read_dir(listed)?.into_iter().filter(|file| compiler_of(file).is_some()));
    }
    sources.retain(|file| filters.is_empty() || filters.iter().any(|filter| file.to_string_lossy().contains(filter)));
    ensure!(!sources.is_empty(), "no C or C++ program has one of {filters:?} in its path");

    let _folder = sh.push_dir(&folder);
    for source in sources {
        println!("Running {}", source.display());
        tally.record(&source.display().to_string(), build_and_run(sh, &source, &folder.join("program")));
    }
    Ok(())
}

fn compiler_of(source: &Path) -> Option<(&'static str, &'static str)> {
    match source.extension()?.to_str()? {
        "c" => Some(("cc", "-std=c11")),
        "cpp" => Some(("c++", "-std=c++17")),
        _ => None,
    }
}

/// Writes each example to a file. `#line` keeps errors pointing at the page.
fn examples(sh: &Shell, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for page in PAGES {
        let (text, before) = (sh.read_file(page)?, files.len());
        for (label, block) in
            markdown::fenced_blocks(&text).into_iter().filter(|(label, _)| matches!(*label, "c" | "cpp"))
        {
            let file = folder.join(format!("example-{}.{label}", block.first_line));
            sh.write_file(&file, format!("#line {} \"{page}\"\n{}\n", block.first_line, block.lines.join("\n")))?;
            files.push(file);
        }
        ensure!(files.len() > before, "{page} has no c or cpp block");
    }
    Ok(files)
}

fn build_and_run(sh: &Shell, source: &Path, program: &Path) -> Result<()> {
    let (compiler, standard) = compiler_of(source).expect("only sources are listed");
    let (include, library) = (workspace::root().join("ffi/include"), workspace::root().join("target/release"));
    let flags = FLAGS.split(' ');
    cmd!(sh, "{compiler} {standard} {flags...} -I {include} {source} -L {library} -lferrecs_ffi -o {program}")
        .quiet()
        .run()?;
    Ok(cmd!(sh, "{program}").env("LD_LIBRARY_PATH", &library).quiet().ignore_stdout().run()?)
}
