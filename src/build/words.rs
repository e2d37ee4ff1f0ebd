//! Writes the vocabulary: words, spellings, lexemes, labels and pattern names.

use std::borrow::Cow;

use index_format::{FolderWriter, LexemeRecord, parts};
use rayon::prelude::*;

use crate::graph::{GraphId, Interner, LexemeId, Lexicon, Structure, WordId, fold};
use crate::parallel::chunks;
use crate::{Index, Kind, Progress, Result};

/// Returns the number of words. `graphs` has the graph columns only.
pub(super) fn write(
    graphs: &Index,
    lexicon: &Lexicon,
    folder: &FolderWriter,
    progress: &dyn Progress,
) -> Result<u64> {
    folder.write_strings(parts::LABELS, lexicon.labels.iter().map(|(_, label)| label))?;
    folder.write_strings(parts::PATTERNS, lexicon.patterns())?;
    let (frequencies, (words, word_of)) =
        rayon::join(|| lexeme_frequencies(graphs, lexicon, progress), || rank_words(lexicon));
    let frequencies = frequencies?;
    let write_words = || {
        let mut word_frequencies = vec![0.0; words.len()];
        word_of
            .iter()
            .zip(&frequencies)
            .for_each(|(word, frequency)| word_frequencies[word.at()] += frequency);
        folder.write_column(parts::WORD_FREQUENCIES, &word_frequencies)?;
        folder.write_dictionary(parts::WORDS, &words)?;
        write_lexemes(lexicon, &word_of, folder)
    };
    let (words_written, spellings_written) =
        rayon::join(write_words, || write_spellings(lexicon, &word_of, &frequencies, folder));
    words_written.and(spellings_written)?;
    Ok(words.len() as u64)
}

/// Occurrences in sentences, plus those in imported eventualities by frequency.
fn lexeme_frequencies(graphs: &Index, lexicon: &Lexicon, progress: &dyn Progress) -> Result<Vec<f64>> {
    let mut frequencies = vec![0.0; lexicon.lexemes().len()];
    for kind in [Kind::Sentence].into_iter().chain(graphs.has_imports().then_some(Kind::Eventuality)) {
        for ids in chunks(graphs.count(kind), 1 << 16) {
            progress.advance(0)?;
            graphs.scan(kind, ids, |id: GraphId, graph: Structure<'_>| {
                let weight = if kind == Kind::Sentence { 1.0 } else { graphs.import(id)?.frequency };
                if weight > 0.0 {
                    graph.tokens().iter().for_each(|token| frequencies[token.lexeme.at()] += weight);
                }
                Ok(())
            })?;
        }
    }
    Ok(frequencies)
}

/// The first bytes of a text as an integer that orders as they do, which spares most comparisons a load.
fn prefix(text: &str) -> u64 {
    let mut bytes = [0; 8];
    bytes.iter_mut().zip(text.bytes()).for_each(|(to, byte)| *to = byte);
    u64::from_be_bytes(bytes)
}

/// The distinct words in byte order, and each lexeme's rank among them.
fn rank_words(lexicon: &Lexicon) -> (Vec<&str>, Vec<WordId>) {
    let mut sorted: Vec<_> =
        lexicon.lexemes().map(|id| (prefix(lexicon.word(id)), lexicon.word(id), id)).collect();
    sorted.par_sort_unstable();
    let (mut words, mut word_of) = (Vec::new(), vec![WordId(0); sorted.len()]);
    for lexemes in sorted.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        lexemes.iter().for_each(|(_, _, id)| word_of[id.at()] = WordId(words.len() as u32));
        words.push(lexemes[0].1);
    }
    (words, word_of)
}

fn write_lexemes(lexicon: &Lexicon, word_of: &[WordId], folder: &FolderWriter) -> Result<()> {
    let mut records = folder.column(parts::LEXEMES)?;
    let mut forms = folder.strings(parts::LEXEME_FORMS)?;
    let (mut all_tags, mut text) = (Interner::default(), String::new());
    for id in lexicon.lexemes() {
        let lexeme = lexicon.lexeme(id);
        text.clear();
        text.extend([lexeme.xpos, "\t", lexeme.feats]);
        records.push(LexemeRecord {
            word: word_of[id.at()],
            tags: all_tags.intern(&text) as u32,
            upos: lexeme.upos as u8,
        })?;
        forms.extend(lexeme.form.as_bytes())?;
        if lexeme.lemma != lexicon.word(id) {
            forms.extend(b"\t")?;
            forms.extend(lexeme.lemma.as_bytes())?;
        }
        forms.end_list()?;
    }
    records.finish()?;
    forms.finish()?;
    Ok(folder.write_strings(parts::TAGS, all_tags.iter())?)
}

fn write_spellings(
    lexicon: &Lexicon,
    word_of: &[WordId],
    frequencies: &[f64],
    folder: &FolderWriter,
) -> Result<()> {
    let spelt = |id| {
        let spelling = fold(lexicon.lexeme(id).form);
        (prefix(&spelling), spelling, word_of[id.at()], id)
    };
    let mut sorted: Vec<(u64, Cow<'_, str>, WordId, LexemeId)> = lexicon.lexemes().map(spelt).collect();
    sorted.par_sort_unstable();

    let mut spellings = Vec::new();
    let mut commonest = folder.column(parts::SPELLING_WORDS)?;
    let mut lists = folder.lists(parts::SPELLING_LEXEMES)?;
    let mut lexemes = Vec::new();
    for group in sorted.chunk_by(|a, b| a.0 == b.0 && a.1 == b.1) {
        spellings.push(&*group[0].1);
        let totals = group
            .chunk_by(|a, b| a.2 == b.2)
            .map(|word| (word[0].2, word.iter().map(|entry| frequencies[entry.3.at()]).sum::<f64>()));
        // Of equals, `min_by` keeps the first: the first in byte order.
        commonest.push(totals.min_by(|a, b| b.1.total_cmp(&a.1)).map_or(group[0].2, |(word, _)| word))?;
        lexemes.clear();
        lexemes.extend(group.iter().map(|entry| entry.3));
        lexemes.sort_by(|a, b| frequencies[b.at()].total_cmp(&frequencies[a.at()]));
        lists.push(&lexemes)?;
    }
    commonest.finish()?;
    lists.finish()?;
    Ok(folder.write_dictionary(parts::SPELLINGS, &spellings)?)
}
