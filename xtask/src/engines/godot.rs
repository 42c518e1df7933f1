//! Has a real Godot play the sample, by the script in its `Checks` folder.

use std::path::{Path, absolute};

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use crate::dotnet::Dotnet;
use crate::tools;

/// Plays with the binary that `GODOT` names. The sample has been built.
pub fn play(sh: &Shell, dotnet: &Dotnet, scratch: &Path) -> Result<()> {
    let Some(named) = sh.var("GODOT").ok().filter(|named| !named.is_empty()) else {
        println!("Godot's sample was built, but playing it was skipped: set GODOT to the .NET edition of Godot 4.");
        return Ok(());
    };
    let godot = Some(absolute(&named)?).filter(|file| file.is_file()).or_else(|| tools::find_on_path(&named));
    let godot =
        godot.with_context(|| format!("GODOT is {named}, which is no file; give the path of Godot's binary"))?;
    let (picture, saves) = (scratch.join("godot.png"), scratch.join("godot-data"));
    sh.remove_path(&saves)?;

    let root = dotnet.executable().with_file_name("");
    // With a fixed step, the game is the same however slowly it is drawn.
    let options =
        ["--path", "Godot", "--audio-driver", "Dummy", "--fixed-fps", "60", "res://Checks/Playthrough.tscn", "--"];
    let game = super::windowed(sh, &godot)?.args(options).arg(&picture).env("XDG_DATA_HOME", saves);
    let output = game.env("DOTNET_ROOT", &root).env("PATH", tools::path_with([root])?).ignore_status().output()?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();

    // Godot reports a leak, or an exception in a callback, and still ends with success.
    let is_clean = output.status.success() && !printed.contains("ERROR") && !printed.contains("leaked");
    let verdict = printed.lines().find(|line| is_clean && line.starts_with("Played through"));
    println!("{}: {}", verdict.with_context(|| format!("the sample failed in Godot\n{printed}"))?, picture.display());
    ensure!(picture.exists(), "Godot saved no screenshot");
    Ok(())
}
