//! Builds one program, the tour, in each way that users ship theirs. Every build must print the same results.

use std::env::consts::EXE_EXTENSION;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::outside::{Outside, printed_by};
use crate::dotnet::Dotnet;
use crate::platform::Platform;
use crate::project::{Project, Reference};
use crate::{tools, workspace};

const TOUR: &str = "xtask/trials/Tour";
const EDITOR: &str = "xtask/trials/Editor";

/// How often the editor loads and unloads the tour.
const RELOADS: usize = 3;

/// A self-contained way to publish.
#[derive(Clone, Copy, Debug)]
pub enum Publish {
    SingleFile,
    Trimmed,
    Aot,
}

/// With no runtime identifier, the program has every native library and .NET picks one.
pub fn portable(outside: &Outside, dotnet: u32) -> Result<()> {
    let program = build_tour(outside, "build", &format!("Portable{dotnet}"), project(outside, dotnet)?)?;
    check_tour(outside, &printed_by(outside.dotnet.command(program))?, dotnet, Platform::host()?)
}

/// The generator, the analyzers and the package's properties must work in the oldest SDK too.
pub fn with_sdk_8(outside: &Outside) -> Result<()> {
    portable(&Outside::enter(outside.sh, &Dotnet::sdk_8(outside.sh)?)?, 8)
}

/// With a runtime identifier, that platform's library is copied beside the program.
pub fn for_this_platform(outside: &Outside, dotnet: u32) -> Result<()> {
    let host = Platform::host()?;
    let program = build_tour(outside, "build", &format!("Rid{dotnet}"), with_rid(project(outside, dotnet)?, host))?;
    ensure!(program.with_file_name(host.library()).exists(), "the native library is not beside the program");
    check_tour(outside, &printed_by(outside.dotnet.command(program))?, dotnet, host)
}

/// Publishes the tour and runs it with no .NET installation.
pub fn published(outside: &Outside, how: Publish) -> Result<()> {
    let (sh, host) = (outside.sh, Platform::host()?);
    let project = with_rid(project(outside, 10)?, host).with("SelfContained", "true");
    let project = match how {
        Publish::SingleFile => {
            project.with("PublishSingleFile", "true").with("IncludeNativeLibrariesForSelfExtract", "true")
        }
        Publish::Trimmed => project.with("PublishTrimmed", "true"),
        Publish::Aot => ahead_of_time(project),
    };
    let assembly = build_tour(outside, "publish", &format!("{how:?}"), project.with("TrimmerSingleWarn", "false"))?;
    let mut program = assembly.with_extension(EXE_EXTENSION);
    if let Publish::SingleFile = how {
        let alone = sh.create_dir("alone")?.join("Game").with_extension(EXE_EXTENSION);
        sh.copy_file(&program, &alone)?;
        program = alone;
    }
    let run = sh.cmd(program).env_remove("DOTNET_ROOT").env("DOTNET_BUNDLE_EXTRACT_BASE_DIR", outside.path("bundles"));
    check_tour(outside, &printed_by(run)?, 10, host)
}

/// Has a program that loads games as Godot's editor does run the tour and unload it, several times.
pub fn reloaded(outside: &Outside, dotnet: u32) -> Result<()> {
    let game = project(outside, dotnet)?.with("EnableDynamicLoading", "true");
    let game = build_tour(outside, "build", &format!("Game{dotnet}"), game)?;
    let name = format!("Editor{dotnet}");
    outside.copy_sources(EDITOR, &name)?;
    let editor = Project::new(&format!("net{dotnet}.0"), Reference::None).with("InvariantGlobalization", "true");
    let editor = outside.compile("build", &name, editor)?;

    let printed = printed_by(outside.dotnet.command(editor).arg(game).arg(RELOADS.to_string()))?;
    let runs: Vec<_> = printed.split_terminator("Unloaded.\n").collect();
    ensure!(runs.len() == RELOADS, "the game was not unloaded {RELOADS} times\n{printed}");
    runs.iter().try_for_each(|run| check_tour(outside, run, dotnet, Platform::host()?))
}

/// A user's project for .NET 8 with C# 12, or for .NET 10 with C# 14.
pub fn project(outside: &Outside, dotnet: u32) -> Result<Project> {
    let project = Project::new(&format!("net{dotnet}.0"), Reference::Package).with("InvariantGlobalization", "true");
    if dotnet != 8 {
        return Ok(project);
    }
    outside.dotnet.require_runtime_8()?;
    Ok(project.with("LangVersion", "12"))
}

/// Builds or publishes the tour in the folder `name`, and returns the path of its assembly.
pub fn build_tour(outside: &Outside, verb: &str, name: &str, project: Project) -> Result<PathBuf> {
    outside.copy_sources(TOUR, name)?;
    outside.compile(verb, name, project)
}

/// Checks that the tour ran where it was meant to, and got the results that it gets everywhere.
pub fn check_tour(outside: &Outside, printed: &str, dotnet: u32, platform: Platform) -> Result<()> {
    let results = outside.sh.read_file(workspace::root().join(TOUR).join("results.txt"))?;
    let expected = format!(".NET {dotnet} on {}\n{results}", platform.rid);
    ensure!(printed == expected, "the tour printed\n{printed}\nbut should have printed\n{expected}");
    Ok(())
}

/// The project as one that NativeAOT compiles.
pub fn ahead_of_time(project: Project) -> Project {
    let project = project.with("PublishAot", "true");
    if tools::aot_needs_gcc() { project.with("CppCompilerAndLinker", "gcc") } else { project }
}

/// The project as one for a single platform.
pub fn with_rid(project: Project, platform: Platform) -> Project {
    // Restore would otherwise download ASP.NET as well.
    project.with("RuntimeIdentifier", platform.rid).with("DisableTransitiveFrameworkReferenceDownloads", "true")
}
