//! Tall dense matrices, and their products with small square ones.

use std::path::PathBuf;

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::Result;
use crate::spill::SpillArray;
use crate::vectorised::vectorised;

/// Rows that one call of a dense kernel takes.
const CHUNK: usize = 512;
/// Partial sums of a Gram matrix. Their number is fixed, so that rounding ignores the threads.
const PARTIAL_SUMS: usize = 16;

/// The dot product of two vectors, with the widest vector instructions of this processor.
#[inline]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    vectorised(
        #[inline(always)]
        || {
            let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<32>(), right.as_chunks::<32>());
            let mut sums = [0.0; 32];
            for (left, right) in left.iter().zip(right) {
                for lane in 0..32 {
                    sums[lane] += left[lane] * right[lane];
                }
            }
            left_rest.iter().zip(right_rest).map(|(left, right)| left * right).chain(sums).sum()
        },
    )
}

/// Where a matrix goes that is larger than `memory`.
#[derive(Clone)]
pub(super) struct Room {
    pub directory: PathBuf,
    pub memory: usize,
}

/// A matrix in row-major order.
pub struct Dense {
    pub(super) room: Room,
    height: usize,
    width: usize,
    pub(super) values: SpillArray<f32>,
}

impl Dense {
    pub(super) fn zeros(room: &Room, height: usize, width: usize) -> Result<Self> {
        let values = SpillArray::zeroed(&room.directory, room.memory, height * width)?;
        Ok(Self { room: room.clone(), height, width, values })
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// One row.
    pub fn row(&self, at: usize) -> &[f32] {
        &self.values[at * self.width..][..self.width]
    }

    /// One row, to change.
    pub fn row_mut(&mut self, at: usize) -> &mut [f32] {
        &mut self.values[at * self.width..][..self.width]
    }

    /// `selfᵀ · other`, which the caller knows to be symmetric. In f64, because it squares the
    /// condition number.
    pub(super) fn symmetric_product(&self, other: &Self) -> Mat<f64> {
        let (width, span) = (self.width, self.height.div_ceil(PARTIAL_SUMS).max(CHUNK));
        let partial_sum = |part: usize| {
            let (mut sum, mut wide) = (Mat::zeros(width, width), [Vec::new(), Vec::new()]);
            let end = self.height.min((part + 1) * span);
            for start in (part * span..end).step_by(CHUNK) {
                let rows = CHUNK.min(end - start);
                for (wide, matrix) in wide.iter_mut().zip([self, other]) {
                    wide.clear();
                    wide.extend(matrix.values[start * width..][..rows * width].iter().map(|&x| f64::from(x)));
                }
                let [left, right] =
                    wide.each_ref().map(|wide| MatRef::from_row_major_slice(wide, rows, width));
                let (lower, whole) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
                triangular::matmul(
                    &mut sum,
                    lower,
                    Accum::Add,
                    left.transpose(),
                    whole,
                    right,
                    whole,
                    1.0,
                    Par::Seq,
                );
            }
            sum
        };
        let sums: Vec<Mat<f64>> = (0..self.height.div_ceil(span)).into_par_iter().map(partial_sum).collect();
        let lower = sums.into_iter().fold(Mat::zeros(width, width), |total, sum| total + sum);
        Mat::from_fn(width, width, |row, column| lower[(row.max(column), row.min(column))])
    }

    /// `self · small`.
    pub(super) fn times(&self, small: MatRef<'_, f64>) -> Result<Self> {
        let mut product = Self::zeros(&self.room, self.height, small.ncols())?;
        if product.values.is_empty() {
            return Ok(product);
        }
        let small = Mat::from_fn(small.nrows(), small.ncols(), |row, column| small[(row, column)] as f32);
        let chunks = product.values.par_chunks_mut(CHUNK * small.ncols());
        chunks.zip(self.values.par_chunks(CHUNK * self.width)).for_each(|(product, own)| {
            let rows = own.len() / self.width;
            let product = MatMut::from_row_major_slice_mut(product, rows, small.ncols());
            let own = MatRef::from_row_major_slice(own, rows, self.width);
            matmul(product, Accum::Replace, own, &small, 1.0, Par::Seq);
        });
        Ok(product)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn dot_covers_whole_chunks_and_the_rest() {
        for length in [0, 5, 32, 77] {
            let ramp: Vec<f32> = (1..=length).map(|x| x as f32).collect();
            assert_eq!(super::dot(&ramp, &vec![2.0; length]), (length * (length + 1)) as f32);
        }
    }
}
