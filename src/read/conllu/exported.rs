//! The comments and columns in which `export` writes an eventuality or a pair as CoNLL-U.

use super::parser::number;
use crate::graph::{Batch, parse_key};
use crate::read::excerpt;
use crate::read::imported::{Imported, add_pair, check_length, extra_edge, sense};
use crate::read::report::{Fault, Sound};

#[derive(Default)]
pub(super) struct Exported<'a> {
    /// Empty for a sentence.
    kind: &'a str,
    pattern: &'a str,
    frequency: Option<&'a str>,
    denied: bool,
    senses: &'a str,
    /// DEPS and MISC of each word.
    rows: Vec<[&'a [u8]; 2]>,
}

fn items(column: &[u8]) -> impl Iterator<Item = &[u8]> {
    column.split(|&byte| byte == b'|').filter(|&item| item != b"_")
}

fn malformed(what: &str, found: &[u8]) -> Fault {
    Fault::new("malformed graph", format!("expected {what}, found `{}`", excerpt(found)))
}

impl<'a> Exported<'a> {
    pub fn comment(&mut self, key: &[u8], value: &'a [u8]) {
        let text = || str::from_utf8(value).unwrap_or_default();
        match key {
            b"aserdex_kind" => self.kind = text(),
            b"pattern" => self.pattern = text(),
            b"frequency" => self.frequency = Some(text()),
            b"asserted" => self.denied = value == b"no",
            b"senses" => self.senses = text(),
            _ => {}
        }
    }

    #[inline]
    pub fn is_sentence(&self) -> bool {
        self.kind.is_empty()
    }

    #[inline]
    pub fn row(&mut self, deps: &'a [u8], misc: &'a [u8]) {
        if !self.is_sentence() {
            self.rows.push([deps, misc]);
        }
    }

    /// Adds the graph whose words are the batch's records from `start`.
    pub fn add(self, batch: &mut Batch, start: usize, id: &str) -> Sound<()> {
        match self.kind {
            "eventuality" => self.add_eventuality(batch, start, id),
            "pair" => {
                batch.records.truncate(start);
                let (head, tail) =
                    id.split_once('$').ok_or_else(|| malformed("`HEAD$TAIL`", id.as_bytes()))?;
                let weights = self.senses.split_whitespace().map(|item| {
                    let weighted =
                        item.split_once(':').and_then(|(name, weight)| Some((name, weight.parse().ok()?)));
                    let (name, weight) =
                        weighted.ok_or_else(|| malformed("`SENSE:WEIGHT`", item.as_bytes()))?;
                    Ok((sense(name)?, weight))
                });
                add_pair(batch, [head, tail].map(parse_key), weights)
            }
            other => Err(malformed("`eventuality` or `pair`", other.as_bytes())),
        }
    }

    fn add_eventuality(self, batch: &mut Batch, start: usize, id: &str) -> Sound<()> {
        let words = self.rows.len();
        check_length(words)?;
        for (at, [deps, misc]) in self.rows.into_iter().enumerate() {
            let word = batch.records[start + at].skeleton(items(misc).any(|item| item == b"Skeleton=Yes"));
            batch.records[start + at] = word;
            for item in items(deps) {
                let edge = str::from_utf8(item).ok().and_then(|item| item.split_once(':'));
                let edge = edge.and_then(|(head, label)| Some((number(head.as_bytes())?, label)));
                let (head, label) = edge.ok_or_else(|| malformed("`HEAD:LABEL` in DEPS", item))?;
                if (head.checked_sub(1), label) != (word.head(), batch.lexicon.labels.text(word.label)) {
                    extra_edge(batch, words, head, label, at + 1)?;
                }
            }
        }
        let frequency = self.frequency.unwrap_or("1");
        let frequency = frequency.parse().map_err(|_| malformed("a frequency", frequency.as_bytes()))?;
        Imported { id, pattern: self.pattern, frequency, asserted: !self.denied }.add(batch, start)
    }
}
