//! A clause as an eventuality: which of the sentence's words it takes, and under which labels.

use std::collections::VecDeque;

use super::clause::preposition::preposition;
use super::clause::scope::{is_excluded, is_negated, is_negator};
use super::clause::tree::Node;
use super::clause::{Clause, Clauses, Source, is_finite};
use super::pattern::Skeleton;
use crate::Result;
use crate::graph::{Dep, Edge, Graph, LabelId, Lexicon, Token, Upos};

/// An eventuality of this length takes no further phrase. Those nearest its predicate come first.
const FULL: usize = 32;
/// Nor does it take the rest of a phrase beyond this length.
const MAX_WORDS: usize = 64;

/// A word of the sentence, chosen for the eventuality.
#[derive(Clone, Copy)]
struct Word {
    at: u16,
    /// Its head, as a place in the list of words.
    head: Option<u16>,
    label: LabelId,
    /// Whether it is a noun of another clause, so that only its own noun phrase comes along.
    borrowed: bool,
}

/// Builds one eventuality at a time, in buffers that it reuses.
#[derive(Default)]
pub(super) struct Builder {
    words: Vec<Word>,
    /// Further edges, between places in `words`.
    edges: Vec<Edge>,
    /// Phrases that are taken while there is room: each one's position, and the place of its head.
    phrases: VecDeque<(u16, u16)>,
    /// For each position in the sentence, its place in `words`.
    places: Vec<Option<u16>>,
    /// The position and place of each word in sentence order, and the rank of each place in that order.
    order: Vec<(u16, u16)>,
    ranks: Vec<u16>,
    label: String,
}

/// A sentence, and the clause of it that is being built.
pub(super) struct Context<'a> {
    pub lexicon: &'a mut Lexicon,
    pub tokens: &'a [Token],
    pub clauses: &'a Clauses,
    pub clause: &'a Clause,
}

impl Context<'_> {
    fn graph(&self) -> Graph<'_> {
        Graph::new(self.lexicon, self.tokens)
    }
}

/// How firmly a dependent belongs with its head.
enum Bond {
    /// The head is wrong or incomplete without it.
    Close,
    /// It is a phrase that says more.
    Loose,
}

impl Builder {
    /// Appends the eventuality's records, and the positions in the sentence of its words.
    pub fn build(
        &mut self,
        context: &mut Context<'_>,
        skeleton: &Skeleton,
        records: &mut Vec<Token>,
        positions: &mut Vec<u16>,
    ) -> Result<()> {
        self.places.resize(context.tokens.len().max(self.places.len()), None);
        self.words.drain(..).for_each(|word| self.places[usize::from(word.at)] = None);
        self.edges.clear();
        self.phrases.clear();
        self.choose(context)?;

        self.order.clear();
        self.order.extend(self.words.iter().map(|word| word.at).zip(0..));
        self.order.sort_unstable_by_key(|&(at, _)| at);
        self.ranks.resize(self.words.len(), 0);
        for (rank, &(_, place)) in self.order.iter().enumerate() {
            self.ranks[usize::from(place)] = rank as u16;
        }
        let rank = |place: usize| usize::from(self.ranks[place]);
        let start = records.len();
        for (nth, &(at, place)) in self.order.iter().enumerate() {
            let Word { head, label, .. } = self.words[usize::from(place)];
            let token = context.tokens[usize::from(at)];
            let next_is_here = || self.order.get(nth + 1).is_some_and(|&(next, _)| next == at + 1);
            let head = head.map(|head| rank(head.into()));
            records.push(Token::new(token.lexeme, head, label).glued(token.is_glued() && next_is_here()));
            positions.push(at);
        }
        for place in skeleton.words().filter_map(|at| self.places[at]) {
            let token = &mut records[start + rank(place.into())];
            *token = token.skeleton(true);
        }
        for edge in &mut self.edges {
            (edge.head, edge.dependent) = (rank(edge.head), rank(edge.dependent));
        }
        head_names_last(context.lexicon, &mut records[start..], &mut self.edges);
        self.edges.sort_unstable_by_key(|edge| (edge.dependent, edge.head));
        records.extend(self.edges.iter().map(|edge| edge.to_record()));
        Ok(())
    }

    fn choose(&mut self, context: &mut Context<'_>) -> Result<()> {
        let (clause, tree) = (context.clause, &context.clauses.tree);
        self.push(clause.predicate, None, Dep::Root.id(), false);
        let is_antecedent = |at: usize| clause.antecedent.is_some_and(|found| found.noun == at);
        if let Some(subject) = clause.subject {
            let borrowed = clause.source == Source::Antecedent || is_antecedent(subject);
            let dep = if !borrowed && tree[subject].dep == Dep::Csubj { Dep::Csubj } else { Dep::Nsubj };
            let label = self.subtyped(context.lexicon, dep, if clause.passive { "pass" } else { "" })?;
            self.push(subject, Some(0), label, borrowed);
        }

        if let Some(place) = clause.antecedent.filter(|found| found.is_place) {
            self.push(place.noun, Some(0), Dep::Obl.id(), true);
        }
        for node in clause.lender.iter().flat_map(|&lender| tree.dependents(&tree[lender])).take(MAX_WORDS) {
            if is_lent(context, node) {
                self.push(node.at(), Some(0), node.label, false);
            }
        }
        let mut visited = 0;
        loop {
            while visited < self.words.len() {
                self.visit(context, visited)?;
                visited += 1;
            }
            match self.phrases.pop_front() {
                Some((at, head)) if self.words.len() < FULL => self.take(context, &tree[at.into()], head)?,
                _ => return Ok(()),
            }
        }
    }

    /// Adds a word unless it is there already, and gives its place.
    fn push(&mut self, at: usize, head: Option<u16>, label: LabelId, borrowed: bool) -> Option<u16> {
        if self.places[at].is_some() || self.words.len() == MAX_WORDS {
            return None;
        }
        self.places[at] = Some(self.words.len() as u16);
        self.words.push(Word { at: at as u16, head, label, borrowed });
        self.places[at]
    }

    /// Takes a chosen word's close dependents, and queues the others.
    fn visit(&mut self, context: &mut Context<'_>, place: usize) -> Result<()> {
        let (word, tree) = (self.words[place], &context.clauses.tree);
        // An object may lie outside the verb's subtree: an antecedent, or one shared with a conjunct.
        let object =
            context.clauses.at(word.at.into()).filter(|_| !word.borrowed).and_then(|clause| clause.object);
        if let Some(object) = object {
            let borrowed = context.clause.antecedent.is_some_and(|found| found.noun == object);
            self.push(object, Some(place as u16), Dep::Obj.id(), borrowed);
        }
        for node in tree.dependents(&tree[word.at.into()]).take(2 * MAX_WORDS) {
            match bond(context, word, node) {
                Some(Bond::Close) => self.take(context, node, place as u16)?,
                Some(Bond::Loose) => self.phrases.push_back((node.at() as u16, place as u16)),
                None => {}
            }
        }
        Ok(())
    }

    fn take(&mut self, context: &mut Context<'_>, node: &Node, head: u16) -> Result<()> {
        let tree = &context.clauses.tree;
        let referent = context.clause.referent(node.at());
        let label = self.label(context, node, node)?;
        let Some(place) = self.push(referent, Some(head), label, referent != node.at()) else {
            return Ok(());
        };
        if referent != node.at() {
            for case in tree.all(node, Dep::Case) {
                self.push(case.at(), Some(place), case.label, false);
            }
        }
        if node.dep != Dep::Conj {
            return Ok(());
        }
        // A conjunct is to the rest of the clause what the first conjunct is.
        let first = self.words[usize::from(head)];
        let place = usize::from(place);
        if let Some(above) = first.head {
            let first_node = &tree[first.at.into()];
            let is_marked = node.has(Dep::Case) && matches!(first_node.dep, Dep::Obl | Dep::Nmod);
            let label = if is_marked { self.label(context, first_node, node)? } else { first.label };
            self.edges.push(Edge { head: above.into(), dependent: place, label });
        } else if context.clause.copula.is_some() {
            let shared = [context.clause.subject, context.clause.copula].into_iter().flatten();
            for dependent in shared.filter_map(|at| self.places[at]).map(usize::from) {
                self.edges.push(Edge { head: place, dependent, label: self.words[dependent].label });
            }
        }
        Ok(())
    }

    /// The label of `node`, with the preposition of `marked` as its subtype.
    fn label(&mut self, context: &mut Context<'_>, node: &Node, marked: &Node) -> Result<LabelId> {
        let (graph, clauses) = (Graph::new(context.lexicon, context.tokens), context.clauses);
        let head = node.head().map(|head| &clauses.tree[head]);
        let (dep, subtype) = match node.dep {
            Dep::Iobj if head.is_some_and(|head| !head.has(Dep::Obj)) => return Ok(Dep::Obj.id()),
            Dep::Conj | Dep::Flat => return Ok(node.dep.id()),
            Dep::Advcl | Dep::Acl => (node.dep, preposition(graph, &clauses.tree, marked).unwrap_or("")),
            Dep::Obl | Dep::Nmod => {
                let is_agent = head.and_then(|head| clauses.at(head.at())?.agent) == Some(node.at());
                let dep = if head.is_some_and(Node::is_verb) { Dep::Obl } else { node.dep };
                match graph.lexicon.labels.subtype(node.label) {
                    "poss" => return Ok(node.label),
                    "desc" => return Ok(Dep::Compound.id()),
                    _ if is_agent => (dep, "agent"),
                    // Treebanks and parsers name bare noun phrases in three ways.
                    _ if !marked.has(Dep::Case) && marked.upos != Upos::Adp => {
                        (dep, preposition(graph, &clauses.tree, marked).unwrap_or("unmarked"))
                    }
                    _ => (dep, preposition(graph, &clauses.tree, marked).unwrap_or("")),
                }
            }
            _ => return Ok(node.label),
        };
        spell(&mut self.label, dep, subtype);
        context.lexicon.labels.intern(&self.label)
    }

    fn subtyped(&mut self, lexicon: &mut Lexicon, dep: Dep, subtype: &str) -> Result<LabelId> {
        if subtype.is_empty() {
            return Ok(dep.id());
        }
        spell(&mut self.label, dep, subtype);
        lexicon.labels.intern(&self.label)
    }
}

fn spell(label: &mut String, dep: Dep, subtype: &str) {
    label.clear();
    label.extend([dep.name(), if subtype.is_empty() { "" } else { ":" }, subtype]);
}

/// Whether a dependent of a chosen word belongs in the eventuality, and how firmly.
fn bond(context: &Context<'_>, head: Word, node: &Node) -> Option<Bond> {
    use Bond::{Close, Loose};
    let (clauses, tree) = (context.clauses, &context.clauses.tree);
    let is_root = head.head.is_none();
    let inner = || clauses.at(node.at());
    // A part of this clause must not deny what the eventuality would be taken to say.
    let is_affirmed = |inner: &Clause| inner.scope.is_asserted() || !context.clause.scope.is_asserted();
    match node.dep {
        Dep::Det | Dep::Compound | Dep::Flat | Dep::Fixed | Dep::Goeswith | Dep::Nummod | Dep::Clf => {
            Some(Close)
        }
        Dep::Amod => Some(Close),
        Dep::Nmod if node.at() < head.at.into() && !node.has(Dep::Case) => Some(Close),
        Dep::Nmod if head.borrowed => Some(Loose),
        _ if head.borrowed => None,
        Dep::Case | Dep::Aux | Dep::Expl | Dep::Obj | Dep::Iobj | Dep::Xcomp => Some(Close),
        // In "the fact is that dogs bark", "is" comes before the subject and is no part of the clause.
        Dep::Cop if is_root && context.clause.copula != Some(node.at()) => {
            (context.clause.subject < Some(node.at())).then_some(Close)
        }
        Dep::Nsubj => (!is_root).then_some(Close),
        Dep::Mark if is_root => {
            let follows_copula = context.clause.copula.is_some_and(|copula| copula < node.at());
            (follows_copula || context.graph().word(node.at()) == "to").then_some(Close)
        }
        Dep::Cop | Dep::Mark => Some(Close),
        Dep::Advmod => (!is_root || !is_in_subordinator(context, node)).then_some(Close),
        Dep::Cc => {
            let joins = head.label == Dep::Conj.id() || is_negator(context.graph(), node);
            joins.then_some(Close)
        }
        Dep::Obl | Dep::Nmod => {
            let is_connective = context.clause.adverbial.is_some_and(|(_, at)| at == node.at());
            (!is_connective).then_some(Loose)
        }
        Dep::Appos => node.upos.is_noun().then_some(Loose),
        Dep::Conj => match inner() {
            Some(inner) => (!inner.stands_alone() && is_affirmed(inner)).then_some(Loose),
            None => {
                let first_is_negated = || is_negated(context.graph(), tree, &tree[head.at.into()]);
                let fits = !is_root || context.clause.copula.is_some();
                (fits && (!is_excluded(context.graph(), tree, node) || first_is_negated())).then_some(Loose)
            }
        },
        Dep::Advcl => inner().filter(|inner| !inner.stands_alone() && is_affirmed(inner)).map(|_| Loose),
        Dep::Acl => {
            let is_relative = context.lexicon.labels.subtype(node.label) == "relcl";
            (!is_relative && !node.has_subject() && inner().is_none_or(is_affirmed)).then_some(Loose)
        }
        _ => None,
    }
}

/// Whether a dependent of an earlier conjunct is an auxiliary or a negator of this clause too.
fn is_lent(context: &Context<'_>, node: &Node) -> bool {
    let (graph, clause) = (context.graph(), context.clause);
    match node.dep {
        Dep::Aux if is_finite(graph, clause.predicate) => false,
        Dep::Aux => clause.passive || graph.lexicon.labels.subtype(node.label) != "pass",
        Dep::Advmod => clause.borrows_negation() && is_negator(graph, node),
        _ => false,
    }
}

/// Whether an adverb is a word of a longer subordinator: "even if", "as soon as". An adverb that is a
/// connective by itself stays in its eventuality, as it does in ASER.
fn is_in_subordinator(context: &Context<'_>, adverb: &Node) -> bool {
    let phrase = context.clause.subordinator.map_or("", |found| found.phrase);
    phrase.contains(' ') && phrase.split(' ').any(|word| word == context.graph().word(adverb.at()))
}

/// Rewrites flat names as compounds headed by their last word, as ASER has them. Treebanks and
/// parsers disagree on which names are flat, and equal clauses would not merge.
fn head_names_last(lexicon: &Lexicon, tokens: &mut [Token], edges: &mut [Edge]) {
    for last in (0..tokens.len()).rev() {
        let is_name =
            tokens[last].label == Dep::Flat.id() && lexicon.upos(tokens[last].lexeme) == Upos::Propn;
        let Some(first) = tokens[last].head().filter(|&first| is_name && first < last) else { continue };
        let name = tokens[first];
        for token in tokens.iter_mut().filter(|token| token.head() == Some(first)) {
            let is_part = token.label == Dep::Flat.id() && lexicon.upos(token.lexeme) == Upos::Propn;
            *token = token.attached(Some(last), if is_part { Dep::Compound.id() } else { token.label });
        }
        tokens[last] = tokens[last].attached(name.head(), name.label).skeleton(name.is_skeleton());
        tokens[first] = name.attached(Some(last), Dep::Compound.id()).skeleton(false);
        let ends = edges.iter_mut().flat_map(|edge| [&mut edge.head, &mut edge.dependent]);
        ends.filter(|end| **end == first).for_each(|end| *end = last);
    }
}
