//! `cargo xtask demo`: runs the particle simulation, with no NuGet package.

use anyhow::Result;
use xshell::Shell;

use crate::dotnet::Dotnet;
use crate::workspace;

/// Builds the demo and runs it with `options`. It fails if its checksum depends on the thread count.
pub fn run(sh: &Shell, options: &[&str]) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    workspace::build_native_library(sh)?;
    let demo = dotnet.build_offline("samples/Particles/Particles.csproj", &[])?;
    Ok(dotnet.command(demo).args(options).quiet().run()?)
}
