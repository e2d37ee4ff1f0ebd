//! In what order are a request's nodes bound? The rarest first, then along its links.

use super::resolve::{Resolver, TYPICAL_WORDS, Tests};
use super::{Clauses, MAX_NODES, Relation, Request};
use crate::{Error, Result};

/// A bound word's place in the order of binding.
pub(super) type Slot = u8;

/// Where the candidates for the next node come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Walk {
    /// Every word.
    Anywhere,
    /// Every word that an edge with the step's label leads to.
    Labelled,
    Dependents(Slot),
    Heads(Slot),
    Descendants(Slot),
    Ancestors(Slot),
    Next(Slot),
    Previous(Slot),
}

/// A condition on words that are bound already.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Check {
    Word { slot: Slot, test: usize },
    Edge { head: Slot, dependent: Slot, label: usize },
    Path(Slot, Slot),
    Adjacent(Slot, Slot),
    Before(Slot, Slot),
}

/// One move of the matcher. `label` and `test` are positions in [`Tests`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Bind { walk: Walk, label: Option<usize>, test: usize },
    Check(Check),
}

/// The steps that find one `pattern`, `with` or `without`.
pub(super) struct Steps {
    pub steps: Vec<Step>,
    /// The clauses that each step stands for.
    origins: Vec<Origin>,
    /// The slot of each of the item's nodes.
    pub slots: Vec<Slot>,
    /// The test of each of the item's nodes.
    pub word_tests: Vec<usize>,
    /// The test of each of the item's links that is an edge.
    pub label_tests: Vec<Option<usize>>,
}

/// The node that a step binds or tests, and the link that it follows or checks.
#[derive(Clone, Copy)]
struct Origin {
    node: Option<usize>,
    link: Option<usize>,
}

/// A way to bind one more node.
struct Move {
    /// The estimated number of candidates that pass.
    cost: f64,
    node: usize,
    walk: Walk,
    label: Option<usize>,
    /// The link that it follows, or whose label it looks for.
    link: Option<usize>,
}

impl Steps {
    /// The steps of each of [`Request::items`].
    pub fn of<'r>(request: &'r Request, resolver: &mut Resolver<'r>) -> Result<Vec<Self>> {
        let mut items = vec![Self::order(&request.pattern, &[], resolver)?];
        for filter in &request.filters {
            let bound: Vec<_> = request.names().zip(items[0].slots.iter().copied()).collect();
            items.push(Self::order(&filter.clauses, &bound, resolver)?);
        }
        Ok(items)
    }

    /// Whether no graph of this index can hold the item.
    pub fn is_impossible(&self, tests: &Tests) -> bool {
        self.word_tests.iter().any(|&test| tests.words[test].share == 0.0)
            || self.label_tests.iter().flatten().any(|&test| tests.labels[test].labels.ids.is_empty())
    }

    fn order<'r>(clauses: &'r Clauses, bound: &[(&str, Slot)], resolver: &mut Resolver<'r>) -> Result<Self> {
        let (nodes, links) = (clauses.nodes(), clauses.links());
        if nodes.len() > MAX_NODES {
            return Err(Error::Limit { what: "nodes in one item of a request", limit: MAX_NODES as u64 });
        }
        let word_tests = nodes.iter().map(|node| resolver.word_test(&node.tests)).collect::<Result<_>>()?;
        let label_tests = links.iter().map(|link| match &link.relation {
            Relation::Edge(label) => resolver.label_test(label).map(Some),
            _ => Ok(None),
        });
        let label_tests = label_tests.collect::<Result<_>>()?;
        let mut item =
            Self { steps: Vec::new(), origins: Vec::new(), slots: Vec::new(), word_tests, label_tests };
        let tests = &resolver.tests;

        let slot_of = |name: &str| bound.iter().find(|(known, _)| *known == name).map(|&(_, slot)| slot);
        let mut slots: Vec<_> = nodes.iter().map(|node| slot_of(&node.name)).collect();
        for (node, (&slot, &test)) in slots.iter().zip(&item.word_tests).enumerate() {
            if let Some(slot) = slot.filter(|_| !tests.words[test].is_trivial()) {
                item.steps.push(Step::Check(Check::Word { slot, test }));
                item.origins.push(Origin { node: Some(node), link: None });
            }
        }
        let mut pending: Vec<usize> = (0..links.len()).collect();
        for slot in bound.len() as Slot.. {
            pending.retain(|&link| {
                let (Some(from), Some(to)) = (slots[links[link].from], slots[links[link].to]) else {
                    return true;
                };
                item.steps.push(Step::Check(match (&links[link].relation, item.label_tests[link]) {
                    (_, Some(label)) => Check::Edge { head: from, dependent: to, label },
                    (Relation::Path, _) => Check::Path(from, to),
                    (Relation::Adjacent, _) => Check::Adjacent(from, to),
                    _ => Check::Before(from, to),
                }));
                item.origins.push(Origin { node: None, link: Some(link) });
                false
            });
            let cheapest = |a: &Move, b: &Move| a.cost.total_cmp(&b.cost);
            let next = item.walks(clauses, &slots, tests).min_by(cheapest);
            let Some(next) = next.or_else(|| item.starts(clauses, &slots, tests).min_by(cheapest)) else {
                break;
            };
            item.steps.push(Step::Bind {
                walk: next.walk,
                label: next.label,
                test: item.word_tests[next.node],
            });
            item.origins.push(Origin { node: Some(next.node), link: next.link });
            slots[next.node] = Some(slot);
            pending.retain(|&link| Some(link) != next.link || next.walk == Walk::Labelled);
        }
        item.slots = slots.into_iter().flatten().collect();
        Ok(item)
    }

    /// The moves along a link from a bound node to a free one.
    fn walks(&self, clauses: &Clauses, slots: &[Option<Slot>], tests: &Tests) -> impl Iterator<Item = Move> {
        clauses.links().iter().zip(&self.label_tests).enumerate().filter_map(move |(at, (link, &label))| {
            let rate = label.map_or(1.0, |label| tests.labels[label].rate.min(1.0));
            let (node, walk, candidates) = match (&link.relation, slots[link.from], slots[link.to]) {
                (Relation::Edge(_), Some(from), None) => (link.to, Walk::Dependents(from), rate),
                // A word has one head as a rule, which takes no search to find.
                (Relation::Edge(_), None, Some(to)) => (link.from, Walk::Heads(to), rate / 4.0),
                (Relation::Path, Some(from), None) => (link.to, Walk::Descendants(from), 5.0),
                (Relation::Path, None, Some(to)) => (link.from, Walk::Ancestors(to), 3.0),
                (Relation::Adjacent, Some(from), None) => (link.to, Walk::Next(from), 1.0),
                (Relation::Adjacent, None, Some(to)) => (link.from, Walk::Previous(to), 1.0),
                _ => return None,
            };
            let cost = candidates * tests.words[self.word_tests[node]].share;
            Some(Move { cost, node, walk, label, link: Some(at) })
        })
    }

    /// The moves that look for a free node in the whole graph, by its incoming label if it has one.
    fn starts(&self, clauses: &Clauses, slots: &[Option<Slot>], tests: &Tests) -> impl Iterator<Item = Move> {
        let anywhere = (0..slots.len()).map(|node| (node, Walk::Anywhere, None, None));
        let labelled = clauses.links().iter().zip(&self.label_tests).enumerate();
        let labelled = labelled
            .filter_map(|(at, (link, &label))| Some((link.to, Walk::Labelled, Some(label?), Some(at))));
        anywhere.chain(labelled).filter(|(node, ..)| slots[*node].is_none()).map(
            |(node, walk, label, link)| {
                let candidates = label.map_or(TYPICAL_WORDS, |label| tests.labels[label].rate);
                Move { cost: candidates * tests.words[self.word_tests[node]].share, node, walk, label, link }
            },
        )
    }

    /// Each step in words.
    pub fn describe(&self, clauses: &Clauses) -> impl Iterator<Item = String> {
        self.steps.iter().zip(&self.origins).map(|(step, origin)| {
            let node = origin.node.map(|node| clauses.nodes()[node].to_string()).unwrap_or_default();
            let link =
                origin.link.map(|link| clauses.show(&clauses.links()[link]).to_string()).unwrap_or_default();
            match step {
                Step::Bind { walk: Walk::Anywhere, .. } => format!("bind {node} among all words"),
                Step::Bind { walk: Walk::Labelled, .. } => {
                    format!("bind {node} among the words labelled as in {link}")
                }
                Step::Bind { .. } => format!("bind {node} along {link}"),
                Step::Check(_) => format!("check {node}{link}"),
            }
        })
    }
}
