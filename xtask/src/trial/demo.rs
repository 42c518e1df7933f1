//! The demo's checksum, which the Rust sample and every platform must arrive at too.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::apps;
use super::outside::{Outside, printed_by};

/// The size of the fountain in `samples/fountain.rs`.
pub const OPTIONS: [&str; 4] = ["--particles", "100000", "--frames", "240"];

/// Builds the demo from the package, once, and returns the path of its assembly.
pub fn build(outside: &Outside) -> Result<PathBuf> {
    let built = outside.path("out/Demo/Demo.dll");
    if built.exists() {
        return Ok(built);
    }
    outside.copy_sources("samples/Particles", "Demo")?;
    outside.compile("build", "Demo", apps::project(outside, 10)?)
}

/// Checks that `printed` has the checksum that the demo gives on this machine.
pub fn check(outside: &Outside, printed: &str) -> Result<()> {
    let here = printed_by(outside.dotnet.command(build(outside)?).args(OPTIONS))?;
    let (here, there) = (checksum(&here)?, checksum(printed)?);
    ensure!(here == there, "the checksum is {there}, but the demo's is {here}");
    println!("  The checksum is the demo's, {here}.");
    Ok(())
}

fn checksum(printed: &str) -> Result<&str> {
    let checksum = printed.lines().find_map(|line| line.strip_prefix("Checksum")?.split_whitespace().next());
    checksum.with_context(|| format!("there is no checksum in\n{printed}"))
}
