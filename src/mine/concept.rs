//! The head or tail of a tuple: up to four words.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::graph::WordId;
use crate::{Index, Result};

/// The most words that a mined concept has.
pub const MAX_CONCEPT_WORDS: usize = 4;

/// What a personal pronoun stands for.
pub(super) const PERSON: &str = "person";
/// The id of [`PERSON`] in an index that lacks the word.
const ABSENT_PERSON: WordId = WordId(u32::MAX - 1);

/// Words of an index or of a model. Each is stored plus 1, so that concepts order as their texts do.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    FromBytes,
    IntoBytes,
    Immutable,
    KnownLayout,
)]
#[repr(transparent)]
pub(super) struct Concept([u32; MAX_CONCEPT_WORDS]);

impl Concept {
    /// `None` for no words or too many.
    #[inline]
    pub fn new(words: impl IntoIterator<Item = WordId>) -> Option<Self> {
        let mut concept = Self::default();
        for (at, word) in words.into_iter().enumerate() {
            *concept.0.get_mut(at)? = word.0 + 1;
        }
        (concept.0[0] != 0).then_some(concept)
    }

    #[inline]
    pub fn words(self) -> impl Iterator<Item = WordId> + Clone {
        self.0.into_iter().map_while(|stored| stored.checked_sub(1).map(WordId))
    }

    #[inline]
    pub fn first(self) -> WordId {
        WordId(self.0[0] - 1)
    }

    #[inline]
    pub fn last(self) -> WordId {
        WordId(self.0[self.len() - 1] - 1)
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().filter(|&&stored| stored != 0).count()
    }

    #[inline]
    pub fn shares_a_word_with(self, other: Self) -> bool {
        self.words().any(|word| other.0.iter().fold(false, |found, &stored| found | (stored == word.0 + 1)))
    }

    /// The concept of an index that has these lemmas.
    pub fn of_lemmas(index: &Index, lemmas: &str) -> Result<Option<Self>> {
        let word = |lemma| if lemma == PERSON { person(index).map(Some) } else { index.word(lemma) };
        Ok(lemmas.split(' ').map(word).collect::<Result<Option<Vec<_>>>>()?.and_then(Self::new))
    }

    pub fn text(self, index: &Index) -> Result<String> {
        let mut text = String::new();
        for word in self.words() {
            text.extend([if text.is_empty() { "" } else { " " }, word_text(index, word)?]);
        }
        Ok(text)
    }
}

/// The word that personal pronouns become.
pub(super) fn person(index: &Index) -> Result<WordId> {
    Ok(index.word(PERSON)?.unwrap_or(ABSENT_PERSON))
}

pub(super) fn is_in_index(word: WordId) -> bool {
    word != ABSENT_PERSON
}

pub(super) fn word_text(index: &Index, word: WordId) -> Result<&str> {
    if is_in_index(word) { index.word_text(word) } else { Ok(PERSON) }
}

pub(super) fn word_frequency(index: &Index, word: WordId) -> Result<f64> {
    if is_in_index(word) { index.word_frequency(word) } else { Ok(1.0) }
}

/// The two ends of a tuple, as positions in arrays of two.
pub(super) const HEAD: usize = 0;
pub(super) const TAIL: usize = 1;
