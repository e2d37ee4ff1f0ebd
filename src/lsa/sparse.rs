//! Sparse matrices of counts, their weighting, and their products with tall dense matrices.

use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::dense::{Dense, Room};
use crate::spill::SpillArray;
use crate::vectorised::vectorised;
use crate::{Progress, Result};

/// A cell that is not zero.
#[derive(Clone, Copy, Debug, PartialEq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Entry {
    pub column: u32,
    pub value: f32,
}

/// A matrix stored by rows.
pub struct Sparse {
    pub(super) room: Room,
    width: usize,
    starts: Vec<usize>,
    /// The rows end to end, and then room for more.
    entries: SpillArray<Entry>,
}

/// How the counts of a term-by-context matrix become weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Weighting {
    /// Positive pointwise mutual information, discounted for small counts
    Ppmi,
    /// Log term frequency times inverse context frequency, as in classic LSA
    TfIdf,
}

/// PPMI weighs a context by its probability to the power of minus this.
const RARE_CONTEXTS: f32 = 0.15;

/// Products take the dense matrix in panels of this many columns: a panel stays in cache while the
/// sparse matrix streams past, and no two threads ever add to one number.
const PANEL: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([f32; PANEL]);

impl Lanes {
    #[inline(always)]
    fn add_scaled(&mut self, other: &Self, scale: f32) {
        for lane in 0..PANEL {
            self.0[lane] += scale * other.0[lane];
        }
    }
}

/// The sum of the panel's rows, weighted by a sparse row.
#[inline(always)]
fn gather(row: &[Entry], panel: &[Lanes]) -> Lanes {
    let mut sum = Lanes::default();
    for entry in row {
        sum.add_scaled(&panel[entry.column as usize], entry.value);
    }
    sum
}

impl Sparse {
    /// A matrix in memory, with no rows yet.
    pub fn new(width: usize) -> Result<Self> {
        Self::spilling(width, 0, &std::env::temp_dir(), usize::MAX)
    }

    /// One with room for `capacity` cells. It, and each dense matrix made from it, is a file in
    /// `directory` if it is too large for its share of `memory`.
    pub(crate) fn spilling(width: usize, capacity: usize, directory: &Path, memory: usize) -> Result<Self> {
        let entries = SpillArray::zeroed(directory, memory, capacity)?;
        Ok(Self {
            room: Room { directory: directory.into(), memory: memory / 2 },
            width,
            starts: vec![0],
            entries,
        })
    }

    /// Appends a row. Each column is below the width, and occurs once.
    pub fn push_row(&mut self, entries: &[Entry]) -> Result<()> {
        let span = self.entries()..self.entries() + entries.len();
        while self.entries.len() < span.end {
            self.entries.push(Entry { column: 0, value: 0.0 })?;
        }
        self.starts.push(span.end);
        self.entries[span].copy_from_slice(entries);
        Ok(())
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of cells that are not zero.
    pub fn entries(&self) -> usize {
        self.starts[self.height()]
    }

    /// Every row, in order.
    #[inline(always)]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Entry]> {
        let entries = &self.entries[..];
        self.starts.windows(2).map(|ends| &entries[ends[0]..ends[1]])
    }

    /// The same cells, stored by columns.
    pub fn transposed(&self) -> Result<Self> {
        let mut starts = vec![0; self.width + 2];
        self.rows().flatten().for_each(|entry| starts[entry.column as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut entries = SpillArray::zeroed(&self.room.directory, self.room.memory, self.entries())?;
        let slots = &mut entries[..];
        for (column, row) in (0..).zip(self.rows()) {
            for entry in row {
                let next = &mut starts[entry.column as usize + 1];
                slots[*next] = Entry { column, ..*entry };
                *next += 1;
            }
        }
        starts.pop();
        Ok(Self { room: self.room.clone(), width: self.height(), starts, entries })
    }

    /// Turns counts, with a row for each term, into weights. Cells that come to zero are dropped.
    pub fn weigh(&mut self, weighting: Weighting) {
        let mut column_sums = vec![0.0; self.width];
        self.rows().flatten().for_each(|entry| column_sums[entry.column as usize] += f64::from(entry.value));
        let total: f64 = column_sums.iter().sum();
        let rarities: Vec<f32> = column_sums.iter().map(|sum| (total / sum).ln() as f32).collect();
        // Common contexts say little of a topic, and would take the leading dimensions.
        let emphases: Vec<f32> = rarities.iter().map(|rarity| (RARE_CONTEXTS * rarity).exp()).collect();
        let entries = &mut self.entries[..];
        let (width, mut kept, mut start) = (self.width as f32, 0, 0);
        for end in &mut self.starts[1..] {
            let row = std::mem::replace(&mut start, *end)..*end;
            let log_sum =
                entries[row.clone()].iter().map(|entry| f64::from(entry.value)).sum::<f64>().ln() as f32;
            let idf = (1.0 + width / row.len() as f32).ln();
            for at in row {
                let Entry { column, value: count } = entries[at];
                let value = match weighting {
                    // ln(P(t,c) / (P(t) P(c))), of which one sighting earns half.
                    Weighting::Ppmi => {
                        (count.ln() - log_sum + rarities[column as usize]) * count / (count + 1.0)
                            * emphases[column as usize]
                    }
                    Weighting::TfIdf => count.ln_1p() * idf,
                };
                entries[kept] = Entry { column, value };
                kept += usize::from(value > 0.0);
            }
            *end = kept;
        }
    }

    /// The same matrix with only about a share of its entries, those farthest from zero.
    pub(super) fn largest_entries(&self, share: f32) -> Result<Self> {
        let entries = &self.entries[..self.entries()];
        let mut sizes: Vec<f32> =
            entries.iter().step_by(entries.len() / 10_000 + 1).map(|entry| entry.value.abs()).collect();
        sizes.sort_unstable_by(|a, b| b.total_cmp(a));
        let least = sizes.get((sizes.len() as f32 * share) as usize).copied().unwrap_or(0.0);
        let is_large = |entry: &Entry| entry.value.abs() >= least;
        let capacity = entries.iter().filter(|entry| is_large(entry)).count();
        let mut large = Self::spilling(self.width, capacity, &self.room.directory, self.room.memory)?;
        let mut kept = Vec::new();
        for row in self.rows() {
            kept.clear();
            kept.extend(row.iter().copied().filter(is_large));
            large.push_row(&kept)?;
        }
        Ok(large)
    }

    /// `self · dense`.
    pub(super) fn times(&self, dense: &Dense, progress: &dyn Progress) -> Result<Dense> {
        by_panels(dense, self.height(), progress, |panel, product| {
            vectorised(
                #[inline(always)]
                || {
                    for (row, sum) in self.rows().zip(product) {
                        *sum = gather(row, panel);
                    }
                },
            );
        })
    }

    /// `selfᵀ · self · dense`, a row at a time: `self · dense` is never held.
    pub(super) fn gram_times(&self, dense: &Dense, progress: &dyn Progress) -> Result<Dense> {
        by_panels(dense, self.width, progress, |panel, product| {
            vectorised(
                #[inline(always)]
                || {
                    for row in self.rows() {
                        let sum = gather(row, panel);
                        for entry in row {
                            product[entry.column as usize].add_scaled(&sum, entry.value);
                        }
                    }
                },
            );
        })
    }
}

/// A product with `height` rows, of which `multiply` makes each panel from that of `dense`.
fn by_panels(
    dense: &Dense,
    height: usize,
    progress: &dyn Progress,
    multiply: impl Fn(&[Lanes], &mut [Lanes]) + Sync,
) -> Result<Dense> {
    let whole = Mutex::new(Dense::zeros(&dense.room, height, dense.width())?);
    crate::parallel::chunks(dense.width(), PANEL).into_par_iter().try_for_each(|columns| {
        let mut panel = vec![Lanes::default(); dense.height()];
        for (at, lanes) in panel.iter_mut().enumerate() {
            lanes.0[..columns.len()].copy_from_slice(&dense.row(at)[columns.clone()]);
        }
        let mut product = vec![Lanes::default(); height];
        multiply(&panel, &mut product);
        let mut whole = whole.lock().expect("copying does not panic");
        for (at, lanes) in product.iter().enumerate() {
            whole.row_mut(at)[columns.clone()].copy_from_slice(&lanes.0[..columns.len()]);
        }
        progress.advance(columns.len() as u64)
    })?;
    Ok(whole.into_inner().expect("copying does not panic"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(counts: &[[f32; 2]], weighting: Weighting) -> Vec<(usize, u32, f32)> {
        let mut matrix = Sparse::new(2).unwrap();
        for row in counts {
            let cells = (0..).zip(row).filter(|cell| *cell.1 > 0.0);
            matrix
                .push_row(&cells.map(|(column, &value)| Entry { column, value }).collect::<Vec<_>>())
                .unwrap();
        }
        assert!(matrix.transposed().unwrap().transposed().unwrap().rows().eq(matrix.rows()));
        matrix.weigh(weighting);
        let rows = matrix.rows().enumerate();
        rows.flat_map(|(at, row)| {
            row.iter().map(move |entry| (at, entry.column, (entry.value * 1e3).round()))
        })
        .collect()
    }

    #[test]
    fn ppmi_keeps_what_is_likelier_than_chance() {
        // Of 8 counts each column has 4. Row 0: ln((3/4) / (1/2)) × 3/4 × 2^0.15 = 0.337, and ln(1/2) < 0.
        // Row 2: ln((1/4) / (1/2)) < 0, and 0.337 again.
        assert_eq!(
            cells(&[[3.0, 1.0], [0.0, 0.0], [1.0, 3.0]], Weighting::Ppmi),
            [(0, 0, 337.0), (2, 1, 337.0)]
        );
    }

    #[test]
    fn tf_idf_favours_terms_in_few_contexts() {
        // ln 4 × ln(1 + 2/2) = 0.961; ln 2 × ln 2 = 0.480; ln 2 × ln(1 + 2/1) = 0.762.
        assert_eq!(
            cells(&[[3.0, 1.0], [0.0, 1.0]], Weighting::TfIdf),
            [(0, 0, 961.0), (0, 1, 480.0), (1, 1, 762.0)]
        );
    }
}
