//! Builds for other platforms, with a pinned Rust and with Zig as the linker. It needs no Apple or Microsoft SDK.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::platform::{Platform, System};
use crate::{tools, workspace};

/// The newest Rust for which conda-forge has the standard libraries of the glibc and macOS targets.
const RUST: &str = "1.94.0";
const RUST_PACKAGES: [&str; 6] = [
    "rust",
    "rust-src",
    "rust-std-x86_64-unknown-linux-gnu",
    "rust-std-aarch64-unknown-linux-gnu",
    "rust-std-aarch64-apple-darwin",
    "rust-std-x86_64-apple-darwin",
];
const ZIG: &str = "0.15.2";
const ZIGBUILD: &str = "0.25.0";

/// The oldest glibc that .NET 10 runs on.
pub const GLIBC: [u32; 2] = [2, 27];
/// The oldest macOS that .NET 8 was released for on both processors.
pub const MACOS: [u32; 2] = [12, 0];

/// The installed cross compilers.
pub struct Toolchain<'a> {
    sh: &'a Shell,
    /// The environment that holds Rust and Zig.
    pub prefix: PathBuf,
    zigbuild: PathBuf,
}

impl<'a> Toolchain<'a> {
    /// Installs the compilers in the user's cache folder, unless they are there.
    pub fn install(sh: &'a Shell) -> Result<Self> {
        ensure!(cfg!(target_os = "linux"), "other platforms are built from Linux; `cargo xtask pack` builds this one");
        let mut packages = RUST_PACKAGES.map(|package| format!("{package}={RUST}")).to_vec();
        packages.push(format!("zig={ZIG}"));
        let packages: Vec<_> = packages.iter().map(String::as_str).collect();
        let prefix = tools::conda(sh, &format!("rust-{RUST}-zig-{ZIG}"), &packages)?;
        let zigbuild = tools::cached(sh, &format!("cargo-zigbuild-{ZIGBUILD}"), |root| {
            // It only forwards command lines, so optimising it would cost more time than it saves.
            let options = ["--locked", "--debug", "--no-default-features"];
            Ok(cmd!(sh, "cargo install cargo-zigbuild --version {ZIGBUILD} {options...} --root {root}").run()?)
        })?;
        Ok(Self { sh, prefix, zigbuild })
    }

    /// Builds the native library, and returns its path.
    pub fn build_library(&self, platform: Platform) -> Result<PathBuf> {
        // Cargo leaves out link-time optimisation when it builds the crate's `rlib` in the same run.
        let mut build = self.cargo("rustc", platform)?.args(["--package", "ferrecs-ffi", "--crate-type", "cdylib"]);
        if platform.system == System::MacOs {
            // The padding is room for the load command that `codesign` adds when a game is exported.
            let name = format!("-Clink-arg=-Wl,-install_name,@rpath/{}", platform.library());
            build = build.args(["--", &name, "-Clink-arg=-Wl,-headerpad_max_install_names"]);
        }
        build.run()?;
        Ok(workspace::scratch("cross").join(platform.target).join("release").join(platform.library()))
    }

    /// Starts a release-mode `cargo` command line for `platform`.
    pub fn cargo(&self, verb: &str, platform: Platform) -> Result<Cmd<'a>> {
        let (tools, output) = (self.prefix.join("bin"), workspace::scratch("cross"));
        let zigbuild = self.zigbuild.join("bin/cargo-zigbuild");
        let cargo = cmd!(self.sh, "{zigbuild} {verb} --release --locked --target-dir {output}")
            .env("PATH", tools::path_with([tools.clone()])?)
            .env("CARGO", tools.join("cargo"))
            .env("RUSTC", tools.join("rustc"))
            // Flags that suit this machine, such as `target-cpu=native`, must not reach the package.
            .env("CARGO_ENCODED_RUSTFLAGS", self.flags(platform));
        let target = platform.target;
        Ok(match platform.system {
            System::Linux => cargo.arg(format!("--target={target}.{}", dotted(&GLIBC))),
            System::MacOs => cargo.arg(format!("--target={target}")).env("MACOSX_DEPLOYMENT_TARGET", dotted(&MACOS)),
            // conda-forge has no standard library for these targets, so it is built from source.
            System::Windows | System::Musl => {
                cargo.arg(format!("--target={target}")).arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1")
            }
        })
    }

    /// Starts a command line of Zig's C compiler.
    pub fn cc(&self, target: &str) -> Cmd<'a> {
        let zig = self.prefix.join("bin/zig");
        cmd!(self.sh, "{zig} cc -target {target}")
    }

    fn flags(&self, platform: Platform) -> String {
        // Rust would link musl statically, and a shared library has to use that of its process.
        let shared_libc = (platform.system == System::Musl).then(|| "-Ctarget-feature=-crt-static".to_owned());
        Vec::from_iter(self.remapped_paths().into_iter().chain(shared_libc)).join("\x1f")
    }

    /// Panic messages name source files. These flags keep the builder's folders out of them.
    fn remapped_paths(&self) -> Vec<String> {
        let cargo_home = self.sh.var_os("CARGO_HOME").map(PathBuf::from);
        let cargo_home = cargo_home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        let folders = cargo_home.iter().map(|home| (home, "cargo")).chain([(&self.prefix, "rust")]);
        folders.map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display())).collect()
    }
}

/// A version as people write it.
pub fn dotted(version: &[u32]) -> String {
    Vec::from_iter(version.iter().map(u32::to_string)).join(".")
}
