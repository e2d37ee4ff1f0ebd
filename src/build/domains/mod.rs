//! The last stage of a build: terms, relation tables and the domain model, from the stored graphs.

use index_format::FolderWriter;
use index_format::domains::Description;

use crate::graph::Lexicon;
use crate::{Index, Progress, Result};

/// How to make the domain model.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct DomainOptions {
    /// Leave out the domain model, which `domain`, `similarity` and `god` need
    #[arg(long)]
    pub no_domains: bool,
}

/// Writes the parts that GOD reads. `index` has every other part, and `lexicon` has its ids.
pub(super) fn write(
    _index: &Index,
    _lexicon: &Lexicon,
    _folder: &FolderWriter,
    _options: &DomainOptions,
    _memory: usize,
    _progress: &dyn Progress,
) -> Result<Description> {
    Ok(Description::default())
}
