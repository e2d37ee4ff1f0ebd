//! Inverts the graph columns into postings, by counting sort.
//!
//! Each task takes a range of keys whose lists fit its share of memory, and scans all graphs for
//! them. The columns are mapped and a scan is fast, so nothing needs to spill.

use std::ops::Range;

use index_format::{FolderWriter, ListsWriter, Postings, parts};
use rayon::prelude::*;
use roaring::RoaringBitmap;

use crate::graph::Token;
use crate::parallel::chunks;
use crate::{Index, Kind, Progress, Result};

pub(super) fn write(
    index: &Index,
    folder: &FolderWriter,
    memory: usize,
    progress: &dyn Progress,
) -> Result<()> {
    let word_of: Vec<u32> = index.lexemes().all()?.iter().map(|lexeme| lexeme.word.0).collect();
    let (words, labels) = (index.dictionary().count()?, index.labels()?.iter().len());
    for (kind, by_word, by_label) in [
        (Kind::Sentence, parts::SENTENCES_BY_WORD, parts::SENTENCES_BY_LABEL),
        (Kind::Eventuality, parts::EVENTUALITIES_BY_WORD, parts::EVENTUALITIES_BY_LABEL),
    ] {
        let word = |token: &Token| word_of[token.lexeme.at()] as usize;
        let label = |record: &Token| record.label.at();
        let words = Inversion { index, kind, keys: words, words_only: true, key: word, progress };
        let labels = Inversion { index, kind, keys: labels, words_only: false, key: label, progress };
        let (word_counts, label_counts) = rayon::join(|| words.counts(), || labels.counts());
        words.write(&word_counts?, folder.postings(by_word)?, memory)?;
        labels.write(&label_counts?, folder.postings(by_label)?, memory)?;
    }
    Ok(())
}

struct Inversion<'a, K> {
    index: &'a Index,
    kind: Kind,
    keys: usize,
    /// Whether further edges are passed over.
    words_only: bool,
    key: K,
    progress: &'a dyn Progress,
}

impl<K: Fn(&Token) -> usize + Sync> Inversion<'_, K> {
    /// Calls `visit` with each key of each graph, in the order of the graphs.
    #[inline]
    fn scan(&self, mut visit: impl FnMut(usize, u32)) -> Result<()> {
        for ids in chunks(self.index.count(self.kind), 1 << 16) {
            self.progress.advance(0)?;
            self.index.scan(self.kind, ids, |id, graph| {
                let records = if self.words_only { graph.tokens() } else { graph.records() };
                records.iter().for_each(|record| visit((self.key)(record), id.0));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// How often each key occurs.
    fn counts(&self) -> Result<Vec<usize>> {
        let mut counts = vec![0; self.keys];
        self.scan(|key, _| counts[key] += 1).map(|()| counts)
    }

    fn write(&self, counts: &[usize], mut out: ListsWriter<'_, u8>, memory: usize) -> Result<()> {
        // Four bytes an id while sorting, and about two more once encoded.
        let threads = rayon::current_num_threads().min(8);
        let total: usize = counts.iter().sum();
        let waves = total.div_ceil(memory / 10).max(1);
        for wave in ranges(counts, total.div_ceil(waves * threads)).chunks(threads) {
            let encoded: Vec<_> =
                wave.par_iter().map(|keys| self.invert(keys.clone(), counts)).collect::<Result<_>>()?;
            encoded.iter().flatten().try_for_each(|list| out.push(list))?;
        }
        Ok(out.finish()?)
    }

    fn invert(&self, keys: Range<usize>, counts: &[usize]) -> Result<Vec<Vec<u8>>> {
        let counts = &counts[keys.clone()];
        let mut total = 0;
        let mut cursors: Vec<usize> = counts
            .iter()
            .map(|count| {
                total += count;
                total - count
            })
            .collect();
        // Other tasks' keys all land in one spare place, which spares the loop an unpredictable branch.
        cursors.push(total);
        let mut ids = vec![0; total + 1];
        self.scan(|key, id| {
            let list = key.wrapping_sub(keys.start).min(counts.len());
            ids[cursors[list]] = id;
            cursors[list] += usize::from(list < counts.len());
        })?;
        let encode = |(&end, &count): (&usize, &usize)| {
            let distinct = ids[end - count..end].chunk_by(u32::eq).map(|repeats| repeats[0]);
            Postings::encode(&RoaringBitmap::from_sorted_iter(distinct).expect("graphs are scanned in order"))
        };
        Ok(cursors.iter().zip(counts).map(encode).collect())
    }
}

/// Cuts the keys into ranges that end as soon as they hold `size` ids.
fn ranges(counts: &[usize], size: usize) -> Vec<Range<usize>> {
    let (mut ranges, mut start, mut held) = (Vec::new(), 0, 0);
    for (key, count) in counts.iter().enumerate() {
        held += count;
        if held > size || key + 1 == counts.len() {
            ranges.push(start..key + 1);
            (start, held) = (key + 1, 0);
        }
    }
    ranges
}
