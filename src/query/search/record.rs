//! A match as text, under the field names of the output.

use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use super::{Key, Match, Search};
use crate::graph::GraphId;
use crate::{Kind, Result};

/// The fields of records, which no node may therefore be called.
pub(super) const FIELDS: [&str; 7] = ["sent_id", "id", "frequency", "lemmas", "tokens", "text", "count"];

/// Values under their names, which serialise as a map in this order.
#[derive(Clone, Debug)]
pub struct Named<'s, T>(pub SmallVec<[(&'s str, T); 4]>);

impl<T: Serialize> Serialize for Named<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A match in brief: a row of TSV.
#[derive(Clone, Debug, Serialize)]
pub struct Captures<'s> {
    /// The value of each key.
    #[serde(flatten)]
    pub values: Named<'s, Option<&'s str>>,
    /// The sentence; for an eventuality or a pair, the first that holds it, if any does.
    pub sent_id: Option<String>,
    /// The id of an eventuality or a pair.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The frequency of an eventuality, or the weight of a pair.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frequency: Option<f64>,
}

/// A match in full: a line of JSON.
#[derive(Clone, Debug, Serialize)]
pub struct MatchRecord<'s> {
    /// The keys, and where the match is.
    #[serde(flatten)]
    pub captures: Captures<'s>,
    /// The lower-cased lemma of each node.
    pub lemmas: Named<'s, &'s str>,
    /// The place of each node's word, from 1: in a sentence, its CoNLL-U id.
    pub tokens: Named<'s, u16>,
    /// The graph's words as written.
    pub text: String,
}

impl Search<'_> {
    /// The columns that [`captures`](Self::captures) fills.
    pub fn columns<'k>(&self, keys: &'k [Key]) -> Vec<&'k str> {
        let place = &FIELDS[..if self.kind == Kind::Sentence { 1 } else { 3 }];
        keys.iter().map(Key::name).chain(place.iter().copied()).collect()
    }

    /// The values of some keys in a match, and where it is.
    pub fn captures<'s>(&'s self, found: &Match, keys: &'s [Key]) -> Result<Captures<'s>> {
        let (index, kind, mut buffer) = (self.index, self.kind, Vec::new());
        let tokens = index.structure(kind, found.graph, &mut buffer)?.tokens();
        let value = |key: &'s Key| {
            let code = key.code(index, tokens[usize::from(found.positions[key.node])])?;
            Ok((key.name(), key.value(index, code)?))
        };
        let merged = kind != Kind::Sentence;
        Ok(Captures {
            values: Named(keys.iter().map(value).collect::<Result<_>>()?),
            sent_id: self.sentence(found.graph)?.map(|sentence| index.sentence_name(sentence)).transpose()?,
            id: merged.then(|| index.graph_name(kind, found.graph)).transpose()?,
            frequency: merged.then(|| index.frequency(kind, found.graph)).transpose()?,
        })
    }

    /// All of a match.
    pub fn record<'s>(&'s self, found: &Match, keys: &'s [Key]) -> Result<MatchRecord<'s>> {
        let (index, mut buffer) = (self.index, Vec::new());
        let tokens = index.structure(self.kind, found.graph, &mut buffer)?.tokens();
        let bound: SmallVec<[_; 8]> = found.positions.iter().map(|&at| tokens[usize::from(at)]).collect();
        Ok(MatchRecord {
            captures: self.captures(found, keys)?,
            lemmas: Named(self.request.names().zip(index.words_of(&bound)?).collect()),
            tokens: Named(self.request.names().zip(found.positions.iter().map(|at| at + 1)).collect()),
            text: index.text(self.kind, found.graph)?,
        })
    }

    fn sentence(&self, graph: GraphId) -> Result<Option<GraphId>> {
        Ok(match self.kind {
            Kind::Sentence => Some(graph),
            Kind::Eventuality => self.index.sources(graph)?.first().map(|source| source.sentence()),
            Kind::Pair => self.index.pair_sources(graph)?.next(),
        })
    }
}
