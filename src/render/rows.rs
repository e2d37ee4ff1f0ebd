//! Records as a table, TSV, CSV or JSON Lines.

use std::borrow::Cow;
use std::io::{self, Write};

use console::{Alignment, measure_text_width, pad_str};
use serde::Serialize;

use super::cells::{Cell, ITEM_SEPARATOR, flatten};
use crate::Result;

/// How to write rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowFormat {
    /// Aligned columns under a header. A last column of records, such as evidence, goes under its row.
    Table,
    /// Tab-separated, and quoted where pandas needs it.
    Tsv {
        /// Whether the first row names the columns.
        header: bool,
    },
    /// Comma-separated under a header. Text that a spreadsheet would run gets an apostrophe.
    Csv,
    /// One JSON object a line, with every field of the record.
    Jsonl,
}

/// A table is aligned in pages of this many rows, so that it streams.
const PAGE: usize = 1000;

/// Writes serialisable records as rows.
pub struct Rows<W: Write> {
    sink: Sink<W>,
    columns: Vec<String>,
    cells: Vec<Cell>,
}

enum Sink<W: Write> {
    Table { out: W, page: Vec<Vec<Cell>>, started: bool },
    Separated { out: Box<csv::Writer<W>>, for_spreadsheet: bool },
    Jsonl(W),
}

impl<W: Write> Rows<W> {
    /// Starts the rows. `columns` names the fields that the flat formats show, in order.
    pub fn new(out: W, format: RowFormat, columns: &[impl AsRef<str>]) -> Result<Self> {
        let columns: Vec<String> = columns.iter().map(|column| column.as_ref().to_owned()).collect();
        let sink = match format {
            RowFormat::Table => Sink::Table { out, page: Vec::new(), started: false },
            RowFormat::Jsonl => Sink::Jsonl(out),
            RowFormat::Tsv { .. } | RowFormat::Csv => {
                let for_spreadsheet = format == RowFormat::Csv;
                let mut out = csv::WriterBuilder::new()
                    .delimiter(if for_spreadsheet { b',' } else { b'\t' })
                    .from_writer(out);
                if format != (RowFormat::Tsv { header: false }) {
                    out.write_record(&columns).map_err(io_error)?;
                }
                Sink::Separated { out: Box::new(out), for_spreadsheet }
            }
        };
        Ok(Self { sink, cells: vec![Cell::default(); columns.len()], columns })
    }

    /// Writes one record.
    pub fn push(&mut self, record: &impl Serialize) -> Result<()> {
        match &mut self.sink {
            Sink::Jsonl(out) => write_json_line(out, record)?,
            Sink::Separated { out, for_spreadsheet } => {
                flatten(record, &self.columns, &mut self.cells)?;
                for cell in &mut self.cells {
                    if *for_spreadsheet
                        && cell.is_text
                        && cell.text.trim_start().starts_with(['=', '+', '-', '@'])
                    {
                        cell.text.insert(0, '\'');
                    }
                }
                out.write_record(self.cells.iter().map(|cell| &cell.text)).map_err(io_error)?;
            }
            Sink::Table { out, page, started } => {
                flatten(record, &self.columns, &mut self.cells)?;
                page.push(self.cells.clone());
                if page.len() == PAGE {
                    write_page(out, &self.columns, &std::mem::take(page), !std::mem::replace(started, true))?;
                }
            }
        }
        Ok(())
    }

    /// Writes what is held back, and returns the writer.
    pub fn finish(self) -> Result<W> {
        Ok(match self.sink {
            Sink::Jsonl(out) => out,
            Sink::Separated { out, .. } => out.into_inner().map_err(csv::IntoInnerError::into_error)?,
            Sink::Table { mut out, page, started } => {
                write_page(&mut out, &self.columns, &page, !started && !page.is_empty())?;
                out
            }
        })
    }
}

/// Keeps the kind of an I/O error, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// JSON with whole numbers as integers: counts are floats only because ASER's frequencies are.
struct WholeNumbers;

impl serde_json::ser::Formatter for WholeNumbers {
    fn write_f32<W: ?Sized + Write>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        if value.fract() == 0.0 {
            self.write_f64(out, value.into())
        } else {
            serde_json::ser::CompactFormatter.write_f32(out, value)
        }
    }

    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        if value.fract() == 0.0 && value.abs() < 1e15 {
            self.write_i64(out, value as i64)
        } else {
            serde_json::ser::CompactFormatter.write_f64(out, value)
        }
    }
}

pub(super) fn write_json_line(mut out: impl Write, record: &impl Serialize) -> io::Result<()> {
    record.serialize(&mut serde_json::Serializer::with_formatter(&mut out, WholeNumbers))?;
    out.write_all(b"\n")
}

/// Fractions get three decimals, or three digits if they are smaller than that.
fn shown(cell: &Cell) -> Cow<'_, str> {
    match cell.text.parse::<f64>() {
        Ok(value) if !cell.is_text && value.fract() != 0.0 && value.abs() < 0.001 => {
            format!("{value:.2e}").into()
        }
        Ok(value) if !cell.is_text && value.fract() != 0.0 => format!("{value:.3}").into(),
        _ => Cow::Borrowed(&cell.text),
    }
}

fn write_page(out: &mut impl Write, columns: &[String], page: &[Vec<Cell>], header: bool) -> io::Result<()> {
    let is_below = |column: &usize| page.iter().any(|row| !row[*column].items.is_empty());
    let aligned = columns.len() - (0..columns.len()).rev().take_while(is_below).count();
    let layout: Vec<(usize, Alignment)> = (0..aligned)
        .map(|column| {
            let width = page
                .iter()
                .map(|row| measure_text_width(&shown(&row[column])))
                .fold(columns[column].len(), usize::max);
            (
                width,
                if page.iter().any(|row| row[column].is_text) { Alignment::Left } else { Alignment::Right },
            )
        })
        .collect();
    let line = |texts: &mut dyn Iterator<Item = Cow<'_, str>>| {
        let padded: Vec<_> = texts
            .zip(&layout)
            .map(|(text, &(width, alignment))| pad_str(&text, width, alignment, None).into_owned())
            .collect();
        padded.join("  ").trim_end().to_owned()
    };
    if header {
        writeln!(out, "{}", line(&mut columns.iter().map(Cow::from)))?;
    }
    for row in page {
        writeln!(out, "{}", line(&mut row.iter().map(shown)))?;
        for cell in &row[aligned..] {
            let ends =
                cell.items.iter().skip(1).map(|next| next - ITEM_SEPARATOR.len()).chain([cell.text.len()]);
            for (&start, end) in cell.items.iter().zip(ends) {
                writeln!(out, "    {}", &cell.text[start..end])?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn written(format: RowFormat) -> String {
        let mut rows = Rows::new(Vec::new(), format, &["words", "count", "score", "evidence"]).unwrap();
        let evidence = json!([{"id": "s1", "text": "a | b"}, {"id": "s2", "text": "c\td"}]);
        rows.push(
            &json!({"words": ["=1", "x"], "count": 2.0, "score": -0.25, "evidence": evidence, "more": 1}),
        )
        .unwrap();
        rows.push(&json!({"words": ["\"hi"], "count": 10, "score": null})).unwrap();
        String::from_utf8(rows.finish().unwrap()).unwrap()
    }

    #[test]
    fn tsv_quotes_only_what_pandas_needs() {
        assert_eq!(
            written(RowFormat::Tsv { header: false }),
            "=1 x\t2\t-0.25\ts1: a | b | s2: c d\n\"\"\"hi\"\t10\t\t\n"
        );
    }

    #[test]
    fn csv_disarms_text_but_not_numbers() {
        assert_eq!(
            written(RowFormat::Csv),
            "words,count,score,evidence\n'=1 x,2,-0.25,s1: a | b | s2: c d\n\"\"\"hi\",10,,\n"
        );
    }

    #[test]
    fn a_table_puts_evidence_under_its_row() {
        assert_eq!(
            written(RowFormat::Table),
            "words  count   score\n=1 x       2  -0.250\n    s1: a | b\n    s2: c d\n\"hi       10\n"
        );
    }

    #[test]
    fn json_keeps_every_field_and_writes_counts_as_integers() {
        let lines = written(RowFormat::Jsonl);
        assert!(lines.contains(r#""count":2,"#) && lines.contains(r#""more":1"#), "{lines}");
    }
}
