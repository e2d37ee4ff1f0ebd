//! The meaning of a request, written down with no thought of speed: try every assignment of words.

use aserdex::Index;
use aserdex::graph::{Structure, Upos};
use aserdex::query::search::{Clauses, Condition, Label, Relation, Request, Test, Value};
use itertools::Itertools;

/// A graph as text.
pub struct Plain {
    /// The features of each word.
    words: Vec<Vec<(String, String)>>,
    edges: Vec<(usize, String, usize)>,
    /// Whether a path leads from one word to another.
    paths: Vec<Vec<bool>>,
}

impl Plain {
    pub fn new(index: &Index, graph: Structure<'_>) -> Self {
        let features = |token: &aserdex::graph::Token| {
            let word = index.lexeme(token.lexeme).unwrap();
            let upos = if word.upos == Upos::Missing { "" } else { word.upos.name() };
            [("form", word.form), ("lemma", word.lemma), ("upos", upos), ("xpos", word.xpos)]
                .into_iter()
                .chain(word.feats.split('|').filter_map(|pair| pair.split_once('=')))
                .filter(|(_, value)| !value.is_empty())
                .map(|(name, value)| (name.replace('[', "__").replace(']', ""), value.to_owned()))
                .collect()
        };
        let labels = index.labels().unwrap();
        let edges: Vec<_> = graph
            .edges()
            .map(|edge| (edge.head, labels.text(edge.label).to_owned(), edge.dependent))
            .collect();
        let size = graph.tokens().len();
        let mut paths = vec![vec![false; size]; size];
        edges.iter().for_each(|&(head, _, dependent)| paths[head][dependent] = true);
        for (via, from, to) in itertools::iproduct!(0..size, 0..size, 0..size) {
            paths[from][to] |= paths[from][via] && paths[via][to];
        }
        Self { words: graph.tokens().iter().map(features).collect(), edges, paths }
    }

    /// Every match, in ascending order.
    pub fn matches(&self, request: &Request) -> Vec<Vec<u16>> {
        let matches = self.extensions(&request.pattern, &[]).into_iter().filter(|found| {
            request
                .filters
                .iter()
                .all(|filter| self.extensions(&filter.clauses, found).is_empty() != filter.wanted)
        });
        matches.map(|found| found.iter().map(|&(_, at)| at as u16).collect()).collect()
    }

    fn extensions<'r>(&self, clauses: &'r Clauses, bound: &[(&'r str, usize)]) -> Vec<Vec<(&'r str, usize)>> {
        let names = clauses.nodes().iter().map(|node| node.name.as_str());
        let new: Vec<_> = names.filter(|name| bound.iter().all(|(known, _)| known != name)).collect();
        let free = (0..self.words.len()).filter(|at| bound.iter().all(|(_, taken)| taken != at));
        free.permutations(new.len())
            .map(|words| bound.iter().copied().chain(new.iter().copied().zip(words)).collect_vec())
            .filter(|found| {
                let at = |node: usize| {
                    found.iter().find(|(name, _)| *name == clauses.nodes()[node].name).unwrap().1
                };
                clauses.links().iter().all(|link| self.related(at(link.from), &link.relation, at(link.to)))
                    && clauses.nodes().iter().zip(0..).all(|(node, number)| {
                        let value = |test: &Test| {
                            self.words[at(number)].iter().find(|(name, _)| *name == test.feature)
                        };
                        node.tests
                            .iter()
                            .all(|test| passes(test, value(test).map(|(_, value)| value.as_str())))
                    })
            })
            .collect()
    }

    fn related(&self, from: usize, relation: &Relation, to: usize) -> bool {
        match relation {
            Relation::Edge(label) => {
                self.edges.iter().any(|edge| (edge.0, edge.2) == (from, to) && fits(label, &edge.1))
            }
            Relation::Path => self.paths[from][to],
            Relation::Adjacent => from + 1 == to,
            Relation::Before => from < to,
        }
    }
}

fn fits(label: &Label, text: &str) -> bool {
    match label {
        Label::Any => true,
        Label::OneOf(values) => listed(values, text, false),
        Label::NoneOf(values) => !listed(values, text, false),
        Label::Parts(tests) => {
            tests.iter().all(|test| passes(test, text.splitn(2, ':').nth(usize::from(test.feature == "2"))))
        }
    }
}

fn passes(test: &Test, value: Option<&str>) -> bool {
    match (&test.condition, value) {
        (Condition::OneOf(values), Some(value)) => listed(values, value, test.feature == "lemma"),
        (Condition::NoneOf(values), Some(value)) => !listed(values, value, test.feature == "lemma"),
        (Condition::Present, Some(_)) | (Condition::Absent, None) => true,
        _ => false,
    }
}

fn listed(values: &[Value], text: &str, any_case: bool) -> bool {
    thread_local!(static COMPILED: std::cell::RefCell<foldhash::HashMap<String, regex::Regex>> = Default::default());
    values.iter().any(|value| match value {
        Value::Text(value) if any_case => value.to_lowercase() == text.to_lowercase(),
        Value::Text(value) => value == text,
        Value::Regex(expression) => COMPILED.with_borrow_mut(|compiled| {
            let whole = format!("{}^(?:{})$", if any_case { "(?i)" } else { "" }, expression.source());
            compiled.entry(whole).or_insert_with_key(|whole| regex::Regex::new(whole).unwrap()).is_match(text)
        }),
    })
}
