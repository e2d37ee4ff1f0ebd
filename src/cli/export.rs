//! `eventuality`, `related` and `export`.

use std::path::PathBuf;

use aserdex::query::aser::{self, Described, RelatedOptions};
use aserdex::render::RowFormat;
use aserdex::render::export::{ExportFormat, export};
use aserdex::{Error, Index, Kind, Progress, Result, Silent};

use super::output::{Format, Output, also};
use super::terminal::{Bar, Notes};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Look up an eventuality by its id or its words, or list similar ones
    #[command(
        after_help = "Examples:\n  aserdex eventuality aser.idx \"I am hungry\"\n  aserdex eventuality aser.idx \"I eat a pizza\" --partial"
    )]
    Eventuality(Eventuality),
    /// List an eventuality's discourse neighbours, strongest first
    #[command(
        after_help = "Examples:\n  aserdex related aser.idx \"I am hungry\" --sense Result\n  aserdex related aser.idx \"I sleep\" --incoming"
    )]
    Related(Related),
    /// Write the stored graphs as JSON Lines, CoNLL-U or rows
    #[command(mut_args = also(&[Format::Conllu]))]
    #[command(
        after_help = "Examples:\n  aserdex export corpus.idx -o corpus.conllu\n  aserdex export aser.idx --kind pair --format tsv --header"
    )]
    Export(Export),
}

#[derive(clap::Args)]
pub struct Named {
    /// The index
    index: PathBuf,
    /// An eventuality's id (ASER's _id), or its words in order, as lemmas or inflected
    #[arg(required = true)]
    text: Vec<String>,
}

#[derive(clap::Args)]
pub struct Eventuality {
    #[command(flatten)]
    named: Named,
    /// Rank all eventualities by the overlap of their words with these, pronouns aside
    #[arg(long)]
    partial: bool,
    /// The least overlap in a partial match, from 0 to 1
    #[arg(long, default_value_t = 0.3, requires = "partial", value_name = "JACCARD")]
    threshold: f64,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct Related {
    #[command(flatten)]
    named: Named,
    #[command(flatten)]
    options: RelatedOptions,
    #[command(flatten)]
    output: Output,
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
        match self {
            Self::Eventuality(command) => command.run(),
            Self::Related(Related { named, options, output }) => {
                let index = Index::open(named.index)?;
                let rows = aser::related(&index, &named.text.join(" "), &options, &Notes)?;
                let table = output.format() == Format::Table;
                output.list(
                    if table {
                        &["sense", "weight", "text"][..]
                    } else {
                        &["sense", "weight", "words", "id"]
                    },
                    rows,
                )
            }
            Self::Export(command) => command.run(),
        }
    }
}

impl Eventuality {
    fn run(self) -> Result<()> {
        let Self { named, partial, threshold, output } = self;
        let (index, text) = (Index::open(named.index)?, named.text.join(" "));
        let mut columns = match output.format() {
            Format::Table => vec!["id", "frequency", "pattern", "text"],
            _ => vec!["id", "kind", "words", "frequency", "pattern", "skeleton"],
        };
        let found: Vec<_> = if partial {
            columns.insert(if output.format() == Format::Table { 0 } else { columns.len() }, "similarity");
            let overlaps = aser::partial(&index, &text, threshold, output.wanted(), &Notes)?;
            overlaps.into_iter().map(|overlap| (overlap.id, Some(overlap.similarity))).collect()
        } else {
            aser::exact(&index, &text, &Notes)?.into_iter().map(|id| (id, None)).collect()
        };
        output
            .list(&columns, found.into_iter().map(|(id, similarity)| Described::new(&index, id, similarity)))
    }
}

impl Export {
    fn run(self) -> Result<()> {
        let Self { index, kind, output } = self;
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
