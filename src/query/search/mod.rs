//! Dependency pattern search, in a subset of Grew's request language.
//!
//! A [`Request`] is plain data. A [`Matcher`] compiles any number of them for one index and finds
//! their matches in a graph. A [`Search`] runs one request on a whole index, from its postings.

mod advice;
mod expression;
mod groups;
mod keys;
mod matcher;
mod matches;
mod neighbours;
mod parse;
mod plan;
mod record;
mod request;
mod resolve;
mod steps;
mod trie;

use std::ops::Range;

pub use expression::Expression;
pub use groups::Group;
pub use keys::Key;
pub use matcher::{MAX_STEPS, Matcher, Scratch};
pub use matches::{Match, Matches};
pub use parse::{MAX_NODES, MAX_REQUEST_BYTES};
use rayon::prelude::*;
pub use record::{Captures, MatchRecord, Named};
pub use request::{Clauses, Condition, Filter, Label, Link, Node, Relation, Request, Test, Value};

use crate::graph::{GraphId, Structure};
use crate::{Error, Index, Kind, Progress, Result};

/// The steps that a search may take for each word that it reads.
const STEPS_A_WORD: u64 = 300;
/// Further steps, shared out evenly among its graphs, so that a small corpus allows heavier requests.
const SPARE_STEPS: u64 = 500_000_000;
/// The least of them that a run gets: room for a few long sentences in a row.
const LEAST_STEPS: u64 = 5_000_000;

/// One request, planned for one kind of graph in an index.
///
/// ```no_run
/// use aserdex::query::search::Search;
///
/// let index = aserdex::Index::open("corpus.idx")?;
/// let request = r#"pattern { V[lemma="eat"]; V -[obj]-> O }"#.parse()?;
/// let search = Search::new(&index, request, None, &aserdex::Silent)?;
/// println!("{} matches", search.count()?);
/// let keys = search.keys(["O.lemma"])?;
/// for group in search.groups(&keys)?.iter().take(3) {
///     println!("{:?} {}", group.values, group.count);
/// }
/// for found in search.matches().take(3) {
///     println!("{}", search.record(&found?, &keys)?.text);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
pub struct Search<'a> {
    index: &'a Index,
    kind: Kind,
    request: Request,
    matcher: Matcher<'a>,
    steps: Vec<steps::Steps>,
    plan: plan::Plan,
    progress: &'a dyn Progress,
}

impl<'a> Search<'a> {
    /// Plans a search of `kind`, or of the index's default kind. `progress` hears of the words, tags
    /// and labels that the index lacks, and can stop the search.
    pub fn new(
        index: &'a Index,
        request: Request,
        kind: Option<Kind>,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        if let Some(name) = request.names().find(|name| record::FIELDS.contains(name)) {
            return Err(Error::Invalid(format!(
                "`{name}` is a field of the results. Give the node another name"
            )));
        }
        let kind = kind.unwrap_or(index.default_kind());
        let (matcher, steps) = Matcher::tuned(index, kind, std::slice::from_ref(&request))?;
        let steps: Vec<_> = steps.into_iter().flatten().collect();
        let plan = plan::Plan::new(index, kind, &request, &steps, &matcher.tests)?;
        let search = Self { index, kind, request, matcher, steps, plan, progress };
        if progress.hears_notes() {
            search.advise()?;
        }
        progress.stage("searching", Some(search.plan.len()));
        Ok(search)
    }

    /// The kind of graph that it looks in.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// What it looks for.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// The plan, as lines for people: the postings read, and the order in which nodes are bound.
    pub fn explain(&self) -> String {
        self.plan.explain(&self.request, &self.steps)
    }

    /// The number of matches. A merged eventuality counts once, whatever its frequency.
    pub fn count(&self) -> Result<u64> {
        let count = |scratch: &mut Scratch, run| {
            let mut count = 0;
            self.read(run, scratch, |_, graph, scratch| {
                self.matcher.each_match(graph, scratch, |_, _| count += 1)
            })?;
            Ok(count)
        };
        self.plan.runs().into_par_iter().map_init(Scratch::default, count).sum()
    }

    /// The matches, by graph and then by position. They are found as they are asked for.
    pub fn matches(&self) -> Matches<'_> {
        Matches::new(self)
    }

    /// Visits the planned graphs of one run. All but the costliest share an allowance of steps, so a
    /// request that stays just under [`MAX_STEPS`] in each graph ends early too.
    #[inline]
    fn read(
        &self,
        run: Range<usize>,
        scratch: &mut Scratch,
        mut visit: impl FnMut(GraphId, Structure<'_>, &mut Scratch) -> Result<()>,
    ) -> Result<()> {
        let graphs = self.plan.len_of(&run);
        let mut allowed = LEAST_STEPS.max(SPARE_STEPS * graphs / self.plan.len().max(1));
        let (start, mut costliest) = (scratch.steps, 0);
        self.plan.read(self.index, run, |id, graph| {
            let before = scratch.steps;
            visit(id, graph, scratch)?;
            allowed += STEPS_A_WORD * graph.tokens().len() as u64;
            costliest = costliest.max(scratch.steps - before);
            if scratch.steps - start - costliest > allowed { Err(matcher::explosion()) } else { Ok(()) }
        })?;
        self.progress.advance(graphs)
    }
}
