//! A serialisable record as flat cells, so that every row format takes its names from one struct.

use std::fmt::Write as _;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, Formatter};

/// One field of a record.
#[derive(Clone, Default)]
pub(super) struct Cell {
    pub text: String,
    /// Whether it holds a string, as opposed to a number that a spreadsheet should read as one.
    pub is_text: bool,
    /// Where each record begins in `text`, if the field is a list of records.
    pub items: Vec<usize>,
}

/// What stands between the records of a list.
pub(super) const ITEM_SEPARATOR: &str = " | ";

/// Fills `cells` with the fields of `record` that `columns` names.
///
/// A list of scalars is joined by spaces, a list of records by bars, and a record's values by colons.
pub(super) fn flatten(record: &impl Serialize, columns: &[String], cells: &mut [Cell]) -> io::Result<()> {
    for cell in &mut *cells {
        cell.text.clear();
        cell.items.clear();
        cell.is_text = false;
    }
    let formatter = Flattener { columns, cells, column: None, depth: 0, in_key: false, separator: "" };
    Ok(record.serialize(&mut serde_json::Serializer::with_formatter(io::sink(), formatter))?)
}

/// Listens to the JSON serialiser, which walks the record, and keeps values instead of writing JSON.
struct Flattener<'a> {
    columns: &'a [String],
    cells: &'a mut [Cell],
    column: Option<usize>,
    depth: usize,
    in_key: bool,
    /// Owed before the next value.
    separator: &'static str,
}

impl Flattener<'_> {
    fn cell(&mut self) -> Option<&mut Cell> {
        let cell = &mut self.cells[self.column.filter(|_| !self.in_key)?];
        cell.text.push_str(std::mem::take(&mut self.separator));
        Some(cell)
    }

    fn push(&mut self, value: impl std::fmt::Display) -> io::Result<()> {
        self.cell().map_or(Ok(()), |cell| write!(cell.text, "{value}").map_err(io::Error::other))
    }
}

macro_rules! displayed {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<W: ?Sized + Write>(&mut self, _: &mut W, value: $type) -> io::Result<()> {
            self.push(value)
        })*
    };
}

impl Formatter for Flattener<'_> {
    displayed!(write_bool: bool, write_i8: i8, write_i16: i16, write_i32: i32, write_i64: i64, write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_f32: f32, write_f64: f64);

    fn write_string_fragment<W: ?Sized + Write>(&mut self, _: &mut W, fragment: &str) -> io::Result<()> {
        if self.in_key && self.depth == 1 {
            self.column = self.columns.iter().position(|column| column == fragment);
        } else if let Some(cell) = self.cell() {
            cell.text.push_str(fragment);
            cell.is_text = true;
        }
        Ok(())
    }

    fn write_char_escape<W: ?Sized + Write>(&mut self, writer: &mut W, escape: CharEscape) -> io::Result<()> {
        // Control characters would break a row, or drive the terminal.
        let text = match escape {
            CharEscape::Quote => "\"",
            CharEscape::ReverseSolidus => "\\",
            _ => " ",
        };
        self.write_string_fragment(writer, text)
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, _: &mut W, first: bool) -> io::Result<()> {
        if !first {
            self.separator = " ";
        }
        Ok(())
    }

    fn begin_object<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.depth += 1;
        if self.depth == 2 {
            if !self.separator.is_empty() {
                self.separator = ITEM_SEPARATOR;
            }
            if let Some(cell) = self.cell() {
                cell.items.push(cell.text.len());
            }
        }
        Ok(())
    }

    fn end_object<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.depth -= 1;
        Ok(())
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, _: &mut W, first: bool) -> io::Result<()> {
        self.in_key = true;
        match self.depth {
            1 => self.separator = "",
            _ if !first => self.separator = ": ",
            _ => {}
        }
        Ok(())
    }

    fn end_object_key<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.in_key = false;
        Ok(())
    }
}
