//! The counts behind a triple, and the measures that follow from them.

use serde::Serialize;

use crate::index::domains::{Cell, TermId};
use crate::{Index, Result};

/// What the corpus says of a triple and its parts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Counts {
    /// F(s,v,o).
    pub count: f64,
    /// F(s): every occurrence of the subject.
    pub subject_count: f64,
    /// F(o): every occurrence of the object.
    pub object_count: f64,
    /// F(s,v).
    pub sv_count: f64,
    /// F(v,o).
    pub vo_count: f64,
}

impl Counts {
    /// The paper's score: (F(s,v,o) / min(F(s), F(o))) / (F(s,v)/F(s) + F(v,o)/F(o)).
    pub fn score(&self) -> f64 {
        let Self { count, subject_count, object_count, sv_count, vo_count } = *self;
        (count / subject_count.min(object_count)) / (sv_count / subject_count + vo_count / object_count)
    }
}

/// Rychlý's logDice: 14 for things that never occur apart, and 1 less for each halving.
pub(super) fn log_dice(together: f64, one: f64, other: f64) -> f64 {
    14.0 + (2.0 * together / (one + other)).log2()
}

/// One cell of the `svo` table.
#[derive(Clone, Copy)]
pub(super) struct Triple {
    pub subject: TermId,
    pub cell: Cell,
}

impl Triple {
    #[inline]
    pub fn counts(self, index: &Index) -> Result<Counts> {
        let Cell { object, count, sv_count, vo_count, .. } = self.cell;
        let (subject_count, object_count) =
            (index.term_frequency(self.subject)?, index.term_frequency(object)?);
        Ok(Counts { count, subject_count, object_count, sv_count, vo_count })
    }
}

/// Keeps the first `limit` rows, by falling value, then by falling count, then by text.
pub(super) fn keep_best<R: Copy>(
    index: &Index,
    rows: &mut Vec<R>,
    limit: usize,
    rank: impl Fn(&R) -> (f64, Triple),
) -> Result<()> {
    let mut keys: Vec<(f64, f64, usize)> =
        rows.iter().map(&rank).zip(0..).map(|((value, triple), at)| (value, triple.cell.count, at)).collect();
    keys.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| b.1.total_cmp(&a.1)));
    let mut best = Vec::with_capacity(rows.len().min(limit));
    for tied in keys.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        if best.len() >= limit {
            break;
        }
        if let [(.., only)] = tied {
            best.push(rows[*only]);
            continue;
        }
        let text = |&(.., at): &(f64, f64, usize)| {
            let Triple { subject, cell } = rank(&rows[at]).1;
            // Verbs are numbered in the order of their texts; words and multiword terms together are not.
            Ok((
                index.term_text(subject)?,
                cell.verb,
                index.term_text(cell.object)?,
                subject,
                cell.object,
                at,
            ))
        };
        let mut by_text = tied.iter().map(text).collect::<Result<Vec<_>>>()?;
        by_text.sort_unstable();
        best.extend(by_text.into_iter().take(limit - best.len()).map(|(.., at)| rows[at]));
    }
    *rows = best;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_follows_the_papers_equation() {
        // (3 / min(10, 20)) / (5/10 + 5/20) = 0.3 / 0.75
        let counts =
            Counts { count: 3.0, subject_count: 10.0, object_count: 20.0, sv_count: 5.0, vo_count: 5.0 };
        assert!((counts.score() - 0.4).abs() < 1e-12);
    }

    #[test]
    fn log_dice_loses_one_for_each_halving() {
        assert_eq!([log_dice(4.0, 4.0, 4.0), log_dice(2.0, 3.0, 13.0)], [14.0, 12.0]);
    }
}
