//! The options that every listing shares: where it goes, in what format, and how much of it.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::PathBuf;

use aserdex::render::{RowFormat, Rows, WholeFile};
use aserdex::{Error, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ValueEnum};
use serde::Serialize;

use super::terminal::say;

/// The rows that a table shows on a terminal unless `--limit` says otherwise.
const SCREENFUL: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Tsv,
    Csv,
    Jsonl,
    Conllu,
    Html,
    Dot,
    #[value(alias = "ttl")]
    Turtle,
    Graphml,
    Conceptnet,
}

const ROW_FORMATS: [Format; 4] = [Format::Table, Format::Tsv, Format::Csv, Format::Jsonl];

fn format_parser(more: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    let names: Vec<_> = ROW_FORMATS.iter().chain(more).filter_map(Format::to_possible_value).collect();
    PossibleValuesParser::new(names).try_map(|name| Format::from_str(&name, true))
}

/// For `#[command(mut_args = also(&[..]))]`: lets a command's `--format` take more than row formats.
pub fn also(more: &'static [Format]) -> impl FnMut(Arg) -> Arg {
    move |arg| if arg.get_id() == "format" { arg.value_parser(format_parser(more)) } else { arg }
}

#[derive(clap::Args, Clone, Default)]
pub struct Output {
    /// Output format [default: from the extension of -o; a table on a terminal; else tsv]
    #[arg(long, value_parser = format_parser(&[]), ignore_case = true, help_heading = "Output")]
    pub format: Option<Format>,
    /// Begin TSV with the names of its columns
    #[arg(long, help_heading = "Output")]
    pub header: bool,
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Stop after N rows [default: 40 in a table on a terminal, else all]
    #[arg(long, value_name = "N", help_heading = "Output")]
    pub limit: Option<usize>,
}

impl Output {
    pub fn is_terminal(&self) -> bool {
        self.output.is_none() && io::stdout().is_terminal()
    }

    pub fn format(&self) -> Format {
        let by_extension = || Format::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).unwrap_or(if self.is_terminal() {
            Format::Table
        } else {
            Format::Tsv
        })
    }

    /// The directory of the output file, where there is likely room for what spills.
    pub fn directory(&self) -> Option<PathBuf> {
        let file = std::path::absolute(self.output.as_ref()?)
            .ok()
            .filter(|file| file.is_file() || !file.exists())?;
        file.parent().map(PathBuf::from)
    }

    /// How many rows may be shown.
    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(if self.is_terminal() && self.format() == Format::Table {
            SCREENFUL
        } else {
            usize::MAX
        })
    }

    /// How many rows are worth computing: one more than are shown tells that the listing was cut.
    pub fn wanted(&self) -> usize {
        self.limit().saturating_add(1)
    }

    /// Says that a listing was cut, unless the user asked for that.
    pub fn note_cut(&self) {
        if self.limit.is_none() {
            say(format_args!(
                "note: the first {SCREENFUL} are shown. --limit N shows more, and a pipe or -o FILE gets all"
            ));
        }
    }

    /// The raw destination, for formats that are not rows.
    pub fn destination(&self) -> Result<Destination> {
        let target = match &self.output {
            Some(path) => Target::File(WholeFile::create(path)?),
            None => Target::Stdout(io::stdout()),
        };
        Ok(Destination(BufWriter::with_capacity(1 << 16, target)))
    }

    /// Writes a whole document, such as a page.
    pub fn write(&self, document: impl FnOnce(&mut Destination) -> Result<()>) -> Result<()> {
        let mut destination = self.destination()?;
        document(&mut destination)?;
        destination.finish()
    }

    /// Some columns and perhaps a further one. That leads a table, and moves none of the others in a file.
    pub fn with_column<'c>(&self, columns: &[&'c str], further: Option<&'c str>) -> Vec<&'c str> {
        let parts = [columns, further.as_slice()];
        if self.format() == Format::Table { [parts[1], parts[0]] } else { parts }.concat()
    }

    /// Writes one integer a line.
    pub fn counts(&self, counts: &[impl Display]) -> Result<()> {
        self.write(|out| Ok(counts.iter().try_for_each(|count| writeln!(out, "{count}"))?))
    }

    /// Starts a listing whose flat formats show these fields.
    pub fn listing(&self, columns: &[impl AsRef<str>]) -> Result<Listing<'_>> {
        let format = match self.format() {
            Format::Table => RowFormat::Table,
            Format::Tsv => RowFormat::Tsv { header: self.header },
            Format::Csv => RowFormat::Csv,
            Format::Jsonl => RowFormat::Jsonl,
            other => {
                let name = format!("{other:?}").to_lowercase();
                return Err(Error::Invalid(format!(
                    "this listing cannot be written as {name}. Pass --format table, tsv, csv or jsonl"
                )));
            }
        };
        Ok(Listing {
            output: self,
            rows: Rows::new(self.destination()?, format, columns)?,
            room: self.limit(),
            cut: false,
        })
    }

    /// Lists records, and computes no more of them than are shown.
    pub fn list<R: Serialize>(
        &self,
        columns: &[impl AsRef<str>],
        records: impl IntoIterator<Item = Result<R>>,
    ) -> Result<()> {
        let mut listing = self.listing(columns)?;
        for record in records {
            if !listing.push(&record?)? {
                break;
            }
        }
        listing.finish()
    }
}

/// Rows on their way out, up to the limit.
pub struct Listing<'a> {
    output: &'a Output,
    rows: Rows<Destination>,
    room: usize,
    cut: bool,
}

impl Listing<'_> {
    /// Writes a record if there is room, and tells whether there was.
    pub fn push(&mut self, record: &impl Serialize) -> Result<bool> {
        self.cut = self.room == 0;
        if !self.cut {
            self.room -= 1;
            self.rows.push(record)?;
        }
        Ok(!self.cut)
    }

    pub fn finish(self) -> Result<()> {
        self.rows.finish()?.finish()?;
        if self.cut {
            self.output.note_cut();
        }
        Ok(())
    }
}

/// Standard output or a file, buffered. A file appears only in [`finish`](Self::finish).
pub struct Destination(BufWriter<Target>);

enum Target {
    Stdout(Stdout),
    File(WholeFile),
}

impl Destination {
    pub fn finish(self) -> Result<()> {
        match self.0.into_inner().map_err(io::IntoInnerError::into_error)? {
            Target::Stdout(mut out) => Ok(out.flush()?),
            Target::File(file) => file.finish(),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout(out) => out.write(bytes),
            Self::File(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
