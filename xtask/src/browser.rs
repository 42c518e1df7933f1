//! `cargo xtask browser`: the explorer's page in headless Chromium, against the running demo.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::dotnet::Dotnet;
use crate::test::Tally;
use crate::{demo, tools, workspace};

const SUITE: &str = "the browser tests";
/// Chrome is not on `PATH` on macOS and Windows.
const BROWSERS: [&str; 5] = [
    "chromium",
    "google-chrome",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome",
];

/// Runs these tests alone.
pub fn run(sh: &Shell) -> Result<ExitCode> {
    let mut tally = Tally::new(true);
    count(sh, &Dotnet::find_or_install(sh)?, &mut tally);
    println!("\n{tally}");
    Ok(if tally.succeeded() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Runs the tests and adds them to a tally. Under `CI=true` it installs Chromium if there is none.
pub fn count(sh: &Shell, dotnet: &Dotnet, tally: &mut Tally) {
    if let Err(error) = try_count(sh, dotnet, tally) {
        tally.fail(SUITE, &error);
    }
}

fn find_browser() -> Option<PathBuf> {
    env::var_os("FERRECS_CHROMIUM").map(PathBuf::from).or_else(|| BROWSERS.into_iter().find_map(tools::find_on_path))
}

fn try_count(sh: &Shell, dotnet: &Dotnet, tally: &mut Tally) -> Result<()> {
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    if find_browser().is_none() && workspace::in_ci() {
        tools::require_program(sh, "chromium", &["chromium"])?;
    }
    let Some(browser) = find_browser() else {
        tally.skip(SUITE, "Chromium is not on PATH; install it, or set FERRECS_CHROMIUM to its executable");
        return Ok(());
    };
    let version = cmd!(sh, "node --version").quiet().ignore_stderr().read().unwrap_or_default();
    if version.split(['v', '.']).nth(1).and_then(|major| major.parse::<u32>().ok()).is_none_or(|major| major < 20) {
        tally.skip(SUITE, "Node.js 20 or later is not on PATH; install it");
        return Ok(());
    }
    let demo = demo::build(sh, dotnet)?;
    let _folder = sh.push_dir("dotnet-tests/Explorer/browser");
    if cmd!(sh, "{npm} ci --prefer-offline --ignore-scripts --no-audit --no-fund").run().is_err() {
        tally.skip(SUITE, "npm cannot install playwright-core; connect to its registry");
        return Ok(());
    }
    let runner = cmd!(sh, "node --test-reporter=spec explorer.test.js")
        .env("FERRECS_CHROMIUM", browser)
        .env("FERRECS_DOTNET", dotnet.executable())
        .env("FERRECS_DEMO", &demo)
        .env("NO_COLOR", "1");
    tally.run_suite(SUITE, runner);
    Ok(())
}
