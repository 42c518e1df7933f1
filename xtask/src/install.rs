//! `cargo xtask install`: gives a user's project a package that is kept, and found, beside its own files.
//!
//! NuGet never looks again at a version that it has cached. So each package gets a fourth number, which is the time.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use xshell::Shell;

use crate::dotnet::Dotnet;
use crate::pack;
use crate::workspace::VERSION;

/// The folder of the package, and its name as a source. The usual `.gitignore` would leave out one named `packages`.
const FEED: &str = "ferrecs-package";
/// The start of 2025, from which the seconds fit NuGet's 31 bits until 2093.
const EPOCH: u64 = 1_735_689_600;

/// Packs Ferrecs for a project, which is named by its file or its folder. `options` are those of `pack`.
pub fn run(sh: &Shell, project: &str, options: &[&str]) -> Result<()> {
    let (project, platforms) = (project_file(sh, &std::path::absolute(project)?)?, pack::platforms(options)?);
    let home = home_of(sh, &project)?;
    let version = format!("{VERSION}.{}", SystemTime::UNIX_EPOCH.elapsed()?.as_secs().saturating_sub(EPOCH));
    let (feed, dotnet) = (home.join(FEED), Dotnet::find_or_install(sh)?);
    pack::write(sh, &platforms, &version, &feed)?;
    sh.write_file(feed.join(".gitignore"), "# Whoever builds the project needs this package.\n!*.nupkg\n")?;
    let config = add_source(sh, &dotnet, &home)?;

    // A project may not have an older version than one that it references, so all change before any is restored.
    let mut projects = users_under(sh, &home)?;
    projects.retain(|other| *other != project);
    let add = |project: &Path| dotnet.command("add").arg(project).args(["package", "Ferrecs", "--version", &version]);
    projects.iter().try_for_each(|other| add(other).arg("--no-restore").quiet().ignore_stdout().run())?;
    add(&project).run()?;

    let is_older = |file: &PathBuf| has_extension(file, &["nupkg"]) && !file.ends_with(pack::file_name(&version));
    sh.read_dir(&feed)?.into_iter().filter(is_older).try_for_each(|file| sh.remove_path(file))?;
    println!("Installed Ferrecs {version}. Commit {} and {} with the project.", config.display(), feed.display());
    Ok(())
}

fn has_extension(file: &Path, wanted: &[&str]) -> bool {
    file.extension().and_then(OsStr::to_str).is_some_and(|extension| wanted.contains(&extension))
}

fn project_file(sh: &Shell, given: &Path) -> Result<PathBuf> {
    let mut files = if given.is_dir() { sh.read_dir(given)? } else { vec![given.to_owned()] };
    files.retain(|file| file.is_file() && has_extension(file, &["csproj"]));
    match &files[..] {
        // Without `..` in it, its ancestors are the folders that it is in. Windows' canonical paths confuse MSBuild.
        [file] => Ok(if cfg!(windows) { file.clone() } else { file.canonicalize()? }),
        [] => bail!("{} is no .csproj file, and no folder with one; `dotnet new console` makes one", given.display()),
        _ => bail!("{} has several projects; name the .csproj file of one", given.display()),
    }
}

fn config_in(sh: &Shell, folder: &Path) -> Option<PathBuf> {
    let is_config = |file: &PathBuf| file.file_name().is_some_and(|name| name.eq_ignore_ascii_case("nuget.config"));
    sh.read_dir(folder).ok()?.into_iter().find(is_config)
}

/// Where the source is recorded: beside the project's solution, so that its other projects find it too, or else beside
/// the project. A `nuget.config` on the way there comes first, since it may clear the sources from above.
fn home_of(sh: &Shell, project: &Path) -> Result<PathBuf> {
    let (own, name) = project.parent().zip(project.file_name()).context("the project is in no folder")?;
    let lists_project = |file: &PathBuf| {
        has_extension(file, &["sln", "slnx"])
            && sh.read_file(file).is_ok_and(|text| text.contains(&*name.to_string_lossy()))
    };
    let top = own.ancestors().find(|folder| sh.read_dir(folder).is_ok_and(|files| files.iter().any(lists_project)));
    let top = top.unwrap_or(own);
    Ok(own.ancestors().find(|&folder| folder == top || config_in(sh, folder).is_some()).unwrap_or(top).to_owned())
}

/// Names the feed, by a relative path and beside all other sources, in the folder's `nuget.config`. Gives that file.
fn add_source(sh: &Shell, dotnet: &Dotnet, home: &Path) -> Result<PathBuf> {
    let Some(config) = config_in(sh, home) else {
        let source = format!(r#"<add key="{FEED}" value="{FEED}" />"#);
        let text =
            format!("<configuration>\n  <packageSources>\n    {source}\n  </packageSources>\n</configuration>\n");
        sh.write_file(home.join("nuget.config"), text)?;
        return Ok(home.join("nuget.config"));
    };
    if !sh.read_file(&config)?.contains(&format!("\"{FEED}\"")) {
        let add = ["add", "source", &format!("./{FEED}"), "--name", FEED, "--configfile"];
        dotnet.command("nuget").args(add).arg(&config).quiet().run()?;
    }
    Ok(config)
}

/// The projects below a folder that have the package.
fn users_under(sh: &Shell, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut projects = Vec::new();
    for entry in sh.read_dir(folder)? {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        // A folder with its own `nuget.config` or `Cargo.toml`, as a checkout of Ferrecs has, is somebody else's.
        let is_apart = || config_in(sh, &entry).is_some() || entry.join("Cargo.toml").exists();
        if entry.is_dir()
            && !entry.is_symlink()
            && !name.starts_with('.')
            && name != "bin"
            && name != "obj"
            && !is_apart()
        {
            projects.extend(users_under(sh, &entry)?);
        } else if has_extension(&entry, &["csproj"])
            && sh.read_file(&entry).is_ok_and(|text| text.contains(r#"Include="Ferrecs""#))
        {
            projects.push(entry);
        }
    }
    Ok(projects)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_source_goes_beside_the_solution_that_has_the_project_unless_a_config_is_nearer() {
        let sh = &Shell::new().unwrap();
        let temporary = sh.create_temp_dir().unwrap();
        let path = |name: &str| temporary.path().join(name);
        let project = path("src/Game/Game.csproj");
        let home_after = |file: &str, text: &str| {
            sh.write_file(path(file), text).unwrap();
            home_of(sh, &project).unwrap()
        };
        assert_eq!(home_after("src/Game/Game.csproj", ""), path("src/Game"));
        assert_eq!(home_after("Other.sln", "Other.csproj"), path("src/Game"));
        assert_eq!(home_after("All.slnx", "src/Game/Game.csproj"), temporary.path());
        assert_eq!(home_after("src/NuGet.Config", ""), path("src"));
    }
}
