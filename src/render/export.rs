//! Stored graphs as CoNLL-U, JSON Lines or rows. The first two build back into the same graphs.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;

use super::{RowFormat, Rows};
use crate::graph::GraphId;
use crate::index::{DecodedGraph, DecodedWord};
use crate::parallel::{chunks, in_order};
use crate::read::jsonl::{GraphRecord, TokenRecord};
use crate::{Index, Kind, Progress, Result};

/// The graphs that a thread writes at a time.
const CHUNK: usize = 1000;

/// How to write graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    /// CoNLL-U.
    Conllu,
    /// [`GraphRecord`]s for JSON Lines, and else one flat row a graph.
    Rows(RowFormat),
}

/// Writes the first `limit` graphs of a kind, in the order in which they are stored.
///
/// ```no_run
/// use aserdex::render::export::{ExportFormat, export};
///
/// let index = aserdex::Index::open("corpus.idx")?;
/// export(&index, index.default_kind(), ExportFormat::Conllu, usize::MAX, std::io::stdout(), &aserdex::Silent)?;
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn export(
    index: &Index,
    kind: Kind,
    format: ExportFormat,
    limit: usize,
    mut out: impl Write + Send,
    progress: &dyn Progress,
) -> Result<()> {
    let count = index.count(kind).min(limit);
    progress.stage("exporting", Some(count as u64));
    // An empty listing still has its header.
    let chunks = chunks(count, CHUNK).into_iter().pad_using(1, |_| 0..0).map(Ok);
    let render = |ids: Range<usize>| {
        progress.advance(ids.len() as u64)?;
        render(index, kind, format, ids)
    };
    in_order(chunks, render, |text| Ok(out.write_all(&text)?))
}

fn render(index: &Index, kind: Kind, format: ExportFormat, ids: Range<usize>) -> Result<Vec<u8>> {
    let (continues, ids) = (ids.start > 0, ids.map(|id| GraphId(id as u32)));
    let mut text = Vec::new();
    let ExportFormat::Rows(format) = format else {
        for id in ids {
            if kind == Kind::Sentence
                && let (name, true) = index.document_of(id)?
            {
                writeln!(text, "# newdoc id = {}", one_line(name))?;
            }
            if kind == Kind::Eventuality && !is_asserted(index, id)? {
                writeln!(text, "# asserted = no")?;
            }
            write_conllu(&mut text, &index.decode(kind, id)?)?;
        }
        return Ok(text);
    };
    let columns = match kind {
        Kind::Sentence => &["id", "kind", "words", "frequency", "document", "text"][..],
        Kind::Eventuality => &["id", "kind", "words", "frequency", "pattern", "skeleton", "tags", "edges"],
        Kind::Pair => {
            &["id", "kind", "words", "frequency", "head", "tail", "head_words", "tail_words", "senses"]
        }
    };
    let columns = if format == RowFormat::Table { &["id", "frequency", "text"] } else { columns };
    let mut rows = Rows::new(text, format, columns)?;
    for id in ids {
        let graph = index.decode(kind, id)?;
        let record = record(index, id, &graph)?;
        if format == RowFormat::Jsonl { rows.push(&record)? } else { rows.push(&Flat::new(&graph, record))? }
    }
    let mut text = rows.finish()?;
    if continues && !matches!(format, RowFormat::Jsonl | RowFormat::Tsv { header: false }) {
        text.drain(..memchr::memchr(b'\n', &text).map_or(0, |header_end| header_end + 1));
    }
    Ok(text)
}

fn is_asserted(index: &Index, eventuality: GraphId) -> Result<bool> {
    Ok(index.asserted_frequency(eventuality)? > 0.0)
}

fn text(words: &[DecodedWord<'_>]) -> String {
    let mut text: String =
        words.iter().flat_map(|word| [word.lexeme.form, if word.glued { "" } else { " " }]).collect();
    text.truncate(text.trim_end().len());
    text
}

/// A stored graph as a line of graph JSON Lines. `graph` is what [`Index::decode`] gives for `id`.
pub fn record<'a>(index: &'a Index, id: GraphId, graph: &'a DecodedGraph<'a>) -> Result<GraphRecord<'a>> {
    let mut record = GraphRecord {
        id: Cow::Borrowed(&graph.name),
        kind: Some(graph.kind),
        words: graph.words.iter().map(|word| word.word).collect(),
        frequency: Some(graph.frequency),
        text: if graph.kind == Kind::Pair { index.text(graph.kind, id)? } else { text(&graph.words) },
        pattern: graph.pattern.map(Cow::from),
        ..GraphRecord::default()
    };
    match graph.kind {
        Kind::Sentence => {
            let (document, begins) = index.document_of(id)?;
            (record.document, record.begins_document) = (Some(document.into()), begins);
        }
        Kind::Eventuality => record.asserted = Some(is_asserted(index, id)?),
        Kind::Pair => {
            (record.head, record.tail) =
                graph.name.split_once('$').map(|(head, tail)| (head.into(), tail.into())).unzip();
            record.senses =
                graph.senses.iter().map(|sense| (sense.sense.name().into(), sense.weight)).collect();
            return Ok(record);
        }
    }
    let token = |word: &DecodedWord<'a>| TokenRecord {
        form: word.lexeme.form.into(),
        lemma: word.lexeme.lemma.into(),
        upos: word.lexeme.upos.name().into(),
        xpos: word.lexeme.xpos.into(),
        feats: word.lexeme.feats.into(),
        head: word.head.map_or(0, |head| head + 1),
        deprel: word.label.into(),
        glued: word.glued,
        skeleton: word.skeleton,
    };
    record.tokens = graph.words.iter().map(token).collect();
    record.extra_edges =
        graph.extra_edges.iter().map(|edge| (edge.head + 1, edge.label.into(), edge.dependent + 1)).collect();
    Ok(record)
}

/// A graph in columns of plain text.
#[derive(Default, Serialize)]
struct Flat<'a> {
    #[serde(flatten)]
    record: GraphRecord<'a>,
    skeleton: Vec<&'a str>,
    tags: Vec<&'a str>,
    edges: String,
    head_words: Vec<&'a str>,
    tail_words: Vec<&'a str>,
    senses: String,
}

impl<'a> Flat<'a> {
    fn new(graph: &DecodedGraph<'a>, record: GraphRecord<'a>) -> Self {
        let record =
            GraphRecord { tokens: Vec::new(), extra_edges: Vec::new(), senses: Default::default(), ..record };
        let mut flat = Self { record, ..Self::default() };
        if let Some(tail_start) = graph.tail_start {
            let (head, tail) = flat.record.words.split_at(tail_start);
            (flat.head_words, flat.tail_words, flat.senses) = (head.into(), tail.into(), senses(graph));
        } else if graph.kind == Kind::Eventuality {
            let tag = |word: &DecodedWord<'a>| {
                Some(word.lexeme.xpos).filter(|xpos| !xpos.is_empty()).unwrap_or(word.lexeme.upos.name())
            };
            flat.skeleton = graph.words.iter().filter(|word| word.skeleton).map(|word| word.word).collect();
            flat.tags = graph.words.iter().map(tag).collect();
            flat.edges = graph
                .edges()
                .map(|edge| format!("{}>{}>{}", edge.head + 1, edge.label, edge.dependent + 1))
                .join(" ");
        }
        flat
    }
}

fn senses(graph: &DecodedGraph<'_>) -> String {
    graph.senses.iter().map(|sense| format!("{}:{}", sense.sense.name(), sense.weight)).join(" ")
}

fn one_line(name: &str) -> Cow<'_, str> {
    if name.contains(['\n', '\r']) { name.replace(['\n', '\r'], " ").into() } else { name.into() }
}

/// Writes a graph as CoNLL-U, with the blank line after it. Comments of the caller's go before the call.
///
/// An eventuality or a pair says what it is in comments. If it is no tree, DEPS has all its edges.
pub fn write_conllu(mut out: impl Write, graph: &DecodedGraph<'_>) -> io::Result<()> {
    writeln!(out, "# sent_id = {}\n# text = {}", one_line(&graph.name), text(&graph.words))?;
    if graph.kind != Kind::Sentence {
        writeln!(out, "# aserdex_kind = {}\n# frequency = {}", graph.kind.name(), graph.frequency)?;
        match graph.pattern {
            Some(pattern) => writeln!(out, "# pattern = {}", one_line(pattern))?,
            None => writeln!(out, "# senses = {}", senses(graph))?,
        }
    }
    let mut further = graph.extra_edges.iter().sorted_by_key(|edge| edge.dependent).peekable();
    for (at, word) in graph.words.iter().enumerate() {
        let head = word.head.map_or(0, |head| head + 1);
        write!(out, "{}\t", at + 1)?;
        for column in [
            word.lexeme.form,
            word.lexeme.lemma,
            word.lexeme.upos.name(),
            word.lexeme.xpos,
            word.lexeme.feats,
        ] {
            out.write_all(if column.is_empty() { b"_" } else { column.as_bytes() })?;
            out.write_all(b"\t")?;
        }
        write!(out, "{head}\t{}\t", word.label)?;
        if graph.extra_edges.is_empty() {
            out.write_all(b"_")?;
        } else {
            let own = further
                .peeking_take_while(|edge| edge.dependent == at)
                .map(|edge| (edge.head + 1, edge.label));
            let edges = own.chain([(head, word.label)]).sorted();
            write!(
                out,
                "{}",
                edges.format_with("|", |(head, label), put| put(&format_args!("{head}:{label}")))
            )?;
        }
        out.write_all(match (word.skeleton, word.glued) {
            (false, false) => b"\t_\n",
            (false, true) => b"\tSpaceAfter=No\n",
            (true, false) => b"\tSkeleton=Yes\n",
            (true, true) => b"\tSkeleton=Yes|SpaceAfter=No\n",
        })?;
    }
    out.write_all(b"\n")
}
