//! `cargo xtask bench`: runs the benchmark, with no NuGet package unless the peers are asked for.

use anyhow::Result;
use xshell::Shell;

use crate::dotnet::Dotnet;
use crate::workspace;

/// Builds the benchmark and runs it. `--peers` picks the build; the other options are the program's.
pub fn run(sh: &Shell, options: &[&str]) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    workspace::build_native_library(sh)?;
    let (peers, options): (Vec<&str>, Vec<&str>) = options.iter().partition(|option| **option == "--peers");
    let properties: &[&str] = if peers.is_empty() { &[] } else { &["-p:FerrecsPeers=true"] };
    let benchmark = dotnet.build_offline("benchmarks/Ferrecs.Benchmarks.csproj", properties)?;
    Ok(dotnet.command(benchmark).args(options).quiet().run()?)
}
