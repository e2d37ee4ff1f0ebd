//! aserdex's side of `tools/bench/run`: timings of library calls, the peers' inputs, and synthetic corpora.

mod aser;
mod clock;
mod dump;
mod matrix;
mod synthetic;
mod timings;

use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use aserdex::{Index, Kind};
use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// RAYON_NUM_THREADS sets the threads.
#[derive(Parser)]
enum Command {
    /// Widen an index into ASER-shaped data
    Generate {
        index: PathBuf,
        #[command(flatten)]
        size: synthetic::Size,
        /// Write a new ASER 2.0 database, rather than JSON Lines to standard output
        #[arg(long)]
        database: Option<PathBuf>,
    },
    /// Print a line of lemmas for each sentence
    Lemmas { index: PathBuf },
    /// Print a row for each word and head: their numbers, lemma, part of speech, label, and if it is the first
    Tokens { index: PathBuf, kind: Kind },
    /// Write the domain model and the relation tables into a folder
    Domains { index: PathBuf, folder: PathBuf },
    /// Print a PPMI matrix with a row for each word of the domain model
    Matrix { index: PathBuf, contexts: matrix::Contexts },
    #[command(flatten)]
    Time(timings::Job),
}

fn main() -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, stdout());
    match Command::parse() {
        Command::Generate { index, size, database } => {
            let index = Index::open(index)?;
            let corpus = synthetic::Corpus::new(&index, size)?;
            match database {
                Some(path) => aser::write(&corpus, &path)?,
                None => corpus.write_lines(&mut out)?,
            }
        }
        Command::Lemmas { index } => dump::lemmas(&Index::open(index)?, &mut out)?,
        Command::Tokens { index, kind } => dump::tokens(&Index::open(index)?, kind, &mut out)?,
        Command::Domains { index, folder } => dump::domains(&Index::open(index)?, &folder)?,
        Command::Matrix { index, contexts } => {
            matrix::write(&matrix::count(&Index::open(index)?, contexts)?, &mut out)?;
        }
        Command::Time(job) => serde_json::to_writer(&mut out, &job.run()?)?,
    }
    Ok(out.flush()?)
}
