//! The paper's ranker: BERT with graph attention, as a second stage after the fast ranker.
//!
//! [`LearnOptions::ranker`](super::LearnOptions::ranker) trains it, and [`mine`](super::mine) applies
//! it. Without the cargo feature `neural` only its options are here.

#[cfg(not(feature = "neural"))]
mod absent;
#[cfg(feature = "neural")]
mod analogy;
#[cfg(feature = "neural")]
mod blend;
#[cfg(feature = "neural")]
mod classifier;
#[cfg(feature = "neural")]
mod encoder;
#[cfg(feature = "neural")]
mod examples;
#[cfg(feature = "neural")]
mod groups;
#[cfg(feature = "neural")]
mod learn;
#[cfg(feature = "neural")]
mod rerank;
#[cfg(feature = "neural")]
mod stored;
#[cfg(feature = "neural")]
mod support;
#[cfg(feature = "neural")]
mod train;

use std::num::{NonZeroU16, NonZeroUsize};

#[cfg(not(feature = "neural"))]
pub(super) use absent::{Learner, Reranker};
#[cfg(feature = "neural")]
pub use {
    encoder::Encoder,
    rerank::{ReadGraph, Reading, readings},
};
#[cfg(feature = "neural")]
pub(super) use {learn::Learner, rerank::Reranker};

/// The ranker's files, within a model's tables.
const FOLDER: &str = "neural";

/// Which rankers a model has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Ranker {
    /// The method's own ranker
    #[default]
    Fast,
    /// That, and then BERT with graph attention
    Neural,
}

/// How to train the neural ranker.
#[derive(Clone, Debug, PartialEq, clap::Args)]
#[command(next_help_heading = "Neural ranker")]
pub struct NeuralOptions {
    /// A BERT model: its name on Hugging Face, or a folder
    #[arg(long, default_value_t = Self::default().encoder, value_name = "NAME")]
    pub encoder: String,
    /// Train the encoder too, which takes many times longer
    #[arg(long)]
    pub fine_tune: bool,
    /// Leave out graph attention: the paper's baseline
    #[arg(long)]
    pub no_graph_attention: bool,
    /// Read up to N graphs for a tuple
    #[arg(long, default_value_t = Self::default().graphs, value_name = "N")]
    pub graphs: NonZeroU16,
    /// Without --labels, train on the first N tuples. `mine` reranks as many
    #[arg(long, default_value_t = Self::default().candidates, value_name = "N")]
    pub candidates: NonZeroUsize,
    /// Passes over the examples [default: 3 to 100, more for fewer examples; 3 with --fine-tune]
    #[arg(long, value_name = "N")]
    pub epochs: Option<NonZeroU16>,
    /// The classifier's; the encoder's is a tenth of it
    #[arg(long, default_value_t = Self::default().learning_rate, value_name = "RATE")]
    pub learning_rate: f64,
    /// Decides the first weights, the held-out tuples and the order of training
    #[arg(long, default_value_t, value_name = "N")]
    pub random_seed: u64,
}

impl Default for NeuralOptions {
    fn default() -> Self {
        Self {
            encoder: "sentence-transformers/all-MiniLM-L6-v2".into(),
            fine_tune: false,
            no_graph_attention: false,
            graphs: const { NonZeroU16::new(3).unwrap() },
            candidates: const { NonZeroUsize::new(20_000).unwrap() },
            epochs: None,
            learning_rate: 3e-4,
            random_seed: 0,
        }
    }
}

/// Whether a model's tables hold a neural ranker.
fn is_in(tables: &index_format::Folder) -> bool {
    tables.files().keys().any(|name| std::path::Path::new(name).starts_with(FOLDER))
}
