//! The last stage of a build: terms, relation tables and the domain model, from the stored graphs.

mod clarity;
mod contexts;
mod corpus;
mod model;
mod phrases;
pub(crate) mod spans;
pub(crate) mod statements;
mod tables;
mod text;

use clap::value_parser;
use corpus::Corpus;
use index_format::FolderWriter;
use index_format::domains::Description;

use crate::graph::Lexicon;
pub use crate::lsa::Weighting;
use crate::{Error, Index, Progress, Result};

/// What a term's company is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Contexts {
    /// The content words near it
    Words,
    /// Runs of sentences within a document
    Passages,
    /// Whole documents, as in classic LSA
    Documents,
}

/// How to make the terms and the domain model. What is left unset is scaled to the corpus.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Domain model")]
pub struct DomainOptions {
    /// Leave out the domain model, which `domain`, `similarity` and `god` need
    #[arg(long, conflicts_with_all = ["contexts", "window", "weighting", "dimensions", "max_terms", "sample"])]
    pub no_domains: bool,
    /// What a term's company is counted in [default: passages in a small corpus, else words]
    #[arg(long, value_enum)]
    pub contexts: Option<Contexts>,
    /// Content words to each side [default: 10], or sentences in a passage [default: 12]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_WINDOW.into()))]
    pub window: Option<u32>,
    /// How counts become weights [default: tf-idf in a small corpus, else ppmi]
    #[arg(long, value_enum)]
    pub weighting: Option<Weighting>,
    /// Length of a term's vector [default: grows with the corpus, up to 368]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_DIMENSIONS.into()))]
    pub dimensions: Option<u32>,
    /// Terms occur more often than this [default: 5]
    #[arg(long, value_name = "N")]
    pub term_cutoff: Option<u32>,
    /// Give vectors to the N commonest terms only [default: 150000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub max_terms: Option<u32>,
    /// Fit the model on a sample of about N running words of a larger corpus [default: 50000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_SAMPLE.into()))]
    pub sample: Option<u32>,
}

const MAX_WINDOW: u32 = 1000;
const MAX_DIMENSIONS: u32 = 2000;
/// Positions in the sample are u32, and it has a break or a multiword term beside some words.
const MAX_SAMPLE: u32 = 1_000_000_000;

impl DomainOptions {
    /// The same limits as the command line's, for callers of the library.
    fn check(&self) -> Result<()> {
        let limits = [
            ("window", self.window, MAX_WINDOW),
            ("dimensions", self.dimensions, MAX_DIMENSIONS),
            ("max_terms", self.max_terms, u32::MAX),
            ("sample", self.sample, MAX_SAMPLE),
        ];
        match limits
            .into_iter()
            .find(|&(_, value, most)| value.is_some_and(|value| value == 0 || value > most))
        {
            Some((name, _, most)) => Err(Error::Invalid(format!("`{name}` must be from 1 to {most}"))),
            None => Ok(()),
        }
    }
}

/// Writes the parts that GOD reads. `index` has every other part, and `lexicon` has its ids.
pub(super) fn write(
    index: &Index,
    lexicon: &Lexicon,
    folder: &FolderWriter,
    options: &DomainOptions,
    memory: usize,
    progress: &dyn Progress,
) -> Result<Description> {
    options.check()?;
    let corpus = Corpus::new(index, lexicon, folder, memory, progress)?;
    let term_cutoff = options.term_cutoff.unwrap_or(5);
    let phrases = phrases::write(&corpus, term_cutoff)?;
    let tables = tables::write(&corpus, &phrases)?;
    let model =
        (!options.no_domains).then(|| model::write(&corpus, &phrases, options, term_cutoff)).transpose()?;
    Ok(Description {
        term_cutoff,
        running_words: corpus.running_words,
        phrases: phrases.count() as u64,
        model,
        ..tables
    })
}
