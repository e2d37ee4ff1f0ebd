//! The commit protocol: how one builder and many readers share a directory.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::manifest::NEXT_MANIFEST;
use crate::{Error, Folder, FolderWriter, MANIFEST, Manifest, Result};

const BUILD_LOCK: &str = "build.lock";
const READERS_LOCK: &str = "readers.lock";
const GENERATION: &str = "generation-";

/// The current generation of an index, which no build removes while this value lives.
pub struct Generation<D> {
    /// Its files.
    pub folder: Folder,
    /// What they hold.
    pub description: D,
    _readers_lock: File,
}

impl<D: DeserializeOwned> Generation<D> {
    /// Opens the index in `directory`. Writes nothing.
    pub fn open(directory: &Path) -> Result<Self> {
        // Files are mapped later, perhaps after the process has changed directory.
        let directory = std::path::absolute(directory).map_err(Error::io(directory))?;
        let mut manifest = Manifest::<D>::read(&directory)?;
        loop {
            let path = directory.join(&manifest.generation);
            let lock_path = path.join(READERS_LOCK);
            // A build unlinks the lock file first, and while it holds the lock: if the file is
            // still there once we hold it, the generation is whole.
            let locked = File::open(&lock_path).and_then(|lock| {
                lock.lock_shared()?;
                fs::metadata(&lock_path).map(|_| lock)
            });
            match locked {
                Ok(lock) => {
                    return Ok(Self {
                        folder: Folder::new(path, manifest.files),
                        description: manifest.description,
                        _readers_lock: lock,
                    });
                }
                Err(source) => {
                    let newer = Manifest::<D>::read(&directory)?;
                    if newer.generation == manifest.generation {
                        return Err(Error::Io { path: lock_path, source });
                    }
                    manifest = newer;
                }
            }
        }
    }
}

/// The next generation of an index, being written. Dropped uncommitted, it leaves nothing behind.
pub struct Draft {
    directory: PathBuf,
    generation: String,
    folder: FolderWriter,
    created_directory: bool,
    _build_lock: File,
}

impl Draft {
    /// Claims `directory`, which must be new, empty, the remains of a build or, with `replace`, an index.
    pub fn begin(directory: &Path, replace: bool) -> Result<Self> {
        let created_directory = !directory.exists();
        if !created_directory {
            refuse_foreign_content(directory)?;
        }
        fs::create_dir_all(directory).map_err(Error::io(directory))?;
        let build_lock = lock_for_building(directory)?;
        if !replace && directory.join(MANIFEST).exists() {
            return Err(Error::Exists { path: directory.to_owned() });
        }
        // Numbers never repeat while a reader could still be looking for the earlier owner.
        let number = generations(directory)?.into_iter().map(|(number, _)| number).max().unwrap_or(0) + 1;
        sweep(directory);
        let generation = format!("{GENERATION}{number}");
        let path = directory.join(&generation);
        let draft = Self {
            directory: directory.to_owned(),
            generation,
            folder: FolderWriter::new(path.clone()),
            created_directory,
            _build_lock: build_lock,
        };
        fs::create_dir(&path)
            .and_then(|()| File::create(path.join(READERS_LOCK)))
            .map_err(Error::io(&path))?;
        Ok(draft)
    }

    /// Where the parts go.
    pub fn folder(&self) -> &FolderWriter {
        &self.folder
    }

    /// Makes this generation the current one, and removes those that have no reader.
    pub fn commit(self, description: &impl Serialize) -> Result<()> {
        let files = self.folder.sync()?.files().clone();
        Manifest { generation: self.generation.clone(), description, files }.write(&self.directory)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // Failures here lose nothing: the next build sweeps again.
        match Manifest::<IgnoredAny>::read(&self.directory) {
            Ok(_) => sweep(&self.directory),
            Err(Error::NoIndex { .. }) => {
                sweep(&self.directory);
                let _ = fs::remove_file(self.directory.join(BUILD_LOCK));
                if self.created_directory {
                    let _ = fs::remove_dir(&self.directory);
                }
            }
            Err(_) => drop(fs::remove_dir_all(self.folder.path())),
        }
    }
}

fn lock_for_building(directory: &Path) -> Result<File> {
    let path = directory.join(BUILD_LOCK);
    let lock = File::options().append(true).create(true).open(&path).map_err(Error::io(&path))?;
    match lock.try_lock() {
        // A failed first build unlinks the lock file, and a lock on that one excludes nobody.
        Ok(()) if is_at(&lock, &path) => Ok(lock),
        Ok(()) | Err(TryLockError::WouldBlock) => Err(Error::Busy { path: directory.to_owned() }),
        Err(TryLockError::Error(source)) => Err(Error::Io { path, source }),
    }
}

fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), fs::metadata(path)), (Ok(open), Ok(named)) if open.ino() == named.ino())
}

fn generation_number(name: &str) -> Option<u32> {
    name.strip_prefix(GENERATION)?.parse().ok()
}

fn names(directory: &Path) -> Result<Vec<String>> {
    fs::read_dir(directory)
        .and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
        })
        .map_err(Error::io(directory))
}

fn generations(directory: &Path) -> Result<Vec<(u64, String)>> {
    Ok(names(directory)?
        .into_iter()
        .filter_map(|name| Some((generation_number(&name)?.into(), name)))
        .collect())
}

/// Names alone prove nothing: other programs also write a `manifest.json` or a `generation-1`.
fn refuse_foreign_content(directory: &Path) -> Result<()> {
    if !directory.is_dir() {
        return Err(Error::Occupied { path: directory.to_owned() });
    }
    let ours = directory.join(BUILD_LOCK).exists() || Manifest::<IgnoredAny>::read(directory).is_ok();
    let known = |name: &str| {
        name == BUILD_LOCK
            || ours && (name == MANIFEST || name == NEXT_MANIFEST || generation_number(name).is_some())
    };
    match names(directory)?.into_iter().filter(|name| !known(name)).min() {
        Some(name) => Err(Error::Occupied { path: directory.join(name) }),
        None => Ok(()),
    }
}

/// Removes what the manifest does not name and no reader holds. Needs the build lock.
fn sweep(directory: &Path) {
    let current = match Manifest::<IgnoredAny>::read(directory) {
        Ok(manifest) => Some(manifest.generation),
        Err(Error::NoIndex { .. }) => None,
        // With a manifest that cannot be read, any generation may be the one worth saving.
        Err(_) => return,
    };
    let _ = fs::remove_file(directory.join(NEXT_MANIFEST));
    for (_, name) in generations(directory).unwrap_or_default() {
        if current.as_ref() != Some(&name) {
            let _ = remove_if_unread(&directory.join(name));
        }
    }
}

fn remove_if_unread(generation: &Path) -> std::io::Result<()> {
    let lock_path = generation.join(READERS_LOCK);
    match File::options().write(true).open(&lock_path) {
        Ok(lock) => {
            lock.try_lock()?;
            fs::remove_file(&lock_path)?;
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    fs::remove_dir_all(generation)
}
