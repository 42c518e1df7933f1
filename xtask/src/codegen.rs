//! `cargo xtask codegen`: runs the generator, which is a crate of its own so that xtask builds without the core.

use anyhow::Result;
use xshell::{Shell, cmd};

/// Writes the generated C# and `ferrecs.h`, or with `--check` fails if what is committed differs from them.
pub fn run(sh: &Shell, options: &[&str]) -> Result<()> {
    Ok(cmd!(sh, "cargo run --quiet --package codegen -- {options...}").run()?)
}
