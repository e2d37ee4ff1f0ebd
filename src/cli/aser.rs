//! `eventuality` and `related`.

use std::path::PathBuf;

use aserdex::query::aser::{self, EventualityOptions, RelatedOptions};
use aserdex::{Index, Result};

use super::output::{Format, Output};
use super::terminal::Notes;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Look up an eventuality by its id or its words, or list similar ones
    #[command(
        after_help = "Examples:\n  aserdex eventuality aser.idx \"I am hungry\"\n  aserdex eventuality aser.idx \"I eat a pizza\" --partial"
    )]
    Eventuality(Named<EventualityOptions>),
    /// List an eventuality's discourse neighbours, strongest first
    #[command(
        after_help = "Examples:\n  aserdex related aser.idx \"I am hungry\" --sense Result\n  aserdex related aser.idx \"I sleep\" --incoming"
    )]
    Related(Named<RelatedOptions>),
}

#[derive(clap::Args)]
pub struct Named<O: clap::Args> {
    /// The index
    index: PathBuf,
    /// An eventuality's id (ASER's _id), or its words in order, as lemmas or inflected
    #[arg(required = true)]
    text: Vec<String>,
    #[command(flatten)]
    options: O,
    #[command(flatten)]
    output: Output,
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Eventuality(Named { index, text, options, output }) => {
                let index = Index::open(index)?;
                let columns = match output.format() {
                    Format::Table => &["id", "frequency", "pattern", "text"][..],
                    _ => &["id", "kind", "words", "frequency", "pattern", "skeleton"],
                };
                let found = aser::eventuality(&index, &text.join(" "), options, output.wanted(), &Notes)?;
                output.list(&output.with_column(columns, options.partial.then_some("similarity")), found)
            }
            Self::Related(Named { index, text, options, output }) => {
                let index = Index::open(index)?;
                let columns = match output.format() {
                    Format::Table => &["sense", "weight", "text"][..],
                    _ => &["sense", "weight", "words", "id"],
                };
                output.list(columns, aser::related(&index, &text.join(" "), &options, &Notes)?)
            }
        }
    }
}
