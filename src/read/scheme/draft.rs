//! A sentence in mid-conversion, and the rewrites that spaCy's scheme and UD v1 both need.

use super::relation::{self, Own, Relation};
use crate::Result;
use crate::graph::{Dep, Lexeme, Lexicon, Token, Upos};

/// How far a punctuation mark looks up the tree for the phrase that it sets off.
const CLIMB: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Node {
    head: Option<u16>,
    pub relation: Relation,
    pub upos: Upos,
    /// The relations of its dependents, as of the last [`Draft::survey`].
    dependents: u64,
}

impl Node {
    pub fn head(self) -> Option<usize> {
        self.head.map(usize::from)
    }

    pub fn is(self, relation: impl Into<Relation>) -> bool {
        self.relation == relation.into()
    }

    pub fn has(self, relation: impl Into<Relation>) -> bool {
        self.dependents & relation.into().bit() != 0
    }

    pub fn has_subject(self) -> bool {
        self.has(Dep::Nsubj) || self.has(Own::NsubjPass) || self.has(Dep::Csubj)
    }

    pub fn is_verbal(self) -> bool {
        matches!(self.upos, Upos::Verb | Upos::Aux)
    }

    /// Whether its modifiers are `nmod` and `acl` rather than `obl` and `advcl`.
    pub fn is_nominal(self) -> bool {
        match self.upos {
            Upos::Verb | Upos::Aux | Upos::Adv => false,
            Upos::Adj => self.has(Dep::Det) || self.is(Dep::Nsubj) || self.is(Dep::Obj) || self.is(Own::Pobj),
            Upos::Missing => !(self.has_subject() || self.has(Dep::Obj) || self.has(Dep::Aux)),
            _ => true,
        }
    }
}

pub(super) struct Draft<'a> {
    pub lexicon: &'a mut Lexicon,
    pub tokens: &'a mut [Token],
    pub nodes: Vec<Node>,
}

impl<'a> Draft<'a> {
    pub fn new(lexicon: &'a mut Lexicon, tokens: &'a mut [Token]) -> Self {
        let node = |token: &Token| {
            let mut relation = relation::read(&lexicon.labels, token.label).0;
            if relation == Dep::Aux.into() && lexicon.word(token.lexeme) == "to" {
                relation = Own::To.into();
            }
            let head = token.head().map(|head| head as u16);
            Node { head, relation, upos: lexicon.upos(token.lexeme), dependents: 0 }
        };
        let nodes = tokens.iter().map(node).collect();
        let mut draft = Self { lexicon, tokens, nodes };
        draft.survey();
        draft
    }

    /// Writes the heads and UD v2 labels back to the sentence.
    pub fn finish(self) -> Result<()> {
        for (token, node) in self.tokens.iter_mut().zip(&self.nodes) {
            let label = match node.relation {
                Relation::Bare(dep) => dep.id(),
                Relation::Written(_) => token.label,
                Relation::Own(Own::Neg) if node.upos == Upos::Det => Dep::Det.id(),
                Relation::Own(own) => self.lexicon.labels.intern(own.label())?,
            };
            *token = token.attached(node.head(), label);
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The lower-cased lemma.
    pub fn word(&self, at: usize) -> &str {
        self.lexicon.word(self.tokens[at].lexeme)
    }

    pub fn lexeme(&self, at: usize) -> Lexeme<'_> {
        self.lexicon.lexeme(self.tokens[at].lexeme)
    }

    pub fn relabel(&mut self, at: usize, relation: impl Into<Relation>) {
        self.nodes[at].relation = relation.into();
    }

    /// The caller makes sure that `head` is not below `at`.
    pub fn attach(&mut self, at: usize, head: Option<usize>) {
        self.nodes[at].head = head.map(|head| head as u16);
    }

    /// Notes the relations of each word's dependents.
    pub fn survey(&mut self) {
        let nodes = self.nodes.as_mut_slice();
        nodes.iter_mut().for_each(|node| node.dependents = 0);
        for at in 0..nodes.len() {
            if let Some(head) = nodes[at].head() {
                nodes[head].dependents |= nodes[at].relation.bit();
            }
        }
    }

    /// Moves each conjunction from the conjunct before it to the one after it.
    pub fn attach_conjunctions(&mut self) {
        let mut next_conjunct: Vec<Option<u16>> = vec![None; self.len()];
        for (at, node) in self.nodes.iter_mut().enumerate().rev() {
            let Some(head) = node.head().filter(|&head| head < at) else { continue };
            match node.relation {
                Relation::Bare(Dep::Conj) | Relation::Written(Dep::Conj) => {
                    next_conjunct[head] = Some(at as u16);
                }
                Relation::Bare(Dep::Cc) => node.head = next_conjunct[head].or(node.head),
                _ => {}
            }
        }
    }

    /// Attaches each mark to the phrase that it sets off, and those at the end to the root.
    pub fn attach_punctuation(&mut self) {
        self.survey();
        let is_word = |node: &Node| !node.is(Dep::Punct);
        let mut left = None;
        let mut right = 0;
        let mut open = Vec::new();
        for at in 0..self.len() {
            if is_word(&self.nodes[at]) {
                left = Some(at);
                continue;
            }
            if right <= at {
                right = at + self.nodes[at..].iter().take_while(|node| !is_word(node)).count();
            }
            if self.nodes[at].head.is_none() || self.nodes[at].dependents != 0 {
                continue;
            }
            let (word, is_last) = (self.word(at), right == self.len());
            let is_quote = matches!(word, "\"" | "'");
            let closes = matches!(word, ")" | "]" | "}" | "”")
                || is_quote && open.last().is_some_and(|&opener| self.word(opener) == word);
            let opens = !closes && !is_last && (is_quote || matches!(word, "(" | "[" | "{" | "“"));
            let opener = if closes { open.pop() } else { None };
            let head = match (left, opener) {
                _ if opens => {
                    open.push(at);
                    self.top(right, |head| head > at)
                }
                (None, _) => continue,
                (Some(left), Some(opener)) if opener < left => {
                    let head = self.top(left, |head| opener < head && head < at);
                    self.attach(opener, Some(head));
                    head
                }
                (Some(left), _) if is_last => self.top(left, |_| true),
                (Some(left), _) if word == "-" && self.nodes[left].head() == Some(right) => left,
                (Some(left), _) => match self.top(right, |head| head > at) {
                    after if !closes && self.nodes[after].head().is_some_and(|head| head < at) => after,
                    _ => self.top(left, |head| head < at),
                },
            };
            self.attach(at, Some(head));
        }
    }

    /// The highest word above `at` that is reached through heads on the same side of a mark.
    fn top(&self, at: usize, same_side: impl Fn(usize) -> bool) -> usize {
        let above = |&at: &usize| self.nodes[at].head().filter(|&head| same_side(head));
        std::iter::successors(Some(at), above).take(CLIMB).last().unwrap_or(at)
    }
}
