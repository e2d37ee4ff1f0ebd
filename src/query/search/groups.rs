//! Matches counted by the values of some keys.

use foldhash::HashMap;
use rayon::prelude::*;
use serde::ser::{Serialize, SerializeMap, Serializer};
use smallvec::SmallVec;

use super::{Key, Scratch, Search};
use crate::{Error, Result};

const MAX_KEYS: usize = 8;
/// The most distinct values, over all keys, that the groups may hold: 10 M groups of two keys.
const MAX_VALUES: usize = 20_000_000;

/// The matches that agree on every key. It serialises as the keys by name, and `count`.
#[derive(Clone, Debug)]
pub struct Group<'s> {
    keys: &'s [Key],
    /// The value of each key; `None` where the word lacks the feature.
    pub values: Box<[Option<&'s str>]>,
    /// The number of matches.
    pub count: u64,
}

impl Serialize for Group<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.keys
            .iter()
            .zip(&self.values)
            .try_for_each(|(key, value)| map.serialize_entry(key.name(), value))?;
        map.serialize_entry("count", &self.count)?;
        map.end()
    }
}

/// Counts by [`Key::code`].
type Tally = HashMap<SmallVec<[u32; 4]>, u64>;

impl Search<'_> {
    /// The groups of matches, the largest first and then by text.
    pub fn groups<'s>(&'s self, keys: &'s [Key]) -> Result<Vec<Group<'s>>> {
        if keys.len() > MAX_KEYS {
            return Err(Error::Limit { what: "keys to group by", limit: MAX_KEYS as u64 });
        }
        let group = |(codes, count): (SmallVec<[u32; 4]>, u64)| {
            let values = keys.iter().zip(codes).map(|(key, code)| key.value(self.index, code));
            Ok(Group { keys, values: values.collect::<Result<_>>()?, count })
        };
        let mut groups = self.tally(keys)?.into_par_iter().map(group).collect::<Result<Vec<_>>>()?;
        // Several codes may have one text: the lexemes of a form, or the tags that share a feature.
        groups.par_sort_unstable_by(|a, b| a.values.cmp(&b.values));
        groups.dedup_by(|later, kept| {
            let same = later.values == kept.values;
            kept.count += if same { later.count } else { 0 };
            same
        });
        groups.par_sort_by_key(|group| std::cmp::Reverse(group.count));
        Ok(groups)
    }

    fn tally(&self, keys: &[Key]) -> Result<Tally> {
        let limit = MAX_VALUES / keys.len().max(2);
        let add = |tally: &mut Tally, codes, count| {
            *tally.entry(codes).or_default() += count;
            if tally.len() > limit {
                Err(Error::Limit { what: "groups", limit: limit as u64 })
            } else {
                Ok(())
            }
        };
        // One table for all threads, so that memory does not grow with their number.
        let total = std::sync::Mutex::new(Tally::default());
        self.plan.runs().into_par_iter().try_for_each_init(Scratch::default, |scratch, run| {
            let mut tally = Tally::default();
            self.read(run, scratch, |_, graph, scratch| {
                let mut outcome = Ok(());
                self.matcher.each_match(graph, scratch, |_, positions| {
                    let code =
                        |key: &Key| key.code(self.index, graph.tokens()[usize::from(positions[key.node])]);
                    if outcome.is_ok() {
                        outcome = keys
                            .iter()
                            .map(code)
                            .collect::<Result<_>>()
                            .and_then(|codes| add(&mut tally, codes, 1));
                    }
                })?;
                outcome
            })?;
            let mut total = total.lock().expect("no thread panics with the lock");
            tally.into_iter().try_for_each(|(codes, count)| add(&mut total, codes, count))
        })?;
        Ok(total.into_inner().expect("no thread panics with the lock"))
    }
}
