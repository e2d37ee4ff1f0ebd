//! From the paths that the user gave to the files to read.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;

use super::stream::Stream;
use super::{Input, Jobs, ReadOptions, conllu};
use crate::{Error, Progress, Result};

pub(super) enum Entry {
    File { path: PathBuf, bytes: Option<u64> },
    Stream { name: String, bytes: Box<dyn Read + Send> },
}

pub(super) fn list(inputs: Vec<Input>, _progress: &dyn Progress) -> Result<Vec<Entry>> {
    let entry = |input| match input {
        Input::Stream { name, bytes } => Ok(Entry::Stream { name, bytes }),
        Input::Path(path) if path.as_os_str() == "-" => {
            Ok(Entry::Stream { name: "standard input".into(), bytes: Box::new(std::io::stdin()) })
        }
        Input::Path(path) => {
            let metadata = fs::metadata(&path).map_err(Error::io(&path))?;
            Ok(Entry::File { path, bytes: metadata.is_file().then_some(metadata.len()) })
        }
    };
    inputs.into_iter().map(entry).collect()
}

pub(super) fn names(entries: &[Entry]) -> String {
    entries.first().map(Entry::name).unwrap_or_default()
}

impl Entry {
    fn name(&self) -> String {
        match self {
            Self::File { path, .. } => path.display().to_string(),
            Self::Stream { name, .. } => name.clone(),
        }
    }

    pub fn bytes(&self) -> Option<u64> {
        match self {
            Self::File { bytes, .. } => *bytes,
            Self::Stream { .. } => None,
        }
    }

    pub fn jobs(self, options: &ReadOptions) -> Result<Jobs> {
        let name = self.name();
        let bytes = match self {
            Self::File { path, .. } => Box::new(File::open(&path).map_err(Error::io(&path))?),
            Self::Stream { bytes, .. } => bytes,
        };
        let mut stream = Stream::open(name, bytes)?;
        let head = stream.peek(1 << 16)?;
        Ok(Box::new(conllu::Jobs::new(stream, &head, options)?))
    }
}

/// Opens a file, or for `-` standard input, and tells its stored size if that is known.
pub(super) fn open(path: &std::path::Path) -> Result<(Stream, Option<u64>)> {
    if path.as_os_str() == "-" {
        return Ok((Stream::open("standard input".into(), Box::new(std::io::stdin()))?, None));
    }
    let file = File::open(path).map_err(Error::io(path))?;
    let bytes = file.metadata().ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
    Ok((Stream::open(path.display().to_string(), Box::new(file))?, bytes))
}
