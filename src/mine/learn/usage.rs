//! What the index tells of each word: its vector, and how it is used. Topic vectors do not tell a
//! place from a tool or an abstraction; the grammar around a word does.

use rayon::prelude::*;
use zerocopy::FromZeros;

use super::likeness::Dependencies;
use crate::graph::{Dep, GraphId, Upos, WordId};
use crate::mine::clause::{Clause, Lemma, Vocabulary, each};
use crate::mine::english;
use crate::mine::model::{HALF, USES, Vector, WordRecord};
use crate::{Index, Kind, Progress, Result};

const MOST_WORDS: usize = 150_000;
const MOST_GRAPHS: usize = 2_000_000;
/// As for the terms of the domain model.
const LEAST_FREQUENCY: f64 = 5.0;

/// The commonest words that could be in a concept.
pub(super) fn common_words(index: &Index) -> Result<Vec<&str>> {
    let mut words = Vec::new();
    for word in (0..index.dictionary().count()? as u32).map(WordId) {
        let frequency = index.word_frequency(word)?;
        if frequency > LEAST_FREQUENCY && english::is_wordlike(index.word_text(word)?) {
            words.push((frequency, index.word_text(word)?));
        }
    }
    words.par_sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(words.into_iter().take(MOST_WORDS).map(|(_, word)| word).collect())
}

/// The ways in which the word at a position is used.
fn uses(clause: &Clause, at: usize, vocabulary: &Vocabulary<'_>) -> [bool; USES] {
    let word = clause.words[at];
    let (preposition, is_oblique) =
        (vocabulary.labels.subtype(word.label), matches!(word.dep, Dep::Obl | Dep::Nmod));
    [
        word.label == Dep::Nsubj.id() && word.head.is_some_and(|head| clause.words[head].upos == Upos::Verb),
        word.dep == Dep::Obj,
        is_oblique && matches!(preposition, "in" | "at" | "on" | "into" | "inside" | "near"),
        is_oblique && preposition == "of",
        matches!(word.dep, Dep::Compound | Dep::Amod),
        word.upos == Upos::Propn,
        word.plural,
        each(clause.under(at, Dep::Det))
            .any(|determiner| clause.words[determiner].lemma.is(Lemma::INDEFINITE)),
        each(clause.under(at, Dep::Nmod))
            .any(|noun| vocabulary.labels.subtype(clause.words[noun].label) == "of"),
        clause.under(at, Dep::Obj) != 0,
        clause.past,
    ]
}

/// The record of each word, given in byte order.
pub(super) fn word_records(
    index: &Index,
    words: &[&str],
    progress: &dyn Progress,
) -> Result<Vec<WordRecord>> {
    let ids = words.par_iter().map(|word| index.word(word)).collect::<Result<Vec<_>>>()?;
    let mut places = vec![None; index.dictionary().count()?];
    ids.iter().zip(0u32..).for_each(|(id, place)| id.iter().for_each(|id| places[id.at()] = Some(place)));

    let (vocabulary, mut clause, mut buffer) = (Vocabulary::new(index, None)?, Clause::default(), Vec::new());
    let mut counts = vec![(0u32, [0u32; USES]); words.len()];
    let mut dependencies = Dependencies::default();
    let graphs = index.count(Kind::Eventuality);
    for id in (0..graphs as u32).step_by(graphs.div_ceil(MOST_GRAPHS).max(1)) {
        if clause.read(index.structure(Kind::Eventuality, GraphId(id), &mut buffer)?, &vocabulary)? {
            let place = |at: usize| {
                let word = clause.words[at];
                places[word.id.at()]
                    .filter(|_| matches!(word.upos, Upos::Noun | Upos::Propn | Upos::Verb | Upos::Adj))
            };
            for (at, word) in clause.words.iter().enumerate() {
                let Some(own) = place(at) else { continue };
                if let Some(head) = word.head.and_then(place) {
                    dependencies.add(head, word.label, own);
                }
                let (all, by_use) = &mut counts[own as usize];
                *all += 1;
                by_use
                    .iter_mut()
                    .zip(uses(&clause, at, &vocabulary))
                    .for_each(|(count, used)| *count += u32::from(used));
            }
        }
    }

    let (likeness, total) = (
        dependencies.decompose(words.len(), vocabulary.labels, progress)?,
        index.description().domains.running_words,
    );
    let record = |at: usize| {
        let (Some(id), (all, by_use)) = (ids[at], counts[at]) else { return Ok(WordRecord::new_zeroed()) };
        let mut parts = [0.0; 2 * HALF];
        if let Some(topic) = index.domain_model().map(|model| model.vector(id)).transpose()?.flatten() {
            parts[..HALF].iter_mut().zip(topic.iter()).for_each(|(part, value)| *part = value);
        }
        parts[HALF..].iter_mut().zip(likeness.vectors.row(at)).for_each(|(part, value)| *part = *value);
        Ok(WordRecord {
            vector: Vector::new(parts),
            usage: by_use.map(|count| (255.0 * count as f32 / (all as f32 + 2.0)) as u8),
            commonness: (8.0 * (1.0 + 1e9 * index.word_frequency(id)? / total).log2()) as u8,
        })
    };
    (0..words.len()).into_par_iter().map(record).collect()
}
