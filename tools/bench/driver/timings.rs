//! The library calls that are timed. Each begins from the text of its query, on an open index.

use std::fs;
use std::path::{Path, PathBuf};

use aserdex::god::{DomainQuery, GodOptions, Method};
use aserdex::lsa::{SvdOptions, truncated_svd};
use aserdex::parallel::chunks;
use aserdex::query::find::{FindOptions, WordQuery};
use aserdex::query::search::{Matcher, Request, Scratch, Search};
use aserdex::{Index, Kind, Silent};
use rayon::prelude::*;
use zerocopy::IntoBytes;

use crate::clock::{Timing, once, warm};
use crate::{Result, matrix};

#[derive(clap::Subcommand)]
pub enum Job {
    /// Time counting the sentences that hold the lemmas of each line
    Find { index: PathBuf, queries: PathBuf },
    /// Time counting the matches of a request in the sentences
    Search { index: PathBuf, request: String },
    /// Time counting the matches of each line's request in the eventualities, in one pass
    Apply { index: PathBuf, requests: PathBuf },
    /// Time the paper's GOD query for each line, and give the number and the total score of its relations
    God { index: PathBuf, queries: PathBuf },
    /// Time a truncated SVD, and write its left vectors
    Svd { matrix: PathBuf, dimensions: usize, passes: usize, vectors: PathBuf },
}

impl Job {
    pub fn run(self) -> Result<Timing> {
        match self {
            Self::Find { index, queries } => on_lines(&index, &queries, find),
            Self::Apply { index, requests } => on_lines(&index, &requests, apply),
            Self::God { index, queries } => on_lines(&index, &queries, god),
            Self::Search { index, request } => {
                let index = Index::open(index)?;
                warm(|| Ok(vec![Search::new(&index, request.parse()?, None, &Silent)?.count()? as f64]))
            }
            Self::Svd { matrix, dimensions, passes, vectors } => {
                let (matrix, mut found) = (matrix::read(&matrix)?, None);
                let timing = once(|| {
                    let options = SvdOptions { dimensions, rough_passes: 0, passes };
                    found = Some(truncated_svd(matrix, options, &Silent)?.vectors);
                    aserdex::Result::Ok(Vec::new())
                })?;
                let rows =
                    found.iter().flat_map(|found| (0..found.height()).map(|at| found.row(at).as_bytes()));
                fs::write(vectors, rows.collect::<Vec<_>>().concat())?;
                Ok(timing)
            }
        }
    }
}

fn on_lines(index: &Path, file: &Path, work: fn(&Index, &[&str]) -> Result<Vec<f64>>) -> Result<Timing> {
    let (index, text) = (Index::open(index)?, fs::read_to_string(file)?);
    let lines: Vec<_> = text.lines().collect();
    warm(|| work(&index, &lines))
}

fn find(index: &Index, queries: &[&str]) -> Result<Vec<f64>> {
    let options = FindOptions { kind: None, exact: true };
    queries
        .par_iter()
        .map(|text| Ok(WordQuery::new(index, text, options, &Silent)?.count()? as f64))
        .collect()
}

fn apply(index: &Index, requests: &[&str]) -> Result<Vec<f64>> {
    let requests = requests.iter().map(|text| text.parse()).collect::<aserdex::Result<Vec<Request>>>()?;
    let (matcher, zeros) = (Matcher::new(index, &requests)?, || vec![0.0; requests.len()]);
    let count = |scratch: &mut Scratch, ids| {
        let mut counts = zeros();
        index.scan(Kind::Eventuality, ids, |_, graph| {
            matcher.each_match(graph, scratch, |request, _| counts[request] += 1.0)
        })?;
        Ok(counts)
    };
    chunks(index.count(Kind::Eventuality), 4096)
        .into_par_iter()
        .map_init(Scratch::default, count)
        .try_reduce(zeros, |one, other| Ok(one.iter().zip(other).map(|(one, other)| one + other).collect()))
}

fn god(index: &Index, queries: &[&str]) -> Result<Vec<f64>> {
    let (options, mut answer) = (GodOptions { method: Method::Paper, ..GodOptions::default() }, Vec::new());
    for text in queries {
        let relations = DomainQuery::new(index, text, true, &Silent)?.relations(&options, usize::MAX)?;
        answer.extend([relations.len() as f64, relations.iter().map(|relation| relation.score).sum()]);
    }
    Ok(answer)
}
