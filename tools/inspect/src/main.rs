//! `aserdex-inspect`: reads an index with `index-format` alone, and so without RocksDB.

mod dump;
mod files;
mod salvage;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use index_format::Generation;

/// Look inside the files of an aserdex index. Output is tab-separated.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
enum Command {
    /// List the files of an index or a model, with the sizes of their sections
    #[command(after_help = "Example:\n  aserdex-inspect files corpus.idx")]
    Files { index: PathBuf },
    /// List the strings of a dictionary that begin with a prefix, with their ids
    #[command(after_help = "Example:\n  aserdex-inspect dictionary corpus.idx volcan")]
    Dictionary {
        index: PathBuf,
        #[arg(default_value = "")]
        prefix: String,
        /// Which dictionary
        #[arg(long, default_value = "words")]
        of: Vocabulary,
    },
    /// Show the posting list of a lemma, container by container
    #[command(after_help = "Example:\n  aserdex-inspect posting corpus.idx bee --kind eventuality")]
    Posting {
        index: PathBuf,
        word: String,
        #[arg(long, default_value = "sentence", value_parser = ["sentence", "eventuality"])]
        kind: String,
        /// Take WORD as a dependency label
        #[arg(long)]
        label: bool,
    },
    /// Show a stored graph, by its number from 0
    #[command(after_help = "Example:\n  aserdex-inspect graph corpus.idx 12 --kind pair")]
    Graph {
        index: PathBuf,
        number: usize,
        #[arg(long, default_value = "sentence")]
        kind: Kind,
    },
    /// Show a term's vector in the domain model
    #[command(after_help = "Example:\n  aserdex-inspect vector corpus.idx 'black hole'")]
    Vector { index: PathBuf, term: String },
    /// List what differs between two indexes; the exit status is 1 if anything does
    #[command(after_help = "Example:\n  aserdex-inspect compare monday.idx friday.idx")]
    Compare { left: PathBuf, right: PathBuf },
    /// Tell what is still readable in an index; the exit status is 1 unless all is
    #[command(after_help = "Example:\n  aserdex-inspect damage corpus.idx")]
    Damage { index: PathBuf },
}

#[derive(Clone, Copy, ValueEnum)]
enum Vocabulary {
    Words,
    Spellings,
    Phrases,
    Verbs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Sentence,
    Eventuality,
    Pair,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Index(#[from] index_format::Error),
    #[error("the index has no {0}")]
    Absent(String),
    #[error("writing the results: {0}")]
    Output(#[from] io::Error),
}

type Result<T> = std::result::Result<T, Error>;

/// An index or a model, with its description as plain JSON.
type Opened = Generation<serde_json::Value>;

/// Tells whether the two indexes were equal, or the one was sound.
fn run(command: Command, out: &mut impl Write) -> Result<bool> {
    match command {
        Command::Files { index } => files::list(out, &Opened::open(&index)?.folder)?,
        Command::Dictionary { index, prefix, of } => {
            dump::dictionary(out, &Opened::open(&index)?.folder, of, &prefix)?;
        }
        Command::Posting { index, word, kind, label } => {
            dump::posting(out, &Opened::open(&index)?.folder, &word, kind == "sentence", label)?;
        }
        Command::Graph { index, number, kind } => {
            dump::graph(out, &Opened::open(&index)?.folder, kind, number)?
        }
        Command::Vector { index, term } => dump::vector(out, &Opened::open(&index)?.folder, &term)?,
        Command::Compare { left, right } => {
            return files::compare(out, &Opened::open(&left)?, &Opened::open(&right)?);
        }
        Command::Damage { index } => return salvage::report(out, &index),
    }
    Ok(true)
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = run(Command::parse(), &mut out);
    match out.flush().map_err(Error::from).and(outcome) {
        Ok(all_is_well) => ExitCode::from(u8::from(!all_is_well)),
        Err(Error::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
