//! spaCy makes function words heads, and UD content words. Each such head names one dependent as its
//! heir, which takes its place, its label and its other dependents.

use super::draft::{Draft, Node};
use super::relation::{Own, Relation};
use crate::graph::{Dep, Upos};

/// Words that make a name a description, whose head is its last word, and not a flat personal name.
#[rustfmt::skip]
const DESCRIPTIVE: &[&str] = &[
    "act", "age", "airport", "american", "army", "avenue", "bank", "bay", "beach", "bridge", "british",
    "castle", "cathedral", "center", "central", "centre", "church", "city", "club", "college", "company",
    "corp.", "corporation", "council", "county", "court", "cup", "day", "east", "eastern", "empire", "great",
    "group", "hall", "hill", "hospital", "hotel", "house", "inc", "inc.", "institute", "international",
    "island", "kingdom", "lake", "league", "mount", "mountain", "museum", "national", "new", "north",
    "northern", "ocean", "park", "party", "press", "river", "road", "school", "sea", "south", "southern",
    "square", "state", "station", "street", "system", "union", "united", "university", "valley", "war",
    "west", "western", "world",
];

#[rustfmt::skip]
const TITLES: &[&str] = &[
    "captain", "doctor", "dr", "emperor", "general", "king", "lady", "lord", "miss", "mr", "mrs", "ms", "pope",
    "president", "prince", "princess", "prof", "professor", "queen", "senator", "sir",
];

/// What a head that gives way becomes.
#[derive(Clone, Copy, PartialEq)]
enum Demoted {
    Preposition,
    Copula,
    /// The last word of a personal name.
    Name,
    /// The number after a currency sign.
    Amount,
}

#[derive(Clone, Copy)]
struct Succession {
    heir: u16,
    demoted: Demoted,
    /// Of several dependents that could be the heir, the first with the highest claim is.
    claim: u8,
}

pub(super) fn content_words(draft: &mut Draft<'_>) {
    let mut successions: Vec<Option<Succession>> = vec![None; draft.len()];
    for at in 0..draft.len() {
        let Some(head) = draft.nodes[at].head() else { continue };
        if let Some((demoted, claim)) = claim(draft, at, head)
            && successions[head].is_none_or(|rival| rival.claim < claim)
        {
            successions[head] = Some(Succession { heir: at as u16, demoted, claim });
        }
    }
    names(draft, &mut successions);

    let before = draft.nodes.clone();
    let is_heir = |at: usize| {
        before[at].head().and_then(|head| successions[head]).is_some_and(|by| usize::from(by.heir) == at)
    };
    // The content word that now stands for each word.
    let mut content: Vec<u16> = (0..draft.len() as u16).collect();
    let mut line = Vec::new();
    let may_change = |at: usize| matches!(before[at].relation, Relation::Own(_) | Relation::Bare(Dep::Nsubj));
    for top in (0..draft.len()).filter(|&at| (successions[at].is_some() || may_change(at)) && !is_heir(at)) {
        let mut last = top;
        while let Some(succession) = successions[last] {
            line.push((last, succession));
            last = succession.heir.into();
        }
        let mut clausal = false;
        while let Some((at, Succession { heir, demoted, .. })) = line.pop() {
            clausal = demoted == Demoted::Preposition && (clausal || is_clause(before[usize::from(heir)]));
            draft.relabel(
                at,
                match demoted {
                    Demoted::Preposition if clausal => Dep::Mark,
                    Demoted::Preposition => Dep::Case,
                    Demoted::Copula => Dep::Cop,
                    Demoted::Name => Dep::Flat,
                    Demoted::Amount => Dep::Nummod,
                },
            );
            draft.attach(at, Some(last));
            content[at] = last as u16;
        }
        draft.attach(last, before[top].head());
        draft.relabel(last, relation(&before, &successions, top, clausal));
    }
    for at in 0..draft.len() {
        let Some(head) = draft.nodes[at].head() else { continue };
        let in_amount = || successions[head].is_some_and(|by| by.demoted == Demoted::Amount);
        if !(draft.nodes[at].is(Dep::Compound) && in_amount()) {
            draft.attach(at, Some(content[head].into()));
        }
    }
}

fn is_clause(node: Node) -> bool {
    node.has_subject() || node.is_verbal() && !node.is(Own::Prep)
}

/// The UD relation of the phrase under `top`.
fn relation(nodes: &[Node], successions: &[Option<Succession>], top: usize, clausal: bool) -> Relation {
    let node = nodes[top];
    let Some(head) = node.head() else { return node.relation };
    let modifier = || match (nodes[head].is_nominal(), clausal) {
        (true, true) => Dep::Acl.into(),
        (true, false) => Dep::Nmod.into(),
        (false, true) => Dep::Advcl.into(),
        (false, false) => Dep::Obl.into(),
    };
    let is_phrase = successions[top].is_some_and(|by| by.demoted == Demoted::Preposition);
    let before_clause = |by: Succession| {
        let heir = nodes[usize::from(by.heir)];
        by.demoted == Demoted::Copula && (heir.is(Dep::Xcomp) || heir.is(Dep::Ccomp))
    };
    match node.relation {
        Relation::Own(Own::Prep | Own::Pobj | Own::Pcomp) => modifier(),
        Relation::Own(Own::Agent) if clausal => modifier(),
        Relation::Own(Own::Dative) | Relation::Bare(Dep::Advmod) if is_phrase => modifier(),
        Relation::Own(Own::Npadvmod) if nodes[head].is_nominal() => Own::NmodUnmarked.into(),
        Relation::Own(Own::Attr) if nodes[head].has(Dep::Expl) && !nodes[head].has_subject() => {
            Dep::Nsubj.into()
        }
        Relation::Bare(Dep::Nsubj) if successions[head].is_some_and(before_clause) => Own::NsubjOuter.into(),
        other => other,
    }
}

/// How `head` would give way to its dependent `at`, and how good that dependent's claim is.
fn claim(draft: &Draft<'_>, at: usize, head: usize) -> Option<(Demoted, u8)> {
    let (node, above) = (draft.nodes[at], draft.nodes[head]);
    if above.is_verbal() && !above.is(Own::Prep) {
        let claim = match node.relation {
            Relation::Own(Own::Attr) if at > head => 7,
            Relation::Own(Own::Attr) | Relation::Bare(Dep::Obj) => 6,
            Relation::Own(Own::Prep) if at > head && (node.has(Own::Pobj) || node.has(Own::Pcomp)) => 3,
            Relation::Bare(Dep::Xcomp | Dep::Ccomp) if at > head => 2,
            Relation::Own(Own::Prep) if at > head => 1,
            Relation::Bare(Dep::Advmod) if draft.word(head) == "be" => match draft.word(at) {
                "here" | "there" | "out" | "up" | "down" | "back" | "away" | "over" | "off" | "home" => 4,
                "where" | "how" => 1,
                _ => return None,
            },
            _ => return None,
        };
        return (draft.word(head) == "be" && !above.has(Dep::Expl)).then_some((Demoted::Copula, claim));
    }
    let is_preposition = || {
        matches!(above.relation, Relation::Own(Own::Prep | Own::Agent | Own::Pcomp))
            || matches!(above.upos, Upos::Adp | Upos::Sconj)
    };
    let claim = match node.relation {
        Relation::Own(Own::Pobj) => 3,
        Relation::Own(Own::Pcomp) => 2,
        // "out of", "according to"; and "prior to" or "instead of", whose first word is an adverb.
        Relation::Own(Own::Prep) if at == head + 1 && is_preposition() => 1,
        Relation::Own(Own::Prep) if at == head + 1 && above.is(Dep::Advmod) => {
            let leads = matches!(draft.word(head), "prior" | "instead" | "next" | "regardless" | "apart");
            leads.then_some(1)?
        }
        Relation::Bare(Dep::Acl) if node.has(Own::To) && head > 0 => {
            (draft.word(head) == "order" && draft.word(head - 1) == "in").then_some(1)?
        }
        Relation::Own(Own::Quantmod) | Relation::Bare(Dep::Compound) if node.upos == Upos::Sym => {
            let is_currency = at < head && above.upos == Upos::Num && draft.lexeme(at).xpos == "$";
            return is_currency.then_some((Demoted::Amount, 1));
        }
        _ => return None,
    };
    Some((Demoted::Preposition, claim))
}

/// Makes the first word of each personal name the heir of its last, and the others flat.
fn names(draft: &mut Draft<'_>, successions: &mut [Option<Succession>]) {
    let mut end = draft.len();
    while let Some(last) = draft.nodes[..end].iter().rposition(|node| node.upos == Upos::Propn) {
        let in_name = |&at: &usize| {
            let node = draft.nodes[at];
            node.upos == Upos::Propn
                && node.is(Dep::Compound)
                && node.head().is_some_and(|head| at < head && head <= last)
        };
        let first = (0..last).rev().take_while(in_name).last().unwrap_or(last);
        end = first;
        if first == last
            || successions[first..=last].iter().any(Option::is_some)
            || draft.nodes[last].has(Dep::Det)
            || draft.lexeme(last).xpos == "NNPS"
            || (first..=last).any(|at| DESCRIPTIVE.binary_search(&draft.word(at)).is_ok())
        {
            continue;
        }
        let is_title = |&at: &usize| TITLES.contains(&draft.word(at).trim_end_matches('.'));
        let name = first + (first..last).take_while(is_title).count();
        for at in first..last {
            draft.attach(at, Some(last));
            draft.relabel(at, if at < name { Own::Title.into() } else { Relation::from(Dep::Flat) });
        }
        if name < last {
            successions[last] = Some(Succession { heir: name as u16, demoted: Demoted::Name, claim: 0 });
        }
    }
}
