//! spaCy's English labels to UD v2.

use std::ops::RangeInclusive;

use super::draft::Draft;
use super::promote;
use super::relation::{Own, Relation};
use crate::graph::{Dep, Upos};

/// Verbs whose complement may come before them: "Dogs bark, she said."
#[rustfmt::skip]
const REPORTING: &[&str] = &[
    "add", "admit", "agree", "announce", "answer", "argue", "ask", "assert", "believe", "claim", "comment",
    "conclude", "cry", "declare", "exclaim", "explain", "feel", "guess", "hope", "insist", "know", "note",
    "observe", "recall", "remark", "reply", "report", "say", "shout", "state", "suggest", "suppose", "tell",
    "think", "warn", "wonder", "write",
];

pub(super) fn rewrite(draft: &mut Draft<'_>) {
    draft.attach_conjunctions();
    for at in 0..draft.len() {
        if let Some(head) = draft.nodes[at].head() {
            rewrite_edge(draft, at, head);
        }
    }
    promote::content_words(draft);
    for last in 1..draft.len() {
        fixed_expression(draft, last);
    }
    draft.attach_punctuation();
}

/// The rewrites that need only an edge and its neighbours. Words to the left have had theirs.
fn rewrite_edge(draft: &mut Draft<'_>, at: usize, head: usize) {
    let (node, above) = (draft.nodes[at], draft.nodes[head]);
    match node.relation {
        // spaCy chains conjuncts; UD hangs them all on the first.
        Relation::Bare(Dep::Conj) if above.is(Dep::Conj) && head < at && above.head().is_some() => {
            draft.attach(at, above.head());
        }
        // Of two clauses side by side spaCy makes the second the head, and UD the first.
        Relation::Bare(Dep::Ccomp) if at < head && REPORTING.binary_search(&draft.word(head)).is_err() => {
            if node.has(Dep::Mark) || above.is(Dep::Parataxis) {
                return;
            }
            draft.attach(at, above.head());
            draft.relabel(at, above.relation);
            draft.attach(head, Some(at));
            draft.relabel(head, Dep::Parataxis);
        }
        Relation::Bare(Dep::Nsubj) | Relation::Own(Own::NsubjPass) if is_raised(draft, at, head) => {
            draft.attach(at, above.head());
            draft.relabel(at, Dep::Obj);
            draft.relabel(head, Dep::Xcomp);
        }
        Relation::Bare(Dep::Xcomp | Dep::Ccomp) if above.has(Own::Attr) && head < at => {
            // "It is hard to say": the clause is the subject, and "it" only holds its place.
            let is_it = |&it: &usize| {
                draft.nodes[it].is(Dep::Nsubj)
                    && draft.nodes[it].head() == Some(head)
                    && draft.word(it) == "it"
            };
            if let Some(it) = (head.saturating_sub(4)..head).find(is_it) {
                draft.relabel(it, Dep::Expl);
                draft.relabel(at, Dep::Csubj);
            }
        }
        Relation::Own(Own::Relcl) if node.has(Own::To) => draft.relabel(at, Dep::Acl),
        Relation::Bare(Dep::Nmod) if at < head => draft.relabel(at, Dep::Compound),
        Relation::Own(Own::Npadvmod) if at < head && above.is(Dep::Amod) && above.upos == Upos::Verb => {
            draft.relabel(at, Dep::Compound);
        }
        Relation::Bare(Dep::Nummod) if at == head + 1 && above.upos.is_noun() => draft.relabel(at, Dep::Flat),
        Relation::Own(Own::Quantmod) if node.upos == Upos::Det => draft.relabel(at, Dep::Det),
        Relation::Own(Own::Quantmod) if node.upos == Upos::Num => draft.relabel(at, Dep::Compound),
        Relation::Own(Own::Preconj) if draft.word(at) == "not" => draft.relabel(at, Dep::Advmod),
        _ => {}
    }
}

/// Whether a subject is, in UD, the object of the verb above: "make him happy", "want him to go".
fn is_raised(draft: &Draft<'_>, subject: usize, predicate: usize) -> bool {
    let node = draft.nodes[predicate];
    let follows_verb = |verb: usize| {
        verb < subject && draft.nodes[verb].upos == Upos::Verb && !draft.nodes[verb].has(Dep::Obj)
    };
    let is_tenseless = || {
        !node.has(Dep::Aux)
            && !node.has(Own::AuxPass)
            && (matches!(node.upos, Upos::Adj | Upos::Noun | Upos::Propn)
                || matches!(draft.lexeme(predicate).xpos, "VB" | "VBG" | "VBN"))
    };
    node.is(Dep::Ccomp)
        && subject < predicate
        && !node.has(Dep::Mark)
        && node.head().is_some_and(follows_verb)
        && (node.has(Own::To) || is_tenseless())
}

/// Joins the words of a fixed expression that ends at `last` under the first of them.
fn fixed_expression(draft: &mut Draft<'_>, last: usize) {
    use Dep::{Advmod, Case, Cc, Mark, Nmod, Obl};
    let node = draft.nodes[last];
    match node.relation {
        Relation::Bare(Case | Mark | Cc | Advmod) | Relation::Own(Own::Quantmod) => {}
        Relation::Bare(Obl | Nmod) if node.upos == Upos::Adp => {}
        _ => return,
    }
    // A preposition is `case` or `mark` by what follows it, and keeps whichever it has.
    let (length, relation) = match (draft.word(last - 1), draft.word(last)) {
        ("well", "as") if last > 1 && draft.word(last - 2) == "as" => (3, Some(Cc)),
        ("rather", "than") if node.is(Cc) => (2, Some(Cc)),
        ("more" | "less", "than") | ("up", "to") if node.is(Own::Quantmod) => (2, Some(Advmod)),
        ("as", "well") | ("kind" | "sort", "of") if node.is(Advmod) => (2, Some(Advmod)),
        ("so", "that") | ("as", "if" | "though") | ("in", "order") if node.is(Mark) => (2, Some(Mark)),
        ("such", "as")
        | ("rather", "than")
        | ("because" | "instead" | "as", "of")
        | ("accord" | "according" | "due" | "prior" | "as", "to")
        | ("depend" | "depending", "on" | "upon") => (2, None),
        _ => return,
    };
    let words = last + 1 - length..=last;
    let marker = |at: usize| [Case, Mark, Cc].into_iter().find(|&dep| draft.nodes[at].is(dep));
    let relation = relation.or_else(|| words.clone().rev().find_map(marker));
    if let (Some(relation), Some(head)) = (relation, common_head(draft, &words)) {
        let first = *words.start();
        for at in words {
            draft.attach(at, Some(if at == first { head } else { first }));
            draft.relabel(at, if at == first { relation } else { Dep::Fixed });
        }
    }
}

/// The one word outside a span that its words depend on, if they all depend on it or on each other.
fn common_head(draft: &Draft<'_>, words: &RangeInclusive<usize>) -> Option<usize> {
    let heads = words.clone().map(|at| draft.nodes[at].head());
    let mut outside = heads.filter(|head| head.is_none_or(|head| !words.contains(&head)));
    let head = outside.next()?;
    head.filter(|_| outside.all(|other| other == head))
}
