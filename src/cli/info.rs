//! `info` and `verify`.

use std::io::Write;
use std::path::PathBuf;

use aserdex::mine::Model;
use aserdex::query::info::{DEFAULT_TOP, info};
use aserdex::render::info::{fields, write_html, write_text};
use aserdex::{Error, Index, Result};
use bytesize::ByteSize;

use super::output::{Format, Output, also};
use super::terminal::{Bar, say};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what an index holds, and what it was built from
    #[command(mut_args = also(&[Format::Html]))]
    #[command(after_help = "Examples:\n  aserdex info corpus.idx\n  aserdex info corpus.idx -o corpus.html")]
    Info {
        /// The index
        index: PathBuf,
        /// How many of the commonest words, labels, patterns and senses to show
        #[arg(long, default_value_t = DEFAULT_TOP, value_name = "N")]
        top: usize,
        #[command(flatten)]
        output: Output,
    },
    /// Check every byte and cross-reference of an index or a model
    #[command(after_help = "Examples:\n  aserdex verify corpus.idx\n  aserdex verify model")]
    Verify {
        /// The index or model
        path: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Info { index, top, output } => {
                let info = info(&Index::open(index)?, top)?;
                match output.format() {
                    Format::Table => output.write(|out| write_text(out, &info)),
                    Format::Html => output.write(|out| write_html(out, &info)),
                    Format::Jsonl => output.list(&[""; 0], [Ok(info)]),
                    _ => output.list(&["name", "value"], fields(&info)?.into_iter().map(Ok)),
                }
            }
            Self::Verify { path } => {
                let mut verdict = if Model::is_in(&path) {
                    Model::verify(&path, &Bar::new())?
                } else {
                    Index::open(&path)?.verify(&Bar::new())?
                };
                let (files, size) = (verdict.files, ByteSize(verdict.bytes).display().si());
                match verdict.damage.len() {
                    0 => Ok(writeln!(std::io::stdout(), "{}: ok, {files} files, {size}", path.display())?),
                    1 => Err(verdict.damage.remove(0)),
                    faults => {
                        verdict.damage.iter().for_each(say);
                        Err(Error::Invalid(format!("{}: {faults} faults in {files} files", path.display())))
                    }
                }
            }
        }
    }
}
