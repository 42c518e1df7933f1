//! `cargo xtask api`: rewrites the record of the public C# API, which every build is checked against.
//!
//! The package is built against a blank record, and the analyzer then names each public symbol. Symbols that
//! all target frameworks have go in one file, and the rest in a file per framework. All that is recorded counts
//! as released, so it goes in the `Shipped` files. Each symbol that leaves them is a break, and is printed.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::dotnet::Dotnet;
use crate::workspace::{self, PACKAGE_PROJECT};

const FRAMEWORKS: [&str; 2] = ["net8.0", "net10.0"];
const HEADER: &str = "#nullable enable\n";
const SHIPPED: &str = "PublicAPI.Shipped.txt";
/// The analyzer needs this file, which lists nothing.
const UNSHIPPED: &str = "PublicAPI.Unshipped.txt";

type Symbols = BTreeSet<String>;

#[derive(PartialEq, Debug)]
struct Record {
    shared: Symbols,
    /// What each of `FRAMEWORKS` has besides.
    own: [Symbols; 2],
}

impl Record {
    fn of(public: &[Symbols; 2]) -> Self {
        let shared = &public[0] & &public[1];
        Self { own: public.each_ref().map(|public| public - &shared), shared }
    }

    /// The recorded symbols that some framework no longer has.
    fn gone_from(&self, public: &[Symbols; 2]) -> Symbols {
        self.own.iter().zip(public).flat_map(|(own, public)| &(own | &self.shared) - public).collect()
    }
}

/// Rewrites the files under `bindings-csharp/Ferrecs/PublicAPI`.
pub fn run(sh: &Shell) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    let blank = workspace::scratch("api");
    sh.write_file(blank.join(SHIPPED), HEADER)?;
    sh.write_file(blank.join(UNSHIPPED), HEADER)?;
    let [older, newer] = FRAMEWORKS.map(|framework| public_symbols(&dotnet, framework, &blank));
    let public = [older?, newer?];

    let _folder = sh.push_dir(Path::new(PACKAGE_PROJECT).with_file_name("PublicAPI"));
    let files = FRAMEWORKS.map(|framework| format!("PublicAPI.Shipped.{framework}.txt"));
    let old = Record { shared: read(sh, SHIPPED)?, own: [read(sh, &files[0])?, read(sh, &files[1])?] };
    let record = Record::of(&public);
    write(sh, SHIPPED, &record.shared)?;
    files.iter().zip(&record.own).try_for_each(|(file, own)| write(sh, file, own))?;
    // An IDE's fix puts new symbols here, and the analyzer refuses one that is listed twice.
    sh.write_file(UNSHIPPED, HEADER)?;
    for (framework, public) in FRAMEWORKS.iter().zip(&public) {
        println!("Recorded {} public symbols for {framework}.", public.len());
    }
    let gone = old.gone_from(&public);
    if !gone.is_empty() {
        println!("These symbols are gone. Give each break its upgrade step in CHANGELOG.md.");
        gone.iter().for_each(|symbol| println!("  {symbol}"));
    }
    Ok(())
}

fn read(sh: &Shell, file: &str) -> Result<Symbols> {
    let text = sh.read_file(file)?;
    let lines = text.trim_start_matches('\u{feff}').lines();
    Ok(lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect())
}

fn write(sh: &Shell, file: &str, symbols: &Symbols) -> Result<()> {
    Ok(sh.write_file(file, symbols.iter().fold(HEADER.to_owned(), |text, symbol| text + symbol + "\n"))?)
}

fn public_symbols(dotnet: &Dotnet, framework: &str, blank_record: &Path) -> Result<Symbols> {
    eprintln!("Building {PACKAGE_PROJECT} for {framework}");
    let output = dotnet
        .command("build")
        .args([PACKAGE_PROJECT, "--framework", framework, "--no-incremental"])
        // A configuration of its own, or the next build would take this unchecked output as up to date.
        .args(["--configuration", "ApiRecord", "-p:FerrecsApiCheck=true", "-p:TreatWarningsAsErrors=false"])
        .arg(format!("-p:FerrecsApiRecord={}", blank_record.display()))
        .ignore_status()
        .output()?;
    let log = String::from_utf8_lossy(&output.stdout);
    let errors: BTreeSet<_> = log.lines().filter(|line| line.contains("error ")).collect();
    ensure!(output.status.success(), "the package does not build\n{}", Vec::from_iter(errors).join("\n"));

    let symbols: Symbols = log.lines().filter_map(undeclared_symbol).map(str::to_owned).collect();
    ensure!(!symbols.is_empty(), "the analyzer named no public symbol for {framework}");
    Ok(symbols)
}

fn undeclared_symbol(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("RS0016: Symbol '")?;
    Some(rest.rsplit_once("' is not part of")?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn symbols(names: &str) -> Symbols {
        names.split_whitespace().map(str::to_owned).collect()
    }

    fn record(shared: &str, own: [&str; 2]) -> Record {
        Record { shared: symbols(shared), own: own.map(symbols) }
    }

    #[test]
    fn symbols_that_all_frameworks_have_are_recorded_once() {
        assert_eq!(Record::of(&["Both Older", "Both Newer"].map(symbols)), record("Both", ["Older", "Newer"]));
    }

    #[test]
    fn a_symbol_that_one_framework_has_lost_is_named() {
        for (public, gone) in [(["New", "A B"], "A"), (["A", "A New"], "B"), (["A B", "A B"], "")] {
            assert_eq!(record("A", ["", "B"]).gone_from(&public.map(symbols)), symbols(gone));
        }
    }

    #[test]
    fn a_symbol_may_hold_quotes() {
        let line = "A.cs(1,2): warning RS0016: Symbol 'A.B(char c = 'x') -> void' is not part of the declared API";
        assert_eq!(undeclared_symbol(line), Some("A.B(char c = 'x') -> void"));
        assert_eq!(undeclared_symbol("A.cs(1,2): warning RS0017: Symbol 'A' is part of the declared API"), None);
    }
}
