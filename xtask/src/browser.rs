//! `cargo xtask browser`: the explorer's page in headless Chromium, against the demo and a game of the tests' own.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::dotnet::Dotnet;
use crate::test::{Running, Tally};
use crate::{demo, tools, workspace};

const FOLDER: &str = "dotnet-tests/Explorer/browser";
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
    count(start(sh, &Dotnet::find_or_install(sh)?), &mut tally);
    println!("\n{tally}");
    Ok(if tally.succeeded() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The tests under way, or why they cannot run.
pub enum Started {
    Running(Running),
    Skipped(&'static str),
}

/// Waits for the tests, and adds them to a tally.
pub fn count(started: Result<Started>, tally: &mut Tally) {
    match started {
        Ok(Started::Running(runner)) => tally.finish_suite(SUITE, Ok(runner)),
        Ok(Started::Skipped(reason)) => tally.skip(SUITE, reason),
        Err(error) => tally.fail(SUITE, &error),
    }
}

fn find_browser() -> Option<PathBuf> {
    env::var_os("FERRECS_CHROMIUM").map(PathBuf::from).or_else(|| BROWSERS.into_iter().find_map(tools::find_on_path))
}

/// Builds the games and starts the tests. Under `CI=true` it installs Chromium if there is none.
pub fn start(sh: &Shell, dotnet: &Dotnet) -> Result<Started> {
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    if find_browser().is_none() && workspace::in_ci() {
        tools::require_program(sh, "chromium", &["chromium"])?;
    }
    let Some(browser) = find_browser() else {
        return Ok(Started::Skipped("Chromium is not on PATH; install it, or set FERRECS_CHROMIUM to its executable"));
    };
    let version = cmd!(sh, "node --version").quiet().ignore_stderr().read().unwrap_or_default();
    if version.split(['v', '.']).nth(1).and_then(|major| major.parse::<u32>().ok()).is_none_or(|major| major < 20) {
        return Ok(Started::Skipped("Node.js 20 or later is not on PATH; install it"));
    }
    let demo = demo::build(sh, dotnet)?;
    let _folder = sh.push_dir(FOLDER);
    let arena = dotnet.build_offline("Arena/Arena.csproj", &[])?;
    if cmd!(sh, "{npm} ci --prefer-offline --ignore-scripts --no-audit --no-fund").run().is_err() {
        return Ok(Started::Skipped("npm cannot install playwright-core; connect to its registry"));
    }
    let runner = cmd!(sh, "node --test --test-concurrency=2 --test-reporter=spec")
        .env("FERRECS_CHROMIUM", browser)
        .env("FERRECS_DOTNET", dotnet.executable())
        .env("FERRECS_DEMO", &demo)
        .env("FERRECS_ARENA", &arena)
        .env("NO_COLOR", "1");
    Running::start(runner).map(Started::Running)
}
