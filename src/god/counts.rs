//! The counts behind a triple, and the measures that follow from them.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use serde::Serialize;

use crate::index::domains::{Cell, Table, Tables, TermId, VerbId};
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

/// Keeps the first `limit` rows, by falling value, then by falling count, then by text.
pub(super) fn keep_best<R: Copy>(
    index: &Index,
    rows: &mut Vec<R>,
    limit: usize,
    rank: impl Fn(&R) -> (f64, Triple),
) -> Result<()> {
    let order = |a: &R, b: &R| {
        let (a, b) = (rank(a), rank(b));
        b.0.total_cmp(&a.0).then(b.1.cell.count.total_cmp(&a.1.cell.count))
    };
    rows.sort_unstable_by(order);
    let mut sorted = 0;
    for tied in rows.chunk_by_mut(|a, b| order(a, b).is_eq()) {
        if sorted < limit && tied.len() > 1 {
            let text = |row: &R| {
                let Triple { subject, cell } = rank(row).1;
                // Verbs are numbered in the order of their texts; words and multiword terms are not, together.
                Ok((
                    (
                        index.term_text(subject)?,
                        cell.verb,
                        index.term_text(cell.object)?,
                        subject,
                        cell.object,
                    ),
                    *row,
                ))
            };
            let mut by_text = tied.iter().map(text).collect::<Result<Vec<_>>>()?;
            by_text.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            tied.iter_mut().zip(by_text).for_each(|(slot, (_, row))| *slot = row);
        }
        sorted += tied.len();
    }
    rows.truncate(limit);
    Ok(())
}

/// Reads the tables, and remembers the rows of `sv` and `vo`, which many triples share.
pub(super) struct Counter<'a> {
    pub index: &'a Index,
    pub tables: Tables<'a>,
    rows: HashMap<(bool, TermId), Vec<(VerbId, f64)>>,
}

impl<'a> Counter<'a> {
    pub fn new(index: &'a Index) -> Result<Self> {
        Ok(Self { index, tables: index.tables()?, rows: HashMap::default() })
    }

    fn pair_count(&mut self, table: Table, term: TermId, verb: VerbId) -> Result<f64> {
        let row = match self.rows.entry((table == Table::Sv, term)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let mut row = Vec::new();
                self.tables.each_cell(table, term, |cell| row.push((cell.verb, cell.count)))?;
                unknown.insert(row)
            }
        };
        Ok(row.binary_search_by_key(&verb, |&(verb, _)| verb).map_or(0.0, |at| row[at].1))
    }

    pub fn counts(&mut self, Triple { subject, cell }: Triple) -> Result<Counts> {
        Ok(Counts {
            count: cell.count,
            subject_count: self.index.term_frequency(subject)?,
            object_count: self.index.term_frequency(cell.object)?,
            sv_count: self.pair_count(Table::Sv, subject, cell.verb)?,
            vo_count: self.pair_count(Table::Vo, cell.object, cell.verb)?,
        })
    }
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
