//! Gets the programs that a step needs: from conda-forge into the user's cache folder, or from Debian's packages.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

/// The folder that holds every toolchain that xtask has installed. It is safe to delete.
pub fn cache() -> Result<PathBuf> {
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" };
    let base = env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let base = base.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(base.with_context(|| format!("there is no cache folder to install tools in; set {variable}"))?.join("ferrecs"))
}

/// Whether `program` is a file in a folder of `PATH`.
pub fn is_on_path(program: &str) -> bool {
    find_on_path(program).is_some()
}

/// Whether NativeAOT must be told to link with gcc, for want of the clang that it would use.
pub fn aot_needs_gcc() -> bool {
    cfg!(target_os = "linux") && !is_on_path("clang")
}

/// The file that `PATH` gives for `program`. An absolute path stands for itself.
pub fn find_on_path(program: &str) -> Option<PathBuf> {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&file)).find(|path| path.is_file())
}

/// `PATH`, with `folders` in front.
pub fn path_with(folders: impl IntoIterator<Item = PathBuf>) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(folders.into_iter().chain(env::split_paths(&path)))?)
}

/// The cache's folder `name`, which `install` fills unless an earlier call ran to its end.
pub fn cached(sh: &Shell, name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = cache()?.join(name);
    let stamp = folder.join(".installed");
    if !stamp.exists() {
        eprintln!("Installing {name} in {}.", folder.display());
        sh.remove_path(&folder)?;
        install(&folder).with_context(|| format!("could not install {name}"))?;
        sh.write_file(stamp, "")?;
    }
    Ok(folder)
}

/// The cache's folder `name`, as an environment with these packages of conda-forge. Options may precede them.
pub fn conda(sh: &Shell, name: &str, packages: &[&str]) -> Result<PathBuf> {
    cached(sh, name, |prefix| create_environment(sh, prefix, packages))
}

/// Whether packages of conda-forge can be installed.
pub fn has_micromamba() -> bool {
    is_on_path("micromamba")
}

/// Installs packages of conda-forge in `prefix`.
pub fn create_environment(sh: &Shell, prefix: &Path, packages: &[&str]) -> Result<()> {
    ensure!(has_micromamba(), "micromamba is not on PATH; get it from https://mamba.readthedocs.io");
    Ok(cmd!(sh, "micromamba create --yes --quiet --prefix {prefix} --channel conda-forge {packages...}").run()?)
}

/// Makes sure that `program` is on `PATH`. Only root gets the Debian `packages` installed; others are told to.
pub fn require_program(sh: &Shell, program: &str, packages: &[&str]) -> Result<()> {
    if is_on_path(program) {
        return Ok(());
    }
    let can_install = is_on_path("apt-get") && cmd!(sh, "id -u").read()? == "0";
    ensure!(can_install, "{program} is not on PATH; on Debian or Ubuntu, install {}", packages.join(" and "));
    let _unattended = sh.push_env("DEBIAN_FRONTEND", "noninteractive");
    cmd!(sh, "apt-get update --quiet").ignore_stdout().run()?;
    Ok(cmd!(sh, "apt-get install --yes --quiet --no-install-recommends {packages...}").ignore_stdout().run()?)
}
