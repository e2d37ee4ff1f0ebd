//! Fits the domain model: chooses terms and settings, decomposes their matrix, and stores the rows.

use clap::ValueEnum;
use index_format::domains::{self, ModelDescription, NO_ROW, TermId};
use itertools::Itertools;
use rayon::prelude::*;

use super::contexts::Concordance;
use super::corpus::Corpus;
use super::phrases::Phrases;
use super::text::{BREAK, Reader, Text};
use super::{Contexts, DomainOptions};
use crate::graph::WordId;
use crate::lsa::{Dense, Svd, SvdOptions, Weighting, dot, truncated_svd};
use crate::parallel::chunks;
use crate::{Kind, Result};

/// Below this many running words, neighbouring words are too few to tell a topic.
const SMALL_CORPUS: u64 = 200_000;
/// The commonest words serve as contexts, up to this many.
const CONTEXT_WORDS: usize = 20_000;
const LARGE_MATRIX: usize = 8_000_000;
/// Text without document marks is cut into documents of this many sentences.
const LONGEST_DOCUMENT: u32 = 1000;
/// Rows are quantised to this many steps each side of zero, so that the coarse byte cannot overflow.
const STEPS: f32 = 127.0 * 16.0;

/// The options, with what the user left open scaled to the corpus.
struct Settings {
    contexts: Contexts,
    window: u32,
    weighting: Weighting,
    dimensions: usize,
    share: f64,
}

impl Settings {
    fn new(options: &DomainOptions, stored_words: u64) -> Self {
        let is_small = stored_words < SMALL_CORPUS;
        let contexts =
            options.contexts.unwrap_or(if is_small { Contexts::Passages } else { Contexts::Words });
        let share = (f64::from(options.sample.unwrap_or(50_000_000)) / stored_words as f64).min(1.0);
        let scaled = (0.4 * (share * stored_words as f64).powf(0.42)).clamp(2.0, 368.0) as usize;
        Self {
            contexts,
            window: options.window.unwrap_or(match contexts {
                Contexts::Words => 10,
                Contexts::Passages => 12,
                Contexts::Documents => LONGEST_DOCUMENT,
            }),
            weighting: options.weighting.unwrap_or(if is_small { Weighting::TfIdf } else { Weighting::Ppmi }),
            dimensions: options
                .dimensions
                .map_or(if scaled > 64 { scaled.next_multiple_of(16) } else { scaled }, |own| own as usize),
            share,
        }
    }
}

pub(super) fn write(
    corpus: &Corpus<'_>,
    phrases: &Phrases,
    options: &DomainOptions,
    cutoff: u32,
) -> Result<ModelDescription> {
    let Settings { contexts, window, weighting, dimensions, share } =
        Settings::new(options, stored_words(corpus)?);
    let passage = if contexts == Contexts::Words { usize::MAX } else { window as usize };
    let mut text = Reader { corpus, phrases, passage, share }.read()?;
    let mut terms = frequent_terms(corpus, phrases, &text, cutoff, share)?;
    let capped_terms = terms.drain(terms.len().min(options.max_terms.unwrap_or(150_000) as usize)..).count();
    terms.sort_by_key(|term| term.at() >= phrases.first());
    let words = terms.partition_point(|term| term.at() < phrases.first());

    let (all_terms, length) = (text.uses.len(), renumber(&mut text, &terms));
    let concordance = Concordance::new(corpus, &text.terms[..length], terms.len())?;
    let mut matrix = match contexts {
        Contexts::Words => concordance.by_neighbour(words.min(CONTEXT_WORDS), window as usize)?,
        Contexts::Passages | Contexts::Documents => concordance.by_stretch()?,
    };
    drop(concordance);
    drop(text);
    let context_count = matrix.width();
    matrix.weigh(weighting);
    // On a large matrix, more passes capture more variance but do not improve the cosines.
    let (rough_passes, passes) = if matrix.entries() > LARGE_MATRIX { (2, 1) } else { (0, 4) };
    let Svd { values, mut vectors } =
        truncated_svd(matrix, SvdOptions { dimensions, rough_passes, passes }, corpus.progress)?;

    let is_known = scale_rows(&mut vectors, &values);
    if contexts == Contexts::Words {
        centre(&mut vectors, &is_known[..words]);
    }
    let kept = (0..terms.len())
        .filter(|&row| is_known[row] && vectors.row(row).iter().any(|&x| x != 0.0))
        .collect_vec();
    store_rows(corpus, &vectors, &kept)?;
    let terms = kept.iter().map(|&row| terms[row]).collect_vec();
    corpus.folder.write_column(domains::MODEL_TERMS, &terms)?;
    corpus.folder.write_column(domains::MODEL_ROWS, &rows_by_term(&terms, all_terms))?;
    corpus.folder.write_column(domains::MODEL_SINGULAR_VALUES, &values)?;
    Ok(ModelDescription {
        terms: terms.len() as u64,
        capped_terms: capped_terms as u64,
        dimensions: values.len() as u64,
        context_kind: name(&contexts),
        window,
        contexts: context_count as u64,
        weighting: name(&weighting),
        sampled: share,
    })
}

fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// The words of the sentences and of the imported eventualities, each graph once.
fn stored_words(corpus: &Corpus<'_>) -> Result<u64> {
    let mut total = corpus.index.description().counts.tokens;
    let count = |_, ids| {
        let mut words = 0;
        let add = |counted: super::corpus::Counted<'_>| {
            words += counted.graph.tokens().len() as u64;
            Ok(())
        };
        corpus.each(Kind::Eventuality, ids, add).map(|()| words)
    };
    corpus.in_chunks("contexts", &corpus.kinds()[1..], count, |words| {
        total += words;
        Ok(())
    })?;
    Ok(total)
}

/// The terms that the text has more than `cutoff` times, commonest first, and then by text.
fn frequent_terms(
    corpus: &Corpus<'_>,
    phrases: &Phrases,
    text: &Text,
    cutoff: u32,
    share: f64,
) -> Result<Vec<TermId>> {
    let mut terms = Vec::new();
    for (id, &uses) in (0..).zip(&text.uses).filter(|&(_, &uses)| uses > 0.0) {
        let is_term = if (id as usize) < phrases.first() {
            // A function word is now and then tagged as a noun, and a noun as something else.
            let expected = share * corpus.frequencies[id as usize];
            expected > f64::from(cutoff)
                && uses > expected / 4.0
                && corpus.index.word_text(WordId(id))?.contains(char::is_alphabetic)
        } else {
            uses > f64::from(cutoff)
        };
        terms.extend(is_term.then_some(TermId(id)));
    }
    terms.sort_by(|a, b| text.uses[b.at()].total_cmp(&text.uses[a.at()]));
    Ok(terms)
}

fn rows_by_term(terms: &[TermId], all_terms: usize) -> Vec<u32> {
    let mut rows = vec![NO_ROW; all_terms];
    (0..).zip(terms).for_each(|(row, term)| rows[term.at()] = row);
    rows
}

/// Turns the text's terms into their rows and drops the others, and tells how long it then is.
fn renumber(text: &mut Text, terms: &[TermId]) -> usize {
    let (rows, text, mut length) = (rows_by_term(terms, text.uses.len()), &mut text.terms[..], 0);
    for at in 0..text.len() {
        let term = text[at];
        text[length] = if term == BREAK { BREAK } else { rows[term as usize] };
        length += usize::from(term == BREAK || text[length] != NO_ROW);
    }
    length
}

/// D = V √Σ, with rows of unit length. Tells which rows are more than rounding errors.
fn scale_rows(vectors: &mut Dense, values: &[f32]) -> Vec<bool> {
    let roots = values.iter().map(|value| value.sqrt()).collect_vec();
    let height = vectors.height();
    let scale = |at| {
        let row = vectors.row_mut(at);
        let is_known = dot(row, row) > 1e-12;
        row.iter_mut().zip(&roots).for_each(|(x, root)| *x *= root);
        let length = if is_known { dot(row, row).sqrt() } else { f32::INFINITY };
        row.iter_mut().for_each(|x| *x /= length);
        is_known
    };
    (0..height).map(scale).collect()
}

/// Subtracts the mean of the leading rows from all. Weights are never negative, so all words share
/// one direction; without it, unrelated words have a cosine near 0.
fn centre(vectors: &mut Dense, is_known: &[bool]) {
    let mut sums = vec![0.0; vectors.width()];
    for at in 0..is_known.len() {
        sums.iter_mut().zip(vectors.row(at)).for_each(|(sum, &x)| *sum += f64::from(x));
    }
    let count = is_known.iter().filter(|&&is_known| is_known).count().max(1) as f64;
    let mean = sums.iter().map(|sum| (sum / count) as f32).collect_vec();
    for at in 0..vectors.height() {
        vectors.row_mut(at).iter_mut().zip(&mean).for_each(|(x, mean)| *x -= mean);
    }
}

/// Writes some rows, each scaled to unit length, in fixed point.
fn store_rows(corpus: &Corpus<'_>, vectors: &Dense, rows: &[usize]) -> Result<()> {
    let folder = corpus.folder;
    let (mut scales, mut coarse, mut fine) = (
        folder.column(domains::MODEL_SCALES)?,
        folder.column(domains::MODEL_COARSE)?,
        folder.column(domains::MODEL_FINE)?,
    );
    for wave in chunks(rows.len(), 4096) {
        let quantised: Vec<_> = rows[wave].par_iter().map(|&row| quantise(vectors.row(row))).collect();
        for (scale, high, low) in quantised {
            scales.push(scale)?;
            coarse.extend(&high)?;
            fine.extend(&low)?;
        }
    }
    scales.finish()?;
    coarse.finish()?;
    Ok(fine.finish()?)
}

/// A row's scale, coarse bytes and fine bytes.
fn quantise(row: &[f32]) -> (f32, Vec<i8>, Vec<i8>) {
    let gain = STEPS / row.iter().fold(0.0, |most, x| x.abs().max(most));
    let steps = row.iter().map(|x| (x * gain + 0.5_f32.copysign(*x)) as i32).collect_vec();
    let length = (steps.iter().map(|&steps| i64::from(steps * steps)).sum::<i64>() as f64).sqrt();
    let coarse = steps.iter().map(|steps| ((steps + 8) >> 4) as i8).collect();
    let (first, second) = steps.split_at(steps.len().div_ceil(2));
    let fine =
        first.iter().zip(second.iter().chain([&0])).map(|(upper, lower)| (upper << 4 | lower & 15) as i8);
    (length.recip() as f32, coarse, fine.collect())
}
