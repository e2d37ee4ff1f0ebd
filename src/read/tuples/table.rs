//! Tuples in TSV and CSV.

use std::borrow::Cow;
use std::io::Read;

use csv::{ByteRecord, ReaderBuilder};
use itertools::Itertools;

use super::layout::{Inferred, Layout};
use super::{Rows, not_utf8, weight};
use crate::read::{MAX_LINE_BYTES, excerpt};
use crate::{Error, Progress, Result};

/// How many rows at the start decide the separator and the layout.
const SAMPLE: usize = 2000;

/// How far down a header may stand, under titles and export details.
const TITLE_ROWS: usize = 30;

#[derive(Clone, Copy)]
struct Dialect {
    separator: u8,
    quoted: bool,
}

impl Dialect {
    fn reader<R: Read>(self, text: R) -> csv::Reader<R> {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(self.separator).quoting(self.quoted).has_headers(false).flexible(true);
        builder.buffer_capacity(1 << 16).from_reader(text)
    }

    fn sample(self, head: &[u8]) -> Vec<Vec<String>> {
        let cells = |row: ByteRecord| {
            row.iter().map(|cell| self.cell(&String::from_utf8_lossy(cell)).into()).collect()
        };
        self.reader(head).into_byte_records().map_while(|row| row.ok()).take(SAMPLE).map(cells).collect()
    }

    /// TSV is often written without quoting, and then a quotation mark is only text.
    fn tabs(head: &[u8]) -> Self {
        let [plain, quoted] = [false, true].map(|quoted| Self { separator: b'\t', quoted });
        let balanced = |cell: &[u8]| {
            !cell.starts_with(b"\"")
                || cell.ends_with(b"\"") && memchr::memchr_iter(b'"', cell).count().is_multiple_of(2)
        };
        let changes_of_width = |dialect: Self| {
            let (sample, same_width) = (dialect.sample(head), |a: &&Vec<_>, b: &&Vec<_>| a.len() == b.len());
            sample.iter().filter(|row| filled(row) > 0).dedup_by(same_width).count()
        };
        // Quoting is needed only for a tab or a line end in a cell; `cell` takes off other quotes.
        let split_cells = !head.split(|byte| b"\t\r\n".contains(byte)).all(balanced);
        if split_cells && changes_of_width(quoted) < changes_of_width(plain) { quoted } else { plain }
    }

    /// The separator that gives most rows three cells.
    fn of(head: &[u8]) -> Self {
        let fits = |dialect: &Self| dialect.sample(head).iter().filter(|row| filled(row) >= 3).count();
        let tabs = Self::tabs(head);
        let others = b"|,;".map(|separator| Self { separator, quoted: true });
        others.into_iter().chain([tabs]).max_by_key(fits).unwrap_or(tabs)
    }

    /// A cell without padding and quotes, and without the apostrophe that keeps a spreadsheet from running it.
    fn cell(self, padded: &str) -> Cow<'_, str> {
        let cell = padded.trim();
        // The reader leaves the quotes after a padded separator.
        if (!self.quoted || padded.starts_with(' '))
            && let Some(inner) = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
            && inner.split("\"\"").all(|piece| !piece.contains('"'))
        {
            return inner.trim().replace("\"\"", "\"").into();
        }
        let armed = |rest: &&str| self.separator != b'\t' && rest.starts_with(['=', '+', '-', '@']);
        cell.strip_prefix('\'').filter(armed).unwrap_or(cell).into()
    }
}

fn filled(row: &[impl AsRef<str>]) -> usize {
    row.iter().filter(|cell| !cell.as_ref().is_empty()).count()
}

/// A comment or a code fence, as opposed to a head such as `#hashtag`.
fn is_remark(first: &str, filled: usize) -> bool {
    first.starts_with("# ") || filled < 3 && (first.starts_with('#') || first.starts_with("```"))
}

/// The layout, and how many rows come before the first tuple.
fn layout(sample: &[Vec<String>], file: &str, progress: &dyn Progress) -> Result<(Layout, usize)> {
    let header =
        |(at, row): (usize, &Vec<String>)| Some((Layout::named(row.iter().map(String::as_str))?, at + 1));
    let is_tuple = |row: &&Vec<String>| filled(row) >= 3 && !is_remark(&row[0], 3);
    // Only a row or two of group names can look like tuples and yet stand above a header.
    let above = sample.iter().positions(|row| is_tuple(&row)).nth(2).unwrap_or(TITLE_ROWS);
    if let Some(named) = sample.iter().take(above + 1).enumerate().find_map(header) {
        return Ok(named);
    }
    let Some(first) = sample.iter().position(|row| is_tuple(&row)) else {
        let cause = "there are no tuples in it. Each row needs a relation, a head and a tail, between tabs, \
                     commas or semicolons";
        return Err(Error::input(file, None, cause));
    };
    let tuples: Vec<_> = sample.iter().filter(is_tuple).cloned().collect();
    let advice = "A header row that names the columns relation, head and tail settles it";
    let Inferred { layout, has_header, sure } =
        Layout::inferred(&tuples).map_err(|cause| Error::input(file, None, format!("{cause}. {advice}")))?;
    if !sure && let Some(row) = tuples.get(usize::from(has_header)) {
        let [relation, head, tail] =
            layout.parts.map(|at| excerpt(row.get(at).map_or(&[], String::as_bytes)));
        progress.note(&format!(
            "{file}: the first tuple is read as relation `{relation}`, head `{head}`, tail `{tail}`. {advice}"
        ));
    }
    // Without a header, a row of two cells at the top is a broken tuple rather than a title.
    let titles =
        sample[..first].iter().take_while(|row| has_header || filled(row) < 2 || is_remark(&row[0], 2));
    Ok((layout, titles.count() + usize::from(has_header)))
}

/// `head` is the start of `text`.
pub(super) fn read(head: &[u8], text: impl Read, rows: &mut Rows<'_>, progress: &dyn Progress) -> Result<()> {
    if head.starts_with(b"PK\x03\x04") || head.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Error::input(
            rows.name,
            None,
            "this is a workbook or an archive. Save the sheet as `CSV UTF-8`",
        ));
    }
    let dialect = Dialect::of(head);
    let sample = dialect.sample(head);
    let (layout, above) = layout(&sample, rows.name, progress)?;
    let mut titles = sample[..above].iter().filter(|row| filled(row) > 0 && !row[0].starts_with(['#', '`']));
    if let Some(title) = titles.clone().find(|row| filled(row) < 3 && !row[0].starts_with("sep=")) {
        progress.note(&format!(
            "{}: read `{}` above the table as a title",
            rows.name,
            title.join(" ").trim()
        ));
    }
    let header = titles.next_back().filter(|row| filled(row) >= 3);
    let mut reader = dialect.reader(LineCounter::new(text));
    let mut record = ByteRecord::new();
    for number in 0.. {
        if !reader.read_byte_record(&mut record).map_err(std::io::Error::from)? {
            break;
        }
        let (start, end) = (record.position().map_or(0, csv::Position::byte), reader.position().byte());
        let line = reader.get_mut().line_of(start, end);
        if record.as_slice().len() > MAX_LINE_BYTES || dialect.quoted && swallowed_rows(&record, dialect) {
            return Err(
                rows.fault(line, "a quotation mark opens here and does not close. Double it, or remove it")
            );
        }
        if number < above {
            continue;
        }
        let cell = |at| str::from_utf8(record.get(at).unwrap_or_default()).map(|cell| dialect.cell(cell));
        let cell = |at| cell(at).map_err(|_| not_utf8(rows.name, line));
        let parts = [cell(layout.parts[0])?, cell(layout.parts[1])?, cell(layout.parts[2])?];
        let (parts, first) = (parts.each_ref().map(|part| &**part), &*cell(0)?);
        let filled = filled(&parts);
        // Joined files repeat their header.
        let repeated = header.is_some_and(|header| {
            layout.parts.iter().zip(parts).all(|(&at, part)| header.get(at).is_some_and(|name| name == part))
        });
        let total = filled == 1 && first.eq_ignore_ascii_case("total");
        if filled > 0 && !is_remark(first, filled) && !repeated && !total {
            let weighted = layout.weight.map(cell).transpose()?;
            rows.push(line, parts, || weighted.as_deref().map_or(Ok(None), weight))?;
        }
    }
    Ok(())
}

/// Whether a quoted cell runs over what were meant as further rows.
fn swallowed_rows(record: &ByteRecord, dialect: Dialect) -> bool {
    let separators = |line: &[u8]| line.iter().filter(|&&byte| byte == dialect.separator).count();
    memchr::memchr(b'\n', record.as_slice()).is_some()
        && record.iter().any(|cell| {
            cell.contains(&b'\n')
                && cell.split(|&byte| byte == b'\n').skip(1).any(|line| separators(line) >= 2)
        })
}

/// Tells the lines of records. `csv` gives the line where it began to look for one, which is too
/// early after a blank line or a carriage return.
struct LineCounter<R> {
    text: R,
    /// What has been read, from the offset `start`.
    recent: Vec<u8>,
    start: u64,
    /// The offset up to which `lines` counts.
    counted: u64,
    lines: u64,
}

impl<R> LineCounter<R> {
    fn new(text: R) -> Self {
        Self { text, recent: Vec::new(), start: 0, counted: 0, lines: 1 }
    }

    /// The line of the record between two offsets. Records come in order.
    fn line_of(&mut self, from: u64, to: u64) -> u64 {
        let at = |offset| (offset - self.start) as usize;
        let blank = self.recent[at(from)..at(to)].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let passed = &self.recent[at(self.counted)..at(from) + blank];
        let ends = memchr::memchr2_iter(b'\n', b'\r', passed);
        self.lines += ends.filter(|&end| !passed[end..].starts_with(b"\r\n")).count() as u64;
        self.counted = from + blank as u64;
        self.lines
    }
}

impl<R: Read> Read for LineCounter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.recent.drain(..(self.counted - self.start) as usize);
        self.start = self.counted;
        // An open quotation would take the rest of the file as one cell: end it, and let the caller refuse it.
        let read = if self.recent.len() > 4 * MAX_LINE_BYTES { 0 } else { self.text.read(buffer)? };
        self.recent.extend_from_slice(&buffer[..read]);
        Ok(read)
    }
}
