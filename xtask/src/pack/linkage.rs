//! Reads from a native library what it asks of the machine that loads it.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use object::read::macho::{CodeDirectory, LoadCommandVariant, MachOFile64};
use object::{Architecture, File, ImportFlags, NameOrOrdinal, Object, ObjectSection, macho};
use sha2::{Digest, Sha256};

/// The facts that decide whether a library loads.
#[derive(Default, Clone)]
pub struct Linkage {
    /// `x64` or `arm64`.
    pub processor: &'static str,
    /// The libraries that it needs.
    pub libraries: BTreeSet<String>,
    pub exports: BTreeSet<String>,
    /// The symbols that it cannot do without, and does not say where to find.
    pub unbound: BTreeSet<String>,
    /// The oldest glibc or macOS that it runs on.
    pub oldest_system: Vec<u32>,
    /// Mach-O only: whether it has a code signature. One that does not match the file is an error.
    pub signed: bool,
    /// Mach-O only: the free bytes after its load commands.
    pub header_room: u64,
}

/// Reads an ELF, PE or Mach-O library.
pub fn read(bytes: &[u8]) -> Result<Linkage> {
    let file = File::parse(bytes)?;
    let processor = match file.architecture() {
        Architecture::X86_64 => "x64",
        Architecture::Aarch64 => "arm64",
        _ => "another processor",
    };
    let mut linkage = Linkage { processor, ..Linkage::default() };
    for library in file.import_libraries()? {
        linkage.libraries.insert(text(library?.name()));
    }
    for export in file.exports()? {
        // Mach-O puts an underscore before each C name.
        let name = name_of(export?.name());
        let prefix = if matches!(file, File::MachO64(_)) { "_" } else { "" };
        linkage.exports.insert(name.strip_prefix(prefix).unwrap_or(&name).to_owned());
    }
    for import in file.imports()? {
        let import = import?;
        if import.library().is_empty() && !import.is_weak() {
            linkage.unbound.insert(name_of(import.name()));
        }
        // The loader insists on a symbol's version even if the symbol is weak.
        if let ImportFlags::Elf { version: Some(version), .. } = import.flags()
            && let Some(number) = text(version).strip_prefix("GLIBC_")
        {
            let parts: Result<Vec<u32>, _> = number.split('.').map(str::parse).collect();
            let parts = parts.with_context(|| format!("it needs GLIBC_{number}"))?;
            linkage.oldest_system = linkage.oldest_system.max(parts);
        }
    }
    if let File::MachO64(file) = &file {
        read_load_commands(file, &mut linkage)?;
    }
    Ok(linkage)
}

fn read_load_commands(file: &MachOFile64, linkage: &mut Linkage) -> Result<()> {
    let endian = file.endian();
    let version = |packed: macho::Version| vec![packed.major().into(), packed.minor().into()];
    for command in file.macho_load_commands()? {
        let command = command?;
        match command.variant()? {
            LoadCommandVariant::BuildVersion(build, _) => linkage.oldest_system = version(build.minos.get(endian)),
            LoadCommandVariant::VersionMin(oldest) => linkage.oldest_system = version(oldest.version.get(endian)),
            LoadCommandVariant::LinkeditData(data) if command.cmd() == macho::LC_CODE_SIGNATURE => {
                let code = file.data().get(..data.dataoff.get(endian) as usize).context("it is cut short")?;
                for blob in data.code_signature(endian, file.data())?.blobs() {
                    if let Some(directory) = blob?.code_directory()? {
                        verify(&directory, code)?;
                        linkage.signed = true;
                    }
                }
            }
            _ => {}
        }
    }

    let commands_end = size_of_val(file.macho_header()) as u64 + u64::from(file.macho_header().sizeofcmds.get(endian));
    let first_section = file.sections().filter_map(|section| Some(section.file_range()?.0)).min();
    linkage.header_room = first_section.unwrap_or_default().saturating_sub(commands_end);
    Ok(())
}

/// Hashes every page before the signature, as the kernel does when it maps them.
fn verify(directory: &CodeDirectory, code: &[u8]) -> Result<()> {
    ensure!(directory.header().hash_type == macho::CS_HASHTYPE_SHA256, "its signature does not use SHA-256");
    ensure!(directory.code_limit() == code.len() as u64, "its signature covers only a part of it");
    for (index, page) in (0..).zip(code.chunks(1 << directory.header().page_size)) {
        ensure!(directory.code_hash(index)? == &Sha256::digest(page)[..], "page {index} changed after it was signed");
    }
    Ok(())
}

fn name_of(name: NameOrOrdinal<&[u8]>) -> String {
    match name {
        NameOrOrdinal::Name(name) => text(name),
        NameOrOrdinal::Ordinal(ordinal) => format!("#{ordinal}"),
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
mod tests {
    use super::*;

    #[test]
    fn this_program_needs_a_glibc_that_rust_supports() {
        let linkage = read(&std::fs::read(std::env::current_exe().unwrap()).unwrap()).unwrap();
        assert!(linkage.libraries.contains("libc.so.6"));
        assert_eq!(linkage.unbound, BTreeSet::new());
        assert!(linkage.oldest_system >= vec![2, 17], "{:?}", linkage.oldest_system);
    }
}
