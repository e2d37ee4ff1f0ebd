//! `manifest.json`: the one file that changes, and so the only commit point.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Component, Path};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

use crate::failpoint::step;
use crate::folder::sync;
use crate::{Error, Result};

/// The format that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u64 = 1;
/// The manifest's file name.
pub const MANIFEST: &str = "manifest.json";
const NEXT_MANIFEST: &str = "manifest.json.next";

/// What a file must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileEntry {
    /// Its size.
    pub bytes: u64,
    /// XXH3-64 of its block checksums or, for a foreign file, of all its bytes.
    pub digest: u64,
}

impl FileEntry {
    pub(crate) fn check_size(&self, path: &Path, found: u64) -> Result<()> {
        if found != self.bytes {
            return Err(Error::damaged(path, format!("expected {} bytes, found {found}", self.bytes)));
        }
        Ok(())
    }
}

/// A list of files, and a description `D` of what they hold.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest<D> {
    /// The subdirectory that holds the files.
    pub generation: String,
    /// What they hold.
    pub description: D,
    /// The files, by their paths within that subdirectory.
    pub files: BTreeMap<String, FileEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope<'a> {
    aserdex_format: u64,
    checksum: u64,
    #[serde(borrow)]
    content: &'a RawValue,
}

#[derive(Deserialize)]
struct Version {
    aserdex_format: u64,
}

/// Whether a directory's manifest, readable or not, begins as aserdex's do.
pub(crate) fn is_ours(directory: &Path) -> bool {
    const START: &[u8] = br#"{"aserdex_format":"#;
    let mut start = [0; START.len()];
    File::open(directory.join(MANIFEST)).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == START
}

impl<D> Manifest<D> {
    /// Reads and checks the manifest of a directory.
    pub fn read(directory: &Path) -> Result<Self>
    where
        D: DeserializeOwned,
    {
        let path = directory.join(MANIFEST);
        let bytes = fs::read(&path).map_err(|source| match source.kind() {
            std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory => {
                Error::NoIndex { path: path.clone() }
            }
            _ => Error::io(&path)(source),
        })?;
        let damaged = |cause| Error::damaged(&path, cause);
        // The version is read alone, because a newer format may change everything else.
        let found = serde_json::from_slice::<Version>(&bytes).map_err(damaged)?.aserdex_format;
        if found > FORMAT_VERSION {
            return Err(Error::Newer { path, found, supported: FORMAT_VERSION });
        }
        let Envelope { checksum, content, .. } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if found != FORMAT_VERSION || checksum != xxh3_64(content.get().as_bytes()) {
            return Err(Error::damaged(&path, "it fails its checksum"));
        }
        let manifest: Self = serde_json::from_str(content.get())
            .map_err(|cause| Error::OtherKind { path: path.clone(), cause: cause.to_string() })?;
        let is_inside =
            |name: &String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        if !manifest.files.keys().chain([&manifest.generation]).all(is_inside) {
            return Err(Error::damaged(&path, "it names a file outside its directory"));
        }
        Ok(manifest)
    }

    /// Replaces the manifest of a directory, atomically and durably.
    pub fn write(&self, directory: &Path) -> Result<()>
    where
        D: Serialize,
    {
        // Written inside the generation, it is that build's alone, and goes with its remains.
        let next = directory.join(&self.generation).join(NEXT_MANIFEST);
        let write = || -> std::io::Result<()> {
            let content = RawValue::from_string(serde_json::to_string_pretty(self)?)?;
            let envelope = Envelope {
                aserdex_format: FORMAT_VERSION,
                checksum: xxh3_64(content.get().as_bytes()),
                content: &content,
            };
            let mut file = step().and_then(|()| File::create(&next))?;
            step().and_then(|()| file.write_all(&serde_json::to_vec(&envelope)?))?;
            step().and_then(|()| file.sync_all())
        };
        write().map_err(Error::io(&next))?;
        // The generation's own directory entry must be durable before anything names it.
        sync(directory)?;
        step().and_then(|()| fs::rename(&next, directory.join(MANIFEST))).map_err(Error::io(&next))?;
        sync(directory)
    }
}
