//! An output file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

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
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            let file = File::create(path).map_err(Error::io(path))?;
            return Ok(Self { path: path.to_owned(), partial: None, file });
        }
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let partial =
            path.with_file_name(format!(".{}.partial", path.file_name().unwrap_or_default().display()));
        let file = File::options().append(true).create(true).open(&partial).map_err(Error::io(&path))?;
        if file.try_lock().is_err() || !partial.exists() {
            return Err(Error::Invalid(format!("{}: another command is writing this file", path.display())));
        }
        file.set_len(0).map_err(Error::io(&partial))?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions()).map_err(Error::io(&partial))?;
        }
        Ok(Self { path, partial: Some(partial), file })
    }

    /// Puts the file in place.
    pub fn finish(mut self) -> Result<()> {
        if let Some(partial) = &self.partial {
            self.file
                .sync_all()
                .and_then(|()| fs::rename(partial, &self.path))
                .map_err(Error::io(&self.path))?;
        }
        self.partial = None;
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
