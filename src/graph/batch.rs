//! A bounded run of graphs on its way from a reader to the index.

use std::ops::Range;

use super::{Graph, Key, Lexicon, MAX_GRAPH_WORDS, PatternId, Sense, Token};

/// The most words that an eventuality may have: two must fit in one graph, as a pair.
pub const MAX_EVENTUALITY_WORDS: usize = MAX_GRAPH_WORDS / 2;

/// Consecutive graphs of one input, in UD v2 labels, with a lexicon of their own.
///
/// Readers guarantee that every head is in range, that a sentence has no cycle, and that no graph
/// is empty or past its limit.
#[derive(Default)]
pub struct Batch {
    /// What the ids in this batch mean. Entries that no graph uses are allowed, and not stored.
    pub lexicon: Lexicon,
    /// The records of all its graphs: see [`Structure`](super::Structure).
    pub records: Vec<Token>,
    /// The sentences, in order.
    pub sentences: Vec<Sentence>,
    /// The eventualities, in order. Those with equal keys are merged by the build.
    pub eventualities: Vec<Eventuality>,
    /// Where the eventualities were found.
    pub occurrences: Vec<Occurrence>,
    /// The pairs. Their ends may be in any batch.
    pub pairs: Vec<Pair>,
    /// The records of the sentence before the first, if that is in the same document: context for
    /// a connective, and no part of this batch.
    pub preceding: Option<Range<usize>>,
    /// Whether the graphs come from an index, so that nothing is left to extract from them.
    pub replayed: bool,
    /// Whether any of the eventualities came as such, so that its key and frequency must be stored.
    pub has_imports: bool,
}

impl Batch {
    /// The graph in a sentence's or an eventuality's records.
    #[inline]
    pub fn graph(&self, records: &Range<usize>) -> Graph<'_> {
        Graph::new(&self.lexicon, &self.records[records.clone()])
    }
}

/// A parsed sentence.
#[derive(Clone, Debug)]
pub struct Sentence {
    /// Its words in [`Batch::records`].
    pub records: Range<usize>,
    /// Its `sent_id`, which need not be unique.
    pub name: String,
    /// The name of the document that it begins. An input's first sentence always begins one.
    pub begins_document: Option<String>,
}

/// An eventuality, extracted from a sentence or imported.
#[derive(Clone, Debug)]
pub struct Eventuality {
    /// Its words and further edges in [`Batch::records`].
    pub records: Range<usize>,
    /// ASER's `_id`, or else [`Graph::content_key`].
    pub key: Key,
    /// Its pattern.
    pub pattern: PatternId,
    /// How often it occurs outside the sentences: 0 if it was extracted from them.
    pub imported: f64,
    /// Whether the imported occurrences are asserted.
    pub asserted: bool,
    /// Its occurrences in [`Batch::occurrences`]. Each adds 1 to its frequency.
    pub occurrences: Range<usize>,
}

/// A sentence in which an eventuality was found.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    /// The sentence's place in [`Batch::sentences`]; negative if it came in an earlier batch.
    pub sentence: i64,
    /// Whether the sentence asserts the eventuality, rather than denies, asks or supposes it.
    pub asserted: bool,
}

/// One sense between two eventualities. The weights of equal pairs add up.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// The first eventuality.
    pub head: Key,
    /// The second eventuality.
    pub tail: Key,
    /// How they relate.
    pub sense: Sense,
    /// How strongly; finite and above 0.
    pub weight: f32,
}
