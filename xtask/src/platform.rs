//! The platforms that the package has a native library for.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// An operating system, as .NET and Rust both run on it.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum System {
    /// Linux with glibc.
    Linux,
    /// Linux with musl, as Alpine is.
    Musl,
    MacOs,
    Windows,
}

/// One system on one kind of processor.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Platform {
    /// Its runtime identifier in .NET.
    pub rid: &'static str,
    /// Its target triple in Rust.
    pub target: &'static str,
    pub system: System,
}

impl Platform {
    pub const WIN_X64: Self = Self { rid: "win-x64", target: "x86_64-pc-windows-gnu", system: System::Windows };
    pub const WIN_ARM64: Self =
        Self { rid: "win-arm64", target: "aarch64-pc-windows-gnullvm", system: System::Windows };
    pub const LINUX_X64: Self = Self { rid: "linux-x64", target: "x86_64-unknown-linux-gnu", system: System::Linux };
    pub const LINUX_ARM64: Self =
        Self { rid: "linux-arm64", target: "aarch64-unknown-linux-gnu", system: System::Linux };
    pub const LINUX_MUSL_X64: Self =
        Self { rid: "linux-musl-x64", target: "x86_64-unknown-linux-musl", system: System::Musl };
    pub const OSX_ARM64: Self = Self { rid: "osx-arm64", target: "aarch64-apple-darwin", system: System::MacOs };
    pub const OSX_X64: Self = Self { rid: "osx-x64", target: "x86_64-apple-darwin", system: System::MacOs };
    pub const ALL: [Self; 7] = [
        Self::WIN_X64,
        Self::WIN_ARM64,
        Self::LINUX_X64,
        Self::LINUX_ARM64,
        Self::LINUX_MUSL_X64,
        Self::OSX_ARM64,
        Self::OSX_X64,
    ];

    /// The platform with this runtime identifier.
    pub fn named(rid: &str) -> Result<Self> {
        let known = || Self::ALL.map(|platform| platform.rid).join(", ");
        let platform = Self::ALL.into_iter().find(|platform| platform.rid == rid);
        platform.with_context(|| format!("{rid} is not one of the package's platforms: {}", known()))
    }

    /// The platform that xtask runs on.
    pub fn host() -> Result<Self> {
        let system = env::consts::OS.replace("windows", "win").replace("macos", "osx");
        let processor = env::consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
        let libc = if cfg!(target_env = "musl") { "-musl" } else { "" };
        Self::named(&format!("{system}{libc}-{processor}"))
    }

    /// `x64` or `arm64`.
    pub fn processor(self) -> &'static str {
        self.rid.rsplit('-').next().unwrap_or_default()
    }

    /// The file name of the native library.
    pub fn library(self) -> &'static str {
        match self.system {
            System::Linux | System::Musl => "libferrecs_ffi.so",
            System::MacOs => "libferrecs_ffi.dylib",
            System::Windows => "ferrecs_ffi.dll",
        }
    }

    /// Where the package keeps the native library, as does a program that was built without a runtime identifier.
    pub fn library_in_package(self) -> PathBuf {
        Path::new("runtimes").join(self.rid).join("native").join(self.library())
    }
}
