//! The triples of a graph as the tables hold them: whole terms, and verbs with their particles and
//! prepositions. The build counts them, and a search for evidence finds them again.

use std::ops::Range;

use index_format::domains::TermId;

use super::clarity::Clarity;
use super::spans::Spans;
use crate::extract::{Clauses, Triple};
use crate::graph::{Graph, fold};

/// A term in a graph.
#[derive(Clone)]
pub(crate) struct Mention {
    pub term: TermId,
    pub head: usize,
    pub span: Range<usize>,
}

/// An asserted triple.
pub(crate) struct Statement<'a> {
    pub triple: Triple<'a>,
    pub subject: Option<Mention>,
    pub verb: &'a str,
    pub object: Option<Mention>,
    /// From 0 to 1: see [`Clarity`]. 0 without a subject or an object.
    pub clarity: f32,
}

/// Reads one graph at a time, in buffers that it reuses.
#[derive(Default)]
pub(crate) struct Statements {
    clauses: Clauses,
    spans: Spans,
    clarity: Clarity,
    verb: String,
}

impl Statements {
    /// Shows `visit` each statement of a graph. `term` gives the run and the id of the term at a head.
    pub fn each(
        &mut self,
        graph: Graph<'_>,
        mut term: impl FnMut(&mut Spans, usize) -> (Range<usize>, TermId),
        mut visit: impl FnMut(Statement<'_>),
    ) {
        let Self { clauses, spans, clarity, verb } = self;
        clauses.analyse(graph);
        spans.load(graph);
        clarity.load(graph);
        clauses.triples(graph).for_each(|triple| {
            let [subject, object] = [triple.subject, triple.object].map(|head| {
                let (span, term) = term(spans, head?);
                Some(Mention { term, head: head?, span })
            });
            verb.clear();
            if triple.passive {
                let form = graph.lexeme(triple.verb).form;
                let auxiliary = clarity.passive_auxiliary(triple.verb).map_or("be", |at| graph.word(at));
                verb.extend([
                    auxiliary,
                    " ",
                    &fold(if form.is_empty() { graph.word(triple.verb) } else { form }),
                ]);
            } else {
                verb.push_str(graph.word(triple.verb));
            }
            let preposition = triple.preposition.into_iter().flat_map(|words| words.split('_'));
            triple
                .particle
                .map(|at| graph.word(at))
                .into_iter()
                .chain(preposition)
                .for_each(|word| verb.extend([" ", word]));
            let clarity = subject
                .as_ref()
                .zip(object.as_ref())
                .map_or(0.0, |(subject, object)| clarity.of(graph, &triple, subject, object));
            visit(Statement { triple, subject, verb, object, clarity });
        });
    }
}
