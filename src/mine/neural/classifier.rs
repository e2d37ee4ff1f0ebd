//! The paper's f(k|g): from the vectors of a graph's words to the log-odds that a tuple is true.

use std::collections::HashMap;
use std::path::Path;

use candle_core::{DType, Device, Tensor, Var};
use rand::Rng;

use super::groups::Groups;
use super::support::{Frame, View};
use crate::mine::clause::each;
use crate::{Error, Kind, Result};

const FILE: &str = "classifier.safetensors";
/// Frequencies go by their log2: 1, 2 to 3, and so on up to 64 or more.
const BUCKETS: usize = 7;
/// The length of the embeddings of frequency and type.
const EMBEDDING: usize = 16;
const ATTENTION: &str = "attention";

/// A tuple in a graph whose words begin at some row of a tensor.
pub struct Placed<'a> {
    pub view: View,
    pub frame: &'a Frame,
    pub start: usize,
}

/// The dense layer of a relation is the sum of `shared` and its row of `heads`, so that a relation
/// with few examples learns from the others.
pub struct Classifier {
    /// The dense layer over [e, e']; `None` for the paper's baseline.
    attention: Option<Tensor>,
    frequencies: Tensor,
    kinds: Tensor,
    shared: Tensor,
    heads: Tensor,
}

impl Classifier {
    /// One that says 0 of everything, and the variables that train it.
    pub fn untrained(
        width: usize,
        relations: usize,
        attends: bool,
        random: &mut impl Rng,
        device: &Device,
    ) -> Result<(Self, Vec<Var>)> {
        let inputs = width * if attends { 4 } else { 2 } + 2 * EMBEDDING + 1;
        let mut variables = Vec::new();
        let mut variable = |rows: usize, columns: usize, spread: f32| {
            let numbers = (0..rows * columns).map(|_| spread * random.gen_range(-1.0..1.0)).collect();
            let variable = Var::from_vec::<_, f32>(numbers, (rows, columns), device)?;
            variables.push(variable.clone());
            Ok::<_, Error>(variable.into_inner())
        };
        let classifier = Self {
            frequencies: variable(BUCKETS, EMBEDDING, 0.5)?,
            kinds: variable(2, EMBEDDING, 0.5)?,
            shared: variable(1, inputs, 0.0)?,
            heads: variable(relations, inputs, 0.0)?,
            attention: attends.then(|| variable(2 * width, 1, 0.0)).transpose()?,
        };
        Ok((classifier, variables))
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        let always = [
            ("frequencies", &self.frequencies),
            ("kinds", &self.kinds),
            ("shared", &self.shared),
            ("heads", &self.heads),
        ];
        let attention = self.attention.as_ref().map(|tensor| (ATTENTION, tensor));
        super::stored::save_tensors(always.into_iter().chain(attention), &folder.join(FILE))
    }

    pub fn open(folder: &Path, device: &Device) -> Result<Self> {
        let mut stored: HashMap<_, _> = candle_core::safetensors::load(folder.join(FILE), device)?;
        let attention = stored.remove(ATTENTION);
        let mut take = |name| super::stored::take_tensor(&mut stored, name, &folder.join(FILE));
        Ok(Self {
            attention,
            frequencies: take("frequencies")?,
            kinds: take("kinds")?,
            shared: take("shared")?,
            heads: take("heads")?,
        })
    }

    /// A column with the log-odds of each view. `words` has a row for each word of their graphs.
    pub fn logits(&self, words: &Tensor, views: &[Placed<'_>]) -> Result<Tensor> {
        // Only the words of heads and tails are pooled, so only they need attend.
        let (mut centres, mut neighbours, mut ends) = (Vec::new(), Groups::default(), Groups::default());
        for &Placed { view, frame, start } in views {
            for end in view.ends {
                let first = centres.len();
                for word in each(end) {
                    centres.push((start + word) as u32);
                    neighbours.push(each(frame.neighbours[word]).map(|neighbour| start + neighbour));
                }
                ends.push(first..centres.len());
            }
        }
        let device = words.device();
        let mut centres = words.index_select(&Tensor::new(centres, device)?, 0)?;
        if let Some(attention) = &self.attention {
            centres = Tensor::cat(&[&centres, &attend(attention, &centres, &neighbours, words)?], 1)?;
        }
        let rows = |table: &Tensor, row: fn(&Placed<'_>) -> u32| {
            table.index_select(&Tensor::from_iter(views.iter().map(row), device)?, 0)
        };
        let inputs = [
            ends.means(&centres)?.reshape((views.len(), ()))?,
            rows(&self.frequencies, |placed| (placed.frame.frequency.log2() as u32).min(BUCKETS as u32 - 1))?,
            rows(&self.kinds, |placed| u32::from(placed.frame.kind == Kind::Pair))?,
            Tensor::ones((views.len(), 1), DType::F32, device)?,
        ];
        let weights = rows(&self.heads.broadcast_add(&self.shared)?, |placed| placed.view.relation)?;
        Ok((Tensor::cat(&inputs, 1)? * weights)?.sum_keepdim(1)?)
    }
}

/// For each centre e: ê = Σ a(e, e') e' over its neighbours e', where a is the softmax of a dense
/// layer over [e, e']. A word without neighbours gets 0.
fn attend(
    layer: &Tensor,
    centres: &Tensor,
    neighbours: &Groups,
    words: &Tensor,
) -> candle_core::Result<Tensor> {
    if neighbours.are_empty() {
        return centres.zeros_like();
    }
    let (others, width) = (neighbours.members(words)?, words.dim(1)?);
    let own = neighbours.spread(&centres.matmul(&layer.narrow(0, 0, width)?)?)?;
    // Within these bounds exp neither overflows nor leaves a sum of 0.
    let raised = (own + others.matmul(&layer.narrow(0, width, width)?)?)?.clamp(-40f32, 40f32)?.exp()?;
    let shares = (&raised / neighbours.spread(&neighbours.sums(&raised)?)?)?;
    neighbours.sums(&others.broadcast_mul(&shares)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tensor<const N: usize>(rows: &[[f32; N]]) -> Tensor {
        Tensor::from_slice(rows.as_flattened(), (rows.len(), N), &Device::Cpu).unwrap()
    }

    /// A chain 0 - 1 - 2, and 3 alone. With the layer (1, 1, ln 3, 0), word 1 gives its neighbours
    /// (1, 0) and (0, 2) weights in the ratio 3 : 1.
    fn example() -> (Tensor, Tensor, Frame) {
        let frame = Frame { neighbours: vec![0b010, 0b101, 0b010, 0], frequency: 5.0, kind: Kind::Pair };
        (
            tensor(&[[1.0, 0.0], [1.0, 1.0], [0.0, 2.0], [7.0, 7.0]]),
            tensor(&[[1.0], [1.0], [3f32.ln()], [0.0]]),
            frame,
        )
    }

    fn assert_near(found: &Tensor, wanted: &Tensor) {
        let gap: f32 = (found - wanted).unwrap().abs().unwrap().sum_all().unwrap().to_scalar().unwrap();
        assert!(gap < 1e-4, "{found} is not {wanted}");
    }

    #[test]
    fn attention_reaches_only_neighbours() {
        let ((words, layer, frame), mut neighbours) = (example(), Groups::default());
        frame.neighbours.iter().for_each(|&positions| neighbours.push(each(positions)));
        let attended = attend(&layer, &words, &neighbours, &words).unwrap();
        assert_near(&attended, &tensor(&[[1.0, 1.0], [0.75, 0.5], [1.0, 1.0], [0.0, 0.0]]));
    }

    #[test]
    fn a_logit_pools_head_and_tail_and_adds_frequency_and_type() {
        let (words, layer, frame) = example();
        let numbered = |rows: usize| {
            tensor(&(0..rows).map(|row| [row as f32 / EMBEDDING as f32; EMBEDDING]).collect::<Vec<_>>())
        };
        let mut head = [1.0; 8 + 2 * EMBEDDING + 1];
        head[..8].copy_from_slice(&[1.0, 2.0, 4.0, 8.0, 0.0, -1.0, 0.0, 3.0]);
        let classifier = Classifier {
            attention: Some(layer),
            frequencies: numbered(BUCKETS),
            kinds: numbered(2),
            shared: tensor(&[head.map(|_| 0.0)]),
            heads: tensor(&[head.map(|_| 9.0), head]),
        };
        // The head is words 0 and 1: (1, 0.5, 0.875, 0.75). The tail is word 2: (0, 2, 1, 1).
        let view = View { graph: 0, ends: [0b011, 0b100], relation: 1 };
        let logits = classifier.logits(&words, &[Placed { view, frame: &frame, start: 0 }]).unwrap();
        assert_near(&logits, &tensor(&[[11.5 + 1.0 + 2.0 + 1.0 + 1.0]]));
    }
}
