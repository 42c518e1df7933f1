//! A place outside the checkout where the package is all that there is of Ferrecs.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, PushDir, PushEnv, Shell, TempDir};

use crate::dotnet::Dotnet;
use crate::project::{self, Project};
use crate::{pack, workspace};

/// The variable that lists where the system looks for shared libraries.
const LIBRARY_PATH: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_FALLBACK_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};

/// A temporary folder with a `nuget.config` and a package cache of its own. The shell is in it until it is dropped.
pub struct Outside<'a> {
    pub sh: &'a Shell,
    pub dotnet: &'a Dotnet<'a>,
    _variables: [PushEnv<'a>; 2],
    _inside: PushDir<'a>,
    folder: TempDir,
}

impl<'a> Outside<'a> {
    /// Makes the folder, with the package that `cargo xtask pack` wrote last as its only source of Ferrecs.
    pub fn enter(sh: &'a Shell, dotnet: &'a Dotnet<'a>) -> Result<Self> {
        let package = pack::package();
        ensure!(package.exists(), "{} is missing; run `cargo xtask pack --all-platforms`", package.display());
        let folder = sh.create_temp_dir()?;
        let _inside = sh.push_dir(folder.path());
        let cache = folder.path().join("packages");
        let _variables = [
            // NuGet's usual cache would answer with an earlier package of the same version.
            sh.push_env("NUGET_PACKAGES", &cache),
            sh.push_env(LIBRARY_PATH, library_path_without_checkout()?),
        ];
        sh.write_file("nuget.config", project::nuget_config(&cache))?;
        Ok(Self { sh, dotnet, _variables, _inside, folder })
    }

    /// The full path of `name` in the folder.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Copies the C# files under a folder of the checkout into the folder `to`, but for those that a build wrote.
    pub fn copy_sources(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<()> {
        let to = self.sh.create_dir(to)?;
        for entry in self.sh.read_dir(workspace::root().join(from))? {
            let name = entry.file_name().unwrap_or_default();
            if entry.is_dir() && name != "bin" && name != "obj" {
                self.copy_sources(&entry, to.join(name))?;
            } else if entry.extension().is_some_and(|kind| kind == "cs") {
                self.sh.copy_file(&entry, &to)?;
            }
        }
        Ok(())
    }

    /// Has `dotnet` `build` or `publish` the sources in the folder `name`. Any warning is a failure.
    ///
    /// Returns the path of `name.dll`, in a folder that holds nothing but the result.
    pub fn compile(&self, verb: &str, name: &str, project: Project) -> Result<PathBuf> {
        // The audit asks a server about known vulnerabilities, and warns when it gets no answer.
        let project = project.with("RunAnalyzers", "true").with("NuGetAudit", "false");
        self.sh.write_file(format!("{name}/{name}.csproj"), project.to_string())?;
        let output = self.path("out").join(name);
        let options = [name, "--configuration", "Release", "-warnaserror", "--output"];
        let log = printed_by(self.dotnet.command(verb).args(options).arg(&output))?;
        ensure!(!log.contains(": warning "), "{name} was built with warnings\n{log}");
        Ok(output.join(format!("{name}.dll")))
    }
}

/// Runs a command and returns its output. If it fails, the error holds all that it printed.
pub fn printed_by(command: Cmd) -> Result<String> {
    let command = command.quiet().ignore_status();
    let output = command.output()?;
    let printed = String::from_utf8_lossy(&output.stdout).replace('\r', "");
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{command}` ended with {}\n{printed}{errors}", output.status);
    Ok(printed)
}

/// `cargo run` adds its output folders to the search path, and the native library there would hide a missing one.
fn library_path_without_checkout() -> Result<OsString> {
    let cargo_output = env::current_exe()?.parent().context("xtask is in no folder")?.to_owned();
    let path = env::var_os(LIBRARY_PATH).unwrap_or_default();
    Ok(env::join_paths(env::split_paths(&path).filter(|folder| !folder.starts_with(&cargo_output)))?)
}
