//! ASER's SQLite databases, releases 1.0, 2.0 and 2.1.

mod graphs;
mod info;
mod skeletons;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use graphs::Graphs;
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Row};

use super::imported::{Imported, add_pair};
use super::report::{Fault, Sound};
use super::stream::Stream;
use super::{Job, Part, ReadOptions, job};
use crate::graph::{Batch, parse_key};
use crate::{Error, Result, Sense};

/// The row ids that a batch spans.
const BATCH: i64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Release {
    /// 1.0: words and a pattern, without edges or tags.
    Skeletons,
    /// 2.0: graphs of lemmas.
    Lemmas,
    /// 2.1: graphs of words as they were written.
    Forms,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Table {
    Eventualities,
    Relations,
}

pub(super) struct Database {
    name: String,
    uri: String,
    release: Release,
    tables: Vec<Table>,
}

fn text<'a>(row: &'a Row<'_>, column: usize) -> Sound<&'a str> {
    match row.get_ref_unwrap(column) {
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            str::from_utf8(bytes).map_err(|error| Fault::not_utf8(bytes, error))
        }
        other => Err(mistyped(row, column, other)),
    }
}

fn number(row: &Row<'_>, column: usize) -> Sound<f64> {
    match row.get_ref_unwrap(column) {
        ValueRef::Real(number) => Ok(number),
        ValueRef::Integer(number) => Ok(number as f64),
        ValueRef::Null => Ok(0.0),
        other => Err(mistyped(row, column, other)),
    }
}

#[cold]
fn mistyped(row: &Row<'_>, column: usize, found: ValueRef<'_>) -> Fault {
    let name = row.as_ref().column_name(column).unwrap_or_default();
    Fault::new("malformed row", format!("its `{name}` is {}", found.data_type().to_string().to_lowercase()))
}

fn names(connection: &Connection, query: &str) -> rusqlite::Result<Vec<String>> {
    connection.prepare(query)?.query_map([], |row| row.get(0))?.collect()
}

impl Database {
    /// Checks that a SQLite file is ASER's, and tells its release.
    pub fn open(path: &Path) -> Result<Self> {
        Self::inspect(path)?.map_err(|cause| Error::input(path.display(), None, cause))
    }

    /// Whether a SQLite file holds ASER's eventualities.
    pub fn is_one(path: &Path) -> Result<bool> {
        Ok(Self::inspect(path)?.is_ok())
    }

    /// The inner error says what else the file is.
    fn inspect(path: &Path) -> Result<std::result::Result<Self, String>> {
        let whole = path.canonicalize().map_err(Error::io(path))?;
        // As `immutable`, SQLite takes no lock and creates no file; it also ignores any journal.
        let uri = format!(
            "file:{}?immutable=1",
            percent_encode(whole.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC)
        );
        let mut database =
            Self { name: path.display().to_string(), uri, release: Release::Lemmas, tables: Vec::new() };
        for suffix in ["-wal", "-journal"] {
            let mut journal = whole.clone().into_os_string();
            journal.push(suffix);
            if std::fs::metadata(journal).is_ok_and(|journal| journal.len() > 0) {
                let cause = format!(
                    "a `{suffix}` file beside it holds unfinished changes. Close the program that writes it, \
                     or open and close it once with sqlite3"
                );
                return Err(Error::input(&database.name, None, cause));
            }
        }
        let other = database.read_schema().map_err(|cause| database.damaged(cause))?;
        Ok(other.map_or(Ok(database), Err))
    }

    /// Finds the tables and the release, or says what else the file is.
    fn read_schema(&mut self) -> rusqlite::Result<Option<String>> {
        let connection = self.connect()?;
        let tables = names(&connection, "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")?;
        let has = |table: &str| tables.iter().any(|name| name.eq_ignore_ascii_case(table));
        let columns = names(&connection, "SELECT name FROM pragma_table_info('Eventualities')")?;
        let filled = has("Eventualities") && connection.prepare("SELECT 1 FROM Eventualities")?.exists([])?;
        match ["info", "skeleton_words_clean"].map(|wanted| columns.iter().any(|column| column == wanted)) {
            _ if !filled && has("Concepts") => {
                return Ok(Some(
                    "this is ASER's concept.db, which has no dependency graphs. Give KG.db".into(),
                ));
            }
            [false, false] => {
                let tables =
                    if tables.is_empty() { "none".into() } else { tables.iter().take(10).join(", ") };
                return Ok(Some(format!(
                    "this SQLite database is not ASER's KG.db: it lacks ASER's table Eventualities. Its tables: {tables}"
                )));
            }
            _ if !filled => return Ok(Some("its table Eventualities is empty".into())),
            [false, true] => self.release = Release::Skeletons,
            [true, _] => {
                let mut sample = connection.prepare("SELECT info FROM Eventualities LIMIT 1000")?;
                let votes = sample.query_map([], |row| Ok(text(row, 0).map_or(0, graphs::inflection)))?;
                if votes.sum::<rusqlite::Result<i64>>()? > 0 {
                    self.release = Release::Forms;
                }
            }
        }
        self.tables =
            [Table::Eventualities].into_iter().chain(has("Relations").then_some(Table::Relations)).collect();
        self.tables.iter().try_for_each(|&table| connection.prepare(&self.query(table)).map(drop))?;
        Ok(None)
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let flags =
            OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.uri, flags)?;
        // Each page is read once, so a cache would only push other data out of the processor's.
        connection.pragma_update(None, "cache_size", 16)?;
        Ok(connection)
    }

    fn damaged(&self, cause: rusqlite::Error) -> Error {
        let cause = match cause {
            rusqlite::Error::SqlInputError { msg, .. } => msg,
            other => other.to_string(),
        };
        Error::input(&self.name, None, format!("the database is damaged, cut short or not ASER's: {cause}"))
    }

    fn query(&self, table: Table) -> String {
        let senses = Sense::ALL.map(Sense::name).join(", ");
        let columns = match (table, self.release) {
            (Table::Eventualities, Release::Skeletons) => {
                "_id, pattern, frequency, words, skeleton_words, skeleton_words_clean, verbs"
            }
            (Table::Eventualities, _) => "_id, pattern, frequency, info",
            (Table::Relations, Release::Skeletons) => &format!("event1_id, event2_id, {senses}"),
            (Table::Relations, _) => &format!("hid, tid, {senses}"),
        };
        format!("SELECT rowid, {columns} FROM {table:?} WHERE rowid BETWEEN ? AND ? ORDER BY rowid")
    }

    /// Reads a range of rows, on a connection of its own.
    fn read(&self, table: Table, ids: RangeInclusive<i64>, skip_bad: bool) -> Result<Part> {
        let damaged = |cause| self.damaged(cause);
        let connection = self.connect().map_err(damaged)?;
        let mut statement = connection.prepare(&self.query(table)).map_err(damaged)?;
        let mut rows = statement.query([ids.start(), ids.end()]).map_err(damaged)?;
        let (mut part, mut graphs) = (Part::default(), Graphs::new(self.release == Release::Forms));
        while let Some(row) = rows.next().map_err(damaged)? {
            let start = part.batch.records.len();
            let added = match table {
                Table::Eventualities => self.eventuality(row, &mut graphs, &mut part),
                Table::Relations => relation(row, &mut part.batch),
            };
            if let Err(fault) = added {
                part.batch.records.truncate(start);
                let place = format!(
                    "{}, table {table:?}, rowid {}",
                    self.name,
                    row.get::<_, i64>(0).map_err(damaged)?
                );
                part.report.broken(skip_bad, &place, None, fault)?;
            }
        }
        Ok(part)
    }

    fn eventuality(&self, row: &Row<'_>, graphs: &mut Graphs, part: &mut Part) -> Sound<()> {
        let (start, pattern) = (part.batch.records.len(), text(row, 2)?);
        let asserted = if self.release == Release::Skeletons {
            let (words, skeleton, clean_skeleton, verbs) =
                (text(row, 4)?, text(row, 5)?, text(row, 6)?, text(row, 7)?);
            skeletons::Row { pattern, words, skeleton, clean_skeleton, verbs }.push(graphs, part)?
        } else {
            info::with_info(text(row, 4)?, |info| graphs.push(info, part)).map(|()| true)?
        };
        Imported { id: text(row, 1)?, pattern, frequency: number(row, 3)?, asserted }
            .add(&mut part.batch, start)
    }

    /// `file` is the database's own bytes, of which there are `bytes`.
    pub fn jobs(self, file: Stream, bytes: u64, options: &ReadOptions) -> Result<Jobs> {
        let connection = self.connect().map_err(|cause| self.damaged(cause))?;
        let span = |&table: &Table| {
            let query =
                format!("SELECT (SELECT min(rowid) FROM {table:?}), (SELECT max(rowid) FROM {table:?})");
            let ends =
                connection.query_row(&query, [], |row| Ok(row.get::<_, Option<i64>>(0)?.zip(row.get(1)?)));
            ends.map(|ends| ends.map(|(first, last)| (table, first..=last))).transpose()
        };
        let mut left: Vec<_> =
            self.tables.iter().filter_map(span).try_collect().map_err(|cause| self.damaged(cause))?;
        left.reverse();
        let bytes_a_step = bytes as f64 / left.iter().map(|(table, ids)| steps(*table, ids)).sum::<f64>();
        Ok(Jobs {
            database: Arc::new(self),
            connection,
            left,
            file: Some(file),
            bytes_a_step,
            skip_bad: options.skip_bad,
        })
    }
}

fn relation(row: &Row<'_>, batch: &mut Batch) -> Sound<()> {
    let weights = Sense::ALL.into_iter().zip(3..).map(|(sense, column)| Ok((sense, number(row, column)?)));
    add_pair(batch, [parse_key(text(row, 1)?), parse_key(text(row, 2)?)], weights)
}

/// The share of the file that some rows are taken to have.
fn steps(table: Table, ids: &RangeInclusive<i64>) -> f64 {
    (ids.end().abs_diff(*ids.start()) as f64 + 1.0) * if table == Table::Eventualities { 3.0 } else { 1.0 }
}

/// The jobs that read a database.
pub(super) struct Jobs {
    database: Arc<Database>,
    connection: Connection,
    /// The row ids that no job has yet, last table first.
    left: Vec<(Table, RangeInclusive<i64>)>,
    /// Read for its digest in step with the rows, which also reads ahead for them.
    file: Option<Stream>,
    bytes_a_step: f64,
    skip_bad: bool,
}

impl Jobs {
    fn draw(&mut self, mut file: Stream) -> Result<Job> {
        let Some((table, ids)) = self.left.pop() else {
            file.skip(u64::MAX)?;
            let mut part = Part { progress: file.progress(), ..Part::default() };
            part.report
                .sources
                .push(file.source(["ASER 1.0", "ASER 2.0", "ASER 2.1"][self.database.release as usize]));
            return Ok(job(|| Ok(part)));
        };
        let (first, last) = (*ids.start(), ids.start().saturating_add(BATCH - 1).min(*ids.end()));
        // Deleted rows leave gaps, of any size.
        let query = format!("SELECT min(rowid) FROM {table:?} WHERE rowid > ?");
        let next = self.connection.query_row(&query, [last], |row| row.get::<_, Option<i64>>(0));
        let next = next
            .map_err(|cause| self.database.damaged(cause))?
            .filter(|&next| next > last && next <= *ids.end());
        self.left.extend(next.map(|next| (table, next..=*ids.end())));
        file.skip((steps(table, &(first..=next.map_or(last, |next| next - 1))) * self.bytes_a_step) as u64)?;
        let (database, progress, skip_bad) = (self.database.clone(), file.progress(), self.skip_bad);
        self.file = Some(file);
        Ok(job(move || Ok(Part { progress, ..database.read(table, first..=last, skip_bad)? })))
    }
}

impl Iterator for Jobs {
    type Item = Result<Job>;

    fn next(&mut self) -> Option<Self::Item> {
        self.file.take().map(|file| self.draw(file))
    }
}
