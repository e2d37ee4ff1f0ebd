//! A graph's edges as lists of dependents, built once and walked many times.

use crate::graph::{Dep, Graph, LabelId, Upos};

const NONE: u32 = u32::MAX;

/// A word, with one edge from a head.
#[derive(Clone, Copy)]
pub(in crate::extract) struct Node {
    position: u16,
    head: Option<u16>,
    pub dep: Dep,
    pub upos: Upos,
    pub label: LabelId,
    first_dependent: u32,
    next_sibling: u32,
    /// A bit for the relation of each dependent.
    dependents: u64,
}

impl Node {
    #[inline]
    pub fn at(&self) -> usize {
        self.position.into()
    }

    #[inline]
    pub fn head(&self) -> Option<usize> {
        self.head.map(usize::from)
    }

    #[inline]
    pub fn has(&self, dep: Dep) -> bool {
        self.dependents & 1 << dep as u32 != 0
    }

    pub fn has_subject(&self) -> bool {
        self.has(Dep::Nsubj) || self.has(Dep::Csubj)
    }

    /// A verb by its tag or, in untagged text, by its dependents.
    pub fn is_verb(&self) -> bool {
        match self.upos {
            Upos::Verb | Upos::Aux => true,
            Upos::Missing => {
                !self.has(Dep::Cop) && (self.has_subject() || self.has(Dep::Obj) || self.has(Dep::Aux))
            }
            _ => false,
        }
    }

    /// Whether it can name a thing.
    pub fn is_nominal(&self) -> bool {
        matches!(self.upos, Upos::Noun | Upos::Propn | Upos::Pron | Upos::Num | Upos::Sym)
            || self.upos == Upos::Missing && self.has(Dep::Det)
    }
}

/// The words of one graph, indexed by position, and then its further edges.
#[derive(Default)]
pub(in crate::extract) struct Tree {
    nodes: Vec<Node>,
    /// The positions, each after its first head. Words on a cycle are missing.
    top_down: Vec<u16>,
}

impl Tree {
    pub fn load(&mut self, graph: Graph<'_>) {
        let node = |at: usize, head: Option<usize>, label: LabelId| Node {
            position: at as u16,
            head: head.map(|head| head as u16),
            dep: graph.lexicon.labels.dep(label),
            upos: graph.upos(at),
            label,
            first_dependent: NONE,
            next_sibling: NONE,
            dependents: 0,
        };
        let Self { nodes, top_down } = self;
        let words = graph.tokens().len();
        nodes.clear();
        nodes
            .extend(graph.tokens().iter().enumerate().map(|(at, token)| node(at, token.head(), token.label)));
        // A conjunct's further edge only repeats what `conj` says.
        let further = graph.structure.extra_edges().filter(|edge| graph.dep(edge.dependent) != Dep::Conj);
        nodes.extend(further.map(|edge| node(edge.dependent, Some(edge.head), edge.label)));

        top_down.clear();
        for at in (0..nodes.len()).rev() {
            if let Some(head) = nodes[at].head() {
                nodes[at].next_sibling = std::mem::replace(&mut nodes[head].first_dependent, at as u32);
                nodes[head].dependents |= 1 << nodes[at].dep as u32;
            } else {
                top_down.push(at as u16);
            }
        }
        top_down.reverse();
        for at in words..nodes.len() {
            let word = nodes[nodes[at].at()];
            (nodes[at].first_dependent, nodes[at].dependents) = (word.first_dependent, word.dependents);
        }
        let mut done = 0;
        while let Some(&head) = top_down.get(done) {
            let mut next = nodes[usize::from(head)].first_dependent as usize;
            while next < words {
                top_down.push(next as u16);
                next = nodes[next].next_sibling as usize;
            }
            done += 1;
        }
    }

    /// The words, each after its head, and the dependents of one head from left to right.
    pub fn top_down(&self) -> impl Iterator<Item = &Node> {
        self.top_down.iter().map(|&at| &self.nodes[usize::from(at)])
    }

    /// A word's dependents from left to right.
    #[inline]
    pub fn dependents(&self, head: &Node) -> impl Iterator<Item = &Node> + use<'_> {
        let first = self.nodes.get(head.first_dependent as usize);
        std::iter::successors(first, |node| self.nodes.get(node.next_sibling as usize))
    }

    /// A word's dependents in one relation.
    #[inline]
    pub fn all(&self, head: &Node, dep: Dep) -> impl Iterator<Item = &Node> + use<'_> {
        let first = self.nodes.get(if head.has(dep) { head.first_dependent } else { NONE } as usize);
        let next = |node: &&Node| self.nodes.get(node.next_sibling as usize);
        std::iter::successors(first, next).filter(move |node| node.dep == dep)
    }

    /// A word's leftmost dependent in one relation.
    #[inline]
    pub fn first(&self, head: &Node, dep: Dep) -> Option<&Node> {
        self.all(head, dep).next()
    }
}

impl std::ops::Index<usize> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, at: usize) -> &Node {
        &self.nodes[at]
    }
}
