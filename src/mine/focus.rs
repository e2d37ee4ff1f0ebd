//! Narrows a run to the graphs that can hold a given head or tail.

use itertools::Itertools;
use roaring::{MultiOps, RoaringBitmap};

use super::Method;
use super::concept::Concept;
use super::english::PERSONAL_PRONOUNS;
use super::matches::{Match, Task};
use super::phrase::Lemmatiser;
use super::rank::Miner;
use crate::graph::fold;
use crate::query::words::unknown;
use crate::{Error, Kind, Progress, Result};

/// The head and the tail that are asked for, if any.
#[derive(Clone, Copy)]
pub(super) struct Focus(pub [Option<Concept>; 2]);

impl Focus {
    /// `None` if the index lacks a word, of which `notes` hears.
    pub fn of_phrases(
        miner: &Miner<'_>,
        phrases: [&Option<String>; 2],
        exact: bool,
        notes: &dyn Progress,
    ) -> Result<Option<Self>> {
        let lemmatiser =
            Lemmatiser { index: miner.index, exact, generalise: miner.model.method() == Method::Default };
        let mut focus = Self([None; 2]);
        for (end, phrase) in focus.0.iter_mut().zip(phrases) {
            let Some(phrase) = phrase else { continue };
            let lemmas = lemmatiser.lemmas(phrase)?;
            *end = Concept::of_lemmas(miner.index, &lemmas)?;
            if end.is_none() {
                for lemma in lemmas.split_terminator(' ') {
                    if miner.index.word(lemma)?.is_none() {
                        notes.note(&unknown(miner.index, lemma)?);
                        return Ok(None);
                    }
                }
                return Err(Error::Invalid(format!("`{phrase}` is not a concept of one to four words")));
            } else if lemmas != fold(phrase) {
                notes.note(&format!("`{phrase}` is read as `{lemmas}`"));
            }
        }
        Ok(Some(focus))
    }

    #[inline]
    pub fn holds(&self, found: &Match) -> bool {
        self.0.iter().zip(found.ends).all(|(wanted, end)| wanted.is_none_or(|wanted| wanted == end))
    }

    /// The graphs in which to look.
    pub fn tasks(&self, miner: &Miner<'_>) -> Result<Vec<Task>> {
        let index = miner.index;
        let holders: Vec<_> =
            self.0.iter().flatten().map(|&concept| holders(miner, concept)).try_collect()?;
        if holders.is_empty() {
            return Ok(Task::all(index));
        }
        let (eventualities, pairs) = (holders.iter().intersection(), index.pairs_touching_all(&holders)?);
        Ok([Task::of(Kind::Eventuality, &eventualities), Task::of(Kind::Pair, &pairs)]
            .into_iter()
            .flatten()
            .collect())
    }
}

/// The eventualities that may mention a concept. `person` is also what a pronoun stands for.
fn holders(miner: &Miner<'_>, concept: Concept) -> Result<RoaringBitmap> {
    let index = miner.index;
    let words: Vec<_> = concept.words().filter(|&word| word != miner.finder.vocabulary.person).collect();
    if !words.is_empty() {
        return Ok(index.with_words(Kind::Eventuality, &words)?.into_iter().map(|id| id.0).collect());
    }
    let mut holders = RoaringBitmap::new();
    for lemma in PERSONAL_PRONOUNS.iter().chain([&super::concept::PERSON]) {
        if let Some(word) = index.word(lemma)? {
            holders |= index.with_word(Kind::Eventuality, word)?;
        }
    }
    Ok(holders)
}
