//! `cargo xtask pack`: writes the NuGet package, with this machine's native library in it.

mod check;

use std::path::PathBuf;

use anyhow::Result;
use xshell::Shell;

pub use self::check::run as check;
use crate::dotnet::Dotnet;
use crate::workspace::{self, PACKAGE_PROJECT};

/// The workspace's version, which `Directory.Build.props` reads too.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Writes `artifacts/Ferrecs.<version>.nupkg`.
pub fn run(sh: &Shell) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    workspace::build_native_library(sh)?;
    sh.remove_path(package())?;
    dotnet.command("pack").args([PACKAGE_PROJECT, "--configuration", "Release", "--output", "artifacts"]).run()?;
    println!("Wrote {}", package().display());
    Ok(())
}

fn package() -> PathBuf {
    workspace::root().join("artifacts").join(format!("Ferrecs.{VERSION}.nupkg"))
}
