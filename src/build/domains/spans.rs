//! The runs of words around a noun that could be a multiword term.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::graph::{Dep, Graph, Upos, fold};

/// The most tokens in a multiword term, hyphens and `of the` included.
pub(crate) const LONGEST: usize = 5;

/// Whether an adjective only counts or points, so that it neither names a kind nor narrows a claim.
pub(super) fn is_quantifier(word: &str) -> bool {
    matches!(
        word,
        "other"
            | "many"
            | "much"
            | "more"
            | "most"
            | "few"
            | "several"
            | "such"
            | "same"
            | "own"
            | "only"
            | "various"
            | "certain"
            | "numerous"
            | "different"
            | "particular"
            | "latter"
            | "former"
            | "similar"
            | "typical"
    )
}

/// Finds the candidate terms of one graph at a time.
#[derive(Default)]
pub(crate) struct Spans {
    /// By position: the number of its dependents.
    dependents: Vec<u16>,
    text: String,
}

impl Spans {
    /// Turns to another graph.
    pub fn load(&mut self, graph: Graph<'_>) {
        self.dependents.clear();
        self.dependents.resize(graph.tokens().len(), 0);
        graph.tokens().iter().filter_map(|token| token.head()).for_each(|head| self.dependents[head] += 1);
    }

    /// The runs that are a noun with whole modifiers of it: adjectives and nouns before it, and after
    /// it the rest of a name or a phrase with `of`. Longest first.
    #[inline]
    pub fn around(&self, graph: Graph<'_>, head: usize) -> SmallVec<[Range<usize>; 4]> {
        let mut spans = SmallVec::new();
        if self.dependents[head] == 0 || !graph.upos(head).is_noun() {
            return spans;
        }
        let (starts, ends) = (self.starts(graph, head), self.ends(graph, head));
        for &end in &ends {
            spans.extend(
                starts.iter().map(|&start| start..end).filter(|span| (2..=LONGEST).contains(&span.len())),
            );
        }
        spans.sort_by_key(|span| std::cmp::Reverse(span.len()));
        spans
    }

    /// Whether a run beside `head` is made of whole subtrees of its dependents.
    fn is_closed(&self, graph: Graph<'_>, head: usize, run: Range<usize>) -> bool {
        let mut unmatched = 0;
        for at in run.clone() {
            match graph.tokens()[at].head() {
                Some(governor) if governor == head => {}
                Some(governor) if run.contains(&governor) => unmatched -= 1,
                _ => return false,
            }
            unmatched += i32::from(self.dependents[at]);
        }
        unmatched == 0
    }

    fn starts(&self, graph: Graph<'_>, head: usize) -> SmallVec<[usize; LONGEST]> {
        let mut starts = smallvec![head];
        for at in (head.saturating_sub(LONGEST - 1)..head).rev() {
            match graph.dep(at) {
                Dep::Amod if is_quantifier(graph.word(at)) => break,
                Dep::Amod | Dep::Compound | Dep::Flat
                    if !matches!(graph.upos(at), Upos::Num | Upos::Sym | Upos::Punct | Upos::Cconj) =>
                {
                    if self.is_closed(graph, head, at..head)
                        && !is_hyphen(graph, at)
                        && !(at > 0 && is_hyphen(graph, at - 1))
                    {
                        starts.push(at);
                    }
                }
                _ if is_hyphen(graph, at) => {}
                _ => break,
            }
        }
        starts
    }

    fn ends(&self, graph: Graph<'_>, head: usize) -> SmallVec<[usize; LONGEST]> {
        let mut ends = smallvec![head + 1];
        for at in head + 1..graph.tokens().len().min(head + LONGEST) {
            let (is_first, is_own) = (ends.last() == Some(&at), graph.tokens()[at].head() == Some(head));
            let can_end = match graph.dep(at) {
                Dep::Flat => true,
                Dep::Nummod if is_own && graph.upos(head) == Upos::Propn => true,
                Dep::Nmod if is_own && !is_first && graph.upos(at).is_noun() => true,
                Dep::Case if is_first && graph.word(at) == "of" => false,
                Dep::Det if !is_first && graph.word(at) == "the" => false,
                Dep::Amod | Dep::Compound if !is_first && !is_own => false,
                _ => break,
            };
            if can_end && self.is_closed(graph, head, head + 1..at + 1) {
                ends.push(at + 1);
            }
        }
        ends
    }

    /// A run as a term: the head's lemma, and the other words as they are written, in lower case.
    pub fn text(&mut self, graph: Graph<'_>, head: usize, span: Range<usize>) -> &str {
        self.text.clear();
        let mut joined = true;
        for at in span {
            let is_hyphen = is_hyphen(graph, at);
            if !std::mem::replace(&mut joined, is_hyphen) && !is_hyphen {
                self.text.push(' ');
            }
            let (form, start) = (graph.lexeme(at).form, self.text.len());
            if at == head || form.is_empty() {
                self.text.push_str(graph.word(at));
            } else if form.is_ascii() {
                self.text.push_str(form);
                self.text[start..].make_ascii_lowercase();
            } else {
                self.text.push_str(&fold(form));
            }
        }
        &self.text
    }

    /// The longest run around `head` that `find` knows as a term, and what it found.
    #[inline]
    pub fn longest<T>(
        &mut self,
        graph: Graph<'_>,
        head: usize,
        mut find: impl FnMut(&str) -> Option<T>,
    ) -> Option<(Range<usize>, T)> {
        self.around(graph, head)
            .into_iter()
            .find_map(|span| Some((span.clone(), find(self.text(graph, head, span))?)))
    }
}

fn is_hyphen(graph: Graph<'_>, at: usize) -> bool {
    graph.tokens()[at].is_glued() && graph.word(at) == "-"
}
