//! Tries the package as a new user would: in a project outside the checkout that has nothing else.

use std::env;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::{VERSION, package};
use crate::dotnet::Dotnet;
use crate::markdown;

const NUGET_CONFIG: &str = r#"<configuration>
  <packageSources>
    <clear />
    <add key="only" value="feed" />
  </packageSources>
</configuration>
"#;

/// The variable that lists where the system looks for shared libraries.
const LIBRARY_PATH: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_FALLBACK_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};

/// Runs the README's first example, then again with its native library missing, and with a wrong one.
pub fn run(sh: &Shell) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    let readme = sh.read_file("README.md")?;
    let example = markdown::csharp_blocks(&readme).into_iter().next().context("README.md has no csharp block")?;

    let folder = sh.create_temp_dir()?;
    let _outside = sh.push_dir(folder.path());
    // NuGet's usual cache would answer with an earlier package of the same version.
    let _cache = sh.push_env("NUGET_PACKAGES", folder.path().join("packages"));
    let _libraries = sh.push_env(LIBRARY_PATH, library_path_without_checkout()?);
    sh.copy_file(package(), sh.create_dir("feed")?)?;
    sh.write_file("nuget.config", NUGET_CONFIG)?;
    sh.write_file("game/Game.csproj", project())?;
    sh.write_file("game/Program.cs", example.lines.join("\n"))?;
    dotnet.command("build").args(["game", "--output", "out"]).run()?;
    dotnet.command("out/Game.dll").run().context("the README's first example failed")?;

    let library = native_library(sh)?;
    sh.remove_path(&library)?;
    expect_load_failure(&dotnet, "Ferrecs could not load its native library")?;

    sh.write_file("other.rs", "")?;
    cmd!(sh, "rustc --crate-type cdylib other.rs -o {library}").quiet().run()?;
    expect_load_failure(&dotnet, "Ferrecs found a native library that does not match")?;

    println!("The package runs the README's example, and explains a missing and a wrong native library.");
    Ok(())
}

/// `cargo run` adds its output folders to the search path, and the native library there would hide a missing one.
fn library_path_without_checkout() -> Result<OsString> {
    let cargo_output = env::current_exe()?.parent().context("xtask is in no folder")?.to_owned();
    let path = env::var_os(LIBRARY_PATH).unwrap_or_default();
    Ok(env::join_paths(env::split_paths(&path).filter(|folder| !folder.starts_with(&cargo_output)))?)
}

fn project() -> String {
    format!(
        r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <Nullable>enable</Nullable>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Ferrecs" Version="{VERSION}" />
  </ItemGroup>
</Project>
"#
    )
}

fn native_library(sh: &Shell) -> Result<PathBuf> {
    let file = Path::new("native").join(format!("{DLL_PREFIX}ferrecs_ffi{DLL_SUFFIX}"));
    let mut libraries = sh.read_dir("out/runtimes")?.into_iter().map(|runtime| runtime.join(&file));
    libraries.find(|library| library.exists()).context("the package has no native library for this machine")
}

fn expect_load_failure(dotnet: &Dotnet, message: &str) -> Result<()> {
    let output = dotnet.command("out/Game.dll").ignore_status().output()?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let expected = format!("Unhandled exception. System.DllNotFoundException: {message}");
    ensure!(printed.starts_with(&expected), "expected \"{expected}\", but the example printed:\n{printed}");
    Ok(())
}
