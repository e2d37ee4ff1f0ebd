//! Stored graphs as text again, for renderers and for callers of the library.

use serde::Serialize;

use super::Index;
use crate::graph::{GraphId, Lexeme, Token};
use crate::{Kind, Result, Sense};

/// A word of a [`DecodedGraph`].
#[derive(Clone, Debug)]
pub struct DecodedWord<'a> {
    /// Form, lemma as written, tags and features.
    pub lexeme: Lexeme<'a>,
    /// The lower-cased lemma.
    pub word: &'a str,
    /// The position of its first head, from 0.
    pub head: Option<usize>,
    /// The label of the edge from that head.
    pub label: &'a str,
    /// Whether the next word follows without a space.
    pub glued: bool,
    /// Whether it fills a slot of its eventuality's pattern.
    pub skeleton: bool,
}

/// An edge of a [`DecodedGraph`], between positions that count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct DecodedEdge<'a> {
    pub head: usize,
    pub label: &'a str,
    pub dependent: usize,
}

/// One sense of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct SenseWeight {
    pub sense: Sense,
    pub weight: f32,
}

/// A stored graph with its ids turned into text.
#[derive(Clone, Debug)]
pub struct DecodedGraph<'a> {
    /// Its kind.
    pub kind: Kind,
    /// See [`Index::graph_name`].
    pub name: String,
    /// See [`Index::frequency`].
    pub frequency: f64,
    /// An eventuality's pattern.
    pub pattern: Option<&'a str>,
    /// Its words; for a pair, the head's and then the tail's.
    pub words: Vec<DecodedWord<'a>>,
    /// The edges beyond each word's first, a pair's senses among them.
    pub extra_edges: Vec<DecodedEdge<'a>>,
    /// For a pair, the position at which the tail begins.
    pub tail_start: Option<usize>,
    /// A pair's senses.
    pub senses: Vec<SenseWeight>,
}

impl<'a> DecodedGraph<'a> {
    /// Every edge.
    pub fn edges(&self) -> impl Iterator<Item = DecodedEdge<'a>> {
        let first = |(dependent, word): (usize, &DecodedWord<'a>)| {
            Some(DecodedEdge { head: word.head?, label: word.label, dependent })
        };
        self.words.iter().enumerate().filter_map(first).chain(self.extra_edges.iter().cloned())
    }
}

/// A sentence, or a graph that has none, in support of a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Evidence {
    /// See [`Index::graph_name`].
    pub id: String,
    /// See [`Index::text`].
    pub text: String,
}

impl Index {
    /// A graph's id in output: a sentence's `sent_id`, an eventuality's key in hex (ASER's `_id`),
    /// or the two keys of a pair around a `$`.
    pub fn graph_name(&self, kind: Kind, id: GraphId) -> Result<String> {
        Ok(match kind {
            Kind::Sentence => self.sentence_name(id)?,
            Kind::Eventuality => hex::encode(self.key(id)?.0),
            Kind::Pair => {
                let pair = self.pair(id)?;
                format!("{}${}", hex::encode(self.key(pair.head)?.0), hex::encode(self.key(pair.tail)?.0))
            }
        })
    }

    /// 1 for a sentence, an eventuality's frequency, or the sum of a pair's weights.
    pub fn frequency(&self, kind: Kind, id: GraphId) -> Result<f64> {
        Ok(match kind {
            Kind::Sentence => 1.0,
            Kind::Eventuality => self.import(id)?.frequency + self.sources(id)?.len() as f64,
            Kind::Pair => self.sense_weights(id)?.map(|(_, weight)| f64::from(weight)).sum(),
        })
    }

    /// The lower-cased lemmas of some tokens.
    pub fn words_of(&self, tokens: &[Token]) -> Result<Vec<&str>> {
        tokens.iter().map(|&token| self.word_text(self.word_of(token)?)).collect()
    }

    /// A graph as it reads: its forms with their spacing, and between a pair's halves its senses.
    pub fn text(&self, kind: Kind, id: GraphId) -> Result<String> {
        if kind == Kind::Pair {
            let pair = self.pair(id)?;
            let senses: Vec<_> = Sense::each(pair.senses).map(Sense::name).collect();
            let (head, tail) =
                (self.text(Kind::Eventuality, pair.head)?, self.text(Kind::Eventuality, pair.tail)?);
            return Ok(format!("{head} [{}] {tail}", senses.join(", ")));
        }
        let mut text = String::new();
        let mut glued = true;
        for token in self.structure(kind, id, &mut Vec::new())?.tokens() {
            if !glued {
                text.push(' ');
            }
            text.push_str(self.form(token.lexeme)?);
            glued = token.is_glued();
        }
        Ok(text)
    }

    /// A graph as evidence.
    pub fn evidence(&self, kind: Kind, id: GraphId) -> Result<Evidence> {
        Ok(Evidence { id: self.graph_name(kind, id)?, text: self.text(kind, id)? })
    }

    /// All that is stored of a graph.
    pub fn decode(&self, kind: Kind, id: GraphId) -> Result<DecodedGraph<'_>> {
        let labels = self.labels()?;
        let mut buffer = Vec::new();
        let structure = self.structure(kind, id, &mut buffer)?;
        let word = |token: &Token| {
            Ok(DecodedWord {
                lexeme: self.lexeme(token.lexeme)?,
                word: self.word_text(self.word_of(*token)?)?,
                head: token.head(),
                label: labels.text(token.label),
                glued: token.is_glued(),
                skeleton: token.is_skeleton(),
            })
        };
        let mut graph = DecodedGraph {
            kind,
            name: self.graph_name(kind, id)?,
            frequency: self.frequency(kind, id)?,
            pattern: None,
            words: structure.tokens().iter().map(word).collect::<Result<_>>()?,
            extra_edges: structure
                .extra_edges()
                .map(|edge| DecodedEdge {
                    head: edge.head,
                    label: labels.text(edge.label),
                    dependent: edge.dependent,
                })
                .collect(),
            tail_start: None,
            senses: Vec::new(),
        };
        match kind {
            Kind::Sentence => {}
            Kind::Eventuality => graph.pattern = Some(self.pattern(id)?),
            Kind::Pair => {
                graph.tail_start =
                    Some(self.structure(Kind::Eventuality, self.pair(id)?.head, &mut buffer)?.tokens().len());
                graph.senses =
                    self.sense_weights(id)?.map(|(sense, weight)| SenseWeight { sense, weight }).collect();
            }
        }
        Ok(graph)
    }
}
