//! What the relation tables say of a head: the verbs that it does and undergoes.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use crate::graph::WordId;
use crate::index::domains::{Table, Tables, TermId, VerbId};
use crate::mine::concept::{Concept, is_in_index};
use crate::{Index, Result};

/// By table: the share of a noun's row in each cell, by object and then by verb.
struct Rows([Vec<((TermId, VerbId), f32)>; 3]);

impl Rows {
    fn read(tables: &Tables<'_>, noun: WordId) -> Result<Self> {
        let [sv, vo, svo] = Table::ALL.map(|table| -> Result<_> {
            let cells = tables.cells(table, noun.into())?;
            let total = cells.iter().map(|cell| cell.count).sum::<f64>() + 5.0;
            Ok(cells.iter().map(|cell| ((cell.object, cell.verb), (cell.count / total) as f32)).collect())
        });
        Ok(Self([sv?, vo?, svo?]))
    }

    fn cells(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}

/// The rows of common nouns, shared by all threads. Both their length and the number of heads that
/// end in such a noun grow with the corpus, so reading them anew would take quadratic time.
#[derive(Default)]
pub(in crate::mine) struct LongRows(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    rows: HashMap<WordId, Arc<Rows>>,
    cells: usize,
}

impl LongRows {
    /// Shorter rows are read quickly enough.
    const LEAST_CELLS: usize = 512;
    /// 48 MB. Beyond it, all are dropped.
    const MOST_CELLS: usize = 4_000_000;

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn of(&self, tables: &Tables<'_>, noun: WordId) -> Result<Arc<Rows>> {
        if let Some(rows) = self.kept().rows.get(&noun) {
            return Ok(rows.clone());
        }
        let rows = Arc::new(Rows::read(tables, noun)?);
        if rows.cells() >= Self::LEAST_CELLS {
            let mut kept = self.kept();
            if kept.cells + rows.cells() > Self::MOST_CELLS {
                *kept = Kept::default();
            }
            kept.cells += rows.cells();
            kept.rows.insert(noun, rows.clone());
        }
        Ok(rows)
    }
}

/// The rows of one noun, kept while its tails go by.
pub(super) struct Sketch<'a> {
    index: &'a Index,
    tables: Tables<'a>,
    long_rows: &'a LongRows,
    last: Option<(WordId, Arc<Rows>)>,
    verbs: HashMap<WordId, Option<VerbId>>,
}

impl<'a> Sketch<'a> {
    pub fn new(index: &'a Index, long_rows: &'a LongRows) -> Result<Self> {
        Ok(Self { index, tables: index.tables()?, long_rows, last: None, verbs: HashMap::default() })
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
        let rows = match &mut self.last {
            Some((last, rows)) if *last == noun => rows,
            other => &mut other.insert((noun, self.long_rows.of(&self.tables, noun)?)).1,
        };
        Ok(std::array::from_fn(|table| {
            let object = if Table::ALL[table] == Table::Svo { event.last().into() } else { TermId(0) };
            let row = &rows.0[table];
            row.binary_search_by_key(&(object, verb), |&(key, _)| key).map_or(0.0, |at| row[at].1)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;
    use crate::build::{BuildOptions, build};
    use crate::read::Input;

    #[test]
    fn kept_and_fresh_rows_give_the_shares_of_the_tables() {
        let word = |start: &str, number: usize| {
            let letters = [number % 26, number / 26].map(|letter| char::from(b'a' + letter as u8));
            start.chars().chain(letters).collect::<String>()
        };
        let triples: Vec<_> = (0..620)
            .map(|at| [if at % 31 == 0 { "cat" } else { "dog" }.into(), word("v", at % 7), word("o", at)])
            .collect();
        let sentence = |[s, v, o]: &[String; 3]| {
            format!(
                "1\t{s}\t{s}\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\t{v}\t{v}\tVERB\t_\t_\t0\troot\t_\t_\n\
                 3\t{o}\t{o}\tNOUN\t_\t_\t2\tobj\t_\t_\n\n"
            )
        };
        let bytes = Box::new(std::io::Cursor::new(triples.iter().map(sentence).collect::<String>()));
        let (inputs, directory) =
            (vec![Input::Stream { name: "text".into(), bytes }], tempfile::tempdir().unwrap());
        let index = build(inputs, directory.path(), &BuildOptions::default(), &Silent).unwrap();

        let long_rows = LongRows::default();
        let mut sketch = Sketch::new(&index, &long_rows).unwrap();
        for triple in &triples {
            let [noun, verb, object] = triple.each_ref().map(|text| index.word(text).unwrap().unwrap());
            let alike =
                |words: usize| triples.iter().filter(|other| other[..words] == triple[..words]).count();
            let share = |words| (alike(words) as f64 / (alike(1) as f64 + 5.0)) as f32;
            let shares = sketch.shares(noun, Concept::new([verb, object]).unwrap()).unwrap();
            assert_eq!(shares, [share(2), 0.0, share(3)], "{triple:?}");
        }
        assert_eq!(long_rows.kept().rows.len(), 1);
    }
}
