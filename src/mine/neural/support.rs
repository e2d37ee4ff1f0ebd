//! The graphs that support some tuples, and where in each the head and the tail are.

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::encoder::{Encoder, Sequence};
use crate::mine::MAX_MINED_WORDS;
use crate::mine::clause::Positions;
use crate::mine::concept::Concept;
use crate::mine::matches::{Match, Strength, Task};
use crate::mine::rank::Miner;
use crate::parallel::in_stage;
use crate::{Index, Kind, Progress, Result};

/// A head, a tail and a relation.
pub type Claim = ([Concept; 2], u32);

/// What the classifier knows of a graph beside its words.
pub struct Frame {
    /// By word: those that an edge joins it to, in either direction.
    pub neighbours: Vec<Positions>,
    pub frequency: f32,
    pub kind: Kind,
}

/// A tuple in one graph.
#[derive(Clone, Copy)]
pub struct View {
    /// Its place among the graphs of [`Supports`].
    pub graph: usize,
    pub ends: [Positions; 2],
    pub relation: u32,
}

/// Distinct graphs, and by tuple its views of them.
pub struct Supports<'a> {
    pub words: Vec<Vec<&'a str>>,
    pub frames: Vec<Frame>,
    pub views: Vec<SmallVec<[View; 4]>>,
}

/// A match of a tuple. The strongest sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    strength: Strength,
    found: Match,
    ends: [Positions; 2],
}

impl<'a> Supports<'a> {
    /// Applies the patterns to the graphs of `tasks`, and keeps the `most` best graphs of each tuple.
    pub fn gather(
        miner: &Miner<'a>,
        tasks: &[Task],
        claims: &[Claim],
        most: usize,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut wanted = HashMap::<_, SmallVec<[usize; 2]>>::default();
        claims.iter().enumerate().for_each(|(at, (ends, _))| wanted.entry(*ends).or_default().push(at));
        let mut best = vec![Vec::<Sighting>::new(); claims.len()];
        let keep = |sightings: Vec<(usize, Sighting)>| {
            for (claim, sighting) in sightings {
                let best = &mut best[claim];
                let same = best.iter().position(|other| other.found.same_graph(&sighting.found));
                let sighting = same.map_or(sighting, |at| best.remove(at).min(sighting));
                best.insert(best.partition_point(|other| *other < sighting), sighting);
                best.truncate(most);
            }
            Ok(())
        };
        in_stage(
            "finding supporting graphs",
            progress,
            tasks,
            |task| sightings(miner, task, claims, &wanted),
            keep,
        )?;

        let key = |found: &Match| (found.kind(), found.graph);
        let mut graphs = best.iter().flatten().map(|sighting| sighting.found).collect_vec();
        graphs.sort_by_key(key);
        graphs.dedup_by_key(|found| key(found));
        let views = best.iter().zip(claims).map(|(best, &(_, relation))| {
            let view = |Sighting { found, ends, .. }: &Sighting| View {
                graph: graphs.partition_point(|other| key(other) < key(found)),
                ends: *ends,
                relation,
            };
            best.iter().map(view).collect()
        });
        let (words, frames) = graphs.iter().map(|found| read(miner.index, found)).try_collect()?;
        Ok(Self { words, frames, views: views.collect() })
    }

    pub fn sequences(&self, encoder: &Encoder) -> Result<Vec<Sequence>> {
        self.words.par_iter().map(|words| encoder.sequence(words)).collect()
    }

    /// By graph: the tuples that it supports, with their views.
    pub fn by_graph(&self) -> Vec<SmallVec<[(usize, View); 2]>> {
        let mut by_graph = vec![SmallVec::new(); self.frames.len()];
        for (claim, views) in self.views.iter().enumerate() {
            views.iter().for_each(|&view| by_graph[view.graph].push((claim, view)));
        }
        by_graph
    }
}

fn sightings(
    miner @ Miner { index, finder, .. }: &Miner<'_>,
    task: &Task,
    claims: &[Claim],
    wanted: &HashMap<[Concept; 2], SmallVec<[usize; 2]>>,
) -> Result<Vec<(usize, Sighting)>> {
    let mut sightings = Vec::new();
    finder.each_match(task.kind, task.ids(), |found, mentions| {
        for &claim in wanted.get(&found.ends).into_iter().flatten() {
            let mut uses = miner.uses(&found, mentions.map(|mention| mention.known));
            let sighting = uses.find(|used| used.relation == claims[claim].1).map(|used| Sighting {
                strength: found.as_evidence(used),
                found,
                ends: mentions.map(|mention| mention.covers),
            });
            sightings.extend(sighting.map(|sighting| (claim, sighting)));
        }
    })?;
    // The paper's method matches graphs of any length.
    let mut buffer = Vec::new();
    let if_short = |sighted: (usize, Sighting)| {
        let words = index.structure(task.kind, sighted.1.found.graph, &mut buffer)?.tokens().len();
        Ok((words <= MAX_MINED_WORDS).then_some(sighted))
    };
    sightings.into_iter().map(if_short).flatten_ok().collect()
}

/// The words of a match's graph as they were written, and the rest of it.
fn read<'a>(index: &'a Index, found: &Match) -> Result<(Vec<&'a str>, Frame)> {
    let mut buffer = Vec::new();
    let graph = index.structure(found.kind(), found.graph, &mut buffer)?;
    let mut neighbours = vec![0; graph.tokens().len()];
    for edge in graph.edges() {
        neighbours[edge.head] |= 1 << edge.dependent;
        neighbours[edge.dependent] |= 1 << edge.head;
    }
    let words = graph.tokens().iter().map(|token| index.form(token.lexeme)).try_collect()?;
    Ok((words, Frame { neighbours, frequency: found.frequency(), kind: found.kind() }))
}
