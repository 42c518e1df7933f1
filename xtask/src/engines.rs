//! `cargo xtask engines`: builds the Godot, MonoGame and Stride samples from the package, and tries what can run.

#[cfg(test)]
mod excerpts;
mod godot;
mod screenshot;

use std::path::Path;

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::dotnet::Dotnet;
use crate::{pack, project, tools, workspace};

const SAMPLES: &str = "samples/Engines";
const SOLUTION: &str = "Engines.slnx";

/// Packs, builds with the analyzers, checks formatting, runs the samples' tests, and plays MonoGame's and Godot's.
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
    screenshot::take_and_check(sh, &dotnet, &scratch.join("monogame.png"))?;
    godot::play(sh, &dotnet, &scratch)
}

/// A command line for a program that opens a window. On Linux that is on a virtual display, so no desktop is needed.
fn windowed<'a>(sh: &'a Shell, program: &Path) -> Result<Cmd<'a>> {
    if !cfg!(target_os = "linux") {
        return Ok(sh.cmd(program));
    }
    tools::require_program(sh, "xvfb-run", &["xvfb", "xauth", "libgl1", "libgl1-mesa-dri"])?;
    tools::require_program(sh, "xauth", &["xauth"])?;
    let display = ["--auto-servernum", "--server-args=-screen 0 1280x720x24"];
    Ok(cmd!(sh, "xvfb-run {display...} timeout 300 {program}").env("SDL_VIDEODRIVER", "x11"))
}
