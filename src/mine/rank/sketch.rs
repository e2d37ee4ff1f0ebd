//! What the relation tables say of a head: the verbs that it does and undergoes.

use foldhash::HashMap;

use crate::graph::WordId;
use crate::index::domains::{Table, Tables, TermId, VerbId};
use crate::mine::concept::{Concept, is_in_index};
use crate::{Index, Result};

/// The rows of one word, kept while its tails go by.
pub(super) struct Sketch<'a> {
    index: &'a Index,
    tables: Tables<'a>,
    word: Option<WordId>,
    /// By table: the share of the word's row in each cell. Read on first use.
    rows: [Option<HashMap<(VerbId, TermId), f32>>; 3],
    verbs: HashMap<WordId, Option<VerbId>>,
}

impl<'a> Sketch<'a> {
    pub fn new(index: &'a Index) -> Result<Self> {
        Ok(Self {
            index,
            tables: index.tables()?,
            word: None,
            rows: Default::default(),
            verbs: HashMap::default(),
        })
    }

    /// F(s,v), F(v,o) and F(s,v,o) of a noun and an event, each as a share of the noun's row.
    pub fn shares(&mut self, noun: WordId, event: Concept) -> Result<[f32; 3]> {
        let verb = match self.verbs.get(&event.first()) {
            Some(&verb) => verb,
            None => *self
                .verbs
                .entry(event.first())
                .or_insert(self.index.verb(self.index.word_text(event.first())?)?),
        };
        let Some(verb) = verb.filter(|_| is_in_index(noun)) else { return Ok([0.0; 3]) };
        if self.word.replace(noun) != Some(noun) {
            self.rows = Default::default();
        }
        let mut shares = [0.0; 3];
        for ((table, row), share) in Table::ALL.into_iter().zip(&mut self.rows).zip(&mut shares) {
            let row = match row {
                Some(row) => row,
                none => {
                    let cells = self.tables.cells(table, noun.into())?;
                    let total = cells.iter().map(|cell| cell.count).sum::<f64>() + 5.0;
                    none.insert(
                        cells
                            .iter()
                            .map(|cell| ((cell.verb, cell.object), (cell.count / total) as f32))
                            .collect(),
                    )
                }
            };
            let object = if table == Table::Svo { event.last().into() } else { TermId(0) };
            *share = row.get(&(verb, object)).copied().unwrap_or(0.0);
        }
        Ok(shares)
    }
}
