//! The preposition of a phrase, as one word that can be a label's subtype.

use super::tree::{Node, Tree};
use crate::graph::{Dep, Graph, Upos};

/// The subtypes of `obl` and `nmod` that are no prepositions.
const NOT_PREPOSITIONS: [&str; 8] = ["poss", "tmod", "npmod", "unmarked", "lmod", "arg", "desc", "agent"];

/// The preposition of a noun or the marker of a clause, with underscores between its words: from
/// its `case` or `mark` words, or from its label where those were left out.
pub(in crate::extract) fn preposition<'a>(graph: Graph<'a>, tree: &Tree, node: &Node) -> Option<&'a str> {
    let marker = if matches!(node.dep, Dep::Advcl | Dep::Acl) { Dep::Mark } else { Dep::Case };
    let (mut before, mut last) = (None, None);
    for word in tree.all(node, marker) {
        for word in std::iter::once(word).chain(tree.all(word, Dep::Fixed)) {
            before = last.replace(word);
        }
    }
    let Some(last) = last else {
        let subtype = graph.lexicon.labels.subtype(node.label);
        let is_preposition =
            marker == Dep::Case && !subtype.is_empty() && !NOT_PREPOSITIONS.contains(&subtype);
        return is_preposition.then_some(subtype);
    };
    let word = graph.word(last.at());
    let phrase = before.and_then(|before| {
        Some(match (graph.word(before.at()), word) {
            ("accord" | "according", "to") => "according_to",
            ("ahead", "of") => "ahead_of",
            ("along", "with") => "along_with",
            ("apart", "from") => "apart_from",
            ("as", "of") => "as_of",
            ("as", "to") => "as_to",
            ("away", "from") => "away_from",
            ("base" | "based", "on") => "based_on",
            ("because", "of") => "because_of",
            ("compare" | "compared", "to" | "with") => "compared_to",
            ("depend" | "depending", "on" | "upon") => "depending_on",
            ("due", "to") => "due_to",
            ("except", "for") => "except_for",
            ("inside", "of") => "inside_of",
            ("instead", "of") => "instead_of",
            ("next", "to") => "next_to",
            ("out", "of") => "out_of",
            ("outside", "of") => "outside_of",
            ("prior", "to") => "prior_to",
            ("rather", "than") => "rather_than",
            ("regardless", "of") => "regardless_of",
            ("such", "as") => "such_as",
            ("up", "to") => "up_to",
            _ => return None,
        })
    });
    // Parsers take the odd name or number for a preposition, and each would be a new label.
    let is_plausible = || {
        !matches!(last.upos, Upos::Noun | Upos::Propn | Upos::Num | Upos::X)
            && word.chars().all(char::is_alphabetic)
    };
    phrase.or_else(|| match word {
        "include" => Some("including"),
        "follow" => Some("following"),
        "regard" => Some("regarding"),
        "concern" => Some("concerning"),
        "" => None,
        _ => is_plausible().then_some(word),
    })
}
