//! One score from the fast ranker's, the classifier's and the analogies.

use serde::{Deserialize, Serialize};

use super::analogy::ANALOGIES;

/// The fast ranker's log-odds, the classifier's, and the analogies.
pub type Opinions = [f32; 2 + ANALOGIES];

/// A score is the logistic function of a weighted sum of the opinions.
#[derive(Clone, Serialize, Deserialize)]
pub struct Blend {
    weights: Opinions,
    bias: f32,
}

impl Blend {
    /// The classifier has this `share` of the say, and the fast ranker the rest.
    pub fn fixed(share: f32) -> Self {
        let mut weights = Opinions::default();
        weights[..2].copy_from_slice(&[1.0 - share, share]);
        Self { weights, bias: 0.0 }
    }

    /// Fits tuples that the classifier has not seen. The result is a correction to the fast log-odds
    /// that is 0 on average, so that reranked tuples and the rest share a scale.
    pub fn fit(opinions: &[Opinions], truths: &[bool]) -> Self {
        let Logistic { weights, means, .. } = Logistic::fit(opinions, truths);
        let mut weights = weights.map(|weight| weight / weights[0].max(1.0));
        weights[0] = 1.0;
        Self {
            bias: -weights.iter().zip(means).skip(1).map(|(weight, mean)| weight * mean).sum::<f32>(),
            weights,
        }
    }

    pub fn score(&self, opinions: Opinions) -> f64 {
        let sum: f32 = self.weights.iter().zip(opinions).map(|(weight, opinion)| weight * opinion).sum();
        (logistic(f64::from(sum + self.bias)) * 1e6).round() / 1e6
    }
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Finite even for 0 and 1.
pub fn log_odds(score: f64) -> f32 {
    let score = score.clamp(1e-6, 1.0 - 1e-6);
    (score / (1.0 - score)).ln() as f32
}

/// A logistic regression.
pub struct Logistic<const N: usize> {
    weights: [f32; N],
    means: [f32; N],
    /// The log-odds at the means.
    bias: f32,
}

impl<const N: usize> Logistic<N> {
    /// Coordinate descent on standardised columns, with a ridge that keeps a small sample modest.
    pub fn fit(rows: &[[f32; N]], truths: &[bool]) -> Self {
        const RIDGE: f64 = 5.0;
        let count = rows.len() as f64;
        let mean = |value: &dyn Fn(&[f32; N]) -> f64| rows.iter().map(value).sum::<f64>() / count;
        let means: [f64; N] = std::array::from_fn(|at| mean(&|row| row[at].into()));
        let scales: [f64; N] =
            std::array::from_fn(|at| mean(&|row| (f64::from(row[at]) - means[at]).powi(2)).sqrt().max(1e-3));
        let standard =
            |at: usize| rows.iter().map(|row| (f64::from(row[at]) - means[at]) / scales[at]).collect();
        let columns: Vec<Vec<f64>> = (0..N).map(standard).chain([vec![1.0; rows.len()]]).collect();
        let (mut weights, mut sums) = (vec![0.0; N + 1], vec![0.0; rows.len()]);
        for at in (0..=N).cycle().take(300 * (N + 1)) {
            let ridge = if at < N { RIDGE } else { 0.0 };
            let errors = sums.iter().zip(truths).map(|(&sum, &truth)| f64::from(truth) - logistic(sum));
            let slope: f64 = errors.zip(&columns[at]).map(|(error, value)| error * value).sum();
            // A quarter of the count bounds the curvature, so no step overshoots.
            let step = (slope - ridge * weights[at]) / (count / 4.0 + ridge);
            weights[at] += step;
            sums.iter_mut().zip(&columns[at]).for_each(|(sum, value)| *sum += step * value);
        }
        Self {
            weights: std::array::from_fn(|at| (weights[at] / scales[at]) as f32),
            means: means.map(|mean| mean as f32),
            bias: weights[N] as f32,
        }
    }

    pub fn log_odds(&self, row: [f32; N]) -> f32 {
        self.bias + (0..N).map(|at| self.weights[at] * (row[at] - self.means[at])).sum::<f32>()
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn a_fit_recovers_the_weights_on_the_fast_rankers_scale() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let rows: Vec<Opinions> =
            (0..4000).map(|_| std::array::from_fn(|_| random.gen_range(-1.0..2.0))).collect();
        let truths: Vec<_> = rows
            .iter()
            .map(|row| random.gen_bool(logistic(f64::from(2.0 * row[0] + row[1] - 2.0))))
            .collect();
        let Blend { weights, bias } = Blend::fit(&rows, &truths);
        let wanted = [1.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0];
        assert!(
            weights.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 0.1),
            "{weights:?}"
        );
        assert!((bias + 0.25).abs() < 0.1, "{bias}");
    }
}
