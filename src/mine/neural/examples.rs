//! What the neural ranker is trained on, and what is held out.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use rand::Rng;
use rand::seq::SliceRandom;

use super::support::Claim;
use crate::mine::Method;
use crate::mine::concept::Concept;
use crate::mine::phrase::Lemmatiser;
use crate::mine::rank::Miner;
use crate::read::tuples::{TupleOptions, read_tuples};
use crate::{Error, Result, Silent};

/// A tuple that has support, and what the classifier should say of it.
#[derive(Clone, Copy)]
pub struct Example {
    /// Its place among the claims.
    pub claim: usize,
    pub relation: u32,
    pub is_true: bool,
    /// Log-odds that the classifier's are added to, so that it learns only what they miss.
    pub prior: f32,
    pub weight: f32,
}

/// Refuses a file of labels that are all alike. This needs no model, and so comes before all work.
pub fn check_labels(path: &Path, options: &TupleOptions) -> Result<()> {
    if !path.is_file() && path.exists() || path == "-" {
        return Err(Error::input(
            path.display(),
            None,
            "the neural ranker reads its labels twice, so they must be in a file",
        ));
    }
    let mut seen = [false; 2];
    read_tuples(path, options, &Silent, |tuple| {
        tuple.weight.into_iter().for_each(|label| seen[usize::from(label > 0.0)] = true);
        Ok(())
    })?;
    let missing = match seen {
        [true, true] => return Ok(()),
        [true, false] => "1",
        [false, true] => "0",
        [false, false] => "1 or 0",
    };
    let cause = format!("no tuple is labelled {missing}. The neural ranker needs both true and false ones");
    Err(Error::input(path.display(), None, cause))
}

/// The labelled tuples that the index has the words for, and the number of the others. Of repeats,
/// a label of false wins.
pub fn read_labels(
    miner: &Miner<'_>,
    path: &Path,
    options: &TupleOptions,
    exact: bool,
) -> Result<(BTreeMap<Claim, bool>, usize)> {
    let lemmatiser =
        Lemmatiser { index: miner.index, exact, generalise: miner.model.method() == Method::Default };
    let concept = |phrase| Concept::of_lemmas(miner.index, &lemmatiser.lemmas(phrase)?);
    let (mut labels, mut unknown) = (BTreeMap::new(), 0);
    let mut rows = Vec::new();
    read_tuples(path, options, &Silent, |tuple| {
        let relation = miner.model.description.relation(tuple.relation).ok();
        rows.extend(
            tuple.weight.map(|label| (tuple.head.to_owned(), tuple.tail.to_owned(), relation, label > 0.0)),
        );
        Ok(())
    })?;
    for (head, tail, relation, is_true) in &rows {
        match (concept(head)?, concept(tail)?, relation) {
            (Some(head), Some(tail), &Some(relation)) => {
                *labels.entry(([head, tail], relation)).or_insert(true) &= is_true
            }
            _ => unknown += 1,
        }
    }
    Ok((labels, unknown))
}

/// The paper's split: a tenth of each relation is held out, half of it true. In what is left, the
/// two classes of a relation weigh the same.
pub fn split_balanced(mut examples: Vec<Example>, random: &mut impl Rng) -> [Vec<Example>; 2] {
    examples.shuffle(random);
    examples.sort_by_key(|example| (example.relation, example.is_true));
    let (mut training, mut held_out) = (Vec::new(), Vec::new());
    for relation in examples.chunk_by(|a, b| a.relation == b.relation) {
        let classes: [_; 2] = relation.split_at(relation.partition_point(|example| !example.is_true)).into();
        let held = relation.len().div_ceil(20).min(classes[0].len().min(classes[1].len()) / 2);
        for class in classes {
            let weight = (relation.len() - 2 * held) as f32 / (2 * (class.len() - held)) as f32;
            held_out.extend(&class[..held]);
            training.extend(class[held..].iter().map(|&example| Example { weight, ..example }));
        }
    }
    [training, held_out]
}

/// Holds out a fifth of each class. That keeps their proportions, which a blend is fitted to.
pub fn split_in_proportion(mut examples: Vec<Example>, random: &mut impl Rng) -> [Vec<Example>; 2] {
    examples.shuffle(random);
    examples.sort_by_key(|example| example.is_true);
    let parts: (Vec<_>, Vec<_>) = examples.into_iter().enumerate().partition(|(at, _)| at % 5 != 0);
    [parts.0, parts.1].map(|part| part.into_iter().map(|(_, example)| example).collect())
}

/// The share of held-out examples on the right side of 0: in all, and by relation.
pub fn accuracies(held_out: &[Example], logits: &[f32], relations: &[String]) -> String {
    let verdicts = held_out
        .iter()
        .zip(logits)
        .map(|(example, &logit)| (example.relation, (logit > 0.0) == example.is_true))
        .collect_vec();
    let share = |verdicts: &[(u32, bool)]| {
        let right = verdicts.iter().filter(|(_, is_right)| *is_right).count();
        format!("{:.1}% of {}", 100.0 * right as f64 / verdicts.len() as f64, verdicts.len())
    };
    let mut by_relation = verdicts
        .chunk_by(|a, b| a.0 == b.0)
        .map(|run| format!("{} {}", relations[run[0].0 as usize], share(run)));
    format!("held-out accuracy is {}: {}", share(&verdicts), by_relation.join(", "))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn the_held_out_tenth_is_balanced_and_the_classes_weigh_the_same() {
        let example = |claim| Example {
            claim,
            relation: u32::from(claim >= 200),
            is_true: claim < 40,
            prior: 0.0,
            weight: 1.0,
        };
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
        let [training, held_out] = split_balanced((0..210).map(example).collect(), &mut random);
        assert_eq!(
            held_out.iter().counts_by(|example| (example.relation, example.is_true)),
            [((0, false), 10), ((0, true), 10)].into()
        );
        assert!(training.iter().chain(&held_out).map(|example| example.claim).sorted().eq(0..210));
        for class in [false, true] {
            let of_class =
                training.iter().filter(|example| (example.relation, example.is_true) == (0, class));
            assert!((of_class.map(|example| example.weight).sum::<f32>() - 90.0).abs() < 1e-2);
        }
    }
}
