//! Where things are in the checkout, and the native build that every .NET step needs first.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

/// The project of the NuGet package, relative to the root.
pub const PACKAGE_PROJECT: &str = "bindings-csharp/Ferrecs/Ferrecs.csproj";

/// The workspace's version, which `Directory.Build.props` reads too.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

/// The folder in which a step keeps the files that it generates. Git ignores it.
pub fn scratch(step: &str) -> PathBuf {
    root().join("target").join("xtask").join(step)
}

/// Whether this run is CI's, where nothing may be skipped.
pub fn in_ci() -> bool {
    env::var("CI").is_ok_and(|value| value == "true")
}

/// The folder of packages that `Directory.Build.props` restores from in place of nuget.org, if there is one.
pub fn nuget_feed() -> Option<PathBuf> {
    let named = env::var_os("FERRECS_NUGET_FEED").filter(|feed| !feed.is_empty()).map(|feed| root().join(feed));
    named.or_else(|| Some(root().parent()?.join("shared").join("nuget")).filter(|feed| feed.is_dir()))
}

/// Builds the native library where the package's project looks for it, and the static one for C beside it.
pub fn build_native_library(sh: &Shell) -> Result<()> {
    // Cargo skips link-time optimization for a crate that is built as an rlib too. The other two share one pass.
    Ok(cmd!(sh, "cargo rustc --release --package ferrecs-ffi --crate-type cdylib,staticlib").run()?)
}
