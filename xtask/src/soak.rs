//! `cargo xtask soak`: the long forms of the safety tests, whose short forms `cargo xtask test` runs.

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

use crate::dotnet::Dotnet;
use crate::{tools, workspace};

const CARGO_FUZZ: &str = "0.13.2";
const FUZZER_OPTIONS: [&str; 4] = ["-len_control=0", "-verbosity=0", "-print_funcs=0", "-print_final_stats=1"];

type Stage = fn(&Shell, u32) -> Result<()>;

const STAGES: [(&str, Stage); 4] = [("misuse", misuse), ("model", model), ("sanitizer", sanitizer), ("fuzz", fuzz)];

/// Runs the stages that `options` name, or all, even after one has failed.
pub fn run(sh: &Shell, options: &[&str]) -> Result<()> {
    let (seconds, names) = match options {
        ["--seconds", seconds, names @ ..] => (seconds.parse().context("--seconds needs a whole number")?, names),
        names => (60, names),
    };
    let known = STAGES.map(|(name, _)| name);
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        bail!("`{unknown}` is not a stage; choose from {}", known.join(", "));
    }
    ensure!(seconds > 0, "--seconds must be at least 1");
    let mut failed = Vec::new();
    for (name, stage) in STAGES.into_iter().filter(|(name, _)| names.is_empty() || names.contains(name)) {
        if let Err(error) = stage(sh, seconds) {
            eprintln!("error: {error:#}");
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "these stages failed: {}", failed.join(", "));
    Ok(())
}

/// Every case in full, the million frames included.
fn misuse(sh: &Shell, _: u32) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    workspace::build_native_library(sh)?;
    let program = dotnet.build_offline("dotnet-tests/Misuse/Ferrecs.Misuse.csproj", &[])?;
    Ok(dotnet.command(program).arg("--long").env("DOTNET_HOST_PATH", dotnet.executable()).run()?)
}

fn model(sh: &Shell, seconds: u32) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    workspace::build_native_library(sh)?;
    let filter = "ModelTests|LawTests";
    let options = ["dotnet-tests", "--configuration", "Release", "--framework", "net10.0", "--filter", filter];
    let iterations = seconds.div_ceil(30).to_string();
    Ok(dotnet.command("test").args(options).env("FERRECS_MODEL_ITERATIONS", iterations).run()?)
}

fn sanitizer(sh: &Shell, seconds: u32) -> Result<()> {
    let host = cmd!(sh, "rustc --print host-tuple").read()?;
    let tests = cmd!(sh, "cargo test --package ferrecs --test api --test model --test operations --target {host}");
    let tests = tests.env("FERRECS_ROUNDS", (u64::from(seconds) * 20).to_string());
    Ok(tests.env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", "-Zsanitizer=address").run()?)
}

fn fuzz(sh: &Shell, seconds: u32) -> Result<()> {
    let _path = if tools::is_on_path("cargo-fuzz") {
        None
    } else {
        let root = tools::cached(sh, &format!("cargo-fuzz-{CARGO_FUZZ}"), |root| {
            Ok(cmd!(sh, "cargo install cargo-fuzz --locked --version {CARGO_FUZZ} --root {root}").run()?)
        })?;
        Some(sh.push_env("PATH", tools::path_with([root.join("bin")])?))
    };
    let limit = format!("-max_total_time={seconds}");
    for target in cmd!(sh, "cargo fuzz list --fuzz-dir core/fuzz").read()?.lines() {
        // What a run finds goes to the first folder, which Git ignores.
        let corpus = sh.create_dir(format!("core/fuzz/corpus/{target}"))?;
        let seeds = Some(format!("core/fuzz/seeds/{target}")).filter(|seeds| sh.path_exists(seeds));
        let run =
            cmd!(sh, "cargo fuzz run --fuzz-dir core/fuzz {target} {corpus} {seeds...} -- {limit} {FUZZER_OPTIONS...}");
        run.env("RUSTC_BOOTSTRAP", "1").run()?;
    }
    Ok(())
}
