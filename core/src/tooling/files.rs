//! Reading a file up to a limit, and replacing one so that no failure leaves it half written.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
#[cfg(unix)]
use rustix::io::Errno;

use super::Fault;

/// The most links that are followed, as on Linux.
const MAX_LINKS: usize = 40;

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

/// Writes a temporary file beside `path`, syncs it, and renames it over `path`. A link is followed, even to a file
/// that does not exist yet. A file that was there passes on its permissions, and one that is read-only is refused.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    try_replace(path, bytes).map_err(|error| {
        let remedy = match error.kind() {
            io::ErrorKind::PermissionDenied => "Make it and its folder writable, or save elsewhere",
            _ => "Check the folder and its free space",
        };
        Fault::Io(format!("{} cannot be written, and is as it was: {error}. {remedy}.", path.display()))
    })
}

fn try_replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = follow_links(path)?;
    let (folder, old) = (path.parent().ok_or(io::ErrorKind::IsADirectory)?, fs::metadata(&path).ok());
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let temporary =
        tempfile::Builder::new().prefix(".ferrecs-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
    let (mut file, mut temporary) = temporary.into_parts();
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
    file.write_all(bytes)?;
    sync(&file)?;
    drop(file);
    // Unlike `tempfile`'s own, this rename replaces an open file on Windows, if its holder shares deletion.
    let patience = ExponentialBuilder::new().with_min_delay(Duration::from_millis(10)).with_max_times(7);
    (|| fs::rename(&temporary, &path)).retry(patience).when(is_held_open).call()?;
    temporary.disable_cleanup(true);
    // This makes the new name last. Windows cannot open a folder, and the file is in place either way.
    _ = File::open(folder).and_then(|folder| sync(&folder));
    Ok(())
}

/// The end of a chain of links. `fs::canonicalize` needs that to exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let end = std::iter::successors(Some(std::path::absolute(path)?), target).take(MAX_LINKS).last();
    end.filter(|end| !end.is_symlink()).ok_or_else(|| io::Error::other("its links lead in a circle"))
}

/// Whether Windows has refused because a program, such as a virus scanner or a sync client, has one of the files open.
fn is_held_open(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // On macOS that is `F_FULLFSYNC`, which a network share refuses.
    #[cfg(unix)]
    if cfg!(target_vendor = "apple")
        && let Err(error) = &synced
        && matches!(Errno::from_io_error(error), Some(Errno::NOTSUP | Errno::NOTTY | Errno::INVAL))
    {
        return Ok(rustix::fs::fsync(file)?);
    }
    synced
}
