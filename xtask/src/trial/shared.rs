//! A NativeAOT game as a shared library, which an engine loads from a folder that is not its own, as Godot does.

use anyhow::{Result, ensure};
use xshell::cmd;

use super::apps;
use super::outside::{Outside, printed_by};
use crate::platform::Platform;
use crate::workspace;

const SOURCES: &str = "xtask/trials/Shared";

/// Publishes the game with the native library beside it, and has a C program in another folder run it.
pub fn run(outside: &Outside) -> Result<()> {
    let project = apps::ahead_of_time(apps::with_rid(apps::project(outside, 10)?, Platform::host()?));
    outside.copy_sources(SOURCES, "Shared")?;
    let game = outside.compile("publish", "Shared", project.with("OutputType", "Library"))?.with_extension("so");

    let (source, engine) = (workspace::root().join(SOURCES).join("engine.c"), outside.path("engine"));
    printed_by(cmd!(outside.sh, "cc {source} -ldl -o {engine}"))?;
    let printed = printed_by(cmd!(outside.sh, "{engine} {game}"))?;
    ensure!(printed == "1000 entities\n", "the engine printed:\n{printed}");
    Ok(())
}
