//! What GOD counts in: the sentences, and the eventualities that were imported without theirs.

use std::ops::Range;

use index_format::{FolderWriter, LexemeRecord};

use crate::graph::{Graph, GraphId, Lexicon, Token, WordId};
use crate::parallel::{chunks, in_stage};
use crate::{Index, Kind, Progress, Result};

/// Graphs in one piece of work.
const CHUNK: usize = 2048;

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
    pub fn graph<'b>(&'b self, kind: Kind, id: GraphId, buffer: &'b mut Vec<Token>) -> Result<Graph<'b>> {
        Ok(Graph { lexicon: self.lexicon, structure: self.index.structure(kind, id, buffer)? })
    }

    /// The kinds of graph of which some count.
    pub fn kinds(&self) -> &'static [Kind] {
        &KINDS[..1 + usize::from(self.index.has_imports())]
    }

    /// Shows `visit` the graphs that count, among some of one kind.
    pub fn each(
        &self,
        kind: Kind,
        ids: Range<usize>,
        mut visit: impl FnMut(Counted<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut buffer = Vec::new();
        for id in ids.map(|id| GraphId(id as u32)) {
            let weight = if kind == Kind::Sentence { 1.0 } else { self.index.import(id)?.frequency };
            if weight > 0.0 {
                visit(Counted { id, graph: self.graph(kind, id, &mut buffer)?, weight })?;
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
        take: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let of_kind = |&kind| chunks(self.index.count(kind), CHUNK).into_iter().map(move |ids| (kind, ids));
        let tasks: Vec<_> = kinds.iter().flat_map(of_kind).collect();
        in_stage(stage, self.progress, &tasks, |(kind, ids)| work(*kind, ids.clone()), take)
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
