//! How well three terms stand for the clause that they came from.
//!
//! "Volcanoes erupt lava" survives as a triple. "The volcano may produce this type of rock" does not:
//! it loses its hedge, its reference and its complement. Each such loss, and each sign of a doubtful
//! parse, multiplies a clause's clarity by a factor below 1.

use super::spans::is_quantifier;
use super::statements::Mention;
use crate::extract::Triple;
use crate::graph::{Dep, Graph, Upos};

/// What is known of a word from its dependents.
#[derive(Clone, Copy)]
struct Word {
    /// The product of [`loss`] over its dependents.
    as_argument: f32,
    /// The same for the dependents that a verb loses.
    as_verb: f32,
    has_object: bool,
    has_subject: bool,
    /// Its first prepositional phrase that follows it.
    oblique: Option<u16>,
    preposition: Option<u16>,
    passive_auxiliary: Option<u16>,
}

/// Rates the triples of one graph at a time.
#[derive(Default)]
pub(super) struct Clarity {
    words: Vec<Word>,
}

impl Clarity {
    pub fn load(&mut self, graph: Graph<'_>) {
        let bare = Word {
            as_argument: 1.0,
            as_verb: 1.0,
            has_object: false,
            has_subject: false,
            oblique: None,
            preposition: None,
            passive_auxiliary: None,
        };
        self.words.clear();
        self.words.resize(graph.tokens().len(), bare);
        for (at, token) in graph.tokens().iter().enumerate() {
            if let (Dep::Case, Some(head)) = (graph.dep(at), token.head()) {
                self.words[head].preposition.get_or_insert(at as u16);
            }
        }
        for (at, token) in graph.tokens().iter().enumerate() {
            let Some(head) = token.head() else { continue };
            let loss = self.loss(graph, at);
            let word = &mut self.words[head];
            word.as_argument *= loss;
            match graph.dep(at) {
                Dep::Obj => word.has_object = true,
                Dep::Nsubj => word.has_subject = true,
                Dep::Obl if at > head => word.oblique = word.oblique.or(Some(at as u16)),
                Dep::Xcomp | Dep::Ccomp if !graph.upos(at).is_noun() || word.has_object => {
                    word.as_verb *= 0.2
                }
                Dep::Iobj => word.as_verb *= 0.4,
                Dep::Aux if graph.lexicon.labels.subtype(token.label) == "pass" => {
                    word.passive_auxiliary = Some(at as u16)
                }
                Dep::Aux
                    if matches!(graph.word(at), "may" | "might" | "could" | "would" | "should" | "must") =>
                {
                    word.as_verb *= 0.5
                }
                _ => {}
            }
        }
    }

    pub fn passive_auxiliary(&self, verb: usize) -> Option<usize> {
        self.words[verb].passive_auxiliary.map(usize::from)
    }

    fn preposition<'a>(&self, graph: Graph<'a>, noun: usize) -> &'a str {
        let subtype = || graph.lexicon.labels.subtype(graph.tokens()[noun].label);
        self.words[noun].preposition.map_or_else(subtype, |at| graph.word(at.into()))
    }

    /// What a noun loses without this dependent.
    #[inline]
    fn loss(&self, graph: Graph<'_>, at: usize) -> f32 {
        match graph.dep(at) {
            Dep::Flat => 0.2,
            Dep::Nmod if self.preposition(graph, at) == "of" => 0.25,
            Dep::Compound => 0.4,
            Dep::Nmod | Dep::Acl => 0.6,
            Dep::Amod if !is_quantifier(graph.word(at)) => 0.6,
            Dep::Nummod | Dep::Appos => 0.7,
            Dep::Det if matches!(graph.word(at), "this" | "these" | "that" | "those") => 0.7,
            _ => 1.0,
        }
    }

    /// What a term loses of its phrase.
    fn of_mention(&self, graph: Graph<'_>, mention: &Mention) -> f32 {
        let kept = mention.span.clone().filter(|&at| graph.tokens()[at].head() == Some(mention.head));
        let is_noun = matches!(graph.upos(mention.head), Upos::Noun | Upos::Propn | Upos::Missing);
        let whole = kept.fold(self.words[mention.head].as_argument, |whole, at| whole / self.loss(graph, at));
        if is_noun { whole } else { 0.2 * whole }
    }

    /// From 0 to 1.
    pub fn of(&self, graph: Graph<'_>, triple: &Triple<'_>, subject: &Mention, object: &Mention) -> f32 {
        let is_copular = graph.dep(triple.verb) == Dep::Cop;
        let predicate = graph.tokens()[triple.verb].head().filter(|_| is_copular).unwrap_or(triple.verb);
        let verb = self.words[predicate];
        let mut clarity =
            verb.as_verb * self.of_mention(graph, subject) * self.of_mention(graph, object).sqrt();
        let mut lose = |applies: bool, factor: f32| clarity *= if applies { factor } else { 1.0 };

        // A subject that was inferred, and words far apart, are where parsers go wrong.
        lose(!verb.has_subject, 0.5);
        for (mention, near) in [(subject, 4), (object, 4)] {
            let distance =
                mention.span.start.abs_diff(triple.verb).min((mention.span.end - 1).abs_diff(triple.verb));
            lose(distance > near, (near as f32 / distance as f32).sqrt());
        }
        if triple.preposition.is_some() && !is_copular {
            let marker = self.words[object.head].preposition.map_or(object.span.start, usize::from);
            let follows = (1..=2).contains(&marker.wrapping_sub(triple.particle.unwrap_or(triple.verb)));
            lose(true, 0.7);
            lose(verb.has_object, 0.1);
            lose(!follows && graph.dep(object.head) != Dep::Conj, 0.3);
            lose(verb.oblique.is_some_and(|first| usize::from(first) + 1 < marker), 0.6);
        } else if let Some(phrase) = verb.oblique.filter(|_| !is_copular) {
            // "Turns water into steam" says nothing without its phrase.
            lose(
                matches!(self.preposition(graph, phrase.into()), "into" | "to" | "as" | "from" | "with"),
                0.45,
            );
        }
        // What one unnamed thing once did is a story, and says little of its kind.
        let tags = graph.lexeme(triple.verb);
        let is_past =
            tags.xpos == "VBD" || tags.feats.contains("Tense=Past") && tags.feats.contains("VerbForm=Fin");
        lose(is_past && graph.upos(subject.head) != Upos::Propn, 0.6);
        clarity.min(1.0)
    }
}
