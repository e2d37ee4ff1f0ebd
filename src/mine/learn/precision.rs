//! Measures each proposed pattern on the whole index, and sets the gate.

use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::IntoBytes;

use super::classes::Classes;
use super::{Example, Found};
use crate::mine::Method;
use crate::mine::concept::{HEAD, TAIL};
use crate::mine::gate::{Familiarity, Gate, LEVELS};
use crate::mine::matches::{Finder, MINED, Task};
use crate::mine::model::{ConceptId, Knowledge, Pattern, RelationName, Shape};
use crate::mine::seeds::Seeds;
use crate::parallel::in_stage;
use crate::{Index, Progress, Result};

/// The tuples of each shape that are kept as its sample. Counts are exact below this, and within
/// about 6% above it.
const SAMPLE: usize = 256;

/// The gate is set to admit about this many matches for each graph of the index.
const MATCHES_A_GRAPH: f64 = 3.0;

/// The most patterns that a relation keeps. The larger a corpus, the more rare paths join a few seeds by
/// accident, so without a limit the time to open and apply a model would grow with its corpus.
const MOST_PATTERNS: usize = 4000;

/// The distinct tuples of a shape that have the least hashes: a fair sample, whose spread tells
/// how many there are.
#[derive(Clone, Default)]
struct Sketch(BTreeMap<u64, [Option<ConceptId>; 2]>);

impl Sketch {
    fn insert(&mut self, hash: u64, known: [Option<ConceptId>; 2]) {
        self.0.insert(hash, known);
        if self.0.len() > SAMPLE {
            self.0.pop_last();
        }
    }

    /// The greatest hash that could still enter.
    fn bound(&self) -> u64 {
        self.0.last_key_value().filter(|_| self.0.len() == SAMPLE).map_or(u64::MAX, |(&hash, _)| hash)
    }

    fn tuples(&self) -> f64 {
        if self.0.len() < SAMPLE {
            self.0.len() as f64
        } else {
            (SAMPLE - 1) as f64 * u64::MAX as f64 / self.bound() as f64
        }
    }
}

/// A shape in a relation.
struct Measured {
    shape: usize,
    relation: u32,
    /// The seeds that it finds, by level; each is left out of its own.
    seeds: [u64; LEVELS],
    /// The tuples that it finds, by level.
    tuples: [f64; LEVELS],
    /// What its seeds are worth: see [`credit`].
    credit: f64,
    example: Example,
}

impl Measured {
    fn support(&self) -> u64 {
        self.seeds.iter().sum()
    }

    /// Ten unseen tuples keep a pattern with three seeds of three from being sure.
    fn precision(&self) -> f64 {
        self.credit / (self.tuples.iter().sum::<f64>().max(self.credit) + 10.0)
    }
}

/// What the seeds of a pattern are worth, given the graphs that they were found in. One is what it
/// takes for a pattern to be seen at all, and long paths are so many that some meet two by accident.
fn credit(graphs: usize, edges: usize) -> f64 {
    (graphs as f64 - if edges > 2 { 1.7 } else { 1.0 }).max(0.3)
}

pub(super) fn measure(
    index: &Index,
    seeds: &Seeds,
    knowledge: Knowledge<'_>,
    shapes: &[Shape],
    classes: &Classes,
    names: &[RelationName],
    progress: &dyn Progress,
) -> Result<Found> {
    let (sketches, mut found) = census(index, knowledge, shapes, classes, progress)?;
    let mut measured = Vec::new();
    let mut joined = vec![0; shapes.len()];
    found
        .keys()
        .map(|&(shape, _, ends)| (shape, ends))
        .unique()
        .for_each(|(shape, _)| joined[shape as usize] += 1);
    found.retain(|&(_, relation, _), _| relation != REVERSED);
    let found = found.into_iter().sorted_unstable_by_key(|&(key, _)| key).collect_vec();
    for group in found.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1)) {
        let ((shape, relation, _), example) = group[0];
        let (shape, sketch) = (shape as usize, &sketches[shape as usize]);
        // Seeds from one graph, as in a list, are one piece of evidence.
        let graphs = group.iter().map(|&(_, example)| example).unique().count();
        if graphs + usize::from(shapes[shape].names(&names[relation as usize]))
            < knowledge.least_seeds(relation)
        {
            continue;
        }
        let credit = credit(graphs, shapes[shape].edges());
        let mut measure =
            Measured { shape, relation, seeds: [0; LEVELS], tuples: [0.0; LEVELS], credit, example };
        for &((.., ends), _) in group {
            measure.seeds[Familiarity::without_seed(ends, relation, &knowledge).level(relation)] += 1;
        }
        for &known in sketch.0.values() {
            measure.tuples[Familiarity::new(known, &knowledge).level(relation)] +=
                sketch.tuples() / sketch.0.len() as f64;
        }
        measured.push(measure);
    }

    let graphs: usize = MINED.iter().map(|&kind| index.count(kind)).sum();
    let gate = gate(&measured, (graphs as f64 * MATCHES_A_GRAPH).max(200_000.0));
    measured.retain(|measure| gate.chance(four_digits(measure.precision()) as f32, LEVELS - 1).is_some());
    let pattern = |measure: Measured| {
        let (shape, precision) = (&shapes[measure.shape], four_digits(measure.precision()));
        Ok(Pattern {
            relation: seeds.relations[measure.relation as usize].clone(),
            pattern: shape.request.to_string(),
            plausibility: precision,
            precision: Some(precision),
            uniqueness: four_digits(measure.credit / f64::from(joined[measure.shape] + 1)),
            support: measure.support(),
            subjects: shape.subjects,
            example: index.text(measure.example.0, measure.example.1)?,
        })
    };
    let patterns = best_supported(measured, MOST_PATTERNS).map(pattern).collect::<Result<_>>()?;
    let with_pattern: foldhash::HashSet<_> =
        found.iter().map(|&((_, relation, ends), _)| (relation, ends)).collect();
    let concepts = super::tables::concepts_of(seeds, &knowledge)?;
    let gave_pattern = |seed: &crate::mine::seeds::Seed| match seed.ends.map(|end| concepts[end as usize]) {
        [Some(head), Some(tail)] => with_pattern.contains(&(seed.relation, [head, tail])),
        _ => false,
    };
    Ok(Found { patterns, matched: seeds.true_tuples.iter().map(gave_pattern).collect(), gate })
}

/// Of each relation, the `most` that find the most seeds; precision settles a tie. They come by shape.
fn best_supported(measured: Vec<Measured>, most: usize) -> impl Iterator<Item = Measured> {
    let by_relation = measured.into_iter().into_group_map_by(|measure| measure.relation);
    let best = by_relation.into_values().flat_map(|mut measured| {
        measured.sort_by(|a, b| b.support().cmp(&a.support()).then(b.precision().total_cmp(&a.precision())));
        measured.into_iter().take(most)
    });
    best.sorted_unstable_by_key(|measure| (measure.shape, measure.relation))
}

/// Four digits are plenty, and read well in the file.
fn four_digits(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

/// Stands for the relation of a seed that a shape finds from tail to head.
const REVERSED: u32 = u32::MAX;

/// The first graph in which each shape finds each seed: by shape, relation and the seed's ends.
type SeedsFound = HashMap<(u32, u32, [ConceptId; 2]), Example>;

fn census(
    index: &Index,
    knowledge: Knowledge<'_>,
    shapes: &[Shape],
    classes: &Classes,
    progress: &dyn Progress,
) -> Result<(Vec<Sketch>, SeedsFound)> {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    let finder = Finder::new(index, knowledge, shapes, Method::Default)?;
    // Bounds only fall, so a stale one lets in too much, and never changes the outcome.
    let bounds: Vec<_> = shapes.iter().map(|_| AtomicU64::new(u64::MAX)).collect();
    let work = |task: &Task| {
        let (mut sampled, mut seeds) = (Vec::new(), Vec::new());
        finder.each_match(task.kind, task.ids(), |found, mentions| {
            let (hash, known) =
                (xxh3_64(found.ends.as_bytes()), [mentions[HEAD].known, mentions[TAIL].known]);
            if hash <= bounds[found.shape as usize].load(Relaxed) {
                sampled.push((found.shape as usize, hash, known));
            }
            if let [Some(head), Some(tail)] = known {
                let forward = knowledge
                    .relations_between([head, tail])
                    .filter(|&relation| classes.take(relation, mentions));
                let relations = forward.chain(knowledge.relations_between([tail, head]).map(|_| REVERSED));
                seeds.extend(
                    relations
                        .map(|relation| ((found.shape, relation, [head, tail]), (task.kind, found.graph))),
                );
            }
        })?;
        Ok((sampled, seeds))
    };
    let (mut sketches, mut found) = (vec![Sketch::default(); shapes.len()], SeedsFound::default());
    in_stage("measuring patterns", progress, &Task::all(index), work, |(sampled, seeds)| {
        for (shape, hash, known) in sampled {
            if hash <= bounds[shape].load(Relaxed) {
                sketches[shape].insert(hash, known);
                bounds[shape].store(sketches[shape].bound(), Relaxed);
            }
        }
        for (seed, example) in seeds {
            found.entry(seed).or_insert(example);
        }
        Ok(())
    })?;
    Ok((sketches, found))
}

/// The lift of each level, and the floor that admits about `budget` matches.
fn gate(measured: &[Measured], budget: f64) -> Gate {
    // Seeds seen over seeds expected; a few imagined ones pull a sparse level towards 1.
    let mut lifts: [f32; LEVELS] = std::array::from_fn(|level| {
        let seen: f64 = measured.iter().map(|measure| measure.seeds[level] as f64).sum();
        let share = |measure: &Measured| measure.tuples[level] / measure.tuples.iter().sum::<f64>();
        let expected: f64 = measured.iter().map(|measure| measure.support() as f64 * share(measure)).sum();
        ((seen + 5.0) / (expected + 5.0)) as f32
    });
    // Knowing more of either end never counts against a tuple.
    for level in 1..LEVELS {
        let lesser = [level.checked_sub(3), (level % 3 > 0).then(|| level - 1)];
        lifts[level] = lesser.into_iter().flatten().map(|lesser| lifts[lesser]).fold(lifts[level], f32::max);
    }
    let by_level = |measure: &Measured| {
        (0..LEVELS)
            .map(|level| (measure.precision() as f32 * lifts[level], measure.tuples[level]))
            .collect_vec()
    };
    let mut admitted = 0.0;
    let last =
        measured.iter().flat_map(by_level).sorted_by(|a, b| b.0.total_cmp(&a.0)).find(|(_, tuples)| {
            admitted += tuples;
            admitted > budget
        });
    Gate { lifts, floor: last.map_or(0.0, |(chance, _)| chance) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kind;
    use crate::graph::GraphId;

    #[test]
    fn a_large_relation_keeps_its_best_supported_patterns_and_a_small_one_all() {
        let measure = |(shape, (relation, seeds, tuples)): (usize, (u32, u64, f64))| Measured {
            shape,
            relation,
            seeds: [seeds; LEVELS],
            tuples: [tuples; LEVELS],
            credit: 2.0,
            example: (Kind::Eventuality, GraphId(0)),
        };
        let measured = [(0, 3, 1.0), (0, 4, 90.0), (1, 2, 50.0), (0, 4, 10.0), (0, 9, 500.0)];
        let kept = best_supported(measured.into_iter().enumerate().map(measure).collect(), 2);
        assert_eq!(kept.map(|measure| measure.shape).collect_vec(), [2, 3, 4]);
    }
}
