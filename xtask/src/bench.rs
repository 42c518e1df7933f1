//! `cargo xtask bench`: runs the benchmark, with no NuGet package unless the peers or NativeAOT are asked for.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

use crate::dotnet::Dotnet;
use crate::{tools, workspace};

const PROJECT: &str = "benchmarks/Ferrecs.Benchmarks.csproj";

/// Builds the benchmark and runs it. `--rust`, `--peers`, `--aot` and `--debug` pick the build; the other options are
/// the program's.
pub fn run(sh: &Shell, options: &[&str]) -> Result<()> {
    let (builds, options): (Vec<&str>, Vec<&str>) =
        options.iter().partition(|option| ["--rust", "--peers", "--aot", "--debug"].contains(option));
    if builds.contains(&"--rust") {
        return run_criterion(sh, &options);
    }
    let aot = builds.contains(&"--aot");
    if aot && options.contains(&"--no-tiering") {
        bail!("a NativeAOT program has no tiers to turn off; give only one of --aot and --no-tiering");
    }
    if aot && builds.contains(&"--debug") {
        bail!("a NativeAOT program is optimised; give only one of --aot and --debug");
    }
    let dotnet = Dotnet::find_or_install(sh)?;
    workspace::build_native_library(sh)?;
    let properties = [("--peers", "-p:FerrecsPeers=true"), ("--debug", "-p:FerrecsUnoptimized=true")];
    let properties: &Vec<_> = &properties.iter().filter(|pair| builds.contains(&pair.0)).map(|pair| pair.1).collect();
    let benchmark = if aot {
        sh.cmd(publish_native(&dotnet, properties)?)
    } else {
        dotnet.command(dotnet.build_offline(PROJECT, properties)?)
    };
    Ok(benchmark.args(options).quiet().run()?)
}

/// Compiles the benchmark ahead of time, and returns the path of the program.
fn publish_native(dotnet: &Dotnet, properties: &[&str]) -> Result<PathBuf> {
    let folder = workspace::scratch("bench-aot");
    let linker = tools::aot_needs_gcc().then_some("-p:CppCompilerAndLinker=gcc");
    let publish = dotnet.command("publish").args([PROJECT, "-p:FerrecsOffline=true", "-p:FerrecsAot=true"]);
    let output = publish.args(properties).args(linker).arg("--output").arg(&folder).ignore_status().output()?;
    if !output.status.success() {
        bail!("{PROJECT} does not publish\n{}", String::from_utf8_lossy(&output.stdout).trim_end());
    }
    Ok(folder.join(format!("Ferrecs.Benchmarks{EXE_SUFFIX}")))
}

fn run_criterion(sh: &Shell, options: &[&str]) -> Result<()> {
    let target = workspace::scratch("criterion");
    let bench =
        cmd!(sh, "cargo bench --manifest-path benchmarks/rust/Cargo.toml --target-dir {target} -- {options...}");
    Ok(bench.env("CRITERION_HOME", target.join("results")).run()?)
}
