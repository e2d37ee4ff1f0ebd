//! An output file that appears whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use index_format::{Claim, claim};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Result};

const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
/// The longest name that leaves room, in 255 bytes, for the marks of a partial file.
const LONGEST_NAME: usize = 240;

/// Writes beside a path, and renames onto it in [`finish`](Self::finish).
pub struct WholeFile {
    path: PathBuf,
    /// Absent for a device or a pipe, which is written directly.
    partial: Option<PathBuf>,
    file: File,
}

impl WholeFile {
    /// Starts a file. The partial file has a fixed name, so that it takes over from a killed run's.
    pub fn create(path: &Path) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        // The shell may have pointed a descriptor at a regular file, which is not ours to replace.
        let is_descriptor = DESCRIPTORS.iter().any(|prefix| path.starts_with(prefix));
        if is_descriptor || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            let file = File::options().append(true).open(path).map_err(Error::io(path))?;
            return Ok(Self { path: path.to_owned(), partial: None, file });
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(Error::io(path))?;
        let name = path.file_name().unwrap_or_default().display().to_string();
        let partial = path.with_file_name(match name.len() {
            ..=LONGEST_NAME => format!(".{name}.partial"),
            _ => format!(".{:016x}.partial", xxh3_64(name.as_bytes())),
        });
        let file = File::options().append(true).create(true).custom_flags(libc::O_NOFOLLOW).open(&partial);
        let file = file.map_err(Error::io(&path))?;
        if claim(&file, &partial).map_err(Error::io(&partial))? == Claim::Taken {
            return Err(Error::Invalid(format!("{}: another command is writing this file", path.display())));
        }
        let whole = Self { path, partial: Some(partial), file };
        whole.file.set_len(0).map_err(Error::io(&whole.path))?;
        if let Some(existing) = existing {
            // Some file systems have no permissions to keep.
            let _ = whole.file.set_permissions(Permissions::from_mode(existing.mode() | 0o200));
        }
        Ok(whole)
    }

    /// Puts the file in place.
    pub fn finish(mut self) -> Result<()> {
        let Some(partial) = &self.partial else { return Ok(()) };
        self.file.sync_all().and_then(|()| fs::rename(partial, &self.path)).map_err(Error::io(&self.path))?;
        self.partial = None;
        // The file is whole either way, and a directory may be writable without being readable.
        let _ = self.path.parent().map(|directory| File::open(directory)?.sync_all());
        Ok(())
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file
            .write(bytes)
            .map_err(|cause| io::Error::new(cause.kind(), format!("{}: {cause}", self.path.display())))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for WholeFile {
    fn drop(&mut self) {
        if let Some(partial) = &self.partial {
            let _ = fs::remove_file(partial);
        }
    }
}
