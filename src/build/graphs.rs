//! Appends batches to the graph columns, in one lexicon.

use index_format::{
    ColumnWriter, FolderWriter, GraphsWriter, ListsWriter, MAX_GRAPHS, NamesWriter, Source, parts,
};

use super::eventualities::Eventualities;
use super::pairs::Pairs;
use crate::graph::{
    Batch, Edge, Graph, GraphId, LabelId, LexemeId, Lexicon, MAX_GRAPH_WORDS, PatternId, Token,
};
use crate::index::Counts;
use crate::{Error, Progress, Result};

const MAX_LEXEMES: usize = 1_000_000_000;

/// The id of the next graph of a kind that has `count` so far.
pub(super) fn next_id(count: u64) -> Result<GraphId> {
    if count >= MAX_GRAPHS {
        return Err(Error::Limit { what: "graphs of one kind", limit: MAX_GRAPHS });
    }
    Ok(GraphId(count as u32))
}

pub(super) struct GraphWriter<'f> {
    folder: &'f FolderWriter,
    lexicon: Lexicon,
    tokens: u64,
    sentences: GraphsWriter<'f>,
    sentence_names: NamesWriter<'f>,
    documents: ColumnWriter<'f, GraphId>,
    document_names: ListsWriter<'f, u8>,
    eventuality_graphs: GraphsWriter<'f>,
    patterns: ColumnWriter<'f, PatternId>,
    eventualities: Eventualities,
    pairs: Pairs,
}

impl<'f> GraphWriter<'f> {
    pub fn new(folder: &'f FolderWriter, memory: usize) -> Result<Self> {
        Ok(Self {
            folder,
            lexicon: Lexicon::default(),
            tokens: 0,
            sentences: folder.graphs(parts::SENTENCES)?,
            sentence_names: folder.names(parts::SENTENCE_NAMES)?,
            documents: folder.column(parts::DOCUMENTS)?,
            document_names: folder.strings(parts::DOCUMENT_NAMES)?,
            eventuality_graphs: folder.graphs(parts::EVENTUALITIES)?,
            patterns: folder.column(parts::EVENTUALITY_PATTERNS)?,
            eventualities: Eventualities::new(folder.path(), memory / 2)?,
            pairs: Pairs::new(folder.path(), memory / 6)?,
        })
    }

    pub fn add(&mut self, batch: Batch) -> Result<()> {
        if self.lexicon.lexemes().len() + batch.lexicon.lexemes().len() > MAX_LEXEMES {
            return Err(Error::Limit { what: "distinct tagged forms", limit: MAX_LEXEMES as u64 });
        }
        let mut translation = Translation::new(&batch.lexicon);
        let first_sentence = self.sentences.count() as i64;
        for sentence in &batch.sentences {
            let id = next_id(self.sentences.count())?;
            if let Some(document) = &sentence.begins_document {
                self.documents.push(id)?;
                self.document_names.push(document.as_bytes())?;
            }
            self.sentences.push(translation.apply(batch.graph(&sentence.records), &mut self.lexicon)?)?;
            self.sentence_names.push(&sentence.name)?;
            self.tokens += sentence.records.len() as u64;
        }
        self.eventualities.has_imports |= batch.has_imports;
        for group in batch.eventualities.chunks(256) {
            self.eventualities.warm(group.iter().map(|eventuality| &eventuality.key));
            for eventuality in group {
                let id = match self.eventualities.find(&eventuality.key) {
                    Some(id) => id,
                    None => {
                        self.eventuality_graphs
                            .push(translation.apply(batch.graph(&eventuality.records), &mut self.lexicon)?)?;
                        self.patterns.push(translation.pattern(
                            eventuality.pattern,
                            &batch.lexicon,
                            &mut self.lexicon,
                        )?)?;
                        self.eventualities.insert(eventuality.key)?
                    }
                };
                self.eventualities.add_imported(id, eventuality.imported, eventuality.asserted);
                for occurrence in &batch.occurrences[eventuality.occurrences.clone()] {
                    let sentence = GraphId((first_sentence + occurrence.sentence) as u32);
                    self.eventualities.add_source(id, Source::new(sentence, occurrence.asserted))?;
                }
            }
        }
        self.pairs.add(&batch.pairs, &self.eventualities)
    }

    /// Finishes every graph column. The count of words is left to the caller.
    pub fn finish(mut self, progress: &dyn Progress) -> Result<(Lexicon, Counts)> {
        let folder = self.folder;
        let (documents, sentences, eventualities) =
            (self.documents.count(), self.sentences.count(), self.eventuality_graphs.count());
        self.sentences.finish()?;
        self.sentence_names.finish()?;
        self.documents.finish()?;
        self.document_names.finish()?;
        self.eventuality_graphs.finish()?;
        self.patterns.finish()?;
        self.pairs.resolve_early(&self.eventualities, progress)?;
        let (pairs, written) = rayon::join(
            || self.pairs.write(folder, eventualities, progress),
            || self.eventualities.write(folder, sentences > 0, progress),
        );
        written?;
        Ok((
            self.lexicon,
            Counts { documents, sentences, eventualities, pairs: pairs?, words: 0, tokens: self.tokens },
        ))
    }
}

/// From a batch's ids to the index's. Only what a stored graph uses enters the index's lexicon.
struct Translation {
    lexemes: Vec<Option<LexemeId>>,
    labels: Vec<Option<LabelId>>,
    patterns: Vec<Option<PatternId>>,
    records: Vec<Token>,
}

impl Translation {
    fn new(from: &Lexicon) -> Self {
        Self {
            lexemes: vec![None; from.lexemes().len()],
            labels: vec![None; from.labels.iter().len()],
            patterns: vec![None; from.patterns().len()],
            records: Vec::new(),
        }
    }

    #[inline]
    fn label(&mut self, label: LabelId, from: &Lexicon, to: &mut Lexicon) -> Result<LabelId> {
        Ok(match &mut self.labels[label.at()] {
            Some(known) => *known,
            none => *none.insert(to.labels.intern(from.labels.text(label))?),
        })
    }

    #[inline]
    fn pattern(&mut self, pattern: PatternId, from: &Lexicon, to: &mut Lexicon) -> Result<PatternId> {
        Ok(match &mut self.patterns[pattern.at()] {
            Some(known) => *known,
            none => *none.insert(to.intern_pattern(from.pattern(pattern))?),
        })
    }

    fn apply(&mut self, graph: Graph<'_>, to: &mut Lexicon) -> Result<&[Token]> {
        if graph.structure.records().len() > MAX_GRAPH_WORDS {
            return Err(Error::Limit {
                what: "words and further edges in a graph",
                limit: MAX_GRAPH_WORDS as u64,
            });
        }
        self.records.clear();
        for &(mut token) in graph.tokens() {
            token.lexeme =
                *self.lexemes[token.lexeme.at()].get_or_insert_with(|| to.adopt(graph.lexicon, token.lexeme));
            token.label = self.label(token.label, graph.lexicon, to)?;
            self.records.push(token);
        }
        for edge in graph.structure.extra_edges() {
            let label = self.label(edge.label, graph.lexicon, to)?;
            self.records.push(Edge { label, ..edge }.to_record());
        }
        Ok(&self.records)
    }
}
