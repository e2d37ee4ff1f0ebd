//! CoNLL-U files: their chunks, and the decision on their label scheme.

mod columns;
mod lexemes;
mod parser;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use columns::Columns;
use memchr::memrchr_iter;
pub use parser::MAX_LINE_BYTES;

use super::chunks::{Chunk, Chunks, Cut, lines};
use super::stream::{BOM, Stream};
use super::{Job, Part, ReadOptions, Scheme, job};
use crate::{Error, Result};

/// In the order of [`Scheme::possible`], which is also that of preference.
const SCHEMES: [(Scheme, &str); 3] =
    [(Scheme::Ud2, "UD v2"), (Scheme::Ud1, "UD v1"), (Scheme::Spacy, "spaCy")];

/// How many chunks are held back while a file shows no sign of its scheme.
const UNDECIDED_CHUNKS: usize = 16;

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

/// What all the chunks of a file share.
struct File {
    name: String,
    /// The name without its folders, for sentences and documents that have none.
    short_name: String,
    columns: Columns,
    options: ReadOptions,
}

/// A parsed chunk, with its labels as written.
struct Parsed {
    part: Part,
    /// For each scheme, the line of the first sentence that cannot be in it.
    ruled_out: [Option<u64>; 3],
}

impl File {
    /// The scheme to read parsed chunks in, and whether the evidence leaves no other.
    fn scheme(&self, chunks: &[Parsed]) -> (usize, bool) {
        if let Some(given) = SCHEMES.iter().position(|&(scheme, _)| Some(scheme) == self.options.scheme) {
            return (given, true);
        }
        let ends = [0, 1, 2].map(|at| chunks.iter().find_map(|chunk| chunk.ruled_out[at]));
        // In a mixed file this is the scheme that lasts longest, so the error names the line where it ends.
        let best = (0..3).rev().max_by_key(|&at| ends[at].unwrap_or(u64::MAX)).unwrap_or(0);
        (best, ends.iter().flatten().count() >= 2)
    }

    /// Makes the first sentence of the file begin a document, and says whether there is one yet.
    fn begin_document(&self, chunk: &mut Parsed) -> bool {
        let first = chunk.part.batch.sentences.first_mut();
        first.map(|first| first.begins_document.get_or_insert_with(|| self.short_name.clone())).is_some()
    }

    fn convert(&self, Parsed { mut part, ruled_out }: Parsed, scheme: usize) -> Result<Part> {
        let (line, (scheme, name)) = (ruled_out[scheme], SCHEMES[scheme]);
        if line.is_some() {
            let cause = format!(
                "mixed label schemes: this sentence is not in {name} labels, which the text before it was \
                 read as. Give each parser's output as a file of its own, or name one scheme with --scheme"
            );
            return Err(Error::input(&self.name, line, cause));
        }
        let batch = &mut part.batch;
        for records in batch.preceding.iter().chain(batch.sentences.iter().map(|sentence| &sentence.records))
        {
            scheme.convert(&mut batch.lexicon, &mut batch.records[records.clone()])?;
        }
        for source in &mut part.report.sources {
            source.kind = format!("{} ({name} labels)", source.kind);
        }
        Ok(part)
    }
}

/// The jobs that read one file.
pub(super) struct Jobs {
    file: Arc<File>,
    chunks: Chunks,
    scheme: Option<usize>,
    held: VecDeque<Parsed>,
}

impl Jobs {
    /// `head` is the start of the stream's content.
    pub fn new(stream: Stream, head: &[u8], options: &ReadOptions) -> Result<Self> {
        let mut comments = lines(head).map(bare).filter(|line| !line.is_empty()).map_while(comment);
        let declared = comments.find(|(key, _)| *key == b"global.columns");
        let columns = declared.map_or_else(Columns::default, |(_, names)| Columns::named(names));
        let name = stream.name.clone();
        if let Some(column) = columns.missing() {
            let cause = format!("no parse: `global.columns` names no {column} column. Parse the text first");
            return Err(Error::input(name, 1, cause));
        }
        let short_name = Path::new(&name).file_name().map_or(name.clone(), |name| name.display().to_string());
        let file = Arc::new(File { name, short_name, columns, options: options.clone() });
        Ok(Self {
            file,
            chunks: Chunks::new(stream, "CoNLL-U", last_cut),
            scheme: None,
            held: VecDeque::new(),
        })
    }

    /// Parses from the first chunk until the scheme is known, which nearly always takes that one.
    fn decide(&mut self, first: Chunk) -> Result<()> {
        let (mut held, mut begun) = (Vec::<Parsed>::new(), false);
        for chunk in [Ok(first)].into_iter().chain(&mut self.chunks) {
            let mut parsed = parser::parse(&self.file, chunk?)?;
            if !begun && let Some(Parsed { part: nothing_but_faults, .. }) = held.pop() {
                parsed.part.progress += nothing_but_faults.progress;
                let later = std::mem::replace(&mut parsed.part.report, nothing_but_faults.report);
                parsed.part.report.extend(later);
            }
            begun = begun || self.file.begin_document(&mut parsed);
            held.push(parsed);
            if begun && (self.file.scheme(&held).1 || held.len() == UNDECIDED_CHUNKS) {
                break;
            }
        }
        self.scheme = Some(self.file.scheme(&held).0);
        self.held = held.into();
        Ok(())
    }

    fn draw(&mut self) -> Result<Option<Job>> {
        let file = self.file.clone();
        if let (Some(scheme), Some(parsed)) = (self.scheme, self.held.pop_front()) {
            return Ok(Some(job(move || file.convert(parsed, scheme))));
        }
        let Some(chunk) = self.chunks.next().transpose()? else { return Ok(None) };
        match self.scheme {
            Some(scheme) => Ok(Some(job(move || file.convert(parser::parse(&file, chunk)?, scheme)))),
            // A file of one chunk decides for itself, so that a folder of small files is parsed in parallel.
            None if chunk.source.is_some() => Ok(Some(job(move || {
                let mut parsed = parser::parse(&file, chunk)?;
                file.begin_document(&mut parsed);
                let (scheme, _) = file.scheme(std::slice::from_ref(&parsed));
                file.convert(parsed, scheme)
            }))),
            None => self.decide(chunk).and_then(|()| self.draw()),
        }
    }
}

impl Iterator for Jobs {
    type Item = Result<Job>;

    fn next(&mut self) -> Option<Self::Item> {
        self.draw().transpose()
    }
}
