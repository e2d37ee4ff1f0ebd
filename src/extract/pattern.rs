//! ASER's 18 eventuality patterns.

use super::clause::tree::Node;
use super::clause::{Clause, Clauses};
use crate::graph::{Dep, Graph};

/// A place in a pattern. Those ending in 2 are in the `xcomp` of the verb.
#[derive(Clone, Copy)]
enum Slot {
    Subject,
    PassiveSubject,
    Verb,
    There,
    Object,
    Indirect,
    Copula,
    Adjective,
    Noun,
    Verb2,
    Object2,
    Indirect2,
    Copula2,
    Adjective2,
    Noun2,
}

/// Each pattern and the slots that it needs. A clause has the first that it fills, so the same name
/// comes with and without the `be` of "considers him (to be) a fool".
const PATTERNS: &[(&str, &[Slot])] = {
    use Slot::*;
    &[
        ("s-be-a", &[Subject, Copula, Adjective]),
        ("s-be-o", &[Subject, Copula, Noun]),
        ("there-be-o", &[There, Verb, Subject]),
        ("spass-v-v-o", &[PassiveSubject, Verb, Verb2, Object2]),
        ("spass-v-o", &[PassiveSubject, Verb, Object]),
        ("spass-v-o", &[PassiveSubject, Verb, Noun2]),
        ("spass-v", &[PassiveSubject, Verb]),
        ("s-v-o-v-o-o", &[Subject, Verb, Object, Verb2, Indirect2, Object2]),
        ("s-v-o-v-o", &[Subject, Verb, Object, Verb2, Object2]),
        ("s-v-o-be-a", &[Subject, Verb, Object, Copula2, Adjective2]),
        ("s-v-o-be-a", &[Subject, Verb, Object, Adjective2]),
        ("s-v-o-be-o", &[Subject, Verb, Object, Copula2, Noun2]),
        ("s-v-o-be-o", &[Subject, Verb, Object, Noun2]),
        ("s-v-o-o", &[Subject, Verb, Indirect, Object]),
        ("s-v-o", &[Subject, Verb, Object]),
        ("s-v-v-o", &[Subject, Verb, Verb2, Object2]),
        ("s-v-v", &[Subject, Verb, Verb2]),
        ("s-v-be-a", &[Subject, Verb, Copula2, Adjective2]),
        ("s-v-be-o", &[Subject, Verb, Copula2, Noun2]),
        ("s-v-be-o", &[Subject, Verb, Noun2]),
        ("s-v-a", &[Subject, Verb, Adjective2]),
        ("s-v", &[Subject, Verb]),
    ]
};

/// The pattern of a clause, and the words in its slots.
pub(super) struct Skeleton {
    pub pattern: &'static str,
    slots: &'static [Slot],
    words: [Option<usize>; Slot::Noun2 as usize + 1],
}

impl Skeleton {
    pub fn of(graph: Graph<'_>, clauses: &Clauses, clause: &Clause) -> Option<Self> {
        let tree = &clauses.tree;
        let mut words = [None; Slot::Noun2 as usize + 1];
        let mut fill = |slot: Slot, word: Option<usize>| words[slot as usize] = word;
        let dependent = |head: &Node, dep: Dep| tree.first(head, dep).map(|node| clause.referent(node.at()));
        let predicate = &tree[clause.predicate];
        let is_passive = clause.passive && clause.copula.is_none();
        fill(if is_passive { Slot::PassiveSubject } else { Slot::Subject }, clause.subject);
        if clause.copula.is_some() {
            fill(Slot::Copula, clause.copula);
            fill(
                if predicate.is_nominal() || predicate.is_verb() { Slot::Noun } else { Slot::Adjective },
                Some(clause.predicate),
            );
        } else if predicate.is_verb() {
            fill(Slot::Verb, Some(clause.predicate));
            fill(Slot::There, dependent(predicate, Dep::Expl).filter(|&at| graph.word(at) == "there"));
            // The lone object of "tell him" is `iobj` in some treebanks and `obj` in others.
            let indirect = dependent(predicate, Dep::Iobj);
            fill(Slot::Object, clause.object.or(indirect));
            fill(Slot::Indirect, clause.object.and(indirect));
        }
        if let Some(complement) = tree.first(predicate, Dep::Xcomp) {
            let slot = match (complement.is_verb(), complement.is_nominal()) {
                (true, _) => Slot::Verb2,
                (_, true) => Slot::Noun2,
                _ => Slot::Adjective2,
            };
            fill(slot, Some(complement.at()));
            fill(Slot::Copula2, dependent(complement, Dep::Cop));
            fill(Slot::Object2, clauses.at(complement.at()).and_then(|inner| inner.object));
            fill(Slot::Indirect2, dependent(complement, Dep::Iobj));
        }
        let is_filled = |slots: &[Slot]| slots.iter().all(|&slot| words[slot as usize].is_some());
        let &(pattern, slots) = PATTERNS.iter().find(|(_, slots)| is_filled(slots))?;
        Some(Self { pattern, slots, words })
    }

    /// The positions of its words.
    pub fn words(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().filter_map(|&slot| self.words[slot as usize])
    }
}
