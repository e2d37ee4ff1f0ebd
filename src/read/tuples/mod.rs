//! Files of tuples: seeds, labels and mined results, as ConceptNet, spreadsheets and `mine` write them.

mod layout;
mod relations;
mod table;
#[cfg(test)]
mod tests;

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

pub use relations::PAPER_RELATIONS;
use relations::Relations;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::inputs::open;
use super::stream::Stream;
use super::{MAX_LINE_BYTES, excerpt};
use crate::{Error, Progress, Result};

/// A row of a tuple file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuple<'a> {
    /// Without `/r/`. Names that differ only in case are spelt as ConceptNet does, or else as they first came.
    pub relation: &'a str,
    /// The first concept, as a phrase.
    pub head: &'a str,
    /// The second concept, as a phrase.
    pub tail: &'a str,
    /// Its label, weight or score, if it has one. Always finite, and possibly 0 or negative.
    pub weight: Option<f64>,
    /// Its line in the file, from 1.
    pub line: u64,
}

/// Which tuples to read.
#[derive(Clone, Debug, Default)]
pub struct TupleOptions {
    /// Only these relations; `all` stands for every one. By default all, but in ConceptNet's dump
    /// [`PAPER_RELATIONS`].
    pub relations: Option<Vec<String>>,
}

/// Calls `visit` with each tuple of a file, in order, and holds none. `-` is standard input.
///
/// The file is ConceptNet's `assertions.csv`, of which the English rows count; JSON Lines; or a table
/// with tabs, commas or semicolons. It may be compressed. A file without a row is an error.
///
/// ```no_run
/// use aserdex::read::tuples::{TupleOptions, read_tuples};
///
/// read_tuples("seeds.tsv".as_ref(), &TupleOptions::default(), &aserdex::Silent, |tuple| {
///     Ok(println!("{} {} {}", tuple.head, tuple.relation, tuple.tail))
/// })?;
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn read_tuples(
    path: &Path,
    options: &TupleOptions,
    progress: &dyn Progress,
    mut visit: impl FnMut(Tuple<'_>) -> Result<()>,
) -> Result<()> {
    let (stream, bytes) = open(path)?;
    progress.stage("reading tuples", bytes);
    read_stream(stream, options, progress, &mut visit)
}

fn read_stream(
    mut stream: Stream,
    options: &TupleOptions,
    progress: &dyn Progress,
    visit: &mut dyn FnMut(Tuple<'_>) -> Result<()>,
) -> Result<()> {
    const HEAD: u64 = 1 << 18;
    let name = stream.name.clone();
    let mut head = stream.peek(HEAD)?;
    if head.len() == HEAD as usize {
        head.truncate(memchr::memrchr2(b'\n', b'\r', &head).unwrap_or(head.len()));
    }
    let dump = head.starts_with(b"/a/[");
    let mut rows = Rows {
        name: &name,
        relations: Relations::new(options.relations.as_deref(), dump),
        visit,
        phrases: Default::default(),
        read: 0,
        foreign: 0,
    };
    let mut text = Watched { stream, progress, since_line_end: 0, failure: None };
    let outcome = if dump {
        each_line(&name, &mut text, |line, text| rows.assertion(line, text))
    } else if head.trim_ascii_start().starts_with(b"{") {
        each_line(&name, &mut text, |line, text| rows.object(line, text))
    } else {
        table::read(&head, &mut text, &mut rows, progress)
    };
    text.failure.map_or(outcome, Err)?;
    if rows.read == 0 {
        return Err(Error::input(
            &name,
            None,
            "there are no tuples in it. Each row needs a relation, a head and a tail",
        ));
    }
    if rows.foreign > 0 {
        progress.note(&format!("{name}: passed over {} rows that are not English", rows.foreign));
    }
    rows.relations.tell(&name, progress);
    Ok(())
}

/// Reports progress, and refuses an endless line before it fills the memory.
struct Watched<'a> {
    stream: Stream,
    progress: &'a dyn Progress,
    since_line_end: usize,
    /// Why it stopped, which the readers between it and the caller cannot pass on.
    failure: Option<Error>,
}

impl Watched<'_> {
    fn checked_read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let read = self.stream.read(buffer).map_err(|error| self.stream.fault(error))?;
        let line_end = memchr::memrchr2(b'\n', b'\r', &buffer[..read]);
        self.since_line_end = line_end.map_or(self.since_line_end + read, |at| read - at);
        if self.since_line_end > MAX_LINE_BYTES {
            let cause = format!("a line is longer than {} MiB, which is the limit", MAX_LINE_BYTES >> 20);
            return Err(Error::input(&self.stream.name, None, cause));
        }
        self.progress.advance(self.stream.progress()).map(|()| read)
    }
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.checked_read(buffer).map_err(|failure| {
            self.failure = Some(failure);
            std::io::ErrorKind::Other.into()
        })
    }
}

fn not_utf8(name: &str, line: u64) -> Error {
    Error::input(name, line, "this is not UTF-8. Save the file as UTF-8; in a spreadsheet, as `CSV UTF-8`")
}

fn each_line(name: &str, text: impl Read, mut visit: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
    let (mut text, mut bytes) = (BufReader::with_capacity(1 << 16, text), Vec::new());
    for line in 1.. {
        bytes.clear();
        if text.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let content = str::from_utf8(&bytes).map_err(|_| not_utf8(name, line))?.trim();
        if !content.is_empty() {
            visit(line, content)?;
        }
    }
    Ok(())
}

/// Takes the rows of any format, and hands on those that are wanted.
struct Rows<'a> {
    name: &'a str,
    relations: Relations,
    visit: &'a mut dyn FnMut(Tuple<'_>) -> Result<()>,
    /// Room for a head and a tail that need cleaning.
    phrases: [String; 2],
    read: u64,
    foreign: u64,
}

/// A concept as a phrase in NFC with single spaces; `None` for a ConceptNet node that is not English.
fn phrase<'a>(concept: &'a str, room: &'a mut String) -> Option<&'a str> {
    let node = concept.starts_with("/c/");
    if !node && concept.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !concept.contains("  ") {
        return Some(concept);
    }
    let text = if node { concept.strip_prefix("/c/en/")?.split('/').next()? } else { concept };
    room.clear();
    let gap = |letter: char| letter.is_whitespace() || letter.is_control() || node && letter == '_';
    for word in text.split(gap).filter(|word| !word.is_empty()) {
        room.extend(word.nfc().chain([' ']));
    }
    Some(room.trim_end())
}

impl Rows<'_> {
    fn fault(&self, line: u64, cause: impl ToString) -> Error {
        Error::input(self.name, line, cause)
    }

    /// `weight` is called only for a row that is wanted.
    fn push(
        &mut self,
        line: u64,
        [relation, head, tail]: [&str; 3],
        weight: impl FnOnce() -> std::result::Result<Option<f64>, String>,
    ) -> Result<()> {
        self.read += 1;
        let [head_room, tail_room] = &mut self.phrases;
        let (Some(head), Some(tail)) = (phrase(head, head_room), phrase(tail, tail_room)) else {
            self.foreign += 1;
            return Ok(());
        };
        if let Some(empty) = [relation, head, tail].iter().position(|field| field.is_empty()) {
            let part = layout::PARTS[empty];
            return Err(self.fault(line, format!("this row has no {part}. Fill it in, or remove the row")));
        }
        let Some(relation) = self.relations.wanted(relation)? else { return Ok(()) };
        let weight = weight().map_err(|cause| Error::input(self.name, line, cause))?;
        (self.visit)(Tuple { relation, head, tail, weight, line })
    }

    /// A line of ConceptNet's dump: id, relation, start, end and a JSON object.
    fn assertion(&mut self, line: u64, text: &str) -> Result<()> {
        #[derive(serde::Deserialize)]
        struct Details {
            weight: Option<f64>,
        }
        let mut fields = text.splitn(5, '\t').skip(1);
        let [Some(relation), Some(head), Some(tail), details] = [(); 4].map(|()| fields.next()) else {
            return Err(self.fault(line, "expected ConceptNet's five columns between tabs"));
        };
        self.push(line, [relation, head, tail], || {
            let details = serde_json::from_str::<Details>(details.unwrap_or("{}"));
            Ok(details.map_err(|cause| format!("the last column is not ConceptNet's JSON: {cause}"))?.weight)
        })
    }

    /// A line of JSON Lines, whose keys are read as a table's header is.
    fn object(&mut self, line: u64, text: &str) -> Result<()> {
        let object: serde_json::Map<String, Value> = serde_json::from_str(text)
            .map_err(|cause| self.fault(line, format!("expected one JSON object a line: {cause}")))?;
        let Some(layout) = layout::Layout::named(object.keys().map(String::as_str)) else {
            return Err(self.fault(line, "expected the fields `head`, `relation` and `tail`"));
        };
        let value = |at| object.values().nth(at).unwrap_or(&Value::Null);
        self.push(line, layout.parts.map(|at| value(at).as_str().unwrap_or("").trim()), || {
            match layout.weight.map(value) {
                None | Some(Value::Null) => Ok(None),
                Some(Value::String(text)) => weight(text.trim()),
                Some(Value::Number(number)) => Ok(number.as_f64()),
                Some(other) => weight(&other.to_string()),
            }
        })
    }
}

/// Reads a number, with a point or a comma, or a word for yes or no.
fn weight(cell: &str) -> std::result::Result<Option<f64>, String> {
    let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    match cell.parse::<f64>().or_else(|_| cell.replacen(',', ".", 1).parse()) {
        Ok(number) if number.is_finite() => Ok(Some(number)),
        _ if cell.is_empty() => Ok(None),
        _ if among(&["yes", "y", "true", "plausible"]) => Ok(Some(1.0)),
        _ if among(&["no", "n", "false", "implausible"]) => Ok(Some(0.0)),
        _ => Err(format!(
            "`{}` is not a weight. Write a number, yes or no, or nothing",
            excerpt(cell.as_bytes())
        )),
    }
}
