//! `export`.

use std::path::PathBuf;

use aserdex::render::RowFormat;
use aserdex::render::export::{ExportFormat, export};
use aserdex::{Error, Index, Kind, Progress, Result, Silent};

use super::output::{Format, Output, also};
use super::terminal::Bar;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the stored graphs as JSON Lines, CoNLL-U or rows
    #[command(mut_args = also(&[Format::Conllu]))]
    #[command(
        after_help = "Examples:\n  aserdex export corpus.idx -o corpus.conllu\n  aserdex export aser.idx --kind pair --format tsv --header"
    )]
    Export(Export),
}

#[derive(clap::Args)]
pub struct Export {
    /// The index
    index: PathBuf,
    /// The graphs to write [default: the first kind that the index holds]
    #[arg(long, ignore_case = true)]
    kind: Option<Kind>,
    #[command(flatten)]
    output: Output,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let Self::Export(Export { index, kind, output }) = self;
        let format = match output.format() {
            Format::Conllu => ExportFormat::Conllu,
            Format::Table => ExportFormat::Rows(RowFormat::Table),
            Format::Tsv => ExportFormat::Rows(RowFormat::Tsv { header: output.header }),
            Format::Csv => ExportFormat::Rows(RowFormat::Csv),
            Format::Jsonl => ExportFormat::Rows(RowFormat::Jsonl),
            _ => return Err(Error::Invalid("pass --format jsonl, conllu, tsv, csv or table".into())),
        };
        let index = Index::open(index)?;
        let kind = kind.unwrap_or(index.default_kind());
        // A bar would break into rows that go to the same screen.
        let bar = output.output.is_some().then(Bar::new);
        let progress: &dyn Progress = if let Some(bar) = &bar { bar } else { &Silent };
        output.write(|out| export(&index, kind, format, output.limit(), out, progress))?;
        if index.count(kind) > output.limit() {
            output.note_cut();
        }
        Ok(())
    }
}
