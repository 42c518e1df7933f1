//! Installs .NET under the user's cache folder: from conda-forge where micromamba exists, otherwise with
//! Microsoft's script.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::tools::{cache, conda, create_environment, has_micromamba};

/// An SDK picks the versions of its reference packs, and an offline feed holds those of this one.
const SDK_VERSION: &str = "10.0.401";

/// Where conda-forge puts .NET inside an environment. The script is sent to the same place.
const ROOT_IN_PREFIX: &str = if cfg!(windows) { "dotnet" } else { "lib/dotnet" };

/// The folder that holds `dotnet` once [`sdk`] has run.
pub fn sdk_root() -> Result<PathBuf> {
    Ok(sdk_prefix()?.join(ROOT_IN_PREFIX))
}

/// Installs the SDK and returns [`sdk_root`].
pub fn sdk(sh: &Shell) -> Result<PathBuf> {
    let prefix = sdk_prefix()?;
    eprintln!("No .NET 10 SDK is on PATH or in DOTNET_ROOT. Installing {SDK_VERSION} in {}.", prefix.display());
    if has_micromamba() {
        create_environment(sh, &prefix, &[&format!("dotnet-sdk={SDK_VERSION}")])
    } else {
        run_script(sh, &["-Version", SDK_VERSION])
    }
    .context("could not install .NET; get the .NET 10 SDK from https://dot.net and put it on PATH")?;
    sdk_root()
}

/// Adds the .NET 8 runtime to the installation that [`sdk`] made.
pub fn runtime_8(sh: &Shell) -> Result<()> {
    const RUNTIMES: &str = "shared/Microsoft.NETCore.App";
    let root = sdk_root()?;
    eprintln!("Installing the .NET 8 runtime in {}.", root.display());
    if !has_micromamba() {
        return run_script(sh, &["-Channel", "8.0", "-Runtime", "dotnet", "-SkipNonVersionedFiles"]);
    }

    // The two conda packages own the same files, so the runtime gets an environment to itself and is moved over.
    let prefix = cache()?.join("dotnet-runtime-8");
    sh.remove_path(&prefix)?;
    create_environment(sh, &prefix, &["dotnet-runtime=8"])?;
    for runtime in fs::read_dir(prefix.join(ROOT_IN_PREFIX).join(RUNTIMES))? {
        let runtime = runtime?;
        fs::rename(runtime.path(), root.join(RUNTIMES).join(runtime.file_name()))?;
    }
    Ok(sh.remove_path(&prefix)?)
}

/// Installs the .NET 8 SDK by itself, and returns the folder that holds its `dotnet`.
pub fn sdk_8(sh: &Shell) -> Result<PathBuf> {
    Ok(conda(sh, "dotnet-sdk-8", &["dotnet-sdk=8"])?.join(ROOT_IN_PREFIX))
}

fn sdk_prefix() -> Result<PathBuf> {
    Ok(cache()?.join(format!("dotnet-{SDK_VERSION}")))
}

/// Both forms of the script accept PowerShell's spelling of the options.
fn run_script(sh: &Shell, options: &[&str]) -> Result<()> {
    let (name, shell): (_, &[_]) = if cfg!(windows) {
        ("dotnet-install.ps1", &["powershell", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"])
    } else {
        ("dotnet-install.sh", &["bash"])
    };
    let download = sh.create_temp_dir()?;
    let script = download.path().join(name);
    cmd!(sh, "curl --fail --silent --show-error --location --output {script} https://dot.net/v1/{name}").run()?;
    let install = sh.cmd(shell[0]).args(&shell[1..]).arg(script).args(options);
    Ok(install.args(["-NoPath", "-InstallDir"]).arg(sdk_root()?).run()?)
}
