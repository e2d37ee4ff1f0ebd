//! A graph stores heads. This finds dependents, descendants and ancestors, in linear time.

use std::ops::Range;

use crate::graph::{Structure, Token};

const NONE: u16 = u16::MAX;

/// Working memory for one graph at a time.
#[derive(Default)]
pub(super) struct Neighbours {
    /// The first dependent of each word. Empty until a walk needs it, which most graphs never see.
    first: Vec<u16>,
    /// The next word with the same first head.
    sibling: Vec<u16>,
    /// All false between calls.
    seen: Vec<bool>,
    /// A stack of sets of positions: each caller truncates what it had pushed.
    pub reached: Vec<u16>,
}

impl Neighbours {
    /// Makes ready for another graph.
    #[inline]
    pub fn forget(&mut self) {
        self.first.clear();
        self.reached.clear();
    }

    /// The leftmost word whose first head is at `head`.
    #[inline]
    pub fn first_dependent(&mut self, tokens: &[Token], head: usize) -> Option<usize> {
        if self.first.is_empty() {
            self.link(tokens);
        }
        Some(self.first[head]).filter(|&at| at != NONE).map(usize::from)
    }

    /// The dependent that follows one that [`first_dependent`](Self::first_dependent) led to.
    #[inline]
    pub fn next_sibling(&self, at: usize) -> Option<usize> {
        Some(self.sibling[at]).filter(|&at| at != NONE).map(usize::from)
    }

    fn link(&mut self, tokens: &[Token]) {
        // Words without a head hang from one more entry, which saves a branch.
        self.first.resize(tokens.len() + 1, NONE);
        if self.sibling.len() < tokens.len() {
            self.sibling.resize(tokens.len(), NONE);
        }
        for (at, (token, sibling)) in tokens.iter().zip(&mut self.sibling).enumerate().rev() {
            *sibling = std::mem::replace(&mut self.first[token.head().unwrap_or(tokens.len())], at as u16);
        }
    }

    /// Pushes the words that a path leads to from `from`. Gives their place, and the steps taken.
    pub fn push_descendants(&mut self, graph: Structure<'_>, from: usize) -> (Range<usize>, usize) {
        self.push_closure(graph, from, |this, at| {
            let mut next = this.first_dependent(graph.tokens(), at);
            while let Some(dependent) = next {
                this.reach(dependent);
                next = this.next_sibling(dependent);
            }
            graph.extra_edges().filter(|edge| edge.head == at).for_each(|edge| this.reach(edge.dependent));
        })
    }

    /// Pushes the words from which a path leads to `from`. Gives their place, and the steps taken.
    pub fn push_ancestors(&mut self, graph: Structure<'_>, from: usize) -> (Range<usize>, usize) {
        self.push_closure(graph, from, |this, at| {
            if let Some(head) = graph.tokens()[at].head() {
                this.reach(head);
            }
            graph.extra_edges().filter(|edge| edge.dependent == at).for_each(|edge| this.reach(edge.head));
        })
    }

    /// Breadth first, with `reached` as the queue. An imported graph may have cycles.
    fn push_closure(
        &mut self,
        graph: Structure<'_>,
        from: usize,
        expand: impl Fn(&mut Self, usize),
    ) -> (Range<usize>, usize) {
        if self.seen.len() < graph.tokens().len() {
            self.seen.resize(graph.tokens().len(), false);
        }
        let start = self.reached.len();
        expand(self, from);
        let mut end = start;
        while let Some(&at) = self.reached.get(end) {
            expand(self, at.into());
            end += 1;
        }
        self.reached[start..].iter().for_each(|&at| self.seen[usize::from(at)] = false);
        (start..end, (end - start + 1) * (graph.extra_edges().len() + 1))
    }

    #[inline]
    fn reach(&mut self, at: usize) {
        if !std::mem::replace(&mut self.seen[at], true) {
            self.reached.push(at as u16);
        }
    }
}
