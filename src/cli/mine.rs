//! `learn` and `mine`.

use std::path::PathBuf;

use aserdex::mine::{LearnOptions, Learnt, MineOptions, Model, Save, learn, mine};
use aserdex::render::tuples::{write_conceptnet, write_turtle};
use aserdex::{Index, Result};

use super::output::{Format, Output, also};
use super::terminal::Bar;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn patterns and a ranker from seed tuples
    #[command(after_help = "Example:\n  aserdex learn corpus.idx --seeds seeds.tsv -o model")]
    Learn(Box<Learn>),
    /// Mine ranked commonsense tuples
    #[command(mut_args = also(&[Format::Conceptnet, Format::Turtle]))]
    #[command(
        after_help = "Examples:\n  aserdex mine corpus.idx --seeds seeds.tsv -o tuples.tsv\n  aserdex mine corpus.idx --model model --head dog --evidence 3"
    )]
    Mine(Box<Mine>),
}

#[derive(clap::Args)]
#[command(mut_arg("output", |arg| arg.required(true).value_name("MODEL").help_heading(None).help("The directory of the model: new, empty or a model")))]
pub struct Learn {
    index: PathBuf,
    /// Seed tuples: TSV, CSV, or ConceptNet's assertions
    #[arg(long = "seeds", value_name = "FILE")]
    file: PathBuf,
    /// Replace a model even if its patterns were edited
    #[arg(long)]
    force: bool,
    /// Write the seeds that gave no pattern to this file, each with the reason
    #[arg(long, value_name = "FILE")]
    unmatched: Option<PathBuf>,
    #[command(flatten)]
    options: LearnOptions,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct Mine {
    index: PathBuf,
    /// Learn from these seed tuples first
    #[arg(long = "seeds", value_name = "FILE", required_unless_present = "model")]
    file: Option<PathBuf>,
    /// Apply a model that `learn` saved
    #[arg(long, conflicts_with_all = ["file", "labels", "relations", "ranker", "NeuralOptions"])]
    model: Option<PathBuf>,
    #[command(flatten)]
    options: MineOptions,
    #[command(flatten)]
    learning: LearnOptions,
    #[command(flatten)]
    output: Output,
}

impl Command {
    /// Whether it reads only the graphs of one head or tail.
    pub fn is_query(&self) -> bool {
        matches!(self, Self::Mine(mine) if mine.model.is_some() && mine.options.is_focused())
    }

    pub fn run(self) -> Result<()> {
        match self {
            Self::Learn(command) => command.run(),
            Self::Mine(command) => command.run(),
        }
    }
}

impl Learn {
    fn run(mut self) -> Result<()> {
        let directory = self.output.output.take().expect("clap requires it");
        let save = Save { directory: &directory, force: self.force };
        let Learnt { model, unmatched } =
            learn(&Index::open(self.index)?, &self.file, Some(save), &self.options, &Bar::new())?;
        if self.unmatched.is_some() {
            let file = Output { output: self.unmatched, header: true, ..Output::default() };
            file.list(&["line", "relation", "head", "tail", "reason"], unmatched.iter().map(Ok))?;
        }
        let columns: &[_] = match self.output.format() {
            Format::Table => &["relation", "plausibility", "support", "pattern"],
            _ => &["relation", "pattern", "plausibility", "support", "subjects", "example"],
        };
        self.output.list(columns, model.patterns().iter().map(Ok))
    }
}

impl Mine {
    fn run(self) -> Result<()> {
        let (index, bar) = (Index::open(self.index)?, Bar::new());
        let model = match (self.file, self.model) {
            (Some(seeds), _) => learn(&index, &seeds, None, &self.learning, &bar)?.model,
            (None, directory) => Model::open(directory.expect("clap requires it"))?,
        };
        let scratch = self.output.directory();
        let options =
            MineOptions { exact: self.learning.exact, memory: self.learning.memory, scratch, ..self.options };
        let tuples = mine(&index, &model, &options, &bar)?;
        drop(bar);
        let output = self.output;
        match output.format() {
            Format::Conceptnet => output.write(|out| write_conceptnet(out, tuples.take(output.limit()))),
            Format::Turtle => output.write(|out| write_turtle(out, tuples.take(output.limit()))),
            _ => output.list(options.columns(), tuples),
        }
    }
}
