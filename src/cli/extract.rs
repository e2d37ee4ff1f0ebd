//! `extract`.

use std::path::PathBuf;

use aserdex::extract::{Extracted, Finding, extract};
use aserdex::read::{Input, ReadOptions};
use aserdex::{Error, Kind, Result};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::output::{Format, Output};
use super::terminal::Notes;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the eventualities and pairs of parsed text, without building an index
    #[command(
        after_help = "Examples:\n  aserdex extract corpus.conllu\n  aserdex extract corpus.conllu.gz --kind pair --format jsonl"
    )]
    Extract {
        /// CoNLL-U files (plain, gzip or zstd), folders of them, or - for standard input
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// List only one kind [default: both]
        #[arg(long, value_parser = PossibleValuesParser::new(["eventuality", "pair"]).try_map(|name| Kind::from_str(&name, true)))]
        kind: Option<Kind>,
        #[command(flatten)]
        options: ReadOptions,
        #[command(flatten)]
        output: Output,
    },
}

/// Both kinds in the same three columns, since a table has no room for fields that one kind lacks.
#[derive(Serialize)]
struct TableRow<'a> {
    sent_id: &'a str,
    #[serde(rename = "pattern or sense")]
    name: &'a str,
    words: String,
}

impl<'a> From<&'a Extracted> for TableRow<'a> {
    fn from(record: &'a Extracted) -> Self {
        let (name, words) = match &record.finding {
            Finding::Eventuality { pattern, words, .. } => (*pattern, words.join(" ")),
            Finding::Pair { sense, head, tail } => {
                (sense.name(), format!("{} -> {}", head.join(" "), tail.join(" ")))
            }
        };
        Self { sent_id: &record.sent_id, name, words }
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        let Self::Extract { inputs, kind, options, output } = self;
        let is_table = output.format() == Format::Table;
        let mut listing = output.listing(match kind {
            _ if is_table => &["sent_id", "pattern or sense", "words"][..],
            Some(Kind::Eventuality) => &["kind", "sent_id", "pattern", "words", "tokens"],
            Some(_) => &["kind", "sent_id", "sense", "head", "tail"],
            None => &["kind", "sent_id", "pattern", "words", "tokens", "sense", "head", "tail"],
        })?;
        let read = extract(inputs.into_iter().map(Input::Path).collect(), &options, &Notes, |record| {
            let has_room = match record {
                _ if kind.is_some_and(|kind| kind != record.kind) => true,
                _ if is_table => listing.push(&TableRow::from(&record))?,
                _ => listing.push(&record)?,
            };
            if has_room { Ok(()) } else { Err(Error::Interrupted) }
        });
        match read {
            // A full listing stops the reader.
            Ok(()) | Err(Error::Interrupted) => listing.finish(),
            Err(error) => Err(error),
        }
    }
}
