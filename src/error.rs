use std::io;
use std::path::{Path, PathBuf};

/// The result of a library call.
pub type Result<T> = std::result::Result<T, Error>;

/// Everything that can stop a library call. Each message gives the place, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    /// An input file is not what it must be. Lines count from 1.
    #[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    Input { file: String, line: Option<u64>, cause: String },
    /// An index or a model is missing, damaged, too new, or in the way.
    #[error(transparent)]
    Index(#[from] index_format::Error),
    /// A search request is wrong. `excerpt` is its line with a caret under the column.
    #[error("request, line {line}, column {column}: {cause}\n{excerpt}")]
    Request { line: usize, column: usize, cause: String, excerpt: String },
    /// An option or a query that cannot be answered.
    #[error("{0}")]
    Invalid(String),
    /// Input past a stated limit.
    #[error("more than {limit} {what}, which is the limit")]
    Limit { what: &'static str, limit: u64 },
    /// The results could not be written.
    #[error("writing the results: {0}")]
    Output(#[from] io::Error),
    /// The [`Progress`](crate::Progress) asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For `map_err`: attaches the path to an I/O error.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self + '_ {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    /// A fault in an input file.
    pub fn input(file: impl ToString, line: impl Into<Option<u64>>, cause: impl ToString) -> Self {
        Self::Input { file: file.to_string(), line: line.into(), cause: cause.to_string() }
    }
}
