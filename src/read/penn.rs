//! Universal parts of speech from Penn Treebank tags.

use crate::graph::Upos;

/// The part of speech that a Penn tag stands for, whatever the word.
#[inline]
pub(super) fn upos(tag: &str) -> Option<Upos> {
    Some(match tag {
        "NN" | "NNS" => Upos::Noun,
        "NNP" | "NNPS" => Upos::Propn,
        "VB" | "VBD" | "VBG" | "VBN" | "VBP" | "VBZ" => Upos::Verb,
        "MD" => Upos::Aux,
        "JJ" | "JJR" | "JJS" | "AFX" => Upos::Adj,
        "RB" | "RBR" | "RBS" | "WRB" => Upos::Adv,
        "PRP" | "PRP$" | "WP" | "WP$" | "EX" => Upos::Pron,
        "DT" | "PDT" | "WDT" => Upos::Det,
        "IN" | "RP" => Upos::Adp,
        "TO" | "POS" => Upos::Part,
        "CC" => Upos::Cconj,
        "CD" => Upos::Num,
        "UH" => Upos::Intj,
        "SYM" | "$" | "#" => Upos::Sym,
        "." | "," | ":" | "``" | "''" | "-LRB-" | "-RRB-" | "(" | ")" | "HYPH" | "NFP" => Upos::Punct,
        "FW" | "LS" | "ADD" | "GW" | "XX" | "_SP" => Upos::X,
        _ => return None,
    })
}

/// Corrects [`upos`] by the word and its dependency label, which may be in any scheme.
#[inline]
pub(super) fn in_context(upos: Upos, xpos: &str, form: &str, label: &str) -> Upos {
    match (upos, label) {
        (Upos::Verb, "aux" | "aux:pass" | "auxpass" | "cop") => Upos::Aux,
        (Upos::Adp, "mark") => Upos::Sconj,
        (Upos::Part, "case" | "prep") if xpos == "TO" => Upos::Adp,
        (Upos::Det, "nsubj" | "nsubj:pass" | "nsubjpass" | "obj" | "dobj" | "iobj" | "pobj") => Upos::Pron,
        (Upos::Det, _) if label.starts_with("obl") || label.starts_with("nmod") => Upos::Pron,
        (Upos::Adv, _) if ["not", "n't", "n’t"].iter().any(|not| not.eq_ignore_ascii_case(form)) => {
            Upos::Part
        }
        _ => upos,
    }
}
