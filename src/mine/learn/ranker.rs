//! Trains the trees to tell seeds from the other candidates.
//!
//! The others are sampled in proportion to the chance that their patterns give them (local
//! case-control sampling). The trees thus learn a correction to that chance, and with few seeds or
//! none the chance itself is what ranks.

use std::path::Path;

use forust_ml::constraints::Constraint;
use forust_ml::data::Matrix;
use forust_ml::gradientbooster::GradientBooster;
use forust_ml::sampler::SampleMethod;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zerocopy::{FromZeros, IntoBytes};

use crate::mine::concept::Concept;
use crate::mine::matches::{MINED, Match, Task};
use crate::mine::mentions::Mention;
use crate::mine::model::Model;
use crate::mine::model::forest::{self, DEPTH, LANES, LEAVES, Tree};
use crate::mine::rank::features::{Candidate, Describer, FEATURES, RISING};
use crate::mine::rank::{Miner, by_tuple};
use crate::mine::tune;
use crate::spill::Sorter;
use crate::{Error, Index, Progress, Result};

/// With fewer seeds among the candidates, trees would learn only noise.
pub(super) const LEAST_SEEDS: usize = 30;
/// Beyond this many graphs, only a share of the tuples that are no seeds is collected.
const FULLY_READ: f64 = 2e6;

/// A candidate, and how many it stands for.
struct Example {
    candidate: Candidate,
    weight: f32,
}

/// What training gives.
pub(super) struct Ranker {
    pub trees: Vec<Tree>,
    pub midpoints: Vec<f32>,
    /// The seeds that it was trained on.
    pub seeds: usize,
}

/// A number from 0 to 1 that is fixed for a head, a tail and a salt.
fn lot(ends: &[Concept; 2], salt: u64) -> f32 {
    (xxh3_64_with_seed(ends.as_bytes(), salt) >> 40) as f32 / (1 << 24) as f32
}

pub(super) fn train(
    index: &Index,
    model: &Model,
    scratch: &Path,
    memory: usize,
    progress: &dyn Progress,
) -> Result<Ranker> {
    let miner = Miner::new(index, model)?;
    let graphs: usize = MINED.iter().map(|&kind| index.count(kind)).sum();
    let share = (FULLY_READ / graphs as f64).min(1.0) as f32;
    let knowledge = miner.finder.knowledge;
    let is_labelled = |mentions: [&Mention; 2]| {
        mentions[0].known.zip(mentions[1].known).is_some_and(|ends| knowledge.is_labelled(ends.into()))
    };
    let is_collected = |ends: &[Concept; 2]| share == 1.0 || lot(ends, u64::MAX) < share;
    let (tasks, mut sorter) = (Task::all(index), Sorter::new(scratch, memory / 2));
    progress.stage("finding examples", Some(tasks.len() as u64));
    miner.collect(
        &tasks,
        &mut sorter,
        |found, mentions| is_collected(&found.ends) || is_labelled(mentions),
        progress,
    )?;

    // The chances of all candidates add up to about the support of all patterns.
    let support: u64 = model.patterns().iter().map(|pattern| pattern.support).sum();
    let rate = (tune("NEG", 100_000.0) as f32 / support as f32).clamp(0.01, 500.0);
    let sample = |matches: &[Match]| {
        let (mut describer, mut candidates) = (Describer::new(&miner, true)?, Vec::new());
        matches.chunk_by(|a, b| a.ends == b.ends).try_for_each(|group| {
            let ends = &group[0].ends;
            let is_drawn = |relation: u32, chance: f32| {
                lot(ends, relation.into()) < rate * chance / share && is_collected(ends)
            };
            describer.describe(
                group,
                |relation, chance| chance.is_none_or(|chance| is_drawn(relation, chance)),
                &mut candidates,
            )
        })?;
        Ok(candidates)
    };
    let mut examples = Vec::new();
    by_tuple(sorter, "describing examples", progress, sample, |candidates: Vec<Candidate>| {
        examples.extend(candidates.into_iter().map(|candidate| {
            let weight = match candidate {
                Candidate { is_seed: true, .. } => 1.0,
                // One tuple known to be false outweighs several that are merely no seeds.
                Candidate { is_refuted: true, .. } => (rate * candidate.chance).max(1.0) * 5.0,
                _ => (rate * candidate.chance / share).max(1.0),
            };
            Example { candidate, weight }
        }));
        Ok(())
    })?;

    progress.stage("training the ranker", None);
    let seeds = examples.iter().filter(|example| example.candidate.is_seed).count();
    let trees =
        if (LEAST_SEEDS..examples.len()).contains(&seeds) { boost(&examples, seeds)? } else { Vec::new() };
    let midpoints = midpoints(&examples, &trees, rate, &model.description.seeds);
    Ok(Ranker { trees, midpoints, seeds })
}

fn boost(examples: &[Example], seeds: usize) -> Result<Vec<Tree>> {
    let columns: Vec<f64> = (0..FEATURES)
        .flat_map(|feature| examples.iter().map(move |example| example.candidate.features[feature].into()))
        .collect();
    let (labels, weights): (Vec<f64>, Vec<f64>) = examples
        .iter()
        .map(|example| (f64::from(example.candidate.is_seed), f64::from(example.weight)))
        .unzip();
    let mut booster = GradientBooster::default()
        .set_iterations(tune("TREES", 150.0) as usize)
        .set_learning_rate((tune("RATE", 0.08) * (seeds as f64 / 1000.0).min(1.0).sqrt()) as f32)
        .set_max_depth(if seeds < 500 { 3 } else { DEPTH })
        .set_l2(tune("L2", 20.0) as f32)
        .set_min_leaf_weight(tune("LEAF", 5.0) as f32)
        .set_nbins(48)
        .set_colsample_bytree(tune("COLS", 0.4))
        .set_sample_method(SampleMethod::None)
        .set_allow_missing_splits(false)
        .set_tiled_histograms(true)
        .set_monotone_constraints(Some((0..RISING).map(|feature| (feature, Constraint::Positive)).collect()));
    let failed = |cause| Error::Invalid(format!("the ranker could not be trained: {cause}"));
    booster.fit(&Matrix::new(&columns, examples.len(), FEATURES), &labels, &weights, None).map_err(failed)?;
    Ok(booster.trees.iter().map(completed).collect())
}

/// A tree in the stored form. A leaf above the last level repeats itself down to it.
fn completed(grown: &forust_ml::tree::Tree) -> Tree {
    let (mut tree, mut sources) = (Tree::new_zeroed(), [0; 2 * LEAVES]);
    for node in 1..LEAVES {
        let source = &grown.nodes[sources[node]];
        (tree.features[node], tree.thresholds[node]) =
            (source.split_feature as u32, source.split_value as f32);
        [sources[2 * node], sources[2 * node + 1]] =
            if source.is_leaf { [sources[node]; 2] } else { [source.left_child, source.right_child] };
    }
    tree.leaves = std::array::from_fn(|leaf| grown.nodes[sources[LEAVES + leaf]].weight_value);
    tree
}

/// By relation, the log-odds at which a tuple scores one half.
fn midpoints(examples: &[Example], trees: &[Tree], rate: f32, seeds: &[u32]) -> Vec<f32> {
    let _ = rate;
    let mut margins = Vec::new();
    for examples in examples.chunks(LANES) {
        let columns: [_; FEATURES] = std::array::from_fn(|feature| {
            std::array::from_fn(|lane| {
                examples.get(lane).map_or(0.0, |example| example.candidate.features[feature])
            })
        });
        let corrections = forest::evaluate(trees, &columns);
        margins.extend(
            examples
                .iter()
                .zip(corrections)
                .filter(|(example, _)| example.candidate.is_seed)
                .map(|(example, correction)| example.candidate.chance.ln() + correction),
        );
    }
    margins.sort_by(f32::total_cmp);
    let midpoint =
        margins.get((margins.len() as f64 * tune("CUT", 0.35)) as usize).copied().unwrap_or(f32::MIN);
    let mean = seeds.iter().sum::<u32>() as f32 / seeds.len() as f32;
    seeds
        .iter()
        .map(|&count| midpoint + tune("ALPHA", 0.0) as f32 * (count.max(1) as f32 / mean).ln())
        .collect()
}
