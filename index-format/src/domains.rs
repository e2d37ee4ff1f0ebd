//! The parts that GOD reads: terms, relation tables and the domain model.
//!
//! # Relation tables
//!
//! [`TABLES`] is a RocksDB database with a column family for each [`Table`]. Each holds at most one
//! block-based SST file: format version 6, XXH3 checksums, no compression. A key is one byte and
//! then an id as a big-endian u32.
//!
//! | family | key | value |
//! |---|---|---|
//! | `sv` | 0, subject | for each verb: its gap, F(s,v) |
//! | `sv` | 1, verb | for each subject: its gap |
//! | `vo` | 0, object | for each verb: its gap, F(v,o) |
//! | `vo` | 1, verb | for each object: its gap |
//! | `svo` | 0, subject | for each object, then verb: the object's gap, the verb, F(s,v,o), F(s,v), F(v,o), clarity |
//! | `svo` | 1, object | for each subject: its gap |
//!
//! Ids ascend within a value, and a *gap* is an id less the one before it, or less 0. Gaps and verbs
//! are LEB128 numbers. A whole count n below 2^53 is the LEB128 number 2n; any other is the byte 1
//! and a little-endian f64. Clarity is one byte, in 255ths. `svo` repeats the counts of the other
//! two tables, so that one read scores all the triples of a subject.
//!
//! # Domain model
//!
//! With d dimensions and h = ⌈d/2⌉, coordinate j of row i is `MODEL_SCALES[i] × (16 × c + f)`.
//! c is `MODEL_COARSE[i × d + j]`. f is a signed half of `MODEL_FINE[i × h + j mod h]`: the upper
//! if j < h, else the lower. Rows have unit length. A scan reads the coarse bytes alone.

use serde::{Deserialize, Serialize};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Column, Dictionary, Part, WordId};

crate::id! {
    /// A word or a multiword term: a [`WordId`], or the number of words plus a rank in [`PHRASES`].
    TermId(u32)
}
crate::id! {
    /// A verb with its particle and preposition: a rank in [`VERBS`].
    VerbId(u32)
}

impl From<WordId> for TermId {
    fn from(word: WordId) -> Self {
        Self(word.0)
    }
}

/// The multiword terms, such as `black hole`.
pub const PHRASES: Part<Dictionary> = Part::new("phrases");
/// By multiword term: frequency and head.
pub const PHRASE_RECORDS: Part<Column<PhraseRecord>> = Part::new("phrases.records");
/// The verbs of the tables, such as `eat`, `consist of` and `be made of`.
pub const VERBS: Part<Dictionary> = Part::new("verbs");
/// By verb: frequency and clarity.
pub const VERB_RECORDS: Part<Column<VerbRecord>> = Part::new("verbs.records");
/// The foreign subdirectory that holds the relation tables.
pub const TABLES: &str = "tables";

/// By term: its row in the domain model, or [`NO_ROW`].
pub const MODEL_ROWS: Part<Column<u32>> = Part::new("model.rows");
/// By row: its term. Words come first, then multiword terms, each commonest first.
pub const MODEL_TERMS: Part<Column<TermId>> = Part::new("model.terms");
/// By row: the size of one step of its coordinates.
pub const MODEL_SCALES: Part<Column<f32>> = Part::new("model.scales");
/// By row and dimension: the coordinate in units of 16 steps, rounded.
pub const MODEL_COARSE: Part<Column<i8>> = Part::new("model.coarse");
/// By row: the steps that remain, in half a byte for each dimension.
pub const MODEL_FINE: Part<Column<i8>> = Part::new("model.fine");
/// By dimension: the singular value, largest first.
pub const MODEL_SINGULAR_VALUES: Part<Column<f32>> = Part::new("model.singular-values");
/// In [`MODEL_ROWS`]: the term is not in the model.
pub const NO_ROW: u32 = u32::MAX;

/// What is known of a multiword term besides its text.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, packed)]
pub struct PhraseRecord {
    /// F(t), counted as for a word.
    pub frequency: f64,
    /// The word that governs the others.
    pub head: WordId,
}

/// What is known of a verb besides its text.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, packed)]
pub struct VerbRecord {
    /// F(v): the sum of its counts in `sv` or in `vo`, whichever is larger.
    pub frequency: f64,
    /// The sum of its triples' counts times their clarities, over F(v), in 255ths and at most 255.
    pub clarity: u8,
}

/// The manifest's description of these parts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// Terms occur more often than this.
    pub term_cutoff: u32,
    /// The sum of F(t) over all words.
    pub running_words: f64,
    /// Multiword terms.
    pub phrases: u64,
    /// Distinct verbs, with their particles and prepositions.
    pub verbs: u64,
    /// Distinct subject-verb pairs.
    pub sv: u64,
    /// Distinct verb-object pairs.
    pub vo: u64,
    /// Distinct triples.
    pub svo: u64,
    /// The domain model, unless it was left out.
    pub model: Option<ModelDescription>,
}

/// How the domain model was made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelDescription {
    /// Its rows.
    pub terms: u64,
    /// Terms that were frequent enough, but past the cap on their number.
    pub capped_terms: u64,
    /// Its columns.
    pub dimensions: u64,
    /// What a context is: `words`, `passages` or `documents`.
    pub context_kind: String,
    /// Content words to each side, or sentences in a passage.
    pub window: u32,
    /// The number of contexts.
    pub contexts: u64,
    /// `ppmi` or `tf-idf`.
    pub weighting: String,
    /// The share of the corpus that it was fitted on.
    pub sampled: f64,
}

/// A relation table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// Subjects and their verbs.
    Sv,
    /// Objects and their verbs.
    Vo,
    /// Triples.
    Svo,
}

/// The two kinds of row in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// A term's [`Cell`]s.
    Cells,
    /// The terms in whose cells an id occurs.
    Holders,
}

impl RowKind {
    /// The key of an id's row.
    pub fn key(self, id: u32) -> [u8; 5] {
        let [a, b, c, d] = id.to_be_bytes();
        [self as u8, a, b, c, d]
    }
}

/// One count in a term's row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    /// The object in `svo`; 0 in the other tables.
    pub object: TermId,
    /// The verb.
    pub verb: VerbId,
    /// How often the corpus asserts it.
    pub count: f64,
    /// In `svo`: F(s,v).
    pub sv_count: f64,
    /// In `svo`: F(v,o).
    pub vo_count: f64,
    /// In `svo`: how well the triple stands for its clauses, on average, in 255ths.
    pub clarity: u8,
}

impl Table {
    /// Every table.
    pub const ALL: [Self; 3] = [Self::Sv, Self::Vo, Self::Svo];

    /// The name of its column family.
    pub fn name(self) -> &'static str {
        ["sv", "vo", "svo"][self as usize]
    }

    /// The id by which a row's cells are ordered, and under which [`RowKind::Holders`] lists the row.
    #[inline]
    pub fn leading_id(self, cell: &Cell) -> u32 {
        if self == Self::Svo { cell.object.0 } else { cell.verb.0 }
    }

    /// Appends a cell to a row. `previous` is the leading id of the cell before it, or 0.
    pub fn encode_cell(self, row: &mut Vec<u8>, previous: u32, cell: &Cell) {
        encode_gap(row, previous, self.leading_id(cell));
        if self != Self::Svo {
            return put_count(row, cell.count);
        }
        put(row, cell.verb.0.into());
        [cell.count, cell.sv_count, cell.vo_count].into_iter().for_each(|count| put_count(row, count));
        row.push(cell.clarity);
    }

    /// Shows `visit` the cells of a row. None if the row is malformed.
    #[inline]
    pub fn decode_cells(self, mut row: &[u8], mut visit: impl FnMut(Cell)) -> Option<()> {
        let mut leading = 0;
        while !row.is_empty() {
            leading = take_id(&mut row, leading)?;
            visit(match self {
                Self::Sv | Self::Vo => {
                    Cell { verb: VerbId(leading), count: take_count(&mut row)?, ..Cell::default() }
                }
                Self::Svo => Cell {
                    object: TermId(leading),
                    verb: VerbId(take_id(&mut row, 0)?),
                    count: take_count(&mut row)?,
                    sv_count: take_count(&mut row)?,
                    vo_count: take_count(&mut row)?,
                    clarity: *row.split_off_first()?,
                },
            });
        }
        Some(())
    }
}

/// Appends an id to a row of holders, in which `previous` is the last, or 0.
pub fn encode_gap(row: &mut Vec<u8>, previous: u32, id: u32) {
    put(row, (id - previous).into());
}

/// The terms in a row of holders. None if the row is malformed.
pub fn decode_holders(mut row: &[u8]) -> Option<Vec<TermId>> {
    let mut terms: Vec<TermId> = Vec::new();
    while !row.is_empty() {
        terms.push(TermId(take_id(&mut row, terms.last().map_or(0, |term| term.0))?));
    }
    Some(terms)
}

fn put(row: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        row.push(number as u8 | 0x80);
        number >>= 7;
    }
    row.push(number as u8);
}

fn put_count(row: &mut Vec<u8>, count: f64) {
    if count.fract() == 0.0 && count < (1_u64 << 53) as f64 {
        put(row, 2 * count as u64);
    } else {
        row.push(1);
        row.extend(count.to_le_bytes());
    }
}

#[inline(always)]
fn take_count(row: &mut &[u8]) -> Option<f64> {
    Some(match take(row)? {
        1 => f64::from_le_bytes(row.split_off(..8)?.try_into().ok()?),
        twice => (twice / 2) as i64 as f64,
    })
}

#[inline(always)]
fn take(row: &mut &[u8]) -> Option<u64> {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = *row.split_off_first()?;
        number |= u64::from(byte & 0x7f).checked_shl(shift)?;
        if byte < 0x80 {
            return Some(number);
        }
        shift += 7;
    }
}

#[inline(always)]
fn take_id(row: &mut &[u8], previous: u32) -> Option<u32> {
    previous.checked_add(take(row)?.try_into().ok()?)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]
        #[test]
        fn cells_round_trip(mut cells in prop::collection::vec((any::<u32>(), any::<u32>(), 0..1_u64 << 55, 1..3_u8, any::<u8>()), 0..20)) {
            cells.sort();
            for table in Table::ALL {
                let cells: Vec<_> = cells.iter().map(|&(id, verb, whole, divisor, clarity)| {
                    let count = (whole >> (whole % 56)) as f64 / f64::from(divisor);
                    match table {
                        Table::Svo => Cell { object: TermId(id), verb: VerbId(verb), count, sv_count: count + 1.0, vo_count: 0.5, clarity },
                        _ => Cell { verb: VerbId(id), count, ..Cell::default() },
                    }
                }).collect();
                let (mut row, mut previous, mut decoded) = (Vec::new(), 0, Vec::new());
                for cell in &cells {
                    table.encode_cell(&mut row, std::mem::replace(&mut previous, table.leading_id(cell)), cell);
                }
                prop_assert!(table.decode_cells(&row, |cell| decoded.push(cell)).is_some());
                prop_assert_eq!(decoded, cells);
            }
        }

        #[test]
        fn a_row_that_ends_inside_a_number_is_refused(mut row in prop::collection::vec(any::<u8>(), 0..30)) {
            row.push(0x80);
            prop_assert_eq!(decode_holders(&row), None);
        }
    }
}
