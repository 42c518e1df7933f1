//! Finds a .NET 10 SDK, installing one if there is none, and runs it.

mod install;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use xshell::{Cmd, Shell, cmd};

/// Keeps the CLI quiet, in the language that is parsed here, and free of servers that outlive a command.
const ENVIRONMENT: [(&str, &str); 7] = [
    ("DOTNET_NOLOGO", "1"),
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"),
    ("DOTNET_CLI_UI_LANGUAGE", "en"),
    ("DOTNET_CLI_USE_MSBUILD_SERVER", "0"),
    ("MSBUILDDISABLENODEREUSE", "1"),
    ("UseSharedCompilation", "false"),
];

/// A .NET installation that has a version 10 SDK.
pub struct Dotnet<'a> {
    sh: &'a Shell,
    root: PathBuf,
}

impl<'a> Dotnet<'a> {
    /// Takes the first SDK on `PATH`, in `DOTNET_ROOT` or in the user's cache, or else installs one there.
    pub fn find_or_install(sh: &'a Shell) -> Result<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        let mut folders = env::split_paths(&path)
            .chain(env::var_os("DOTNET_ROOT").map(PathBuf::from))
            .chain(install::sdk_root().ok());
        match folders.find_map(|folder| Self::in_folder(sh, &folder)) {
            Some(dotnet) => Ok(dotnet),
            None => Self::in_folder(sh, &install::sdk(sh)?).context("the .NET SDK was installed but does not run"),
        }
    }

    /// An installation that has only the .NET 8 SDK, as many Godot users do. It is kept in the user's cache.
    pub fn sdk_8(sh: &'a Shell) -> Result<Self> {
        Ok(Self { sh, root: install::sdk_8(sh)? })
    }

    fn in_folder(sh: &'a Shell, folder: &Path) -> Option<Self> {
        let mut executable = executable_in(folder);
        // Package managers put a link on `PATH`; the installation is where it leads.
        if executable.is_symlink() {
            executable = executable.canonicalize().ok()?;
        }
        let dotnet = Self { sh, root: executable.parent()?.to_owned() };
        dotnet.lists("--list-sdks", "10.").then_some(dotnet)
    }

    fn lists(&self, option: &str, prefix: &str) -> bool {
        let list = self.command(option).quiet().ignore_stderr().read();
        list.is_ok_and(|list| list.lines().any(|line| line.starts_with(prefix)))
    }

    /// The path of `dotnet`, for another program to start.
    pub fn executable(&self) -> PathBuf {
        executable_in(&self.root)
    }

    /// Starts a `dotnet` command line whose first argument is `verb`.
    pub fn command(&self, verb: impl AsRef<Path>) -> Cmd<'a> {
        let (executable, verb) = (self.executable(), verb.as_ref());
        cmd!(self.sh, "{executable} {verb}").envs(ENVIRONMENT).env("DOTNET_ROOT", &self.root)
    }

    /// Builds a program with the package's project in its offline mode, and returns the path of its assembly.
    pub fn build_offline(&self, project: impl AsRef<Path>, properties: &[&str]) -> Result<PathBuf> {
        let project = project.as_ref();
        eprintln!("Building {}", project.display());
        let output = self
            .command("build")
            .arg(project)
            .args(["--configuration", "Release", "-p:FerrecsOffline=true", "-target:Build", "-getProperty:TargetPath"])
            .args(properties)
            .ignore_status()
            .output()?;
        let printed = String::from_utf8_lossy(&output.stdout);
        if !output.status.success() {
            bail!("{} does not build\n{}", project.display(), String::from_utf8_lossy(&output.stderr).trim_end());
        }
        Ok(PathBuf::from(printed.trim()))
    }

    /// Makes sure that net8.0 programs run on .NET 8. An installation of the user's own is never changed.
    pub fn require_runtime_8(&self) -> Result<()> {
        if self.lists("--list-runtimes", "Microsoft.NETCore.App 8.") {
            return Ok(());
        }
        if install::sdk_root()?.canonicalize().ok() != Some(self.root.canonicalize()?) {
            bail!("{} has no .NET 8 runtime; install one there", self.root.display());
        }
        install::runtime_8(self.sh)
    }
}

fn executable_in(folder: &Path) -> PathBuf {
    folder.join("dotnet").with_extension(env::consts::EXE_EXTENSION)
}
