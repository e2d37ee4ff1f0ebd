//! What does a sentence say? Its clauses, and the eventualities and pairs that they make.
//!
//! [`Clauses`] finds the predicates of a graph and their arguments. An eventuality is one such clause
//! with its modifiers, and a pair is two of them that a connective joins or that share a sentence.

mod clause;
mod discourse;
mod eventuality;
mod listing;
mod pattern;
mod sentence;

pub use clause::{Clauses, Triple};
pub use listing::{Extracted, Finding, extract};
use sentence::Extractor;

use crate::Result;
use crate::graph::{Batch, Eventuality, Occurrence, Pair};

/// Adds the eventualities and pairs of a batch's sentences, and finds which imported ones are asserted.
pub fn complete(batch: &mut Batch) -> Result<()> {
    if batch.replayed {
        return Ok(());
    }
    let mut clauses = Clauses::default();
    for nth in 0..batch.eventualities.len() {
        if batch.eventualities[nth].asserted {
            clauses.analyse(batch.graph(&batch.eventualities[nth].records));
            batch.eventualities[nth].asserted = clauses.is_asserted();
        }
    }
    each_sentence(batch, |batch, sentence, extractor| {
        for found in &extractor.current.all {
            let (first_record, occurrence) = (batch.records.len(), batch.occurrences.len());
            batch.records.extend_from_slice(extractor.current.records(found));
            batch.occurrences.push(Occurrence { sentence: sentence as i64, asserted: found.asserted });
            batch.eventualities.push(Eventuality {
                records: first_record..batch.records.len(),
                key: found.key,
                pattern: batch.lexicon.intern_pattern(found.pattern)?,
                imported: 0.0,
                asserted: false,
                occurrences: occurrence..occurrence + 1,
            });
        }
        let key = |end| extractor.end(end).1.key;
        let pair = |&(head, sense, tail)| Pair { head: key(head), tail: key(tail), sense, weight: 1.0 };
        batch.pairs.extend(extractor.pairs.iter().map(pair));
        Ok(())
    })
}

/// Extracts from each sentence of a batch in turn, and shows `visit` its number and what it gave.
fn each_sentence(
    batch: &mut Batch,
    mut visit: impl FnMut(&mut Batch, usize, &Extractor) -> Result<()>,
) -> Result<()> {
    let mut extractor = Extractor::default();
    if let Some(preceding) = batch.preceding.clone() {
        extractor.read(&mut batch.lexicon, &batch.records[preceding], false)?;
    }
    for nth in 0..batch.sentences.len() {
        let sentence = &batch.sentences[nth];
        let continues = sentence.begins_document.is_none();
        extractor.read(&mut batch.lexicon, &batch.records[sentence.records.clone()], continues)?;
        visit(batch, nth, &extractor)?;
    }
    Ok(())
}
