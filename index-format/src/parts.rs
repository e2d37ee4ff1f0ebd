//! The parts that hold words and graphs. Those of GOD are in [`domains`](crate::domains).

use serde::{Deserialize, Serialize};

use crate::{
    Column, Dictionary, GraphId, Graphs, Import, Key, LexemeId, LexemeRecord, Lists, Names, PairRecord, Part,
    PatternId, Postings, Source, Strings, WordId,
};

/// Lower-cased lemmas, by [`WordId`].
pub const WORDS: Part<Dictionary> = Part::new("words");
/// F(t) by word: its occurrences in sentences, plus those in imported eventualities by frequency.
pub const WORD_FREQUENCIES: Part<Column<f64>> = Part::new("words.frequencies");
/// Lower-cased forms.
pub const SPELLINGS: Part<Dictionary> = Part::new("spellings");
/// By spelling: its commonest word.
pub const SPELLING_WORDS: Part<Column<WordId>> = Part::new("spellings.words");
/// By spelling: its lexemes, commonest first.
pub const SPELLING_LEXEMES: Part<Lists<LexemeId>> = Part::new("spellings.lexemes");
/// By [`LexemeId`]: word and tags.
pub const LEXEMES: Part<Column<LexemeRecord>> = Part::new("lexemes");
/// By lexeme: the form, then a tab and the lemma as written if that differs from the word.
pub const LEXEME_FORMS: Part<Strings> = Part::new("lexemes.forms");
/// XPOS, a tab, and features.
pub const TAGS: Part<Strings> = Part::new("lexemes.tags");
/// By [`LabelId`](crate::LabelId).
pub const LABELS: Part<Strings> = Part::new("labels");
/// By [`PatternId`].
pub const PATTERNS: Part<Strings> = Part::new("patterns");

/// By document: its first sentence.
pub const DOCUMENTS: Part<Column<GraphId>> = Part::new("documents");
/// By document: its name.
pub const DOCUMENT_NAMES: Part<Strings> = Part::new("documents.names");

/// By sentence: its [`Structure`](crate::Structure).
pub const SENTENCES: Part<Graphs> = Part::new("sentences");
/// By sentence: its `sent_id`.
pub const SENTENCE_NAMES: Part<Names> = Part::new("sentences.names");
/// By word: the sentences that hold it.
pub const SENTENCES_BY_WORD: Part<Postings> = Part::new("sentences.by-word");
/// By label: the sentences that hold it.
pub const SENTENCES_BY_LABEL: Part<Postings> = Part::new("sentences.by-label");

/// By eventuality: its [`Structure`](crate::Structure).
pub const EVENTUALITIES: Part<Graphs> = Part::new("eventualities");
/// By eventuality: its pattern.
pub const EVENTUALITY_PATTERNS: Part<Column<PatternId>> = Part::new("eventualities.patterns");
/// By eventuality: what it was imported with. Absent if all were extracted from the sentences.
pub const EVENTUALITY_IMPORTS: Part<Column<Import>> = Part::new("eventualities.imports");
/// By eventuality: its key. Absent if all were extracted, since their graphs then give their keys.
pub const EVENTUALITY_KEYS: Part<Column<Key>> = Part::new("eventualities.keys");
/// Every eventuality, in the order of their keys.
pub const EVENTUALITIES_BY_KEY: Part<Column<GraphId>> = Part::new("eventualities.by-key");
/// By eventuality: its occurrences, in order. An index without sentences has no lists here.
pub const EVENTUALITY_SOURCES: Part<Lists<Source>> = Part::new("eventualities.sources");
/// By word: the eventualities that hold it.
pub const EVENTUALITIES_BY_WORD: Part<Postings> = Part::new("eventualities.by-word");
/// By label: the eventualities that hold it.
pub const EVENTUALITIES_BY_LABEL: Part<Postings> = Part::new("eventualities.by-label");

/// The pairs, in order of head and then tail.
pub const PAIRS: Part<Column<PairRecord>> = Part::new("pairs");
/// By pair: the weight of each of its senses, or nothing if each is 1.
pub const PAIR_WEIGHTS: Part<Lists<f32>> = Part::new("pairs.weights");
/// By eventuality, and once more at the end: the number of pairs with an earlier head.
pub const PAIRS_BY_HEAD: Part<Column<u32>> = Part::new("pairs.by-head");
/// By eventuality: the pairs whose tail it is, in order.
pub const PAIRS_BY_TAIL: Part<Lists<GraphId>> = Part::new("pairs.by-tail");

/// How much an index holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Counts {
    pub documents: u64,
    pub sentences: u64,
    pub eventualities: u64,
    pub pairs: u64,
    /// Distinct lower-cased lemmas.
    pub words: u64,
    /// Running words of the sentences.
    pub tokens: u64,
}

/// A file that an index was built from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// Its path as it was given.
    pub name: String,
    /// What it was read as, such as `CoNLL-U (spaCy labels)`.
    pub kind: String,
    /// Its size as stored, compressed or not.
    pub bytes: u64,
    /// XXH3-64 of those bytes, as `xxhsum -H3` prints it.
    pub digest: String,
}

/// The manifest's description of an index.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Description {
    /// How much it holds.
    pub counts: Counts,
    /// Where that came from, in order.
    pub sources: Vec<SourceFile>,
    /// Eventualities rarer than this were left out.
    pub min_frequency: u64,
    /// The terms, the relation tables and the domain model.
    pub domains: crate::domains::Description,
}
