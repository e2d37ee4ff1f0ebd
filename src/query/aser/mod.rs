//! What ASER's own tools answer: an eventuality by its id or its words, partial matches, and neighbours.

mod exact;
mod partial;
mod related;

pub use exact::exact;
pub use partial::{Overlap, partial};
pub use related::{Related, RelatedOptions, related};
use serde::Serialize;

use super::find::Found;
use crate::graph::GraphId;
use crate::{Index, Kind, Progress, Result};

/// How to look an eventuality up.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct EventualityOptions {
    /// Rank all eventualities by the overlap of their words with these, pronouns aside
    #[arg(long)]
    pub partial: bool,
    /// The least overlap in a partial match, from 0 to 1
    #[arg(long, default_value_t = Self::default().threshold, requires = "partial", value_name = "JACCARD")]
    pub threshold: f64,
}

impl Default for EventualityOptions {
    fn default() -> Self {
        Self { partial: false, threshold: 0.3 }
    }
}

/// The records of the best `limit` eventualities that [`exact`] or [`partial`] finds.
///
/// ```no_run
/// use aserdex::query::aser::{EventualityOptions, eventuality};
///
/// let index = aserdex::Index::open("aser.idx")?;
/// let options = EventualityOptions { partial: true, ..EventualityOptions::default() };
/// for similar in eventuality(&index, "I eat a pizza", options, 10, &aserdex::Silent)? {
///     println!("{}", similar?.found.text);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn eventuality<'a>(
    index: &'a Index,
    text: &str,
    options: EventualityOptions,
    limit: usize,
    notes: &dyn Progress,
) -> Result<impl Iterator<Item = Result<Described<'a>>> + use<'a>> {
    let found: Vec<_> = if options.partial {
        let overlaps = partial(index, text, options.threshold, limit, notes)?;
        overlaps.into_iter().map(|overlap| (overlap.id, Some(overlap.similarity))).collect()
    } else {
        exact(index, text, notes)?.into_iter().take(limit).map(|id| (id, None)).collect()
    };
    Ok(found.into_iter().map(move |(id, similarity)| Described::new(index, id, similarity)))
}

/// An eventuality in a listing.
#[derive(Clone, Debug, Serialize)]
pub struct Described<'a> {
    /// Its id, words and frequency.
    #[serde(flatten)]
    pub found: Found<'a>,
    /// Its pattern.
    pub pattern: &'a str,
    /// The lemmas in the slots of that pattern.
    pub skeleton: Vec<&'a str>,
    /// Its edges: head, label and dependent, counted from 1.
    pub edges: Vec<(usize, &'a str, usize)>,
    /// In a partial match, its overlap with the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similarity: Option<f64>,
}

impl<'a> Described<'a> {
    /// The record of an eventuality.
    pub fn new(index: &'a Index, id: GraphId, similarity: Option<f64>) -> Result<Self> {
        let (found, labels) = (Found::new(index, Kind::Eventuality, id)?, index.labels()?);
        let mut buffer = Vec::new();
        let structure = index.structure(Kind::Eventuality, id, &mut buffer)?;
        let skeleton = structure.tokens().iter().zip(&found.words).filter(|(token, _)| token.is_skeleton());
        Ok(Self {
            pattern: index.pattern(id)?,
            skeleton: skeleton.map(|(_, &word)| word).collect(),
            edges: structure
                .edges()
                .map(|edge| (edge.head + 1, labels.text(edge.label), edge.dependent + 1))
                .collect(),
            found,
            similarity,
        })
    }
}

/// Typed text as tokens. A word that the index lacks loses its punctuation, and is cut before a clitic.
fn tokens<'a>(index: &Index, text: &'a str) -> Result<Vec<&'a str>> {
    const CLITICS: [&str; 7] = ["n't", "'s", "'m", "'re", "'ve", "'ll", "'d"];
    let mut tokens = Vec::new();
    // ASER's words may hold a no-break space.
    for typed in text.split_ascii_whitespace() {
        if index.resolve(typed)?.is_some() {
            tokens.push(typed);
            continue;
        }
        let word = typed.trim_end_matches(['.', ',', '!', '?', ';']);
        let stem = CLITICS
            .iter()
            .find_map(|clitic| word.strip_suffix(clitic).or(word.strip_suffix(&clitic.replace('\'', "’"))));
        let (stem, clitic) = word.split_at(stem.map_or(word.len(), str::len));
        tokens.extend([stem, clitic].into_iter().filter(|token| !token.is_empty()));
    }
    Ok(tokens)
}
