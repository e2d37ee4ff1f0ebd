//! Dictionaries, lexemes, labels and patterns.

use index_format::{UPOS, domains, parts};

use super::Checker;
use crate::Result;
use crate::graph::{LexemeId, fold};

impl Checker<'_> {
    pub(super) fn vocabulary(&self) -> Result<()> {
        let (index, folder, described) = (self.index, &self.index.folder, &self.index.description);
        let (spellings, lexemes) = (folder.open(parts::SPELLINGS), index.lexemes().count()?);
        let words = described.counts.words as usize;
        let dictionaries = [
            (index.dictionary(), words),
            (&spellings, spellings.count()?),
            (&folder.open(domains::PHRASES), described.domains.phrases as usize),
            (index.verbs(), described.domains.verbs as usize),
        ];
        for (dictionary, strings) in dictionaries {
            self.progress.advance(0)?;
            dictionary.verify(strings)?;
        }
        for part in [parts::TAGS, parts::LABELS, parts::PATTERNS] {
            let strings = folder.open(part);
            strings.verify(strings.count()?)?;
        }
        let labels = folder.open(parts::LABELS);
        let agrees = index.labels().is_ok_and(|known| {
            labels.all().is_ok_and(|stored| known.iter().map(|(_, label)| label).eq(stored))
        });
        self.require(agrees, parts::LABELS.name(), "a label is repeated or out of place")?;

        folder.open(parts::WORD_FREQUENCIES).verify(words)?;
        index.lexemes().verify(lexemes)?;
        folder.open(parts::LEXEME_FORMS).verify(lexemes)?;
        let tags = index.tag_count()?;
        self.each(parts::LEXEMES.name(), lexemes, |at| {
            let record = index.lexemes().get(at)?;
            Ok(record.word.at() < words
                && (record.tags as usize) < tags
                && usize::from(record.upos) < UPOS.len())
        })?;

        let (commonest, spelt) = (folder.open(parts::SPELLING_WORDS), folder.open(parts::SPELLING_LEXEMES));
        commonest.verify(spellings.count()?)?;
        spelt.verify(spellings.count()?)?;
        spelt.items().verify(lexemes)?;
        self.each(parts::SPELLING_LEXEMES.name(), spellings.count()?, |at| {
            let (spelling, word, mut has_word) = (spellings.text(at as u32)?, commonest.get(at)?, false);
            let mut list: Vec<LexemeId> = spelt.get(at)?.to_vec();
            for &lexeme in &list {
                if lexeme.at() >= lexemes || fold(index.form(lexeme)?) != spelling {
                    return Ok(false);
                }
                has_word |= { index.lexemes().get(lexeme.at())?.word } == word;
            }
            list.sort_unstable();
            Ok(has_word && list.is_sorted_by(|a, b| a < b))
        })
    }
}
