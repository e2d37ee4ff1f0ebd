//! `build`.

use std::path::PathBuf;
use std::time::Instant;

use aserdex::build::{BuildOptions, build};
use aserdex::read::Input;
use aserdex::{Index, Result};
use indicatif::HumanCount;

use super::terminal::{Bar, say};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Index CoNLL-U, ASER databases, graph JSON Lines and other indexes
    #[command(
        after_help = "Examples:\n  aserdex build corpus/*.conllu.gz -o corpus.idx\n  aserdex build KG.db -o aser.idx\n  aserdex build corpus.idx more.conllu -o corpus.idx --force"
    )]
    Build {
        /// Files (plain, gzip or zstd), folders of them, indexes, or - for standard input
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// The directory of the index: new, empty or, with --force, an index
        #[arg(short, long, value_name = "INDEX")]
        output: PathBuf,
        #[command(flatten)]
        options: BuildOptions,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        let Self::Build { inputs, output, options } = self;
        let started = Instant::now();
        let index = build(inputs.into_iter().map(Input::Path).collect(), &output, &options, &Bar::new())?;
        say(format_args!(
            "{}: {}, in {:.1} s",
            output.display(),
            summary(&index),
            started.elapsed().as_secs_f64()
        ));
        Ok(())
    }
}

/// What an index holds, in a line.
pub fn summary(index: &Index) -> String {
    let counts = index.description().counts;
    let counted = [
        (counts.documents, "document", "documents"),
        (counts.sentences, "sentence", "sentences"),
        (counts.eventualities, "eventuality", "eventualities"),
        (counts.pairs, "pair", "pairs"),
        (counts.words, "word", "words"),
    ];
    let shown = &counted[if counts.sentences == 0 { 2 } else { 0 }..];
    let phrases: Vec<_> = shown
        .iter()
        .map(|&(count, one, many)| format!("{} {}", HumanCount(count), if count == 1 { one } else { many }))
        .collect();
    phrases.join(", ")
}
