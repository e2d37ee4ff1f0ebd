//! What is in the user's files? Corpora as batches of UD v2 graphs, and seeds as tuples.

pub mod scheme;

use std::io::Read;
use std::path::PathBuf;

pub use scheme::Scheme;

use crate::graph::Batch;
use crate::index::SourceFile;
use crate::{Progress, Result};

/// Something to index.
pub enum Input {
    /// A file, a folder of files, or an index. `-` is standard input.
    Path(PathBuf),
    /// The bytes of a CoNLL-U or JSON Lines file, compressed or not.
    Stream {
        /// What messages call it.
        name: String,
        /// Its content.
        bytes: Box<dyn Read + Send>,
    },
}

/// How to read inputs.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The label scheme of every CoNLL-U input. By default each file shows its own.
    pub scheme: Option<Scheme>,
    /// Count and pass over broken sentences and rows, rather than stop at the first.
    pub skip_bad: bool,
}

/// Reads the inputs as batches: `prepare` runs on all threads, and `sink` gets its results in input order.
pub fn read<T: Send>(
    _inputs: Vec<Input>,
    _options: &ReadOptions,
    _progress: &dyn Progress,
    _prepare: impl Fn(Batch) -> Result<T> + Sync,
    _sink: impl FnMut(T) -> Result<()> + Send,
) -> Result<Vec<SourceFile>> {
    Ok(Vec::new())
}
