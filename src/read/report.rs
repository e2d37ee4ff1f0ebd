//! What the user should hear about the inputs, gathered in input order.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::graph::MAX_GRAPH_WORDS;
use crate::index::SourceFile;
use crate::{Error, Progress, Result};

/// Why a sentence or a row cannot be read.
pub(super) struct Fault {
    /// The name under which `--skip-bad` counts it.
    pub cause: &'static str,
    /// What was found.
    pub detail: String,
}

/// A value, or the fault that spoils a sentence or a row.
pub(super) type Sound<T> = std::result::Result<T, Fault>;

impl From<Error> for Fault {
    fn from(limit: Error) -> Self {
        Self::new("past a limit", limit)
    }
}

impl Fault {
    pub fn not_utf8(line: &[u8], error: std::str::Utf8Error) -> Self {
        let at = error.valid_up_to();
        Self::new("not UTF-8", format!("byte {} of the line is {:#04x}", at + 1, line[at]))
    }

    pub fn cycle(at: usize) -> Self {
        Self::new("cycle", format!("the heads of word {} lead back to it", at + 1))
    }

    pub fn too_long() -> Self {
        Self::new("sentence too long", format!("the limit is {MAX_GRAPH_WORDS} words"))
    }

    #[cold]
    pub fn new(cause: &'static str, detail: impl ToString) -> Self {
        Self { cause, detail: detail.to_string() }
    }
}

#[derive(Default)]
pub(super) struct Report {
    /// The inputs that were read to their end.
    pub sources: Vec<SourceFile>,
    /// By cause, how many were skipped and where the first is.
    skipped: BTreeMap<&'static str, (u64, String)>,
    /// Counts, by the words that precede them in a note.
    counts: BTreeMap<&'static str, u64>,
}

impl Report {
    /// Stops at a broken sentence or row, or with `skip_bad` counts it.
    #[cold]
    pub fn broken(&mut self, skip_bad: bool, file: &str, line: Option<u64>, fault: Fault) -> Result<()> {
        let Fault { cause, detail } = fault;
        if !skip_bad {
            let cause = format!("{cause}: {detail}. Correct it, or pass over it with --skip-bad");
            return Err(Error::input(file, line, cause));
        }
        let place = || line.map_or_else(|| file.to_owned(), |line| format!("{file}:{line}"));
        self.skipped.entry(cause).or_insert_with(|| (0, place())).0 += 1;
        Ok(())
    }

    pub fn has_skipped(&self) -> bool {
        !self.skipped.is_empty()
    }

    /// Adds to the number with which a note ends.
    pub fn count(&mut self, what: &'static str, count: u64) {
        if count > 0 {
            *self.counts.entry(what).or_default() += count;
        }
    }

    /// Adds the report on what comes next in the inputs.
    pub fn extend(&mut self, next: Self) {
        self.sources.extend(next.sources);
        for (cause, (count, first)) in next.skipped {
            self.skipped.entry(cause).or_insert((0, first)).0 += count;
        }
        next.counts.into_iter().for_each(|(what, count)| self.count(what, count));
    }

    pub fn tell(&self, progress: &dyn Progress) {
        for (what, count) in &self.counts {
            progress.note(&format!("{what}: {count}"));
        }
        let total: u64 = self.skipped.values().map(|(count, _)| count).sum();
        if total > 0 {
            let causes =
                self.skipped.iter().map(|(cause, (n, first))| format!("{cause}: {n} (first at {first})"));
            progress.note(&format!("skipped {total} broken sentences or rows; {}", causes.format("; ")));
        }
    }
}
