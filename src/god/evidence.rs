//! The graphs behind a count, found again through the postings of its words.

use crate::build::domains::spans::Spans;
use crate::build::domains::statements::{Mention, Statements};
use crate::graph::{Graph, GraphId, WordId};
use crate::index::Evidence;
use crate::index::domains::{TermId, VerbId};
use crate::{Index, Kind, Result};

/// Graphs that are read at a time.
const CHUNK: usize = 32;
/// The search ends once it has this many graphs to choose from for each that is wanted.
const CHOICE: usize = 8;

/// A triple, or a pair if one side is None.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub subject: Option<TermId>,
    pub verb: VerbId,
    pub object: Option<TermId>,
}

/// Up to `most` graphs that were counted for a triple: the clearest first, and then the shortest.
pub(super) fn evidence(index: &Index, wanted: Wanted, most: usize) -> Result<Vec<Evidence>> {
    if most == 0 {
        return Ok(Vec::new());
    }
    let verb = index.verb_text(wanted.verb)?;
    let terms = [wanted.subject, wanted.object].into_iter().flatten();
    let mut words = terms.map(|term| index.term_head(term)).collect::<Result<Vec<WordId>>>()?;
    // The `be` of a passive need not be in the text.
    if !verb.starts_with("be ") {
        words.extend(
            index
                .word(verb)?
                .map_or_else(|| index.word(verb.split(' ').next().unwrap_or(verb)), |word| Ok(Some(word)))?,
        );
    }

    let (mut statements, mut found) = (Statements::default(), Vec::new());
    for kind in [Kind::Sentence, Kind::Eventuality] {
        for chunk in index.with_words(kind, &words)?.chunks(CHUNK) {
            if found.len() / CHOICE >= most {
                break;
            }
            let ids = counted(index, kind, chunk)?;
            let batch = index.batch(kind, ids.iter().copied())?;
            let sentences = batch.sentences.iter().map(|sentence| &sentence.records);
            for (&id, records) in
                ids.iter().zip(sentences.chain(batch.eventualities.iter().map(|found| &found.records)))
            {
                let clarity = best_clarity(index, &mut statements, batch.graph(records), wanted, verb)?;
                found.extend(clarity.map(|clarity| (clarity, records.len(), kind, id)));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    found.into_iter().take(most).map(|(.., kind, id)| index.evidence(kind, id)).collect()
}

/// An eventuality counts only as far as it was imported; else its sentences do.
fn counted(index: &Index, kind: Kind, ids: &[GraphId]) -> Result<Vec<GraphId>> {
    let mut counted = Vec::new();
    for &id in ids {
        if kind == Kind::Sentence
            || index.import(id).map(|import| import.asserted == 1 && import.frequency > 0.0)?
        {
            counted.push(id);
        }
    }
    Ok(counted)
}

/// None if the graph does not state what is wanted.
fn best_clarity(
    index: &Index,
    statements: &mut Statements,
    graph: Graph<'_>,
    wanted: Wanted,
    verb: &str,
) -> Result<Option<f32>> {
    let (mut best, mut failure) = (None, None);
    let mut kept =
        |found: Result<Option<TermId>>| found.unwrap_or_else(|error| failure.replace(error).and(None));
    let term = |spans: &mut Spans, at| {
        spans.longest(graph, at, |text| kept(index.phrase(text))).unwrap_or_else(|| {
            (
                at..at + 1,
                kept(index.word(graph.word(at)).map(|word| word.map(TermId::from))).unwrap_or_default(),
            )
        })
    };
    statements.each(graph, term, |statement| {
        let fills = |wanted: Option<TermId>, found: &Option<Mention>| {
            wanted.is_none() || wanted == found.as_ref().map(|found| found.term)
        };
        if statement.verb == verb
            && fills(wanted.subject, &statement.subject)
            && fills(wanted.object, &statement.object)
        {
            best = Some(statement.clarity.max(best.unwrap_or(0.0)));
        }
    });
    failure.map_or(Ok(best), Err)
}
