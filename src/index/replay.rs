//! Stored graphs as batches again: how an index is an input to a build.

use std::ops::Range;

use foldhash::HashMap;

use super::Index;
use crate::graph::{Batch, Edge, Eventuality, GraphId, LabelId, LexemeId, Occurrence, Pair, Sentence};
use crate::{Kind, Result};

/// Copies graphs from an index into a batch, translating their ids.
struct Copier<'a> {
    index: &'a Index,
    batch: Batch,
    lexemes: HashMap<LexemeId, LexemeId>,
}

impl Copier<'_> {
    fn label(&mut self, stored: LabelId) -> Result<LabelId> {
        self.batch.lexicon.labels.intern(self.index.labels()?.text(stored))
    }

    fn copy(&mut self, kind: Kind, id: GraphId) -> Result<Range<usize>> {
        let mut buffer = Vec::new();
        let (structure, start) = (self.index.structure(kind, id, &mut buffer)?, self.batch.records.len());
        for &(mut token) in structure.tokens() {
            token.label = self.label(token.label)?;
            token.lexeme = match self.lexemes.get(&token.lexeme) {
                Some(&lexeme) => lexeme,
                None => *self
                    .lexemes
                    .entry(token.lexeme)
                    .or_insert(self.batch.lexicon.intern(self.index.lexeme(token.lexeme)?)),
            };
            self.batch.records.push(token);
        }
        for edge in structure.extra_edges() {
            let label = self.label(edge.label)?;
            self.batch.records.push(Edge { label, ..edge }.to_record());
        }
        Ok(start..self.batch.records.len())
    }

    fn sentence(&mut self, id: GraphId) -> Result<()> {
        let index = self.index;
        let (document, begins) = index.document_of(id)?;
        let records = self.copy(Kind::Sentence, id)?;
        let name = index.sentence_name(id)?;
        self.batch.sentences.push(Sentence {
            records,
            name,
            begins_document: begins.then(|| document.to_owned()),
        });
        Ok(())
    }

    fn eventuality(&mut self, id: GraphId) -> Result<()> {
        let index = self.index;
        let import = index.import(id)?;
        let first = self.batch.occurrences.len();
        self.batch.occurrences.extend(index.sources(id)?.iter().map(|source| Occurrence {
            sentence: i64::from(source.sentence().0) - index.count(Kind::Sentence) as i64,
            asserted: source.is_asserted(),
        }));
        let eventuality = Eventuality {
            records: self.copy(Kind::Eventuality, id)?,
            key: index.key(id)?,
            pattern: self.batch.lexicon.intern_pattern(index.pattern(id)?)?,
            imported: import.frequency,
            asserted: import.asserted == 1,
            occurrences: first..self.batch.occurrences.len(),
        };
        self.batch.eventualities.push(eventuality);
        Ok(())
    }

    fn pair(&mut self, id: GraphId) -> Result<()> {
        let pair = self.index.pair(id)?;
        let (head, tail) = (self.index.key(pair.head)?, self.index.key(pair.tail)?);
        self.batch.pairs.extend(self.index.sense_weights(id)?.map(|(sense, weight)| Pair {
            head,
            tail,
            sense,
            weight,
        }));
        Ok(())
    }
}

impl Index {
    /// Some graphs of one kind, as a batch with a lexicon of its own.
    ///
    /// To replay an index, send all its sentences, then its eventualities, then its pairs: an
    /// eventuality counts its occurrences back from the last sentence.
    pub fn batch(&self, kind: Kind, ids: impl IntoIterator<Item = GraphId>) -> Result<Batch> {
        let mut copier = Copier {
            index: self,
            batch: Batch { replayed: true, has_imports: self.has_imports(), ..Batch::default() },
            lexemes: HashMap::default(),
        };
        for id in ids {
            match kind {
                Kind::Sentence => copier.sentence(id)?,
                Kind::Eventuality => copier.eventuality(id)?,
                Kind::Pair => copier.pair(id)?,
            }
        }
        Ok(copier.batch)
    }
}
