//! Term-by-context matrices like those of a build, and their file: height, width, row starts, entries.

use std::io::Write;
use std::path::Path;

use aserdex::lsa::{Entry, Sparse, Weighting};
use aserdex::{Index, Kind};
use itertools::Itertools;
use zerocopy::{FromBytes, IntoBytes};

use crate::Result;

const WINDOW: usize = 10;
const CONTEXT_WORDS: usize = 20_000;
const PASSAGE: usize = 20;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Contexts {
    /// The 20,000 commonest terms, within 10 terms to each side
    Words,
    /// Runs of 20 sentences
    Passages,
}

pub fn count(index: &Index, contexts: Contexts) -> Result<Sparse> {
    let model = index.domain_model().ok_or("the index has no domain model")?;
    let words = index.dictionary().count()?;
    let terms = model.terms()?.iter().take_while(|term| term.at() < words).collect_vec();
    let mut rows = vec![None; words];
    terms.iter().enumerate().for_each(|(row, term)| rows[term.at()] = Some(row));

    // The row and the passage of each running term, and the places of each row among them.
    let (mut text, mut places) = (Vec::new(), vec![Vec::new(); terms.len()]);
    index.scan(Kind::Sentence, 0..index.count(Kind::Sentence), |id, graph| {
        for token in graph.tokens() {
            if let Some(row) = rows[index.word_of(*token)?.at()] {
                places[row].push(text.len());
                text.push((row, id.at() / PASSAGE));
            }
        }
        Ok(())
    })?;

    let width = match contexts {
        Contexts::Words => terms.len().min(CONTEXT_WORDS),
        Contexts::Passages => index.count(Kind::Sentence).div_ceil(PASSAGE),
    };
    let (mut matrix, mut sums) = (Sparse::new(width)?, vec![0.0; width]);
    for (row, places) in places.iter().enumerate() {
        for &at in places {
            if let Contexts::Passages = contexts {
                sums[text[at].1] += 1.0;
                continue;
            }
            for near in at.saturating_sub(WINDOW)..text.len().min(at + WINDOW + 1) {
                if text[near].0 != row && text[near].0 < width {
                    sums[text[near].0] += (near.abs_diff(at) as f32).sqrt().recip();
                }
            }
        }
        let cells = (0..).zip(&mut sums).filter(|(_, sum)| **sum > 0.0);
        matrix.push_row(
            &cells.map(|(column, sum)| Entry { column, value: std::mem::take(sum) }).collect_vec(),
        )?;
    }
    matrix.weigh(Weighting::Ppmi);
    Ok(matrix)
}

pub fn write(matrix: &Sparse, out: &mut impl Write) -> Result<()> {
    let mut header = vec![matrix.height() as u32, matrix.width() as u32, 0];
    matrix.rows().for_each(|row| header.push(header[header.len() - 1] + row.len() as u32));
    out.write_all(header.as_bytes())?;
    Ok(matrix.rows().try_for_each(|row| out.write_all(row.as_bytes()))?)
}

pub fn read(path: &Path) -> Result<Sparse> {
    let bytes = std::fs::read(path)?;
    let numbers = bytes.as_chunks().0.iter().map(|&number| u32::from_ne_bytes(number)).collect_vec();
    let (starts, entries) = numbers[2..].split_at(numbers[0] as usize + 1);
    let entries = <[Entry]>::ref_from_bytes(entries.as_bytes()).map_err(|_| "the matrix is cut short")?;
    let mut matrix = Sparse::new(numbers[1] as usize)?;
    for (&start, &end) in starts.iter().tuple_windows() {
        matrix.push_row(&entries[start as usize..end as usize])?;
    }
    Ok(matrix)
}
