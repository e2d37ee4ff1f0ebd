//! Candidate matching: the graphs that hold all of some words, from postings read in place.

use index_format::{Container, Posting};
use roaring::RoaringBitmap;
use smallvec::SmallVec;
use zerocopy::little_endian::{U16, U64};

use super::Index;
use crate::graph::{GraphId, WordId};
use crate::vectorised::vectorised;
use crate::{Kind, Result};

impl Index {
    /// The graphs that hold all the words, ascending. No words match nothing.
    pub fn with_words(&self, kind: Kind, words: &[WordId]) -> Result<Vec<GraphId>> {
        if kind == Kind::Pair {
            return Ok(self.pairs_with_words(words)?.iter().map(GraphId).collect());
        }
        let mut graphs = Vec::new();
        intersect(&self.postings(kind, words)?, |key, shared| {
            let id = |low: u32| GraphId(u32::from(key) << 16 | low);
            match shared {
                Shared::Lows(lows) => graphs.extend(lows.iter().map(|low| id(low.get().into()))),
                Shared::Bitmaps(bitmaps) => {
                    for (base, mut bits) in (0..).step_by(64).zip(and(bitmaps)) {
                        while bits != 0 {
                            graphs.push(id(base + bits.trailing_zeros()));
                            bits &= bits - 1;
                        }
                    }
                }
            }
        });
        Ok(graphs)
    }

    /// How many graphs hold all the words.
    pub fn count_with_words(&self, kind: Kind, words: &[WordId]) -> Result<u64> {
        if kind == Kind::Pair {
            return Ok(self.pairs_with_words(words)?.len());
        }
        let postings = self.postings(kind, words)?;
        if let [only] = &postings[..] {
            return Ok(only.cardinality());
        }
        let mut count = 0;
        intersect(&postings, |_, shared| {
            count += match shared {
                Shared::Lows(lows) => lows.len() as u64,
                Shared::Bitmaps(bitmaps) => vectorised(
                    #[inline(always)]
                    || {
                        let mut ones = 0;
                        for bits in &and(bitmaps) {
                            ones += u64::from(bits.count_ones());
                        }
                        ones
                    },
                ),
            }
        });
        Ok(count)
    }

    /// Smallest first.
    fn postings(&self, kind: Kind, words: &[WordId]) -> Result<SmallVec<[Posting<'_>; 8]>> {
        let mut postings = SmallVec::<[_; 8]>::new();
        for word in words {
            postings.push(self.graphs.store(kind).by_word.get(word.at())?);
        }
        postings.sort_unstable_by_key(Posting::bytes);
        Ok(postings)
    }

    fn pairs_with_words(&self, words: &[WordId]) -> Result<RoaringBitmap> {
        let holders = words.iter().map(|&word| self.with_word(Kind::Eventuality, word));
        self.pairs_touching_all(&holders.collect::<Result<Vec<_>>>()?)
    }
}

/// What all lists share under one key.
enum Shared<'a> {
    Lows(&'a [U16]),
    /// The bits that are set in all of these.
    Bitmaps(&'a [&'a [U64; 1024]]),
}

#[inline(always)]
fn and(bitmaps: &[&[U64; 1024]]) -> [u64; 1024] {
    let mut shared = [u64::MAX; 1024];
    for bitmap in bitmaps {
        for (shared, bits) in shared.iter_mut().zip(*bitmap) {
            *shared &= bits.get();
        }
    }
    shared
}

fn intersect(postings: &[Posting<'_>], mut found: impl FnMut(u16, Shared<'_>)) {
    let Some(smallest) = postings.first() else { return };
    let mut lows = SmallVec::<[U16; 256]>::new();
    'keys: for key in smallest.keys() {
        let (mut arrays, mut bitmaps) = (SmallVec::<[&[U16]; 8]>::new(), SmallVec::<[_; 8]>::new());
        for posting in postings {
            match posting.container(key) {
                Some(Container::Array(array)) => arrays.push(array),
                Some(Container::Bitmap(bitmap)) => bitmaps.push(bitmap),
                None => continue 'keys,
            }
        }
        arrays.sort_unstable_by_key(|array| array.len());
        let Some((shortest, arrays)) = arrays.split_first() else {
            found(key, Shared::Bitmaps(&bitmaps));
            continue;
        };
        lows.clear();
        lows.extend_from_slice(shortest);
        let mut kept = lows.len();
        for bitmap in &bitmaps {
            kept =
                retain(&mut lows[..kept], |low| bitmap[usize::from(low / 64)].get() >> (low % 64) & 1 == 1);
        }
        for array in arrays {
            kept = retain_in_array(&mut lows[..kept], array);
        }
        found(key, Shared::Lows(&lows[..kept]));
    }
}

/// Moves the wanted values to the front without a branch on them, and counts them.
#[inline(always)]
fn retain(lows: &mut [U16], mut wanted: impl FnMut(u16) -> bool) -> usize {
    let mut kept = 0;
    for at in 0..lows.len() {
        let low = lows[at];
        lows[kept] = low;
        kept += usize::from(wanted(low.get()));
    }
    kept
}

/// Skips through `array` a block at a time, and compares a value with a whole block in vector lanes.
fn retain_in_array(lows: &mut [U16], array: &[U16]) -> usize {
    const LANES: usize = 32;
    let (mut blocks, rest) = array.as_chunks::<LANES>();
    let mut last = [*array.last().unwrap_or(&U16::ZERO); LANES];
    last[..rest.len()].copy_from_slice(rest);
    retain(lows, |low| {
        while let [block, later @ ..] = blocks
            && block[LANES - 1].get() < low
        {
            blocks = later;
        }
        blocks.first().unwrap_or(&last).iter().fold(false, |found, value| found | (value.get() == low))
    })
}

#[cfg(test)]
mod tests {
    use index_format::Postings;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn intersection_in_place_agrees_with_roaring() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(2);
        let bitmaps: Vec<RoaringBitmap> = [0.00002, 0.0004, 0.01, 0.05, 0.0625, 0.3, 0.9]
            .iter()
            .map(|&density| (0..200_000).filter(|_| random.gen_bool(density)).collect())
            .collect();
        let encoded: Vec<_> = bitmaps.iter().map(Postings::encode).collect();
        for subset in 1..1 << bitmaps.len() {
            let chosen = || (0..bitmaps.len()).filter(|at| subset >> at & 1 == 1);
            let postings: Vec<_> = chosen().map(|at| Posting::parse(&encoded[at]).unwrap()).collect();
            let mut found = RoaringBitmap::new();
            intersect(&postings, |key, shared| {
                let lows: Vec<u32> = match shared {
                    Shared::Lows(lows) => lows.iter().map(|low| low.get().into()).collect(),
                    Shared::Bitmaps(bitmaps) => {
                        let bits = and(bitmaps);
                        (0..1 << 16).filter(|low| bits[*low as usize / 64] >> (low % 64) & 1 == 1).collect()
                    }
                };
                found.extend(lows.iter().map(|low| u32::from(key) << 16 | low));
            });
            assert_eq!(found, chosen().map(|at| bitmaps[at].clone()).reduce(|a, b| a & b).unwrap());
        }
    }
}
