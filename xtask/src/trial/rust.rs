//! The `ferrecs` crate, taken from a git URL, under the Rust sample.

use anyhow::Result;
use xshell::cmd;

use super::demo;
use super::outside::{Outside, printed_by};
use crate::workspace;

/// Makes a project as the manual says to, from the checkout's last commit.
pub fn run(outside: &Outside) -> Result<()> {
    let (sh, root) = (outside.sh, workspace::root());
    let commit = cmd!(sh, "git -C {root} rev-parse HEAD").read()?;
    let url = format!("file:///{}", root.to_string_lossy().replace('\\', "/").trim_start_matches('/'));
    printed_by(cmd!(sh, "cargo new --vcs none fountain"))?;
    sh.copy_file(root.join("samples/fountain.rs"), "fountain/src/main.rs")?;

    let printed = {
        let _project = sh.push_dir("fountain");
        // Git itself, unlike Cargo's library for it, can fetch from a shallow clone.
        let _git = sh.push_env("CARGO_NET_GIT_FETCH_WITH_CLI", "true");
        printed_by(cmd!(sh, "cargo add ferrecs --git {url} --rev {commit}"))?;
        printed_by(cmd!(sh, "cargo run --release --target-dir target"))?
    };
    demo::check(outside, &printed)
}
