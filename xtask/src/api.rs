//! `cargo xtask api`: rewrites the record of the public C# API, which every build is checked against.
//!
//! The package is built against a blank record, and the analyzer then names each public symbol. Symbols that
//! all target frameworks have go in one file, and the rest in a file per framework.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::dotnet::Dotnet;
use crate::workspace::{self, PACKAGE_PROJECT};

const FRAMEWORKS: [&str; 2] = ["net8.0", "net10.0"];
const HEADER: &str = "#nullable enable\n";

/// Rewrites the files under `bindings-csharp/Ferrecs/PublicAPI`.
pub fn run(sh: &Shell) -> Result<()> {
    let dotnet = Dotnet::find_or_install(sh)?;
    let blank = workspace::scratch("api");
    sh.write_file(blank.join("PublicAPI.Shipped.txt"), HEADER)?;
    sh.write_file(blank.join("PublicAPI.Unshipped.txt"), HEADER)?;

    let [older, newer] = FRAMEWORKS.map(|framework| public_symbols(&dotnet, framework, &blank));
    let symbols = [older?, newer?];
    let shared = &symbols[0] & &symbols[1];

    let record = Path::new(PACKAGE_PROJECT).with_file_name("PublicAPI");
    let write = |name: &str, symbols: &BTreeSet<String>| {
        let text = symbols.iter().fold(HEADER.to_owned(), |text, symbol| text + symbol + "\n");
        sh.write_file(record.join(name), text)
    };
    write("PublicAPI.Unshipped.txt", &shared)?;
    for (framework, symbols) in FRAMEWORKS.iter().zip(&symbols) {
        write(&format!("PublicAPI.Unshipped.{framework}.txt"), &(symbols - &shared))?;
        println!("Recorded {} public symbols for {framework}.", symbols.len());
    }
    Ok(())
}

fn public_symbols(dotnet: &Dotnet, framework: &str, blank_record: &Path) -> Result<BTreeSet<String>> {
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

    let symbols: BTreeSet<_> = log.lines().filter_map(undeclared_symbol).map(str::to_owned).collect();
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

    #[test]
    fn a_symbol_may_hold_quotes() {
        let line = "A.cs(1,2): warning RS0016: Symbol 'A.B(char c = 'x') -> void' is not part of the declared API";
        assert_eq!(undeclared_symbol(line), Some("A.B(char c = 'x') -> void"));
        assert_eq!(undeclared_symbol("A.cs(1,2): warning RS0017: Symbol 'A' is part of the declared API"), None);
    }
}
