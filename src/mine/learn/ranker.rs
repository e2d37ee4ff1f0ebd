//! Trains the trees to tell seeds from the other candidates.
//!
//! The others are sampled in proportion to the chance that their patterns give them (local
//! case-control sampling). The trees thus learn a correction to that chance, and with few seeds or
//! none the chance itself is what ranks.

use std::path::Path;

use forust_ml::constraints::Constraint;
use forust_ml::data::Matrix;
use forust_ml::gradientbooster::GradientBooster;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zerocopy::{FromZeros, IntoBytes};

use crate::mine::concept::Concept;
use crate::mine::matches::{MINED, Match, Task};
use crate::mine::mentions::Mention;
use crate::mine::model::Model;
use crate::mine::model::forest::{DEPTH, LEAVES, Tree};
use crate::mine::rank::features::{Candidate, Describer, FEATURES, RISING};
use crate::mine::rank::scale::Scale;
use crate::mine::rank::{Miner, by_tuple, log_odds};
use crate::spill::Sorter;
use crate::{Error, Index, Progress, Result};

/// With fewer seeds among the candidates, trees would learn only noise.
pub(super) const LEAST_SEEDS: usize = 30;
/// Sets how many other candidates are sampled; those of several patterns overlap, so fewer are.
const OTHERS: f32 = 150_000.0;
/// Beyond this many graphs, only a share of the tuples that are no seeds is collected.
const FULLY_READ: f64 = 2e6;

/// What training gives.
pub(super) struct Ranker {
    pub trees: Vec<Tree>,
    pub scale: Scale,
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
    miner.collect(
        "finding examples",
        &tasks,
        &mut sorter,
        |found, mentions| is_collected(&found.ends) || is_labelled(mentions),
        progress,
    )?;

    // The chances of all candidates add up to about the support of all patterns.
    let support: u64 = model.patterns().iter().map(|pattern| pattern.support).sum();
    let rate = (OTHERS / support as f32).clamp(0.01, 500.0);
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
        examples.extend(candidates);
        Ok(())
    })?;

    progress.stage("training the ranker", None);
    let weight = |example: &Candidate| match example {
        Candidate { is_seed: true, .. } => 1.0,
        // One tuple known to be false outweighs several that are merely no seeds.
        Candidate { is_refuted: true, .. } => (rate * example.chance).max(1.0) * 5.0,
        _ => (rate * example.chance / share).max(1.0),
    };
    let seeds = examples.iter().filter(|example| example.is_seed).count();
    let trees = if (LEAST_SEEDS..examples.len()).contains(&seeds) {
        boost(&examples, weight, seeds)?
    } else {
        Vec::new()
    };
    examples.retain(|example| example.is_seed);
    let scale = Scale::fit(&log_odds(&trees, &examples).collect::<Vec<_>>(), !trees.is_empty());
    Ok(Ranker { scale, trees, seeds })
}

fn boost(examples: &[Candidate], weight: impl Fn(&Candidate) -> f32, seeds: usize) -> Result<Vec<Tree>> {
    let column = |feature: usize| examples.iter().map(move |example| f64::from(example.features[feature]));
    let columns: Vec<_> = (0..FEATURES).flat_map(column).collect();
    let (labels, weights): (Vec<_>, Vec<_>) =
        examples.iter().map(|example| (f64::from(example.is_seed), f64::from(weight(example)))).unzip();
    let mut booster = GradientBooster::default()
        .set_iterations(150)
        .set_learning_rate((0.08 * (seeds as f64 / 1000.0).min(1.0).sqrt()) as f32)
        .set_max_depth(if seeds < 500 { 3 } else { DEPTH })
        .set_l2(20.0)
        .set_min_leaf_weight(5.0)
        .set_nbins(48)
        .set_colsample_bytree(0.4)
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
