//! `cargo xtask trial`: tries the packed package, and the crate, as a new user would.

mod apps;
mod arm64;
mod demo;
mod install;
mod outside;
mod readme;
mod rust;
mod shared;
mod wine;

use std::time::Instant;

use anyhow::{Result, ensure};
use xshell::Shell;

use self::apps::Publish;
use self::outside::Outside;
use crate::dotnet::Dotnet;
use crate::test::Tally;

type Trial = (&'static str, fn(&Outside) -> Result<()>);

const ANY_SYSTEM: [Trial; 12] = [
    ("readme", readme::run),
    ("install", install::run),
    ("net10-portable", |outside| apps::portable(outside, 10)),
    ("net10-rid", |outside| apps::for_this_platform(outside, 10)),
    ("net8-portable", |outside| apps::portable(outside, 8)),
    ("net8-rid", |outside| apps::for_this_platform(outside, 8)),
    ("publish-single-file", |outside| apps::published(outside, Publish::SingleFile)),
    ("publish-trimmed", |outside| apps::published(outside, Publish::Trimmed)),
    ("publish-aot", |outside| apps::published(outside, Publish::Aot)),
    ("reload-8", |outside| apps::reloaded(outside, 8)),
    ("reload-10", |outside| apps::reloaded(outside, 10)),
    ("rust", rust::run),
];

/// Three of these need micromamba, and two of those imitate other platforms.
const LINUX_X64: [Trial; 4] =
    [("shared-library", shared::run), ("sdk8", apps::with_sdk_8), ("wine", wine::run), ("arm64", arm64::run)];

/// Runs the trials whose names contain a filter, or all of them, even after one has failed.
pub fn run(sh: &Shell, filters: &[&str]) -> Result<()> {
    let trials = select(filters)?;
    let dotnet = Dotnet::find_or_install(sh)?;
    let outside = Outside::enter(sh, &dotnet)?;
    let mut tally = Tally::new(true);
    for (name, trial) in trials {
        let start = Instant::now();
        let result = trial(&outside);
        println!("{name}: {} in {} s", if result.is_ok() { "passed" } else { "FAILED" }, start.elapsed().as_secs());
        tally.record(name, result);
    }
    println!("\n{tally}");
    ensure!(tally.succeeded(), "the package failed a trial");
    Ok(())
}

/// Runs the trials that are cheap enough for every change.
pub fn run_quick(sh: &Shell) -> Result<()> {
    run(sh, &["readme", "install", "net10-portable", "reload-8"])
}

fn select(filters: &[&str]) -> Result<Vec<Trial>> {
    let mut trials = ANY_SYSTEM.to_vec();
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        trials.extend(LINUX_X64);
    }
    let names: Vec<_> = trials.iter().map(|(name, _)| *name).collect();
    for filter in filters {
        let is_known = names.iter().any(|name| name.contains(filter));
        ensure!(is_known, "no trial's name contains `{filter}`; this machine has {}", names.join(", "));
    }
    trials.retain(|(name, _)| filters.is_empty() || filters.iter().any(|filter| name.contains(filter)));
    Ok(trials)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_pick_trials_and_a_mistyped_one_is_refused() {
        let names: Vec<_> = select(&["aot", "net8"]).unwrap().iter().map(|(name, _)| *name).collect();
        assert_eq!(names, ["net8-portable", "net8-rid", "publish-aot"]);
        assert!(select(&["aot", "net9"]).unwrap_err().to_string().contains("`net9`"));
    }
}
