//! What ASER's own tools answer: an eventuality by its id or its words, partial matches, and neighbours.

mod exact;
mod partial;
mod related;

pub use exact::exact;
pub use partial::{Overlap, partial};
pub use related::{Related, RelatedOptions, related};
use serde::Serialize;

use super::find::Found;
use crate::graph::{GraphId, Structure};
use crate::{Index, Kind, Result};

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
        let structure = Structure::new(index.eventualities().get(id.at())?);
        let skeleton = structure.tokens().iter().zip(&found.words).filter(|(token, _)| token.is_skeleton());
        Ok(Self {
            pattern: index.pattern_name(index.eventuality(id)?.pattern)?,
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
