//! The steps of many requests with their common prefixes merged, laid out for dispatch.

use foldhash::HashMap;
use index_format::LexemeRecord;

use super::Request;
use super::resolve::Tests;
use super::steps::{Check, Slot, Step, Steps, Walk};
use crate::graph::{LabelId, WordId};

/// What may happen once some words are bound.
pub(super) struct State {
    pub ends: Vec<End>,
    pub checks: Vec<(Check, State)>,
    pub branches: Vec<Branch>,
}

/// An item whose steps are all taken.
pub(super) enum End {
    /// A request's pattern: a match, if the filters agree.
    Pattern { request: usize, slots: Vec<Slot>, filters: Vec<(bool, State)> },
    /// A filter, for which one way to get here is enough.
    Filter,
}

/// The steps that take the same walk, told apart by the label of the edge walked.
pub(super) struct Branch {
    pub walk: Walk,
    /// Bit `id % 64` of every label that leads anywhere: most edges stop here.
    pub sieve: u64,
    /// The steps that want a single label, sorted by it, and their [`fans`](Self::fans).
    pub labels: Vec<LabelId>,
    pub fans: Vec<Fan>,
    /// The other steps, with their label tests.
    pub others: Vec<(Option<usize>, Fan)>,
}

/// The steps that take the same walk and label, told apart by the word reached.
pub(super) struct Fan {
    /// The step that takes any word.
    pub any: Option<State>,
    /// The steps that want a single lemma, sorted by it, and their [`arms`](Self::arms).
    pub words: Vec<WordId>,
    pub arms: Vec<(usize, State)>,
    /// The other steps, with their word tests.
    pub others: Vec<(usize, State)>,
    /// A bit for each UPOS, and bit `id % 64` of each lemma, that one of the tests may pass.
    upos: u32,
    sieve: u64,
}

/// The steps that an item has yet to take, and its end.
type Tail<'s> = (&'s [Step], End);

/// Groups values by key, in order of first appearance, so that the layout never depends on a hasher.
fn grouped<K: Copy + Eq + std::hash::Hash, V>(pairs: Vec<(K, V)>) -> Vec<(K, Vec<V>)> {
    if let [(key, _)] = pairs[..] {
        return vec![(key, pairs.into_iter().map(|(_, value)| value).collect())];
    }
    let (mut groups, mut places) = (Vec::<(K, Vec<V>)>::new(), HashMap::default());
    for (key, value) in pairs {
        let place = *places.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(value);
    }
    groups
}

impl State {
    /// The root for some requests and the steps of their items.
    pub fn root(requests: &[Request], steps: &[Vec<Steps>], tests: &Tests) -> Self {
        let tails = requests.iter().zip(steps).enumerate().filter_map(|(number, (request, items))| {
            let (pattern, filters) =
                items.split_first().filter(|(pattern, _)| !pattern.is_impossible(tests))?;
            let filters = (request.filters.iter().zip(filters))
                .map(|(filter, item)| (filter.wanted, Self::new(vec![(&item.steps, End::Filter)], tests)))
                .collect();
            Some((
                &pattern.steps[..],
                End::Pattern { request: number, slots: pattern.slots.clone(), filters },
            ))
        });
        Self::new(tails.collect(), tests)
    }

    fn new(tails: Vec<Tail<'_>>, tests: &Tests) -> Self {
        let (mut ends, mut checks, mut binds) = (Vec::new(), Vec::new(), Vec::new());
        for (steps, end) in tails {
            match *steps {
                [] => ends.push(end),
                [Step::Check(check), ref rest @ ..] => checks.push((check, (rest, end))),
                [Step::Bind { walk, label, test }, ref rest @ ..] => {
                    binds.push((walk, (label, (test, (rest, end)))))
                }
            }
        }
        Self {
            ends,
            checks: grouped(checks)
                .into_iter()
                .map(|(check, tails)| (check, Self::new(tails, tests)))
                .collect(),
            branches: grouped(binds)
                .into_iter()
                .map(|(walk, binds)| Branch::new(walk, binds, tests))
                .collect(),
        }
    }
}

impl Branch {
    fn new(walk: Walk, binds: Vec<(Option<usize>, (usize, Tail<'_>))>, tests: &Tests) -> Self {
        let (mut sieve, mut single, mut others) = (0, Vec::new(), Vec::new());
        for (label, binds) in grouped(binds) {
            let ids = label.map_or(&[][..], |label| &tests.labels[label].labels.ids);
            sieve = ids.iter().fold(sieve, |sieve, id| sieve | 1 << (id % 64));
            match *ids {
                [id] => single.extend(binds.into_iter().map(|bind| (LabelId(id as u16), bind))),
                _ => others.push((label, Fan::new(binds, tests))),
            }
        }
        single.sort_by_key(|&(label, _)| label);
        let (labels, fans) =
            grouped(single).into_iter().map(|(label, binds)| (label, Fan::new(binds, tests))).unzip();
        Self { walk, sieve, labels, fans, others }
    }
}

impl Fan {
    /// Whether a word has a chance with the steps that test it. Most words of a graph stop here.
    #[inline]
    pub fn admits(&self, record: LexemeRecord) -> bool {
        u64::from(self.upos >> (record.upos % 32)) & self.sieve >> ({ record.word }.0 % 64) & 1 == 1
    }

    fn new(binds: Vec<(usize, Tail<'_>)>, tests: &Tests) -> Self {
        let (mut any, mut single, mut others) = (Vec::new(), Vec::new(), Vec::new());
        let (mut upos, mut sieve) = (0, 0);
        for (test, tails) in grouped(binds) {
            upos |= tests.words[test].upos;
            sieve |= tests.words[test].sieve;
            match tests.words[test].words.as_deref() {
                _ if tests.words[test].is_trivial() => any.extend(tails),
                Some(&[word]) => single.push((word, (test, State::new(tails, tests)))),
                _ => others.push((test, State::new(tails, tests))),
            }
        }
        single.sort_by_key(|&(word, _)| word);
        let (words, arms) = single.into_iter().unzip();
        Self { any: (!any.is_empty()).then(|| State::new(any, tests)), words, arms, others, upos, sieve }
    }
}
