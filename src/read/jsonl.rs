//! Graph JSON Lines: one sentence, eventuality or pair a line, as `export` writes them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use memchr::memrchr_iter;
use serde::{Deserialize, Serialize};

use super::chunks::{Chunk, Cut, lines};
use super::imported::{Imported, add_pair, check_length, extra_edge, sense};
use super::missing::{Filler, is_english};
use super::report::{Fault, Sound};
use super::stream::BOM;
use super::text::{File, Format, Parsed};
use crate::graph::{Batch, Cycles, MAX_GRAPH_WORDS, Token, parse_key};
use crate::{Kind, Result};

pub(super) static FORMAT: Format = Format { name: "graph JSON Lines", last_cut, parse };

/// A word of a [`GraphRecord`], with the fields of CoNLL-U.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TokenRecord<'a> {
    /// The word as written.
    #[serde(borrow)]
    pub form: Cow<'a, str>,
    /// Its lemma as written.
    #[serde(borrow, default)]
    pub lemma: Cow<'a, str>,
    /// Its universal part of speech.
    #[serde(borrow, default)]
    pub upos: Cow<'a, str>,
    /// Its language's own tag.
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub xpos: Cow<'a, str>,
    /// Its features, such as `Number=Plur|Person=3`.
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub feats: Cow<'a, str>,
    /// The number of its head, from 1; 0 if it has none.
    pub head: usize,
    /// The label of the edge from that head.
    #[serde(borrow)]
    pub deprel: Cow<'a, str>,
    /// Whether the next word follows without a space.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub glued: bool,
    /// Whether it fills a slot of its eventuality's pattern.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skeleton: bool,
}

/// A line of graph JSON Lines. A field that does not apply to its kind is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GraphRecord<'a> {
    /// A sentence's `sent_id`, an eventuality's key (ASER's `_id`), or a pair's two keys.
    #[serde(borrow)]
    pub id: Cow<'a, str>,
    /// Its kind; a sentence if it has none.
    pub kind: Option<Kind>,
    /// Its lower-cased lemmas. Written, and never read.
    #[serde(skip_deserializing)]
    pub words: Vec<&'a str>,
    /// 1 for a sentence, an eventuality's frequency, or the sum of a pair's weights.
    pub frequency: Option<f64>,
    /// Its words as written. Written, and never read.
    #[serde(skip_deserializing)]
    pub text: String,
    /// The name of a sentence's document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<Cow<'a, str>>,
    /// Whether a sentence begins a document, even if the one before has the same name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub begins_document: bool,
    /// An eventuality's pattern.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Cow<'a, str>>,
    /// Whether an eventuality is asserted anywhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asserted: Option<bool>,
    /// The words of a sentence or an eventuality.
    #[serde(borrow, skip_serializing_if = "Vec::is_empty")]
    pub tokens: Vec<TokenRecord<'a>>,
    /// An eventuality's edges beyond each word's first: head, label and dependent, counted from 1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub extra_edges: Vec<(usize, Cow<'a, str>, usize)>,
    /// The id of a pair's first eventuality.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<Cow<'a, str>>,
    /// The id of its second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tail: Option<Cow<'a, str>>,
    /// A pair's weights, by the name of the sense.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub senses: BTreeMap<Cow<'a, str>, f32>,
}

/// Cuts after the last whole line, and repeats the last that is not blank.
fn last_cut(text: &[u8]) -> Option<Cut> {
    let end = memchr::memrchr(b'\n', text)? + 1;
    let repeat = memrchr_iter(b'\n', text[..end].trim_ascii_end()).next().map_or(0, |at| at + 1);
    Some(Cut { end, repeat })
}

/// Whether a text begins with a graph, as opposed to other JSON.
pub(super) fn begins(text: &[u8]) -> bool {
    let first = lines(text.trim_ascii_start()).next().unwrap_or_default();
    let has = |field: &[u8]| memchr::memmem::find(first, field).is_some();
    first.starts_with(b"{")
        && (has(b"\"tokens\"") || has(b"\"kind\"") && has(b"\"words\"") || has(b"\"senses\""))
}

fn record(line: &[u8]) -> Sound<GraphRecord<'_>> {
    let line = str::from_utf8(line).map_err(|error| Fault::not_utf8(line, error))?;
    serde_json::from_str(line)
        .map_err(|cause| Fault::new("not a graph in JSON", cause.to_string().replace("line 1 ", "")))
}

fn content(line: &[u8]) -> &[u8] {
    line.strip_prefix(BOM).unwrap_or(line).trim_ascii()
}

struct Parser<'a> {
    file: &'a File,
    text: &'a [u8],
    filler: Filler,
    cycles: Cycles,
    /// That of the sentence before.
    document: Option<Cow<'a, str>>,
}

fn parse(file: &File, chunk: &Chunk, parsed: &mut Parsed) -> Result<()> {
    let (filler, cycles) = Default::default();
    let mut parser = Parser { file, text: &chunk.text, filler, cycles, document: None };
    for (number, line) in
        (chunk.line..).zip(lines(&chunk.text).map(content)).filter(|(_, line)| !line.is_empty())
    {
        let start = parsed.part.batch.records.len();
        if let Err(fault) = record(line).and_then(|record| parser.add(parsed, number, record)) {
            parsed.part.batch.records.truncate(start);
            parsed.broken(file, number, fault)?;
        }
    }
    parser.filler.report(&mut parsed.part.report);
    Ok(())
}

impl<'a> Parser<'a> {
    fn add(&mut self, parsed: &mut Parsed, line: u64, graph: GraphRecord<'a>) -> Sound<()> {
        let (repeated, words) = (parsed.repeats(line), graph.tokens.len());
        let batch = &mut parsed.part.batch;
        let start = batch.records.len();
        match graph.kind.unwrap_or(Kind::Sentence) {
            Kind::Sentence => {
                self.push(batch, &graph.tokens)?;
                let changes = graph.document.is_some() && graph.document != self.document;
                self.document = graph.document;
                let begins =
                    (graph.begins_document || changes).then(|| self.document.as_deref().unwrap_or(""));
                parsed.sentence(self.file, line, start..start + words, &graph.id, begins);
                Ok(())
            }
            _ if repeated => Ok(()),
            Kind::Eventuality => {
                self.push(batch, &graph.tokens)?;
                check_length(words)?;
                for (head, label, dependent) in &graph.extra_edges {
                    extra_edge(batch, words, *head, label, *dependent)?;
                }
                let (frequency, asserted) = (graph.frequency.unwrap_or(1.0), graph.asserted.unwrap_or(true));
                let pattern = graph.pattern.as_deref().unwrap_or("");
                Imported { id: &graph.id, pattern, frequency, asserted }.add(batch, start)
            }
            Kind::Pair => {
                let (Some(head), Some(tail), false) = (graph.head, graph.tail, graph.senses.is_empty())
                else {
                    return Err(Fault::new("malformed graph", "a pair needs `head`, `tail` and `senses`"));
                };
                let weights = graph.senses.iter().map(|(name, &weight)| Ok((sense(name)?, weight.into())));
                add_pair(batch, [parse_key(&head), parse_key(&tail)], weights)
            }
        }
    }

    fn push(&mut self, batch: &mut Batch, tokens: &[TokenRecord<'_>]) -> Sound<()> {
        if tokens.is_empty() {
            return Err(Fault::new("no parse", "the line has no `tokens`, which `aserdex export` writes"));
        }
        if tokens.len() > MAX_GRAPH_WORDS {
            return Err(Fault::too_long());
        }
        let start = batch.records.len();
        for TokenRecord { form, lemma, upos, xpos, feats, head, deprel, glued, skeleton } in tokens {
            if *head > tokens.len() {
                let detail = format!("the head is {head}, and the graph ends at word {}", tokens.len());
                return Err(Fault::new("head out of range", detail));
            }
            if deprel.is_empty() || deprel.contains(char::is_whitespace) {
                return Err(Fault::new("no parse", "a `deprel` is empty or has a space"));
            }
            let label = batch.lexicon.labels.intern(deprel)?;
            let columns = [form, lemma, upos, xpos, feats].map(|column| &**column);
            let filled = self.filler.intern(&mut batch.lexicon, columns, || shows_english(self.text));
            let lexeme = self.filler.occurrence(&mut batch.lexicon, filled, label);
            batch
                .records
                .push(Token::new(lexeme, head.checked_sub(1), label).glued(*glued).skeleton(*skeleton));
        }
        self.cycles.find(&batch.records[start..]).map_or(Ok(()), |at| Err(Fault::cycle(at)))
    }
}

fn shows_english(text: &[u8]) -> bool {
    let graphs: Vec<_> = lines(text).filter_map(|line| record(content(line)).ok()).take(500).collect();
    is_english(
        graphs
            .iter()
            .flat_map(|graph| &graph.tokens)
            .map(|word| (word.form.as_bytes(), word.xpos.as_bytes())),
    )
}
