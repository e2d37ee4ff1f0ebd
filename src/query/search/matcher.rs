//! Finds the matches of any number of requests in one graph, by backtracking through their trie.

use std::ops::ControlFlow::{self, Break, Continue};

use index_format::{Column, LexemeRecord};

use super::neighbours::Neighbours;
use super::resolve::{Resolver, Tests};
use super::steps::{Check, Slot, Steps, Walk};
use super::trie::{Branch, End, Fan, State};
use super::{MAX_NODES, Request};
use crate::graph::{LabelId, Structure, Token};
use crate::{Error, Index, Kind, Result};

/// The most candidate words and edges that matching may try in one graph.
pub const MAX_STEPS: u64 = 50_000_000;

/// The words that are tested together, into the bits of one integer.
const SIFTED: usize = 64;

/// Requests compiled for one index. Threads share it, each with its own [`Scratch`].
///
/// The cost of a graph follows the prefixes of requests that it matches, not the number of requests.
/// A lemma, tag or label that the index lacks matches nothing.
///
/// ```no_run
/// use aserdex::query::search::{Matcher, Scratch};
/// use aserdex::{Index, Kind};
///
/// let index = Index::open("wiki.idx")?;
/// let requests = ["pattern { V -[obj]-> O }".parse()?, "pattern { N -[amod]-> A }".parse()?];
/// let (matcher, mut scratch) = (Matcher::new(&index, &requests)?, Scratch::default());
/// let mut counts = [0; 2];
/// index.scan(Kind::Sentence, 0..100, |_, graph| {
///     matcher.each_match(graph, &mut scratch, |request, _positions| counts[request] += 1)
/// })?;
/// # Ok::<(), aserdex::Error>(())
/// ```
pub struct Matcher<'i> {
    lexemes: &'i Column<LexemeRecord>,
    pub(super) tests: Tests,
    root: State,
}

/// One thread's working memory, so that matching allocates nothing.
#[derive(Default)]
pub struct Scratch {
    neighbours: Neighbours,
    /// The position of the word in each slot.
    bound: Vec<u16>,
    /// The steps taken in all graphs so far.
    pub(super) steps: u64,
}

impl<'i> Matcher<'i> {
    /// Compiles requests. Only regular expressions and tests on XPOS or features read the vocabulary.
    pub fn new(index: &'i Index, requests: &[Request]) -> Result<Self> {
        let kind = if index.count(Kind::Eventuality) > 0 { Kind::Eventuality } else { Kind::Sentence };
        Ok(Self::tuned(index, kind, requests)?.0)
    }

    /// A matcher whose steps suit one kind of graph, and the steps of each request's items.
    pub(super) fn tuned(
        index: &'i Index,
        kind: Kind,
        requests: &[Request],
    ) -> Result<(Self, Vec<Vec<Steps>>)> {
        let mut resolver = Resolver::new(index, kind);
        let steps =
            requests.iter().map(|request| Steps::of(request, &mut resolver)).collect::<Result<Vec<_>>>()?;
        let root = State::root(requests, &steps, &resolver.tests);
        Ok((Self { lexemes: index.lexemes(), tests: resolver.tests, root }, steps))
    }

    /// Calls `found` once for each match in a graph of the index, with the request's number and the
    /// positions of its words in the order of [`Request::names`]. Fails after [`MAX_STEPS`] steps.
    #[inline]
    pub fn each_match(
        &self,
        graph: Structure<'_>,
        scratch: &mut Scratch,
        found: impl FnMut(usize, &[u16]),
    ) -> Result<()> {
        scratch.neighbours.forget();
        scratch.bound.clear();
        let last_step = scratch.steps + MAX_STEPS;
        let mut run = Run { matcher: self, graph, scratch, found, last_step, error: None };
        _ = run.enter(&self.root);
        run.error.map_or(Ok(()), |error| Err(*error))
    }
}

#[cold]
pub(super) fn explosion() -> Error {
    let message = "the request explodes: there are too many ways to bind its nodes, and it passed the limit \
                   on steps. Join its nodes by edges, or give them tests";
    Error::Invalid(message.to_owned())
}

/// The search of one graph. A `Break` means that a filter is found, or else that `error` is set.
struct Run<'a, F> {
    matcher: &'a Matcher<'a>,
    graph: Structure<'a>,
    scratch: &'a mut Scratch,
    found: F,
    last_step: u64,
    error: Option<Box<Error>>,
}

type Flow<T = ()> = ControlFlow<(), T>;

impl<F: FnMut(usize, &[u16])> Run<'_, F> {
    #[cold]
    fn fail<T>(&mut self, error: Error) -> Flow<T> {
        self.error = Some(Box::new(error));
        Break(())
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Flow {
        self.scratch.steps += steps as u64;
        if self.scratch.steps > self.last_step { self.fail(explosion()) } else { Continue(()) }
    }

    #[inline]
    fn position(&self, slot: Slot) -> usize {
        self.scratch.bound[usize::from(slot)].into()
    }

    #[inline(always)]
    fn record(&mut self, at: usize) -> Flow<LexemeRecord> {
        match self.matcher.lexemes.get(self.graph.tokens()[at].lexeme.at()) {
            Ok(record) => Continue(record),
            Err(error) => self.fail(error.into()),
        }
    }

    #[inline(always)]
    fn enter(&mut self, state: &State) -> Flow {
        for end in &state.ends {
            self.end(end)?;
        }
        for (check, next) in &state.checks {
            if self.holds(*check)? {
                self.reenter(next)?;
            }
        }
        for branch in &state.branches {
            self.walk(branch)?;
        }
        Continue(())
    }

    /// Takes the rare recursions, so that [`enter`](Self::enter) can be inlined where a word is bound.
    #[inline(never)]
    fn reenter(&mut self, state: &State) -> Flow {
        self.enter(state)
    }

    #[inline(always)]
    fn end(&mut self, end: &End) -> Flow {
        let End::Pattern { request, slots, filters } = end else { return Break(()) };
        for (wanted, filter) in filters {
            self.spend(1)?;
            let found = self.reenter(filter).is_break();
            if self.error.is_some() {
                return Break(());
            } else if found != *wanted {
                return Continue(());
            }
        }
        let mut positions = [0; MAX_NODES];
        for (position, &slot) in positions.iter_mut().zip(slots) {
            *position = self.scratch.bound[usize::from(slot)];
        }
        (self.found)(*request, &positions[..slots.len()]);
        Continue(())
    }

    fn holds(&mut self, check: Check) -> Flow<bool> {
        let (graph, tests) = (self.graph, &self.matcher.tests);
        self.spend(1)?;
        Continue(match check {
            Check::Word { slot, test } => {
                let at = self.position(slot);
                tests.words[test].passes(graph.tokens()[at].lexeme, self.record(at)?)
            }
            Check::Edge { head, dependent, label } => {
                let (head, dependent) = (self.position(head), self.position(dependent));
                let fits = |label_id: LabelId| tests.labels[label].labels.contains(label_id.0.into());
                let token = graph.tokens()[dependent];
                self.spend(graph.extra_edges().len())?;
                token.head() == Some(head) && fits(token.label)
                    || graph
                        .extra_edges()
                        .any(|edge| (edge.head, edge.dependent) == (head, dependent) && fits(edge.label))
            }
            Check::Path(from, to) => {
                let (from, to) = (self.position(from), self.position(to));
                let (ancestors, cost) = self.scratch.neighbours.push_ancestors(graph, to);
                let found = self.scratch.neighbours.reached[ancestors.clone()].contains(&(from as u16));
                self.scratch.neighbours.reached.truncate(ancestors.start);
                self.spend(cost)?;
                found
            }
            Check::Adjacent(first, second) => self.position(first) + 1 == self.position(second),
            Check::Before(first, second) => self.position(first) < self.position(second),
        })
    }

    fn walk(&mut self, branch: &Branch) -> Flow {
        let tokens = self.graph.tokens();
        let sifted = |label: LabelId| branch.sieve >> (label.0 % 64) & 1 == 1;
        match branch.walk {
            Walk::Labelled => {
                self.spend(tokens.len())?;
                for start in (0..tokens.len()).step_by(SIFTED) {
                    self.cross_sifted(branch, start, |token| sifted(token.label))?;
                }
                self.walk_extra_edges(branch, |_, dependent| Some(dependent))
            }
            Walk::Dependents(slot) => {
                let from = self.position(slot);
                if tokens.len() <= SIFTED {
                    self.spend(1 + tokens.len() / 8)?;
                    self.cross_sifted(branch, 0, |token| token.is_under(from) & sifted(token.label))?;
                } else {
                    let mut next = self.scratch.neighbours.first_dependent(tokens, from);
                    while let Some(at) = next {
                        self.spend(1)?;
                        self.cross(branch, tokens[at].label, at, |_| true)?;
                        next = self.scratch.neighbours.next_sibling(at);
                    }
                }
                self.walk_extra_edges(branch, |head, dependent| (head == Some(from)).then_some(dependent))
            }
            Walk::Heads(slot) => {
                let from = self.position(slot);
                if let Some(head) = tokens[from].head().filter(|_| sifted(tokens[from].label)) {
                    self.cross(branch, tokens[from].label, head, |_| true)?;
                }
                self.walk_extra_edges(branch, |head, dependent| head.filter(|_| dependent == from))
            }
            _ => self.walk_without_edges(branch),
        }
    }

    /// Apart from [`walk`](Self::walk), whose every call would else pay for its registers and stack.
    #[inline(never)]
    fn walk_without_edges(&mut self, branch: &Branch) -> Flow {
        let (graph, tokens) = (self.graph, self.graph.tokens());
        match branch.walk {
            Walk::Labelled | Walk::Dependents(_) | Walk::Heads(_) => self.walk(branch),
            Walk::Anywhere => branch.others.iter().try_for_each(|(_, fan)| {
                self.spend(tokens.len())?;
                for at in 0..tokens.len() {
                    if fan.any.is_some() || fan.admits(self.record(at)?) {
                        self.bind(fan, at)?;
                    }
                }
                Continue(())
            }),
            Walk::Next(slot) => self.visit(branch, (self.position(slot) + 1..tokens.len()).take(1)),
            Walk::Previous(slot) => self.visit(branch, self.position(slot).checked_sub(1).into_iter()),
            Walk::Descendants(slot) | Walk::Ancestors(slot) => {
                let from = self.position(slot);
                let (reached, cost) = match branch.walk {
                    Walk::Descendants(_) => self.scratch.neighbours.push_descendants(graph, from),
                    _ => self.scratch.neighbours.push_ancestors(graph, from),
                };
                self.spend(cost)?;
                let flow = reached.clone().try_for_each(|at| {
                    self.visit(branch, std::iter::once(self.scratch.neighbours.reached[at].into()))
                });
                self.scratch.neighbours.reached.truncate(reached.start);
                flow
            }
        }
    }

    /// Crosses to the `wanted` words among the [`SIFTED`] from `start`. They are all tested first,
    /// without a branch, since no processor can predict which of them pass.
    #[inline(always)]
    fn cross_sifted(&mut self, branch: &Branch, start: usize, wanted: impl Fn(Token) -> bool) -> Flow {
        let (tokens, mut passed) = (self.graph.tokens(), 0_u64);
        for &token in tokens[start..tokens.len().min(start + SIFTED)].iter().rev() {
            passed = 2 * passed + u64::from(wanted(token));
        }
        while passed != 0 {
            let at = start + passed.trailing_zeros() as usize;
            self.cross(branch, tokens[at].label, at, |_| true)?;
            passed &= passed - 1;
        }
        Continue(())
    }

    /// Crosses the extra edges for which `target`, given head and dependent, names a word. A word
    /// that an earlier edge led to under the same label test is not bound again.
    #[inline]
    fn walk_extra_edges(
        &mut self,
        branch: &Branch,
        target: impl Fn(Option<usize>, usize) -> Option<usize>,
    ) -> Flow {
        let (tokens, edges) = (self.graph.tokens(), self.graph.extra_edges());
        for (number, edge) in edges.clone().enumerate() {
            self.spend(1)?;
            if branch.sieve >> (edge.label.0 % 64) & 1 == 1
                && let Some(at) = target(Some(edge.head), edge.dependent)
            {
                self.spend(number)?;
                let first = tokens[edge.dependent];
                let earlier =
                    (edges.clone().take(number).map(|edge| (Some(edge.head), edge.dependent, edge.label)))
                        .chain([(first.head(), edge.dependent, first.label)])
                        .filter(|&(head, dependent, _)| target(head, dependent) == Some(at));
                self.cross(branch, edge.label, at, |fits| !earlier.clone().any(|(.., label)| fits(label)))?;
            }
        }
        Continue(())
    }

    /// Offers the word at the end of an edge to the steps whose label test it passes and is new to.
    #[inline]
    fn cross(
        &mut self,
        branch: &Branch,
        label: LabelId,
        at: usize,
        is_new: impl Fn(&dyn Fn(LabelId) -> bool) -> bool,
    ) -> Flow {
        if let Ok(place) = branch.labels.binary_search(&label)
            && is_new(&|other| other == label)
        {
            self.bind(&branch.fans[place], at)?;
        }
        let tests = &self.matcher.tests;
        for (test, fan) in &branch.others {
            let fits =
                |label: LabelId| test.is_none_or(|test| tests.labels[test].labels.contains(label.0.into()));
            if fits(label) && is_new(&fits) {
                self.bind(fan, at)?;
            }
        }
        Continue(())
    }

    /// Offers words to the steps of a walk that has no label.
    #[inline]
    fn visit(&mut self, branch: &Branch, mut positions: impl Iterator<Item = usize>) -> Flow {
        positions.try_for_each(|at| branch.others.iter().try_for_each(|(_, fan)| self.bind(fan, at)))
    }

    #[inline]
    fn bind(&mut self, fan: &Fan, at: usize) -> Flow {
        self.spend(1)?;
        if let Some(next) = &fan.any {
            self.descend(next, at)?;
        }
        if fan.words.is_empty() && fan.others.is_empty() {
            return Continue(());
        }
        let (lexeme, record) = (self.graph.tokens()[at].lexeme, self.record(at)?);
        if !fan.admits(record) {
            return Continue(());
        }
        let first = fan.words.partition_point(|&word| word < { record.word });
        let count = fan.words[first..].iter().take_while(|&&word| word == { record.word }).count();
        for arms in [&fan.arms[first..first + count], &fan.others] {
            for (test, next) in arms {
                if self.matcher.tests.words[*test].passes(lexeme, record) {
                    self.descend(next, at)?;
                }
            }
        }
        Continue(())
    }

    /// Different names bind different words.
    #[inline]
    fn descend(&mut self, next: &State, at: usize) -> Flow {
        if self.scratch.bound.iter().any(|&bound| usize::from(bound) == at) {
            return Continue(());
        }
        self.scratch.bound.push(at as u16);
        let flow = self.enter(next);
        self.scratch.bound.pop();
        flow
    }
}
