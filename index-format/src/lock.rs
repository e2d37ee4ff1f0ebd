//! Advisory locks on files that their holders may unlink.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::failpoint;

/// What came of an attempt to lock a file exclusively.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The lock is held until the file is closed.
    Held,
    /// Someone else holds it, or has just removed the file.
    Taken,
    /// The file system has no locks, as Lustre by default and NFS without its lock daemon.
    NoLocks,
}

/// Tries to lock `file`, which was opened from `path` for writing. It does not wait.
pub fn claim(file: &File, path: &Path) -> io::Result<Claim> {
    match failpoint::lock().map_err(TryLockError::Error).and_then(|()| file.try_lock()) {
        // A lock on a file that has left its path excludes nobody.
        Ok(()) if is_at(file, path) => Ok(Claim::Held),
        Ok(()) | Err(TryLockError::WouldBlock) => Ok(Claim::Taken),
        Err(TryLockError::Error(error)) if lacks_locks(&error) => Ok(Claim::NoLocks),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Opens a file and holds a shared lock on it, if its file system has locks.
/// It fails with `NotFound` if the file was removed before the lock was had.
pub(crate) fn share(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    failpoint::step()?;
    loop {
        match failpoint::lock().and_then(|()| file.lock_shared()) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if !lacks_locks(&error) => return Err(error),
            _ if is_at(&file, path) => return Ok(file),
            _ => return Err(ErrorKind::NotFound.into()),
        }
    }
}

pub(crate) fn is_at(file: &File, path: &Path) -> bool {
    let identity = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
    matches!((file.metadata().map(identity), fs::metadata(path).map(identity)), (Ok(a), Ok(b)) if a == b)
}

fn lacks_locks(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::ENOLCK | libc::ENOSYS | libc::EOPNOTSUPP))
}
