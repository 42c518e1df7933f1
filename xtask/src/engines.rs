//! `cargo xtask engines`: builds the Godot, MonoGame and Stride samples from the package, and tries what can run.

#[cfg(test)]
mod excerpts;
mod screenshot;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::Shell;

use crate::dotnet::Dotnet;
use crate::{pack, workspace};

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
    sh.write_file("nuget.config", nuget_config(&cache, offline_feed().as_deref()))?;

    // Debug is the one configuration that Godot's projects share with the others.
    dotnet.command("build").args([SOLUTION, "--force", "-p:RunAnalyzers=true"]).run()?;
    dotnet
        .command("format")
        .args(["whitespace", "--folder", "--verify-no-changes", "--exclude", "Godot/.godot"])
        .run()?;
    dotnet.command("test").args(["Tests", "--no-build"]).run()?;
    screenshot::take_and_check(sh, &dotnet, &scratch.join("monogame.png"))
}

/// The folder that `Directory.Build.props` restores the other projects from, if there is one.
fn offline_feed() -> Option<PathBuf> {
    let beside = || Some(workspace::root().parent()?.join("shared").join("nuget")).filter(|feed| feed.is_dir());
    env::var_os("FERRECS_NUGET_FEED").filter(|feed| !feed.is_empty()).map(PathBuf::from).or_else(beside)
}

/// A file and not a property, because Godot's SDK is itself a package, which is fetched before any project is read.
fn nuget_config(cache: &Path, feed: Option<&Path>) -> String {
    let attribute =
        |path: &Path| path.display().to_string().replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let (cache, others) = (attribute(cache), feed.map_or("https://api.nuget.org/v3/index.json".to_owned(), attribute));
    format!(
        r#"<!-- Written by `cargo xtask engines`. -->
<configuration>
  <config>
    <add key="globalPackagesFolder" value="{cache}" />
  </config>
  <packageSources>
    <clear />
    <add key="packed" value="../../artifacts" />
    <add key="others" value="{others}" />
  </packageSources>
  <packageSourceMapping>
    <clear />
    <packageSource key="packed"><package pattern="Ferrecs" /></packageSource>
    <packageSource key="others"><package pattern="*" /></packageSource>
  </packageSourceMapping>
</configuration>
"#
    )
}
