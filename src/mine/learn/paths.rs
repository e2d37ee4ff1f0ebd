//! Shortest paths between words of a graph, and paths as the edges of a request.

use smallvec::SmallVec;

use crate::Sense;
use crate::graph::{LabelId, Labels, Structure};
use crate::query::search::Clauses;

/// The crossing of one edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub label: LabelId,
    /// Whether it goes from dependent to head.
    pub up: bool,
}

impl Step {
    /// Adds this step to a request.
    pub fn draw(self, request: &mut Clauses, labels: &Labels, from: &str, to: &str) {
        let (head, dependent) = if self.up { (to, from) } else { (from, to) };
        request.edge(head, labels.text(self.label), dependent);
    }
}

/// A way from one word to another: each step with the word that it reaches.
#[derive(Clone, Debug)]
pub(super) struct Path {
    pub start: usize,
    pub steps: SmallVec<[(Step, usize); 4]>,
}

impl Path {
    pub fn crosses_a_sense(&self) -> bool {
        self.steps.iter().any(|(step, _)| Sense::of_label(step.label).is_some())
    }

    /// The words between its ends.
    pub fn inner(&self) -> impl Iterator<Item = usize> + '_ {
        self.steps[..self.steps.len() - 1].iter().map(|&(_, word)| word)
    }
}

/// More paths of one length than this are the mark of a tangle, not of language.
const MOST_PATHS: usize = 16;

/// The shortest paths, of at most `longest` steps, from any word of `from` to any word of `to`.
/// There are several where a pair has several senses, or a word several heads. Co_Occurrence is no edge.
pub(super) fn shortest(graph: Structure<'_>, from: &[usize], to: &[usize], longest: usize) -> Vec<Path> {
    let mut distances = vec![usize::MAX; graph.tokens().len()];
    to.iter().for_each(|&word| distances[word] = 0);
    let crossings = || {
        let edges = graph.edges().filter(|edge| edge.label != Sense::CoOccurrence.label());
        edges.flat_map(|edge| {
            [
                (edge.head, Step { label: edge.label, up: false }, edge.dependent),
                (edge.dependent, Step { label: edge.label, up: true }, edge.head),
            ]
        })
    };
    let mut length = 0;
    while !from.iter().any(|&word| distances[word] == length) {
        let mut grew = false;
        for (near, _, far) in crossings() {
            if distances[near] == length && distances[far] == usize::MAX {
                (distances[far], grew) = (length + 1, true);
            }
        }
        length += 1;
        if !grew || length > longest {
            return Vec::new();
        }
    }
    let starts = from.iter().filter(|&&word| length > 0 && distances[word] == length);
    let mut paths: Vec<_> = starts.map(|&start| Path { start, steps: SmallVec::new() }).collect();
    for left in (0..length).rev() {
        let longer = paths.iter().flat_map(|path| {
            let end = path.steps.last().map_or(path.start, |&(_, word)| word);
            let distances = &distances;
            crossings().filter(move |&(near, _, far)| near == end && distances[far] == left).map(
                |(_, step, far)| {
                    let mut path = path.clone();
                    path.steps.push((step, far));
                    path
                },
            )
        });
        paths = longer.take(MOST_PATHS).collect();
    }
    paths
}
