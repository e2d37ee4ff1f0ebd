//! Eventualities and pairs that a file states, rather than leaves to be extracted.

use super::report::{Fault, Sound};
use crate::Sense;
use crate::graph::{Batch, Edge, Eventuality, Key, MAX_EVENTUALITY_WORDS, MAX_GRAPH_WORDS, Pair, parse_key};

/// What a file says of an eventuality besides its graph.
pub(super) struct Imported<'a> {
    /// Empty if it has none: then equal graphs are merged.
    pub id: &'a str,
    pub pattern: &'a str,
    pub frequency: f64,
    pub asserted: bool,
}

/// Refuses an eventuality of this many words if it is empty or past the limit.
pub(super) fn check_length(words: usize) -> Sound<()> {
    match words {
        0 => Err(Fault::new("no words", "the eventuality is empty")),
        1..=MAX_EVENTUALITY_WORDS => Ok(()),
        _ => Err(Fault::new("eventuality too long", format!("the limit is {MAX_EVENTUALITY_WORDS} words"))),
    }
}

/// An edge between positions that count from `base`, if both are among the `words`.
pub(super) fn positions(words: usize, base: usize, head: usize, dependent: usize) -> Sound<[usize; 2]> {
    match [head, dependent].map(|end| end.checked_sub(base).filter(|&at| at < words)) {
        [Some(head), Some(dependent)] => Ok([head, dependent]),
        _ => Err(Fault::new(
            "head out of range",
            format!("an edge joins {head} and {dependent}, among {words} words"),
        )),
    }
}

/// Follows the `words` of an eventuality with an edge between two CoNLL-U ids.
pub(super) fn extra_edge(
    batch: &mut Batch,
    words: usize,
    head: usize,
    label: &str,
    dependent: usize,
) -> Sound<()> {
    let [head, dependent] = positions(words, 1, head, dependent)?;
    batch.records.push(Edge { head, dependent, label: batch.lexicon.labels.intern(label)? }.to_record());
    Ok(())
}

impl Imported<'_> {
    /// Adds the eventuality whose records are the batch's from `start`.
    pub fn add(self, batch: &mut Batch, start: usize) -> Sound<()> {
        if !(0.0..=1e18).contains(&self.frequency) {
            return Err(Fault::new("bad frequency", format!("expected a count, found {}", self.frequency)));
        }
        let records = start..batch.records.len();
        if records.len() > MAX_GRAPH_WORDS {
            let cause = format!("the limit is {MAX_GRAPH_WORDS} words and further edges together");
            return Err(Fault::new("eventuality too long", cause));
        }
        let key = if self.id.is_empty() {
            batch.graph(&records).content_key(self.pattern)
        } else {
            parse_key(self.id)
        };
        let pattern = batch.lexicon.intern_pattern(self.pattern)?;
        let (imported, asserted) = (self.frequency, self.asserted);
        batch.has_imports = true;
        batch.eventualities.push(Eventuality {
            records,
            key,
            pattern,
            imported,
            asserted,
            occurrences: 0..0,
        });
        Ok(())
    }
}

/// Adds the senses of a pair that have a weight: all of them, or on a fault none.
pub(super) fn add_pair(
    batch: &mut Batch,
    [head, tail]: [Key; 2],
    weights: impl IntoIterator<Item = Sound<(Sense, f64)>>,
) -> Sound<()> {
    let start = batch.pairs.len();
    let added = weights.into_iter().try_for_each(|weighted| {
        let (sense, weight) = weighted?;
        if !(0.0..=1e18).contains(&weight) {
            return Err(Fault::new("bad weight", format!("{} has the weight {weight}", sense.name())));
        }
        batch.pairs.extend((weight as f32 > 0.0).then_some(Pair {
            head,
            tail,
            sense,
            weight: weight as f32,
        }));
        Ok(())
    });
    added.inspect_err(|_| batch.pairs.truncate(start))
}

/// The sense with a name.
pub(super) fn sense(name: &str) -> Sound<Sense> {
    let exact = Sense::ALL.into_iter().find(|sense| sense.name() == name);
    exact.map_or_else(|| name.parse().map_err(|cause| Fault::new("unknown sense", cause)), Ok)
}
