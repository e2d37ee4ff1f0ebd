//! A directory of finished files, with the size and digest that each must have.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use xxhash_rust::xxh3::Xxh3;

use crate::blocks::Blocks;
use crate::{
    Column, ColumnWriter, Dictionary, Error, FileEntry, Graphs, GraphsWriter, Lists, ListsWriter, Names,
    NamesWriter, Postings, Record, Result, Strings, failpoint,
};

/// Foreign files up to this size are digested whenever they are opened, larger ones by `verify`.
const SMALL_FILE: u64 = 64 * 1024;

/// A way of reading one or more files of a folder.
pub trait Layout {
    /// A reader of the part with this name. It touches no file until it is used.
    fn open(folder: &Folder, name: &str) -> Self;
}

/// The name of a part of an index, typed by its layout.
pub struct Part<L> {
    name: &'static str,
    layout: PhantomData<fn() -> L>,
}

impl<L> Part<L> {
    /// Declares a part.
    pub const fn new(name: &'static str) -> Self {
        Self { name, layout: PhantomData }
    }

    /// The name of its main file.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// Finished files. Those in a subdirectory are *foreign*: another library wrote them, in its format.
#[derive(Clone)]
pub struct Folder(Arc<(PathBuf, BTreeMap<String, FileEntry>)>);

impl Folder {
    /// The files that `entries` lists, under `path`.
    pub fn new(path: PathBuf, entries: BTreeMap<String, FileEntry>) -> Self {
        Self(Arc::new((path, entries)))
    }

    /// The directory.
    pub fn path(&self) -> &Path {
        &self.0.0
    }

    /// Every file, by its path within the directory.
    pub fn files(&self) -> &BTreeMap<String, FileEntry> {
        &self.0.1
    }

    /// Whether this part was written.
    pub fn has<L>(&self, part: Part<L>) -> bool {
        self.files().contains_key(part.name)
    }

    /// A reader of one part.
    pub fn open<L: Layout>(&self, part: Part<L>) -> L {
        L::open(self, part.name)
    }

    /// The data of any file that is not foreign, as bytes.
    pub fn bytes(&self, name: &str) -> Column<u8> {
        Column::open(self, name)
    }

    pub(crate) fn map(&self, name: &str) -> Result<Blocks> {
        Blocks::open(self.path().join(name), self.entry(name)?)
    }

    fn entry(&self, name: &str) -> Result<&FileEntry> {
        self.files()
            .get(name)
            .ok_or_else(|| Error::damaged(&self.path().join(name), "the manifest does not list it"))
    }

    /// Whether another library wrote the file with this name.
    pub fn is_foreign(name: &str) -> bool {
        name.contains('/')
    }

    /// Checks every byte of one file.
    pub fn verify(&self, name: &str) -> Result<()> {
        if Self::is_foreign(name) {
            self.check_foreign(name, u64::MAX)
        } else {
            self.map(name)?.verify(self.entry(name)?)
        }
    }

    /// The path of a foreign subdirectory, once all its sizes and its small files' digests are right.
    pub fn foreign(&self, subdirectory: &str) -> Result<PathBuf> {
        let prefix = format!("{subdirectory}/");
        for name in self.files().keys().filter(|name| name.starts_with(&prefix)) {
            self.check_foreign(name, SMALL_FILE)?;
        }
        Ok(self.path().join(subdirectory))
    }

    fn check_foreign(&self, name: &str, digest_up_to: u64) -> Result<()> {
        let (path, entry) = (self.path().join(name), self.entry(name)?);
        entry.check_size(&path, fs::metadata(&path).map_err(Error::io(&path))?.len())?;
        if entry.bytes <= digest_up_to && digest_file(&path)? != *entry {
            return Err(Error::damaged(&path, "its digest does not agree with the manifest"));
        }
        Ok(())
    }
}

fn digest_file(path: &Path) -> Result<FileEntry> {
    let mut file = File::open(path).map_err(Error::io(path))?;
    let (mut digest, mut bytes, mut buffer) = (Xxh3::new(), 0, vec![0; SMALL_FILE as usize]);
    loop {
        match file.read(&mut buffer).map_err(Error::io(path))? {
            0 => return Ok(FileEntry { bytes, digest: digest.digest() }),
            read => {
                digest.update(&buffer[..read]);
                bytes += read as u64;
            }
        }
    }
}

/// Fills a directory with parts. Threads may write different parts at once.
pub struct FolderWriter {
    path: PathBuf,
    entries: Mutex<BTreeMap<String, FileEntry>>,
}

impl FolderWriter {
    /// Writes into `path`, which must exist.
    pub fn new(path: PathBuf) -> Self {
        Self { path, entries: Mutex::default() }
    }

    /// The directory.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Starts a column.
    pub fn column<T: Record>(&self, part: Part<Column<T>>) -> Result<ColumnWriter<'_, T>> {
        ColumnWriter::create(self, part.name)
    }

    /// Writes a whole column.
    pub fn write_column<T: Record>(&self, part: Part<Column<T>>, records: &[T]) -> Result<()> {
        let mut column = self.column(part)?;
        column.extend(records)?;
        column.finish()
    }

    /// Writes a file whose data are these bytes.
    pub fn write_bytes(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut column = ColumnWriter::create(self, name)?;
        column.extend(bytes)?;
        column.finish()
    }

    /// Starts lists.
    pub fn lists<T: Record>(&self, part: Part<Lists<T>>) -> Result<ListsWriter<'_, T>> {
        ListsWriter::create(self, part.name)
    }

    /// Starts graphs.
    pub fn graphs(&self, part: Part<Graphs>) -> Result<GraphsWriter<'_>> {
        GraphsWriter::create(self, part.name)
    }

    /// Starts names.
    pub fn names(&self, part: Part<Names>) -> Result<NamesWriter<'_>> {
        NamesWriter::create(self, part.name)
    }

    /// Starts postings; each list is the output of [`Postings::encode`].
    pub fn postings(&self, part: Part<Postings>) -> Result<ListsWriter<'_, u8>> {
        ListsWriter::create(self, part.name)
    }

    /// Starts strings; each list is the UTF-8 of one.
    pub fn strings(&self, part: Part<Strings>) -> Result<ListsWriter<'_, u8>> {
        ListsWriter::create(self, part.name)
    }

    /// Writes all the strings of a part.
    pub fn write_strings(
        &self,
        part: Part<Strings>,
        texts: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<()> {
        let mut strings = self.strings(part)?;
        texts.into_iter().try_for_each(|text| strings.push(text.as_ref().as_bytes()))?;
        strings.finish()
    }

    /// Writes a dictionary of distinct strings that are in byte order.
    pub fn write_dictionary(&self, part: Part<Dictionary>, sorted: &[&str]) -> Result<()> {
        Dictionary::write(self, part.name, sorted)
    }

    /// Enters every file that another library has left in a subdirectory.
    pub fn adopt(&self, subdirectory: &str) -> Result<()> {
        let path = self.path.join(subdirectory);
        for file in fs::read_dir(&path).map_err(Error::io(&path))? {
            let file = file.map_err(Error::io(&path))?;
            self.enter(format!("{subdirectory}/{}", file.file_name().display()), digest_file(&file.path())?);
        }
        sync(&path)
    }

    /// The parts finished so far, for reading back.
    pub fn finished(&self) -> Folder {
        Folder::new(self.path.clone(), self.entries().clone())
    }

    /// Forces the parts finished so far to disk, and returns them.
    pub fn sync(&self) -> Result<Folder> {
        let folder = self.finished();
        folder.files().keys().try_for_each(|name| sync(&self.path.join(name)))?;
        sync(&self.path)?;
        Ok(folder)
    }

    pub(crate) fn enter(&self, name: String, entry: FileEntry) {
        self.entries().insert(name, entry);
    }

    fn entries(&self) -> MutexGuard<'_, BTreeMap<String, FileEntry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn sync(path: &Path) -> Result<()> {
    failpoint::step().and_then(|()| File::open(path)?.sync_all()).map_err(Error::io(path))
}
