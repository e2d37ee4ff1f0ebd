//! What an index holds: its counts, sources, settings, sizes and commonest items.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use index_format::{Column, FORMAT_VERSION, Record, domains};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use crate::graph::{PatternId, WordId};
use crate::index::{Counts, SourceFile};
use crate::parallel::chunks;
use crate::{Index, Result, Sense};

/// How many of the commonest items of each kind a summary shows, unless it is told.
pub const DEFAULT_TOP: usize = 15;

/// The summary of an index.
#[derive(Clone, Debug, Serialize)]
pub struct Info {
    /// How much it holds.
    #[serde(flatten)]
    pub counts: Counts,
    /// Its directory.
    pub path: String,
    /// The version of its format.
    pub format: u64,
    /// The size of its files.
    pub bytes: u64,
    /// Eventualities rarer than this were left out.
    pub min_frequency: u64,
    /// The terms, the rows of the relation tables, and how the domain model was made.
    #[serde(flatten)]
    pub domains: domains::Description,
    /// What it was built from, in order.
    pub sources: Vec<SourceFile>,
    /// Bytes by part, largest first.
    pub parts: Vec<Tally>,
    /// Words by their frequency.
    pub commonest_words: Vec<Tally>,
    /// Labels by the graphs of the default kind that hold them.
    pub commonest_labels: Vec<Tally>,
    /// Patterns by their distinct eventualities.
    pub commonest_patterns: Vec<Tally>,
    /// Senses by the pairs that have them.
    pub commonest_senses: Vec<Tally>,
    /// The frequency of the words at ranks 1, 2, 4, 8 and so on.
    pub frequency_by_doubling_rank: Vec<f64>,
    /// The domain model's, largest first.
    pub singular_values: Vec<f32>,
}

/// How much there is of something.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct Tally {
    pub name: String,
    pub count: f64,
}

/// Summarises an index, with the `top` commonest of each kind of item. It reads no graph.
///
/// ```no_run
/// let info = aserdex::query::info::info(&aserdex::Index::open("corpus.idx")?, 10)?;
/// println!("{} sentences in {} bytes", info.counts.sentences, info.bytes);
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn info(index: &Index, top: usize) -> Result<Info> {
    let (described, frequencies) = (index.description(), index.word_frequencies()?);
    let mut parts = BTreeMap::new();
    for (name, entry) in index.folder().files() {
        *parts.entry(part_of(name)).or_insert(0.0) += entry.bytes as f64;
    }
    // Word ids are in the order of their texts, so they break ties as texts would.
    let words = (0..).zip(frequencies).k_largest_by(top.min(frequencies.len()), |a, b| {
        a.1.total_cmp(b.1).then(Reverse(a.0).cmp(&Reverse(b.0)))
    });
    let words = words.map(|(word, &frequency)| Ok((index.word_text(WordId(word))?, frequency)));
    let labels = index.labels()?.iter().collect_vec().into_par_iter();
    let labels = labels.map(|(id, label)| Ok((label, index.label_spread(index.default_kind(), id)? as f64)));
    let patterns = histogram(&index.folder().open(index_format::parts::EVENTUALITY_PATTERNS), |id| id.0)?;
    let patterns = patterns.into_iter().map(|(id, count)| Ok((index.pattern_name(PatternId(id))?, count)));
    let sense_sets = histogram(index.pairs(), |pair| pair.senses)?;
    let senses = Sense::ALL.map(|sense| {
        let sets = sense_sets.iter().filter(|(set, _)| set & sense.bit() != 0);
        (sense.name(), sets.map(|(_, pairs)| pairs).sum())
    });
    Ok(Info {
        counts: described.counts,
        path: index.path().display().to_string(),
        format: FORMAT_VERSION,
        bytes: parts.values().sum::<f64>() as u64,
        min_frequency: described.min_frequency,
        domains: described.domains.clone(),
        sources: described.sources.clone(),
        parts: largest(parts.into_iter().collect(), usize::MAX),
        commonest_words: largest(words.collect::<Result<_>>()?, top),
        commonest_labels: largest(labels.collect::<Result<_>>()?, top),
        commonest_patterns: largest(patterns.collect::<Result<_>>()?, top),
        commonest_senses: largest(senses.to_vec(), top),
        frequency_by_doubling_rank: by_doubling_rank(frequencies.to_vec()),
        singular_values: index.domain_model().map_or(Ok(&[][..]), |model| model.singular_values())?.to_vec(),
    })
}

fn part_of(file: &str) -> &'static str {
    match file.split(['.', '/']).collect_vec()[..] {
        [_, "by-word" | "by-label", ..] => "postings",
        ["sentences" | "documents", ..] => "sentences",
        ["eventualities", ..] => "eventualities",
        ["pairs", ..] => "pairs",
        ["tables" | "verbs", ..] => "relation tables",
        ["model", ..] => "domain model",
        _ => "vocabulary",
    }
}

fn largest(counted: Vec<(&str, f64)>, top: usize) -> Vec<Tally> {
    let present = counted.into_iter().filter(|&(_, count)| count > 0.0);
    let sorted = present.sorted_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
    sorted.take(top).map(|(name, count)| Tally { name: name.to_owned(), count }).collect()
}

/// How many records have each value of a field.
fn histogram<T: Record>(column: &Column<T>, field: fn(T) -> u16) -> Result<Vec<(u16, f64)>> {
    let count = |ids| {
        let mut counts = vec![0_u64; 1 << 16];
        column.slice(ids)?.iter().for_each(|&record| counts[usize::from(field(record))] += 1);
        Ok::<_, crate::Error>(counts)
    };
    let counts = chunks(column.count()?, 1 << 22).into_par_iter().map(count).try_reduce(
        || vec![0; 1 << 16],
        |sums, counts| Ok(sums.into_iter().zip(counts).map(|(sum, count)| sum + count).collect()),
    )?;
    Ok((0..=u16::MAX).zip(counts).filter(|&(_, count)| count > 0).map(|(id, n)| (id, n as f64)).collect())
}

/// Each selection halves what is left, so the whole takes linear time.
fn by_doubling_rank(mut frequencies: Vec<f64>) -> Vec<f64> {
    let mut curve = Vec::new();
    while let Some(power) = frequencies.len().checked_ilog2() {
        let at = (1 << power) - 1;
        curve.push(*frequencies.select_nth_unstable_by(at, |a, b| b.total_cmp(a)).1);
        frequencies.truncate(at);
    }
    curve.reverse();
    curve
}
