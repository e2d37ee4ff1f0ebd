//! How well three terms stand for the clause that they came from.
//!
//! "Volcanoes erupt lava" survives as a triple. "The volcano may produce this type of rock" does not:
//! it loses its hedge, its reference and its complement. Each such loss, and each sign of a doubtful
//! parse, multiplies a clause's clarity by a factor below 1.

use super::spans::is_quantifier;
use super::statements::Mention;
use crate::extract::Triple;
use crate::graph::{Dep, Graph, Upos, is_past};

/// A term this many words from its verb, or fewer, is likely to be attached rightly.
const NEAR: usize = 4;

/// What is known of a word from its dependents.
#[derive(Clone, Copy)]
struct Word {
    /// The product of [`Clarity::loss`] over its dependents.
    as_argument: f32,
    /// The same for the dependents that a verb loses.
    as_verb: f32,
    /// A bit for the relation of each dependent.
    dependents: u64,
    /// It points to something that the text has introduced: "the", "this", "its".
    is_definite: bool,
    /// The first prepositional phrase that follows it.
    oblique: Option<u16>,
    preposition: Option<u16>,
    passive_auxiliary: Option<u16>,
}

impl Word {
    const BARE: Self = Self {
        as_argument: 1.0,
        as_verb: 1.0,
        dependents: 0,
        is_definite: false,
        oblique: None,
        preposition: None,
        passive_auxiliary: None,
    };

    fn has(&self, dep: Dep) -> bool {
        self.dependents >> dep as u32 & 1 == 1
    }
}

/// The factor if the condition holds, and else 1.
fn lose(condition: bool, factor: f32) -> f32 {
    if condition { factor } else { 1.0 }
}

/// Rates the triples of one graph at a time.
#[derive(Default)]
pub(super) struct Clarity {
    words: Vec<Word>,
}

impl Clarity {
    pub fn load(&mut self, graph: Graph<'_>) {
        self.words.clear();
        self.words.resize(graph.tokens().len(), Word::BARE);
        for (at, token) in graph.tokens().iter().enumerate() {
            let Some(head) = token.head() else { continue };
            // A preposition comes before its noun, so it is known by the time the noun's turn comes.
            let (dep, loss) = (graph.dep(at), self.loss(graph, at));
            let subtype = || graph.lexicon.labels.subtype(token.label);
            let word = &mut self.words[head];
            word.as_argument *= loss;
            match dep {
                Dep::Case => word.preposition = word.preposition.or(Some(at as u16)),
                Dep::Det => {
                    word.is_definite |=
                        matches!(graph.word(at), "the" | "this" | "these" | "that" | "those" | "both")
                }
                Dep::Nmod if at < head => word.is_definite |= subtype() == "poss",
                Dep::Obl if at > head => word.oblique = word.oblique.or(Some(at as u16)),
                Dep::Xcomp if graph.upos(at).is_noun() && !word.has(Dep::Obj) => word.as_verb *= 0.7,
                Dep::Xcomp | Dep::Ccomp => word.as_verb *= 0.2,
                Dep::Iobj => word.as_verb *= 0.4,
                Dep::Aux if subtype() == "pass" => word.passive_auxiliary = Some(at as u16),
                Dep::Aux => {
                    word.as_verb *= lose(
                        matches!(graph.word(at), "may" | "might" | "could" | "would" | "should" | "must"),
                        0.5,
                    );
                }
                _ => {}
            }
            word.dependents |= 1 << dep as u32;
        }
    }

    pub fn passive_auxiliary(&self, verb: usize) -> Option<usize> {
        self.words[verb].passive_auxiliary.map(usize::from)
    }

    /// From 0 to 1.
    pub fn of(&self, graph: Graph<'_>, triple: &Triple<'_>, subject: &Mention, object: &Mention) -> f32 {
        let is_copular = graph.dep(triple.verb) == Dep::Cop;
        let predicate = graph.tokens()[triple.verb].head().filter(|_| is_copular).unwrap_or(triple.verb);
        let frame = if is_copular {
            self.of_copula(graph, triple, subject, object)
        } else {
            self.of_complement(graph, triple, object) * self.of_mention(graph, object)
        };
        let distance = |mention: &Mention| {
            let apart =
                mention.span.start.abs_diff(triple.verb).min((mention.span.end - 1).abs_diff(triple.verb));
            (NEAR as f32 / apart.max(NEAR) as f32).sqrt()
        };
        let is_inverted = graph.dep(subject.head) == Dep::Nsubj && subject.head > triple.verb;
        let clause = lose(is_inverted, 0.5)
            * self.of_clause(graph, triple.verb, predicate, subject)
            * self.of_reference(graph, triple.verb, subject, object);
        (frame * clause * self.of_mention(graph, subject) * distance(subject) * distance(object)).min(1.0)
    }

    fn preposition<'a>(&self, graph: Graph<'a>, noun: usize) -> &'a str {
        let subtype = || graph.lexicon.labels.subtype(graph.tokens()[noun].label);
        self.words[noun]
            .preposition
            .filter(|&at| usize::from(at) < noun)
            .map_or_else(subtype, |at| graph.word(at.into()))
    }

    /// What a noun loses without this dependent.
    #[inline]
    fn loss(&self, graph: Graph<'_>, at: usize) -> f32 {
        match graph.dep(at) {
            Dep::Flat => 0.2,
            Dep::Nmod if self.preposition(graph, at) == "of" => 0.25,
            Dep::Compound if graph.upos(at) == Upos::Propn => 0.25,
            Dep::Compound => 0.4,
            Dep::Nummod => 0.5,
            Dep::Nmod | Dep::Acl => 0.6,
            Dep::Amod if is_quantifier(graph.word(at)) => 0.7,
            Dep::Amod => 0.5,
            Dep::Det if matches!(graph.word(at), "some" | "another" | "this" | "these") => 0.7,
            Dep::Appos => 0.8,
            _ => 1.0,
        }
    }

    /// What a term loses of its phrase.
    fn of_mention(&self, graph: Graph<'_>, mention: &Mention) -> f32 {
        let kept = mention.span.clone().filter(|&at| graph.tokens()[at].head() == Some(mention.head));
        let whole = kept.fold(self.words[mention.head].as_argument, |whole, at| whole / self.loss(graph, at));
        let is_noun = matches!(graph.upos(mention.head), Upos::Noun | Upos::Propn | Upos::Missing);
        // Formulas, and the debris of markup.
        let word = graph.word(mention.head);
        let is_odd =
            word.len() < 2 || word.bytes().any(|byte| byte.is_ascii_punctuation() && !b"-.'".contains(&byte));
        whole * lose(!is_noun || is_odd, 0.1) * lose(graph.dep(mention.head) == Dep::Conj, 0.8)
    }

    /// A finite main clause in a whole sentence is parsed best, and is what the author claims.
    fn of_clause(&self, graph: Graph<'_>, verb: usize, predicate: usize, subject: &Mention) -> f32 {
        let (word, tags) = (self.words[predicate], graph.lexeme(verb));
        let is_nonfinite = matches!(tags.xpos, "VB" | "VBG" | "VBN")
            || tags.feats.contains("VerbForm=") && !tags.feats.contains("VerbForm=Fin");
        let place = match graph.dep(predicate) {
            Dep::Root => 1.0,
            Dep::Conj | Dep::Parataxis => 0.8,
            Dep::Acl if graph.tokens()[predicate].head() == Some(subject.head) => 0.8,
            _ => 0.5,
        };
        let is_fragment = graph.dep(graph.tokens().len() - 1) != Dep::Punct;
        word.as_verb
            * place
            * lose(!word.has(Dep::Nsubj), 0.6)
            * lose(is_nonfinite && !word.has(Dep::Aux), 0.4)
            * lose(is_fragment, 0.5)
    }

    /// "The ship" is one ship, and what it once did is a story that says little of ships.
    fn of_reference(&self, graph: Graph<'_>, verb: usize, subject: &Mention, object: &Mention) -> f32 {
        let finite = graph.lexeme(self.passive_auxiliary(verb).unwrap_or(verb));
        let is_story = is_past(finite.xpos, finite.feats);
        let of_term = |mention: &Mention| match (
            graph.upos(mention.head) == Upos::Propn,
            self.words[mention.head].is_definite,
        ) {
            (true, _) => 1.0,
            (false, true) => {
                if is_story {
                    0.45
                } else {
                    0.75
                }
            }
            (false, false) => lose(is_story, 0.7),
        };
        of_term(subject) * of_term(object)
    }

    /// "An oak is a hardy tree" classifies, and loses little without "hardy". "The commonest tree
    /// is oak" identifies, and is false as a triple.
    fn of_copula(&self, graph: Graph<'_>, triple: &Triple<'_>, subject: &Mention, object: &Mention) -> f32 {
        let (kind, own) = (self.words[object.head], self.words[subject.head]);
        let is_plural = !graph.lexeme(object.head).form.eq_ignore_ascii_case(graph.word(object.head));
        self.of_mention(graph, object).powf(if kind.is_definite { 0.7 } else { 0.35 })
            * lose(own.is_definite && graph.upos(subject.head) != Upos::Propn, 0.4)
            * lose(graph.upos(object.head) == Upos::Propn || !kind.has(Dep::Det) && !is_plural, 0.4)
            * lose(triple.preposition.is_some(), 0.3)
    }

    /// Whether the object is all that the verb needs.
    fn of_complement(&self, graph: Graph<'_>, triple: &Triple<'_>, object: &Mention) -> f32 {
        let verb = self.words[triple.verb];
        if triple.preposition.is_none() {
            // "Turns water into steam" says nothing without its phrase.
            let phrase = verb.oblique.map(|phrase| self.preposition(graph, phrase.into()));
            // "Examples include X" leaves to the text around it what they are examples of.
            return lose(graph.word(triple.verb) == "include", 0.5)
                * lose(matches!(phrase, Some("into" | "to" | "as" | "from" | "with")), 0.45);
        }
        let marker = self.words[object.head].preposition.map_or(object.span.start, usize::from);
        let follows = (1..=2).contains(&marker.wrapping_sub(triple.particle.unwrap_or(triple.verb)));
        0.75 * lose(verb.has(Dep::Obj), 0.1)
            * lose(!follows && graph.dep(object.head) != Dep::Conj, 0.3)
            * lose(verb.oblique.is_some_and(|first| usize::from(first) + 1 < marker), 0.6)
    }
}
