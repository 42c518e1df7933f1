//! Every build step of Ferrecs, run as `cargo xtask <command>`. Each command has its own module.

mod api;
mod bench;
mod browser;
mod c;
mod codegen;
mod cross;
mod demo;
mod dotnet;
mod engines;
mod install;
mod lint;
mod markdown;
mod pack;
mod platform;
mod project;
mod soak;
mod test;
mod tools;
mod trial;
mod workspace;

use std::process::ExitCode;

use anyhow::{Result, bail};
use xshell::Shell;

const USAGE: &str = "\
Usage: cargo xtask <command>

  demo [--particles N] [--frames N]
                      Run the particle simulation
  demo --explorer [--particles N] [--port N] [--token T] [--read-only]
                      Keep a simulation running, and print the address of its explorer
  install PROJECT [--all-platforms] [--platform RID]...
                      Add Ferrecs to a .NET project, or update it there
  test                Run the Rust tests, the xUnit tests, the examples in the docs, the demo and the browser tests
  browser             Run the browser tests alone
  c [FILTER...]       Run only the C and C++ programs of those, whose paths contain a filter, or all of them
  soak [--seconds N] [STAGE...]
                      Run the long forms of the safety tests: misuse, model, sanitizer and fuzz
  lint [--fix]        Check formatting and run the linters; --fix formats the code first
  codegen [--check]   Write the generated C# and ferrecs.h; --check fails if they are stale
  native              Build only the native library
  api                 Rewrite the record of the public C# API, and print the members that are gone
  pack [--all-platforms] [--platform RID]... [--check]
                      Write artifacts/Ferrecs.<version>.nupkg, for this machine unless told otherwise;
                      also writes the archive for C and C++. --check then runs the quick trials, and links that archive
  trial [FILTER...]   Try that package as a new user would, in the trials whose names contain a filter, or in all
  engines             Build the Godot, MonoGame and Stride samples from the package, and try them
  bench [--peers] [--no-tiering | --aot | --debug] [--markdown] [--chart=FILE] [--list] [FILTER...]
                      Run the benchmark rows whose names contain a filter, or all of them
  bench --rust [FILTER]
                      Run the Rust API beside hecs and bevy_ecs";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match run(&arguments) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<ExitCode> {
    let sh = &Shell::new()?;
    sh.change_dir(workspace::root());
    match arguments {
        ["demo", options @ ..] => demo::run(sh, options)?,
        // The tally is the last line that `test` prints, so a failure is not reported again after it.
        ["test"] => return test::run(sh),
        ["browser"] => return browser::run(sh),
        ["soak", options @ ..] => soak::run(sh, options)?,
        ["lint"] => lint::run(sh)?,
        ["lint", "--fix"] => lint::format(sh).and_then(|()| lint::run(sh))?,
        ["codegen", options @ ..] => codegen::run(sh, options)?,
        ["install", project, options @ ..] => install::run(sh, project, options)?,
        ["native"] => workspace::build_native_library(sh)?,
        ["api"] => api::run(sh)?,
        ["pack", options @ ..] => pack::run_with(sh, options).and_then(|()| c::archive::run(sh, options))?,
        ["c", filters @ ..] => c::run(sh, filters)?,
        ["trial", filters @ ..] => trial::run(sh, filters)?,
        ["engines"] => engines::run(sh)?,
        ["bench", options @ ..] => bench::run(sh, options)?,
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => bail!("`{}` is not a command\n\n{USAGE}", arguments.join(" ")),
    }
    Ok(ExitCode::SUCCESS)
}
