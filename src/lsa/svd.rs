//! Randomised truncated SVD: subspace iteration with shifts, then linfa on the small matrix.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::{Mat, Par};
use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_reduction::Pca;
use ndarray::Array2;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Dense, Sparse};
use crate::{Error, Progress, Result};

/// Squared singular values this far below the largest are the rounding errors of f32.
const NOISE: f64 = 1e-6;

/// The share of the entries that a rough pass reads.
const ROUGH_SHARE: f32 = 0.2;

/// How much to compute.
#[derive(Clone, Copy, Debug)]
pub struct SvdOptions {
    /// The most singular values wanted. A matrix of lower rank gives fewer.
    pub dimensions: usize,
    /// Passes over the largest entries alone, which find a good start at a fraction of the cost.
    pub rough_passes: usize,
    /// Passes over the whole matrix, at least 1. Each captures more of its variance.
    pub passes: usize,
}

/// The leading singular values of a matrix, and its rows in the matching directions.
pub struct Svd {
    /// The singular values, largest first.
    pub values: Vec<f32>,
    /// The left singular vectors, as columns: a row for each row of the matrix.
    pub vectors: Dense,
}

/// Decomposes a sparse matrix. Apart from the result, dense memory goes by its shorter side.
///
/// ```
/// use aserdex::lsa::{Entry, Sparse, SvdOptions, truncated_svd};
///
/// let mut matrix = Sparse::new(2)?;
/// matrix.push_row(&[Entry { column: 1, value: 3.0 }])?;
/// matrix.push_row(&[Entry { column: 0, value: 4.0 }])?;
/// let svd = truncated_svd(matrix, SvdOptions { dimensions: 1, rough_passes: 0, passes: 2 }, &aserdex::Silent)?;
/// assert!((svd.values[0] - 4.0).abs() < 1e-4);
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn truncated_svd(matrix: Sparse, options: SvdOptions, progress: &dyn Progress) -> Result<Svd> {
    let (height, is_wide) = (matrix.height(), matrix.height() <= matrix.width());
    let tall = if is_wide { { matrix }.transposed()? } else { matrix };
    let sample =
        (options.dimensions + options.dimensions.div_ceil(32).max(16)).next_multiple_of(32).min(tall.width());
    progress.stage(
        "domain model",
        Some((sample * (options.rough_passes + options.passes + usize::from(!is_wide))) as u64),
    );
    let Some(factor) = gram_factor(&tall, sample, options, progress)? else {
        return Ok(Svd { values: Vec::new(), vectors: Dense::zeros(&tall.room, height, 0)? });
    };
    let (values, rotation) = decompose(&factor, options.dimensions)?;
    // The factor's left singular vectors are the tall matrix's right ones, V. Its left ones are M V Σ⁻¹.
    let scale = |column: usize| values[column].powi(if is_wide { -1 } else { -2 });
    let rotation =
        Mat::from_fn(rotation.nrows(), values.len(), |row, column| rotation[(row, column)] * scale(column));
    let short_side = { factor }.times(rotation.as_ref())?;
    let vectors = if is_wide { short_side } else { tall.times(&short_side, progress)? };
    Ok(Svd { values: values.iter().map(|&value| value as f32).collect(), vectors })
}

/// F, with at most `sample` columns, such that F Fᵀ is close to G = Mᵀ M. None if M is zero.
fn gram_factor(
    tall: &Sparse,
    sample: usize,
    options: SvdOptions,
    progress: &dyn Progress,
) -> Result<Option<Dense>> {
    let SvdOptions { rough_passes, passes, .. } = options;
    if tall.entries() == 0 {
        return Ok(None);
    }
    let mut basis = random_basis(tall, sample)?;
    if rough_passes > 0 {
        basis = iterate(&tall.largest_entries(ROUGH_SHARE)?, basis, rough_passes, progress)?;
        // Those entries may span fewer directions than the matrix does.
        if basis.width() < sample {
            basis = random_basis(tall, sample)?;
        }
    }
    let basis = iterate(tall, basis, passes.saturating_sub(1), progress)?;
    // Nyström: G ≈ G Q (Qᵀ G Q)⁻¹ Qᵀ G.
    let image = tall.gram_times(&basis, progress)?;
    let (whitening, _) = inverse_root(&basis.symmetric_product(&image), NOISE)?;
    image.times(whitening.as_ref()).map(Some)
}

fn random_basis(tall: &Sparse, sample: usize) -> Result<Dense> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut basis = Dense::zeros(&tall.room, tall.width(), sample)?;
    basis.values.fill_with(|| random.gen_range(-1.0..1.0));
    Ok(basis)
}

/// Turns a basis towards the leading eigenvectors of G, and leaves it orthonormal.
fn iterate(tall: &Sparse, mut basis: Dense, passes: usize, progress: &dyn Progress) -> Result<Dense> {
    let mut shift = 0.0;
    for pass in 0..passes {
        let mut image = tall.gram_times(&basis, progress)?;
        // Iterating on G - αI, with α up to half the last sampled eigenvalue, damps the unwanted
        // end of the spectrum far faster than G does.
        image
            .values
            .iter_mut()
            .zip(basis.values.iter())
            .for_each(|(image, basis)| *image -= shift as f32 * basis);
        let (whitening, least) = inverse_root(&image.symmetric_product(&image), NOISE * NOISE)?;
        // Only an orthonormal basis gives an estimate of that eigenvalue.
        if pass > 0 {
            shift = f64::max(shift, f64::midpoint(shift, least));
        }
        drop(basis);
        basis = image.times(whitening.as_ref())?;
    }
    Ok(basis)
}

/// The eigenvalues of a symmetric matrix that are above `floor` times the largest, with their vectors.
fn eigen(symmetric: &Mat<f64>, floor: f64) -> Result<(Vec<f64>, Mat<f64>)> {
    let size = symmetric.nrows();
    let (mut values, mut vectors) = (Diag::zeros(size), Mat::zeros(size, size));
    let scratch =
        self_adjoint_evd_scratch::<f64>(size, ComputeEigenvectors::Yes, Par::Seq, Default::default());
    let mut scratch = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut scratch);
    self_adjoint_evd(
        symmetric.as_ref(),
        values.as_mut(),
        Some(vectors.as_mut()),
        Par::Seq,
        stack,
        Default::default(),
    )
    .map_err(|cause| failure(format_args!("{cause:?}")))?;
    let dropped = (0..size).take_while(|&at| values[at] <= floor * values[size - 1]).count();
    Ok(((dropped..size).map(|at| values[at]).collect(), vectors.subcols(dropped, size - dropped).to_owned()))
}

/// W such that Wᵀ S W = I, without the directions in which S is noise; and the root of S's least
/// eigenvalue, which is 0 if any was dropped.
fn inverse_root(symmetric: &Mat<f64>, floor: f64) -> Result<(Mat<f64>, f64)> {
    let (values, vectors) = eigen(symmetric, floor)?;
    let least =
        values.first().filter(|_| values.len() == symmetric.nrows()).map_or(0.0, |value| value.sqrt());
    Ok((
        Mat::from_fn(vectors.nrows(), values.len(), |row, column| {
            vectors[(row, column)] / values[column].sqrt()
        }),
        least,
    ))
}

/// The leading singular values of a tall dense matrix, and its right singular vectors.
fn decompose(factor: &Dense, dimensions: usize) -> Result<(Vec<f64>, Mat<f64>)> {
    // F = Q R with R square, and R has the singular values and right vectors of F.
    let gram = factor.symmetric_product(factor);
    let size = gram.nrows();
    let scale = (0..size).map(|at| gram[(at, at)]).sum::<f64>();
    let ridged = Mat::from_fn(size, size, |row, column| {
        gram[(row, column)] / scale + if row == column { 1e-12 } else { 0.0 }
    });
    let lower = cholesky(ridged)?;
    // linfa's PCA subtracts the mean. That of R stacked on -R is zero, which makes it an SVD with
    // values √2 too large. It is exact only when asked for every component.
    let stacked = Array2::from_shape_fn((2 * size, size), |(row, column)| {
        if row < size { lower[(column, row)] } else { -lower[(column, row - size)] }
    });
    let pca = Pca::params(size).fit(&DatasetBase::from(stacked)).map_err(failure)?;
    let all = pca.singular_values();
    let kept = all.iter().take(dimensions).take_while(|&&value| value > all[0] * NOISE.sqrt());
    let values: Vec<f64> = kept.map(|value| value * (scale / 2.0).sqrt()).collect();
    let vectors = Mat::from_fn(size, values.len(), |row, column| pca.components()[(column, row)]);
    Ok((values, vectors))
}

/// L such that L Lᵀ is the matrix. faer's own `llt` would use as many threads as there are.
fn cholesky(mut matrix: Mat<f64>) -> Result<Mat<f64>> {
    let size = matrix.nrows();
    let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default()));
    cholesky_in_place(
        matrix.as_mut(),
        Default::default(),
        Par::Seq,
        MemStack::new(&mut scratch),
        Default::default(),
    )
    .map_err(failure)?;
    Ok(Mat::from_fn(size, size, |row, column| if row >= column { matrix[(row, column)] } else { 0.0 }))
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!(
        "the domain model could not be fitted: {cause}. Try other --dimensions, or --no-domains"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;
    use crate::lsa::Entry;

    /// Rows that mix `rank` sparse topics, each weaker than the last.
    fn topical(height: usize, width: usize, rank: usize) -> (Sparse, Mat<f64>) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
        let mut sparse = |rows, columns| {
            Mat::from_fn(rows, columns, |_, topic| {
                f64::from(random.gen_bool(0.2)) * 0.95_f64.powi(topic as i32)
            })
        };
        let dense = sparse(height, rank) * sparse(width, rank).transpose();
        let mut matrix = Sparse::new(width).unwrap();
        for row in dense.row_iter() {
            let cells = (0..).zip(row.iter()).filter(|cell| *cell.1 != 0.0);
            let entries: Vec<_> =
                cells.map(|(column, &value)| Entry { column, value: value as f32 }).collect();
            matrix.push_row(&entries).unwrap();
        }
        (matrix, dense)
    }

    #[test]
    fn agrees_with_a_dense_decomposition() {
        for (height, width) in [(150, 700), (700, 150)] {
            let (matrix, dense) = topical(height, width, 100);
            let svd =
                truncated_svd(matrix, SvdOptions { dimensions: 12, rough_passes: 1, passes: 5 }, &Silent)
                    .unwrap();
            let exact = dense.thin_svd().unwrap();
            assert_eq!(svd.values.len(), 12);
            for (at, &value) in svd.values.iter().enumerate() {
                assert!((f64::from(value) / exact.S()[at] - 1.0).abs() < 1e-4, "value {at}");
                let cosine: f64 =
                    (0..height).map(|row| f64::from(svd.vectors.row(row)[at]) * exact.U()[(row, at)]).sum();
                assert!((cosine.abs() - 1.0).abs() < 1e-3, "vector {at}: {cosine}");
            }
        }
    }

    #[test]
    fn gives_as_many_values_as_the_rank() {
        for (height, width, rank) in
            [(90, 200, 3), (200, 90, 1), (40, 40, 0), (1, 1, 0), (0, 0, 0), (30, 1, 9), (2, 60, 9)]
        {
            let (matrix, dense) = topical(height, width, rank);
            let exact = if height == 0 { Vec::new() } else { dense.singular_values().unwrap() };
            let svd =
                truncated_svd(matrix, SvdOptions { dimensions: 50, rough_passes: 1, passes: 3 }, &Silent)
                    .unwrap();
            assert_eq!(
                svd.values.len(),
                exact.iter().filter(|&&value| value > 1e-9).count(),
                "{height} by {width}"
            );
            assert_eq!((svd.vectors.height(), svd.vectors.width()), (height, svd.values.len()));
        }
    }

    #[test]
    fn is_the_same_to_the_bit_at_any_thread_count() {
        let with_threads = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let options = SvdOptions { dimensions: 70, rough_passes: 2, passes: 3 };
            let svd = pool.install(|| truncated_svd(topical(1500, 1200, 90).0, options, &Silent).unwrap());
            (svd.values, svd.vectors.values.to_vec())
        };
        assert_eq!(with_threads(1), with_threads(5));
    }
}
