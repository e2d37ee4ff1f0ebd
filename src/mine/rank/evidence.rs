//! What the matches of one head and tail add up to in each relation.

use smallvec::SmallVec;

use crate::mine::concept::{HEAD, TAIL};
use crate::mine::gate::{Familiarity, Gate};
use crate::mine::matches::Match;
use crate::mine::mentions::form;
use crate::mine::model::{Shape, Use};

/// How a relation's patterns are weighed for one head and tail.
#[derive(Clone, Copy)]
pub(in crate::mine) struct Standing {
    pub familiarity: Familiarity,
    /// Whether the tuple is a seed, which must then not vouch for itself.
    pub is_seed: bool,
}

impl Standing {
    /// What is left of a pattern's precision and uniqueness without the tuple itself among its seeds.
    #[inline]
    fn discount(self, used: &Use) -> f32 {
        match used.support {
            support @ 2.. if self.is_seed => (support as f32 - 2.0).max(0.1) / (support as f32 - 1.0),
            _ => 1.0,
        }
    }

    /// Whether a match would be a candidate if the tuple were no seed.
    #[inline]
    pub fn admits(self, found: &Match, used: &Use, gate: &Gate, least_seeds: usize) -> bool {
        let vouched = |end: usize| found.forms[end] & form::VOUCHED == 0 || self.familiarity.knows(end);
        let is_own_pattern = self.is_seed && used.support as usize <= least_seeds;
        gate.chance(used.plausibility * self.discount(used), self.familiarity.level(used.relation)).is_some()
            && vouched(HEAD)
            && vouched(TAIL)
            && !is_own_pattern
    }
}

/// The evidence for one tuple.
#[derive(Clone, Default)]
pub(in crate::mine) struct Tally {
    pub relation: u32,
    /// The distinct shapes that found it.
    pub shapes: SmallVec<[u32; 8]>,
    /// The greatest precision among them, the seeds of that pattern, and the sum of the precisions.
    pub best: f32,
    pub best_support: u32,
    pub summed: f32,
    /// The greatest precision, where a pattern gains by being unique to the relation and direct.
    pub strongest: f32,
    /// The fewest nodes of any of them.
    pub fewest_nodes: u8,
    pub graphs: f32,
    /// The frequencies of the graphs, added up.
    pub support: f64,
    /// Over the graphs, the greatest precision in each.
    pub weighted: f32,
    /// The same, where both concepts stand whole; where the head is generic; where the graph tells of the present.
    pub whole: f32,
    pub generic: f32,
    pub present: f32,
    /// The greatest uniqueness of any of its patterns; and over the graphs, the square of the greatest in each.
    pub most_unique: f32,
    pub unique: f32,
    /// For each end, the bits of [`form`] that all matches have.
    pub forms: [u8; 2],
    last: Option<(Match, [f32; 5])>,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, found: &Match, shape: &Shape, used: &Use, standing: Standing) {
        let (precision, uniqueness) =
            (used.plausibility * standing.discount(used), used.uniqueness * standing.discount(used));
        self.most_unique = self.most_unique.max(uniqueness);
        if self.shapes.is_empty() {
            (self.relation, self.forms, self.fewest_nodes) = (used.relation, found.forms, u8::MAX);
        }
        if !self.shapes.contains(&found.shape) {
            self.shapes.push(found.shape);
            self.summed += precision;
            self.strongest = self.strongest.max(precision * uniqueness.sqrt() * used.directness);
            self.fewest_nodes = self.fewest_nodes.min(shape.request.names().len() as u8);
            if precision > self.best {
                (self.best, self.best_support) = (precision, used.support);
            }
        }
        self.forms = [self.forms[HEAD] & found.forms[HEAD], self.forms[TAIL] & found.forms[TAIL]];

        let counted = match self.last {
            Some((last, counted)) if last.same_graph(found) => counted,
            _ => {
                self.graphs += 1.0;
                self.support += f64::from(found.frequency());
                [0.0; 5]
            }
        };
        let is_whole = (found.forms[HEAD] | found.forms[TAIL]) & form::DEPARTURES == 0;
        let only = |applies: bool| if applies { precision } else { 0.0 };
        let values = [
            precision,
            only(is_whole),
            only(found.forms[HEAD] & form::GENERIC != 0),
            only(found.past == 0),
            uniqueness * uniqueness,
        ];
        let greatest: [f32; 5] = std::array::from_fn(|at| counted[at].max(values[at]));
        let sums =
            [&mut self.weighted, &mut self.whole, &mut self.generic, &mut self.present, &mut self.unique];
        for (at, sum) in sums.into_iter().enumerate() {
            *sum += greatest[at] - counted[at];
        }
        self.last = Some((*found, greatest));
    }
}
