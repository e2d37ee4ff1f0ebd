//! From what a user types to the terms and verbs of the tables.

use itertools::Itertools;

use crate::build::domains::spans::LONGEST;
use crate::graph::fold;
use crate::index::domains::{TermId, VerbId};
use crate::query::words::Resolver;
use crate::{Index, Progress, Result};

/// Resolves typed terms and verbs against an index.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub index: &'a Index,
    pub words: Resolver<'a>,
}

impl<'a> Terms<'a> {
    pub fn new(index: &'a Index, exact: bool) -> Self {
        Self { index, words: Resolver::new(index, exact) }
    }

    /// The lemma of a typed token, or else the token.
    fn lemma<'t>(&self, token: &'t str) -> Result<&'t str>
    where
        'a: 't,
    {
        self.words.word(token)?.map_or(Ok(token), |word| self.index.word_text(word))
    }

    /// The one term that all of `typed` stands for: the commonest, if it can be read as several.
    pub fn term(&self, typed: &str) -> Result<Option<TermId>> {
        let typed = fold(typed).split_whitespace().join(" ");
        let mut terms = Vec::from_iter(self.words.word(&typed)?.map(TermId::from));
        let tokens = typed.split([' ', '-']).collect_vec();
        if (2..=LONGEST).contains(&tokens.len()) {
            // A term has its head as a lemma; one from ASER has only lemmas.
            let lemmas: Vec<&str> = tokens.iter().map(|token| self.lemma(token)).try_collect()?;
            let spellings =
                tokens.iter().zip(&lemmas).map(|(&token, &lemma)| [token, lemma].into_iter().dedup());
            for spelling in spellings.multi_cartesian_product() {
                for joints in (1..tokens.len()).map(|_| [" ", "-"]).multi_cartesian_product() {
                    terms.extend(
                        self.index
                            .phrase(&spelling.iter().copied().interleave(joints).collect::<String>())?,
                    );
                }
            }
        }
        let counted: Vec<_> = terms
            .into_iter()
            .map(|term| self.index.term_frequency(term).map(|count| (count, term)))
            .try_collect()?;
        Ok(counted.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, term)| term))
    }

    /// The verb that `typed` stands for, such as `consist of` for "consists of".
    pub fn verb(&self, typed: &str) -> Result<Option<VerbId>> {
        let typed = fold(typed).split_whitespace().join(" ");
        let (first, rest) = typed.split_at(typed.find(' ').unwrap_or(typed.len()));
        let active = format!("{}{rest}", self.lemma(first)?);
        // A participle with a preposition, as in "made of", is likelier the passive than the past.
        let passive = (!rest.is_empty() && active != typed).then(|| format!("be {typed}"));
        let mut verbs = Vec::new();
        for text in passive.iter().chain([&active, &typed]) {
            if let Some(verb) = self.index.verb(text)? {
                verbs.push((self.index.verb_frequency(verb)?, verb));
            }
        }
        Ok(verbs.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, verb)| verb))
    }
}

/// Tells the user if what they typed is read as something else.
pub(super) fn note_reading(typed: &str, read: &str, notes: &dyn Progress) {
    if fold(typed).split_whitespace().ne(read.split(' ')) {
        notes.note(&format!("`{typed}` is read as `{read}`. --exact takes words as they are"));
    }
}
