//! The sentences behind a mined tuple, found again through the postings of its words.

use itertools::Itertools;
use serde::Serialize;

use super::concept::Concept;
use super::focus::Focus;
use super::matches::{Match, Task};
use super::rank::Miner;
use crate::graph::GraphId;
use crate::index::Evidence;
use crate::{Index, Kind, Result};

/// A sentence, or a graph that has none, and the pattern by which it supports a tuple.
#[derive(Clone, Debug, Serialize)]
pub struct Support<'a> {
    /// The sentence.
    #[serde(flatten)]
    pub source: Evidence,
    /// The pattern, as a `search` request.
    pub pattern: &'a str,
}

/// Up to `most` of a tuple's sentences, from its most precise pattern down.
pub(super) fn supports<'a>(
    miner: &Miner<'a>,
    ends: [Concept; 2],
    relation: u32,
    most: usize,
) -> Result<Vec<Support<'a>>> {
    let (Miner { index, model, finder, .. }, focus) = (miner, Focus(ends.map(Some)));
    let [head, tail] = ends.map(|end| finder.vocabulary.known(end, &finder.knowledge));
    let known = [head?, tail?];
    let find = |task: Task| miner.matches(task.kind, task.ids(), |found, _| focus.holds(found));
    let with_use = |found: Match| {
        miner.uses(&found, known).find(|used| used.relation == relation).map(|used| (found, used))
    };
    let mut matches: Vec<_> =
        focus.tasks(miner)?.into_iter().map(find).flatten_ok().filter_map_ok(with_use).try_collect()?;
    matches.sort_by_key(|(found, used)| found.as_evidence(used));

    let (mut supports, mut seen) = (Vec::new(), foldhash::HashSet::default());
    for (found, used) in matches {
        for (kind, id) in sources(index, &found)?.into_iter().filter(|&source| seen.insert(source)) {
            let pattern = &model.patterns()[used.pattern as usize].pattern;
            supports.push(Support { source: index.evidence(kind, id)?, pattern });
            if supports.len() == most {
                return Ok(supports);
            }
        }
    }
    Ok(supports)
}

/// The sentences that assert a match's graph; where there is none, the graph itself.
fn sources(index: &Index, found: &Match) -> Result<Vec<(Kind, GraphId)>> {
    let sentences: Vec<_> = if found.kind() == Kind::Pair {
        index.pair_sources(found.graph)?.collect()
    } else {
        let asserting = index.sources(found.graph)?.iter().filter(|source| source.is_asserted());
        asserting.map(|source| source.sentence()).collect()
    };
    Ok(if sentences.is_empty() {
        vec![(found.kind(), found.graph)]
    } else {
        sentences.into_iter().map(|id| (Kind::Sentence, id)).collect()
    })
}
