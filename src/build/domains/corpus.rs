//! What GOD counts in: the sentences, and the eventualities that were imported without theirs.

use std::ops::Range;

use index_format::{FolderWriter, LexemeRecord};
use rayon::prelude::*;

use crate::graph::{Graph, GraphId, Lexicon, WordId};
use crate::index::chunks;
use crate::{Index, Kind, Progress, Result};

/// Graphs in one piece of work.
const CHUNK: usize = 2048;
/// Pieces whose results are held at once.
pub(super) const WAVE: usize = 32;

/// The stored graphs, and where this stage may put things.
pub(super) struct Corpus<'a> {
    pub index: &'a Index,
    pub folder: &'a FolderWriter,
    pub memory: usize,
    pub progress: &'a dyn Progress,
    /// F(t), by word.
    pub frequencies: &'a [f64],
    /// Their sum.
    pub running_words: f64,
    lexicon: &'a Lexicon,
    lexemes: &'a [LexemeRecord],
}

/// A graph that counts.
pub(super) struct Counted<'a> {
    pub id: GraphId,
    pub graph: Graph<'a>,
    /// How many times it counts.
    pub weight: f64,
}

impl<'a> Corpus<'a> {
    pub fn new(
        index: &'a Index,
        lexicon: &'a Lexicon,
        folder: &'a FolderWriter,
        memory: usize,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let (frequencies, lexemes) = (index.word_frequencies()?, index.lexemes().all()?);
        Ok(Self {
            index,
            folder,
            memory,
            progress,
            frequencies,
            running_words: frequencies.iter().sum(),
            lexicon,
            lexemes,
        })
    }

    #[inline]
    pub fn word(&self, graph: Graph<'_>, at: usize) -> WordId {
        self.lexemes[graph.tokens()[at].lexeme.at()].word
    }

    #[inline]
    pub fn graph(&self, kind: Kind, id: GraphId) -> Result<Graph<'a>> {
        let store = if kind == Kind::Sentence { self.index.sentences() } else { self.index.eventualities() };
        Ok(Graph::new(self.lexicon, store.get(id.at())?))
    }

    /// Shows `visit` the graphs that count, among some of one kind.
    pub fn each(
        &self,
        kind: Kind,
        ids: Range<usize>,
        mut visit: impl FnMut(Counted<'a>) -> Result<()>,
    ) -> Result<()> {
        for id in ids.map(|id| GraphId(id as u32)) {
            let weight = if kind == Kind::Sentence { 1.0 } else { self.index.imported_frequency(id)? };
            if weight > 0.0 {
                visit(Counted { id, graph: self.graph(kind, id)?, weight })?;
            }
        }
        Ok(())
    }

    /// Runs `work` on fixed ranges of graphs in parallel, and hands its results to `take` in order.
    pub fn in_chunks<T: Send>(
        &self,
        stage: &str,
        kinds: &[Kind],
        work: impl Fn(Kind, Range<usize>) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        self.progress.stage(stage, Some(kinds.iter().map(|&kind| self.index.count(kind) as u64).sum()));
        for &kind in kinds {
            for wave in chunks(self.index.count(kind), CHUNK).chunks(WAVE) {
                let results: Vec<T> =
                    wave.par_iter().map(|ids| work(kind, ids.clone())).collect::<Result<_>>()?;
                results.into_iter().try_for_each(&mut take)?;
                self.progress.advance(wave.iter().map(|ids| ids.len() as u64).sum())?;
            }
        }
        Ok(())
    }
}

/// The kinds of graph that can count.
pub(super) const KINDS: [Kind; 2] = [Kind::Sentence, Kind::Eventuality];

/// For each run of equal keys: the key, the first record, and the sums of the numbers.
pub(super) fn sum_runs<K: PartialEq, R, const N: usize>(
    sorted: impl Iterator<Item = Result<(K, R, [f64; N])>>,
) -> impl Iterator<Item = Result<(K, R, [f64; N])>> {
    let mut sorted = sorted.peekable();
    std::iter::from_fn(move || {
        Some(sorted.next()?.map(|(key, first, mut sums)| {
            while let Some(Ok((.., more))) =
                sorted.next_if(|next| next.as_ref().is_ok_and(|next| next.0 == key))
            {
                sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
            }
            (key, first, sums)
        }))
    })
}
