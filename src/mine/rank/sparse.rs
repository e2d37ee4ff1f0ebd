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
    /// The same, for those concepts themselves.
    pub cohesion: f32,
    /// If another seed has it in this role: the share of seeds that repeat a concept there.
    pub repeats: Option<f32>,
}

impl Fit {
    /// What it adds to the log-odds.
    fn weight(&self) -> f32 {
        // Where the seeds' own concepts are not alike, being unlike them says nothing.
        let likeness = (12.0 * self.cohesion).clamp(0.0, 4.0) * (self.typicality - self.cohesion);
        // Where the seeds give each concept one partner, as a country has one capital, a second is doubtful.
        likeness + self.repeats.map_or(0.0, |repeats| (0.1 + 2.0 * repeats).min(1.0).ln())
    }
}

/// The strength of evidence at which a tuple that fits its roles is as likely true as not.
const EVEN: f32 = 0.025;

/// The log-odds of being true, with round weights that were checked on model-labelled samples.
/// `is_reversed`: a seed leads from the tail to the head.
pub(super) fn log_odds(tally: &Tally, ends: [Fit; 2], is_reversed: bool) -> f32 {
    let corroboration = (tally.weighted / tally.best).powf(0.6);
    // A shortened concept, or a graph that tells of the past, is weaker evidence.
    let plainness: f32 =
        [tally.whole, tally.present].map(|plain| 0.25 + 0.75 * plain / tally.weighted).iter().product();
    let strength = tally.strongest * corroboration * plainness * if is_reversed { 0.1 } else { 1.0 };
    (strength / EVEN).ln() + ends.iter().map(Fit::weight).sum::<f32>()
}
