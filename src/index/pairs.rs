//! Pairs of eventualities: adjacency both ways, and a pair as one graph.

use std::iter::repeat;
use std::ops::Range;

use index_format::{Column, Folder, Lists, PairRecord, parts};
use roaring::RoaringBitmap;

use super::Index;
use crate::graph::{Edge, GraphId, Structure, Token, root};
use crate::{Kind, Result, Sense};

pub(super) struct Pairs {
    records: Column<PairRecord>,
    weights: Lists<f32>,
    by_head: Column<u32>,
    by_tail: Lists<GraphId>,
}

impl Pairs {
    pub fn open(folder: &Folder) -> Self {
        Self {
            records: folder.open(parts::PAIRS),
            weights: folder.open(parts::PAIR_WEIGHTS),
            by_head: folder.open(parts::PAIRS_BY_HEAD),
            by_tail: folder.open(parts::PAIRS_BY_TAIL),
        }
    }
}

impl Index {
    /// Every pair, by [`GraphId`], in order of head and then tail.
    pub fn pairs(&self) -> &Column<PairRecord> {
        &self.pairs.records
    }

    /// One pair.
    #[inline]
    pub fn pair(&self, id: GraphId) -> Result<PairRecord> {
        Ok(self.pairs.records.get(id.at())?)
    }

    /// The senses of a pair, with their weights.
    pub fn sense_weights(&self, id: GraphId) -> Result<impl Iterator<Item = (Sense, f32)> + Clone> {
        Ok(Sense::each(self.pair(id)?.senses)
            .zip(self.pairs.weights.get(id.at())?.iter().copied().chain(repeat(1.0))))
    }

    /// The ids of the pairs whose head is this eventuality.
    #[inline]
    pub fn pairs_from(&self, head: GraphId) -> Result<Range<u32>> {
        let ends = self.pairs.by_head.slice(head.at()..head.at() + 2)?;
        Ok(ends[0]..ends[1])
    }

    /// The pairs whose tail is this eventuality.
    #[inline]
    pub fn pairs_to(&self, tail: GraphId) -> Result<&[GraphId]> {
        Ok(self.pairs.by_tail.get(tail.at())?)
    }

    /// The pairs that have this eventuality at either end.
    #[inline]
    pub fn pairs_of(&self, eventuality: GraphId) -> Result<impl Iterator<Item = GraphId>> {
        Ok(self.pairs_from(eventuality)?.map(GraphId).chain(self.pairs_to(eventuality)?.iter().copied()))
    }

    /// The pairs that have one of these eventualities at either end.
    pub fn pairs_touching(&self, eventualities: &RoaringBitmap) -> Result<RoaringBitmap> {
        // A scan reads in order, where adjacency jumps and then has to sort.
        if eventualities.len() as usize * 16 > self.count(Kind::Pair) {
            return self.pairs_where(|pair| {
                eventualities.contains(pair.head.0) || eventualities.contains(pair.tail.0)
            });
        }
        let mut pairs = Vec::new();
        for eventuality in eventualities.iter().map(GraphId) {
            pairs.extend(self.pairs_of(eventuality)?.map(|pair| pair.0));
        }
        pairs.sort_unstable();
        Ok(pairs.into_iter().collect())
    }

    /// The pairs that touch each of some sets. The smallest finds them, and the others filter them.
    pub fn pairs_touching_all(&self, sets: &[RoaringBitmap]) -> Result<RoaringBitmap> {
        let Some(smallest) = sets.iter().min_by_key(|set| set.len()) else { return Ok(RoaringBitmap::new()) };
        let touching = self.pairs_touching(smallest)?;
        if sets.len() == 1 {
            return Ok(touching);
        }
        let mut pairs = RoaringBitmap::new();
        for id in touching {
            let pair = self.pair(GraphId(id))?;
            if sets.iter().all(|set| set.contains(pair.head.0) || set.contains(pair.tail.0)) {
                pairs.insert(id);
            }
        }
        Ok(pairs)
    }

    /// The pairs that have one of a set of senses: see [`Sense::bit`].
    pub fn pairs_with_senses(&self, senses: u16) -> Result<RoaringBitmap> {
        self.pairs_where(|pair| pair.senses & senses != 0)
    }

    fn pairs_where(&self, wanted: impl Fn(PairRecord) -> bool) -> Result<RoaringBitmap> {
        Ok((0..)
            .zip(self.pairs.records.all()?)
            .filter(|&(_, &pair)| wanted(pair))
            .map(|(id, _)| id)
            .collect())
    }

    /// A pair as one graph: the head's words, the tail's, and an edge between the roots for each sense.
    pub(super) fn join<'b>(&self, pair: PairRecord, buffer: &'b mut Vec<Token>) -> Result<Structure<'b>> {
        let graphs = &self.graphs.store(Kind::Eventuality).records;
        let words = graphs.get(pair.head.at(), buffer)?.tokens();
        let (shift, head, start) = (words.len(), root(words).unwrap_or(0), buffer.len());
        let words = graphs.append(pair.tail.at(), buffer)?.tokens();
        let (length, dependent) = (words.len(), root(words).unwrap_or(0) + shift);
        buffer[start..].iter_mut().for_each(|record| *record = record.shifted(shift));
        // The head's further edges make way for the tail's words.
        buffer[shift..start + length].rotate_left(start - shift);
        buffer.extend(
            Sense::each(pair.senses).map(|sense| Edge { head, dependent, label: sense.label() }.to_record()),
        );
        Ok(Structure::new(buffer))
    }
}
