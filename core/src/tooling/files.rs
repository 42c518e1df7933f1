//! Reading a file up to a limit, and replacing one so that no failure leaves it half written.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::Fault;

/// Refuses input of more than `limit` bytes.
pub fn check_size(size: u64, limit: u64) -> Result<(), Fault> {
    if size <= limit {
        return Ok(());
    }
    Err(Fault::format(format!("The input is larger than the limit of {limit} bytes. Raise MaxBytes to load it.")))
}

/// The bytes of a file. One that is larger than `limit` is refused before it is read.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Fault> {
    let failed = |error: io::Error| Fault::Io(format!("{} cannot be read: {error}. Check the path.", path.display()));
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    check_size(size, limit)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize).map_err(|error| failed(error.into()))?;
    // A pipe has no size, and a file may grow meanwhile.
    file.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(failed)?;
    check_size(bytes.len() as u64, limit).map(|()| bytes)
}

/// Writes a temporary file beside `path`, syncs it, and renames it over `path`. A link is followed, and a file
/// that was there passes on its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    try_replace(path, bytes).map_err(|error| {
        let path = path.display();
        Fault::Io(format!("{path} cannot be written, and is as it was: {error}. Check the folder and its free space."))
    })
}

fn try_replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let mut temporary =
        tempfile::Builder::new().prefix(".ferrecs-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(&path) {
        if !old.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    // This makes the new name last. Windows cannot open a folder, and the file is in place either way.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
