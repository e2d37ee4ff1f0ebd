//! The terms, the relation tables and the domain model.

mod model;
mod nearest;
mod tables;
mod verify;

use index_format::domains::{self, PhraseRecord};
pub use index_format::domains::{Cell, ModelDescription, Table, TermId, VerbId, VerbRecord};
use index_format::{Column, Dictionary, Folder};
pub use model::{DomainModel, Vector};
pub use tables::Tables;
pub(crate) use tables::database_options;

use super::Index;
use crate::Result;
use crate::graph::WordId;

pub(crate) struct Domains {
    word_frequencies: Column<f64>,
    phrases: Dictionary,
    phrase_records: Column<PhraseRecord>,
    verbs: Dictionary,
    verb_records: Column<VerbRecord>,
    model: model::Parts,
    database: tables::Handles,
}

impl Domains {
    pub fn open(folder: &Folder) -> Self {
        Self {
            word_frequencies: folder.open(index_format::parts::WORD_FREQUENCIES),
            phrases: folder.open(domains::PHRASES),
            phrase_records: folder.open(domains::PHRASE_RECORDS),
            verbs: folder.open(domains::VERBS),
            verb_records: folder.open(domains::VERB_RECORDS),
            model: model::Parts::open(folder),
            database: tables::Handles::default(),
        }
    }
}

impl Index {
    /// F(t) of every word.
    pub(crate) fn word_frequencies(&self) -> Result<&[f64]> {
        Ok(self.domains.word_frequencies.all()?)
    }

    /// The number of words and multiword terms; every [`TermId`] is below it.
    pub fn term_count(&self) -> usize {
        (self.description.counts.words + self.description.domains.phrases) as usize
    }

    /// A multiword term's rank among its kind; None for a word.
    #[inline]
    fn phrase_rank(&self, term: TermId) -> Option<u32> {
        term.0.checked_sub(self.description.counts.words as u32)
    }

    /// The multiword term that is spelt exactly so.
    pub fn phrase(&self, text: &str) -> Result<Option<TermId>> {
        Ok(self.domains.phrases.rank(text)?.map(|rank| TermId(self.description.counts.words as u32 + rank)))
    }

    /// The multiword terms whose head is this word.
    pub fn phrases_headed_by(&self, word: WordId) -> Result<Vec<TermId>> {
        let numbered = (self.description.counts.words as u32..).zip(self.domains.phrase_records.all()?);
        Ok(numbered.filter(|(_, record)| { record.head } == word).map(|(id, _)| TermId(id)).collect())
    }

    /// A term as it is shown and looked up.
    #[inline]
    pub fn term_text(&self, term: TermId) -> Result<&str> {
        match self.phrase_rank(term) {
            Some(rank) => Ok(self.domains.phrases.text(rank)?),
            None => self.word_text(WordId(term.0)),
        }
    }

    /// F(t): see [`word_frequency`](Self::word_frequency).
    #[inline]
    pub fn term_frequency(&self, term: TermId) -> Result<f64> {
        match self.phrase_rank(term) {
            Some(rank) => Ok(self.domains.phrase_records.get(rank as usize)?.frequency),
            None => self.word_frequency(WordId(term.0)),
        }
    }

    /// The word that governs a multiword term; for a word, itself.
    pub fn term_head(&self, term: TermId) -> Result<WordId> {
        match self.phrase_rank(term) {
            Some(rank) => Ok(self.domains.phrase_records.get(rank as usize)?.head),
            None => Ok(WordId(term.0)),
        }
    }

    /// The verbs of the relation tables; a rank among them is a [`VerbId`].
    pub fn verbs(&self) -> &Dictionary {
        &self.domains.verbs
    }

    /// The verb that is spelt exactly so: `eat`, `consist of`, `be made of`.
    pub fn verb(&self, text: &str) -> Result<Option<VerbId>> {
        Ok(self.domains.verbs.rank(text)?.map(VerbId))
    }

    /// A verb with its particle and preposition.
    #[inline]
    pub fn verb_text(&self, verb: VerbId) -> Result<&str> {
        Ok(self.domains.verbs.text(verb.0)?)
    }

    /// F(v): how often a verb has a subject or an object, whichever is commoner.
    pub fn verb_frequency(&self, verb: VerbId) -> Result<f64> {
        Ok(self.verb_record(verb)?.frequency)
    }

    /// What is known of a verb besides its text.
    #[inline]
    pub fn verb_record(&self, verb: VerbId) -> Result<VerbRecord> {
        Ok(self.domains.verb_records.get(verb.at())?)
    }
}
