//! From a tuple's odds of being a seed to a score that says whether it is true.
//!
//! The two differ, because a true tuple is seldom written down if its relation has few seeds, its
//! concepts are long, or the seeds seldom speak of what is around it. The odds are corrected for
//! that. The correction is rough, so it never lifts a tuple above one that is a likely seed outright.

use serde::{Deserialize, Serialize};

use super::features::Candidate;

/// The share of the seeds that are likely seeds outright.
const OUTRIGHT: f32 = 0.25;
/// The share of the seeds that score above one half. About half of the other tuples there are true.
const USEFUL: f32 = 0.55;
/// With this many seeds among the candidates, the odds of being a seed are all that counts.
const PLENTY: f32 = 2000.0;
const GREATEST_CORRECTION: f32 = 7.0;
/// Flattens the odds, so that scores use the whole range.
const SLOPE: f32 = 0.5;

/// What makes a true tuple unlikely to be a seed.
pub(super) struct Obscurity {
    /// The seeds of the largest relation, over those of the tuple's.
    pub rarity: f32,
    /// The words of its head and tail.
    pub words: usize,
    /// The concepts that seeds join to both its ends, weighted.
    pub neighbours: f32,
    /// Its best cosine with a seed that has its head, plus that with one that has its tail.
    pub resemblance: f32,
}

impl Obscurity {
    /// The correction to the log-odds. The weights are round figures, checked against a
    /// model-labelled sample.
    pub fn correction(&self) -> f32 {
        0.7 * self.rarity.ln() + 0.7 * (self.words - 2) as f32 - 0.3 * (0.3 + self.neighbours).ln()
            + 3.0 * self.resemblance
    }
}

/// From the ceiling up, every tuple gets the greatest correction, and so keeps its place.
fn corrected(odds: f32, correction: f32, ceiling: f32) -> f32 {
    let outright = (1.0 + (odds - ceiling) * 2.0).clamp(0.0, 1.0);
    odds + outright * GREATEST_CORRECTION + (1.0 - outright) * correction.min(GREATEST_CORRECTION)
}

/// Where the seeds of a model lie on the log-odds.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(in crate::mine) struct Scale {
    /// From 0 to 1: the weight of the odds of being a seed, against those for few seeds.
    trust: f32,
    /// The log-odds above which a tuple is a likely seed outright.
    ceiling: f32,
    /// What scores one half.
    midpoint: f32,
}

impl Scale {
    /// Fits the scale to the seeds, each with its log-odds. `is_trained`: trees gave those odds.
    pub fn fit(seeds: &[(&Candidate, f32)], is_trained: bool) -> Self {
        let best = |mut values: Vec<f32>, share: f32| {
            values.sort_by(|a, b| b.total_cmp(a));
            values.get((values.len() as f32 * share) as usize).copied()
        };
        let trust = if is_trained { (seeds.len() as f32 / PLENTY).min(1.0) } else { 0.0 };
        let ceiling = best(seeds.iter().map(|&(_, odds)| odds).collect(), OUTRIGHT).unwrap_or(0.0);
        let margins = seeds.iter().map(|&(seed, odds)| corrected(odds, seed.correction, ceiling)).collect();
        Self { trust, ceiling, midpoint: best(margins, USEFUL).unwrap_or(0.0) }
    }

    fn margin(self, candidate: &Candidate, odds: f32) -> f32 {
        let plenty = corrected(odds, candidate.correction, self.ceiling) - self.midpoint;
        self.trust * plenty + (1.0 - self.trust) * candidate.sparse_odds
    }

    /// From 0 to 1, in six decimals.
    pub fn score(self, candidate: &Candidate, odds: f32) -> f64 {
        (1e6 / (1.0 + f64::from(-SLOPE * self.margin(candidate, odds)).exp())).round() / 1e6
    }
}
