//! The term-by-context matrix of counts.

use itertools::Itertools;
use rayon::prelude::*;

use super::corpus::Corpus;
use super::text::BREAK;
use crate::Result;
use crate::lsa::{Entry, Sparse};
use crate::parallel::chunks;
use crate::spill::SpillArray;

/// Rows that are counted between two looks at the progress.
const WAVE: usize = 256;

/// A text whose terms are row numbers, and where each row occurs in it.
pub(super) struct Concordance<'a> {
    corpus: &'a Corpus<'a>,
    text: &'a [u32],
    starts: Vec<usize>,
    positions: SpillArray<u32>,
}

impl<'a> Concordance<'a> {
    pub fn new(corpus: &'a Corpus<'a>, text: &'a [u32], rows: usize) -> Result<Self> {
        let occurrences =
            || (0..).zip(text).filter(|&(_, &row)| row != BREAK).map(|(at, &row)| (at, row as usize));
        let mut starts = vec![0; rows + 2];
        occurrences().for_each(|(_, row)| starts[row + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut positions = SpillArray::zeroed(corpus.folder.path(), corpus.memory / 8, starts[rows + 1])?;
        let slots = &mut positions[..];
        for (at, row) in occurrences() {
            slots[starts[row + 1]] = at;
            starts[row + 1] += 1;
        }
        starts.pop();
        Ok(Self { corpus, text, starts, positions })
    }

    /// How often each term occurs in each stretch between two breaks.
    pub fn by_stretch(&self) -> Result<Sparse> {
        let breaks = (0..).zip(self.text).filter(|&(_, &row)| row == BREAK).map(|(at, _)| at).collect_vec();
        let count = |(): &mut (), _, positions: &[u32]| {
            let stretches =
                positions.iter().map(|&at| breaks.partition_point(|&start: &u32| start < at) as u32 - 1);
            stretches
                .dedup_with_count()
                .map(|(count, column)| Entry { column, value: count as f32 })
                .collect()
        };
        self.matrix(breaks.len(), 1, || (), count)
    }

    /// How often each of the first `width` terms is within `window` of each term. A neighbour at
    /// distance d counts 1/√d, and a term is no context of itself.
    pub fn by_neighbour(&self, width: usize, window: usize) -> Result<Sparse> {
        let weights = (1..=window).map(|distance| (distance as f32).sqrt().recip()).collect_vec();
        let count = |(sums, seen): &mut (Vec<f32>, Vec<u32>), row: usize, positions: &[u32]| {
            let mut distinct = 0;
            let mut add = |(&neighbour, weight): (&u32, &f32)| {
                // All the terms that are no context share one last column.
                let column = neighbour.min(width as u32);
                let sum = &mut sums[column as usize];
                seen[distinct] = column;
                distinct += usize::from(*sum == 0.0);
                *sum += weight;
            };
            for &at in positions {
                let (before, after) = (&self.text[..at as usize], &self.text[at as usize + 1..]);
                before.iter().rev().zip(&weights).take_while(|&(&term, _)| term != BREAK).for_each(&mut add);
                after.iter().zip(&weights).take_while(|&(&term, _)| term != BREAK).for_each(&mut add);
            }
            let entries = seen[..distinct]
                .iter()
                .map(|&column| Entry { column, value: std::mem::take(&mut sums[column as usize]) });
            let mut entries = entries.collect_vec();
            entries.retain(|entry| ![row, width].contains(&(entry.column as usize)));
            entries
        };
        self.matrix(width, 2 * window, || (vec![0.0; width + 1], vec![0; width + 2]), count)
    }

    /// `count` makes a row from its number and positions, each of which adds to at most `reach` cells.
    fn matrix<S>(
        &self,
        width: usize,
        reach: usize,
        scratch: impl Fn() -> S + Sync + Send,
        count: impl Fn(&mut S, usize, &[u32]) -> Vec<Entry> + Sync + Send,
    ) -> Result<Sparse> {
        let Corpus { folder, memory, progress, .. } = *self.corpus;
        let capacity = self.starts.windows(2).map(|ends| width.min(reach * (ends[1] - ends[0]))).sum();
        let mut matrix = Sparse::spilling(width, capacity, folder.path(), memory / 4)?;
        let positions = &self.positions[..];
        for rows in chunks(self.starts.len() - 1, WAVE) {
            let row = |scratch: &mut S, row: usize| {
                count(scratch, row, &positions[self.starts[row]..self.starts[row + 1]])
            };
            let counted: Vec<_> = rows.into_par_iter().with_min_len(8).map_init(&scratch, row).collect();
            counted.iter().try_for_each(|entries| matrix.push_row(entries))?;
            progress.advance(0)?;
        }
        Ok(matrix)
    }
}
