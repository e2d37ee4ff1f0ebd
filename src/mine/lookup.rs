//! The mined tuples whose concepts occur in a text: what a downstream model is fed.

use std::path::Path;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::slice::ParallelSliceMut;
use serde::Serialize;

use super::{english, phrase};
use crate::graph::Interner;
use crate::read::lemma;
use crate::read::tuples::{TupleOptions, read_tuples};
use crate::{Progress, Result};

/// A tuple that bears on a text.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Relevant<'a> {
    /// Its head.
    pub head: &'a str,
    /// Its relation.
    pub relation: &'a str,
    /// Its tail.
    pub tail: &'a str,
    /// Its score, if its file has one.
    pub score: Option<f64>,
}

/// A tuple that bears on one of several texts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OnLine<'a> {
    /// The number of the text, from 1.
    pub line: usize,
    /// The tuple.
    #[serde(flatten)]
    pub tuple: Relevant<'a>,
}

/// A sequence of words that begins some concept. The empty one is 0.
type Prefix = u32;

struct Entry {
    /// Where the head and the tail end in the trie.
    ends: [Prefix; 2],
    /// Head, relation and tail as written.
    texts: [u32; 3],
    score: Option<f64>,
}

/// A tuple file, held in memory for looking up.
///
/// ```no_run
/// let table = aserdex::mine::TupleTable::read("tuples.tsv".as_ref(), &aserdex::Silent)?;
/// for tuple in table.lookup("The bees were collecting nectar.") {
///     println!("{} {} {}", tuple.head, tuple.relation, tuple.tail);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
#[derive(Default)]
pub struct TupleTable {
    texts: Interner,
    words: Interner,
    trie: HashMap<(Prefix, u32), Prefix>,
    /// In the order of their ends.
    entries: Vec<Entry>,
}

impl TupleTable {
    /// Reads the output of `mine`, or any file of tuples.
    pub fn read(path: &Path, progress: &dyn Progress) -> Result<Self> {
        let (mut table, mut prefixes) = (Self::default(), Vec::new());
        read_tuples(path, &TupleOptions::default(), progress, |tuple| {
            let texts = [tuple.head, tuple.relation, tuple.tail].map(|text| {
                let id = table.texts.intern(text);
                if id == prefixes.len() {
                    prefixes.push(table.insert(text));
                }
                id as u32
            });
            let ends = [texts[0], texts[2]].map(|text| prefixes[text as usize]);
            table.entries.push(Entry { ends, texts, score: tuple.weight });
            Ok(())
        })?;
        table.entries.par_sort_unstable_by_key(|entry| entry.ends);
        Ok(table)
    }

    fn insert(&mut self, concept: &str) -> Prefix {
        phrase::content_words(concept).iter().fold(0, |prefix, word| {
            let next = self.trie.len() as Prefix + 1;
            *self.trie.entry((prefix, self.words.intern(word) as u32)).or_insert(next)
        })
    }

    /// The tuples whose head and tail both occur in a text, best first. If a tab cuts the text in
    /// two, the head must be on one side and the tail on the other.
    ///
    /// A concept occurs where its words follow each other, in any inflection, with only determiners
    /// between them.
    pub fn lookup(&self, text: &str) -> Vec<Relevant<'_>> {
        let mut found = Vec::new();
        match text
            .split_once('\t')
            .filter(|(left, right)| !left.trim().is_empty() && !right.trim().is_empty())
        {
            Some((left, right)) => {
                let (left, right) = (self.concepts(left), self.concepts(right));
                found.extend(self.between(&left, &right).chain(self.between(&right, &left)));
            }
            None => {
                let concepts = self.concepts(text);
                found.extend(self.between(&concepts, &concepts));
            }
        }
        let mut relevant = found.into_iter().map(|at| self.relevant(&self.entries[at])).collect_vec();
        relevant.sort_by(|a, b| {
            b.score
                .partial_cmp(&a.score)
                .unwrap_or(std::cmp::Ordering::Equal)
                .then((a.head, a.relation, a.tail).cmp(&(b.head, b.relation, b.tail)))
        });
        relevant.dedup();
        relevant
    }

    /// [`lookup`](Self::lookup) for each of some texts, with at most `per_line` tuples of each.
    pub fn lookup_lines<'t, T: AsRef<str>>(
        &'t self,
        texts: &'t [T],
        per_line: Option<usize>,
    ) -> impl Iterator<Item = OnLine<'t>> {
        (1..).zip(texts).flat_map(move |(line, text)| {
            let best = self.lookup(text.as_ref()).into_iter().take(per_line.unwrap_or(usize::MAX));
            best.map(move |tuple| OnLine { line, tuple })
        })
    }

    fn relevant(&self, entry: &Entry) -> Relevant<'_> {
        let [head, relation, tail] = entry.texts.map(|text| self.texts.get(text as usize));
        Relevant { head, relation, tail, score: entry.score }
    }

    /// The entries from any of `heads` to any of `tails`, which ascend.
    fn between<'s>(&'s self, heads: &'s [Prefix], tails: &'s [Prefix]) -> impl Iterator<Item = usize> {
        let from = |ends: [Prefix; 2]| self.entries.partition_point(|entry| entry.ends < ends);
        heads.iter().flat_map(move |&head| {
            let all = from([head, 0])..from([head + 1, 0]);
            // Whichever is shorter is walked, so that neither a long text nor a common head is slow.
            if all.len() < tails.len() {
                all.filter(|&at| tails.binary_search(&self.entries[at].ends[1]).is_ok()).collect_vec()
            } else {
                tails.iter().flat_map(|&tail| from([head, tail])..from([head, tail + 1])).collect()
            }
        })
    }

    /// The prefixes that occur in a text, ascending.
    fn concepts(&self, text: &str) -> Vec<Prefix> {
        let mut found = Vec::new();
        for stretch in text.split([',', ';', ':', '.', '!', '?']) {
            let mut open = Vec::new();
            for token in phrase::tokens(stretch) {
                let lemmas = lemma::candidates(&token).into_iter().chain([token.to_string()]);
                let words = lemmas.filter_map(|lemma| self.words.find(&lemma)).collect_vec();
                let steps = open.iter().chain([&0]).cartesian_product(&words);
                let longer = steps
                    .filter_map(|(&prefix, &word)| self.trie.get(&(prefix, word as u32)).copied())
                    .unique()
                    .collect_vec();
                found.extend(&longer);
                if !english::is_determiner(&token) {
                    open = longer;
                }
            }
        }
        found.into_iter().sorted_unstable().dedup().collect()
    }
}
