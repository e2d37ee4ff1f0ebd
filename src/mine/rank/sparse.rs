//! The odds of a tuple where seeds are few.
//!
//! A few seeds cluster around what their author happened to think of. That a tuple is made of
//! their concepts then makes it a likely seed, but no likelier to be true: (saturn, orbits, venus).
//! These odds rest on the patterns, and on whether each end is the kind of thing that the seeds have.

use super::evidence::Tally;

/// What the seeds say of one end of a tuple.
pub(super) struct Fit {
    /// Its mean cosine with the other concepts in its role.
    pub typicality: f32,
    /// If another seed has it in this role: the share of seeds that repeat a concept there.
    pub repeats: Option<f32>,
}

/// The log-odds of being true, with round weights that were checked on model-labelled samples.
/// `is_reversed`: a seed leads from the tail to the head.
pub(super) fn log_odds(tally: &Tally, ends: [Fit; 2], is_reversed: bool) -> f32 {
    // Where the seeds give each concept one partner, as a country has one capital, a second is doubtful.
    let fit = |end: &Fit| {
        4.0 * end.typicality + end.repeats.map_or(0.0, |repeats| (0.1 + 2.0 * repeats).min(1.0).ln())
    };
    let corroboration = (tally.weighted / tally.best).powf(0.6);
    // A shortened concept, or a graph that tells of the past, is weaker evidence.
    let plainness: f32 =
        [tally.whole, tally.present].map(|plain| 0.25 + 0.75 * plain / tally.weighted).iter().product();
    let strength = tally.strongest * corroboration * plainness * if is_reversed { 0.1 } else { 1.0 };
    strength.ln() + ends.iter().map(fit).sum::<f32>() + 0.5
}
