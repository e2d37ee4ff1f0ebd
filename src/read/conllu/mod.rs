//! CoNLL-U, and CoNLL-U Plus.

mod columns;
mod exported;
mod lexemes;
mod parser;

pub(super) use columns::Columns;
use memchr::memrchr_iter;
pub use parser::MAX_LINE_BYTES;

use super::chunks::{Cut, lines};
use super::stream::BOM;
use super::text::Format;

pub(super) static FORMAT: Format = Format { name: "CoNLL-U", last_cut, parse: parser::parse };

/// A line without byte-order marks and surrounding space.
fn bare(mut line: &[u8]) -> &[u8] {
    while let Some(rest) = line.strip_prefix(BOM) {
        line = rest;
    }
    line.trim_ascii()
}

/// The key and the value of `# key = value`.
fn comment(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = line.strip_prefix(b"#")?;
    let (key, value) =
        memchr::memchr(b'=', line).map_or((line, &[][..]), |at| (&line[..at], &line[at + 1..]));
    Some((key.trim_ascii(), value.trim_ascii()))
}

/// Cuts after the last sentence that a blank line follows, and repeats that sentence.
fn last_cut(text: &[u8]) -> Option<Cut> {
    let (mut end, mut after_blank) = (None, None);
    let mut starts = memrchr_iter(b'\n', text).map(|at| at + 1).chain([0]);
    let mut next = starts.next()?;
    for start in starts {
        let line = bare(&text[start..next]);
        match end {
            Some(end) if line.is_empty() => return Some(Cut { end, repeat: next }),
            Some(_) => {}
            None if line.is_empty() => after_blank = after_blank.or(Some(next)),
            // Comments alone, such as `# newdoc`, stay with the sentence after them.
            None => end = after_blank.take().filter(|_| !line.starts_with(b"#")),
        }
        next = start;
    }
    end.map(|end| Cut { end, repeat: 0 })
}

/// The columns that the first comments of a text declare.
pub(super) fn declared_columns(text: &[u8]) -> Option<Columns> {
    let mut comments = lines(text).map(bare).filter(|line| !line.is_empty()).map_while(comment);
    comments.find(|(key, _)| *key == b"global.columns").map(|(_, names)| Columns::named(names))
}

fn is_row(line: &[u8]) -> bool {
    line.first().is_some_and(u8::is_ascii_digit) && memchr::memchr_iter(b'\t', line).count() >= 7
}

/// Whether a text begins as CoNLL-U does.
pub(super) fn begins(text: &[u8]) -> bool {
    let first = lines(text).map(bare).find(|line| !line.is_empty() && !line.starts_with(b"#"));
    first.is_some_and(is_row) || declared_columns(text).is_some()
}

/// Whether a text has anything of CoNLL-U, so that its faults are worth telling line by line.
pub(super) fn shows_in(text: &[u8]) -> bool {
    let is_known = |(key, _): (&[u8], _)| matches!(key, b"sent_id" | b"text" | b"newdoc" | b"newdoc id");
    lines(text)
        .map(bare)
        .any(|line| is_row(line) || line.starts_with(b"1\t") || comment(line).is_some_and(is_known))
}
