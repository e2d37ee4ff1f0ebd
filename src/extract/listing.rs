//! The eventualities and pairs of parsed text as records, without an index.

use serde::Serialize;

use super::each_sentence;
use super::sentence::{Eventualities, Found};
use crate::graph::{Batch, Graph, Kind, Sense};
use crate::read::{self, Input, ReadOptions};
use crate::{Progress, Result};

/// An eventuality or a pair, and the sentence that gave it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Extracted {
    /// Eventuality or pair.
    pub kind: Kind,
    /// The sentence; of a pair that spans two, the second.
    pub sent_id: String,
    /// What was found.
    #[serde(flatten)]
    pub finding: Finding,
}

/// What a sentence gives.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Finding {
    /// One clause.
    Eventuality {
        /// One of ASER's 18 patterns.
        pattern: &'static str,
        /// Its lower-cased lemmas, in sentence order.
        words: Vec<String>,
        /// Their CoNLL-U ids.
        tokens: Vec<usize>,
        /// The lemmas that fill the pattern's slots.
        skeleton: Vec<String>,
        /// Each edge as head, label and dependent. Words count from 0 within `words`.
        edges: Vec<(usize, String, usize)>,
        /// Whether the sentence asserts it, rather than denies, asks or supposes it.
        asserted: bool,
    },
    /// Two clauses.
    Pair {
        /// How the tail relates to the head.
        sense: Sense,
        /// The words of the first eventuality.
        head: Vec<String>,
        /// The words of the second.
        tail: Vec<String>,
    },
}

/// Gives `sink` the eventualities and then the pairs of each sentence of the inputs, in order.
///
/// ```no_run
/// use aserdex::read::{Input, ReadOptions};
///
/// let inputs = vec![Input::Path("corpus.conllu".into())];
/// aserdex::extract::extract(inputs, &ReadOptions::default(), &aserdex::Silent, |record| {
///     println!("{}: {:?}", record.sent_id, record.finding);
///     Ok(())
/// })?;
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn extract(
    inputs: Vec<Input>,
    options: &ReadOptions,
    progress: &dyn Progress,
    mut sink: impl FnMut(Extracted) -> Result<()> + Send,
) -> Result<()> {
    let mut sentences = 0;
    let prepare = |mut batch: Batch| Ok((batch.sentences.len(), records(&mut batch)?));
    read::read(inputs, options, progress, prepare, |(count, records)| {
        sentences += count;
        records.into_iter().try_for_each(&mut sink)
    })?;
    if sentences == 0 {
        progress.note("the input holds no parsed sentence. `aserdex export` lists stored eventualities");
    }
    Ok(())
}

fn records(batch: &mut Batch) -> Result<Vec<Extracted>> {
    let mut records = Vec::new();
    each_sentence(batch, |batch, sentence, extractor| {
        let lexicon = &batch.lexicon;
        let words = |(sentence, found): (&Eventualities, &Found), only_skeleton: bool| {
            let tokens = Graph::new(lexicon, sentence.records(found)).tokens().iter();
            let shown = tokens.filter(|token| !only_skeleton || token.is_skeleton());
            shown.map(|token| lexicon.word(token.lexeme).to_owned()).collect()
        };
        let mut push = |kind, finding| {
            records.push(Extracted { kind, sent_id: batch.sentences[sentence].name.clone(), finding });
        };
        let current = &extractor.current;
        for found in &current.all {
            let edges = Graph::new(lexicon, current.records(found)).structure.edges();
            let finding = Finding::Eventuality {
                pattern: found.pattern,
                words: words((current, found), false),
                tokens: current.positions(found).iter().map(|&at| usize::from(at) + 1).collect(),
                skeleton: words((current, found), true),
                edges: edges
                    .map(|edge| (edge.head, lexicon.labels.text(edge.label).to_owned(), edge.dependent))
                    .collect(),
                asserted: found.asserted,
            };
            push(Kind::Eventuality, finding);
        }
        for &(head, sense, tail) in &extractor.pairs {
            let [head, tail] = [head, tail].map(|end| words(extractor.end(end), false));
            push(Kind::Pair, Finding::Pair { sense, head, tail });
        }
        Ok(())
    })?;
    Ok(records)
}
