//! Which matches become candidates: a strict pattern takes any concepts, a loose one only familiar ones.

use serde::{Deserialize, Serialize};

use super::concept::{HEAD, TAIL};
use super::model::{ConceptId, Knowledge, Use, relation_bit};

/// How well the seeds know a head and a tail: three degrees for each.
pub(super) const LEVELS: usize = 9;

/// The roles that the seeds give a head and a tail; `None` for a concept that they lack.
#[derive(Clone, Copy)]
pub(super) struct Familiarity([Option<u64>; 2]);

impl Familiarity {
    #[inline]
    pub fn new(known: [Option<ConceptId>; 2], knowledge: &Knowledge<'_>) -> Self {
        Self([HEAD, TAIL].map(|end| known[end].map(|concept| knowledge.concepts[concept.at()].roles[end])))
    }

    /// As if the seed that links the two concepts in a relation were not there.
    pub fn without_seed(ends: [ConceptId; 2], relation: u32, knowledge: &Knowledge<'_>) -> Self {
        Self([HEAD, TAIL].map(|end| {
            let seeds = knowledge.links(HEAD, ends[end]).len() + knowledge.links(TAIL, ends[end]).len();
            let in_role = knowledge.links_in(end, ends[end], relation).len();
            (seeds > 1).then_some(if in_role > 1 { relation_bit(relation) } else { 0 })
        }))
    }

    pub fn knows(self, end: usize) -> bool {
        self.0[end].is_some()
    }

    /// For each end: 0 if it is unknown, 2 if it has that role in the relation, else 1.
    #[inline]
    pub fn level(self, relation: u32) -> usize {
        let [head, tail] =
            self.0.map(|roles| roles.map_or(0, |roles| 1 + usize::from(roles & relation_bit(relation) != 0)));
        head * 3 + tail
    }
}

/// The least chance of being a seed that a candidate must have.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Gate {
    /// By level: how many times likelier than the average a match is to be a seed.
    pub lifts: [f32; LEVELS],
    pub floor: f32,
}

impl Gate {
    /// Lets every match through.
    pub const OPEN: Self = Self { lifts: [1.0; LEVELS], floor: 0.0 };

    /// The chance that a match of a pattern is a seed, if that is enough.
    #[inline]
    pub fn chance(&self, precision: f32, level: usize) -> Option<f32> {
        Some(precision * self.lifts[level]).filter(|&chance| chance >= self.floor && chance > 0.0)
    }

    /// The uses in which a match is a candidate. `uses` has the most precise first.
    #[inline]
    pub fn admitted<'u>(&self, uses: &'u [Use], familiarity: Familiarity) -> impl Iterator<Item = &'u Use> {
        // Lifts rise with familiarity, so this bounds them.
        let [head, tail] = familiarity.0.map(|roles| roles.map_or(0, |roles| 1 + usize::from(roles != 0)));
        let hopeful =
            uses.iter().take_while(move |used| self.chance(used.plausibility, head * 3 + tail).is_some());
        hopeful.filter(move |used| self.chance(used.plausibility, familiarity.level(used.relation)).is_some())
    }
}
