//! Dependency labels: UD v2's, with any subtype, and the senses that join a pair.

use super::{Interner, LabelId, Sense};
use crate::{Error, Result};

macro_rules! deps {
    ($($variant:ident $name:literal)*) => {
        /// A UD v2 relation without its subtype.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        pub enum Dep { $($variant,)* }

        impl Dep {
            /// Every relation, in the order of their ids.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The label as CoNLL-U writes it.
            pub fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($name,)*];
                NAMES[self as usize]
            }
        }
    };
}

deps! {
    Acl "acl" Advcl "advcl" Advmod "advmod" Amod "amod" Appos "appos" Aux "aux" Case "case" Cc "cc"
    Ccomp "ccomp" Clf "clf" Compound "compound" Conj "conj" Cop "cop" Csubj "csubj" Dep "dep" Det "det"
    Discourse "discourse" Dislocated "dislocated" Expl "expl" Fixed "fixed" Flat "flat"
    Goeswith "goeswith" Iobj "iobj" List "list" Mark "mark" Nmod "nmod" Nsubj "nsubj" Nummod "nummod"
    Obj "obj" Obl "obl" Orphan "orphan" Parataxis "parataxis" Punct "punct" Reparandum "reparandum"
    Root "root" Vocative "vocative" Xcomp "xcomp"
}

impl Dep {
    /// The id of the bare label, which is the same in every lexicon and index.
    #[inline]
    pub const fn id(self) -> LabelId {
        LabelId(self as u16)
    }
}

/// The labels of a lexicon or an index. Every [`Dep`] and then every [`Sense`] comes first.
#[derive(Clone)]
pub struct Labels {
    texts: Interner,
    deps: Vec<Dep>,
}

impl Default for Labels {
    fn default() -> Self {
        let mut texts = Interner::default();
        for name in Dep::ALL.iter().map(|dep| dep.name()).chain(Sense::ALL.map(Sense::name)) {
            texts.intern(name);
        }
        Self { texts, deps: [Dep::ALL, &[Dep::Dep; Sense::ALL.len()]].concat() }
    }
}

impl Labels {
    /// The most distinct labels that an index may hold.
    pub const LIMIT: usize = 65_000;

    /// The id of a label, new if need be.
    pub fn intern(&mut self, label: &str) -> Result<LabelId> {
        if let Some(id) = self.id(label) {
            return Ok(id);
        }
        if self.deps.len() == Self::LIMIT {
            return Err(Error::Limit { what: "distinct dependency labels", limit: Self::LIMIT as u64 });
        }
        let base = label.split(':').next().and_then(|base| self.id(base));
        self.deps.push(base.map_or(Dep::Dep, |base| self.dep(base)));
        Ok(LabelId(self.texts.intern(label) as u16))
    }

    /// The id of a known label.
    #[inline]
    pub fn id(&self, label: &str) -> Option<LabelId> {
        self.texts.find(label).map(|id| LabelId(id as u16))
    }

    /// The label, subtype included.
    #[inline]
    pub fn text(&self, id: LabelId) -> &str {
        self.texts.get(id.at())
    }

    /// The relation before the colon; `dep` for a label that UD v2 does not have.
    #[inline]
    pub fn dep(&self, id: LabelId) -> Dep {
        self.deps[id.at()]
    }

    /// What follows the colon, or nothing.
    #[inline]
    pub fn subtype(&self, id: LabelId) -> &str {
        self.text(id).get(self.dep(id).name().len()..).and_then(|rest| rest.strip_prefix(':')).unwrap_or("")
    }

    /// Every label, in the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (LabelId, &str)> {
        self.texts.iter().enumerate().map(|(id, text)| (LabelId(id as u16), text))
    }
}
