//! Gradient descent on the classifier and, if it is fine-tuned, the encoder.

use candle_core::{Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use itertools::Itertools;
use rand::Rng;
use rand::seq::SliceRandom;

use super::NeuralOptions;
use super::classifier::{Classifier, Placed};
use super::encoder::{Encoder, Sequence};
use super::examples::Example;
use super::groups::Groups;
use super::support::Supports;
use crate::{Error, Progress, Result};

/// The tuples in one step.
const BATCH: usize = 32;
/// A frozen encoder's classifier trains for about so many steps, however many the examples.
const STEPS: usize = 3000;

pub struct Trainer<'a> {
    encoder: &'a Encoder,
    supports: &'a Supports<'a>,
    sequences: Vec<Sequence>,
    /// By graph, the vectors of its words; empty if the encoder is fine-tuned.
    frozen: Vec<Tensor>,
    pub classifier: Classifier,
    /// The classifier's, and the encoder's.
    variables: [Vec<Var>; 2],
}

impl<'a> Trainer<'a> {
    /// A frozen encoder reads each graph here, once for all epochs.
    pub fn new(
        encoder: &'a Encoder,
        supports: &'a Supports<'a>,
        (classifier, variables): (Classifier, Vec<Var>),
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (sequences, mut frozen) = (supports.sequences(encoder)?, Vec::new());
        if encoder.variables.is_empty() {
            progress.stage("encoding graphs", Some(sequences.len() as u64));
            let split = |graphs: &[usize], words: Tensor| {
                let of_graph = |(graph, start): (usize, usize)| {
                    Ok((graph, words.narrow(0, start, sequences[graph].words())?))
                };
                starts(graphs, &sequences).map(of_graph).collect::<Result<Vec<_>>>()
            };
            let encoded = encoder.each_batch(&sequences, progress, split)?.into_iter().flatten();
            frozen = encoded.sorted_by_key(|&(graph, _)| graph).map(|(_, words)| words).collect();
        }
        Ok(Self {
            encoder,
            supports,
            sequences,
            frozen,
            classifier,
            variables: [variables, encoder.variables.clone()],
        })
    }

    /// Trains, and leaves the weights of the epoch with the least loss on `held_out`. Returns that
    /// epoch's logits of `held_out`.
    pub fn run(
        &self,
        mut examples: Vec<Example>,
        held_out: &[Example],
        options: &NeuralOptions,
        random: &mut impl Rng,
        progress: &dyn Progress,
    ) -> Result<Vec<f32>> {
        let batches = examples.len().div_ceil(BATCH);
        let by_default = if options.fine_tune { 3 } else { (STEPS / batches).clamp(3, 100) };
        let epochs = options.epochs.map_or(by_default, |epochs| epochs.get().into());
        let rates = [options.learning_rate, options.learning_rate / 10.0];
        let mut optimisers: Vec<_> = self
            .variables
            .iter()
            .map(|variables| AdamW::new(variables.clone(), ParamsAdamW::default()))
            .try_collect()?;
        let mut best: Option<(f32, usize, Vec<f32>, Vec<Tensor>)> = None;
        for epoch in 0..epochs {
            progress.stage(&format!("training, epoch {} of {epochs}", epoch + 1), Some(batches as u64));
            examples.shuffle(random);
            for (step, batch) in (epoch * batches..).zip(examples.chunks(BATCH)) {
                let gradients = loss(&self.logits(batch, Encoder::forward)?, batch)?.backward()?;
                // The rate rises over the first twentieth of the steps, and falls to 0 at the last.
                let done = (step as f64 + 0.5) / (epochs * batches) as f64;
                for (optimiser, rate) in optimisers.iter_mut().zip(rates) {
                    optimiser.set_learning_rate(rate * (20.0 * done).min(1.0 - done));
                    optimiser.step(&gradients)?;
                }
                progress.advance(1)?;
            }
            let judge =
                |batch| progress.advance(0).and_then(|()| Ok(self.logits(batch, Encoder::infer)?.detach()));
            let logits = Tensor::cat(&held_out.chunks(BATCH).map(judge).collect::<Result<Vec<_>>>()?, 0)?;
            let loss: f32 = loss(&logits, held_out)?.to_scalar()?;
            if loss < best.as_ref().map_or(f32::INFINITY, |best| best.0) {
                let weights =
                    self.variables.iter().flatten().map(|variable| variable.as_detached_tensor().copy());
                best = Some((loss, epoch + 1, logits.to_vec1()?, weights.try_collect()?));
            }
        }
        let (loss, epoch, logits, weights) =
            best.ok_or_else(|| Error::Invalid("training diverged. Give a lower --learning-rate".into()))?;
        self.variables
            .iter()
            .flatten()
            .zip(&weights)
            .try_for_each(|(variable, weight)| variable.set(weight))?;
        progress.note(&format!("epoch {epoch} of {epochs} is kept, with a held-out loss of {loss:.4}"));
        Ok(logits)
    }

    /// For each example, the mean of the logits of its graphs.
    fn logits(
        &self,
        batch: &[Example],
        encode: fn(&Encoder, &[&Sequence]) -> Result<Tensor>,
    ) -> Result<Tensor> {
        let views = |example: &Example| &self.supports.views[example.claim];
        let order = |&graph: &usize| (self.sequences[graph].ids.len(), graph);
        let graphs =
            batch.iter().flat_map(views).map(|view| view.graph).sorted_by_key(order).dedup().collect_vec();
        let words = if self.frozen.is_empty() {
            encode(self.encoder, &graphs.iter().map(|&graph| &self.sequences[graph]).collect_vec())?
        } else {
            Tensor::cat(&graphs.iter().map(|&graph| &self.frozen[graph]).collect_vec(), 0)?
        };
        let starts: foldhash::HashMap<_, _> = starts(&graphs, &self.sequences).collect();
        let (mut placed, mut tuples) = (Vec::new(), Groups::default());
        for views in batch.iter().map(views) {
            tuples.push(placed.len()..placed.len() + views.len());
            let place = |&view: &super::support::View| Placed {
                view,
                frame: &self.supports.frames[view.graph],
                start: starts[&view.graph],
            };
            placed.extend(views.iter().map(place));
        }
        Ok(tuples.means(&self.classifier.logits(&words, &placed)?)?.squeeze(1)?)
    }
}

/// Each of some graphs, with the row at which its words begin when they are end to end.
pub fn starts(graphs: &[usize], sequences: &[Sequence]) -> impl Iterator<Item = (usize, usize)> {
    graphs
        .iter()
        .scan(0, |next, &graph| Some((graph, std::mem::replace(next, *next + sequences[graph].words()))))
}

/// The weighted cross-entropy: softplus(z) − yz, where z is a logit plus its example's prior.
fn loss(logits: &Tensor, examples: &[Example]) -> candle_core::Result<Tensor> {
    let column = |value: fn(&Example) -> f32| Tensor::from_iter(examples.iter().map(value), logits.device());
    let sums = (logits + column(|example| example.prior)?)?;
    // The shift only keeps exp in range. It is a constant, so the slope is right at 0 too, where training starts.
    let shift = sums.detach().relu()?;
    let softplus = (((&sums - &shift)?.exp()? + shift.neg()?.exp()?)?.log()? + &shift)?;
    let losses = (softplus - (sums * column(|example| f32::from(example.is_true))?)?)?;
    (losses * column(|example| example.weight)?)?.mean_all()
}
