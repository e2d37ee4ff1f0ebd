//! From matches to scored tuples.

pub(super) mod evidence;
pub(super) mod features;
mod network;
pub(super) mod scale;
mod sketch;
mod sparse;

use itertools::Itertools;

use self::features::{Candidate, Describer, FEATURES};
use super::Method;
use super::concept::Concept;
use super::gate::Familiarity;
use super::matches::{Finder, Match, Task};
use super::mentions::Mention;
use super::model::forest::{self, LANES, Tree};
use super::model::{ConceptId, Model, Use};
use crate::graph::GraphId;
use crate::parallel::{in_order, in_stage};
use crate::spill::Sorter;
use crate::{Index, Kind, Progress, Result};

/// A tuple with its score.
#[derive(Clone, Copy)]
pub(super) struct Scored {
    pub ends: [Concept; 2],
    pub relation: u32,
    pub score: f64,
    pub support: f64,
    pub is_seed: bool,
}

/// A model applied to an index.
pub(super) struct Miner<'a> {
    pub index: &'a Index,
    pub model: &'a Model,
    pub finder: Finder<'a>,
    long_rows: sketch::LongRows,
}

impl<'a> Miner<'a> {
    pub fn new(index: &'a Index, model: &'a Model) -> Result<Self> {
        Ok(Self {
            index,
            model,
            finder: Finder::new(index, model.knowledge.view()?, &model.shapes, model.method())?,
            long_rows: sketch::LongRows::default(),
        })
    }

    /// The uses of a match's pattern that pass the gate. `known` has its ends as the seeds' concepts.
    #[inline]
    pub fn uses(
        &self,
        found: &Match,
        known: [Option<ConceptId>; 2],
    ) -> impl Iterator<Item = &'a Use> + use<'a> {
        let (model, familiarity) = (self.model, Familiarity::new(known, &self.finder.knowledge));
        model.description.gate.admitted(&model.shapes[found.shape as usize].uses, familiarity)
    }

    /// The `wanted` matches in some graphs that pass the gate.
    pub fn matches(
        &self,
        kind: Kind,
        ids: impl Iterator<Item = GraphId>,
        wanted: impl Fn(&Match, [&Mention; 2]) -> bool,
    ) -> Result<Vec<Match>> {
        let mut matches = Vec::new();
        self.finder.each_match(kind, ids, |found, mentions| {
            if self.uses(&found, mentions.map(|mention| mention.known)).next().is_some()
                && wanted(&found, mentions)
            {
                matches.push(found);
            }
        })?;
        Ok(matches)
    }

    /// Feeds a sorter with the `wanted` matches of some tasks.
    pub fn collect(
        &self,
        stage: &str,
        tasks: &[Task],
        sorter: &mut Sorter<Match>,
        wanted: impl Fn(&Match, [&Mention; 2]) -> bool + Sync,
        progress: &dyn Progress,
    ) -> Result<()> {
        let find = |task: &Task| self.matches(task.kind, task.ids(), &wanted);
        in_stage(stage, progress, tasks, find, |matches| sorter.extend(matches))
    }

    /// Scores the tuples of sorted matches.
    pub fn score(&self, matches: &[Match]) -> Result<Vec<Scored>> {
        if self.model.method() == Method::Paper {
            return self.by_support(matches);
        }
        let mut describer = Describer::new(self, false)?;
        let (mut scored, mut waiting) = (Vec::new(), Vec::new());
        let mut groups = matches.chunk_by(|a, b| a.ends == b.ends).peekable();
        while let Some(group) = groups.next() {
            describer.describe(group, |_, _| true, &mut waiting)?;
            let ready = if groups.peek().is_some() { waiting.len() / LANES * LANES } else { waiting.len() };
            for (candidate, odds) in log_odds(&self.model.trees, &waiting[..ready]) {
                let Candidate { ends, relation, support, is_seed, is_refuted, .. } = *candidate;
                let score =
                    if is_refuted { 0.0 } else { self.model.description.scale.score(candidate, odds) };
                scored.push(Scored { ends, relation, score, support, is_seed });
            }
            waiting.drain(..ready);
        }
        Ok(scored)
    }

    /// The paper's order, until a ranker is trained on labels.
    fn by_support(&self, matches: &[Match]) -> Result<Vec<Scored>> {
        let (knowledge, mut scored) = (&self.finder.knowledge, Vec::new());
        for group in matches.chunk_by(|a, b| a.ends == b.ends) {
            let ends = group[0].ends;
            let [head, tail] = ends.map(|end| self.finder.vocabulary.known(end, knowledge));
            let known = head?.zip(tail?);
            let uses =
                |found: &Match| self.model.shapes[found.shape as usize].uses.iter().map(|used| used.relation);
            for relation in group.iter().flat_map(uses).sorted_unstable().dedup() {
                let graphs = group
                    .iter()
                    .filter(|found| uses(found).contains(&relation))
                    .dedup_by(|a, b| a.same_graph(b));
                let support = graphs.map(|found| f64::from(found.frequency())).sum();
                let is_seed =
                    known.is_some_and(|known| knowledge.relations_between(known.into()).contains(&relation));
                scored.push(Scored { ends, relation, score: support, support, is_seed });
            }
        }
        Ok(scored)
    }
}

/// Each candidate with its log-odds of being a seed: the trees correct those that its patterns give.
pub(super) fn log_odds<'c>(
    trees: &[Tree],
    candidates: &'c [Candidate],
) -> impl Iterator<Item = (&'c Candidate, f32)> {
    candidates.chunks(LANES).flat_map(|candidates| {
        let mut columns = [[0.0; LANES]; FEATURES];
        for (lane, candidate) in candidates.iter().enumerate() {
            columns.iter_mut().zip(&candidate.features).for_each(|(column, &value)| column[lane] = value);
        }
        candidates
            .iter()
            .zip(forest::evaluate(trees, &columns))
            .map(|(candidate, sum)| (candidate, candidate.chance.ln() + sum))
    })
}

/// Runs `work` on all threads on runs of sorted matches that split no tuple, and feeds `sink` in order.
pub(super) fn by_tuple<T: Send>(
    sorter: Sorter<Match>,
    stage: &str,
    progress: &dyn Progress,
    work: impl Fn(&[Match]) -> Result<T> + Sync,
    sink: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    const RUN: usize = 4096;
    progress.stage(stage, Some(sorter.count() as u64));
    let mut sorted = sorter.finish()?.peekable();
    let next_run = || {
        let mut run = sorted.by_ref().take(RUN).collect::<Result<Vec<_>>>()?;
        while let Some(more) = sorted.next_if(|next| {
            next.as_ref().is_ok_and(|next| Some(next.ends) == run.last().map(|last| last.ends))
        }) {
            run.push(more?);
        }
        Ok(run)
    };
    let runs = std::iter::repeat_with(next_run).take_while(|run| !run.as_ref().is_ok_and(Vec::is_empty));
    in_order(runs, |run| progress.advance(run.len() as u64).and_then(|()| work(&run)), sink)
}
