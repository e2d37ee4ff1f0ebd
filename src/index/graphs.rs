//! Sentences and eventualities, and their postings.

use std::ops::Range;

use index_format::{Column, EventualityRecord, Folder, Lists, Postings, Source, Strings, parts};
use roaring::RoaringBitmap;

use super::Index;
use crate::graph::{GraphId, Key, LabelId, PatternId, Structure, Token, WordId};
use crate::{Kind, Result, Sense};

/// What is stored alike for sentences and for eventualities.
pub(super) struct Store {
    records: Lists<Token>,
    pub by_word: Postings,
    by_label: Postings,
}

pub(super) struct Graphs {
    sentences: Store,
    sentence_names: Strings,
    documents: Column<GraphId>,
    document_names: Strings,
    eventualities: Store,
    records: Column<EventualityRecord>,
    keys: Column<Key>,
    by_key: Column<GraphId>,
    sources: Lists<Source>,
    patterns: Strings,
}

impl Graphs {
    pub fn open(folder: &Folder) -> Self {
        let store = |records, by_word, by_label| Store {
            records: folder.open(records),
            by_word: folder.open(by_word),
            by_label: folder.open(by_label),
        };
        Self {
            sentences: store(parts::SENTENCES, parts::SENTENCES_BY_WORD, parts::SENTENCES_BY_LABEL),
            sentence_names: folder.open(parts::SENTENCE_NAMES),
            documents: folder.open(parts::DOCUMENTS),
            document_names: folder.open(parts::DOCUMENT_NAMES),
            eventualities: store(
                parts::EVENTUALITIES,
                parts::EVENTUALITIES_BY_WORD,
                parts::EVENTUALITIES_BY_LABEL,
            ),
            records: folder.open(parts::EVENTUALITY_RECORDS),
            keys: folder.open(parts::EVENTUALITY_KEYS),
            by_key: folder.open(parts::EVENTUALITIES_BY_KEY),
            sources: folder.open(parts::EVENTUALITY_SOURCES),
            patterns: folder.open(parts::PATTERNS),
        }
    }

    /// Pairs have no store of their own: they are read through that of their ends.
    pub fn store(&self, kind: Kind) -> &Store {
        if kind == Kind::Sentence { &self.sentences } else { &self.eventualities }
    }
}

/// Cuts `0..count` into ranges of `size`. Fixed cuts keep parallel results the same at any thread count.
pub fn chunks(count: usize, size: usize) -> Vec<Range<usize>> {
    (0..count).step_by(size).map(|start| start..count.min(start + size)).collect()
}

impl Index {
    /// The stored sentences, by [`GraphId`]; [`Structure::new`] reads each.
    pub fn sentences(&self) -> &Lists<Token> {
        &self.graphs.sentences.records
    }

    /// The stored eventualities, by [`GraphId`]; [`Structure::new`] reads each.
    pub fn eventualities(&self) -> &Lists<Token> {
        &self.graphs.eventualities.records
    }

    /// One graph of any kind. A pair is put together in `buffer`; the others are read in place.
    #[inline]
    pub fn structure<'a>(
        &'a self,
        kind: Kind,
        id: GraphId,
        buffer: &'a mut Vec<Token>,
    ) -> Result<Structure<'a>> {
        if kind == Kind::Pair {
            return self.join(self.pair(id)?, buffer);
        }
        Ok(Structure::new(self.graphs.store(kind).records.get(id.at())?))
    }

    /// Calls `visit` with each graph in a range of ids.
    #[inline]
    pub fn scan(
        &self,
        kind: Kind,
        ids: Range<usize>,
        mut visit: impl FnMut(GraphId, Structure<'_>) -> Result<()>,
    ) -> Result<()> {
        let numbered = (ids.start as u32..).map(GraphId);
        if kind == Kind::Pair {
            let mut buffer = Vec::new();
            return numbered
                .zip(self.pairs().slice(ids)?)
                .try_for_each(|(id, &pair)| visit(id, self.join(pair, &mut buffer)?));
        }
        numbered
            .zip(self.graphs.store(kind).records.range(ids)?)
            .try_for_each(|(id, records)| visit(id, Structure::new(records)))
    }

    /// The graphs that hold a word.
    pub fn with_word(&self, kind: Kind, word: WordId) -> Result<RoaringBitmap> {
        self.of_kind(kind, self.graphs.store(kind).by_word.bitmap(word.at())?)
    }

    /// The graphs that hold a label. For pairs, that may be a sense.
    pub fn with_label(&self, kind: Kind, label: LabelId) -> Result<RoaringBitmap> {
        match (kind, Sense::of_label(label)) {
            (Kind::Pair, Some(sense)) => self.pairs_with_senses(sense.bit()),
            _ => self.of_kind(kind, self.graphs.store(kind).by_label.bitmap(label.at())?),
        }
    }

    fn of_kind(&self, kind: Kind, stored: RoaringBitmap) -> Result<RoaringBitmap> {
        if kind == Kind::Pair { self.pairs_touching(&stored) } else { Ok(stored) }
    }

    /// How many sentences or eventualities hold a word; for pairs, how many eventualities.
    pub fn word_spread(&self, kind: Kind, word: WordId) -> Result<u64> {
        Ok(self.graphs.store(kind).by_word.get(word.at())?.cardinality())
    }

    /// How many sentences or eventualities hold a label; for pairs, how many eventualities.
    pub fn label_spread(&self, kind: Kind, label: LabelId) -> Result<u64> {
        Ok(self.graphs.store(kind).by_label.get(label.at())?.cardinality())
    }

    /// A sentence's `sent_id`.
    pub fn sentence_name(&self, sentence: GraphId) -> Result<&str> {
        Ok(self.graphs.sentence_names.get(sentence.at())?)
    }

    /// The first sentence of each document.
    pub fn documents(&self) -> &Column<GraphId> {
        &self.graphs.documents
    }

    /// The name of a sentence's document, and whether the sentence begins it.
    pub fn document_of(&self, sentence: GraphId) -> Result<(&str, bool)> {
        let document =
            self.graphs.documents.partition_point(|first| Ok(first <= sentence))?.saturating_sub(1);
        Ok((self.graphs.document_names.get(document)?, self.graphs.documents.get(document)? == sentence))
    }

    /// An eventuality's frequency and pattern.
    #[inline]
    pub fn eventuality(&self, id: GraphId) -> Result<EventualityRecord> {
        Ok(self.graphs.records.get(id.at())?)
    }

    /// A pattern's name.
    pub fn pattern_name(&self, pattern: PatternId) -> Result<&str> {
        Ok(self.graphs.patterns.get(pattern.at())?)
    }

    /// An eventuality's key; its id in output is this in hex.
    pub fn key(&self, eventuality: GraphId) -> Result<Key> {
        Ok(self.graphs.keys.get(eventuality.at())?)
    }

    /// The eventuality with a key.
    pub fn eventuality_with_key(&self, key: Key) -> Result<Option<GraphId>> {
        let Graphs { keys, by_key, .. } = &self.graphs;
        let at = by_key.partition_point(|id| Ok(keys.get(id.at())? < key))?;
        if at == by_key.count()? {
            return Ok(None);
        }
        let id = by_key.get(at)?;
        Ok((keys.get(id.at())? == key).then_some(id))
    }

    /// Where an eventuality occurs in the sentences, in order.
    #[inline]
    pub fn sources(&self, eventuality: GraphId) -> Result<&[Source]> {
        if self.count(Kind::Sentence) == 0 {
            return Ok(&[]);
        }
        Ok(self.graphs.sources.get(eventuality.at())?)
    }

    /// The part of an eventuality's frequency that it was imported with.
    #[inline]
    pub fn imported_frequency(&self, eventuality: GraphId) -> Result<f64> {
        Ok(self.eventuality(eventuality)?.frequency - self.sources(eventuality)?.len() as f64)
    }

    /// The part of an eventuality's frequency in which it is asserted.
    #[inline]
    pub fn asserted_frequency(&self, eventuality: GraphId) -> Result<f64> {
        let (record, sources) = (self.eventuality(eventuality)?, self.sources(eventuality)?);
        let imported = if record.asserted == 1 { record.frequency - sources.len() as f64 } else { 0.0 };
        Ok(imported + sources.iter().filter(|source| source.is_asserted()).count() as f64)
    }
}
