//! Where things are in the checkout, and the native build that every .NET step needs first.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

/// The project of the NuGet package, relative to the root.
pub const PACKAGE_PROJECT: &str = "bindings-csharp/Ferrecs/Ferrecs.csproj";

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

/// The folder in which a step keeps the files that it generates. Git ignores it.
pub fn scratch(step: &str) -> PathBuf {
    root().join("target").join("xtask").join(step)
}

/// Builds the native library where the package's project looks for it.
pub fn build_native_library(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo build --release --package ferrecs-ffi").run()?)
}
