//! The ranker's view of a tuple. It depends only on the tuple, its matches, the index and the
//! model, which is why a query for one head gives the scores of a full run.

use smallvec::SmallVec;
use zerocopy::FromZeros;

use super::Miner;
use super::evidence::{Standing, Tally};
use super::network::{End, Network};
use super::scale::Obscurity;
use super::sketch::Sketch;
use super::sparse::{self, Fit};
use crate::Result;
use crate::mine::concept::{Concept, HEAD, TAIL, word_frequency};
use crate::mine::gate::Familiarity;
use crate::mine::matches::Match;
use crate::mine::mentions::form;
use crate::mine::model::{USES, Vector, WordRecord};

/// The first features are those of which more can only be better; the trees are held to that.
pub(in crate::mine) const RISING: usize = 27;
pub(in crate::mine) const FEATURES: usize = RISING + 16 + 2 * (10 + USES);

pub(in crate::mine) struct Candidate {
    pub ends: [Concept; 2],
    pub relation: u32,
    pub support: f64,
    pub is_seed: bool,
    pub is_refuted: bool,
    /// Its chance of being a seed by its patterns and the familiarity of its ends alone.
    pub chance: f32,
    /// See [`sparse::log_odds`].
    pub sparse_odds: f32,
    /// See [`Obscurity`].
    pub correction: f32,
    pub features: [f32; FEATURES],
}

/// Turns matches into candidates.
pub(in crate::mine) struct Describer<'a> {
    miner: &'a Miner<'a>,
    /// For training: a seed has only the matches that it would have if it were none.
    strict: bool,
    network: Network<'a>,
    sketch: Sketch<'a>,
    /// The seeds of the largest relation.
    most_seeds: f32,
    tallies: Vec<Tally>,
    /// The last head, which the next tuple most likely has too.
    head: Option<(Concept, bool, End, f32)>,
}

impl<'a> Describer<'a> {
    pub fn new(miner: &'a Miner<'a>, strict: bool) -> Result<Self> {
        let (network, sketch) =
            (Network::new(miner.finder.knowledge), Sketch::new(miner.index, &miner.long_rows)?);
        let most_seeds = miner.model.description.seeds.iter().fold(1, |most, &seeds| seeds.max(most)) as f32;
        Ok(Self { miner, strict, network, sketch, most_seeds, tallies: Vec::new(), head: None })
    }

    /// Adds the `wanted` candidates of the matches of one head and tail. `wanted` sees the relation,
    /// and the chance of a tuple that the user has not labelled.
    #[inline]
    pub fn describe(
        &mut self,
        group: &[Match],
        mut wanted: impl FnMut(u32, Option<f32>) -> bool,
        out: &mut Vec<Candidate>,
    ) -> Result<()> {
        let (knowledge, gate, ends) =
            (self.miner.finder.knowledge, &self.miner.model.description.gate, group[0].ends);
        let is_event = [HEAD, TAIL].map(|end| group[0].forms[end] & form::EVENT != 0);
        let (head, head_frequency) = match self.head {
            Some((concept, was_event, head, frequency))
                if (concept, was_event) == (ends[HEAD], is_event[HEAD]) =>
            {
                (head, frequency)
            }
            _ => self.end(ends[HEAD], is_event[HEAD])?,
        };
        self.head = Some((ends[HEAD], is_event[HEAD], head, head_frequency));
        let (tail, tail_frequency) = self.end(ends[TAIL], is_event[TAIL])?;
        self.network.turn_to(head.known);

        let known = head.known.zip(tail.known).map(<[_; 2]>::from);
        let joined = known.filter(|_| self.network.joins(tail.known)[HEAD] > 0.0);
        let seeded: SmallVec<[u32; 4]> =
            joined.into_iter().flat_map(|ends| knowledge.relations_between(ends)).collect();
        let familiarity = Familiarity::new([head.known, tail.known], &knowledge);
        let standing = |relation| match known {
            Some(ends) if seeded.contains(&relation) => {
                Standing { familiarity: Familiarity::without_seed(ends, relation, &knowledge), is_seed: true }
            }
            _ => Standing { familiarity, is_seed: false },
        };
        self.tally(group, familiarity, standing);

        let mut shared = None;
        for tally in &self.tallies {
            let (relation, Standing { familiarity, is_seed }) = (tally.relation, standing(tally.relation));
            let is_refuted = known.is_some_and(|ends| knowledge.is_refuted(ends, relation));
            let chance = tally.summed * gate.lifts[familiarity.level(relation)];
            if !wanted(relation, Some(chance).filter(|_| !is_seed && !is_refuted)) {
                continue;
            }
            let network = &self.network;
            let &mut (graphs, [cosine, topic], neighbours) = shared.get_or_insert_with(|| {
                let graphs = group.chunk_by(Match::same_graph).count() as f32;
                (
                    graphs,
                    [head.vector, head.vector.topic()].map(|vector| vector.cosine(&tail.vector)),
                    network.common_neighbours(tail.known),
                )
            });
            let seeds = self.miner.model.description.seeds[relation as usize] as f32;
            let own = f32::from(u8::from(is_seed));
            let (tails, heads) =
                (network.links_in(HEAD, head.known, relation), network.links_in(TAIL, tail.known, relation));
            let (among_tails, among_heads) =
                (network.resemblance(&tail, tails), network.resemblance(&head, heads));
            let by_core = [
                network.resemblance(&tail, network.links_in(HEAD, head.core, relation))[0],
                network.resemblance(&head, network.links_in(TAIL, tail.core, relation))[0],
            ];
            let fits = [(HEAD, &head, tails), (TAIL, &tail, heads)].map(|(end, seen, links)| {
                let role = &knowledge.roles[relation as usize][end];
                Fit {
                    typicality: role.typicality(&seen.vector, !links.is_empty()),
                    cohesion: role.cohesion,
                    repeats: (links.len() as f32 > own).then(|| 1.0 - role.concepts as f32 / seeds),
                }
            });
            let rising: [f32; RISING] = [
                tally.graphs,
                tally.weighted / tally.summed,
                tally.weighted,
                tally.whole,
                tally.generic,
                tally.present,
                graphs,
                tally.graphs / head_frequency,
                tally.graphs / tail_frequency,
                tally.weighted / (head_frequency * tail_frequency).sqrt(),
                neighbours.iter().sum(),
                network.kinship(heads, is_seed),
                among_tails[0],
                among_tails[1],
                among_tails[2],
                among_heads[0],
                among_heads[1],
                among_heads[2],
                by_core[0],
                by_core[1],
                fits[HEAD].typicality,
                fits[TAIL].typicality,
                network.joins(tail.known)[HEAD] - own,
                topic,
                tally.most_unique,
                tally.unique,
                tally.unique / graphs,
            ];
            let in_tables = if is_event == [false, true] {
                self.sketch.shares(ends[HEAD].last(), ends[TAIL])?
            } else {
                [-1.0; 3]
            };
            let rival = self
                .tallies
                .iter()
                .filter(|other| other.relation != relation)
                .map(|other| other.best)
                .fold(0.0, f32::max);
            let free = [
                seeds,
                tally.best,
                tally.summed,
                tally.shapes.len() as f32,
                tally.best_support as f32 - own,
                f32::from(tally.fewest_nodes),
                tally.best / (tally.best + rival),
                in_tables[0],
                in_tables[1],
                in_tables[2],
                cosine - topic,
                network.joins(tail.known)[TAIL],
                neighbours[0],
                neighbours[1],
                neighbours[2],
                neighbours[3],
            ];
            let of_end = |end: usize, seen: &End, links: usize, frequency: f32| {
                let has = |bits: u8| f32::from(tally.forms[end] & bits);
                let counts: [f32; 10] = [
                    links as f32 - own,
                    network.degree(seen.known) - own,
                    (links as f32 - own) / (network.degree(seen.known) - own + 1.0),
                    network.links_in(end, seen.core, relation).len() as f32,
                    (network.degree(seen.known) - own + 0.5) / frequency.sqrt(),
                    ends[end].len() as f32,
                    f32::from(seen.main.commonness),
                    has(form::EVENT | form::NAME | form::ADJECTIVE),
                    has(form::SHORTENED | form::INCOMPLETE),
                    has(form::PRONOUN),
                ];
                (counts, seen.main.usage.map(f32::from))
            };
            let (of_head, of_tail) = (
                of_end(HEAD, &head, tails.len(), head_frequency),
                of_end(TAIL, &tail, heads.len(), tail_frequency),
            );
            let features =
                zerocopy::transmute!(Row(rising, free, of_head.0, of_head.1, of_tail.0, of_tail.1));
            let obscurity = Obscurity {
                rarity: self.most_seeds / seeds.max(1.0),
                words: ends[HEAD].len() + ends[TAIL].len(),
                neighbours: neighbours.iter().sum(),
                resemblance: among_tails[0] + among_heads[0],
            };
            out.push(Candidate {
                sparse_odds: sparse::log_odds(tally, fits, network.joins(tail.known)[TAIL] > 0.0),
                correction: obscurity.correction(),
                ends,
                relation,
                support: tally.support,
                is_seed,
                is_refuted,
                chance,
                features,
            });
        }
        Ok(())
    }

    #[inline]
    fn tally(&mut self, group: &[Match], familiarity: Familiarity, standing: impl Fn(u32) -> Standing) {
        let model = self.miner.model;
        self.tallies.clear();
        for found in group {
            let shape = &model.shapes[found.shape as usize];
            for used in model.description.gate.admitted(&shape.uses, familiarity) {
                let standing = standing(used.relation);
                if self.strict
                    && standing.is_seed
                    && !standing.admits(
                        found,
                        used,
                        &model.description.gate,
                        self.miner.finder.knowledge.least_seeds(used.relation),
                    )
                {
                    continue;
                }
                let at =
                    self.tallies.iter().position(|tally| tally.relation == used.relation).unwrap_or_else(
                        || {
                            self.tallies.push(Tally::default());
                            self.tallies.len() - 1
                        },
                    );
                self.tallies[at].add(found, shape, used, standing);
            }
        }
    }

    /// An end in the model's terms, and the frequency of its rarest word. The main word of an
    /// event is its first, and of anything else its last.
    #[inline]
    fn end(&self, concept: Concept, is_event: bool) -> Result<(End, f32)> {
        let (vocabulary, knowledge) = (&self.miner.finder.vocabulary, &self.miner.finder.knowledge);
        let (mut words, mut frequency) = (SmallVec::<[_; 4]>::new(), f64::MAX);
        for word in concept.words() {
            words.push(vocabulary.lemma(word)?.in_model());
            frequency = frequency.min(word_frequency(self.miner.index, word)?);
        }
        let main_word = words[if is_event { 0 } else { words.len() - 1 }];
        let main = main_word.map_or(WordRecord::new_zeroed(), |word| knowledge.word_records[word.at()]);
        let known = knowledge.concept(words.iter().copied());
        let vector = match known {
            Some(known) => knowledge.concept_vectors[known.at()],
            None if words.len() == 1 => main.vector,
            None => {
                Vector::of_sum(words.iter().flatten().map(|word| &knowledge.word_records[word.at()].vector))
            }
        };
        let core = knowledge.concept([main_word].into_iter()).filter(|_| words.len() > 1);
        let words = Concept::new(words.into_iter().flatten()).unwrap_or_default();
        Ok((End { known, core, words, vector, main }, frequency.max(1.0) as f32))
    }
}

/// The groups of features, end to end.
#[derive(zerocopy::IntoBytes)]
#[repr(C)]
struct Row([f32; RISING], [f32; 16], [f32; 10], [f32; USES], [f32; 10], [f32; USES]);
