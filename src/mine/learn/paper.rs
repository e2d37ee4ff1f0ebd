//! The paper's pattern extraction and selection: steps 1 to 3 of TransOMCS.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::paths::{Path, shortest};
use super::{Example, Found};
use crate::graph::{Dep, GraphId, Structure, WordId};
use crate::mine::concept::{HEAD, MAX_CONCEPT_WORDS, TAIL};
use crate::mine::matches::{MINED, has_sense};
use crate::mine::model::{Pattern, Subjects};
use crate::mine::seeds::{Seed, Seeds};
use crate::parallel::in_stage;
use crate::query::search::{Clauses, Relation, Request, Test};
use crate::{Index, Kind, Progress, Result};

const LEAST_PLAUSIBILITY: f64 = 0.05;
const LONGEST: usize = 3;

/// A pattern P, apart from any relation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Extracted {
    request: String,
    /// L: the number of labels and inner words, at most 3.
    length: usize,
    /// False if it has a `det` edge, or an end longer than a concept may be.
    usable: bool,
}

/// C(P|r), with a graph in which P found a seed, by pattern and relation.
type Counts = BTreeMap<Extracted, BTreeMap<u32, (u64, Example)>>;

pub(super) fn learn(index: &Index, seeds: &Seeds, progress: &dyn Progress) -> Result<Found> {
    let words = seeds.words(index)?;
    let tasks = seeds.true_tuples.chunks(64).collect_vec();
    let (mut counts, mut matched) = (Counts::new(), Vec::new());
    let work = |seeds: &&[Seed]| {
        let of_seed = |seed: &Seed| match seed.ends.map(|end| words[end as usize].as_deref()) {
            [Some(head), Some(tail)] => Ok((seed.relation, patterns_of_seed(index, [head, tail])?)),
            _ => Ok((seed.relation, BTreeMap::new())),
        };
        seeds.iter().map(of_seed).collect::<Result<Vec<_>>>()
    };
    in_stage("matching seeds", progress, &tasks, work, |results| {
        for (relation, patterns) in results {
            matched.push(!patterns.is_empty());
            for (pattern, (count, example)) in patterns {
                counts.entry(pattern).or_default().entry(relation).or_insert((0, example)).0 += count;
            }
        }
        Ok(())
    })?;

    let mut sizes = vec![0; seeds.relations.len()];
    seeds.true_tuples.iter().for_each(|seed| sizes[seed.relation as usize] += 1);
    let mut patterns = Vec::new();
    for (pattern, relation, [plausibility, uniqueness]) in plausibilities(&counts, &sizes) {
        if plausibility > LEAST_PLAUSIBILITY && pattern.usable {
            let (support, (kind, graph)) = counts[pattern][&relation];
            let (relation, example) = (seeds.relations[relation as usize].clone(), index.text(kind, graph)?);
            patterns.push(Pattern {
                relation,
                pattern: pattern.request.clone(),
                plausibility,
                precision: None,
                uniqueness,
                support,
                subjects: Subjects::Any,
                example,
            });
        }
    }
    Ok(Found { patterns, matched, gate: crate::mine::gate::Gate::OPEN })
}

/// Step 3: the plausibility and U of each pattern in each relation. `sizes` has |Cr|, the number of seeds of each relation.
fn plausibilities<'c>(counts: &'c Counts, sizes: &[u64]) -> Vec<(&'c Extracted, u32, [f64; 2])> {
    let (mut scored, mut totals) = (Vec::new(), vec![0.0; sizes.len()]);
    for (pattern, by_relation) in counts {
        let scaled = |relation: u32, count: u64| count as f64 / (sizes[relation as usize] as f64).sqrt();
        let all: f64 = by_relation.iter().map(|(&relation, &(count, _))| scaled(relation, count)).sum();
        for (&relation, &(count, _)) in by_relation {
            // F(P|r) = C(P|r) L(P) U(P|r)
            let uniqueness = scaled(relation, count) / all;
            let score = count as f64 * pattern.length as f64 * uniqueness;
            totals[relation as usize] += score;
            scored.push((pattern, relation, score, uniqueness));
        }
    }
    scored
        .into_iter()
        .map(|(pattern, relation, score, uniqueness)| {
            (pattern, relation, [score / totals[relation as usize], uniqueness])
        })
        .collect()
}

/// Steps 1 and 2 for one seed: its patterns, each with its count and its first graph.
fn patterns_of_seed(index: &Index, ends: [&[WordId]; 2]) -> Result<BTreeMap<Extracted, (u64, Example)>> {
    let (mut patterns, mut buffer) = (BTreeMap::new(), Vec::new());
    let all = ends.concat();
    if !all.iter().all_unique() {
        return Ok(patterns);
    }
    for kind in MINED {
        let graphs =
            if kind == Kind::Pair { pairs_across(index, ends)? } else { index.with_words(kind, &all)? };
        for id in graphs {
            let graph = index.structure(kind, id, &mut buffer)?;
            let words = words_of(index, graph)?;
            let [Some(head), Some(tail)] = ends.map(|end| structure(graph, &words, end)) else { continue };
            for path in shortest(graph, &head, &tail, usize::MAX) {
                let pattern = extracted(index, graph, &words, [&head, &tail], &path)?;
                patterns.entry(pattern).or_insert((0, (kind, id))).0 += 1;
            }
        }
    }
    Ok(patterns)
}

/// The pairs with a sense that have the head in one half and the tail in the other. A match
/// within one half is that eventuality's, and is counted there.
fn pairs_across(index: &Index, ends: [&[WordId]; 2]) -> Result<Vec<GraphId>> {
    let spread = |words: &[WordId]| index.count_with_words(Kind::Eventuality, words);
    let rarer = if spread(ends[HEAD])? <= spread(ends[TAIL])? { HEAD } else { TAIL };
    let (mut pairs, mut buffer) = (Vec::new(), Vec::new());
    for near in index.with_words(Kind::Eventuality, ends[rarer])? {
        for id in index.pairs_of(near)? {
            let pair = index.pair(id)?;
            if has_sense(pair) {
                let far =
                    words_of(index, index.structure(Kind::Eventuality, pair.other_end(near), &mut buffer)?)?;
                pairs.extend(ends[1 - rarer].iter().all(|word| far.contains(word)).then_some(id));
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

fn words_of(index: &Index, graph: Structure<'_>) -> Result<Vec<WordId>> {
    graph.tokens().iter().map(|&token| index.word_of(token)).collect()
}

/// The positions of some words, ascending, if each occurs once and they are connected by themselves.
fn structure(graph: Structure<'_>, words: &[WordId], wanted: &[WordId]) -> Option<Vec<usize>> {
    let mut places = wanted
        .iter()
        .map(|word| words.iter().positions(|other| other == word).exactly_one().ok())
        .collect::<Option<Vec<_>>>()?;
    places.sort_unstable();
    let mut reached = vec![places[0]];
    while let Some(next) = graph
        .edges()
        .flat_map(|edge| [(edge.head, edge.dependent), (edge.dependent, edge.head)])
        .find_map(|(near, far)| {
            (reached.contains(&near) && !reached.contains(&far) && places.contains(&far)).then_some(far)
        })
    {
        reached.push(next);
    }
    (reached.len() == places.len()).then_some(places)
}

/// The head structure, the tail structure and the path between them, as a request.
fn extracted(
    index: &Index,
    graph: Structure<'_>,
    words: &[WordId],
    ends: [&[usize]; 2],
    path: &Path,
) -> Result<Extracted> {
    let labels = index.labels()?;
    let inner = path.inner().collect_vec();
    let groups = [("H", ends[HEAD]), ("T", ends[TAIL]), ("X", &inner[..])];
    let name = |word: usize| {
        let named = groups.iter().find_map(|(letter, places)| {
            Some((letter, places.len(), places.iter().position(|&place| place == word)?))
        });
        let (letter, count, at) = named.expect("every word of a pattern is in one of its groups");
        if count == 1 { letter.to_string() } else { format!("{letter}{}", at + 1) }
    };
    let mut request = Clauses::default();
    for &word in ends.concat().iter() {
        request.node(&name(word), []);
    }
    for &word in &inner {
        request.node(&name(word), [Test::lemma(index.word_text(words[word])?)]);
    }
    let mut used = Vec::new();
    for places in ends {
        let within =
            graph.edges().filter(|edge| places.contains(&edge.head) && places.contains(&edge.dependent));
        for edge in within.sorted_by_key(|edge| (edge.dependent, edge.head, labels.text(edge.label))) {
            request.edge(&name(edge.head), labels.text(edge.label), &name(edge.dependent));
            used.push(edge.label);
        }
        for order in places.windows(2) {
            request.link(&name(order[0]), Relation::Before, &name(order[1]));
        }
    }
    let mut from = path.start;
    for &(step, to) in &path.steps {
        step.draw(&mut request, labels, &name(std::mem::replace(&mut from, to)), &name(to));
        used.push(step.label);
    }
    Ok(Extracted {
        request: Request::from(request).to_string(),
        length: LONGEST.min(used.len() + inner.len()),
        usable: !used.iter().any(|&label| labels.dep(label) == Dep::Det)
            && ends.iter().all(|places| places.len() <= MAX_CONCEPT_WORDS),
    })
}
