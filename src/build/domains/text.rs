//! The corpus as one run of terms, with breaks where no context may reach across.

use std::ops::Range;

use index_format::domains::TermId;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};
use xxhash_rust::xxh3::xxh3_64;

use super::corpus::Corpus;
use super::phrases::Phrases;
use super::spans::Spans;
use crate::graph::{Dep, Graph, GraphId, Upos};
use crate::parallel::in_order;
use crate::spill::SpillArray;
use crate::{Kind, Result};

/// Stands between two stretches of text.
pub(super) const BREAK: u32 = u32::MAX;
/// A sample takes or leaves this many sentences together.
const RUN: usize = 64;
/// The most eventualities that are laid end to end as one stretch.
const NEIGHBOURHOOD: usize = 16;
const GROUPS_IN_CHUNK: usize = 1024;

/// The content words of a corpus in order, each multiword term after its head.
pub(super) struct Text {
    /// Term ids, and breaks.
    pub terms: SpillArray<u32>,
    /// By term: how often it occurs here, an eventuality counting by its frequency.
    pub uses: Vec<f64>,
}

/// A piece of text, and the weight of each of its graphs with the position at which that ends.
#[derive(Default)]
struct Piece {
    terms: Vec<u32>,
    weights: Vec<(usize, f64)>,
    spans: Spans,
}

/// Reads a share of a corpus.
pub(super) struct Reader<'a> {
    pub corpus: &'a Corpus<'a>,
    pub phrases: &'a Phrases,
    /// The most sentences between two breaks.
    pub passage: usize,
    /// From 0 to 1.
    pub share: f64,
}

impl Reader<'_> {
    pub fn read(&self) -> Result<Text> {
        let corpus = self.corpus;
        let mut text = Text {
            terms: SpillArray::zeroed(corpus.folder.path(), corpus.memory / 8, 0)?,
            uses: vec![0.0; self.phrases.first() + self.phrases.count()],
        };
        let mut take = |piece: Piece| {
            let mut start = 0;
            for (end, weight) in piece.weights {
                let terms = piece.terms[std::mem::replace(&mut start, end)..end].iter();
                terms.filter(|&&term| term != BREAK).for_each(|&term| text.uses[term as usize] += weight);
            }
            piece.terms.into_iter().try_for_each(|term| text.terms.push(term))
        };
        corpus.in_chunks("contexts", &[Kind::Sentence], |_, ids| self.sentences(ids), &mut take)?;
        if corpus.index.has_imports() {
            self.eventualities(take)?;
        }
        Ok(text)
    }

    /// The same choice on every run, and for a merged index as for one built at once.
    fn is_sampled(&self, number: usize) -> bool {
        self.share >= 1.0 || (xxh3_64(&(number as u64).to_le_bytes()) as f64) < self.share * u64::MAX as f64
    }

    fn sentences(&self, ids: Range<usize>) -> Result<Piece> {
        let documents = self.corpus.index.documents().all()?;
        let mut document = documents.partition_point(|first| first.at() <= ids.start).saturating_sub(1);
        let (mut piece, mut buffer) = (Piece::default(), Vec::new());
        for id in ids.filter(|id| self.is_sampled(id / RUN)) {
            while documents.get(document + 1).is_some_and(|next| next.at() <= id) {
                document += 1;
            }
            let follows_gap = id > 0 && !self.is_sampled((id - 1) / RUN);
            if follows_gap || (id - documents[document].at()).is_multiple_of(self.passage) {
                piece.terms.push(BREAK);
            }
            self.append(&mut piece, self.corpus.graph(Kind::Sentence, GraphId(id as u32), &mut buffer)?, 1.0);
        }
        Ok(piece)
    }

    /// Imported eventualities have no text around them, so each is put beside those that pairs link it to.
    fn eventualities(&self, take: impl FnMut(Piece) -> Result<()> + Send) -> Result<()> {
        let index = self.corpus.index;
        let mut is_placed = vec![0_u64; index.count(Kind::Eventuality).div_ceil(64)];
        let mut place = |id: GraphId| -> Result<bool> {
            let (bits, bit) = (&mut is_placed[id.at() / 64], 1 << (id.0 % 64));
            Ok(std::mem::replace(bits, *bits | bit) & bit == 0 && index.import(id)?.frequency > 0.0)
        };
        let neighbourhood = |first: GraphId| {
            if !place(first)? {
                return Ok(None);
            }
            let (mut group, mut done): (SmallVec<[_; 4]>, _) = (smallvec![first], 0);
            while let Some(&member) = group.get(done).filter(|_| group.len() < NEIGHBOURHOOD) {
                let pairs = index.pairs_of(member)?;
                // A clause with many neighbours, such as "he said", ties none of them to each other.
                if pairs.size_hint().0 <= NEIGHBOURHOOD {
                    for pair in pairs {
                        let other = index.pair(pair)?.other_end(member);
                        if place(other)? {
                            group.push(other);
                        }
                    }
                }
                done += 1;
            }
            Ok(self.is_sampled(first.at()).then_some(group))
        };
        let groups = (0..index.count(Kind::Eventuality) as u32).map(GraphId).map(neighbourhood).flatten_ok();
        let chunks = groups.batching(|groups| {
            let chunk = groups.take(GROUPS_IN_CHUNK).collect::<Result<Vec<_>>>();
            Some(chunk).filter(|chunk| !chunk.as_ref().is_ok_and(Vec::is_empty))
        });
        in_order(chunks, |groups| self.corpus.progress.advance(0).and_then(|()| self.groups(&groups)), take)
    }

    fn groups(&self, groups: &[SmallVec<[GraphId; 4]>]) -> Result<Piece> {
        let (mut piece, mut buffer) = (Piece::default(), Vec::new());
        for group in groups {
            piece.terms.push(BREAK);
            for &id in group {
                self.append(
                    &mut piece,
                    self.corpus.graph(Kind::Eventuality, id, &mut buffer)?,
                    self.corpus.index.import(id)?.frequency,
                );
            }
        }
        Ok(piece)
    }

    fn append(&self, piece: &mut Piece, graph: Graph<'_>, weight: f64) {
        piece.spans.load(graph);
        for at in (0..graph.tokens().len()).filter(|&at| is_content(graph, at)) {
            piece.terms.push(TermId::from(self.corpus.word(graph, at)).0);
            piece
                .terms
                .extend(self.phrases.at(self.corpus, &mut piece.spans, graph, at).map(|(_, term)| term.0));
        }
        piece.weights.push((piece.terms.len(), weight));
    }
}

#[inline]
fn is_content(graph: Graph<'_>, at: usize) -> bool {
    use Dep::{Aux, Case, Cc, Cop, Det, Expl, Mark, Nummod, Punct};
    match graph.upos(at) {
        Upos::Noun | Upos::Propn | Upos::Verb | Upos::Adj | Upos::Adv => true,
        Upos::Missing => !matches!(graph.dep(at), Aux | Case | Cc | Cop | Det | Expl | Mark | Nummod | Punct),
        _ => false,
    }
}
