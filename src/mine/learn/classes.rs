//! Which parts of speech each relation takes, learnt from its seeds.
//!
//! Seeds are untagged, and many of their words are ambiguous: the tail of (clock, CapableOf, time)
//! is a noun in most graphs. The seeds of a relation together show that it takes verbs.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::mine::concept::{HEAD, TAIL};
use crate::mine::mentions::{Mention, form};
use crate::mine::model::{ConceptId, Knowledge};

/// Things, events and properties.
const CLASSES: usize = 3;

/// A class with fewer of a relation's seeds is taken for noise.
const LEAST_SHARE: f32 = 0.12;

fn class(mention: &Mention) -> usize {
    usize::from(mention.form & form::EVENT != 0)
        + 2 * usize::from(mention.form & (form::EVENT | form::ADJECTIVE) == form::ADJECTIVE)
}

/// How often the graphs have each concept of the seeds in each class.
pub(super) struct ClassCounts(Vec<[AtomicU32; CLASSES]>);

/// By relation and end: whether it takes each class.
pub(super) struct Classes(Vec<[[bool; CLASSES]; 2]>);

impl ClassCounts {
    pub fn new(knowledge: &Knowledge<'_>) -> Self {
        Self(knowledge.concepts.iter().map(|_| Default::default()).collect())
    }

    pub fn add(&self, concept: ConceptId, mention: &Mention) {
        self.0[concept.at()][class(mention)].fetch_add(1, Relaxed);
    }

    /// Fits the mixture of classes at each end of each relation, by expectation-maximisation.
    pub fn classes(self, knowledge: &Knowledge<'_>) -> Classes {
        let mut members = vec![[Vec::new(), Vec::new()]; knowledge.roles.len()];
        for (concept, counts) in (0..).map(ConceptId).zip(self.0) {
            // The root keeps a word's rarer use in play: it is the seed that matters, not the corpus.
            let counts = counts.map(|count| (count.into_inner() as f32).sqrt());
            for end in [HEAD, TAIL].into_iter().filter(|_| counts != [0.0; CLASSES]) {
                knowledge
                    .links(end, concept)
                    .iter()
                    .for_each(|link| members[link.relation as usize][end].push(counts));
            }
        }
        Classes(
            members
                .iter()
                .map(|ends| ends.each_ref().map(|members| mixture(members).map(|share| share >= LEAST_SHARE)))
                .collect(),
        )
    }
}

fn mixture(members: &[[f32; CLASSES]]) -> [f32; CLASSES] {
    (0..10).fold([1.0; CLASSES], |shares, _| {
        let mut next = [0.0; CLASSES];
        for counts in members {
            let weights: [f32; CLASSES] = std::array::from_fn(|class| shares[class] * counts[class]);
            let total = weights.iter().sum::<f32>() * members.len() as f32;
            next.iter_mut().zip(weights).for_each(|(share, weight)| *share += weight / total);
        }
        next
    })
}

impl Classes {
    /// Whether a relation takes a head and a tail.
    pub fn take(&self, relation: u32, mentions: [&Mention; 2]) -> bool {
        [HEAD, TAIL].into_iter().all(|end| self.0[relation as usize][end][class(mentions[end])])
    }
}
