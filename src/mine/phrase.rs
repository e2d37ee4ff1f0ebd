//! From a phrase as people write it to the lemmas of a concept: "reading a book" to "read book".

use std::borrow::Cow;

use itertools::Itertools;
use smallvec::SmallVec;

use super::concept::PERSON;
use super::english;
use crate::graph::{Upos, fold};
use crate::query::words::Resolver;
use crate::read::lemma;
use crate::{Index, Kind, Result};

/// The lower-cased words of a text, without the punctuation around them and their possessives.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let words = text.split(|character: char| character.is_whitespace() || character == '_');
    let bare = words.map(|word| word.trim_matches(|character: char| !character.is_alphanumeric()));
    bare.map(|word| word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word))
        .filter(|word| !word.is_empty())
        .map(fold)
}

type Words<'a> = SmallVec<[Cow<'a, str>; 8]>;

/// The words of a phrase less its determiners. A last "a" is a name, as in "vitamin a".
pub(super) fn content_words(phrase: &str) -> Words<'_> {
    let mut words: Words<'_> = tokens(phrase).collect();
    let last = words.pop();
    words.retain(|word| !english::is_determiner(word));
    words.extend(last);
    words
}

/// Those words as a mined concept has them: no leading pronoun or preposition, and `person` for a pronoun object.
fn general_words(phrase: &str) -> Words<'_> {
    let mut words = content_words(phrase);
    if words.len() > 1 && (english::is_locative(&words[0]) || english::is_personal_pronoun(&words[0])) {
        words.remove(0);
    }
    let objects = words.iter_mut().skip(1).filter(|word| english::is_personal_pronoun(word));
    objects.for_each(|word| *word = PERSON.into());
    words
}

/// The lemmas of a phrase by the rules of English alone, for comparing tuples without an index.
pub(super) fn english_lemmas(phrase: &str) -> String {
    general_words(phrase)
        .iter()
        .map(|word| lemma::candidates(word).into_iter().next().unwrap_or_else(|| word.to_string()))
        .join(" ")
}

/// Lemmatises phrases as an index has their words.
#[derive(Clone, Copy)]
pub(super) struct Lemmatiser<'a> {
    pub index: &'a Index,
    /// Take words as lemmas.
    pub exact: bool,
    /// Treat pronouns and a leading preposition as mined concepts do.
    pub generalise: bool,
}

impl<'a> Lemmatiser<'a> {
    /// The lemmas, joined by spaces. Empty if the phrase has no word.
    pub fn lemmas(&self, phrase: &str) -> Result<String> {
        let words = if self.generalise { general_words(phrase) } else { content_words(phrase) };
        let mut lemmas = Words::new();
        for word in &words {
            self.push_lemmas(word, &mut lemmas)?;
        }
        if !self.exact && words.len() > 1 {
            let takes_object = tokens(phrase)
                .skip_while(|word| *word != words[0])
                .nth(1)
                .is_some_and(|next| english::is_determiner(&next));
            // The first word may be a verb, whatever its spelling most often is: "reading", "lay".
            let verb = if words[0].ends_with("ing") {
                lemma::lemmatise(&words[0], Upos::Verb, "VBG")
            } else {
                words[0].to_string()
            };
            let graphs = |first: &str| self.graphs(first, &lemmas[1..]);
            let is_gerund = verb != words[0];
            if verb != lemmas[0]
                && (is_gerund && takes_object || graphs(&verb)? + u64::from(is_gerund) > graphs(&lemmas[0])?)
            {
                lemmas[0] = verb.into();
            }
        }
        Ok(lemmas.join(" "))
    }

    /// A word may be several, where the corpus cuts at hyphens.
    fn push_lemmas(&self, word: &str, lemmas: &mut Words<'a>) -> Result<()> {
        if let Some(reading) = Resolver::new(self.index, self.exact).readings(word)?.first() {
            return reading
                .iter()
                .try_for_each(|&word| self.index.word_text(word).map(|lemma| lemmas.push(lemma.into())));
        }
        let candidates = if self.exact { Vec::new() } else { lemma::candidates(word) };
        let known = candidates.iter().find_map(|lemma| self.index.word(lemma).transpose()).transpose()?;
        lemmas.push(match known {
            Some(word) => self.index.word_text(word)?.into(),
            None => candidates.first().map_or(word, |lemma| lemma).to_owned().into(),
        });
        Ok(())
    }

    /// How many eventualities hold the words: what tells "swimming pool" from "playing chess".
    fn graphs(&self, first: &str, rest: &[Cow<'_, str>]) -> Result<u64> {
        let lemmas = std::iter::once(first).chain(rest.iter().map(|lemma| &**lemma));
        let words = lemmas.map(|lemma| self.index.word(lemma)).collect::<Result<Option<Vec<_>>>>()?;
        words.map_or(Ok(0), |words| self.index.count_with_words(Kind::Eventuality, &words))
    }
}
