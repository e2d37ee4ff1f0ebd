//! Cuts a stream of text into chunks that can be parsed apart.

use memchr::memchr_iter;

use super::stream::Stream;
use crate::index::SourceFile;
use crate::{Error, Result};

/// The bytes that are read for a chunk. Fixed, so that batches do not depend on the machine.
const CHUNK_BYTES: usize = if cfg!(test) { 1 << 10 } else { 4 << 20 };

/// The most bytes that one sentence or graph may take in its file, comments included.
pub const MAX_RECORD_BYTES: usize = 16 << 20;

/// Where a chunk may end.
pub(super) struct Cut {
    /// The end of its last whole record.
    pub end: usize,
    /// From where the next chunk repeats it, as context.
    pub repeat: usize,
}

/// Whole records of a stream.
pub(super) struct Chunk {
    pub text: Vec<u8>,
    /// How many lines at its start belong to the chunk before.
    pub repeated_lines: u64,
    /// The number of its first line, from 1.
    pub line: u64,
    /// The stored bytes that it took.
    pub progress: u64,
    /// On the last chunk, the record of the input.
    pub source: Option<SourceFile>,
}

pub(super) struct Chunks {
    stream: Option<Stream>,
    kind: &'static str,
    last_cut: fn(&[u8]) -> Option<Cut>,
    rest: Vec<u8>,
    repeated: usize,
    line: u64,
}

fn lines_in(text: &[u8]) -> u64 {
    memchr_iter(b'\n', text).count() as u64
}

impl Chunks {
    /// `last_cut` finds the last place where a text, whose end is arbitrary, may be cut.
    pub fn new(stream: Stream, kind: &'static str, last_cut: fn(&[u8]) -> Option<Cut>) -> Self {
        Self { stream: Some(stream), kind, last_cut, rest: Vec::new(), repeated: 0, line: 1 }
    }

    fn read(&mut self, mut stream: Stream) -> Result<Chunk> {
        let (mut text, line) = (std::mem::take(&mut self.rest), self.line);
        let repeated_lines = lines_in(&text[..self.repeated]);
        let mut size = CHUNK_BYTES;
        loop {
            if stream.append(&mut text, size)? {
                let source = Some(stream.source(self.kind));
                return Ok(Chunk { text, repeated_lines, line, progress: stream.progress(), source });
            }
            if let Some(Cut { end, repeat }) = (self.last_cut)(&text).filter(|cut| cut.end > self.repeated) {
                self.rest = text[repeat..].to_vec();
                self.repeated = end - repeat;
                self.line += lines_in(&text[..repeat]);
                text.truncate(end);
                let progress = stream.progress();
                self.stream = Some(stream);
                return Ok(Chunk { text, repeated_lines, line, progress, source: None });
            }
            if text.len() - self.repeated > MAX_RECORD_BYTES {
                let cause = format!(
                    "what begins here does not end within {} MiB, the limit for one sentence or graph. \
                     CoNLL-U needs a blank line after each sentence, and JSON Lines one graph a line",
                    MAX_RECORD_BYTES >> 20
                );
                return Err(Error::input(&stream.name, line + repeated_lines, cause));
            }
            // Doubling keeps the searches for a cut linear in all.
            size = (text.len() - self.repeated).min(MAX_RECORD_BYTES + 1 - (text.len() - self.repeated));
        }
    }
}

impl Iterator for Chunks {
    type Item = Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        self.stream.take().map(|stream| self.read(stream))
    }
}

/// The lines of a text, without their line feeds.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let unended = text.last().is_some_and(|&last| last != b'\n').then_some(text.len());
    let mut start = 0;
    memchr_iter(b'\n', text).chain(unended).map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}
