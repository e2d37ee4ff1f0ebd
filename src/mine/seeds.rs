//! Seed tuples, in the lemmas of an index.

use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::phrase::Lemmatiser;
use crate::graph::{Interner, WordId};
use crate::read::tuples::{TupleOptions, read_tuples};
use crate::{Error, Index, Progress, Result};

/// The most distinct relations that seeds may have.
pub const MAX_RELATIONS: usize = 10_000;

/// A tuple that the user holds true, or false.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seed {
    /// Its place in [`Seeds::relations`].
    pub relation: u32,
    /// The places of its head and tail in [`Seeds::phrases`].
    pub ends: [u32; 2],
    pub weight: f32,
    pub line: u64,
}

/// Distinct tuples, ordered by their text.
pub(super) struct Seeds {
    /// Ascending.
    pub relations: Vec<String>,
    /// Lemmas joined by spaces; ascending.
    pub phrases: Vec<String>,
    pub true_tuples: Vec<Seed>,
    /// Those that a label file calls false.
    pub false_tuples: Vec<Seed>,
    /// The rows that were read as true, repeats included.
    pub rows: u64,
}

/// A seed that gave no pattern.
#[derive(Clone, Debug, Serialize)]
pub struct UnmatchedSeed {
    /// Its line in its file.
    pub line: u64,
    /// Its relation.
    pub relation: String,
    /// The lemmas of its head.
    pub head: String,
    /// The lemmas of its tail.
    pub tail: String,
    /// Why.
    pub reason: String,
}

/// The distinct items, ascending, and the place of each item among them.
fn ranked(items: Vec<String>) -> (Vec<String>, Vec<u32>) {
    let mut order: Vec<_> = items.into_iter().zip(0..).collect();
    order.par_sort_unstable();
    let (mut distinct, mut places) = (Vec::<String>::new(), vec![0; order.len()]);
    for (item, at) in order {
        if distinct.last() != Some(&item) {
            distinct.push(item);
        }
        places[at] = distinct.len() as u32 - 1;
    }
    (distinct, places)
}

impl Seeds {
    /// Reads a seed file and perhaps a label file. A seed of weight 0 is no seed; a label of 0 is false.
    pub fn read(
        seeds: &Path,
        labels: Option<&Path>,
        options: &TupleOptions,
        lemmatiser: Lemmatiser<'_>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (mut relations, mut phrases, mut rows) = (Interner::default(), Interner::default(), Vec::new());
        let mut spellings = Vec::new();
        for (path, is_labels) in [(Some(seeds), false), (labels, true)] {
            let Some(path) = path else { continue };
            let before = rows.len();
            read_tuples(path, options, progress, |tuple| {
                let Some(weight) =
                    tuple.weight.or((!is_labels).then_some(1.0)).filter(|&weight| is_labels || weight > 0.0)
                else {
                    return Ok(());
                };
                let relation = relations.intern(&tuple.relation.to_lowercase());
                if relation == MAX_RELATIONS {
                    return Err(Error::input(
                        path.display(),
                        tuple.line,
                        format!("more than {MAX_RELATIONS} distinct relations, which is the limit"),
                    ));
                } else if relation == spellings.len() {
                    spellings.push(tuple.relation.to_owned());
                }
                let ends = [tuple.head, tuple.tail].map(|phrase| phrases.intern(phrase) as u32);
                rows.push(Seed { relation: relation as u32, ends, weight: weight as f32, line: tuple.line });
                Ok(())
            })?;
            if rows.len() == before {
                let cause = if is_labels {
                    "no row has a label. Give each a 1 or a 0 in a fourth column"
                } else {
                    "no seeds: no row has a wanted relation and a weight above 0"
                };
                return Err(Error::input(path.display(), None, cause));
            }
        }
        let lemmas = phrases
            .iter()
            .collect_vec()
            .par_iter()
            .map(|phrase| lemmatiser.lemmas(phrase))
            .collect::<Result<_>>()?;
        let ((relations, relation_places), (phrases, phrase_places)) = (ranked(spellings), ranked(lemmas));
        for row in &mut rows {
            row.relation = relation_places[row.relation as usize];
            row.ends = row.ends.map(|end| phrase_places[end as usize]);
        }
        let count = rows.iter().filter(|row| row.weight > 0.0).count() as u64;
        // Of repeats, a label of false wins, and then the greatest weight.
        rows.par_sort_by_key(|row| {
            (row.relation, row.ends, row.weight > 0.0, std::cmp::Reverse(row.weight.to_bits()))
        });
        rows.dedup_by_key(|row| (row.relation, row.ends));
        let (true_tuples, false_tuples) = rows.into_iter().partition(|row| row.weight > 0.0);
        Ok(Self { relations, phrases, true_tuples, false_tuples, rows: count })
    }

    /// The lemmas of a seed's head or tail.
    pub fn lemmas(&self, seed: &Seed, end: usize) -> impl Iterator<Item = &str> + Clone + use<'_> {
        self.phrases[seed.ends[end] as usize].split_terminator(' ')
    }

    /// By phrase: its words, if it has some and the index has them all.
    pub fn words(&self, index: &Index) -> Result<Vec<Option<Vec<WordId>>>> {
        self.phrases
            .par_iter()
            .map(|phrase| phrase.split(' ').map(|lemma| index.word(lemma)).collect())
            .collect()
    }

    /// A seed with the reason why it gave no pattern.
    pub fn unmatched(&self, seed: &Seed, reason: String) -> UnmatchedSeed {
        let [head, tail] = seed.ends.map(|end| self.phrases[end as usize].clone());
        UnmatchedSeed {
            line: seed.line,
            relation: self.relations[seed.relation as usize].clone(),
            head,
            tail,
            reason,
        }
    }
}
