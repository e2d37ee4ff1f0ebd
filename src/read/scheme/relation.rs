//! The labels of all three schemes as one small enum, and which schemes use each.

use crate::graph::{Dep, LabelId, Labels};

pub(super) const UD2: u8 = 1;
pub(super) const UD1: u8 = 2;
pub(super) const SPACY: u8 = 4;
pub(super) const ANY: u8 = UD2 | UD1 | SPACY;

/// A word's relation to its head while a sentence is converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    /// A UD v2 label without a subtype.
    Bare(Dep),
    /// A UD label with a subtype, or an unknown one: it stays as written.
    Written(Dep),
    Own(Own),
}

/// The relations that UD v2 spells otherwise, or does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Own {
    Agent,
    /// spaCy's `attr` and `acomp`.
    Attr,
    AuxPass,
    CsubjPass,
    Dative,
    Foreign,
    Neg,
    NmodUnmarked,
    Npadvmod,
    NsubjOuter,
    NsubjPass,
    Pcomp,
    Pobj,
    Poss,
    Preconj,
    Predet,
    Prep,
    Prt,
    Quantmod,
    Relcl,
    Title,
    /// The `to` of an infinitive.
    To,
}

impl From<Dep> for Relation {
    fn from(dep: Dep) -> Self {
        Self::Bare(dep)
    }
}

impl From<Own> for Relation {
    fn from(own: Own) -> Self {
        Self::Own(own)
    }
}

impl Relation {
    /// Its bit in a set of relations. A subtype as written shares the bit of its bare label.
    pub fn bit(self) -> u64 {
        match self {
            Self::Bare(dep) | Self::Written(dep) => 1 << dep as u32,
            Self::Own(own) => 1 << (Dep::ALL.len() as u32 + own as u32),
        }
    }
}

impl Own {
    /// The UD v2 label, where the word's place in the tree has not called for another.
    pub fn label(self) -> &'static str {
        match self {
            Self::Agent => "obl:agent",
            Self::Attr => "xcomp",
            Self::AuxPass => "aux:pass",
            Self::CsubjPass => "csubj:pass",
            Self::Dative => "iobj",
            Self::Foreign => "flat:foreign",
            Self::Neg | Self::Quantmod => "advmod",
            Self::NmodUnmarked => "nmod:unmarked",
            Self::Npadvmod => "obl:unmarked",
            Self::NsubjOuter => "nsubj:outer",
            Self::NsubjPass => "nsubj:pass",
            Self::Pcomp | Self::Pobj | Self::Prep => "obl",
            Self::Poss => "nmod:poss",
            Self::Preconj => "cc:preconj",
            Self::Predet => "det:predet",
            Self::Prt => "compound:prt",
            Self::Relcl => "acl:relcl",
            Self::Title => "nmod:desc",
            Self::To => "mark",
        }
    }
}

/// The relation that a label stands for, and the schemes that use the label.
#[inline]
pub(super) fn read(labels: &Labels, label: LabelId) -> (Relation, u8) {
    let dep = labels.dep(label);
    if label == dep.id() {
        return (dep.into(), users(dep));
    }
    let spacy = |relation: Relation| (relation, SPACY);
    match labels.text(label) {
        "ROOT" => (Dep::Root.into(), ANY),
        "dobj" => (Dep::Obj.into(), UD1 | SPACY),
        "nsubjpass" => (Own::NsubjPass.into(), UD1 | SPACY),
        "csubjpass" => (Own::CsubjPass.into(), UD1 | SPACY),
        "auxpass" => (Own::AuxPass.into(), UD1 | SPACY),
        "neg" => (Own::Neg.into(), UD1 | SPACY),
        "mwe" => (Dep::Fixed.into(), UD1),
        "name" => (Dep::Flat.into(), UD1),
        "foreign" => (Own::Foreign.into(), UD1),
        "remnant" => (Dep::Orphan.into(), UD1),
        "prep" => spacy(Own::Prep.into()),
        "pobj" => spacy(Own::Pobj.into()),
        "pcomp" => spacy(Own::Pcomp.into()),
        "attr" | "acomp" => spacy(Own::Attr.into()),
        "agent" => spacy(Own::Agent.into()),
        "dative" => spacy(Own::Dative.into()),
        "oprd" => spacy(Dep::Xcomp.into()),
        "relcl" => spacy(Own::Relcl.into()),
        "poss" => spacy(Own::Poss.into()),
        "prt" => spacy(Own::Prt.into()),
        "npadvmod" => spacy(Own::Npadvmod.into()),
        "quantmod" => spacy(Own::Quantmod.into()),
        "preconj" => spacy(Own::Preconj.into()),
        "predet" => spacy(Own::Predet.into()),
        "intj" => spacy(Dep::Discourse.into()),
        "meta" => spacy(Dep::Dep.into()),
        "nsubj:pass" | "csubj:pass" | "aux:pass" => (Relation::Written(dep), UD2),
        _ if dep == Dep::Dep => (Relation::Written(dep), ANY),
        // spaCy's English labels have no subtypes.
        _ => (Relation::Written(dep), users(dep) & !SPACY),
    }
}

/// The schemes that have one of UD v2's relations under the same name.
fn users(dep: Dep) -> u8 {
    use Dep::{Clf, Cop, Discourse, Dislocated, Fixed, Flat, Goeswith, Iobj, List, Obj, Obl, Orphan};
    match dep {
        Obj | Obl | Fixed | Flat | Clf | Orphan => UD2,
        Cop | Iobj | Discourse | Dislocated | Goeswith | List | Dep::Reparandum | Dep::Vocative => UD2 | UD1,
        _ => ANY,
    }
}
