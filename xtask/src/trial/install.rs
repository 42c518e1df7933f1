//! The README's own line for installing, on a MonoGame project that has never been restored.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::outside::{Outside, printed_by};
use super::readme;
use crate::{markdown, project, workspace};

const PLACEHOLDER: &str = "YOUR_PROJECT";
const PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="MonoGame.Framework.DesktopGL" Version="3.8.3" />
  </ItemGroup>
</Project>
"#;

/// Installs twice. A teammate, whose cache has the first package, then builds the project in another folder.
pub fn run(outside: &Outside) -> Result<()> {
    let sh = outside.sh;
    // A folder of its own, since the trials' `nuget.config` names a source of Ferrecs.
    let folder = sh.create_temp_dir()?;
    let [mine, theirs, cache] = ["My Game", "Their Game", "packages"].map(|name| folder.path().join(name));
    sh.write_file(folder.path().join("nuget.config"), project::nuget_config_without_ferrecs(&cache))?;
    sh.write_file(mine.join("Game.csproj"), PROJECT)?;
    sh.write_file(mine.join("Program.cs"), readme::example(sh)?)?;

    follow_readme(outside, &mine)?;
    let first = sh.read_file(mine.join("Game.csproj"))?;
    follow_readme(outside, &mine)?;
    let packages = sh.read_dir(mine.join("ferrecs-package"))?;
    ensure!(sh.read_file(mine.join("Game.csproj"))? != first, "the second package has the version of the first");
    ensure!(packages.len() == 2, "the project should have one package and a .gitignore, but has {packages:?}");

    sh.remove_path(mine.join("obj"))?;
    std::fs::rename(&mine, &theirs)?;
    let newest = sh.read_dir(cache.join("ferrecs"))?.pop().context("nothing was restored")?;
    sh.remove_path(&newest)?;
    let printed = printed_by(outside.dotnet.command("run").arg("--project").arg(theirs).env("NUGET_PACKAGES", &cache))?;
    ensure!(newest.exists(), "the teammate did not get the second package");
    ensure!(printed.contains("entities have moved") && !printed.contains("warning"), "the teammate got:\n{printed}");
    Ok(())
}

/// Runs each line that has the placeholder, in the checkout.
fn follow_readme(outside: &Outside, project: &Path) -> Result<()> {
    let (sh, _checkout) = (outside.sh, outside.sh.push_dir(workspace::root()));
    let readme = sh.read_file("README.md")?;
    let blocks = markdown::fenced_blocks(&readme);
    let block = blocks.iter().map(|(_, block)| &block.lines).find(|lines| lines.concat().contains(PLACEHOLDER));
    for line in block.with_context(|| format!("README.md has no block with {PLACEHOLDER}"))? {
        let mut words = line.split_whitespace().map(|word| if word == PLACEHOLDER { project } else { Path::new(word) });
        // With the trials' own cache, Ferrecs itself would be restored and compiled again.
        let command =
            sh.cmd(words.next().context("the block has an empty line")?).args(words).env_remove("NUGET_PACKAGES");
        printed_by(command)?;
    }
    Ok(())
}
