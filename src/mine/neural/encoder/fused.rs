//! The same layer for inference on the CPU: in place, on one thread, with the widest vector
//! instructions. candle would copy the rows at each step, and call `erf` for each number.

use candle_core::{Result, Storage, Tensor};
use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use super::layer::{Affine, Layer};
use crate::vectorised::vectorised;

/// Room for a layer's steps, reused by the next layer.
#[derive(Default)]
pub struct Scratch {
    projected: [Vec<f32>; 3],
    weights: Vec<f32>,
    attended: Vec<f32>,
    wide: Vec<f32>,
}

impl Layer {
    /// As [`Layer::forward`].
    pub fn forward_in_place(&self, rows: &mut [f32], lengths: &[usize], scratch: &mut Scratch) -> Result<()> {
        for (projection, out) in self.projections.iter().zip(&mut scratch.projected) {
            projection.dense_into(rows, out)?;
        }
        self.attend_into(self.merge.bias.elem_count(), lengths, scratch);
        self.merge.add_dense(&scratch.attended, rows)?;
        self.first_norm.norm_in_place(rows, self.epsilon)?;
        self.widen.dense_into(rows, &mut scratch.wide)?;
        gelu(&mut scratch.wide);
        self.narrow.add_dense(&scratch.wide, rows)?;
        self.second_norm.norm_in_place(rows, self.epsilon)
    }

    fn attend_into(&self, width: usize, lengths: &[usize], scratch: &mut Scratch) {
        let Scratch { projected, weights, attended, .. } = scratch;
        attended.resize(projected[0].len(), 0.0);
        let (size, mut start) = (width / self.heads, 0);
        for &length in lengths {
            weights.resize(length * length, 0.0);
            for column in (0..width).step_by(size) {
                let [query, key, value] =
                    projected.each_ref().map(|all| matrix(all, width).submatrix(start, column, length, size));
                let scale = (size as f32).sqrt().recip();
                matmul(matrix_mut(weights, length), Accum::Replace, query, key.transpose(), scale, Par::Seq);
                weights.chunks_mut(length).for_each(softmax);
                let out = matrix_mut(attended, width).submatrix_mut(start, column, length, size);
                matmul(out, Accum::Replace, matrix(weights, length), value, 1.0, Par::Seq);
            }
            start += length;
        }
    }
}

impl Affine {
    fn with_numbers(&self, work: impl FnOnce(&[f32], &[f32])) -> Result<()> {
        with_numbers(&self.weight, |weight| with_numbers(&self.bias, |bias| work(weight, bias)))?
    }

    fn dense_into(&self, rows: &[f32], out: &mut Vec<f32>) -> Result<()> {
        let (outputs, inputs) = self.weight.dims2()?;
        out.clear();
        out.resize(rows.len() / inputs * outputs, 0.0);
        self.add_dense(rows, out)
    }

    fn add_dense(&self, rows: &[f32], sums: &mut [f32]) -> Result<()> {
        self.with_numbers(|weight, bias| {
            for sums in sums.chunks_mut(bias.len()) {
                sums.iter_mut().zip(bias).for_each(|(sum, bias)| *sum += bias);
            }
            let inputs = weight.len() / bias.len();
            let (rows, weight) = (matrix(rows, inputs), matrix(weight, inputs).transpose());
            matmul(matrix_mut(sums, bias.len()), Accum::Add, rows, weight, 1.0, Par::Seq);
        })
    }

    fn norm_in_place(&self, rows: &mut [f32], epsilon: f32) -> Result<()> {
        self.with_numbers(|weight, bias| {
            let (width, ones) = (bias.len() as f32, vec![1.0; bias.len()]);
            for row in rows.chunks_mut(bias.len()) {
                let mean = crate::lsa::dot(row, &ones) / width;
                row.iter_mut().for_each(|number| *number -= mean);
                let scale = (crate::lsa::dot(row, row) / width + epsilon).sqrt().recip();
                for ((number, weight), bias) in row.iter_mut().zip(weight).zip(bias) {
                    *number = *number * scale * weight + bias;
                }
            }
        })
    }
}

/// Lends the numbers of a tensor that is whole and on the CPU.
fn with_numbers<R>(tensor: &Tensor, work: impl FnOnce(&[f32]) -> R) -> Result<R> {
    let (storage, layout) = tensor.storage_and_layout();
    match (&*storage, layout.contiguous_offsets()) {
        (Storage::Cpu(numbers), Some((start, end))) => Ok(work(&numbers.as_slice()?[start..end])),
        _ => candle_core::bail!("a weight is not contiguous on the CPU"),
    }
}

fn matrix(numbers: &[f32], width: usize) -> MatRef<'_, f32> {
    MatRef::from_row_major_slice(numbers, numbers.len() / width, width)
}

fn matrix_mut(numbers: &mut [f32], width: usize) -> MatMut<'_, f32> {
    let height = numbers.len() / width;
    MatMut::from_row_major_slice_mut(numbers, height, width)
}

fn softmax(row: &mut [f32]) {
    let greatest = row.iter().copied().fold(f32::MIN, f32::max);
    row.iter_mut().for_each(|number| *number = (*number - greatest).exp());
    let scale = row.iter().sum::<f32>().recip();
    row.iter_mut().for_each(|number| *number *= scale);
}

/// x Φ(x), with erf by formula 7.1.28 of Abramowitz and Stegun, which is good to 3e-7.
fn gelu(numbers: &mut [f32]) {
    const TERMS: [f32; 6] =
        [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2];
    vectorised(
        #[inline(always)]
        || {
            for number in numbers {
                let size = number.abs() * std::f32::consts::FRAC_1_SQRT_2;
                let base = 1.0 + TERMS.iter().fold(0.0, |sum, term| (sum + term) * size);
                let complement = (0..4).fold(base, |power, _| power * power).recip();
                *number = 0.5 * (*number + number.abs() * (1.0 - complement));
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use candle_core::Device;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn it_agrees_with_the_layer_that_is_trained() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
        let mut tensor = |shape: &[usize]| {
            let numbers = (0..shape.iter().product()).map(|_: usize| random.gen_range(-1f32..1.0)).collect();
            Tensor::from_vec::<_, f32>(numbers, shape, &Device::Cpu).unwrap()
        };
        let (lengths, rows) = ([3, 3, 1, 7], tensor(&[14, 12]));
        let mut affine = |shape: &[usize]| Affine { weight: tensor(shape), bias: tensor(&shape[..1]) };
        let layer = Layer {
            projections: [(); 3].map(|()| affine(&[12, 12])),
            merge: affine(&[12, 12]),
            first_norm: affine(&[12]),
            widen: affine(&[40, 12]),
            narrow: affine(&[12, 40]),
            second_norm: affine(&[12]),
            heads: 3,
            epsilon: 1e-12,
        };
        let numbers = |rows: &Tensor| rows.flatten_all().unwrap().to_vec1::<f32>().unwrap();
        let (mut fused, plain) = (numbers(&rows), numbers(&layer.forward(&rows, &lengths).unwrap()));
        layer.forward_in_place(&mut fused, &lengths, &mut Scratch::default()).unwrap();
        assert!(fused.iter().zip(plain).all(|(fused, plain)| (fused - plain).abs() < 1e-4));
    }
}
