//! UD v1 to v2: obliques are told from noun modifiers, and conjunctions move to the next conjunct.

use super::draft::Draft;
use super::relation::Relation;
use crate::Result;
use crate::graph::Dep;

pub(super) fn rewrite(draft: &mut Draft<'_>) -> Result<()> {
    let mut copula: Vec<usize> = vec![0; draft.len()];
    for (at, node) in draft.nodes.iter().enumerate().filter(|(_, node)| node.is(Dep::Cop)) {
        node.head().into_iter().for_each(|head| copula[head] = at);
    }
    for at in 0..draft.len() {
        let node = draft.nodes[at];
        let (Relation::Bare(Dep::Nmod) | Relation::Written(Dep::Nmod), Some(head)) =
            (node.relation, node.head())
        else {
            continue;
        };
        // Before the copula, a phrase modifies the clause and not its predicate noun.
        let modifies_clause = !draft.nodes[head].is_nominal() || at < copula[head];
        match draft.lexicon.labels.subtype(draft.tokens[at].label) {
            "" if modifies_clause => draft.relabel(at, Dep::Obl),
            subtype if modifies_clause && subtype != "poss" => {
                let label = format!("obl:{subtype}");
                draft.tokens[at].label = draft.lexicon.labels.intern(&label)?;
                draft.relabel(at, Relation::Written(Dep::Obl));
            }
            _ => {}
        }
    }
    draft.attach_conjunctions();
    draft.attach_punctuation();
    Ok(())
}
