//! Universal part-of-speech tags.

use index_format::UPOS;

/// A universal part of speech, in stored order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum Upos {
    /// The input gave no tag.
    #[default]
    Missing,
    Adj, Adp, Adv, Aux, Cconj, Det, Intj, Noun, Num, Part, Pron, Propn, Punct, Sconj, Sym, Verb, X,
}

impl Upos {
    /// Every tag, in stored order.
    pub const ALL: [Self; UPOS.len()] = {
        use Upos::*;
        [
            Missing, Adj, Adp, Adv, Aux, Cconj, Det, Intj, Noun, Num, Part, Pron, Propn, Punct, Sconj, Sym,
            Verb, X,
        ]
    };

    /// The tag as CoNLL-U writes it.
    pub fn name(self) -> &'static str {
        UPOS[self as usize]
    }

    /// The tag with this name.
    pub fn parse(name: &str) -> Option<Self> {
        UPOS.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|at| Self::ALL[at])
    }

    /// The tag with this stored number.
    #[inline]
    pub fn from_stored(number: u8) -> Self {
        Self::ALL.get(usize::from(number)).copied().unwrap_or(Self::X)
    }

    /// A common or a proper noun.
    #[inline]
    pub fn is_noun(self) -> bool {
        matches!(self, Self::Noun | Self::Propn)
    }
}
