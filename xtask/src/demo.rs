//! `cargo xtask demo`: runs the particle simulation, with no NuGet package.

use std::path::PathBuf;

use anyhow::Result;
use xshell::Shell;

use crate::dotnet::Dotnet;
use crate::workspace;

/// Builds the demo and runs it with `options`. It fails if its checksum depends on the thread count.
pub fn run(sh: &Shell, options: &[&str]) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    Ok(dotnet.command(build(sh, &dotnet)?).args(options).quiet().run()?)
}

/// Builds the demo, and returns the path of its assembly.
pub fn build(sh: &Shell, dotnet: &Dotnet) -> Result<PathBuf> {
    workspace::build_native_library(sh)?;
    dotnet.build_offline("samples/Particles/Particles.csproj", &[])
}
