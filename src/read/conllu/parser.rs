//! One chunk of CoNLL-U as a batch.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;

use super::columns::Columns;
use super::exported::Exported;
use super::lexemes::Lexemes;
use super::{bare, comment};
use crate::graph::{Cycles, Dep, LabelId, MAX_GRAPH_WORDS, Token};
use crate::read::chunks::{Chunk, lines};
use crate::read::excerpt;
use crate::read::report::{Fault, Sound};
use crate::read::stream::BOM;
use crate::read::text::{File, Parsed};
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

/// What the comments before a sentence say of it.
#[derive(Default)]
struct Comments<'a> {
    name: &'a [u8],
    exported: Exported<'a>,
}

/// The sentence that is being read.
#[derive(Default)]
struct Open<'a> {
    line: u64,
    comments: Option<Comments<'a>>,
    multiword: Option<Multiword<'a>>,
    /// The greatest head, and its line.
    furthest: (usize, u64),
    fault: Option<(u64, Fault)>,
}

struct Parser<'a> {
    file: &'a File,
    parsed: &'a mut Parsed,
    lexemes: Lexemes<'a>,
    labels: HashMap<&'a [u8], LabelId>,
    cycles: Cycles,
    line: u64,
    open: Option<Open<'a>>,
    /// Where the open sentence's records begin.
    start: usize,
    /// From the comments that no sentence has taken yet.
    comments: Comments<'a>,
    document: Option<&'a [u8]>,
    /// The document that the next good sentence begins.
    begins: Option<&'a [u8]>,
    /// The last line that was a comment, or before a byte-order mark.
    seam: u64,
}

pub(super) fn parse(file: &File, chunk: &Chunk, parsed: &mut Parsed) -> Result<()> {
    let standard = file.columns == Columns::default();
    let text =
        if standard { Cow::Borrowed(&chunk.text[..]) } else { file.columns.standardise(&chunk.text).into() };
    parsed.part.batch.records.reserve(text.len() / 32);
    let mut parser = Parser {
        file,
        parsed,
        lexemes: Lexemes::new(&text),
        labels: HashMap::default(),
        cycles: Cycles::default(),
        line: chunk.line,
        open: None,
        start: 0,
        comments: Comments::default(),
        document: None,
        begins: None,
        seam: 0,
    };
    let all_text = str::from_utf8(&text).is_ok();
    for line in lines(&text) {
        if line.len() > MAX_LINE_BYTES {
            parser.fail(Fault::new("line too long", format!("the limit is {} MiB", MAX_LINE_BYTES >> 20)));
        } else if !all_text && let Err(error) = str::from_utf8(line) {
            parser.fail(Fault::not_utf8(line, error));
        } else {
            parser.line(line)?;
        }
        parser.line += 1;
    }
    parser.close()?;
    parser.lexemes.report(&mut parser.parsed.part.report);
    Ok(())
}

/// A number of up to nine digits.
#[inline]
pub(super) fn number(digits: &[u8]) -> Option<usize> {
    let digit = |sum, &byte: &u8| byte.is_ascii_digit().then(|| sum * 10 + usize::from(byte - b'0'));
    (1..10).contains(&digits.len()).then(|| digits.iter().try_fold(0, digit))?
}

#[inline]
fn is_glued(misc: &[u8]) -> bool {
    const GLUED: &[u8] = b"SpaceAfter=No";
    misc.len() >= GLUED.len() && (misc == GLUED || misc.split(|&byte| byte == b'|').any(|item| item == GLUED))
}

fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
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
            b"sent_id" => self.comments.name = value,
            b"newdoc" | b"newdoc id" | b"newdoc_id" => self.document = Some(value),
            b"global.columns" if Columns::named(value) != self.file.columns => {
                let cause = "the columns change here. Give each part as a file of its own";
                return Err(Error::input(&self.file.name, self.line, cause));
            }
            // UD v1 wrote no equals sign.
            _ if key.starts_with(b"sent_id ") => self.comments.name = key[b"sent_id ".len()..].trim_ascii(),
            _ => self.comments.exported.comment(key, value),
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

    /// Reads a row. `raw` still has the tabs before empty last columns.
    #[inline]
    fn row(&mut self, line: &'a [u8], raw: &'a [u8]) -> Sound<()> {
        // Fields are a few bytes long: a loop without branches beats a search for each tab.
        let (mut tabs, mut count) = ([0; 16], 0);
        for (at, &byte) in line.iter().enumerate() {
            tabs[count & 15] = at;
            count += usize::from(byte == b'\t');
        }
        if count != 9 {
            let untrimmed = raw.strip_suffix(b"\r").unwrap_or(raw);
            let lost_tabs = count < 9 && untrimmed.len() > line.len();
            return if lost_tabs { self.row(untrimmed, untrimmed) } else { Err(self.wrong_width(count + 1)) };
        }
        let misc = &line[tabs[8] + 1..];
        let field = |at: usize| &line[tabs[at - 1] + 1..tabs[at]];
        let (id, words) = (&line[..tabs[0]], self.words());
        if words == 0 && self.open().comments.is_none() {
            self.open().comments = Some(std::mem::take(&mut self.comments));
            self.begins = self.document.take().or(self.begins);
        }
        if number(id) != Some(words + 1) {
            return self.other_row(id, field(1), misc);
        }
        if words == MAX_GRAPH_WORDS {
            return Err(Fault::too_long());
        }
        let (head, label) = self.edge(words + 1, field(6), field(7))?;
        let batch = &mut self.parsed.part.batch;
        let lexeme = self.lexemes.id(&mut batch.lexicon, &line[tabs[0] + 1..tabs[5]], label);
        batch.records.push(Token::new(lexeme, head, label).glued(is_glued(misc)));
        if let Some(Comments { exported, .. }) = &mut self.open().comments {
            exported.row(field(8), misc);
        }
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
    fn edge(&mut self, id: usize, head: &[u8], label: &'a [u8]) -> Sound<(Option<usize>, LabelId)> {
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
            None => *self
                .labels
                .entry(label)
                .or_insert(self.parsed.part.batch.lexicon.labels.intern(&text(label))?),
        };
        Ok((head.checked_sub(1), label))
    }

    /// Reads a row that is not the next word: a multiword token or an empty node.
    fn other_row(&mut self, id: &[u8], form: &'a [u8], misc: &[u8]) -> Sound<()> {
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

    /// Adds a sentence whose rows have been read, or tells the line and the fault that keep it out.
    fn add(&mut self, open: Open<'_>, records: Range<usize>) -> std::result::Result<(), (u64, Fault)> {
        let ((head, head_line), at_start) = (open.furthest, |fault| (open.line, fault));
        open.fault.map_or(Ok(()), Err)?;
        let Some(Comments { name, exported }) = open.comments.filter(|_| !records.is_empty()) else {
            return Err(at_start(Fault::new("no parse", "the sentence has no words")));
        };
        if head > records.len() {
            let detail = format!("the head is {head}, and the sentence ends at word {}", records.len());
            return Err((head_line, Fault::new("head out of range", detail)));
        }
        if let Some(at) = self.cycles.find(&self.parsed.part.batch.records[records.clone()]) {
            return Err(at_start(Fault::cycle(at)));
        }
        if exported.is_sentence() {
            let document = self.begins.take().map(text);
            self.parsed.sentence(self.file, open.line, records, &text(name), document.as_deref());
        } else if !self.parsed.repeats(open.line) {
            exported.add(&mut self.parsed.part.batch, records.start, &text(name)).map_err(at_start)?;
        }
        Ok(())
    }

    /// Ends the open sentence, if there is one.
    fn close(&mut self) -> Result<()> {
        let Some(open) = self.open.take() else { return Ok(()) };
        if open.comments.is_none() {
            self.comments = Comments::default();
        }
        if let Err((line, fault)) = self.add(open, self.start..self.start + self.words()) {
            self.parsed.part.batch.records.truncate(self.start);
            self.parsed.broken(self.file, line, fault)?;
        }
        self.start = self.parsed.part.batch.records.len();
        Ok(())
    }
}
