//! Adds up what the test runners report.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Error, Result, anyhow, ensure};
use xshell::Cmd;

/// How many of a suite's failed tests the closing lines name, and how many lines each one gets.
const NAMED_FAILURES: usize = 5;
const LINES_PER_FAILURE: usize = 6;

/// A test runner that has been started. Its output waits in a pipe until a tally reads it.
pub struct Running(Child);

impl Running {
    /// Starts `cargo test`, `dotnet test` or Node.js's tests.
    pub fn start(runner: Cmd) -> Result<Self> {
        eprintln!("$ {runner}");
        Ok(Self(Command::from(runner).stdout(Stdio::piped()).spawn()?))
    }
}

/// The counts so far. It displays as the closing lines of a test run.
#[derive(Default)]
pub struct Tally {
    skips_fail: bool,
    passed: usize,
    failed: usize,
    failures: Vec<String>,
    skips: Vec<String>,
}

impl Tally {
    /// An empty tally. With `skips_fail`, a suite that cannot run counts as a failure.
    pub fn new(skips_fail: bool) -> Self {
        Self { skips_fail, ..Self::default() }
    }

    /// Whether nothing has failed.
    pub fn succeeded(&self) -> bool {
        self.failed == 0
    }

    /// Counts one check.
    pub fn record(&mut self, name: &str, result: Result<()>) {
        match result {
            Ok(()) => self.passed += 1,
            Err(error) => self.fail(name, &error),
        }
    }

    /// Counts one failure.
    pub fn fail(&mut self, name: &str, error: &Error) {
        self.failed += 1;
        self.failures.push(format!("{name}: {error:#}"));
    }

    /// Notes that a suite could not run. `reason` should say how to get it.
    pub fn skip(&mut self, name: &str, reason: &str) {
        if self.skips_fail {
            self.fail(name, &anyhow!("CI may not skip them, but {reason}"));
        } else {
            self.skips.push(format!("{name} were skipped: {reason}"));
        }
    }

    /// Starts a runner, and counts it as [`Tally::finish_suite`] does.
    pub fn run_suite(&mut self, name: &str, runner: Cmd) {
        self.finish_suite(name, Running::start(runner));
    }

    /// Shows a runner's output and counts its tests. One that crashes, does not build or finds no test is one failure.
    pub fn finish_suite(&mut self, name: &str, runner: Result<Running>) {
        let failed_before = self.failed;
        let mut excerpt = Excerpt::default();
        match runner.and_then(|runner| self.follow(runner, &mut excerpt)) {
            _ if self.failed > failed_before => self.failures.push(format!("{name}: see above{}", excerpt.text)),
            Err(error) => self.fail(name, &error),
            Ok(()) => {}
        }
    }

    fn follow(&mut self, Running(mut child): Running, excerpt: &mut Excerpt) -> Result<()> {
        let passed_before = self.passed;
        for line in BufReader::new(child.stdout.take().context("the runner has no output")?).split(b'\n') {
            let line = line?;
            let line = String::from_utf8_lossy(&line);
            println!("{line}");
            excerpt.read(&line);
            if let Some((passed, failed)) = summary(&line) {
                self.passed += passed;
                self.failed += failed;
            }
        }
        let status = child.wait()?;
        ensure!(status.success(), "the runner ended with {status}");
        ensure!(self.passed > passed_before, "the runner found no test");
        Ok(())
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for failure in &self.failures {
            writeln!(formatter, "FAILED {failure}")?;
        }
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)?;
        self.skips.iter().try_for_each(|skip| write!(formatter, " ({skip})"))
    }
}

/// The start of a runner's report on each failed test, for readers who see only the end of a log.
#[derive(Default)]
struct Excerpt {
    text: String,
    failures: usize,
    lines_left: usize,
}

impl Excerpt {
    fn read(&mut self, line: &str) {
        let begins_report = line.starts_with("  Failed ") || line.starts_with("✖ ") || line.ends_with(" stdout ----");
        if begins_report {
            self.failures += 1;
            self.lines_left = if self.failures <= NAMED_FAILURES { LINES_PER_FAILURE } else { 0 };
        }
        if self.lines_left > 0 && !line.trim().is_empty() {
            self.lines_left -= 1;
            self.text.extend(["\n    ", line.trim()]);
        }
    }
}

/// The numbers passed and failed, if `line` is in the summary of a Rust test binary, an xUnit run or a Node.js one.
fn summary(line: &str) -> Option<(usize, usize)> {
    let words: Vec<_> = line.split([' ', ',', ';']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["test", "result:", _, passed, "passed", failed, "failed", ..]
        | ["Passed!" | "Failed!", "-", "Failed:", failed, "Passed:", passed, ..] => {
            Some((passed.parse().ok()?, failed.parse().ok()?))
        }
        ["ℹ", "pass", passed] => Some((passed.parse().ok()?, 0)),
        ["ℹ", "fail", failed] => Some((0, failed.parse().ok()?)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_summaries_of_all_runners_are_read() {
        assert_eq!(summary("test result: FAILED. 12 passed; 3 failed; 0 ignored; 0 measured"), Some((12, 3)));
        assert_eq!(summary("Failed!  - Failed:     2, Passed:   410, Skipped:     0, Total:   412"), Some((410, 2)));
        assert_eq!([summary("ℹ pass 9"), summary("ℹ fail 2")], [Some((9, 0)), Some((0, 2))]);
        assert_eq!(summary("test storage::passed ... ok"), None);
    }

    fn excerpt_of(log: &str) -> String {
        let mut excerpt = Excerpt::default();
        log.lines().for_each(|line| excerpt.read(line));
        excerpt.text
    }

    #[test]
    fn a_failed_test_of_any_runner_is_quoted_with_its_message() {
        for title in ["  Failed Worlds.Spawns [3 ms]", "---- worlds::spawns stdout ----", "✖ it spawns (3ms)"] {
            let excerpt = excerpt_of(&format!("starting\n{title}\n\n   2 is not 3"));
            assert_eq!(excerpt, format!("\n    {}\n    2 is not 3", title.trim()));
        }
    }

    #[test]
    fn many_long_reports_are_cut_short() {
        let report = format!("  Failed Worlds.Spawns [3 ms]\n{}", "   at a frame\n".repeat(50));
        assert_eq!(excerpt_of(&report.repeat(50)).matches('\n').count(), NAMED_FAILURES * LINES_PER_FAILURE);
    }

    #[test]
    fn a_skip_is_named_in_the_closing_line() {
        let mut tally = Tally::new(false);
        tally.record("one", Ok(()));
        tally.skip("the others", "no feed");
        assert!(tally.succeeded());
        assert_eq!(tally.to_string(), "1 passed, 0 failed (the others were skipped: no feed)");
    }

    #[test]
    fn a_skip_fails_in_ci() {
        let mut tally = Tally::new(true);
        tally.skip("the others", "no feed");
        assert!(!tally.succeeded());
        assert!(tally.to_string().ends_with("\n0 passed, 1 failed"));
    }
}
