//! What does an index hold? Typed, checked access to a stored generation.
//!
//! Opening reads the manifest and nothing else. Files are mapped on first use, so an open index
//! holds almost no memory of its own, and processes share its pages.

mod decode;
pub mod domains;
mod graphs;
mod intersect;
mod pairs;
mod replay;
mod verify;
mod words;

use std::path::Path;
use std::sync::OnceLock;

pub use decode::{DecodedEdge, DecodedGraph, DecodedWord, Evidence, SenseWeight};
pub use index_format::Import;
pub use index_format::parts::{Counts, Description, SourceFile};
use index_format::{Folder, Generation};
pub use verify::Verdict;
pub use words::Resolved;

use crate::graph::Labels;
use crate::{Kind, Result};

/// An open index. It never changes, even if a build replaces it on disk, and is `Send + Sync`.
pub struct Index {
    folder: Folder,
    description: Description,
    words: words::Words,
    graphs: graphs::Graphs,
    pairs: pairs::Pairs,
    domains: domains::Domains,
    labels: OnceLock<Labels>,
    /// Keeps builds from removing the files. Absent while a build reads back its own.
    _generation: Option<Generation<Description>>,
}

impl Index {
    /// Opens the index in a directory. The cost does not depend on its size.
    pub fn open(directory: impl AsRef<Path>) -> Result<Self> {
        let generation = Generation::<Description>::open(directory.as_ref())?;
        let index = Self::over(generation.folder.clone(), generation.description.clone());
        Ok(Self { _generation: Some(generation), ..index })
    }

    /// Reads whatever parts a folder has so far.
    pub(crate) fn over(folder: Folder, description: Description) -> Self {
        Self {
            words: words::Words::open(&folder),
            graphs: graphs::Graphs::open(&folder),
            pairs: pairs::Pairs::open(&folder),
            domains: domains::Domains::open(&folder),
            labels: OnceLock::new(),
            folder,
            description,
            _generation: None,
        }
    }

    /// The directory of the index, as an absolute path.
    pub fn path(&self) -> &Path {
        self.folder.path().parent().unwrap_or(self.folder.path())
    }

    /// The files of its generation.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Its counts, sources and options.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// The number of graphs of a kind.
    pub fn count(&self, kind: Kind) -> usize {
        let Counts { sentences, eventualities, pairs, .. } = self.description.counts;
        [sentences, eventualities, pairs][kind as usize] as usize
    }

    /// The first kind that it holds: sentences, else eventualities.
    pub fn default_kind(&self) -> Kind {
        Kind::ALL.into_iter().find(|&kind| self.count(kind) > 0).unwrap_or(Kind::Sentence)
    }

    /// Its dependency labels. The bare UD labels and the senses are always among them, used or not.
    pub fn labels(&self) -> Result<&Labels> {
        if let Some(labels) = self.labels.get() {
            return Ok(labels);
        }
        let mut labels = Labels::default();
        for label in self.folder.open(index_format::parts::LABELS).all()? {
            labels.intern(label)?;
        }
        Ok(self.labels.get_or_init(|| labels))
    }
}
