//! Refuses a native library that would not load on a clean machine of its platform.

use anyhow::{Result, ensure};

use super::linkage::Linkage;
use crate::cross::{GLIBC, MACOS, dotted};
use crate::platform::{Platform, System};

/// The parts of glibc, by how their names begin.
const LINUX_LIBRARIES: &[&str] = &["libc.so.", "libm.so.", "libdl.so.", "libpthread.so.", "ld-linux-"];
/// The loader of musl answers to this name itself. It has no versions, so a symbol does not say which library has it.
const MUSL_LIBRARY: &str = "libc.so";
/// What Windows 10 comes with. The `api-ms-win-crt` names are its Universal C Runtime.
const WINDOWS_LIBRARIES: &[&str] =
    &["api-ms-win-", "advapi32.", "bcryptprimitives.", "kernel32.", "ntdll.", "userenv.", "ws2_32."];
const MACOS_LIBRARIES: &[&str] = &["/usr/lib/"];

/// The size of the load command that names a code signature.
const SIGNATURE_COMMAND_BYTES: u64 = 16;

/// Checks a library against its platform and the C# `imports` of it, and sums up what it needs.
pub fn check(library: &Linkage, platform: Platform, imports: &str) -> Result<String> {
    ensure!(library.processor == platform.processor(), "it is built for {}", library.processor);

    let wanted = entry_points(imports);
    ensure!(!wanted.is_empty(), "the C# imports name no function");
    let missing: Vec<_> = wanted.iter().copied().filter(|name| !library.exports.contains(*name)).collect();
    ensure!(missing.is_empty(), "it does not export {}; run `cargo xtask codegen`", missing.join(", "));

    let known = match platform.system {
        System::Linux => LINUX_LIBRARIES,
        System::Musl => &[MUSL_LIBRARY],
        System::MacOs => MACOS_LIBRARIES,
        System::Windows => WINDOWS_LIBRARIES,
    };
    for name in &library.libraries {
        let is_known = known.iter().any(|start| name.to_lowercase().starts_with(start));
        ensure!(is_known, "it needs {name}, which a clean machine may lack");
    }
    let mut unbound = library.unbound.clone();
    unbound.retain(|name| platform.system != System::Musl || name.starts_with("_Unwind_"));
    ensure!(unbound.is_empty(), "no library is known to have {unbound:?}");

    let system = match platform.system {
        System::Linux => oldest_system(library, "glibc", GLIBC)?,
        System::MacOs => format!("{}, {}", oldest_system(library, "macOS", MACOS)?, signature(library)?),
        System::Musl => {
            ensure!(library.oldest_system.is_empty(), "it needs glibc");
            "needs only musl".to_owned()
        }
        System::Windows => "no redistributable".to_owned(),
    };
    let libraries = Vec::from_iter(library.libraries.iter().map(String::as_str)).join(" ");
    Ok(format!("exports all {} imported functions; {system}; links {libraries}", wanted.len()))
}

fn oldest_system(library: &Linkage, name: &str, limit: [u32; 2]) -> Result<String> {
    let needed = format!("{name} {}", dotted(&library.oldest_system));
    ensure!(!library.oldest_system.is_empty(), "it does not say which {name} it needs");
    ensure!(library.oldest_system[..] <= limit[..], "it needs {needed}, but must run on {}", dotted(&limit));
    Ok(format!("needs {needed}"))
}

/// Apple silicon loads no unsigned code. Intel Macs do, but an exported game must still be able to sign it.
fn signature(library: &Linkage) -> Result<&'static str> {
    if library.signed {
        return Ok("has a valid ad hoc signature");
    }
    ensure!(library.processor == "x64", "it is not signed");
    ensure!(library.header_room >= SIGNATURE_COMMAND_BYTES, "it has no room for a signature");
    Ok("has room for a signature")
}

fn entry_points(imports: &str) -> Vec<&str> {
    imports.split("EntryPoint = \"").skip(1).filter_map(|rest| rest.split('"').next()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const IMPORTS: &str = r#"[LibraryImport(NativeLib, EntryPoint = "ferrecs_version")]"#;

    /// Why a library that is fit for `platform` is refused after `spoil`.
    fn refusal(platform: Platform, spoil: impl FnOnce(&mut Linkage)) -> String {
        let mut library = Linkage {
            processor: platform.processor(),
            exports: ["ferrecs_version".to_owned()].into(),
            oldest_system: if platform.system == System::Musl { vec![] } else { vec![2, 3, 4] },
            signed: true,
            ..Linkage::default()
        };
        check(&library, platform, IMPORTS).unwrap();
        spoil(&mut library);
        check(&library, platform, IMPORTS).unwrap_err().to_string()
    }

    #[test]
    fn a_newer_glibc_is_refused() {
        let newer = refusal(Platform::LINUX_X64, |library| library.oldest_system = vec![2, 28]);
        assert_eq!(newer, "it needs glibc 2.28, but must run on 2.27");
        let unversioned = refusal(Platform::LINUX_X64, |library| library.unbound.extend(["statx".to_owned()]));
        assert!(unversioned.contains("statx"), "{unversioned}");
    }

    #[test]
    fn a_library_for_musl_needs_neither_glibc_nor_an_unwinder() {
        let glibc = refusal(Platform::LINUX_MUSL_X64, |library| library.oldest_system = vec![2, 17]);
        assert_eq!(glibc, "it needs glibc");
        let unwinder = refusal(Platform::LINUX_MUSL_X64, |library| library.unbound.extend(["_Unwind_Resume".into()]));
        assert!(unwinder.contains("_Unwind_Resume"), "{unwinder}");
    }

    #[test]
    fn a_redistributable_is_refused() {
        for name in ["VCRUNTIME140.dll", "libgcc_s_seh-1.dll"] {
            let refusal = refusal(Platform::WIN_X64, |library| library.libraries.extend([name.to_owned()]));
            assert_eq!(refusal, format!("it needs {name}, which a clean machine may lack"));
        }
    }

    #[test]
    fn a_mac_library_is_signed_or_can_be() {
        assert_eq!(refusal(Platform::OSX_ARM64, |library| library.signed = false), "it is not signed");
        assert_eq!(refusal(Platform::OSX_X64, |library| library.signed = false), "it has no room for a signature");
    }

    #[test]
    fn a_library_for_other_imports_or_another_processor_is_refused() {
        assert!(refusal(Platform::WIN_X64, |library| library.exports.clear()).contains("export ferrecs_version"));
        assert_eq!(refusal(Platform::LINUX_X64, |library| library.processor = "arm64"), "it is built for arm64");
    }
}
