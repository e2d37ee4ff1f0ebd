//! Applies all patterns to graphs in one pass, and names the head and tail of each match.

use std::cmp::Reverse;

use index_format::PairRecord;
use roaring::RoaringBitmap;
use smallvec::SmallVec;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::Method;
use super::clause::{Clause, Positions, Vocabulary};
use super::concept::{Concept, HEAD, TAIL};
use super::mentions::{Mention, Mentions, form};
use super::model::{Knowledge, Shape, Subjects, Use};
use crate::graph::{Dep, GraphId, Structure, Token};
use crate::parallel::chunks;
use crate::query::search::{Matcher, Request, Scratch};
use crate::{Index, Kind, Result, Sense};

/// A head and a tail that a pattern joins in a graph. Matches sort by tuple.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub(super) struct Match {
    pub ends: [Concept; 2],
    pub graph: GraphId,
    /// 1 if the graph is a pair, else 0.
    pub in_pair: u8,
    /// 1 if the graph tells of the past, else 0.
    pub past: u8,
    /// For each end: see [`form`].
    pub forms: [u8; 2],
    pub shape: u32,
    /// The graph's frequency, as the bits of an `f32`.
    frequency: u32,
}

impl Match {
    pub fn kind(&self) -> Kind {
        if self.in_pair == 1 { Kind::Pair } else { Kind::Eventuality }
    }

    pub fn frequency(&self) -> f32 {
        f32::from_bits(self.frequency)
    }

    #[inline]
    pub fn same_graph(&self, other: &Self) -> bool {
        (self.graph, self.in_pair) == (other.graph, other.in_pair)
    }

    /// Its place among the evidence for a tuple, given its pattern's use in that relation.
    pub fn as_evidence(self, used: &Use) -> Strength {
        let departures = self.forms.map(|bits| (bits & form::DEPARTURES).count_ones());
        Strength(Reverse(used.plausibility.to_bits()), departures.iter().sum(), Reverse(self.frequency), self)
    }
}

/// Orders matches from the most precise pattern, the plainest wording and the commonest graph down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Strength(Reverse<u32>, u32, Reverse<u32>, Match);

/// Whether a pair is one that mining reads: it has a sense other than Co_Occurrence.
pub(super) fn has_sense(pair: PairRecord) -> bool {
    pair.senses & !Sense::CoOccurrence.bit() != 0
}

/// A graph that may support a tuple, with its frequency as support: an eventuality as often as it
/// is asserted, or a pair by the weight of its senses.
#[inline]
pub(super) fn supporting<'a>(
    index: &Index,
    kind: Kind,
    id: GraphId,
    buffer: &'a mut Vec<Token>,
) -> Result<Option<(Structure<'a>, f32)>> {
    let frequency = match kind {
        Kind::Pair if !has_sense(index.pair(id)?) => 0.0,
        Kind::Pair => index
            .sense_weights(id)?
            .filter(|&(sense, _)| sense != Sense::CoOccurrence)
            .map(|(_, weight)| weight)
            .sum(),
        _ => index.asserted_frequency(id)? as f32,
    };
    Ok(if frequency > 0.0 { Some((index.structure(kind, id, buffer)?, frequency)) } else { None })
}

/// The two kinds of graph that are mined.
pub(super) const MINED: [Kind; 2] = [Kind::Eventuality, Kind::Pair];

/// Some graphs of one kind: one thread's task.
pub(super) struct Task {
    pub kind: Kind,
    range: std::ops::Range<usize>,
    listed: Vec<u32>,
}

impl Task {
    /// Tasks that cover every graph that is mined.
    pub fn all(index: &Index) -> Vec<Self> {
        let of_kind = |kind| {
            chunks(index.count(kind), 4096).into_iter().map(move |range| Self {
                kind,
                range,
                listed: Vec::new(),
            })
        };
        MINED.into_iter().flat_map(of_kind).collect()
    }

    /// Tasks that cover the listed graphs.
    pub fn of(kind: Kind, ids: &RoaringBitmap) -> Vec<Self> {
        let ids: Vec<_> = ids.iter().collect();
        ids.chunks(512).map(|ids| Self { kind, range: 0..0, listed: ids.to_vec() }).collect()
    }

    pub fn ids(&self) -> impl Iterator<Item = GraphId> {
        self.range.clone().map(|id| id as u32).chain(self.listed.iter().copied()).map(GraphId)
    }
}

/// Shapes compiled for one index.
pub(super) struct Finder<'a> {
    pub vocabulary: Vocabulary<'a>,
    pub knowledge: Knowledge<'a>,
    pub shapes: &'a [Shape],
    method: Method,
    /// For eventualities and for pairs: the matcher, and the shape of each of its requests.
    matchers: [(Matcher<'a>, Vec<u32>); 2],
}

impl<'a> Finder<'a> {
    pub fn new(
        index: &'a Index,
        knowledge: Knowledge<'a>,
        shapes: &'a [Shape],
        method: Method,
    ) -> Result<Self> {
        let matcher = |kind| {
            let of_kind = (0..).zip(shapes).filter(|(_, shape)| shape.kind == kind);
            let (numbers, requests): (Vec<u32>, Vec<Request>) =
                of_kind.map(|(number, shape)| (number, shape.request.clone())).unzip();
            Matcher::new(index, &requests).map(|matcher| (matcher, numbers))
        };
        let matchers = [matcher(Kind::Eventuality)?, matcher(Kind::Pair)?];
        Ok(Self {
            vocabulary: Vocabulary::new(index, Some(knowledge.words))?,
            knowledge,
            shapes,
            method,
            matchers,
        })
    }

    /// Calls `found` with each match in some graphs, and the two mentions that it joins.
    #[inline]
    pub fn each_match(
        &self,
        kind: Kind,
        ids: impl Iterator<Item = GraphId>,
        mut found: impl FnMut(Match, [&Mention; 2]),
    ) -> Result<()> {
        let (matcher, numbers) = &self.matchers[usize::from(kind == Kind::Pair)];
        if numbers.is_empty() {
            return Ok(());
        }
        let (mut buffer, mut scratch, mut clause, mut mentions) =
            (Vec::new(), Scratch::default(), Clause::default(), Mentions::default());
        let (mut hits, mut positions) = (Vec::new(), Vec::new());
        for id in ids {
            let Some((graph, frequency)) = supporting(self.vocabulary.index, kind, id, &mut buffer)? else {
                continue;
            };
            let is_default = self.method == Method::Default;
            if is_default && !clause.read(graph, &self.vocabulary)? {
                continue;
            }
            hits.clear();
            positions.clear();
            matcher.each_match(graph, &mut scratch, |request, bound| {
                hits.push((numbers[request], positions.len()..positions.len() + bound.len()));
                positions.extend_from_slice(bound);
            })?;
            mentions.clear(&clause);
            let subjects = if is_default && kind == Kind::Pair && clause.shares_subject() {
                Subjects::Same
            } else {
                Subjects::Different
            };
            for (number, bound) in hits.drain(..) {
                let (shape, bound) = (&self.shapes[number as usize], &positions[bound]);
                let mut report = |ends: [&Mention; 2]| {
                    let (forms, in_pair, past) =
                        (ends.map(|end| end.form), u8::from(kind == Kind::Pair), u8::from(clause.past));
                    found(
                        Match {
                            ends: ends.map(|end| end.concept),
                            in_pair,
                            past,
                            forms,
                            graph: id,
                            shape: number,
                            frequency: frequency.to_bits(),
                        },
                        ends,
                    );
                };
                if !is_default {
                    let [head, tail] = [HEAD, TAIL].map(|end| self.spelt_out(graph, shape, end, bound));
                    report([&head?, &tail?]);
                } else if shape.subjects == Subjects::Any || shape.subjects == subjects {
                    self.grown(graph, &clause, &mut mentions, shape, bound, report)?;
                }
            }
        }
        Ok(())
    }

    /// The words under the nodes of one end, in sentence order.
    fn spelt_out(&self, graph: Structure<'_>, shape: &Shape, end: usize, bound: &[u16]) -> Result<Mention> {
        let mut places: SmallVec<[u16; 4]> =
            shape.ends[end].iter().map(|&node| bound[usize::from(node)]).collect();
        places.sort_unstable();
        let word = |&at: &u16| self.vocabulary.index.word_of(graph.tokens()[usize::from(at)]);
        let words = places.iter().map(word).collect::<Result<SmallVec<[_; 4]>>>()?;
        let concept = Concept::new(words).expect("a shape has one to four nodes at each end");
        let bit = |&at: &u16| Positions::checked_shl(1, at.into());
        let covers = places.iter().filter_map(bit).fold(0, |covers, bit| covers | bit);
        Ok(Mention { concept, covers, known: self.vocabulary.known(concept, &self.knowledge)?, form: 0 })
    }

    /// Reports each head and tail that grow from a match and leave its other words alone.
    #[inline]
    fn grown(
        &self,
        graph: Structure<'_>,
        clause: &Clause,
        mentions: &mut Mentions,
        shape: &Shape,
        bound: &[u16],
        mut report: impl FnMut([&Mention; 2]),
    ) -> Result<()> {
        let all = bound.iter().fold(0, |all: Positions, at| all | 1 << at);
        if all & clause.denied != 0 {
            return Ok(());
        }
        let mut grow = |end: usize| match shape.ends[end][..] {
            [node] => {
                let anchor = usize::from(bound[usize::from(node)]);
                // A verb whose object is in the match does not take that object's conjuncts, and an
                // adjective whose subject is there is a property of it, not the event of being so.
                let barred = |by: Dep, dep: Dep| {
                    if clause.under(anchor, by) & all != 0 { clause.under(anchor, dep) } else { 0 }
                };
                let others = all & !(1 << anchor) | barred(Dep::Obj, Dep::Obj) | barred(Dep::Nsubj, Dep::Cop);
                Ok((mentions.at(anchor, clause, &self.vocabulary, &self.knowledge)?, others))
            }
            _ => {
                let mention = self.spelt_out(graph, shape, end, bound)?;
                mentions.all.push(mention);
                Ok::<_, crate::Error>((mentions.all.len() - 1..mentions.all.len(), all & !mention.covers))
            }
        };
        let ((heads, not_head), (tails, not_tail)) = (grow(HEAD)?, grow(TAIL)?);
        for head in mentions.all[heads].iter().filter(|head| head.covers & not_head == 0) {
            for tail in
                mentions.all[tails.clone()].iter().filter(|tail| tail.covers & (not_tail | head.covers) == 0)
            {
                if head.differs_from(tail) {
                    report([head, tail]);
                }
            }
        }
        Ok(())
    }
}
