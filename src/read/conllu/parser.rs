//! One chunk of CoNLL-U as a batch.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;

use super::columns::Columns;
use super::lexemes::Lexemes;
use super::{File, Parsed, bare, comment};
use crate::graph::{Dep, LabelId, MAX_GRAPH_WORDS, Sentence, Token};
use crate::read::chunks::{Chunk, lines};
use crate::read::report::Fault;
use crate::read::stream::BOM;
use crate::read::tree::Cycles;
use crate::read::{Part, Scheme, excerpt};
use crate::{Error, Result};

/// The most bytes that a line of CoNLL-U may have.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// A multiword token whose words are being read.
struct Multiword<'a> {
    first: usize,
    last: usize,
    /// What the words so far leave of its form; `None` if they do not spell it, as `de le` and `du`.
    unspelt: Option<&'a [u8]>,
    glued: bool,
}

/// The sentence that is being read.
#[derive(Default)]
struct Open<'a> {
    line: u64,
    name: Option<&'a [u8]>,
    multiword: Option<Multiword<'a>>,
    /// The greatest head, and its line.
    furthest: (usize, u64),
    fault: Option<(u64, Fault)>,
}

struct Parser<'a> {
    file: &'a File,
    parsed: Parsed,
    lexemes: Lexemes<'a>,
    labels: HashMap<&'a [u8], LabelId>,
    cycles: Cycles,
    /// The first line that is this chunk's own.
    own_line: u64,
    line: u64,
    open: Option<Open<'a>>,
    /// Where the open sentence's records begin.
    start: usize,
    /// From the comments that no sentence has taken yet.
    name: Option<&'a [u8]>,
    document: Option<&'a [u8]>,
    /// The document that the next good sentence begins.
    begins: Option<&'a [u8]>,
    /// The last line that was a comment, or before a byte-order mark.
    seam: u64,
}

pub(super) fn parse(file: &File, chunk: Chunk) -> Result<Parsed> {
    let standard = file.columns == Columns::default();
    let text =
        if standard { Cow::Borrowed(&chunk.text[..]) } else { file.columns.standardise(&chunk.text).into() };
    let mut part = Part { progress: chunk.progress, ..Part::default() };
    part.report.sources.extend(chunk.source);
    part.batch.records.reserve(text.len() / 32);
    let mut parser = Parser {
        file,
        parsed: Parsed { part, ruled_out: [None; 3] },
        lexemes: Lexemes::new(&text),
        labels: HashMap::default(),
        cycles: Cycles::default(),
        own_line: chunk.line + chunk.repeated_lines,
        line: chunk.line,
        open: None,
        start: 0,
        name: None,
        document: None,
        begins: None,
        seam: 0,
    };
    let all_text = str::from_utf8(&text).is_ok();
    for line in lines(&text) {
        if line.len() > MAX_LINE_BYTES {
            parser.fail(Fault::new("line too long", format!("the limit is {} MiB", MAX_LINE_BYTES >> 20)));
        } else if !all_text && let Err(error) = str::from_utf8(line) {
            let detail =
                format!("byte {} of the line is {:#04x}", error.valid_up_to() + 1, line[error.valid_up_to()]);
            parser.fail(Fault::new("not UTF-8", detail));
        } else {
            parser.line(line)?;
        }
        parser.line += 1;
    }
    parser.close()?;
    Ok(parser.parsed)
}

/// A number of up to nine digits.
#[inline]
fn number(digits: &[u8]) -> Option<usize> {
    let digit = |sum, &byte: &u8| byte.is_ascii_digit().then(|| sum * 10 + usize::from(byte - b'0'));
    (1..10).contains(&digits.len()).then(|| digits.iter().try_fold(0, digit))?
}

#[inline]
fn is_glued(misc: &[u8]) -> bool {
    const GLUED: &[u8] = b"SpaceAfter=No";
    misc.len() >= GLUED.len() && (misc == GLUED || misc.split(|&byte| byte == b'|').any(|item| item == GLUED))
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl<'a> Parser<'a> {
    #[inline]
    fn line(&mut self, raw: &'a [u8]) -> Result<()> {
        let line = bare(raw);
        if raw.starts_with(BOM) {
            self.seam = self.line - 1;
        }
        if line.is_empty() {
            return self.close();
        }
        if let Some((key, value)) = comment(line) {
            return self.comment(key, value);
        }
        // Files were joined, and the first had no final blank line.
        if self.seam + 1 == self.line && matches!(line, [b'1', b'\t' | b'-', ..]) && self.words() > 0 {
            self.close()?;
        }
        if self.open().fault.is_none()
            && let Err(fault) = self.row(line, raw)
        {
            self.fail(fault);
        }
        Ok(())
    }

    fn comment(&mut self, key: &'a [u8], value: &'a [u8]) -> Result<()> {
        self.seam = self.line;
        match key {
            b"sent_id" => self.name = Some(value),
            b"newdoc" | b"newdoc id" | b"newdoc_id" => self.document = Some(value),
            b"global.columns" if Columns::named(value) != self.file.columns => {
                let cause = "the columns change here. Give each part as a file of its own";
                return Err(Error::input(&self.file.name, self.line, cause));
            }
            // UD v1 wrote no equals sign.
            _ => self.name = key.strip_prefix(b"sent_id ").map(<[u8]>::trim_ascii).or(self.name),
        }
        Ok(())
    }

    #[inline]
    fn open(&mut self) -> &mut Open<'a> {
        self.open.get_or_insert_with(|| Open { line: self.line, ..Open::default() })
    }

    fn words(&self) -> usize {
        self.parsed.part.batch.records.len() - self.start
    }

    #[cold]
    fn fail(&mut self, fault: Fault) {
        let line = self.line;
        self.open().fault.get_or_insert((line, fault));
    }

    /// Reads a row. `raw` still has the tab before an empty MISC.
    #[inline]
    fn row(&mut self, line: &'a [u8], raw: &[u8]) -> std::result::Result<(), Fault> {
        // Fields are a few bytes long: a loop without branches beats a search for each tab.
        let (mut tabs, mut count) = ([0; 16], 0);
        for (at, &byte) in line.iter().enumerate() {
            tabs[count & 15] = at;
            count += usize::from(byte == b'\t');
        }
        let misc = match count {
            9 => &line[tabs[8] + 1..],
            8 if memchr::memchr_iter(b'\t', raw).count() == 9 => {
                tabs[8] = line.len();
                &[]
            }
            _ => return Err(self.wrong_width(count + 1)),
        };
        let field = |at: usize| &line[tabs[at - 1] + 1..tabs[at]];
        let (id, words) = (&line[..tabs[0]], self.words());
        if words == 0 && self.open().name.is_none() {
            self.open().name = self.name.take();
            self.begins = self.document.take().or(self.begins);
        }
        if number(id) != Some(words + 1) {
            return self.other_row(id, field(1), misc);
        }
        if words == MAX_GRAPH_WORDS {
            return Err(Fault::new("sentence too long", format!("the limit is {MAX_GRAPH_WORDS} words")));
        }
        let (head, label) = self.edge(words + 1, field(6), field(7))?;
        let batch = &mut self.parsed.part.batch;
        let lexeme = self.lexemes.id(&mut batch.lexicon, &line[tabs[0] + 1..tabs[5]]);
        batch.records.push(Token::new(lexeme, head, label).glued(is_glued(misc)));
        if self.open().multiword.is_some() {
            self.spell(field(1));
        }
        Ok(())
    }

    #[cold]
    fn wrong_width(&self, found: usize) -> Fault {
        let expected = self.file.columns.count;
        if self.file.columns != Columns::default() {
            return Fault::new("short row", format!("expected the {expected} columns of `global.columns`"));
        }
        let cause = if found < expected { "short row" } else { "long row" };
        Fault::new(cause, format!("expected {expected} columns between tabs, found {found}"))
    }

    #[inline]
    fn edge(
        &mut self,
        id: usize,
        head: &[u8],
        label: &'a [u8],
    ) -> std::result::Result<(Option<usize>, LabelId), Fault> {
        let head = match number(head) {
            // spaCy's root is its own head.
            Some(head) if head == id && label.eq_ignore_ascii_case(b"root") => 0,
            Some(head) if head <= MAX_GRAPH_WORDS => head,
            None if matches!(head, b"_" | b"") => {
                return Err(Fault::new("no parse", format!("word {id} has no head")));
            }
            _ => {
                return Err(Fault::new(
                    "head out of range",
                    format!("word {id} has the head `{}`", excerpt(head)),
                ));
            }
        };
        let line = self.line;
        let open = self.open();
        if head > open.furthest.0 {
            open.furthest = (head, line);
        }
        let label = match self.labels.get(label) {
            Some(&label) => label,
            None if matches!(label, b"_" | b"") && head == 0 => Dep::Root.id(),
            None if matches!(label, b"_" | b"") => {
                return Err(Fault::new("no parse", format!("word {id} has no label")));
            }
            None => {
                let new = self.parsed.part.batch.lexicon.labels.intern(&text(label));
                *self
                    .labels
                    .entry(label)
                    .or_insert(new.map_err(|limit| Fault::new("too many labels", limit))?)
            }
        };
        Ok((head.checked_sub(1), label))
    }

    /// Reads a row that is not the next word: a multiword token or an empty node.
    fn other_row(&mut self, id: &[u8], form: &'a [u8], misc: &[u8]) -> std::result::Result<(), Fault> {
        let next = self.words() + 1;
        let around = |mark| {
            let at = memchr::memchr(mark, id)?;
            number(&id[..at]).zip(number(&id[at + 1..]))
        };
        if let Some((first, last)) = around(b'-') {
            let multiword = Multiword { first, last, unspelt: Some(form), glued: is_glued(misc) };
            self.open().multiword = (first == next).then_some(multiword);
        } else if around(b'.').is_none() {
            return Err(Fault::new("wrong word id", format!("expected {next}, found `{}`", excerpt(id))));
        }
        Ok(())
    }

    /// Takes the word just read as part of the open multiword token.
    fn spell(&mut self, form: &[u8]) {
        let Some(mut multiword) = self.open().multiword.take() else { return };
        multiword.unspelt = multiword.unspelt.and_then(|rest| rest.strip_prefix(form));
        if self.words() < multiword.last {
            self.open().multiword = Some(multiword);
        } else if let [inner @ .., last] =
            &mut self.parsed.part.batch.records[self.start + multiword.first - 1..]
        {
            inner.iter_mut().for_each(|word| *word = word.glued(multiword.unspelt == Some(b"")));
            *last = last.glued(multiword.glued || last.is_glued());
        }
    }

    fn check(&mut self, open: &mut Open<'_>, records: Range<usize>) -> Option<(u64, Fault)> {
        let words = &self.parsed.part.batch.records[records];
        let (head, line) = open.furthest;
        if open.fault.is_some() {
            open.fault.take()
        } else if words.is_empty() {
            Some((open.line, Fault::new("no parse", "the sentence has no words")))
        } else if head > words.len() {
            let detail = format!("the head is {head}, and the sentence ends at word {}", words.len());
            Some((line, Fault::new("head out of range", detail)))
        } else {
            self.cycles.check(words).err().map(|fault| (open.line, fault))
        }
    }

    /// Ends the open sentence, if there is one.
    fn close(&mut self) -> Result<()> {
        let Some(mut open) = self.open.take() else { return Ok(()) };
        let records = self.start..self.start + self.words();
        let fault = self.check(&mut open, records.clone());
        let Parsed { part: Part { batch, report, .. }, ruled_out } = &mut self.parsed;
        let repeated = open.line < self.own_line;
        if let Some((line, fault)) = fault {
            batch.records.truncate(self.start);
            if records.is_empty() {
                self.name = None;
            }
            if !repeated {
                report.broken(self.file.options.skip_bad, &self.file.name, Some(line), fault)?;
            }
            return Ok(());
        }
        self.start = records.end;
        let begins = self.begins.take();
        if repeated {
            batch.preceding = Some(records);
            return Ok(());
        }
        if begins.is_some() && batch.sentences.is_empty() {
            batch.preceding = None;
        }
        if self.file.options.scheme.is_none() {
            for (end, possible) in ruled_out.iter_mut().zip(Scheme::possible(batch.graph(&records))) {
                *end = end.or((!possible).then_some(open.line));
            }
        }
        let named = |name: &[u8]| match name {
            [] => format!("{}:{}", self.file.short_name, open.line),
            _ => text(name),
        };
        let name = named(open.name.unwrap_or_default());
        batch.sentences.push(Sentence { records, name, begins_document: begins.map(named) });
        Ok(())
    }
}
