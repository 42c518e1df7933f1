//! `cargo xtask engines`: builds the Godot, MonoGame and Stride samples from the package, and tries what can run.

#[cfg(test)]
mod excerpts;
mod screenshot;

use anyhow::Result;
use xshell::Shell;

use crate::dotnet::Dotnet;
use crate::{pack, project, workspace};

const SAMPLES: &str = "samples/Engines";
const SOLUTION: &str = "Engines.slnx";

/// Packs, builds with the analyzers, checks formatting, runs the samples' tests and looks at MonoGame's window.
pub fn run(sh: &Shell) -> Result<()> {
    pack::run(sh)?;
    let dotnet = Dotnet::find_or_install(sh)?;
    let scratch = sh.create_dir(workspace::scratch("engines"))?;
    let _samples = sh.push_dir(SAMPLES);

    // NuGet takes a version that it has cached for the same package, so the samples have a cache of their own.
    let cache = scratch.join("packages");
    let _cache = sh.push_env("NUGET_PACKAGES", &cache);
    sh.remove_path(cache.join("ferrecs"))?;
    sh.write_file("nuget.config", project::nuget_config(&cache))?;

    // Debug is the one configuration that Godot's projects share with the others.
    dotnet.command("build").args([SOLUTION, "--force", "-p:RunAnalyzers=true"]).run()?;
    dotnet
        .command("format")
        .args(["whitespace", "--folder", "--verify-no-changes", "--exclude", "Godot/.godot"])
        .run()?;
    dotnet.command("test").args(["Tests", "--no-build"]).run()?;
    screenshot::take_and_check(sh, &dotnet, &scratch.join("monogame.png"))
}
