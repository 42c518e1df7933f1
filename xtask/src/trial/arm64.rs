//! The core on arm64 Linux, under QEMU.

use anyhow::{Result, ensure};

use super::demo;
use super::outside::{Outside, printed_by};
use crate::cross::Toolchain;
use crate::platform::Platform;
use crate::test::Tally;
use crate::{tools, workspace};

/// Where Debian's packages put the arm64 C library.
const SYSROOT: &str = "/usr/aarch64-linux-gnu";

/// Runs the core's tests and the Rust sample. Both are optimised, for only then do the kernels use NEON.
pub fn run(outside: &Outside) -> Result<()> {
    let sh = outside.sh;
    tools::require_program(sh, "qemu-aarch64", &["qemu-user", "libc6-arm64-cross"])?;
    ensure!(sh.path_exists(SYSROOT), "{SYSROOT} is missing; on Debian or Ubuntu, install libc6-arm64-cross");

    let printed = {
        let _checkout = sh.push_dir(workspace::root());
        let toolchain = Toolchain::install(sh)?;
        let _settings = [
            ("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64"),
            ("QEMU_LD_PREFIX", SYSROOT),
            // Optimising each test program as a whole would take several times as long.
            ("CARGO_PROFILE_RELEASE_LTO", "off"),
            ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16"),
        ]
        .map(|(name, value)| sh.push_env(name, value));
        let cargo = |verb| anyhow::Ok(toolchain.cargo(verb, Platform::LINUX_ARM64)?.args(["--package", "ferrecs"]));

        let mut tally = Tally::new(true);
        tally.run_suite("the core's tests", cargo("test")?.arg("--tests"));
        ensure!(tally.succeeded(), "{tally}");
        println!("  On arm64: {tally}.");
        printed_by(cargo("run")?.args(["--example", "fountain"]))?
    };
    demo::check(outside, &printed)
}
