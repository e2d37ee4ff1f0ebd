//! From the paths that the user gave to the files to read, each told by its content.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;

use super::conllu::{self, Columns};
use super::stream::Stream;
use super::{Input, Jobs, ReadOptions, aser, jsonl, replay, text};
use crate::{Error, Index, Progress, Result};

/// How much of a file tells its kind.
const HEAD: u64 = 1 << 16;

pub(super) enum Entry {
    /// A regular file, which is opened when its turn comes: a folder may hold more than can be open.
    File {
        path: PathBuf,
        bytes: u64,
        /// Roughly what it adds to an index.
        index_bytes: u64,
    },
    /// What can be read only once.
    Stream(Input),
    Index(Arc<Index>),
}

/// Opens a file, or for `-` standard input, and tells its stored size if that is known.
pub(super) fn open(path: &Path) -> Result<(Stream, Option<u64>)> {
    if path.as_os_str() == "-" {
        return Ok((Stream::open("standard input".into(), Box::new(std::io::stdin()))?, None));
    }
    let file = File::open(path).map_err(Error::io(path))?;
    let bytes = file.metadata().ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
    Ok((Stream::open(path.display().to_string(), Box::new(file))?, bytes))
}

enum Content {
    Conllu(Columns),
    JsonLines,
    Sqlite,
}

impl Content {
    /// What a file surely is.
    fn of(head: &[u8]) -> Option<Self> {
        if head.starts_with(b"SQLite format 3\0") {
            Some(Self::Sqlite)
        } else if jsonl::begins(head) {
            Some(Self::JsonLines)
        } else {
            conllu::begins(head).then(|| Self::Conllu(conllu::declared_columns(head).unwrap_or_default()))
        }
    }

    /// What a file that the user means to be read is, or was meant to be.
    fn expected(stream: &mut Stream) -> Result<Self> {
        let head = stream.peek(HEAD)?;
        let archive = [&b"PK\x03\x04"[..], b"BZh", b"\xfd7zXZ", b"7z\xbc\xaf"]
            .iter()
            .any(|magic| head.starts_with(magic));
        let cause = match Self::of(&head) {
            Some(Self::Conllu(columns)) if let Some(column) = columns.missing() => {
                &format!("no parse: `global.columns` names no {column} column. Parse the text first")
            }
            Some(Self::Sqlite) if stream.packed => "this is a compressed database. Unpack it first",
            Some(content) => return Ok(content),
            None if head.trim_ascii().is_empty() && head.len() < HEAD as usize => "it is empty",
            None if archive || head.get(257..262) == Some(b"ustar") => {
                "this is an archive, or compressed with neither gzip nor zstd. Unpack it first"
            }
            None if head.trim_ascii_start().starts_with(b"{") => return Ok(Self::JsonLines),
            None if conllu::shows_in(&head) || head.trim_ascii().is_empty() => {
                return Ok(Self::Conllu(Columns::default()));
            }
            None if head.contains(&0) => "this is not CoNLL-U, graph JSON Lines or an ASER database",
            None => {
                "this is not CoNLL-U, graph JSON Lines or an ASER database. Plain text must be parsed \
                 first: python -m aserdex.parse FILES | aserdex build - -o INDEX"
            }
        };
        Err(Error::input(&stream.name, None, cause))
    }
}

fn is_index(folder: &Path) -> bool {
    // A corpus may have a manifest too.
    let manifest = fs::read(folder.join(index_format::MANIFEST)).unwrap_or_default();
    memchr::memmem::find(&manifest, b"aserdex_format").is_some()
}

/// A regular file, checked now so that a wrong one stops the build before its first hour.
fn file(path: PathBuf, bytes: u64) -> Result<Entry> {
    let mut stream = open(&path)?.0;
    let content = Content::expected(&mut stream)?;
    if let Content::Sqlite = content {
        aser::Database::open(&path)?;
    }
    // Bytes of index for a byte of the file, roughly, for English text and ASER-shaped data.
    let ratio = match (content, stream.packed) {
        (Content::Conllu(_), false) => 0.5,
        (Content::Conllu(_), true) => 3.5,
        (Content::JsonLines, false) | (Content::Sqlite, _) => 0.2,
        (Content::JsonLines, true) => 1.6,
    };
    Ok(Entry::File { path, bytes, index_bytes: (bytes as f64 * ratio) as u64 })
}

/// Finds the corpus files under a folder, in the order of their names.
#[derive(Default)]
struct Walk {
    entries: Vec<Entry>,
    passed: Vec<PathBuf>,
    /// Symbolic links may lead in a circle.
    seen: HashSet<PathBuf>,
}

impl Walk {
    fn folder(&mut self, folder: &Path) -> Result<()> {
        if !self.seen.insert(folder.canonicalize().map_err(Error::io(folder))?) {
            return Ok(());
        }
        let paths = fs::read_dir(folder)
            .and_then(|listing| listing.map_ok(|entry| entry.path()).collect::<std::io::Result<Vec<_>>>());
        for path in paths.map_err(Error::io(folder))?.into_iter().sorted() {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            if name.starts_with('.') {
                continue;
            }
            let metadata = fs::metadata(&path).map_err(Error::io(&path))?;
            // An index in the folder may well be the one that is being built again.
            if metadata.is_dir() && !is_index(&path) {
                self.folder(&path)?;
            } else if metadata.is_file() && Self::is_corpus(&path, &name)? {
                self.entries.push(file(path, metadata.len())?);
            } else {
                self.passed.push(path);
            }
        }
        Ok(())
    }

    /// A file that is named as a corpus counts even if it is broken, so that it is not lost unnoticed.
    fn is_corpus(path: &Path, name: &str) -> Result<bool> {
        let head = open(path)?.0.peek(HEAD)?;
        let stem = [".gz", ".zst", ".xz", ".bz2"]
            .iter()
            .find_map(|packed| name.strip_suffix(packed))
            .unwrap_or(name);
        Ok(match Content::of(&head) {
            Some(Content::Sqlite) => aser::Database::is_one(path)?,
            Some(_) => true,
            None => {
                !head.trim_ascii().is_empty() && [".conllu", ".conllup"].iter().any(|end| stem.ends_with(end))
            }
        })
    }
}

fn folder(path: &Path, progress: &dyn Progress) -> Result<Vec<Entry>> {
    const LISTED: usize = 20;
    let mut walk = Walk::default();
    walk.folder(path)?;
    if !walk.passed.is_empty() {
        let names =
            walk.passed.iter().take(LISTED).map(|file| file.strip_prefix(path).unwrap_or(file).display());
        let more = walk.passed.len().checked_sub(LISTED + 1).map(|more| format!(" and {} more", more + 1));
        let (folder, names, more) = (path.display(), names.format(", "), more.unwrap_or_default());
        progress.note(&format!("{folder}: passed over what is no corpus file: {names}{more}"));
    }
    if walk.entries.is_empty() {
        let cause = "this folder holds no CoNLL-U, graph JSON Lines or ASER database. An index inside a \
                     folder must be named itself, and plain text must be parsed first: \
                     python -m aserdex.parse FILES | aserdex build - -o INDEX";
        return Err(Error::input(path.display(), None, cause));
    }
    Ok(walk.entries)
}

pub(super) fn list(inputs: Vec<Input>, progress: &dyn Progress) -> Result<Vec<Entry>> {
    if inputs.is_empty() {
        return Err(Error::Invalid("there is no input to read".into()));
    }
    let mut entries = Vec::new();
    for input in inputs {
        match input {
            Input::Path(path) if path.as_os_str() != "-" => {
                match fs::metadata(&path).map_err(Error::io(&path))? {
                    found if found.is_file() => entries.push(file(path, found.len())?),
                    found if !found.is_dir() => entries.push(Entry::Stream(Input::Path(path))),
                    _ if is_index(&path) => entries.push(Entry::Index(Index::open(path)?.into())),
                    _ => entries.extend(folder(&path, progress)?),
                }
            }
            stream => entries.push(Entry::Stream(stream)),
        }
        progress.advance(0)?;
    }
    Ok(entries)
}

impl Entry {
    pub fn name(&self) -> String {
        match self {
            Self::File { path, .. } | Self::Stream(Input::Path(path)) => path.display().to_string(),
            Self::Stream(Input::Stream { name, .. }) => name.clone(),
            Self::Index(index) => index.path().display().to_string(),
        }
    }

    /// The steps of progress that its jobs report, if that is known.
    pub fn bytes(&self) -> Option<u64> {
        match self {
            Self::File { bytes, .. } => Some(*bytes),
            Self::Stream(_) => None,
            Self::Index(index) => Some(replay::nominal_bytes(index)),
        }
    }

    /// Roughly what it adds to an index. A stream's size is not known, and counts as 0.
    pub fn index_bytes(&self) -> u64 {
        match self {
            Self::File { index_bytes, .. } => *index_bytes,
            Self::Stream(_) => 0,
            Self::Index(index) => index.folder().files().values().map(|file| file.bytes).sum(),
        }
    }

    pub fn jobs(self, options: &ReadOptions) -> Result<Jobs> {
        let (mut stream, file) = match self {
            Self::Index(index) => return Ok(replay::jobs(index)),
            Self::File { path, bytes, .. } => (open(&path)?.0, Some((path, bytes))),
            Self::Stream(Input::Path(path)) => (open(&path)?.0, None),
            Self::Stream(Input::Stream { name, bytes }) => (Stream::open(name, bytes)?, None),
        };
        Ok(match (Content::expected(&mut stream)?, file) {
            (Content::Conllu(columns), _) => {
                Box::new(text::Jobs::new(stream, &conllu::FORMAT, columns, options))
            }
            (Content::JsonLines, _) => {
                Box::new(text::Jobs::new(stream, &jsonl::FORMAT, Columns::default(), options))
            }
            (Content::Sqlite, Some((path, bytes))) => {
                Box::new(aser::Database::open(&path)?.jobs(stream, bytes, options)?)
            }
            (Content::Sqlite, None) => {
                return Err(Error::input(
                    &stream.name,
                    None,
                    "a database cannot be read from a pipe. Give its path",
                ));
            }
        })
    }
}
