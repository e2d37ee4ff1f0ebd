//! Sentences and eventualities, and their postings.

use index_format::{Column, Folder, Import, Lists, Names, Postings, Source, Strings, parts};
use roaring::RoaringBitmap;

use super::Index;
use crate::graph::{GraphId, Key, LabelId, PatternId, Structure, Token, WordId, content_key};
use crate::{Kind, Result, Sense};

/// What is stored alike for sentences and for eventualities.
pub(super) struct Store {
    pub records: index_format::Graphs,
    pub by_word: Postings,
    by_label: Postings,
}

pub(super) struct Graphs {
    sentences: Store,
    sentence_names: Names,
    documents: Column<GraphId>,
    document_names: Strings,
    eventualities: Store,
    pattern_ids: Column<PatternId>,
    /// `None` if every eventuality was extracted from the sentences.
    imports: Option<(Column<Import>, Column<Key>)>,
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
            pattern_ids: folder.open(parts::EVENTUALITY_PATTERNS),
            imports: folder
                .has(parts::EVENTUALITY_IMPORTS)
                .then(|| (folder.open(parts::EVENTUALITY_IMPORTS), folder.open(parts::EVENTUALITY_KEYS))),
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

impl Index {
    /// One graph of any kind, unpacked into `buffer`.
    #[inline]
    pub fn structure<'b>(
        &self,
        kind: Kind,
        id: GraphId,
        buffer: &'b mut Vec<Token>,
    ) -> Result<Structure<'b>> {
        if kind == Kind::Pair {
            return self.join(self.pair(id)?, buffer);
        }
        Ok(self.graphs.store(kind).records.get(id.at(), buffer)?)
    }

    /// Calls `visit` with each of some graphs, such as those in a range of ids.
    #[inline]
    pub fn scan(
        &self,
        kind: Kind,
        ids: impl IntoIterator<Item = usize>,
        mut visit: impl FnMut(GraphId, Structure<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut buffer = Vec::new();
        for id in ids.into_iter().map(|id| GraphId(id as u32)) {
            visit(id, self.structure(kind, id, &mut buffer)?)?;
        }
        Ok(())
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
    pub fn sentence_name(&self, sentence: GraphId) -> Result<String> {
        Ok(self.graphs.sentence_names.get(sentence.at())?)
    }

    /// The first sentence of each document.
    pub fn documents(&self) -> &Column<GraphId> {
        &self.graphs.documents
    }

    /// The name of a sentence's document, and whether the sentence begins it.
    pub fn document_of(&self, sentence: GraphId) -> Result<(&str, bool)> {
        let document =
            self.graphs.documents.partition_point(|first| Result::Ok(first <= sentence))?.saturating_sub(1);
        Ok((self.graphs.document_names.get(document)?, self.graphs.documents.get(document)? == sentence))
    }

    /// The name of an eventuality's pattern.
    pub fn pattern(&self, eventuality: GraphId) -> Result<&str> {
        self.pattern_name(self.graphs.pattern_ids.get(eventuality.at())?)
    }

    /// A pattern's name.
    pub fn pattern_name(&self, pattern: PatternId) -> Result<&str> {
        Ok(self.graphs.patterns.get(pattern.at())?)
    }

    /// An eventuality's key; its id in output is this in hex.
    pub fn key(&self, eventuality: GraphId) -> Result<Key> {
        if let Some((_, keys)) = &self.graphs.imports {
            return Ok(keys.get(eventuality.at())?);
        }
        let mut buffer = Vec::new();
        let graph = self.structure(Kind::Eventuality, eventuality, &mut buffer)?;
        let words = self.words_of(graph.tokens())?;
        Ok(content_key(self.pattern(eventuality)?, words.into_iter(), graph, self.labels()?))
    }

    /// The eventuality with a key.
    pub fn eventuality_with_key(&self, key: Key) -> Result<Option<GraphId>> {
        let by_key = &self.graphs.by_key;
        let at = by_key.partition_point(|id| self.key(id).map(|other| other < key))?;
        if at == by_key.count()? {
            return Ok(None);
        }
        let id = by_key.get(at)?;
        Ok((self.key(id)? == key).then_some(id))
    }

    /// Where an eventuality occurs in the sentences, in order.
    #[inline]
    pub fn sources(&self, eventuality: GraphId) -> Result<&[Source]> {
        if self.count(Kind::Sentence) == 0 {
            return Ok(&[]);
        }
        Ok(self.graphs.sources.get(eventuality.at())?)
    }

    /// The sentences that hold both ends of a pair, in order.
    pub fn pair_sources(&self, pair: GraphId) -> Result<impl Iterator<Item = GraphId>> {
        let pair = self.pair(pair)?;
        let mut ends = [self.sources(pair.head)?, self.sources(pair.tail)?];
        ends.sort_by_key(|sources| sources.len());
        let in_both = move |sentence: &GraphId| {
            ends[1].binary_search_by_key(sentence, |source| source.sentence()).is_ok()
        };
        Ok(ends[0].iter().map(|source| source.sentence()).filter(in_both))
    }

    /// Whether any eventuality was read as such, rather than extracted from a sentence.
    pub fn has_imports(&self) -> bool {
        self.graphs.imports.is_some()
    }

    /// What an eventuality was imported with.
    #[inline]
    pub fn import(&self, eventuality: GraphId) -> Result<Import> {
        match &self.graphs.imports {
            Some((imports, _)) => Ok(imports.get(eventuality.at())?),
            None => Ok(Import::NONE),
        }
    }

    /// The part of an eventuality's frequency in which it is asserted.
    #[inline]
    pub fn asserted_frequency(&self, eventuality: GraphId) -> Result<f64> {
        let (import, sources) = (self.import(eventuality)?, self.sources(eventuality)?);
        let imported = if import.asserted == 1 { import.frequency } else { 0.0 };
        Ok(imported + sources.iter().filter(|source| source.is_asserted()).count() as f64)
    }
}
