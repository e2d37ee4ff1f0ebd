//! What common sense does a corpus hold? TransOMCS: seeds in, ranked tuples out.
//!
//! [`learn`] finds the patterns by which graphs state the seeds, and trains a ranker. [`mine`]
//! applies a [`Model`] to an index.

mod clause;
mod concept;
mod english;
mod evaluate;
mod focus;
mod gate;
mod learn;
mod lookup;
mod matches;
mod mentions;
mod model;
pub mod neural;
mod phrase;
mod rank;
mod run;
mod seeds;
mod support;

pub use clause::MAX_MINED_WORDS;
pub use concept::MAX_CONCEPT_WORDS;
pub use evaluate::{Hits, Measures, Unrated, evaluate, sample};
pub use learn::{LearnOptions, Learnt, Save, learn};
pub use lookup::{OnLine, Relevant, TupleTable};
pub use model::{Model, Pattern, Subjects};
pub use run::{DEFAULT_MIN_SCORE, MineOptions, Top, Tuple, Tuples, mine};
pub use seeds::{MAX_RELATIONS, UnmatchedSeed};
pub use support::Support;

/// How patterns are chosen and tuples ranked.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Every pattern that several seeds share, and a ranker trained on the seeds
    #[default]
    Default,
    /// Steps 1 to 4 of the paper, ordered by support
    Paper,
}
