use std::io;
use std::path::{Path, PathBuf};

/// The result of reading or writing an index.
pub type Result<T> = std::result::Result<T, Error>;

/// What can go wrong with the files of an index. Each variant names its file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{}: {cause}. The file is damaged: restore it from a copy, or make it again", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{}: no such file, so there is no index here. `aserdex build` makes one", path.display())]
    NoIndex { path: PathBuf },
    #[error("{}: format version {found} is newer than this release reads ({supported}). Upgrade aserdex", path.display())]
    Newer { path: PathBuf, found: u64, supported: u64 },
    #[error("{}: it describes something else ({cause}). Were an index and a model mixed up?", path.display())]
    OtherKind { path: PathBuf, cause: String },
    #[error("{}: an index is already there. Pass --force to replace it", path.display())]
    Exists { path: PathBuf },
    #[error("{}: not part of an index, so nothing is written there. Choose a new or empty directory", path.display())]
    Occupied { path: PathBuf },
    #[error("{}: another build is writing this index. Wait for it, or choose another directory", path.display())]
    Busy { path: PathBuf },
}

impl Error {
    /// For `map_err`: attaches the path to an I/O error.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self + '_ {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    /// A file whose content is not what was written.
    #[cold]
    pub fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }
}
