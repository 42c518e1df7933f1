//! A user's first minutes: the README's example, what the package holds, and a deployment gone wrong.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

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

/// The README's first program.
pub fn example(sh: &Shell) -> Result<String> {
    let readme = sh.read_file(workspace::root().join("README.md"))?;
    Ok(markdown::csharp_blocks(&readme).first().context("README.md has no csharp block")?.lines.join("\n"))
}

/// Runs the README's first example, then again with its native library missing, and with a wrong one.
pub fn run(outside: &Outside) -> Result<()> {
    let sh = outside.sh;
    sh.write_file("Readme/Program.cs", example(sh)?)?;
    let program = outside.compile("build", "Readme", Project::new("net10.0", Reference::Package))?;
    printed_by(outside.dotnet.command(&program))?;

    for file in CONTENTS {
        ensure!(sh.path_exists(format!("packages/ferrecs/{VERSION}/{file}")), "the package has no {file}");
    }
    check_links(sh, &outside.path(format!("packages/ferrecs/{VERSION}")))?;
    check_missing_platform(outside)?;

    let library = program.with_file_name(Platform::host()?.library_in_package());
    sh.remove_path(&library)?;
    expect_load_failure(outside, &program, "Ferrecs could not load its native library")?;

    sh.write_file("other.rs", "")?;
    printed_by(cmd!(sh, "rustc --crate-type cdylib other.rs -o {library}"))?;
    expect_load_failure(outside, &program, "Ferrecs found a native library that does not match")
}

/// Each link of the packed README leads to a file of the package, or to the web.
fn check_links(sh: &Shell, package: &Path) -> Result<()> {
    let readme = sh.read_file(package.join("README.md"))?;
    for link in readme.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
        ensure!(link.starts_with("https://") || package.join(link).exists(), "the packed README's link {link} is dead");
    }
    Ok(())
}

/// No package has these platforms. NuGet would give the second the library of `linux-x64`.
fn check_missing_platform(outside: &Outside) -> Result<()> {
    for rid in ["win-x86", "linux-bionic-x64"] {
        let project =
            Project::new("net10.0", Reference::Package).with("RuntimeIdentifier", rid).with("UseAppHost", "false");
        outside.sh.write_file(format!("{rid}/Program.cs"), example(outside.sh)?)?;
        let printed =
            outside.compile("publish", rid, project).map_or_else(|error| error.to_string(), |_| "no error".into());
        let names_both =
            printed.contains(&format!("no native library for {rid},")) && printed.contains(Platform::host()?.rid);
        ensure!(names_both && printed.contains("--all-platforms"), "a publish for {rid} gave:\n{printed}");
    }
    Ok(())
}

/// Without tiers, the JIT binds some imports before any code of Ferrecs has run.
fn expect_load_failure(outside: &Outside, program: &Path, message: &str) -> Result<()> {
    for tiering in ["1", "0"] {
        let output =
            outside.dotnet.command(program).env("DOTNET_TieredCompilation", tiering).ignore_status().output()?;
        let printed = String::from_utf8_lossy(&output.stderr);
        let expected = format!("Unhandled exception. System.DllNotFoundException: {message}");
        ensure!(printed.starts_with(&expected), "expected \"{expected}\", but the example printed:\n{printed}");
    }
    Ok(())
}
