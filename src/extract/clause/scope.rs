//! Whether a clause is asserted: negation, questions and conditions, and how far each reaches.

use super::connective::Force;
use super::tree::{Node, Tree};
use super::{Clause, Source};
use crate::graph::{Dep, Graph};

/// What keeps a clause from being asserted.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::extract) struct Scope {
    /// It is negated, or lies under a negation.
    pub denied: bool,
    /// Its subject is negated, and with it every verb that shares that subject.
    pub subject_denied: bool,
    /// It is asked or supposed, and so is every clause in it.
    pub supposed: bool,
}

impl Scope {
    pub fn is_asserted(self) -> bool {
        !(self.denied || self.supposed)
    }

    /// What holds for all of a graph: a final question mark, and words that ASER 1.0 leaves unattached.
    pub(super) fn of_graph(graph: Graph<'_>, tree: &Tree) -> Self {
        let mut marks = (0..graph.tokens().len()).rev().take_while(|&at| tree[at].dep == Dep::Punct);
        let mut scope = Self { supposed: marks.any(|at| asks(graph, at)), ..Self::default() };
        let headless = tree.top_down().take_while(|node| node.head().is_none());
        for node in headless.filter(|node| node.dep != Dep::Root) {
            scope.denied |= is_negator(graph, node);
            scope.supposed |= matches!(graph.word(node.at()), "if" | "whether" | "unless" | "?");
        }
        scope
    }

    /// The scope of a clause inside `parent`, or directly inside a graph whose scope is `outer`.
    pub(super) fn of_clause(
        graph: Graph<'_>,
        tree: &Tree,
        clause: &Clause,
        parent: Option<&Clause>,
        outer: Self,
    ) -> Self {
        let predicate = &tree[clause.predicate];
        let denies = |at: usize| is_negated(graph, tree, &tree[at]);
        let subject_denied = match (clause.source, parent) {
            (Source::Own | Source::Antecedent, _) => clause.subject.is_some_and(denies),
            (_, parent) => parent.is_some_and(|parent| parent.scope.subject_denied),
        };
        let marked = |force: Force| {
            [clause.subordinator, clause.coordinator].iter().flatten().any(|found| found.force == force)
        };
        let denied = outer.denied
            || subject_denied
            || marked(Force::Denied)
            || clause.object.is_some_and(denies)
            || denies(clause.predicate)
            || clause.antecedent.is_some_and(|antecedent| denies(antecedent.noun))
            || parent.is_some_and(|parent| parent.scope.denied && shares_negation(clause, predicate));
        let supposed = parent.map_or(outer, |parent| parent.scope).supposed
            || marked(Force::Supposed)
            || tree.all(predicate, Dep::Punct).any(|mark| asks(graph, mark.at()))
            || is_inverted(graph, tree, clause);
        Self { denied, subject_denied, supposed }
    }
}

fn asks(graph: Graph<'_>, mark: usize) -> bool {
    graph.word(mark).contains(['?', '？', '؟'])
}

/// Whether the negation of the clause above reaches this one.
fn shares_negation(clause: &Clause, predicate: &Node) -> bool {
    match predicate.dep {
        Dep::Xcomp | Dep::Ccomp | Dep::Csubj => true,
        Dep::Advcl => clause.source != Source::Own,
        Dep::Conj => clause.borrows_negation(),
        _ => false,
    }
}

/// Whether an auxiliary comes before the subject, as in "do dogs fly" or "had he known".
fn is_inverted(graph: Graph<'_>, tree: &Tree, clause: &Clause) -> bool {
    let predicate = &tree[clause.predicate];
    if tree.all(predicate, Dep::Expl).any(|there| there.at() == predicate.at() + 1 && there.at() == 1) {
        return graph.word(predicate.at()) == "be";
    }
    let Some(subject) = clause.subject.filter(|_| clause.source == Source::Own) else { return false };
    let mut before = tree.dependents(predicate).take_while(|node| node.at() < subject);
    // Other languages put the subject after the auxiliary in statements too, but not after these words.
    let is_question_word =
        |at: usize| matches!(graph.word(at), "what" | "which" | "who" | "where" | "when" | "why" | "how");
    let opener = before.find(|node| match node.dep {
        Dep::Punct | Dep::Cc | Dep::Discourse => false,
        _ => !is_question_word(node.at()),
    });
    opener.is_some_and(|node| matches!(node.dep, Dep::Aux | Dep::Cop))
        && (subject < clause.predicate || is_question_word(clause.predicate))
}

/// Whether a word negates its head.
pub(in crate::extract) fn is_negator(graph: Graph<'_>, node: &Node) -> bool {
    match graph.word(node.at()) {
        "not" | "n't" | "n’t" | "nt" => !is_not_only(graph, node.at()),
        "no" | "never" | "neither" | "nor" | "rarely" | "seldom" | "hardly" | "scarcely" | "nowhere"
        | "cannot" => true,
        "longer" => node.at() > 0 && graph.word(node.at() - 1) == "no",
        _ => is_negative(graph, node),
    }
}

/// Whether "not only" or its like begins here, which adds and does not deny.
pub(in crate::extract) fn is_not_only(graph: Graph<'_>, at: usize) -> bool {
    at + 1 < graph.tokens().len()
        && graph.word(at) == "not"
        && matches!(graph.word(at + 1), "only" | "merely" | "just")
}

/// By its features, which serve for every language.
fn is_negative(graph: Graph<'_>, node: &Node) -> bool {
    let feats = graph.lexeme(node.at()).feats;
    !feats.is_empty() && feats.contains("=Neg")
}

/// Whether a word is negative itself, or has a negator.
pub(in crate::extract) fn is_negated(graph: Graph<'_>, tree: &Tree, node: &Node) -> bool {
    let negates = |dependent: &Node| match dependent.dep {
        Dep::Advmod | Dep::Det | Dep::Cc => is_negator(graph, dependent),
        // Parsers hang "not" on an auxiliary now and then.
        Dep::Aux | Dep::Cop => {
            is_negator(graph, dependent) || tree.all(dependent, Dep::Advmod).any(|not| is_negator(graph, not))
        }
        _ => false,
    };
    matches!(graph.word(node.at()), "nobody" | "nothing" | "none" | "neither" | "noone" | "no-one")
        || is_negative(graph, node)
        || tree.dependents(node).take(super::MAX_CONJUNCTS).any(negates)
}

/// Whether a conjunct is set against the first: "meat but not fish", "tea rather than coffee".
pub(in crate::extract) fn is_excluded(graph: Graph<'_>, tree: &Tree, conjunct: &Node) -> bool {
    is_negated(graph, tree, conjunct)
        || tree.all(conjunct, Dep::Cc).any(|cc| matches!(graph.word(cc.at()), "rather" | "instead" | "than"))
}
