//! The commit protocol: how one builder and many readers share a directory. `FORMAT.md` argues it.

#[cfg(test)]
pub(crate) mod tests;

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::failpoint::step;
use crate::folder::sync;
use crate::lock::{Claim, claim, is_at, share};
use crate::{Error, Folder, FolderWriter, MANIFEST, Manifest, Result};

const BUILD_LOCK: &str = "build.lock";
const READERS_LOCK: &str = "readers.lock";
const GENERATION: &str = "generation-";
/// What a system leaves in a directory that its owner takes for empty.
const LITTER: [&str; 2] = ["lost+found", ".DS_Store"];

/// The current generation of an index, which no build removes while this value lives.
pub struct Generation<D> {
    /// Its files.
    pub folder: Folder,
    /// What they hold.
    pub description: D,
    _lease: Option<Lease>,
}

impl<D: DeserializeOwned> Generation<D> {
    /// Opens the index in `directory`. Writes nothing.
    pub fn open(directory: &Path) -> Result<Self> {
        // Files are mapped later, perhaps after the process has changed directory or a link has moved.
        let directory = match fs::canonicalize(directory) {
            Ok(real) => real,
            Err(_) => std::path::absolute(directory).map_err(Error::io(directory))?,
        };
        let mut manifest = Manifest::<D>::read(&directory)?;
        loop {
            let path = directory.join(&manifest.generation);
            let lock_path = path.join(READERS_LOCK);
            // Whoever removes a generation unlinks its lock file first, and holds the lock to do so.
            let lease = match step().and_then(|()| share(&lock_path)) {
                Ok(lock) => {
                    let (directory, generation) = (directory.clone(), manifest.generation.clone());
                    Some(Lease { lock: Some(lock), directory, generation })
                }
                Err(source) => {
                    let newer = Manifest::<D>::read(&directory)?;
                    if newer.generation != manifest.generation {
                        manifest = newer;
                        continue;
                    }
                    if source.kind() != ErrorKind::NotFound {
                        return Err(Error::Io { path: lock_path, source });
                    }
                    // Some ways of copying drop empty files.
                    None
                }
            };
            let folder = Folder::new(path, manifest.files);
            return Ok(Self { folder, description: manifest.description, _lease: lease });
        }
    }
}

/// A reader's hold on a generation. The last to let go of a replaced one removes it, if it may.
struct Lease {
    lock: Option<File>,
    directory: PathBuf,
    generation: String,
}

impl Drop for Lease {
    fn drop(&mut self) {
        let lock_path = self.directory.join(&self.generation).join(READERS_LOCK);
        // Closing comes first: a build that commits after the look at the manifest finds the lock free.
        let is_same_index = self.lock.take().is_some_and(|lock| is_at(&lock, &lock_path));
        let is_replaced = |name: String| generation_number(&name) > generation_number(&self.generation);
        if is_same_index && current(&self.directory).is_ok_and(|name| name.is_some_and(is_replaced)) {
            let _ = remove_if_unread(&self.directory, &self.generation);
        }
    }
}

/// The next generation of an index, being written. Dropped uncommitted, it leaves nothing behind.
pub struct Draft {
    generation: String,
    folder: FolderWriter,
    /// Whether the manifest may name it.
    offered: bool,
    site: Site,
}

impl Draft {
    /// Claims `directory`, which must be new, empty, the remains of a build or, with `replace`, an index.
    pub fn begin(directory: &Path, replace: bool) -> Result<Self> {
        let site = Site::claim(directory)?;
        if !replace && directory.join(MANIFEST).exists() {
            return Err(Error::Exists { path: directory.to_owned() });
        }
        // Above every number that a reader may have read in a manifest.
        let taken = names(directory)?.into_iter().chain(current(directory).unwrap_or_default());
        let number = taken.filter_map(|name| generation_number(&name)).max().unwrap_or(0);
        site.sweep();
        let generation = format!("{GENERATION}{}", u64::from(number) + 1);
        let path = directory.join(&generation);
        step().and_then(|()| fs::create_dir(&path)).map_err(|source| match source.kind() {
            ErrorKind::AlreadyExists => Error::Busy { path: directory.to_owned() },
            _ => Error::io(&path)(source),
        })?;
        let lock_path = path.join(READERS_LOCK);
        let draft = Self { generation, folder: FolderWriter::new(path), offered: false, site };
        step().and_then(|()| File::create(&lock_path)).map_err(Error::io(&lock_path))?;
        Ok(draft)
    }

    /// Where the parts go.
    pub fn folder(&self) -> &FolderWriter {
        &self.folder
    }

    /// Makes this generation the current one, and removes those that have no reader.
    pub fn commit(mut self, description: &impl Serialize) -> Result<()> {
        let files = self.folder.sync()?.files().clone();
        // A parent may be writable without being readable.
        let _ = self.site.created.iter().filter_map(|created| created.parent()).try_for_each(sync);
        self.offered = true;
        Manifest { generation: self.generation.clone(), description, files }.write(&self.site.directory)?;
        self.site.sweep();
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // A commit that reports failure may have happened, so the manifest decides.
        let is_unused =
            || current(&self.site.directory).is_ok_and(|name| name.as_ref() != Some(&self.generation));
        if !self.offered || is_unused() {
            // A failure here loses nothing: the next build sweeps.
            let _ = remove_tree(self.folder.path());
        }
    }
}

/// A directory under its build lock. Dropped without an index or a draft in it, it is as it was found.
struct Site {
    directory: PathBuf,
    /// The directories that were made for it, innermost first.
    created: Vec<PathBuf>,
    lock: Option<(File, Claim)>,
}

impl Site {
    fn claim(directory: &Path) -> Result<Self> {
        let absolute = std::path::absolute(directory).map_err(Error::io(directory))?;
        let created: Vec<_> =
            absolute.ancestors().take_while(|path| !path.exists()).map(PathBuf::from).collect();
        if created.is_empty() {
            refuse_foreign_content(directory)?;
        }
        let mut site = Self { directory: directory.to_owned(), created, lock: None };
        step().and_then(|()| fs::create_dir_all(directory)).map_err(Error::io(directory))?;
        let path = directory.join(BUILD_LOCK);
        let lock = step().and_then(|()| File::options().append(true).create(true).open(&path));
        let lock = lock.map_err(Error::io(&path))?;
        match claim(&lock, &path).map_err(Error::io(&path))? {
            Claim::Taken => return Err(Error::Busy { path: directory.to_owned() }),
            claim => site.lock = Some((lock, claim)),
        }
        Ok(site)
    }

    /// Removes the generations that the manifest does not name and no reader holds.
    fn sweep(&self) {
        // Without locks any generation may be another build's, and without a readable manifest any
        // may be the one worth saving.
        let (Some((_, Claim::Held)), Ok(current)) = (&self.lock, current(&self.directory)) else { return };
        for name in names(&self.directory).unwrap_or_default() {
            if generation_number(&name).is_some() && current.as_ref() != Some(&name) {
                let _ = remove_if_unread(&self.directory, &name);
            }
        }
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        if let Some((lock, _)) = &self.lock {
            // While anything else of ours is there, the lock file is what marks it as ours.
            if names(&self.directory).is_ok_and(|names| names == [BUILD_LOCK]) {
                let _ = fs::remove_file(self.directory.join(BUILD_LOCK));
            }
            // Closing would not do: a process forked during the build shares the lock.
            let _ = lock.unlock();
        }
        self.lock = None;
        let _ = self.created.iter().try_for_each(fs::remove_dir);
    }
}

/// The generation that the manifest names; None if there is no manifest.
fn current(directory: &Path) -> Result<Option<String>> {
    match Manifest::<IgnoredAny>::read(directory) {
        Ok(manifest) => Ok(Some(manifest.generation)),
        Err(Error::NoIndex { .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

fn generation_number(name: &str) -> Option<u32> {
    name.strip_prefix(GENERATION)?.parse().ok()
}

fn names(directory: &Path) -> Result<Vec<String>> {
    let list = || -> io::Result<_> {
        let names = fs::read_dir(directory)?.map(|entry| Ok(entry?.file_name().display().to_string()));
        names.filter(|name| !name.as_ref().is_ok_and(|name| LITTER.contains(&name.as_str()))).collect()
    };
    list().map_err(Error::io(directory))
}

/// Names alone prove nothing: other programs also write a `manifest.json` or a `generation-1`.
fn refuse_foreign_content(directory: &Path) -> Result<()> {
    if !directory.is_dir() {
        return Err(Error::Occupied { path: directory.to_owned() });
    }
    // Listed first, because a build that starts meanwhile makes its lock file before all else.
    let names = names(directory)?;
    let ours = fs::metadata(directory.join(BUILD_LOCK)).is_ok_and(|lock| lock.is_file() && lock.len() == 0)
        || crate::manifest::is_ours(directory)
        || names.iter().any(|name| {
            generation_number(name).is_some() && directory.join(name).join(READERS_LOCK).exists()
        });
    let known =
        |name: &str| ours && (name == BUILD_LOCK || name == MANIFEST || generation_number(name).is_some());
    match names.iter().filter(|name| !known(name)).min() {
        Some(name) => Err(Error::Occupied { path: directory.join(name) }),
        None => Ok(()),
    }
}

fn remove_if_unread(directory: &Path, generation: &str) -> io::Result<()> {
    let path = directory.join(generation);
    let lock_path = path.join(READERS_LOCK);
    // The manifest that replaced it may not be on disk yet, if its build was killed.
    let sync = || sync(directory).map_err(io::Error::other);
    match File::options().write(true).open(&lock_path) {
        Ok(lock) if claim(&lock, &lock_path)? == Claim::Held => {
            sync()?;
            step().and_then(|()| fs::remove_file(&lock_path))?;
        }
        Ok(_) => return Ok(()),
        Err(error) if error.kind() == ErrorKind::NotFound => sync()?,
        Err(error) => return Err(error),
    }
    remove_tree(&path)
}

fn remove_tree(path: &Path) -> io::Result<()> {
    step().and_then(|()| fs::remove_dir_all(path))
}
