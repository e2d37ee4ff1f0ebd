//! `demo`: the embedded sample, through the very commands that a user would type.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use aserdex::{Error, Result};
use clap::Parser;

use super::Cli;

const FILES: [(&str, &str); 2] = [
    ("corpus.conllu", include_str!("../../fixtures/demo/corpus.conllu")),
    ("seeds.tsv", include_str!("../../fixtures/demo/seeds.tsv")),
];

/// Each step's purpose and command. An argument with a dot in it names a file.
const STEPS: [(&str, &str); 4] = [
    ("Index short texts on ten everyday topics", "build corpus.conllu -o corpus.idx"),
    ("GOD: the relations in the domain of a word", "god corpus.idx volcano --limit 10 --format table"),
    (
        "TransOMCS: new commonsense tuples, from seeds",
        "mine corpus.idx --seeds seeds.tsv --novel --top 12 --format table",
    ),
    (
        "The sentences behind a tuple",
        "mine corpus.idx --seeds seeds.tsv --head cat --novel --top 2 --evidence 1 --format table",
    ),
];

#[derive(clap::Args)]
pub struct Demo {
    /// Keep the sample, its seeds and its index in this new directory, to try other commands on
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        let scratch;
        let directory = match &self.output {
            Some(directory) => {
                fs::create_dir(directory).map(|()| directory.as_path()).map_err(Error::io(directory))?
            }
            None => {
                scratch = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
                scratch.path()
            }
        };
        for (name, content) in FILES {
            fs::write(directory.join(name), content).map_err(Error::io(directory))?;
        }
        for (purpose, command) in STEPS {
            writeln!(
                std::io::stdout(),
                "\n# {purpose}\n$ aserdex {}",
                command.trim_end_matches(" --format table")
            )?;
            let argument = |word: &str| {
                if word.contains('.') { directory.join(word).into() } else { OsString::from(word) }
            };
            Cli::parse_from(["aserdex"].into_iter().chain(command.split(' ')).map(argument)).command.run()?;
        }
        if self.output.is_none() {
            writeln!(
                std::io::stdout(),
                "\n`aserdex demo -o DIR` keeps these files, to try other commands on."
            )?;
        }
        Ok(())
    }
}
