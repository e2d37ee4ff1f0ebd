//! Who does what to whom? The clauses of any UD v2 graph, with their arguments resolved.

mod analysis;
pub(super) mod connective;
pub(super) mod preposition;
pub(super) mod scope;
pub(super) mod tree;
mod triple;

use std::ops::Range;

use analysis::Analysis;
use connective::Connective;
use scope::Scope;
use tree::{Node, Tree};
pub use triple::Triple;

use crate::graph::{Dep, Graph, Sense};

/// The most words that fill one slot of a clause. Subjects times objects would have no other bound.
const MAX_CONJUNCTS: usize = 64;

/// Where a clause got its subject.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Source {
    /// It has none.
    #[default]
    Missing,
    /// A dependent of its predicate.
    Own,
    /// The noun that a relative clause or a participle modifies.
    Antecedent,
    /// The subject of a conjoined clause, or of the main clause that a connective ties it to.
    Shared,
    /// An argument of the verb that takes it as `xcomp`.
    Controlled,
}

/// The noun that a relative clause or a participle modifies.
#[derive(Clone, Copy)]
pub(super) struct Antecedent {
    pub noun: usize,
    /// The relative pronoun that stands for it in the clause.
    pub pronoun: Option<usize>,
    /// Whether it is the place that "where" points to.
    pub is_place: bool,
}

/// A word that fills a slot of a clause.
#[derive(Clone, Copy)]
struct Argument {
    at: u16,
    /// The word that carries the slot's preposition: itself, its first conjunct, or a relative pronoun.
    marked: u16,
}

/// A predicate and what belongs to it. Single positions are those of first conjuncts.
#[derive(Clone, Default)]
pub(super) struct Clause {
    pub predicate: usize,
    /// The clause that it lies in.
    pub parent: Option<usize>,
    /// The clause before it, among those conjoined or juxtaposed with its parent.
    pub previous: Option<usize>,
    /// The last clause so far that is conjoined or juxtaposed with this one.
    pub last_conjunct: Option<usize>,
    pub copula: Option<usize>,
    pub particle: Option<usize>,
    pub passive: bool,
    pub subject: Option<usize>,
    pub source: Source,
    pub object: Option<usize>,
    pub agent: Option<usize>,
    pub antecedent: Option<Antecedent>,
    /// The conjoined verb whose auxiliaries and negation it shares.
    pub lender: Option<usize>,
    pub subordinator: Option<&'static Connective>,
    pub coordinator: Option<&'static Connective>,
    /// A connective adverbial, and its position.
    pub adverbial: Option<(&'static Connective, usize)>,
    pub scope: Scope,
    subjects: Range<usize>,
    objects: Range<usize>,
    agents: Range<usize>,
    obliques: Range<usize>,
}

impl Clause {
    /// Whether it is a statement of its own, and not only a part of the clause above.
    pub fn stands_alone(&self) -> bool {
        matches!(self.source, Source::Own | Source::Antecedent | Source::Shared)
    }

    /// What ties it, as an `advcl`, to its main clause.
    pub fn subordinating(&self) -> Option<&'static Connective> {
        let ties =
            |found: &&Connective| matches!(found.sense, Some(Sense::Result | Sense::ChosenAlternative));
        self.subordinator.or(self.adverbial.map(|(found, _)| found).filter(ties))
    }

    /// Whether it is a conjunct that a negation of its lender reaches, which it does not after "but".
    pub fn borrows_negation(&self) -> bool {
        self.lender.is_some() && self.coordinator.is_none_or(|found| found.sense != Some(Sense::Contrast))
    }

    /// The word that a dependent stands for: a relative pronoun gives way to its noun.
    pub fn referent(&self, at: usize) -> usize {
        self.antecedent.filter(|found| found.pronoun == Some(at)).map_or(at, |found| found.noun)
    }
}

/// The clauses of one graph at a time: a sentence, or an eventuality that need not be a tree.
///
/// Its buffers are reused, so keep one for each thread.
///
/// ```no_run
/// # fn show(graphs: &[aserdex::graph::Graph<'_>]) {
/// let mut clauses = aserdex::extract::Clauses::default();
/// for &graph in graphs {
///     clauses.analyse(graph);
///     for triple in clauses.triples(graph) {
///         let word = |at: Option<usize>| at.map_or("-", |at| graph.word(at));
///         println!("{} {} {}", word(triple.subject), graph.word(triple.verb), word(triple.object));
///     }
/// }
/// # }
/// ```
#[derive(Default)]
pub struct Clauses {
    pub(super) tree: Tree,
    /// Each comes after the clause that it lies in.
    pub(super) all: Vec<Clause>,
    /// For each word, the innermost clause that holds it.
    enclosing: Vec<Option<u16>>,
    arguments: Vec<Argument>,
    outer: Scope,
}

impl Clauses {
    /// Finds the clauses of a graph, in place of those found before.
    pub fn analyse(&mut self, graph: Graph<'_>) {
        self.tree.load(graph);
        self.all.clear();
        self.arguments.clear();
        self.enclosing.clear();
        self.enclosing.resize(graph.tokens().len(), None);
        self.outer = Scope::of_graph(graph, &self.tree);
        let Self { tree, all, enclosing, arguments, outer } = self;
        for node in tree.top_down() {
            let parent = node.head().and_then(|head| enclosing[head]);
            enclosing[node.at()] = parent;
            if !is_predicate(node) {
                continue;
            }
            let mut clause =
                Clause { predicate: node.at(), parent: parent.map(usize::from), ..Clause::default() };
            let number = all.len();
            // Under a noun, a clause is no conjunct or complement of the clause that holds the noun.
            let governor = clause.parent.filter(|&parent| node.head() == Some(all[parent].predicate));
            if let Some(governor) = governor.filter(|_| matches!(node.dep, Dep::Conj | Dep::Parataxis)) {
                clause.previous = all[governor].last_conjunct.replace(number).or(Some(governor));
            }
            Analysis { graph, tree, arguments, clause: &mut clause, node }.run(all, governor);
            clause.scope = Scope::of_clause(graph, tree, &clause, clause.parent.map(|at| &all[at]), *outer);
            all.push(clause);
            enclosing[node.at()] = Some(number as u16);
        }
    }

    /// Whether the graph as a whole is asserted: its main clause, and the verbs that complete it.
    pub fn is_asserted(&self) -> bool {
        let main = self.all.first().filter(|main| self.tree[main.predicate].head().is_none());
        main.map_or(self.outer.is_asserted(), |main| self.asserts(main))
    }

    /// Whether a clause is asserted together with its `xcomp`s, which "tries not to fall" is not.
    pub(super) fn asserts(&self, clause: &Clause) -> bool {
        let complement =
            |clause: &&Clause| self.at(self.tree.first(&self.tree[clause.predicate], Dep::Xcomp)?.at());
        let mut chain = std::iter::successors(Some(clause), complement).take(MAX_CONJUNCTS);
        chain.all(|clause| clause.scope.is_asserted())
    }

    /// The clause whose predicate is at a position.
    pub(super) fn at(&self, predicate: usize) -> Option<&Clause> {
        let clause = &self.all[usize::from(self.enclosing[predicate]?)];
        (clause.predicate == predicate).then_some(clause)
    }
}

/// Whether the tags show that a verb has a tense of its own.
pub(super) fn is_finite(graph: Graph<'_>, verb: usize) -> bool {
    let word = graph.lexeme(verb);
    matches!(word.xpos, "VBD" | "VBZ" | "VBP") || word.feats.contains("VerbForm=Fin")
}

fn is_predicate(node: &Node) -> bool {
    use Dep::{Acl, Advcl, Ccomp, Conj, Cop, Csubj, Parataxis, Root, Xcomp};
    node.has_subject()
        || node.has(Cop)
        || node.is_verb()
            && (matches!(node.dep, Root | Xcomp | Ccomp | Csubj | Advcl | Acl | Conj | Parataxis)
                || node.has(Dep::Obj))
}
