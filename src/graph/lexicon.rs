//! Strings to ids and back, in memory.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{Labels, LexemeId, PatternId, Upos, fold};
use crate::{Error, Result};

/// Distinct strings, numbered in the order of their arrival.
#[derive(Clone, Default)]
pub struct Interner {
    text: String,
    ends: Vec<usize>,
    ids: HashTable<u32>,
    hasher: RandomState,
}

impl Interner {
    /// The number of a string, new if need be. The caller keeps the count below 2^32.
    pub fn intern(&mut self, string: &str) -> usize {
        let Self { text, ends, ids, hasher } = self;
        let entry = ids.entry(
            hasher.hash_one(string),
            |&id| piece(text, ends, id as usize) == string,
            |&id| hasher.hash_one(piece(text, ends, id as usize)),
        );
        let id = entry.or_insert_with(|| {
            text.push_str(string);
            ends.push(text.len());
            u32::try_from(ends.len() - 1).expect("callers limit the number of strings")
        });
        *id.get() as usize
    }

    /// The number of a known string.
    #[inline]
    pub fn find(&self, string: &str) -> Option<usize> {
        self.ids
            .find(self.hasher.hash_one(string), |&id| self.get(id as usize) == string)
            .map(|&id| id as usize)
    }

    /// The string with this number.
    #[inline]
    pub fn get(&self, id: usize) -> &str {
        piece(&self.text, &self.ends, id)
    }

    /// Every string, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len()).map(|id| self.get(id))
    }
}

#[inline]
fn piece<'a>(text: &'a str, ends: &[usize], id: usize) -> &'a str {
    &text[id.checked_sub(1).map_or(0, |before| ends[before])..ends[id]]
}

/// What CoNLL-U says of a word apart from its place in the tree. A missing field is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lexeme<'a> {
    /// The word as written.
    pub form: &'a str,
    /// Its lemma as written.
    pub lemma: &'a str,
    /// Its universal part of speech.
    pub upos: Upos,
    /// Its language's own tag.
    pub xpos: &'a str,
    /// Its features, such as `Number=Plur|Person=3`.
    pub feats: &'a str,
}

/// Where the fields of a lexeme end within its interned text.
#[derive(Clone, Copy)]
struct Fields {
    /// Where that text starts in the interner's, which spares the commonest reads a cache miss.
    start: usize,
    ends: [u32; 5],
    upos: Upos,
}

/// The lexemes, labels and pattern names that some graphs use.
#[derive(Clone, Default)]
pub struct Lexicon {
    /// Each lexeme as `word`, `form`, `lemma`, `xpos`, `feats` and `upos`, joined by tabs.
    lexemes: Interner,
    fields: Vec<Fields>,
    scratch: String,
    /// The dependency labels.
    pub labels: Labels,
    patterns: Interner,
}

impl Lexicon {
    /// The id of a lexeme, new if need be. Tabs and line ends in it become spaces.
    pub fn intern(&mut self, lexeme: Lexeme<'_>) -> LexemeId {
        let mut text = std::mem::take(&mut self.scratch);
        text.clear();
        let push = |field: &str| {
            let breaks = |byte: u8| matches!(byte, b'\t' | b'\n' | b'\r');
            if field.bytes().any(breaks) {
                text.push_str(&field.replace(['\t', '\n', '\r'], " "));
            } else {
                text.push_str(field);
            }
            text.push('\t');
            text.len() as u32 - 1
        };
        let ends = [&fold(lexeme.lemma), lexeme.form, lexeme.lemma, lexeme.xpos, lexeme.feats].map(push);
        text.push(char::from(lexeme.upos as u8));
        let id = self.add(&text, Fields { start: 0, ends, upos: lexeme.upos });
        self.scratch = text;
        id
    }

    /// The id here of another lexicon's lexeme, new if need be.
    pub fn adopt(&mut self, other: &Self, id: LexemeId) -> LexemeId {
        self.add(other.lexemes.get(id.at()), other.fields[id.at()])
    }

    fn add(&mut self, text: &str, fields: Fields) -> LexemeId {
        let id = self.lexemes.intern(text);
        if id == self.fields.len() {
            self.fields.push(Fields { start: self.lexemes.text.len() - text.len(), ..fields });
        }
        LexemeId(id as u32)
    }

    /// Every lexeme's id, in order.
    pub fn lexemes(&self) -> impl ExactSizeIterator<Item = LexemeId> + use<> {
        (0..self.fields.len() as u32).map(LexemeId)
    }

    /// All of a lexeme.
    #[inline]
    pub fn lexeme(&self, id: LexemeId) -> Lexeme<'_> {
        let Fields { start, ends, upos } = self.fields[id.at()];
        let (text, [word, form, lemma, xpos, feats]) =
            (&self.lexemes.text, ends.map(|end| start + end as usize));
        Lexeme {
            form: &text[word + 1..form],
            lemma: &text[form + 1..lemma],
            upos,
            xpos: &text[lemma + 1..xpos],
            feats: &text[xpos + 1..feats],
        }
    }

    /// A lexeme's lemma as it is looked up: see [`fold`].
    #[inline(always)]
    pub fn word(&self, id: LexemeId) -> &str {
        let Fields { start, ends, .. } = &self.fields[id.at()];
        &self.lexemes.text[*start..start + ends[0] as usize]
    }

    /// A lexeme's part of speech.
    #[inline]
    pub fn upos(&self, id: LexemeId) -> Upos {
        self.fields[id.at()].upos
    }

    /// The id of a pattern name, new if need be.
    pub fn intern_pattern(&mut self, name: &str) -> Result<PatternId> {
        const LIMIT: u16 = 1000;
        let id = u16::try_from(self.patterns.intern(name)).ok().filter(|&id| id < LIMIT);
        id.map(PatternId).ok_or(Error::Limit { what: "distinct eventuality patterns", limit: LIMIT.into() })
    }

    /// A pattern's name.
    pub fn pattern(&self, id: PatternId) -> &str {
        self.patterns.get(id.at())
    }

    /// Every pattern name, in the order of their ids.
    pub fn patterns(&self) -> impl ExactSizeIterator<Item = &str> {
        self.patterns.iter()
    }
}
