//! A user's first minutes: the README's example, what the package holds, and a deployment gone wrong.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use super::outside::{Outside, printed_by};
use crate::markdown;
use crate::platform::Platform;
use crate::project::{Project, Reference};
use crate::workspace::{self, VERSION};

const CONTENTS: [&str; 8] = [
    "analyzers/dotnet/cs/Ferrecs.Generators.dll",
    "README.md",
    "LICENSE",
    crate::pack::NOTICES,
    "lib/net8.0/Ferrecs.dll",
    "lib/net8.0/Ferrecs.xml",
    "lib/net10.0/Ferrecs.dll",
    "lib/net10.0/Ferrecs.xml",
];

/// Runs the README's first example, then again with its native library missing, and with a wrong one.
pub fn run(outside: &Outside) -> Result<()> {
    let sh = outside.sh;
    let readme = sh.read_file(workspace::root().join("README.md"))?;
    let example = markdown::csharp_blocks(&readme).into_iter().next().context("README.md has no csharp block")?;
    sh.write_file("Readme/Program.cs", example.lines.join("\n"))?;
    let program = outside.compile("build", "Readme", Project::new("net10.0", Reference::Package))?;
    printed_by(outside.dotnet.command(&program))?;

    for file in CONTENTS {
        ensure!(sh.path_exists(format!("packages/ferrecs/{VERSION}/{file}")), "the package has no {file}");
    }

    let library = program.with_file_name(Platform::host()?.library_in_package());
    sh.remove_path(&library)?;
    expect_load_failure(outside, &program, "Ferrecs could not load its native library")?;

    sh.write_file("other.rs", "")?;
    printed_by(cmd!(sh, "rustc --crate-type cdylib other.rs -o {library}"))?;
    expect_load_failure(outside, &program, "Ferrecs found a native library that does not match")
}

fn expect_load_failure(outside: &Outside, program: &Path, message: &str) -> Result<()> {
    let output = outside.dotnet.command(program).ignore_status().output()?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let expected = format!("Unhandled exception. System.DllNotFoundException: {message}");
    ensure!(printed.starts_with(&expected), "expected \"{expected}\", but the example printed:\n{printed}");
    Ok(())
}
