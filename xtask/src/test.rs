//! `cargo xtask test`: every test in the checkout, ending in one line that counts them.

mod examples;
mod tally;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

pub use self::tally::{Running, Tally};
use crate::dotnet::Dotnet;
use crate::{browser, demo, workspace};

const XUNIT_PROJECT: &str = "dotnet-tests/Ferrecs.Tests.csproj";

/// Runs every suite, even after one has failed. Under `CI=true` a suite that cannot run is a failure.
pub fn run(sh: &Shell) -> Result<ExitCode> {
    let dotnet = Dotnet::find_or_install(sh)?;
    workspace::build_native_library(sh)?;

    let mut tally = Tally::new(workspace::in_ci());
    tally.run_suite("the Rust tests", cmd!(sh, "cargo test --workspace --all-features --no-fail-fast"));
    if let Err(error) = run_xunit(&dotnet, &mut tally) {
        tally.fail("the xUnit tests", &error);
    }
    tally.record("the demo's checksum", demo::run(sh, &["--frames", "30"]));
    // The page is the same on every platform. Its tests mostly wait, so the examples and the C programs run meanwhile.
    let browser = cfg!(target_os = "linux").then(|| browser::start(sh, &dotnet));
    if let Err(error) = examples::run(sh, &dotnet, &mut tally) {
        tally.fail("the examples in the docs", &error);
    }
    if cfg!(target_os = "linux")
        && let Err(error) = crate::c::test(sh, &[], &mut tally)
    {
        tally.fail("the C and C++ programs", &error);
    }
    browser.into_iter().for_each(|started| browser::count(started, &mut tally));

    println!("\n{tally}");
    Ok(if tally.succeeded() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn run_xunit(dotnet: &Dotnet, tally: &mut Tally) -> Result<()> {
    let restore = dotnet.command("restore").arg(XUNIT_PROJECT).ignore_status().output()?;
    let log = String::from_utf8_lossy(&restore.stdout);
    // NU1301 is NuGet's code for a package source that does not answer.
    if !restore.status.success() && log.contains("NU1301") {
        let remedy = "connect to nuget.org, or set FERRECS_NUGET_FEED to a folder that holds their packages";
        tally.skip("the xUnit tests", &format!("NuGet cannot reach its package source; {remedy}"));
        return Ok(());
    }
    ensure!(restore.status.success(), "their packages could not be restored\n{log}");

    let on = |framework| {
        let options = [XUNIT_PROJECT, "--no-restore", "--configuration", "Release", "--framework", framework];
        dotnet.command("test").args(options)
    };
    tally.run_suite("the xUnit tests on .NET 10", on("net10.0"));
    match dotnet.require_runtime_8() {
        Ok(()) => tally.run_suite("the xUnit tests on .NET 8", on("net8.0")),
        Err(error) => tally.skip("the xUnit tests on .NET 8", &format!("{error:#}")),
    }
    Ok(())
}
