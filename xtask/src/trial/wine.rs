//! The package on .NET for Windows, under Wine.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::cmd;

use super::outside::{Outside, printed_by};
use super::{apps, demo};
use crate::cross::Toolchain;
use crate::platform::Platform;
use crate::{tools, workspace};

/// Runs the tour and the demo, each built here with no runtime identifier.
pub fn run(outside: &Outside) -> Result<()> {
    let sh = outside.sh;
    let tour = apps::build_tour(outside, "build", "Windows", apps::project(outside, 10)?)?;
    let has_library = tour.with_file_name(Platform::WIN_X64.library_in_package()).exists();
    ensure!(has_library, "the package has no library for Windows; run `cargo xtask pack --all-platforms`");
    let demo = demo::build(outside)?;

    tools::require_program(sh, "wine", &["wine", "wine64"])?;
    let runtime = tools::conda(sh, "dotnet-10-win-x64", &["--platform=win-64", "--no-deps", "dotnet-runtime=10"])?;
    let dotnet = runtime.join("dotnet/dotnet.exe");
    let prefix = outside.path("wine");
    let _prefix = sh.push_env("WINEPREFIX", &prefix);
    let _quiet = sh.push_env("WINEDEBUG", "-all");
    // Wine cannot name a file outside the locale's character set.
    let _locale = sh.push_env("LC_ALL", "C.UTF-8");
    let wine = |program: &Path| cmd!(sh, "wine {dotnet} {program}").env_remove("DOTNET_ROOT");

    let result = set_up(outside, &prefix).and_then(|()| {
        apps::check_tour(outside, &printed_by(wine(&tour))?, 10, Platform::WIN_X64)?;
        demo::check(outside, &printed_by(wine(&demo).args(demo::OPTIONS))?)
    });
    // The server of this prefix would linger for some seconds, and write to the folder as it is deleted.
    cmd!(sh, "wineserver --wait").quiet().run()?;
    result
}

fn set_up(outside: &Outside, prefix: &Path) -> Result<()> {
    // Without the overrides, Wine offers to download Mono and Gecko.
    printed_by(cmd!(outside.sh, "wine wineboot --init").env("WINEDLLOVERRIDES", "mscoree,mshtml="))?;
    let library = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
    if !library.exists() {
        let source = workspace::root().join("xtask/trials/bcryptprimitives.c");
        let compiler = Toolchain::install(outside.sh)?.cc("x86_64-windows-gnu");
        let options = ["-shared", "-nostdlib", "-rtlib=none", "-fno-sanitize=all", "-O2", "-ladvapi32", "-o"];
        printed_by(compiler.args(options).arg(library).arg(source))?;
    }
    Ok(())
}
