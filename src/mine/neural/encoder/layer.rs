//! A transformer layer in operations that candle can differentiate, and run on a GPU.
//!
//! Its fused layer norm and last-dimension softmax have no backward pass: with them the loss would
//! fall, and the encoder learn nothing.

use candle_core::{D, Result, Tensor};
use itertools::Itertools;

/// The weight and bias of a dense layer, or of a layer norm.
pub struct Affine {
    pub weight: Tensor,
    pub bias: Tensor,
}

impl Affine {
    fn dense(&self, rows: &Tensor) -> Result<Tensor> {
        rows.matmul(&self.weight.t()?)?.broadcast_add(&self.bias)
    }

    pub fn norm(&self, rows: &Tensor, epsilon: f32) -> Result<Tensor> {
        candle_nn::ops::layer_norm_slow(rows, &self.weight, &self.bias, epsilon)
    }
}

pub struct Layer {
    /// Query, key and value.
    pub projections: [Affine; 3],
    pub merge: Affine,
    pub first_norm: Affine,
    pub widen: Affine,
    pub narrow: Affine,
    pub second_norm: Affine,
    pub heads: usize,
    pub epsilon: f32,
}

impl Layer {
    /// `rows` has sequences of these `lengths` end to end, with no padding.
    pub fn forward(&self, rows: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let attended = self.merge.dense(&self.attend(rows, lengths)?)?;
        let rows = self.first_norm.norm(&(attended + rows)?, self.epsilon)?;
        let fed = self.narrow.dense(&self.widen.dense(&rows)?.gelu_erf()?)?;
        self.second_norm.norm(&(fed + rows)?, self.epsilon)
    }

    /// Self-attention. Consecutive sequences of one length are a batch.
    fn attend(&self, rows: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let width = rows.dim(1)?;
        let [query, key, value] = self.projections.each_ref().map(|projection| projection.dense(rows));
        let (query, key, value) = ((query? / ((width / self.heads) as f64).sqrt())?, key?, value?);
        let (mut batches, mut start) = (Vec::new(), 0);
        for (count, &length) in lengths.iter().dedup_with_count() {
            let by_head = |rows: &Tensor| {
                let batch = rows.narrow(0, start, count * length)?;
                batch.reshape((count, length, self.heads, ()))?.transpose(1, 2)?.contiguous()
            };
            let weights =
                candle_nn::ops::softmax(&by_head(&query)?.matmul(&by_head(&key)?.t()?)?, D::Minus1)?;
            batches
                .push(weights.matmul(&by_head(&value)?)?.transpose(1, 2)?.reshape((count * length, width))?);
            start += count * length;
        }
        Tensor::cat(&batches, 0)
    }
}
