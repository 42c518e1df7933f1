//! `cargo xtask lint`: formatting, Clippy, rustdoc and the .NET analyzers, over tests and samples too.

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::dotnet::Dotnet;
use crate::{tools, workspace};

const ACTIONLINT: &str = "1.7.12";
const WORKFLOW: &str = ".github/workflows/ci.yml";
const FUZZ: &str = "core/fuzz/Cargo.toml";
const SOLUTION: &str = "Ferrecs.slnx";

/// Runs every check, even after one has failed, so that one run shows all that there is to mend.
pub fn run(sh: &Shell) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    let [whitespace, style] = csharp_formatters(&dotnet).map(|formatter| formatter.arg("--verify-no-changes"));
    let rustdoc = cmd!(sh, "cargo doc --workspace --all-features --no-deps").env("RUSTDOCFLAGS", "-D warnings");
    let checks = [
        ("rustfmt", cmd!(sh, "cargo fmt --all --check")),
        ("Clippy", cmd!(sh, "cargo clippy --workspace --all-targets --all-features -- -D warnings")),
        ("Clippy on the core without features", cmd!(sh, "cargo clippy --package ferrecs -- -D warnings")),
        ("Clippy on the host layer", cmd!(sh, "cargo clippy --package ferrecs --features host -- -D warnings")),
        ("rustfmt on the fuzz targets", cmd!(sh, "cargo fmt --manifest-path {FUZZ} --check")),
        (
            "Clippy on the fuzz targets",
            cmd!(sh, "cargo clippy --manifest-path {FUZZ} --no-default-features --target-dir target -- -D warnings"),
        ),
        ("rustdoc", rustdoc),
        ("the .NET analyzers", dotnet.command("build").args([SOLUTION, "--configuration", "Release"])),
        ("C# whitespace", whitespace),
        ("C# style", style),
    ];
    let mut failed: Vec<_> = checks.iter().filter(|(_, check)| check.run().is_err()).map(|(name, _)| *name).collect();
    if let Err(error) = check_workflow(sh) {
        eprintln!("error: {error:#}");
        failed.push("actionlint");
    }
    ensure!(failed.is_empty(), "these checks failed: {}", failed.join(", "));
    Ok(())
}

/// Formats the Rust and the C# in place.
pub fn format(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all").run()?;
    cmd!(sh, "cargo fmt --manifest-path {FUZZ}").run()?;
    for formatter in csharp_formatters(&Dotnet::find_or_install(sh)?) {
        formatter.run()?;
    }
    Ok(())
}

/// Checks the workflow with the actionlint on `PATH`, or else with conda-forge's.
fn check_workflow(sh: &Shell) -> Result<()> {
    if tools::is_on_path("actionlint") {
        return Ok(cmd!(sh, "actionlint {WORKFLOW}").run()?);
    }
    if !tools::has_micromamba() && !workspace::in_ci() {
        eprintln!("{WORKFLOW} was not checked: that takes actionlint or micromamba on PATH.");
        return Ok(());
    }
    let prefix = tools::conda(sh, &format!("actionlint-{ACTIONLINT}"), &[&format!("actionlint={ACTIONLINT}")])?;
    Ok(cmd!(sh, "micromamba run --prefix {prefix} actionlint {WORKFLOW}").run()?)
}

/// Two of the three passes of `dotnet format`. The third runs the analyzers, which the build does already.
fn csharp_formatters<'a>(dotnet: &Dotnet<'a>) -> [Cmd<'a>; 2] {
    ["whitespace", "style"].map(|pass| dotnet.command("format").args([pass, SOLUTION]))
}
