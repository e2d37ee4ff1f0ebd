//! Words, spellings and lexemes.

use index_format::{Column, Dictionary, Folder, LexemeRecord, Lists, Strings, parts};

use super::Index;
use crate::Result;
use crate::graph::{Lexeme, LexemeId, Token, Upos, WordId, fold};

pub(super) struct Words {
    words: Dictionary,
    frequencies: Column<f64>,
    spellings: Dictionary,
    spelling_words: Column<WordId>,
    spelling_lexemes: Lists<LexemeId>,
    lexemes: Column<LexemeRecord>,
    forms: Strings,
    tags: Strings,
}

impl Words {
    pub fn open(folder: &Folder) -> Self {
        Self {
            words: folder.open(parts::WORDS),
            frequencies: folder.open(parts::WORD_FREQUENCIES),
            spellings: folder.open(parts::SPELLINGS),
            spelling_words: folder.open(parts::SPELLING_WORDS),
            spelling_lexemes: folder.open(parts::SPELLING_LEXEMES),
            lexemes: folder.open(parts::LEXEMES),
            forms: folder.open(parts::LEXEME_FORMS),
            tags: folder.open(parts::TAGS),
        }
    }
}

/// The word that a spelling stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolved {
    /// The word.
    pub word: WordId,
    /// Whether it is spelt otherwise than what was asked, as `cell` for `cells`.
    pub differs: bool,
}

impl Index {
    /// The dictionary of lower-cased lemmas; a rank in it is a [`WordId`].
    pub fn dictionary(&self) -> &Dictionary {
        &self.words.words
    }

    /// The id of a lemma, in any case.
    pub fn word(&self, lemma: &str) -> Result<Option<WordId>> {
        Ok(self.words.words.rank(&fold(lemma))?.map(WordId))
    }

    /// The lower-cased lemma with this id.
    #[inline]
    pub fn word_text(&self, word: WordId) -> Result<&str> {
        Ok(self.words.words.text(word.0)?)
    }

    /// F(t): a word's occurrences in sentences, plus those in imported eventualities by frequency.
    #[inline]
    pub fn word_frequency(&self, word: WordId) -> Result<f64> {
        Ok(self.words.frequencies.get(word.at())?)
    }

    /// The commonest lemma of a spelling in this corpus, or else the lemma that is spelt so.
    pub fn resolve(&self, spelling: &str) -> Result<Option<Resolved>> {
        let spelling = fold(spelling);
        let Some(rank) = self.words.spellings.rank(&spelling)? else {
            return Ok(self.word(&spelling)?.map(|word| Resolved { word, differs: false }));
        };
        let word = self.words.spelling_words.get(rank as usize)?;
        Ok(Some(Resolved { word, differs: self.word_text(word)? != spelling }))
    }

    /// The lexemes whose form is this spelling in any case, commonest first.
    pub fn lexemes_spelt(&self, spelling: &str) -> Result<&[LexemeId]> {
        match self.words.spellings.rank(&fold(spelling))? {
            Some(rank) => Ok(self.words.spelling_lexemes.get(rank as usize)?),
            None => Ok(&[]),
        }
    }

    /// Word and tags of every lexeme, by [`LexemeId`].
    pub fn lexemes(&self) -> &Column<LexemeRecord> {
        &self.words.lexemes
    }

    /// The lower-cased lemma of a word in a graph.
    #[inline]
    pub fn word_of(&self, token: Token) -> Result<WordId> {
        Ok(self.words.lexemes.get(token.lexeme.at())?.word)
    }

    /// XPOS and features, by [`LexemeRecord::tags`].
    pub fn tags(&self, tags: u32) -> Result<(&str, &str)> {
        let text = self.words.tags.get(tags as usize)?;
        Ok(text.split_once('\t').unwrap_or((text, "")))
    }

    /// The number of distinct [`tags`](Self::tags).
    pub fn tag_count(&self) -> Result<usize> {
        Ok(self.words.tags.count()?)
    }

    /// A lexeme's form.
    pub fn form(&self, id: LexemeId) -> Result<&str> {
        let text = self.words.forms.get(id.at())?;
        Ok(text.split_once('\t').map_or(text, |(form, _)| form))
    }

    /// All of a lexeme.
    pub fn lexeme(&self, id: LexemeId) -> Result<Lexeme<'_>> {
        let record = self.words.lexemes.get(id.at())?;
        let text = self.words.forms.get(id.at())?;
        let (form, lemma) = match text.split_once('\t') {
            Some(both) => both,
            None => (text, self.word_text(record.word)?),
        };
        let (xpos, feats) = self.tags(record.tags)?;
        Ok(Lexeme { form, lemma, upos: Upos::from_stored(record.upos), xpos, feats })
    }
}
