//! Vectors in which words are close if they are alike: "goat" and "cat", not "goat" and "milk".
//!
//! The domain model tells that two words share a topic. Whether one could stand in for the other,
//! which is what an analogy with a seed needs, shows in the words that govern and modify them.

use foldhash::HashMap;
use itertools::Itertools;
use rayon::slice::ParallelSliceMut;

use crate::graph::{LabelId, Labels};
use crate::lsa::{Entry, Sparse, Svd, SvdOptions, Weighting, truncated_svd};
use crate::mine::model::HALF;
use crate::{Progress, Result};

const MOST_CONTEXTS: usize = 20_000;

/// A word at the other end of an edge: its place in the model, the label, and whether it governs.
type Context = (u32, LabelId, bool);

/// Edges between words of the model, as they are met.
#[derive(Default)]
pub(super) struct Dependencies(Vec<(u32, LabelId, u32)>);

impl Dependencies {
    pub fn add(&mut self, head: u32, label: LabelId, dependent: u32) {
        self.0.push((head, label, dependent));
    }

    /// The truncated SVD of the PPMI of `words` words and their commonest contexts.
    pub fn decompose(self, words: usize, labels: &Labels, progress: &dyn Progress) -> Result<Svd> {
        let sides = || {
            self.0.iter().flat_map(|&(head, label, dependent)| {
                [(dependent, (head, label, true)), (head, (dependent, label, false))]
            })
        };
        let mut counts = HashMap::<Context, u32>::default();
        sides().for_each(|(_, context)| *counts.entry(context).or_default() += 1);
        let common = counts.into_iter().filter(|&(_, count)| count > 2);
        let commonest = common.k_smallest_by_key(MOST_CONTEXTS, |&((word, label, governs), count)| {
            (!count, word, labels.text(label), governs)
        });
        let columns: HashMap<Context, u32> = commonest.map(|(context, _)| context).zip(0..).collect();

        let cell = |(word, context)| Some(u64::from(word) << 32 | u64::from(*columns.get(&context)?));
        let mut cells: Vec<u64> = sides().filter_map(cell).collect();
        cells.par_sort_unstable();
        let mut cells = cells.into_iter().dedup_with_count().peekable();
        let mut matrix = Sparse::new(columns.len())?;
        for word in 0..words as u64 {
            let row = cells.peeking_take_while(|(_, cell)| cell >> 32 == word);
            matrix.push_row(
                &row.map(|(count, cell)| Entry { column: cell as u32, value: count as f32 }).collect_vec(),
            )?;
        }
        matrix.weigh(Weighting::Ppmi);
        truncated_svd(matrix, SvdOptions { dimensions: HALF, rough_passes: 0, passes: 2 }, progress)
    }
}
