//! An eventuality or a pair as mining reads it: each word with what is known of it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use index_format::{Dictionary, LexemeRecord};
use smallvec::SmallVec;

use super::concept::{Concept, person, word_text};
use super::english;
use super::model::{ConceptId, Knowledge};
use crate::graph::{Dep, LabelId, Labels, Structure, Upos, WordId, is_past};
use crate::{Index, Result};

/// The most words of a graph that the default method mines: a bit for each fits one integer.
pub const MAX_MINED_WORDS: usize = 128;

/// A set of positions in a graph.
pub(super) type Positions = u128;

/// The members of a set, ascending.
#[inline]
pub(super) fn each(mut positions: Positions) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let at = (positions != 0).then(|| positions.trailing_zeros() as usize)?;
        positions &= positions - 1;
        Some(at)
    })
}

/// What a lemma is to mining, and its id in the model.
#[derive(Clone, Copy, Default)]
pub(super) struct Lemma(u32);

impl Lemma {
    const READ: u32 = 1 << 31;
    pub const WORDLIKE: u32 = 1 << 30;
    pub const EMPTY: u32 = 1 << 29;
    pub const LIGHT: u32 = 1 << 28;
    pub const NEGATOR: u32 = 1 << 27;
    pub const DENIES: u32 = 1 << 26;
    pub const PERSONAL: u32 = 1 << 25;
    pub const INDEFINITE: u32 = 1 << 24;
    /// The bits below the classes hold the model's id plus 1.
    pub const MAX_MODEL_WORDS: u32 = (1 << 24) - 1;

    fn read(text: &str, in_model: Option<u32>) -> Self {
        let classes = [
            (Self::WORDLIKE, english::is_wordlike(text)),
            (Self::EMPTY, english::is_empty_word(text)),
            (Self::LIGHT, english::is_light_verb(text)),
            (Self::NEGATOR, english::is_negator(text)),
            (Self::DENIES, english::denies_its_complement(text)),
            (Self::PERSONAL, english::is_personal_pronoun(text)),
            (Self::INDEFINITE, matches!(text, "a" | "an")),
        ];
        Self(
            Self::READ
                | classes.iter().map(|&(bit, is)| if is { bit } else { 0 }).sum::<u32>()
                | in_model.map_or(0, |id| id + 1),
        )
    }

    #[inline]
    pub fn is(self, class: u32) -> bool {
        self.0 & class != 0
    }

    #[inline]
    pub fn in_model(self) -> Option<WordId> {
        (self.0 & Self::MAX_MODEL_WORDS).checked_sub(1).map(WordId)
    }
}

/// An index's words as mining knows them. Each is worked out on first use, so that a query pays
/// for its own words only.
pub(super) struct Vocabulary<'a> {
    pub index: &'a Index,
    pub labels: &'a Labels,
    pub person: WordId,
    model_words: Option<&'a Dictionary>,
    lemmas: Box<[AtomicU32]>,
    /// By tag set: 0 until read, then a bit each for read, plural and past.
    inflections: Box<[AtomicU32]>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(index: &'a Index, model_words: Option<&'a Dictionary>) -> Result<Self> {
        let zeroes = |count| (0..count).map(|_| AtomicU32::new(0)).collect();
        Ok(Self {
            index,
            labels: index.labels()?,
            person: person(index)?,
            model_words,
            lemmas: zeroes(index.dictionary().count()?),
            inflections: zeroes(index.tag_count()?),
        })
    }

    #[inline]
    pub fn lemma(&self, word: WordId) -> Result<Lemma> {
        match self.lemmas.get(word.at()).map(|lemma| lemma.load(Relaxed)) {
            Some(known @ 1..) => Ok(Lemma(known)),
            _ => self.read_lemma(word),
        }
    }

    #[cold]
    fn read_lemma(&self, word: WordId) -> Result<Lemma> {
        let text = word_text(self.index, word)?;
        let lemma = Lemma::read(text, self.model_words.map(|words| words.rank(text)).transpose()?.flatten());
        if let Some(slot) = self.lemmas.get(word.at()) {
            slot.store(lemma.0, Relaxed);
        }
        Ok(lemma)
    }

    /// The seeds' concept that has the words of one of the index's.
    pub fn known(&self, concept: Concept, knowledge: &Knowledge<'_>) -> Result<Option<ConceptId>> {
        let words = concept
            .words()
            .map(|word| Ok(self.lemma(word)?.in_model()))
            .collect::<Result<SmallVec<[_; 4]>>>()?;
        Ok(knowledge.concept(words.into_iter()))
    }

    /// Whether a lexeme is plural, and whether it is in the past tense.
    #[inline]
    fn inflection(&self, lexeme: LexemeRecord) -> Result<(bool, bool)> {
        let slot = &self.inflections[lexeme.tags as usize];
        if slot.load(Relaxed) == 0 {
            let (xpos, feats) = self.index.tags(lexeme.tags)?;
            let plural = matches!(xpos, "NNS" | "NNPS") || feats.contains("Number=Plur");
            let past = is_past(xpos, feats);
            slot.store(1 | u32::from(plural) << 1 | u32::from(past) << 2, Relaxed);
        }
        let bits = slot.load(Relaxed);
        Ok((bits & 2 != 0, bits & 4 != 0))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Word {
    pub id: WordId,
    pub lemma: Lemma,
    pub upos: Upos,
    pub dep: Dep,
    pub label: LabelId,
    pub head: Option<usize>,
    pub plural: bool,
    /// Its dependents, by any edge.
    pub dependents: Positions,
}

/// A graph of up to [`MAX_MINED_WORDS`] words. One is reused for many graphs.
#[derive(Default)]
pub(super) struct Clause {
    pub words: Vec<Word>,
    /// By relation: the words that depend on something by it.
    by_dep: Vec<Positions>,
    /// The words that are negated, or under a word such as "unable".
    pub denied: Positions,
    /// Whether it tells of the past, which general truths seldom do.
    pub past: bool,
}

impl Clause {
    /// Reads a graph, unless it is too long.
    pub fn read(&mut self, graph: Structure<'_>, vocabulary: &Vocabulary<'_>) -> Result<bool> {
        if graph.tokens().len() > MAX_MINED_WORDS {
            return Ok(false);
        }
        self.words.clear();
        self.by_dep.clear();
        self.by_dep.resize(Dep::ALL.len(), 0);
        (self.denied, self.past) = (0, false);
        for token in graph.tokens() {
            let lexeme = vocabulary.index.lexemes().get(token.lexeme.at())?;
            let (plural, past) = vocabulary.inflection(lexeme)?;
            self.past |= past;
            self.words.push(Word {
                id: lexeme.word,
                lemma: vocabulary.lemma(lexeme.word)?,
                upos: Upos::from_stored(lexeme.upos),
                dep: vocabulary.labels.dep(token.label),
                label: token.label,
                head: token.head(),
                plural,
                dependents: 0,
            });
        }
        graph.edges().for_each(|edge| {
            self.words[edge.head].dependents |= 1 << edge.dependent;
            self.by_dep[vocabulary.labels.dep(edge.label) as usize] |= 1 << edge.dependent;
        });
        for at in 0..self.words.len() {
            let word = self.words[at];
            if word.lemma.is(Lemma::NEGATOR) {
                self.deny(word.head.unwrap_or(at));
            } else if word.lemma.is(Lemma::DENIES) {
                each(word.dependents & !self.by_dep[Dep::Nsubj as usize])
                    .for_each(|complement| self.deny(complement));
            }
        }
        Ok(true)
    }

    /// Denies a word and all under it.
    fn deny(&mut self, at: usize) {
        let mut fresh: Positions = 1 << at;
        while fresh != 0 {
            self.denied |= fresh;
            fresh = each(fresh).fold(0, |below, at| below | self.words[at].dependents) & !self.denied;
        }
    }

    /// The dependents of a word that bear a relation.
    #[inline]
    pub fn under(&self, at: usize, dep: Dep) -> Positions {
        self.words[at].dependents & self.by_dep[dep as usize]
    }

    /// Whether the two halves of a pair have the same subject. A second half without one, or with
    /// a third-person pronoun for one, goes on about the first's.
    pub fn shares_subject(&self) -> bool {
        let roots = (0..self.words.len()).filter(|&at| self.words[at].dep == Dep::Root);
        let mut subjects =
            roots.map(|root| each(self.under(root, Dep::Nsubj)).next().map(|at| self.words[at]));
        match (subjects.next().flatten(), subjects.next().flatten()) {
            (Some(first), Some(second)) => {
                let refers_to = |pronoun: Word, noun: Word| {
                    pronoun.upos == Upos::Pron && !pronoun.lemma.is(Lemma::PERSONAL) && noun.upos.is_noun()
                };
                first.id == second.id || refers_to(first, second) || refers_to(second, first)
            }
            _ => true,
        }
    }
}
