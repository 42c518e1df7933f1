//! `cargo xtask codegen`: runs the generators, which are crates of their own so that xtask builds without the core.

use anyhow::Result;
use xshell::{Shell, cmd};

/// Writes the generated C# and `ferrecs.h`, or with `--check` fails if what is committed differs from them.
pub fn run(sh: &Shell, options: &[&str]) -> Result<()> {
    cmd!(sh, "cargo run --quiet --package codegen -- {options...}").run()?;
    Ok(cmd!(sh, "cargo run --quiet --package header -- {options...}").run()?)
}
