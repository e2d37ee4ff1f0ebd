//! Partial match: eventualities by the Jaccard overlap of their words with a text's, pronouns aside.

use itertools::Itertools;
use rayon::prelude::*;
use roaring::RoaringBitmap;
use smallvec::SmallVec;

use super::tokens;
use crate::graph::{GraphId, Key, WordId, fold, parse_key};
use crate::query::words::{Resolver, unknown};
use crate::{Error, Index, Kind, Progress, Result};

/// What ASER leaves out of the comparison.
const PRONOUNS: &str = "i me my myself you your yours yourself yourselves he him his himself she her hers \
    herself it its itself we our ours ourselves they them their theirs themselves what which who whom this \
    that these those";

/// The most distinct words in a query.
const MAX_WORDS: usize = 64;

/// An eventuality that shares words with a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    /// The eventuality.
    pub id: GraphId,
    /// The distinct words that both have, over those that either has.
    pub similarity: f64,
    frequency: f64,
    key: Key,
}

/// An eventuality's distinct words, less some.
fn words_of(index: &Index, id: GraphId, ignored: &[WordId]) -> Result<SmallVec<[WordId; 16]>> {
    let mut words = SmallVec::<[_; 16]>::new();
    for &token in index.structure(Kind::Eventuality, id, &mut Vec::new())?.tokens() {
        words.push(index.word_of(token)?);
    }
    words.sort_unstable();
    words.dedup();
    words.retain(|word| ignored.binary_search(word).is_err());
    Ok(words)
}

/// The query's words that the index has, and how many words it has in all.
fn query(
    index: &Index,
    text: &str,
    pronouns: &[WordId],
    notes: &dyn Progress,
) -> Result<(Vec<WordId>, usize)> {
    let (mut known, mut lacking) = (Vec::new(), 0);
    if let Some(id) = index.eventuality_with_key(parse_key(text.trim()))? {
        known.extend(words_of(index, id, pronouns)?);
    } else {
        for token in tokens(index, text)?.into_iter().map(fold).unique().take(2 * MAX_WORDS) {
            match Resolver::new(index, false).word(&token)? {
                _ if PRONOUNS.split(' ').contains(&&*token) => {}
                Some(word) if pronouns.contains(&word) || known.contains(&word) => {}
                Some(word) => known.push(word),
                None => {
                    notes.note(&unknown(index, &token)?);
                    lacking += 1;
                }
            }
        }
    }
    match known.len() + lacking {
        0 => notes.note("the query has no word but pronouns, which a partial match leaves out"),
        1..=MAX_WORDS => {}
        _ => return Err(Error::Limit { what: "distinct words in a partial match", limit: MAX_WORDS as u64 }),
    }
    let size = known.len() + lacking;
    Ok((known, size))
}

/// The best `limit` eventualities whose overlap with a text, or with the eventuality of that id, is at
/// least `threshold`: by overlap, and then by frequency.
///
/// ```no_run
/// let index = aserdex::Index::open("aser.idx")?;
/// let similar = aserdex::query::aser::partial(&index, "I eat a pizza", 0.5, 10, &aserdex::Silent)?;
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn partial(
    index: &Index,
    text: &str,
    threshold: f64,
    limit: usize,
    notes: &dyn Progress,
) -> Result<Vec<Overlap>> {
    if !(0.0..=1.0).contains(&threshold) {
        return Err(Error::Invalid(format!("the threshold is {threshold}, and must be between 0 and 1")));
    }
    let mut pronouns: Vec<_> =
        PRONOUNS.split(' ').filter_map(|word| index.word(word).transpose()).try_collect()?;
    pronouns.sort_unstable();
    let (words, size) = query(index, text, &pronouns, notes)?;
    // `at_least[n]` holds the eventualities that share more than n words.
    let mut at_least = vec![RoaringBitmap::new(); words.len()];
    for (seen, &word) in words.iter().enumerate() {
        let holders = index.with_word(Kind::Eventuality, word)?;
        for n in (1..=seen).rev() {
            let promoted = &at_least[n - 1] & &holders;
            at_least[n] |= promoted;
        }
        at_least[0] |= holders;
    }
    let (mut best, mut seen) = (Vec::<Overlap>::new(), RoaringBitmap::new());
    for (shared, holders) in at_least.into_iter().enumerate().rev().map(|(n, holders)| (n + 1, holders)) {
        let floor = best.get(limit.saturating_sub(1)).map_or(threshold, |last| last.similarity);
        // No eventuality that shares this few words can do better than to have no others.
        if (shared as f64 / size as f64) < floor {
            break;
        }
        let scored = |id| -> Result<_> {
            let similarity =
                shared as f64 / (size + words_of(index, id, &pronouns)?.len()).saturating_sub(shared) as f64;
            if similarity < floor {
                return Ok(None);
            }
            Ok(Some(Overlap {
                id,
                similarity,
                frequency: index.frequency(Kind::Eventuality, id)?,
                key: index.key(id)?,
            }))
        };
        let ids: Vec<_> = (&holders - &seen).iter().map(GraphId).collect();
        let found = ids.into_par_iter().with_min_len(4096).filter_map(|id| scored(id).transpose());
        best.extend(found.collect::<Result<Vec<_>>>()?);
        let order = |a: &Overlap, b: &Overlap| {
            b.similarity
                .total_cmp(&a.similarity)
                .then(b.frequency.total_cmp(&a.frequency))
                .then(a.key.cmp(&b.key))
        };
        if limit < best.len() {
            best.select_nth_unstable_by(limit, order);
            best.truncate(limit);
        }
        best.sort_unstable_by(order);
        seen = holders;
    }
    Ok(best)
}
