//! Pairs, against the eventualities and against their adjacency in both directions.

use index_format::{SENSES, parts};

use super::Checker;
use crate::{Kind, Result};

impl Checker<'_> {
    pub(super) fn pairs(&self) -> Result<()> {
        let (index, folder) = (self.index, &self.index.folder);
        let (count, eventualities) = (index.count(Kind::Pair), index.count(Kind::Eventuality));
        let (weights, by_head, by_tail) = (
            folder.open(parts::PAIR_WEIGHTS),
            folder.open(parts::PAIRS_BY_HEAD),
            folder.open(parts::PAIRS_BY_TAIL),
        );
        index.pairs().verify(count)?;
        weights.verify(count)?;
        by_head.verify(eventualities + 1)?;
        by_tail.verify(eventualities)?;
        by_tail.items().verify(count)?;

        let pairs = index.pairs().all()?;
        let ends = |at: usize| (pairs[at].head, pairs[at].tail);
        self.each(parts::PAIRS.name(), count, |at| {
            let (head, tail) = ends(at);
            Ok(head.max(tail).at() < eventualities
                && (1..1 << SENSES.len()).contains(&{ pairs[at].senses })
                && at.checked_sub(1).map(ends) < Some(ends(at)))
        })?;
        self.each(parts::PAIR_WEIGHTS.name(), count, |at| {
            let weights = weights.get(at)?;
            Ok([0, pairs[at].senses.count_ones() as usize].contains(&weights.len())
                && weights.iter().all(|weight| (0.0..=f32::MAX).contains(weight)))
        })?;
        self.each(parts::PAIRS_BY_HEAD.name(), eventualities + 1, |head| {
            Ok(pairs.split_at_checked(by_head.get(head)? as usize).is_some_and(|(earlier, rest)| {
                earlier.last().is_none_or(|pair| pair.head.at() < head)
                    && rest.first().is_none_or(|pair| pair.head.at() >= head)
            }))
        })?;
        // There are as many entries as pairs, so none is missing if none is wrong or repeated.
        self.each(parts::PAIRS_BY_TAIL.name(), eventualities, |tail| {
            let ids = by_tail.get(tail)?;
            Ok(ids.is_sorted_by(|a, b| a < b)
                && ids.iter().all(|id| pairs.get(id.at()).is_some_and(|pair| pair.tail.at() == tail)))
        })
    }
}
