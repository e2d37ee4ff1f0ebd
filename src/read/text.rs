//! Text files of graphs: their chunks as jobs, and the decision on their label scheme.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::chunks::{Chunk, Chunks, Cut};
use super::conllu::Columns;
use super::report::Fault;
use super::stream::Stream;
use super::{Job, Part, ReadOptions, Scheme, job};
use crate::graph::Sentence;
use crate::{Error, Result};

/// In the order of [`Scheme::possible`], which is also that of preference.
const SCHEMES: [(Scheme, &str); 3] =
    [(Scheme::Ud2, "UD v2"), (Scheme::Ud1, "UD v1"), (Scheme::Spacy, "spaCy")];

/// How many chunks are held back while a file shows no sign of its scheme.
const UNDECIDED_CHUNKS: usize = 16;

/// A way to write graphs as text.
pub(super) struct Format {
    pub name: &'static str,
    /// Finds the last place where a text, whose end is arbitrary, may be cut.
    pub last_cut: fn(&[u8]) -> Option<Cut>,
    pub parse: fn(&File, &Chunk, &mut Parsed) -> Result<()>,
}

/// What all the chunks of a file share.
pub(super) struct File {
    pub name: String,
    /// The name without its folders, for sentences and documents that have none.
    short_name: String,
    pub columns: Columns,
    format: &'static Format,
    options: ReadOptions,
}

/// A parsed chunk, with its labels as written.
pub(super) struct Parsed {
    pub part: Part,
    /// The first line that is not repeated from the chunk before.
    own_line: u64,
    /// For each scheme, the line of the first sentence that cannot be in it.
    ruled_out: [Option<u64>; 3],
}

impl Parsed {
    /// Whether a line is context, which the chunk before has answered for.
    pub fn repeats(&self, line: u64) -> bool {
        line < self.own_line
    }

    /// Takes the sentence that begins at `line`. An empty name stands for one made from that line.
    pub fn sentence(
        &mut self,
        file: &File,
        line: u64,
        records: Range<usize>,
        name: &str,
        document: Option<&str>,
    ) {
        let repeated = self.repeats(line);
        let batch = &mut self.part.batch;
        if repeated {
            batch.preceding = Some(records);
            return;
        }
        if document.is_some() && batch.sentences.is_empty() {
            batch.preceding = None;
        }
        if file.options.scheme.is_none() {
            for (end, possible) in self.ruled_out.iter_mut().zip(Scheme::possible(batch.graph(&records))) {
                *end = end.or((!possible).then_some(line));
            }
        }
        let named = |name: &str| {
            if name.is_empty() { format!("{}:{line}", file.short_name) } else { name.to_owned() }
        };
        batch.sentences.push(Sentence { records, name: named(name), begins_document: document.map(named) });
    }

    /// Stops at a broken graph, or counts it.
    pub fn broken(&mut self, file: &File, line: u64, fault: Fault) -> Result<()> {
        if self.repeats(line) {
            return Ok(());
        }
        self.part.report.broken(file.options.skip_bad, &file.name, Some(line), fault)
    }
}

impl File {
    fn parse(&self, mut chunk: Chunk) -> Result<Parsed> {
        let mut part = Part { progress: chunk.progress, ..Part::default() };
        part.report.sources.extend(chunk.source.take());
        let mut parsed = Parsed { part, own_line: chunk.line + chunk.repeated_lines, ruled_out: [None; 3] };
        (self.format.parse)(self, &chunk, &mut parsed)?;
        Ok(parsed)
    }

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

    fn convert(&self, Parsed { mut part, ruled_out, .. }: Parsed, scheme: usize) -> Result<Part> {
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

    /// Reads a file that is one chunk.
    fn read_whole(&self, chunk: Chunk) -> Result<Part> {
        let mut parsed = self.parse(chunk)?;
        if parsed.part.is_empty() && !parsed.part.report.has_skipped() {
            return Err(Error::input(&self.name, None, "there is no sentence in it"));
        }
        self.begin_document(&mut parsed);
        let (scheme, _) = self.scheme(std::slice::from_ref(&parsed));
        self.convert(parsed, scheme)
    }
}

/// The jobs that read one file.
pub(super) struct Jobs {
    file: Arc<File>,
    chunks: Chunks,
    /// Known once the file has shown it and has had its first sentence.
    scheme: Option<usize>,
    held: VecDeque<Parsed>,
    /// Whether it began with eventualities or pairs, which are in UD v2, as any sentences after them must be.
    imports: bool,
}

impl Jobs {
    pub fn new(stream: Stream, format: &'static Format, columns: Columns, options: &ReadOptions) -> Self {
        let name = stream.name.clone();
        let short_name = Path::new(&name).file_name().map_or(name.clone(), |name| name.display().to_string());
        Self {
            file: Arc::new(File { name, short_name, columns, format, options: options.clone() }),
            chunks: Chunks::new(stream, format.name, format.last_cut),
            scheme: None,
            held: VecDeque::new(),
            imports: false,
        }
    }

    /// Parses from the first sentence until the scheme is known, which nearly always takes one chunk.
    fn decide(&mut self, first: Parsed) -> Result<()> {
        let mut held = vec![first];
        while !self.file.scheme(&held).1
            && held.len() < UNDECIDED_CHUNKS
            && let Some(chunk) = self.chunks.next()
        {
            held.push(self.file.parse(chunk?)?);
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
        if let Some(scheme) = self.scheme {
            return Ok(Some(job(move || file.convert(file.parse(chunk)?, scheme))));
        }
        if self.imports {
            return Ok(Some(job(move || {
                let mut parsed = file.parse(chunk)?;
                if parsed.part.batch.preceding.is_none() {
                    file.begin_document(&mut parsed);
                }
                file.convert(parsed, 0)
            })));
        }
        // A small file decides for itself, so that a folder of them is parsed in parallel.
        if chunk.source.is_some() && chunk.line == 1 && chunk.repeated_lines == 0 {
            return Ok(Some(job(move || file.read_whole(chunk))));
        }
        let mut parsed = file.parse(chunk)?;
        if file.begin_document(&mut parsed) {
            return self.decide(parsed).and_then(|()| self.draw());
        }
        self.imports = !parsed.part.is_empty();
        Ok(Some(job(move || Ok(parsed.part))))
    }
}

impl Iterator for Jobs {
    type Item = Result<Job>;

    fn next(&mut self) -> Option<Self::Item> {
        self.draw().transpose()
    }
}
