//! `lookup` and `evaluate`: commands on a file of mined tuples.

use std::path::PathBuf;

use aserdex::Result;
use aserdex::mine::{TupleTable, evaluate, sample};

use super::lines::read_lines;
use super::output::Output;
use super::terminal::Bar;

#[derive(clap::Subcommand)]
pub enum Command {
    /// For each line of a text, list the mined tuples whose concepts occur in it
    #[command(after_help = "Example:\n  aserdex lookup tuples.tsv questions.txt --format jsonl")]
    Lookup {
        /// The output of `mine`
        tuples: PathBuf,
        /// One text a line, or two with a tab between: the head in one, the tail in the other
        texts: PathBuf,
        /// Keep the best N tuples of each line
        #[arg(long, value_name = "N")]
        per_line: Option<usize>,
        #[command(flatten)]
        output: Output,
    },
    /// Measure the quantity and novelty of mined tuples, or draw a sample for raters
    #[command(
        after_help = "Examples:\n  aserdex evaluate tuples.tsv --seeds seeds.tsv --test held-out.tsv\n  aserdex evaluate tuples.tsv --seeds seeds.tsv --sample 200 -o sheet.csv"
    )]
    Evaluate {
        /// The output of `mine`
        tuples: PathBuf,
        /// The seeds that it was mined with
        #[arg(long, value_name = "FILE")]
        seeds: PathBuf,
        /// True tuples that were kept out of the seeds
        #[arg(long, value_name = "FILE", conflicts_with = "sample")]
        test: Option<PathBuf>,
        /// Write a sheet of N random novel tuples instead. Filled in, it is a file for --labels
        #[arg(long, value_name = "N")]
        sample: Option<usize>,
        /// Which sample to draw
        #[arg(long, default_value_t = 0, requires = "sample", value_name = "N")]
        random_seed: u64,
        #[command(flatten)]
        output: Output,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Lookup { tuples, texts, per_line, output } => {
                let (texts, table) = (read_lines(&texts)?, TupleTable::read(&tuples, &Bar::new())?);
                output.list(
                    &["line", "head", "relation", "tail", "score"],
                    table.lookup_lines(&texts, per_line).map(Ok),
                )
            }
            Self::Evaluate { tuples, seeds, sample: Some(size), random_seed, output, .. } => {
                let sheet = sample(&tuples, &seeds, size, random_seed, &Bar::new())?;
                Output { header: true, ..output }
                    .list(&["relation", "head", "tail", "label"], sheet.iter().map(Ok))
            }
            Self::Evaluate { tuples, seeds, test, output, .. } => {
                let measures = evaluate(&tuples, &seeds, test.as_deref(), &Bar::new())?;
                let mut columns = vec!["relation", "tuples", "words", "novel_tuples", "novel_concepts"];
                columns.extend(
                    test.iter().flat_map(|_| ["hits_1000", "hits_10000", "hits_100000", "hits", "recall"]),
                );
                output.list(&columns, measures.iter().map(Ok))
            }
        }
    }
}
