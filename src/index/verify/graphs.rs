//! Sentences and eventualities, against the vocabulary and against their postings.

use std::num::Wrapping;
use std::ops::Range;

use index_format::{MAX_GRAPHS, Part, Postings, parts};
use xxhash_rust::xxh3::xxh3_64;

use super::Checker;
use crate::graph::{Cycles, MAX_EVENTUALITY_WORDS, MAX_GRAPH_WORDS, Structure};
use crate::{Kind, Result};

/// Graphs and postings list the same (key, graph) links in two orders, so their sums of this agree.
fn link(key: u32, graph: u32) -> Wrapping<u64> {
    Wrapping(xxh3_64(&(u64::from(key) << 32 | u64::from(graph)).to_le_bytes()))
}

fn distinct_links(keys: &mut Vec<u32>, graph: u32) -> Wrapping<u64> {
    keys.sort_unstable();
    keys.dedup();
    keys.drain(..).map(|key| link(key, graph)).sum()
}

/// An arbitrary weight for each word, so that one sum stands for all their frequencies.
fn weight(word: u32) -> f64 {
    f64::from(word.wrapping_mul(0x9e37_79b9) >> 16) + 1.0
}

#[derive(Default)]
struct Sums {
    by_word: Wrapping<u64>,
    by_label: Wrapping<u64>,
    frequencies: f64,
    tokens: u64,
}

impl Checker<'_> {
    pub(super) fn graphs(&self) -> Result<()> {
        let index = self.index;
        self.sentence_columns()?;
        self.eventuality_columns()?;
        let mut frequencies = 0.0;
        for (kind, graphs, by_word, by_label) in [
            (Kind::Sentence, parts::SENTENCES, parts::SENTENCES_BY_WORD, parts::SENTENCES_BY_LABEL),
            (
                Kind::Eventuality,
                parts::EVENTUALITIES,
                parts::EVENTUALITIES_BY_WORD,
                parts::EVENTUALITIES_BY_LABEL,
            ),
        ] {
            let runs = self.in_runs(index.count(kind), |ids| self.sums(kind, graphs.name(), ids))?;
            self.postings(by_word, index.dictionary().count()?, runs.iter().map(|run| run.by_word).sum())?;
            self.postings(by_label, index.labels()?.iter().len(), runs.iter().map(|run| run.by_label).sum())?;
            let is_counted =
                runs.iter().map(|run| run.tokens).sum::<u64>() == index.description.counts.tokens;
            self.require(
                kind != Kind::Sentence || is_counted,
                graphs.name(),
                "the manifest miscounts their words",
            )?;
            frequencies += runs.iter().map(|run| run.frequencies).sum::<f64>();
        }
        let stored: f64 =
            (0..).zip(index.word_frequencies()?).map(|(word, count)| weight(word) * count).sum();
        let agrees = stored == frequencies || (stored - frequencies).abs() <= 1e-7 * frequencies;
        self.require(agrees, parts::WORD_FREQUENCIES.name(), "they are not the frequencies in the graphs")?;
        self.keys()
    }

    /// Keys that ascend strictly also show that each eventuality is listed once.
    fn keys(&self) -> Result<()> {
        let (index, file) = (self.index, parts::EVENTUALITIES_BY_KEY.name());
        let (count, by_key) =
            (index.count(Kind::Eventuality), index.folder.open(parts::EVENTUALITIES_BY_KEY));
        by_key.verify(count)?;
        self.each(file, count, |at| Ok(by_key.get(at)?.at() < count))?;
        let ascend = |run: Range<usize>| {
            let ids = by_key.slice(run.start.saturating_sub(1)..run.end)?;
            let keys = ids.iter().map(|&id| index.key(id)).collect::<Result<Vec<_>>>()?;
            self.require(keys.is_sorted_by(|a, b| a < b), file, "the keys are out of order")
        };
        self.in_runs(count, ascend).map(drop)
    }

    fn sentence_columns(&self) -> Result<()> {
        let (index, counts) = (self.index, self.index.description.counts);
        let (sentences, documents) = (counts.sentences as usize, counts.documents as usize);
        index.folder.open(parts::SENTENCES).verify(sentences)?;
        index.folder.open(parts::SENTENCE_NAMES).verify(sentences)?;
        index.documents().verify(documents)?;
        index.folder.open(parts::DOCUMENT_NAMES).verify(documents)?;
        let firsts = index.documents().all()?;
        let sound = firsts.first().map_or(sentences == 0, |first| first.0 == 0)
            && firsts.is_sorted_by(|a, b| a < b)
            && firsts.last().is_none_or(|last| last.at() < sentences)
            && counts.sentences <= MAX_GRAPHS;
        self.require(sound, parts::DOCUMENTS.name(), "the documents do not cover the sentences in order")
    }

    fn eventuality_columns(&self) -> Result<()> {
        let (index, folder) = (self.index, &self.index.folder);
        let (count, sentences) = (index.count(Kind::Eventuality), index.count(Kind::Sentence));
        let (pattern_ids, sources) =
            (folder.open(parts::EVENTUALITY_PATTERNS), folder.open(parts::EVENTUALITY_SOURCES));
        folder.open(parts::EVENTUALITIES).verify(count)?;
        pattern_ids.verify(count)?;
        sources.verify(if sentences == 0 { 0 } else { count })?;

        self.each(parts::EVENTUALITY_SOURCES.name(), sources.count()?, |at| {
            let sources = sources.get(at)?;
            Ok(sources.is_sorted() && sources.last().is_none_or(|last| last.sentence().at() < sentences))
        })?;
        let patterns = folder.open(parts::PATTERNS).count()?;
        self.each(parts::EVENTUALITY_PATTERNS.name(), count, |at| Ok(pattern_ids.get(at)?.at() < patterns))?;
        if !index.has_imports() {
            return Ok(());
        }
        let imports = folder.open(parts::EVENTUALITY_IMPORTS);
        imports.verify(count)?;
        folder.open(parts::EVENTUALITY_KEYS).verify(count)?;
        self.each(parts::EVENTUALITY_IMPORTS.name(), count, |at| {
            let import = imports.get(at)?;
            Ok(import.asserted <= 1 && import.frequency >= 0.0)
        })
    }

    fn sums(&self, kind: Kind, file: &str, ids: Range<usize>) -> Result<Sums> {
        let (index, is_sentence) = (self.index, kind == Kind::Sentence);
        let (lexemes, labels) = (index.lexemes().all()?, index.labels()?.iter().len());
        let most = if is_sentence { MAX_GRAPH_WORDS } else { MAX_EVENTUALITY_WORDS };
        let (mut sums, mut keys, mut cycles) = (Sums::default(), Vec::new(), Cycles::default());
        index.scan(kind, ids, |id, graph: Structure<'_>| {
            let tokens = graph.tokens();
            let sound = (1..=most).contains(&tokens.len())
                && graph.records().len() <= MAX_GRAPH_WORDS
                && tokens.iter().all(|token| token.lexeme.at() < lexemes.len() && token.label.at() < labels)
                && tokens.chunks(1).all(|token| Structure::new(token).extra_edges().len() == 0)
                && graph
                    .edges()
                    .all(|edge| edge.head.max(edge.dependent) < tokens.len() && edge.label.at() < labels)
                && (!is_sentence || graph.extra_edges().len() == 0 && cycles.find(tokens).is_none());
            self.require(sound, file, format_args!("graph {} is malformed", id.0))?;

            sums.tokens += tokens.len() as u64;
            keys.clear();
            keys.extend(tokens.iter().map(|token| lexemes[token.lexeme.at()].word.0));
            let times = if is_sentence { 1.0 } else { index.import(id)?.frequency };
            sums.frequencies += times * keys.iter().map(|&word| weight(word)).sum::<f64>();
            sums.by_word += distinct_links(&mut keys, id.0);
            let all_labels =
                tokens.iter().map(|token| token.label).chain(graph.extra_edges().map(|edge| edge.label));
            keys.extend(all_labels.map(|label| u32::from(label.0)));
            sums.by_label += distinct_links(&mut keys, id.0);
            Ok(())
        })?;
        Ok(sums)
    }

    fn postings(&self, part: Part<Postings>, lists: usize, expected: Wrapping<u64>) -> Result<()> {
        let (file, postings) = (part.name(), self.index.folder.open(part));
        postings.verify(lists)?;
        let sum = |key| {
            Ok(postings.verified_bitmap(key)?.iter().map(|id| link(key as u32, id)).sum::<Wrapping<u64>>())
        };
        let runs = self.in_runs(lists, |keys| keys.map(sum).sum::<Result<Wrapping<u64>>>())?;
        self.require(runs.iter().sum::<Wrapping<u64>>() == expected, file, "its lists contradict the graphs")
    }
}
