//! Matches in corpus order, found a wave of runs at a time, so that the first come at once.

use std::collections::VecDeque;
use std::ops::Range;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Scratch, Search};
use crate::graph::GraphId;
use crate::{Error, Result};

/// The most matches that one graph may have in a listing, where they are held to be sorted.
const MAX_LISTED: usize = 1_000_000;
/// A run that has found this many matches leaves its other graphs for later.
const ENOUGH: usize = 1 << 15;

/// One way in which a graph matches a request.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    /// The graph, of the search's kind.
    pub graph: GraphId,
    /// The position of each node's word, from 0, in the order of [`Request::names`](super::Request::names).
    pub positions: SmallVec<[u16; 8]>,
}

/// The iterator of [`Search::matches`]. It ends after an error.
pub struct Matches<'s> {
    search: &'s Search<'s>,
    /// The runs that no wave has taken.
    waiting: std::vec::IntoIter<Range<usize>>,
    ready: VecDeque<Found>,
    wave: usize,
}

/// What one run gave.
struct Found {
    matches: std::vec::IntoIter<Match>,
    /// The graphs left for later, or the error that followed the matches.
    rest: Result<Range<usize>>,
}

impl<'s> Matches<'s> {
    pub(super) fn new(search: &'s Search<'s>) -> Self {
        Self { search, waiting: search.plan.runs().into_iter(), ready: VecDeque::new(), wave: 1 }
    }
}

impl Found {
    fn new(search: &Search<'_>, run: Range<usize>, scratch: &mut Scratch) -> Self {
        let (mut matches, mut rest) = (Vec::<Match>::new(), run.end..run.end);
        let outcome = search.read(run, scratch, |graph, structure, scratch| {
            let before = matches.len();
            if before >= ENOUGH {
                rest.start = rest.start.min(graph.at());
                return Ok(());
            }
            let mut outcome = search.matcher.each_match(structure, scratch, |_, positions| {
                if matches.len() - before <= MAX_LISTED {
                    matches.push(Match { graph, positions: SmallVec::from_slice(positions) });
                }
            });
            if outcome.is_ok() && matches.len() - before > MAX_LISTED {
                outcome =
                    Err(Error::Limit { what: "matches to list in one graph", limit: MAX_LISTED as u64 });
            }
            match outcome {
                Ok(()) => matches[before..].sort_unstable(),
                Err(_) => matches.truncate(before),
            }
            outcome
        });
        Self { matches: matches.into_iter(), rest: outcome.map(|()| rest) }
    }
}

impl Iterator for Matches<'_> {
    type Item = Result<Match>;

    fn next(&mut self) -> Option<Result<Match>> {
        let search = self.search;
        loop {
            if let Some(found) = self.ready.front_mut().and_then(|found| found.matches.next()) {
                return Some(Ok(found));
            }
            match self.ready.pop_front().map(|found| found.rest) {
                Some(Ok(rest)) if rest.is_empty() => {}
                Some(Ok(rest)) => self.ready.push_front(Found::new(search, rest, &mut Scratch::default())),
                Some(Err(error)) => {
                    (self.waiting, self.ready) = Default::default();
                    return Some(Err(error));
                }
                None if self.waiting.len() == 0 => return None,
                None => {
                    let runs: Vec<_> = self.waiting.by_ref().take(self.wave).collect();
                    let find = |scratch: &mut Scratch, run| Found::new(search, run, scratch);
                    self.ready = runs.into_par_iter().map_init(Scratch::default, find).collect();
                    self.wave = (2 * self.wave).min(8 * rayon::current_num_threads());
                }
            }
        }
    }
}
