//! What is a graph? Sentences, eventualities and pairs in memory, and the tags that they use.
//!
//! A graph is a run of [`Token`]s whose ids refer to a [`Lexicon`]. Readers fill a [`Batch`] of
//! graphs that share one; the index stores the same tokens under its own ids.

mod batch;
mod cycles;
mod label;
mod lexicon;
mod sense;
mod upos;

use std::borrow::Cow;

pub use batch::{Batch, Eventuality, MAX_EVENTUALITY_WORDS, Occurrence, Pair, Sentence};
pub(crate) use cycles::Cycles;
pub use index_format::{
    Edge, GraphId, Key, LabelId, LexemeId, MAX_GRAPH_WORDS, PatternId, Structure, Token, WordId,
};
pub use label::{Dep, Labels};
pub use lexicon::{Interner, Lexeme, Lexicon};
pub use sense::Sense;
use unicode_normalization::UnicodeNormalization;
pub use upos::Upos;

/// The three kinds of graph.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A parsed sentence
    Sentence,
    /// A clause-sized graph; equal ones are merged
    Eventuality,
    /// Two eventualities, joined by their discourse senses
    Pair,
}

impl Kind {
    /// Every kind, in the order in which a default is chosen.
    pub const ALL: [Self; 3] = [Self::Sentence, Self::Eventuality, Self::Pair];

    /// The name in output and options.
    pub fn name(self) -> &'static str {
        ["sentence", "eventuality", "pair"][self as usize]
    }
}

/// The form in which lemmas and spellings are looked up: lower case, NFC.
pub fn fold(text: &str) -> Cow<'_, str> {
    if !text.is_ascii() {
        Cow::Owned(text.to_lowercase().nfc().collect())
    } else if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        Cow::Borrowed(text)
    }
}

/// A graph with the lexicon that explains it. Positions count from 0.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    /// What its ids mean.
    pub lexicon: &'a Lexicon,
    /// Its words and edges.
    pub structure: Structure<'a>,
}

impl<'a> Graph<'a> {
    /// The graph in these records.
    #[inline]
    pub fn new(lexicon: &'a Lexicon, records: &'a [Token]) -> Self {
        Self { lexicon, structure: Structure::new(records) }
    }

    /// The words, in sentence order.
    #[inline]
    pub fn tokens(self) -> &'a [Token] {
        self.structure.tokens()
    }

    /// The lower-cased lemma at a position.
    #[inline]
    pub fn word(self, at: usize) -> &'a str {
        self.lexicon.word(self.tokens()[at].lexeme)
    }

    /// The part of speech at a position.
    #[inline]
    pub fn upos(self, at: usize) -> Upos {
        self.lexicon.upos(self.tokens()[at].lexeme)
    }

    /// Form, lemma, tags and features at a position.
    #[inline]
    pub fn lexeme(self, at: usize) -> Lexeme<'a> {
        self.lexicon.lexeme(self.tokens()[at].lexeme)
    }

    /// The label of the edge from a position's first head, without its subtype.
    #[inline]
    pub fn dep(self, at: usize) -> Dep {
        self.lexicon.labels.dep(self.tokens()[at].label)
    }

    /// The key under which this graph, as an eventuality, merges with equal ones: a hash of its
    /// pattern, lemmas and edges.
    pub fn content_key(self, pattern: &str) -> Key {
        let words = self.tokens().iter().map(|token| self.lexicon.word(token.lexeme));
        content_key(pattern, words, self.structure, &self.lexicon.labels)
    }
}

/// [`Graph::content_key`], for a graph whose words and labels are not in a lexicon.
pub(crate) fn content_key<'w>(
    pattern: &str,
    words: impl Iterator<Item = &'w str>,
    structure: Structure<'_>,
    labels: &Labels,
) -> Key {
    let mut bytes = smallvec::SmallVec::<[u8; 512]>::new();
    let mut field = |text: &str, numbers: [usize; 2]| {
        bytes.extend_from_slice(text.as_bytes());
        let [[a, b], [c, d]] = numbers.map(|number| (number as u16).to_le_bytes());
        // 0xFF occurs in no UTF-8 text, so fields cannot run together.
        bytes.extend_from_slice(&[0xff, a, b, c, d]);
    };
    field(pattern, [structure.tokens().len(), 0]);
    words.for_each(|word| field(word, [0, 0]));
    structure.edges().for_each(|edge| field(labels.text(edge.label), [edge.head, edge.dependent]));
    hashed_key(&bytes)
}

/// The key that an id stands for: its own 40 hex digits, as in ASER, or else a hash of it.
pub fn parse_key(id: &str) -> Key {
    // No branch on a digit: ids are random, so half of those would be mispredicted.
    let is_digit = |byte: &u8| byte.is_ascii_digit() | (b'a'..=b'f').contains(&(byte | 0x20));
    match <&[u8; 40]>::try_from(id.as_bytes()) {
        Ok(digits) if digits.iter().fold(true, |all, byte| all & is_digit(byte)) => {
            let values = digits.map(|digit| (digit & 15) + (digit >> 6) * 9);
            Key(std::array::from_fn(|at| values[2 * at] << 4 | values[2 * at + 1]))
        }
        _ => hashed_key(id.as_bytes()),
    }
}

fn hashed_key(bytes: &[u8]) -> Key {
    let mut key = [0; 20];
    key[..16].copy_from_slice(&xxhash_rust::xxh3::xxh3_128(bytes).to_be_bytes());
    key[16..].copy_from_slice(&xxhash_rust::xxh3::xxh3_64_with_seed(bytes, 1).to_be_bytes()[..4]);
    Key(key)
}

/// Whether XPOS and features, in either of which a parser may say so, mark a finite verb in the past tense.
pub fn is_past(xpos: &str, feats: &str) -> bool {
    xpos == "VBD" || feats.contains("Tense=Past") && feats.contains("VerbForm=Fin")
}

/// The position of the word labelled `root`; failing that, of the first word without a head.
pub fn root(tokens: &[Token]) -> Option<usize> {
    let headless = |token: &Token| token.head().is_none();
    let labelled = tokens.iter().position(|token| headless(token) && token.label == Dep::Root.id());
    labelled.or_else(|| tokens.iter().position(headless))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_its_own_key_exactly_when_it_is_hex() {
        for last in (0..128).map(char::from) {
            let (id, mut key) = (format!("0123456789abcdefFEDCBA98765432100a1b2c3{last}"), [0; 20]);
            let plain = hex::decode_to_slice(&id, &mut key).map_or(hashed_key(id.as_bytes()), |()| Key(key));
            assert_eq!(parse_key(&id), plain);
        }
    }
}
