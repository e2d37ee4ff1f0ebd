//! What the other seeds say of a tuple. A seed is always left out of its own features.

use crate::mine::concept::{Concept, HEAD, TAIL};
use crate::mine::model::{ConceptId, Knowledge, Link, Vector, WordRecord};

/// How many of a concept's seeds are compared with a tuple: the weightiest.
const COMPARED: usize = 160;

/// One end of a tuple, in the model's terms.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub known: Option<ConceptId>,
    /// Its main word alone, if that is another concept of the seeds.
    pub core: Option<ConceptId>,
    /// Those of its words that the model has.
    pub words: Concept,
    pub vector: Vector,
    pub main: WordRecord,
}

/// The seeds around one head, kept while its tails go by.
pub(super) struct Network<'a> {
    knowledge: Knowledge<'a>,
    head: Option<ConceptId>,
    /// By concept: how many of the head's seeds it has too, as their head.
    kinship: Vec<u16>,
    /// By concept: how many seeds lead to it from the head, and how many from it to the head.
    neighbours: Vec<[u8; 2]>,
    touched: Vec<ConceptId>,
}

fn first(links: &[Link]) -> &[Link] {
    &links[..links.len().min(COMPARED)]
}

impl<'a> Network<'a> {
    pub fn new(knowledge: Knowledge<'a>) -> Self {
        let concepts = knowledge.concepts.len();
        Self {
            knowledge,
            head: None,
            kinship: vec![0; concepts],
            neighbours: vec![[0; 2]; concepts],
            touched: Vec::new(),
        }
    }

    #[inline]
    pub fn turn_to(&mut self, head: Option<ConceptId>) {
        if head == self.head {
            return;
        }
        for concept in self.touched.drain(..) {
            (self.kinship[concept.at()], self.neighbours[concept.at()]) = (0, [0; 2]);
        }
        self.head = head;
        let Some(head) = head else { return };
        for end in [HEAD, TAIL] {
            for link in self.knowledge.links(end, head) {
                let seeds = &mut self.neighbours[link.other.at()][end];
                *seeds = seeds.saturating_add(1);
                self.touched.push(link.other);
            }
        }
        for link in self.knowledge.links(HEAD, head) {
            for kin in first(self.knowledge.links_in(TAIL, link.other, link.relation)) {
                self.kinship[kin.other.at()] = self.kinship[kin.other.at()].saturating_add(1);
                self.touched.push(kin.other);
            }
        }
    }

    /// The seeds that a concept is in, at either end.
    #[inline]
    pub fn degree(&self, concept: Option<ConceptId>) -> f32 {
        concept.map_or(0, |concept| {
            self.knowledge.links(HEAD, concept).len() + self.knowledge.links(TAIL, concept).len()
        }) as f32
    }

    #[inline]
    pub fn links_in(&self, end: usize, concept: Option<ConceptId>, relation: u32) -> &'a [Link] {
        concept.map_or(&[], |concept| self.knowledge.links_in(end, concept, relation))
    }

    /// The seeds, of any relation, from the head to a concept and from it to the head.
    #[inline]
    pub fn joins(&self, other: Option<ConceptId>) -> [f32; 2] {
        other.map_or([0.0; 2], |other| self.neighbours[other.at()].map(f32::from))
    }

    /// The concepts that seeds join to both ends, the less common the weightier: one sum for each
    /// direction of the two seeds.
    #[inline]
    pub fn common_neighbours(&self, tail: Option<ConceptId>) -> [f32; 4] {
        let mut sums = [0.0; 4];
        let Some(tail) = tail.filter(|_| self.head.is_some()) else { return sums };
        for end in [HEAD, TAIL] {
            for link in self.knowledge.links(end, tail).iter().take(2 * COMPARED) {
                let seeds = self.neighbours[link.other.at()];
                if seeds != [0; 2] {
                    let weight = self.degree(Some(link.other)).sqrt().recip();
                    sums[2 * end..]
                        .iter_mut()
                        .zip(seeds)
                        .for_each(|(sum, seeds)| *sum += weight * f32::from(seeds.min(1)));
                }
            }
        }
        sums
    }

    /// How much the tail's other heads are like this one, by the seeds that they share with it.
    #[inline]
    pub fn kinship(&self, other_heads: &[Link], is_seed: bool) -> f32 {
        let Some(head) = self.head else { return 0.0 };
        let seeds = |concept| self.knowledge.links(HEAD, concept).len() as f32;
        let mut sum = 0.0;
        for link in first(other_heads).iter().filter(|link| link.other != head) {
            let shared = self.kinship[link.other.at()].saturating_sub(is_seed.into());
            if shared > 0 {
                sum += f32::from(shared) / seeds(link.other).sqrt();
            }
        }
        sum / (seeds(head) - f32::from(u8::from(is_seed))).max(1.0).sqrt()
    }

    /// An end against the concepts that other seeds have in its place: the best cosine, the mean
    /// of the best three, and how many share a word with it.
    #[inline]
    pub fn resemblance(&self, end: &End, others: &[Link]) -> [f32; 3] {
        if others.is_empty() {
            return [0.0; 3];
        }
        let others =
            first(others).iter().filter(|link| Some(link.other) != end.known).map(|link| link.other.at());
        let mut best = [0.0; 3];
        end.vector.cosines(
            others.clone().map(|other| &self.knowledge.concept_vectors[other]),
            |mut cosine| {
                for best in &mut best {
                    (*best, cosine) = if cosine > *best { (cosine, *best) } else { (*best, cosine) };
                }
            },
        );
        let sharing = others
            .filter(|&other| end.words.shares_a_word_with(self.knowledge.concepts[other].words))
            .count();
        [best[0], best.iter().sum::<f32>() / 3.0, sharing as f32]
    }
}
