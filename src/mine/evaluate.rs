//! Measures a list of tuples: the paper's quantity and novelty, hits on a test file, and a sample to rate.

use std::collections::{BTreeMap, BinaryHeap};
use std::path::Path;

use foldhash::HashSet;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::phrase;
use crate::graph::Interner;
use crate::read::tuples::{Tuple, TupleOptions, read_tuples};
use crate::{Progress, Result};

/// The measures of one relation, or of `all`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Measures {
    /// The relation.
    pub relation: String,
    /// Its distinct tuples.
    pub tuples: u64,
    /// The distinct words of their heads and tails.
    pub words: u64,
    /// The share of its tuples that are no seeds.
    pub novel_tuples: f64,
    /// The share of its distinct heads and tails that no seed has.
    pub novel_concepts: f64,
    /// How it fares on the test file, if there is one.
    #[serde(flatten)]
    pub hits: Option<Hits>,
}

/// The novel tuples that a test file has too.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Hits {
    /// Among the first 1,000 novel tuples of the whole list.
    pub hits_1000: u64,
    /// Among the first 10,000.
    pub hits_10000: u64,
    /// Among the first 100,000.
    pub hits_100000: u64,
    /// Among all.
    pub hits: u64,
    /// Those as a share of the test tuples that are no seeds.
    pub recall: f64,
}

/// A row of a sheet for raters. With its label filled in, `--labels` reads it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[allow(missing_docs)]
pub struct Unrated {
    pub relation: String,
    pub head: String,
    pub tail: String,
    /// Always empty: for 1 (true) or 0 (false).
    pub label: Option<u8>,
}

/// Relation, head and tail, by [`Facts`]' numbers.
type Fact = [u32; 3];

/// Numbers tuples so that those that differ only in inflection, determiners or case are equal.
#[derive(Default)]
struct Facts {
    relations: Interner,
    phrases: Interner,
    /// By phrase: its concept.
    concept_of: Vec<u32>,
    concepts: Interner,
}

impl Facts {
    fn number(&mut self, tuple: &Tuple<'_>) -> Fact {
        let [head, tail] = [tuple.head, tuple.tail].map(|written| {
            let phrase = self.phrases.intern(written);
            if phrase == self.concept_of.len() {
                self.concept_of.push(self.concepts.intern(&phrase::english_lemmas(written)) as u32);
            }
            self.concept_of[phrase]
        });
        [self.relations.intern(&crate::graph::fold(tuple.relation)) as u32, head, tail]
    }

    /// The tuples of a file, less those of weight 0.
    fn read(&mut self, path: &Path, progress: &dyn Progress) -> Result<HashSet<Fact>> {
        let mut facts = HashSet::default();
        read_tuples(path, &TupleOptions::default(), progress, |tuple| {
            facts.extend(tuple.weight.is_none_or(|weight| weight > 0.0).then(|| self.number(&tuple)));
            Ok(())
        })?;
        Ok(facts)
    }
}

/// What is counted for one row of measures.
#[derive(Default)]
struct Tally {
    name: String,
    tuples: u64,
    novel: u64,
    concepts: HashSet<u32>,
    /// The place of each hit among the novel tuples.
    hits: Vec<u64>,
}

/// The measures of each relation in a ranked file of tuples, and last those of `all`.
///
/// ```no_run
/// let measures = aserdex::mine::evaluate("tuples.tsv".as_ref(), "seeds.tsv".as_ref(), None, &aserdex::Silent)?;
/// println!("{:?}", measures.last());
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn evaluate(
    tuples: &Path,
    seeds: &Path,
    test: Option<&Path>,
    progress: &dyn Progress,
) -> Result<Vec<Measures>> {
    let mut facts = Facts::default();
    let seeds = facts.read(seeds, progress)?;
    let seed_concepts = facts.concepts.iter().len() as u32;
    let test = test.map(|test| Ok::<_, crate::Error>(&facts.read(test, progress)? - &seeds)).transpose()?;

    let (mut seen, mut tallies, mut all) =
        (HashSet::default(), BTreeMap::new(), Tally { name: "all".into(), ..Tally::default() });
    read_tuples(tuples, &TupleOptions::default(), progress, |tuple| {
        let fact @ [relation, head, tail] = facts.number(&tuple);
        if seen.insert(fact) {
            let hit = test.as_ref().is_some_and(|test| test.contains(&fact)).then_some(all.novel);
            let own = tallies
                .entry(relation)
                .or_insert_with(|| Tally { name: tuple.relation.into(), ..Tally::default() });
            for tally in [own, &mut all] {
                tally.tuples += 1;
                tally.novel += u64::from(!seeds.contains(&fact));
                tally.concepts.extend([head, tail]);
                tally.hits.extend(hit);
            }
        }
        Ok(())
    })?;

    let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
    let measures = |relation: Option<u32>, tally: Tally| {
        let words: HashSet<_> = tally
            .concepts
            .iter()
            .flat_map(|&concept| facts.concepts.get(concept as usize).split(' '))
            .collect();
        let within = |depth| tally.hits.partition_point(|&place| place < depth) as u64;
        Measures {
            tuples: tally.tuples,
            words: words.len() as u64,
            novel_tuples: share(tally.novel as usize, tally.tuples as usize),
            novel_concepts: share(
                tally.concepts.iter().filter(|&&concept| concept >= seed_concepts).count(),
                tally.concepts.len(),
            ),
            hits: test.as_ref().map(|test| Hits {
                hits_1000: within(1_000),
                hits_10000: within(10_000),
                hits_100000: within(100_000),
                hits: within(u64::MAX),
                recall: share(
                    tally.hits.len(),
                    test.iter().filter(|fact| relation.is_none_or(|relation| fact[0] == relation)).count(),
                ),
            }),
            relation: tally.name,
        }
    };
    let mut rows: Vec<_> =
        tallies.into_iter().map(|(relation, tally)| measures(Some(relation), tally)).collect();
    rows.sort_by(|a, b| a.relation.cmp(&b.relation));
    rows.push(measures(None, all));
    Ok(rows)
}

/// A random sample of the tuples that are no seeds, shuffled and without their scores.
pub fn sample(
    tuples: &Path,
    seeds: &Path,
    size: usize,
    random_seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<Unrated>> {
    let mut facts = Facts::default();
    let mut seen = facts.read(seeds, progress)?;
    let mut least = BinaryHeap::new();
    read_tuples(tuples, &TupleOptions::default(), progress, |tuple| {
        let lot =
            xxh3_64_with_seed([tuple.relation, tuple.head, tuple.tail].join("\t").as_bytes(), random_seed);
        let is_drawn = least.len() < size || least.peek().is_some_and(|&(greatest, _)| lot < greatest);
        if is_drawn && seen.insert(facts.number(&tuple)) {
            least.push((
                lot,
                Unrated {
                    relation: tuple.relation.into(),
                    head: tuple.head.into(),
                    tail: tuple.tail.into(),
                    label: None,
                },
            ));
            if least.len() > size {
                least.pop();
            }
        }
        Ok(())
    })?;
    Ok(least.into_sorted_vec().into_iter().map(|(_, row)| row).collect())
}
