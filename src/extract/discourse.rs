//! The sense that a connective gives to two clauses.

use super::clause::connective::Connective;
use super::clause::scope::is_not_only;
use super::clause::{Clause, Clauses, Source};
use crate::graph::{Dep, Graph, Sense};

/// In the present tense, a "while" whose verb is further than this from the main verb sets two
/// general statements against each other.
const SHORT_CLAUSE: usize = 8;

/// The other clause of a link.
#[derive(Clone, Copy)]
pub(super) enum Partner {
    /// A clause of the same sentence, by its number.
    Clause(usize),
    /// The main clause of the sentence before.
    PreviousSentence,
}

/// How a clause is tied to another by its connective.
pub(super) struct Link {
    pub partner: Partner,
    pub sense: Sense,
    /// Whether the clause is the head of the pair and its partner the tail.
    pub reversed: bool,
}

impl Link {
    pub fn of(graph: Graph<'_>, clauses: &Clauses, clause: &Clause) -> Option<Self> {
        let predicate = &clauses.tree[clause.predicate];
        let adverbial = clause.adverbial.map(|(found, _)| found);
        let link = |partner: Partner, found: &Connective| {
            Some(Self { partner, sense: found.sense?, reversed: found.reversed })
        };
        match (predicate.dep, clause.parent) {
            (Dep::Advcl, Some(parent)) => {
                let main = &clauses.all[parent];
                let follows = clause.subordinator.is_some() || main.predicate < clause.predicate;
                let found = clause.subordinating().filter(|_| follows)?;
                let sense = subordinate_sense(graph, clauses, found, clause, main)?;
                Some(Self { sense, ..link(Partner::Clause(parent), found)? })
            }
            (Dep::Conj | Dep::Parataxis, _) => {
                let previous = clause.previous?;
                let found = link(Partner::Clause(previous), adverbial.or(clause.coordinator)?)?;
                let is_but = clause.coordinator.is_some_and(|found| found.sense == Some(Sense::Contrast));
                // "And then" says more than "and", but "but also" is a contrast unless "not only" precedes it.
                let sense = match found.sense {
                    _ if is_but && has_not_only(graph, clauses, &clauses.all[previous]) => Sense::Conjunction,
                    Sense::Conjunction if is_but => Sense::Contrast,
                    sense => sense,
                };
                Some(Self { sense, ..found })
            }
            (Dep::Root, _) => {
                // The "then" of "if ..., then ..." does not point to the sentence before.
                let opens = |at: usize| clauses.tree.all(predicate, Dep::Advcl).all(|other| other.at() > at);
                let adverbial = clause.adverbial.filter(|&(_, at)| opens(at)).map(|(found, _)| found);
                let fragment =
                    clause.subordinator.filter(|found| matches!(found.phrase, "because" | "except"));
                link(Partner::PreviousSentence, adverbial.or(clause.coordinator).or(fragment)?)
            }
            _ => None,
        }
    }
}

fn has_not_only(graph: Graph<'_>, clauses: &Clauses, clause: &Clause) -> bool {
    let adverbs = clauses
        .tree
        .dependents(&clauses.tree[clause.predicate])
        .filter(|word| matches!(word.dep, Dep::Advmod | Dep::Cc));
    adverbs.flat_map(|word| [word.at(), word.at().saturating_sub(1)]).any(|at| is_not_only(graph, at))
}

/// Settles the subordinators that have two senses.
fn subordinate_sense(
    graph: Graph<'_>,
    clauses: &Clauses,
    found: &Connective,
    clause: &Clause,
    main: &Clause,
) -> Option<Sense> {
    let tree = &clauses.tree;
    let predicate = &tree[clause.predicate];
    let has_auxiliary = |clause: &Clause, lemma: &str| {
        tree.all(&tree[clause.predicate], Dep::Aux).any(|aux| graph.word(aux.at()) == lemma)
    };
    match found.phrase {
        // Two states side by side, or a clause set off by a comma, are a contrast.
        "while" | "whilst" => {
            let is_state = clause.copula.is_some() && !predicate.has(Dep::Case)
                || matches!(graph.word(clause.predicate), "be" | "have");
            let is_ongoing =
                clause.source != Source::Own && !is_state || has_auxiliary(clause, "be") && !clause.passive;
            let is_contrast = if main.predicate < clause.predicate {
                let opener = tree.dependents(predicate).find(|word| word.dep == Dep::Mark)?.at();
                opener > 0 && tree[opener - 1].dep == Dep::Punct
            } else {
                is_state
                    || predicate.has(Dep::Aux)
                    || !clause.scope.is_asserted()
                    || !main.scope.is_asserted()
                    || main.predicate - clause.predicate > SHORT_CLAUSE
                        && matches!(graph.lexeme(clause.predicate).xpos, "VBZ" | "VBP")
            };
            Some(if is_contrast && !is_ongoing { Sense::Contrast } else { Sense::Synchronous })
        }
        // "Has lived here since the war ended" is about time.
        "since" => {
            let is_past = graph.lexeme(clause.predicate).xpos == "VBD" || clause.passive;
            let is_temporal = clause.source != Source::Own || has_auxiliary(main, "have") && is_past;
            Some(if is_temporal { Sense::Succession } else { Sense::Reason })
        }
        _ => found.sense,
    }
}
