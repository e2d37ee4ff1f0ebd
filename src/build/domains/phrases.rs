//! Multiword terms: the candidate runs that are frequent, and far more frequent than chance.

use std::ops::Range;

use index_format::domains::{PHRASE_RECORDS, PHRASES, PhraseRecord, TermId};
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::corpus::{Corpus, KINDS, sum_runs};
use super::spans::Spans;
use crate::graph::{Graph, GraphId, Interner, Upos};
use crate::spill::Sorter;
use crate::{Error, Result};

/// A term that is no name occurs this many times as often as its first and last words would meet by chance.
const ASSOCIATION: f64 = 20.0;
/// Past this many terms, only the commonest are kept, so that they fit in memory.
const MOST: usize = 1_000_000;

/// One occurrence of a candidate. They sort by its text's hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Sighting {
    hash: u64,
    weight_bits: u64,
    graph: GraphId,
    start: u16,
    /// Counted from `start`.
    head: u8,
    /// The run's length, doubled, plus the graph's place in [`KINDS`].
    length_and_kind: u8,
}

/// The multiword terms, in byte order.
pub(super) struct Phrases {
    texts: Interner,
    records: Vec<PhraseRecord>,
    /// By word: whether it heads one.
    is_head: Vec<bool>,
}

impl Phrases {
    pub fn count(&self) -> usize {
        self.records.len()
    }

    /// The number of words, which is the id of the first multiword term.
    pub fn first(&self) -> usize {
        self.is_head.len()
    }

    /// The longest multiword term that a word heads, in the graph that `spans` has loaded.
    #[inline]
    pub fn at(
        &self,
        corpus: &Corpus<'_>,
        spans: &mut Spans,
        graph: Graph<'_>,
        head: usize,
    ) -> Option<(Range<usize>, TermId)> {
        if !self.is_head[corpus.word(graph, head).at()] {
            return None;
        }
        spans.longest(graph, head, |text| {
            self.texts.find(text).map(|rank| TermId((self.first() + rank) as u32))
        })
    }
}

/// Finds and writes the multiword terms that occur more than `cutoff` times.
pub(super) fn write(corpus: &Corpus<'_>, cutoff: u32) -> Result<Phrases> {
    let Corpus { frequencies, running_words, .. } = *corpus;
    let mut kept = Vec::new();
    let (mut spans, mut buffer) = (Spans::default(), Vec::new());
    let weighed = sightings(corpus)?
        .finish()?
        .map_ok(|sighting| (sighting.hash, sighting, [f64::from_bits(sighting.weight_bits)]));
    for group in sum_runs(weighed).filter_ok(|&(.., [frequency])| frequency > f64::from(cutoff)) {
        let (_, Sighting { graph, start, head, length_and_kind, .. }, [frequency]) = group?;
        let graph = corpus.graph(KINDS[usize::from(length_and_kind % 2)], graph, &mut buffer)?;
        let span = usize::from(start)..usize::from(start) + usize::from(length_and_kind / 2);
        let (head, ends) = (span.start + usize::from(head), [span.start, span.end - 1]);
        let chance =
            ends.map(|at| frequencies[corpus.word(graph, at).at()]).iter().product::<f64>() / running_words;
        let is_name = ends.iter().all(|&at| graph.upos(at) == Upos::Propn);
        let text = spans.text(graph, head, span);
        // Words that keep no other company are a term even in a corpus too small to tell chance.
        let is_fixed =
            ends.iter().any(|&at| at != head && 2.0 * frequency > frequencies[corpus.word(graph, at).at()]);
        // Where a compound is mostly one token, that word is the term.
        let is_word = corpus.index.word(text)?.is_some_and(|word| frequencies[word.at()] >= frequency);
        if (is_name || is_fixed || frequency > ASSOCIATION * chance)
            && !is_word
            && graph.word(head).contains(char::is_alphabetic)
        {
            kept.push((text.to_owned(), PhraseRecord { frequency, head: corpus.word(graph, head) }));
        }
        if kept.len() == 2 * MOST {
            keep_commonest(&mut kept);
        }
    }
    keep_commonest(&mut kept);
    kept.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    if frequencies.len() + kept.len() >= u32::MAX as usize {
        return Err(Error::Limit { what: "words and multiword terms", limit: u64::from(u32::MAX - 1) });
    }

    let (texts, records): (Vec<&str>, Vec<_>) = kept.iter().map(|(text, record)| (&**text, *record)).unzip();
    corpus.folder.write_dictionary(PHRASES, &texts)?;
    corpus.folder.write_column(PHRASE_RECORDS, &records)?;
    let mut phrases =
        Phrases { texts: Interner::default(), records, is_head: vec![false; frequencies.len()] };
    for (text, record) in &kept {
        phrases.texts.intern(text);
        phrases.is_head[record.head.at()] = true;
    }
    Ok(phrases)
}

fn keep_commonest(kept: &mut Vec<(String, PhraseRecord)>) {
    if kept.len() > MOST {
        kept.select_nth_unstable_by(MOST, |a, b| {
            { b.1.frequency }.total_cmp(&{ a.1.frequency }).then_with(|| a.0.cmp(&b.0))
        });
        kept.truncate(MOST);
    }
}

fn sightings(corpus: &Corpus<'_>) -> Result<Sorter<Sighting>> {
    let mut sorter = Sorter::new(corpus.folder.path(), corpus.memory / 3);
    let find = |kind, ids| {
        let (mut spans, mut found) = (Spans::default(), Vec::new());
        corpus.each(kind, ids, |counted| {
            spans.load(counted.graph);
            for head in 0..counted.graph.tokens().len() {
                for span in spans.around(counted.graph, head) {
                    found.push(Sighting {
                        hash: xxh3_64(spans.text(counted.graph, head, span.clone()).as_bytes()),
                        weight_bits: counted.weight.to_bits(),
                        graph: counted.id,
                        start: span.start as u16,
                        head: (head - span.start) as u8,
                        length_and_kind: 2 * span.len() as u8 + kind as u8,
                    });
                }
            }
            Ok(())
        })?;
        Ok(found)
    };
    corpus.in_chunks("multiword terms", corpus.kinds(), find, |found| sorter.extend(found))?;
    Ok(sorter)
}
