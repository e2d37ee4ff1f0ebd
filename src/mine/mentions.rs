//! The concepts that a word of a clause stands for: "truck" and "fire truck"; "bark"; "read book".
//!
//! A concept must be whole. A verb keeps its object, and a name all its parts. Shorter and longer
//! readings than the plain ones are offered only if the seeds have them as concepts.

use std::ops::Range;

use smallvec::SmallVec;

use super::clause::{Clause, Lemma, Positions, Vocabulary, each};
use super::concept::Concept;
use super::model::{ConceptId, Knowledge};
use crate::Result;
use crate::graph::{Dep, Upos, WordId};

/// How a concept stands in its clause, as bits.
pub(super) mod form {
    /// It leaves out a modifier or an object.
    pub const SHORTENED: u8 = 1;
    /// It leaves out a prepositional phrase, as "group" does of "group of islands".
    pub const INCOMPLETE: u8 = 2;
    /// A bare plural or an indefinite singular, as in a general truth.
    pub const GENERIC: u8 = 4;
    /// It rests on a personal pronoun.
    pub const PRONOUN: u8 = 8;
    /// It is offered only because the seeds have it.
    pub const VOUCHED: u8 = 16;
    /// A verb, with what it takes.
    pub const EVENT: u8 = 32;
    pub const NAME: u8 = 64;
    pub const ADJECTIVE: u8 = 128;
    /// The ways of departing from the words of the graph.
    pub const DEPARTURES: u8 = SHORTENED | INCOMPLETE | PRONOUN;
}

/// A concept in a clause.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub concept: Concept,
    pub covers: Positions,
    pub known: Option<ConceptId>,
    pub form: u8,
}

impl Mention {
    /// Whether a tuple of the two says anything: "dog" is no news of "dog", nor "truck" of "fire truck".
    #[inline]
    pub fn differs_from(&self, other: &Self) -> bool {
        let has_event = (self.form | other.form) & form::EVENT != 0;
        if has_event { self.concept != other.concept } else { self.concept.last() != other.concept.last() }
    }
}

type Places = SmallVec<[usize; 6]>;

/// The mentions of each word of a clause, made on first use.
#[derive(Default)]
pub(super) struct Mentions {
    pub all: Vec<Mention>,
    by_word: Vec<Option<Range<usize>>>,
}

impl Mentions {
    pub fn clear(&mut self, clause: &Clause) {
        self.all.clear();
        self.by_word.clear();
        self.by_word.resize(clause.words.len(), None);
    }

    /// Where in [`all`](Self::all) the mentions anchored at a word are.
    #[inline]
    pub fn at(
        &mut self,
        anchor: usize,
        clause: &Clause,
        vocabulary: &Vocabulary<'_>,
        knowledge: &Knowledge<'_>,
    ) -> Result<Range<usize>> {
        if let Some(range) = &self.by_word[anchor] {
            return Ok(range.clone());
        }
        let start = self.all.len();
        let person = (vocabulary.person, vocabulary.lemma(vocabulary.person)?);
        Maker { clause, knowledge, person, out: &mut self.all }.anchor(anchor);
        Ok(self.by_word[anchor].insert(start..self.all.len()).clone())
    }
}

struct Maker<'a> {
    clause: &'a Clause,
    knowledge: &'a Knowledge<'a>,
    person: (WordId, Lemma),
    out: &'a mut Vec<Mention>,
}

impl Maker<'_> {
    fn anchor(&mut self, at: usize) {
        match self.clause.words[at].upos {
            Upos::Verb => self.verb(at),
            Upos::Adj => self.adjective(at),
            _ => {
                for (places, form) in self.nominals(at) {
                    self.offer(&places, form);
                }
            }
        }
    }

    fn offer(&mut self, places: &[usize], form: u8) {
        let covers = places.iter().fold(0, |covers, at| covers | 1 << at);
        let words = places.iter().map(|&at| match self.clause.words[at] {
            pronoun if pronoun.upos == Upos::Pron => self.person,
            word => (word.id, word.lemma),
        });
        let is_fit = |(_, lemma): (WordId, Lemma)| lemma.is(Lemma::WORDLIKE) && !lemma.is(Lemma::EMPTY);
        let is_impersonal = |&at: &usize| {
            self.clause.words[at].upos == Upos::Pron && !self.clause.words[at].lemma.is(Lemma::PERSONAL)
        };
        if covers & self.clause.denied != 0 || !words.clone().all(is_fit) || places.iter().any(is_impersonal)
        {
            return;
        }
        let Some(concept) = Concept::new(words.clone().map(|(id, _)| id)) else { return };
        let known = self.knowledge.concept(words.map(|(_, lemma)| lemma.in_model()));
        if known.is_some() || form & form::VOUCHED == 0 {
            self.out.push(Mention { concept, covers, known, form });
        }
    }

    /// The readings of a noun, a name or a personal pronoun.
    fn nominals(&self, at: usize) -> SmallVec<[(Places, u8); 4]> {
        let (clause, word) = (self.clause, self.clause.words[at]);
        let mut readings = SmallVec::new();
        let parts = |at| clause.under(at, Dep::Compound) | clause.under(at, Dep::Flat);
        let whole = each(parts(at)).fold(parts(at) | 1 << at, |whole, part| whole | parts(part));
        let of =
            each(clause.under(at, Dep::Nmod)).find(|&noun| noun > at && clause.under(noun, Dep::Case) != 0);
        match word.upos {
            Upos::Pron => readings.push((Places::from_slice(&[at]), form::PRONOUN)),
            Upos::Propn
                if word.dep == Dep::Flat
                    || word.dep == Dep::Compound
                        && word.head.is_some_and(|head| clause.words[head].upos == Upos::Propn) => {}
            Upos::Propn => {
                let adjectives = clause.under(at, Dep::Amod);
                let form = form::NAME | if of.is_some() { form::INCOMPLETE } else { 0 };
                readings
                    .push((each(whole).collect(), form | if adjectives != 0 { form::SHORTENED } else { 0 }));
                if adjectives != 0 {
                    readings.push((each(whole | adjectives).collect(), form | form::VOUCHED));
                }
            }
            Upos::Noun => {
                let determiner = each(clause.under(at, Dep::Det)).next().map(|at| clause.words[at].lemma);
                let is_generic = determiner
                    .map_or(word.plural && clause.under(at, Dep::Nummod) == 0, |lemma| {
                        lemma.is(Lemma::INDEFINITE)
                    });
                let base = if is_generic { form::GENERIC } else { 0 };
                let form = base | if of.is_some() { form::INCOMPLETE } else { 0 };
                let adjectives = clause.under(at, Dep::Amod) & ((1 << at) - 1);
                let shortened =
                    |kept: Positions| if (whole | adjectives) & !kept != 0 { form::SHORTENED } else { 0 };
                readings.push((Places::from_slice(&[at]), form | shortened(1 << at)));
                if whole != 1 << at {
                    readings.push((each(whole).collect(), form | shortened(whole)));
                }
                if let Some(nearest) = each(adjectives).last() {
                    let kept = whole | 1 << nearest;
                    readings.push((each(kept).collect(), form | shortened(kept) | form::VOUCHED));
                }
                if let Some(noun) = of.filter(|&noun| clause.words[noun].upos.is_noun()) {
                    readings.push((
                        each(1 << at | clause.under(noun, Dep::Case) | 1 << noun).collect(),
                        base | form::VOUCHED,
                    ));
                }
            }
            _ => {}
        }
        readings
    }

    fn verb(&mut self, at: usize) {
        let clause = self.clause;
        // A participle before a noun is part of that noun's name, and tells of no event.
        if clause.words[at].dep == Dep::Amod {
            return;
        }
        let is_particle = |&at: &usize| matches!(clause.words[at].upos, Upos::Adp | Upos::Adv | Upos::Part);
        let verb: Places =
            [at].into_iter().chain(each(clause.under(at, Dep::Compound)).filter(is_particle)).collect();
        let objects = clause.under(at, Dep::Obj);
        let complements = clause.under(at, Dep::Xcomp) | clause.under(at, Dep::Ccomp);
        let obliques = clause.under(at, Dep::Obl);

        if verb.len() > 1 || !clause.words[at].lemma.is(Lemma::LIGHT) {
            let shortened = if objects | complements != 0 { form::SHORTENED | form::VOUCHED } else { 0 };
            self.offer(&verb, form::EVENT | shortened | if obliques != 0 { form::INCOMPLETE } else { 0 });
        }
        for object in each(objects) {
            self.with_nominal(&verb, object, form::EVENT);
        }
        for oblique in each(obliques).filter(|&oblique| clause.under(oblique, Dep::Case) != 0) {
            let lead: Places = verb.iter().copied().chain(each(clause.under(oblique, Dep::Case))).collect();
            self.with_nominal(
                &lead,
                oblique,
                form::EVENT | if objects == 0 { 0 } else { form::SHORTENED | form::VOUCHED },
            );
        }
        for complement in
            each(complements).filter(|&complement| clause.words[complement].upos == Upos::Adj && objects == 0)
        {
            self.offer(&[&verb[..], &[complement]].concat(), form::EVENT);
        }
    }

    fn with_nominal(&mut self, lead: &[usize], noun: usize, form: u8) {
        for (places, noun_form) in self.nominals(noun) {
            // "reach group" is cut off from "of islands", and a name makes an event particular.
            let doubtful = noun_form & (form::INCOMPLETE | form::NAME) != 0;
            let places: Places = lead.iter().copied().chain(places).collect();
            self.offer(&places, form | noun_form & !form::NAME | if doubtful { form::VOUCHED } else { 0 });
        }
    }

    fn adjective(&mut self, at: usize) {
        let clause = self.clause;
        let complements = clause.under(at, Dep::Obl) | clause.under(at, Dep::Xcomp);
        let form = if complements != 0 { form::INCOMPLETE } else { 0 };
        self.offer(&[at], form::ADJECTIVE | form);
        if let Some(copula) = each(clause.under(at, Dep::Cop)).next() {
            self.offer(&[copula, at], form::EVENT | form::VOUCHED | form);
        }
        for oblique in each(clause.under(at, Dep::Obl)) {
            let lead: Places = [at].into_iter().chain(each(clause.under(oblique, Dep::Case))).collect();
            self.with_nominal(&lead, oblique, form::ADJECTIVE | form::VOUCHED);
        }
    }
}
