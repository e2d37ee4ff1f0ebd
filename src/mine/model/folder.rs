//! Puts a new model's folder in place, whole or not at all.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use index_format::{MANIFEST, Manifest};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use xxhash_rust::xxh3::xxh3_64;

use super::{Description, PATTERNS, TABLES};
use crate::{Error, Result};

/// A folder beside the model's place. Dropped, it removes itself.
pub(in crate::mine) struct Staging {
    target: PathBuf,
    pub path: PathBuf,
    _lock: File,
}

impl Staging {
    /// Claims `target`, which must be new, empty or a model. Edited patterns need `force`.
    pub fn begin(target: &Path, force: bool) -> Result<Self> {
        refuse_to_lose_anything(target, force)?;
        let target =
            fs::canonicalize(target).or_else(|_| std::path::absolute(target)).map_err(Error::io(target))?;
        // The name is fixed, so that a killed run's remains are taken over.
        let path =
            target.with_file_name(format!(".{}.partial", target.file_name().unwrap_or_default().display()));
        let lock = fs::create_dir_all(&path).and_then(|()| File::open(&path)).map_err(Error::io(&target))?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(Error::Invalid(format!(
                "{}: another command is writing this model",
                target.display()
            )));
        }
        let staging = Self { target, path, _lock: lock };
        let tables = staging.path.join(TABLES);
        let _ = fs::remove_dir_all(&tables);
        fs::create_dir(&tables).map_err(Error::io(&tables))?;
        Ok(staging)
    }

    /// Swaps the folder with what is in the model's place.
    pub fn commit(self) -> Result<()> {
        let swap = || {
            if !self.target.exists() {
                fs::rename(&self.path, &self.target)?;
            } else if renameat_with(CWD, &self.path, CWD, &self.target, RenameFlags::EXCHANGE).is_err() {
                // Network file systems cannot swap. There the old model is set aside first.
                let aside = self.path.with_extension("old");
                let _ = fs::remove_dir_all(&aside);
                fs::rename(&self.target, &aside)?;
                fs::rename(&self.path, &self.target)?;
                fs::remove_dir_all(aside)?;
            }
            File::open(self.target.parent().unwrap_or(&self.target))?.sync_all()
        };
        swap().map_err(Error::io(&self.target))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

fn refuse_to_lose_anything(target: &Path, force: bool) -> Result<()> {
    let refuse = |path: &Path, cause: &str| Err(Error::Invalid(format!("{}: {cause}", path.display())));
    if !target.exists() {
        return Ok(());
    }
    let foreign = "not part of a model, so nothing is written there. Choose a new or empty directory";
    let Ok(entries) = fs::read_dir(target) else { return refuse(target, foreign) };
    let mut names = entries
        .map(|entry| entry.map(|entry| entry.file_name()))
        .collect::<std::io::Result<Vec<_>>>()
        .map_err(Error::io(target))?;
    names.sort();
    let is_model = target.join(TABLES).join(super::parts::CONCEPTS.name()).exists();
    if let Some(name) =
        names.iter().find(|name| !is_model || ![MANIFEST, PATTERNS, TABLES].iter().any(|own| name == own))
    {
        return refuse(&target.join(name), foreign);
    }
    let learnt = Manifest::<Description>::read(target).map(|manifest| manifest.description.patterns_digest);
    match fs::read(target.join(PATTERNS)) {
        Ok(text) if !force && learnt.ok() != Some(xxh3_64(&text)) => refuse(
            &target.join(PATTERNS),
            "edited since it was learnt. Pass --force to replace it, or choose another directory",
        ),
        _ => Ok(()),
    }
}
