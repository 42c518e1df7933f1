//! `cargo xtask pack`: writes the NuGet package, with this machine's native library in it, or with those asked for.

mod audit;
mod linkage;
mod notices;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xshell::Shell;

pub use self::notices::FILE as NOTICES;
use crate::cross::Toolchain;
use crate::dotnet::Dotnet;
use crate::platform::Platform;
use crate::trial;
use crate::workspace::{self, PACKAGE_PROJECT, VERSION};

/// Writes `artifacts/Ferrecs.<version>.nupkg`, for this machine.
pub fn run(sh: &Shell) -> Result<()> {
    run_with(sh, &[])
}

/// Writes that package as the command line's `options` say.
pub fn run_with(sh: &Shell, options: &[&str]) -> Result<()> {
    let options = Options::parse(options)?;
    sh.remove_path(package())?;
    write(sh, &options.platforms, VERSION, &workspace::root().join("artifacts"))?;
    if options.check { trial::run_quick(sh) } else { Ok(()) }
}

/// The platforms that the options of a command line ask for.
pub fn platforms(options: &[&str]) -> Result<Vec<Platform>> {
    let options = Options::parse(options)?;
    ensure!(!options.check, "only `pack` takes --check");
    Ok(options.platforms)
}

/// Writes a package of some version into `folder`, for some platforms or else for this machine.
pub fn write(sh: &Shell, platforms: &[Platform], version: &str, folder: &Path) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    // The package's project packs all that is in this folder.
    let extras = workspace::scratch("package");
    sh.remove_path(&extras)?;

    if platforms.is_empty() {
        workspace::build_native_library(sh)?;
        notices::write(sh, &extras, None)?;
    } else {
        let toolchain = Toolchain::install(sh)?;
        for &platform in platforms {
            add_library(sh, &toolchain, platform, &extras)?;
        }
        notices::write(sh, &extras, Some((&toolchain, platforms)))?;
    }

    let pack = dotnet.command("pack").args([PACKAGE_PROJECT, "--configuration", "Release", "--output"]).arg(folder);
    // A package for other machines keeps this one's folders out of its stack traces.
    let for_others = (!platforms.is_empty()).then_some("-p:ContinuousIntegrationBuild=true");
    pack.args(for_others).env("FerrecsPackageExtras", &extras).env("FerrecsPackageVersion", version).run()?;
    println!("Wrote {}", folder.join(file_name(version)).display());
    Ok(())
}

/// What the package of a version is called.
pub fn file_name(version: &str) -> String {
    format!("Ferrecs.{version}.nupkg")
}

/// The file that [`run`] writes.
pub fn package() -> PathBuf {
    workspace::root().join("artifacts").join(file_name(VERSION))
}

fn add_library(sh: &Shell, toolchain: &Toolchain, platform: Platform, extras: &Path) -> Result<()> {
    let library = sh.read_binary_file(toolchain.build_library(platform)?)?;
    let imports = sh.read_file(Path::new(PACKAGE_PROJECT).with_file_name("Interop/Native.g.cs"))?;
    let summary = linkage::read(&library).and_then(|linkage| audit::check(&linkage, platform, &imports));
    println!("{}: {}", platform.rid, summary.with_context(|| format!("the library for {} is unfit", platform.rid))?);
    Ok(sh.write_file(extras.join(platform.library_in_package()), library)?)
}

#[derive(Default, Debug, PartialEq)]
struct Options {
    /// With none, the library is built with the user's own toolchain, for this machine.
    platforms: Vec<Platform>,
    check: bool,
}

impl Options {
    fn parse(mut words: &[&str]) -> Result<Self> {
        let (mut platforms, mut check) = (Vec::new(), false);
        loop {
            words = match words {
                [] => break,
                ["--check", rest @ ..] => {
                    check = true;
                    rest
                }
                ["--all-platforms", rest @ ..] => {
                    platforms.extend(Platform::ALL);
                    rest
                }
                ["--platform", rid, rest @ ..] => {
                    platforms.push(Platform::named(rid)?);
                    rest
                }
                [word, ..] => bail!("`{word}` is no option here, or lacks its value; see `cargo xtask help`"),
            };
        }
        Ok(Self { platforms: Platform::ALL.into_iter().filter(|known| platforms.contains(known)).collect(), check })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_platform_that_is_named_twice_is_built_once() {
        let options = Options::parse(&["--platform", "osx-x64", "--check", "--all-platforms"]).unwrap();
        assert_eq!(options, Options { platforms: Platform::ALL.to_vec(), check: true });
    }

    #[test]
    fn an_unknown_platform_is_refused_with_the_known_ones() {
        let error = Options::parse(&["--platform", "win-x86"]).unwrap_err().to_string();
        assert!(error.starts_with("win-x86 is not one of the package's platforms: win-x64, "), "{error}");
        assert!(Options::parse(&["--platform"]).is_err());
    }
}
