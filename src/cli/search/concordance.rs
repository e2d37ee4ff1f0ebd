//! Matches as lines of text, aligned on their first captured word.

use std::io::Write;

use aserdex::index::DecodedGraph;
use aserdex::query::search::{Match, Search};
use aserdex::{Index, Kind, Result};
use console::{Color, Style, Term, measure_text_width, truncate_str};
use itertools::Itertools;

use crate::cli::output::Output;

/// The labels in the margin are aligned in pages of this many lines, so that the listing streams.
const PAGE: usize = 200;
/// A longer stretch of words between two captures is cut to this many.
const GAP: usize = 8;
/// The most words of context that could fit on one side.
const CONTEXT: usize = 60;
const COLOURS: [Color; 5] = [Color::Red, Color::Green, Color::Blue, Color::Magenta, Color::Cyan];

/// One match, cut at its first capture and after its last.
struct Line {
    margin: String,
    left: String,
    middle: String,
    right: String,
}

struct Concordance<'a> {
    names: Vec<&'a str>,
    coloured: bool,
    width: usize,
}

pub fn write(index: &Index, search: &Search<'_>, output: &Output) -> Result<()> {
    let size = Term::stdout().size_checked().filter(|_| output.is_terminal());
    let concordance = Concordance {
        names: search.request().names().collect(),
        coloured: output.is_terminal() && console::colors_enabled(),
        width: size.map_or(160, |(_, columns)| columns.into()),
    };
    let mut matches = search.matches();
    let line = |found: Match| Ok(concordance.line(&index.decode(search.kind(), found.graph)?, &found));
    output.write(|out| {
        for (number, page) in matches.by_ref().take(output.limit()).chunks(PAGE).into_iter().enumerate() {
            let lines = page.map(|found| line(found?)).collect::<Result<Vec<_>>>()?;
            if number == 0 && concordance.coloured {
                let legend =
                    concordance.names.iter().enumerate().map(|(node, name)| concordance.marked(node, name));
                writeln!(out, "{}", legend.format(" "))?;
            }
            concordance.write_page(out, &lines)?;
        }
        Ok(())
    })?;
    if output.limit.is_none() && matches.next().is_some() {
        output.note_cut();
    }
    Ok(())
}

/// Corpus text must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The end of a text that fits a width, padded on the left.
fn flush_right(text: &str, width: usize) -> String {
    let mut kept = text;
    while measure_text_width(kept) > width.saturating_sub(usize::from(kept.len() < text.len())) {
        kept = kept.split_once(' ').map_or("", |(_, rest)| rest);
    }
    let kept = if kept.len() < text.len() { format!("…{kept}") } else { kept.to_owned() };
    " ".repeat(width.saturating_sub(measure_text_width(&kept))) + &kept
}

impl Concordance<'_> {
    fn marked(&self, node: usize, text: &str) -> String {
        if self.coloured {
            Style::new().bold().fg(COLOURS[node % COLOURS.len()]).apply_to(text).to_string()
        } else {
            format!("[{}: {text}]", self.names[node])
        }
    }

    fn line(&self, graph: &DecodedGraph<'_>, found: &Match) -> Line {
        // What stands before a word: a space, nothing, or a pair's senses.
        let joint = |at: usize| match at.checked_sub(1) {
            _ if graph.tail_start == Some(at) => {
                format!(" <{}> ", graph.senses.iter().map(|sense| sense.sense.name()).format(", "))
            }
            Some(before) if at < graph.words.len() && !graph.words[before].glued => " ".to_owned(),
            _ => String::new(),
        };
        let form = |at: usize| printable(graph.words[at].lexeme.form);
        // Words with the joints on both sides of each.
        let stretch = |start: usize, end: usize| {
            (start..end).fold(joint(start), |text, at| text + &form(at) + &joint(at + 1))
        };
        let captures: Vec<_> = found.positions.iter().map(|&at| usize::from(at)).zip(0..).sorted().collect();
        let first = captures.first().map_or(0, |&(at, _)| at);
        let (mut middle, mut next) = (String::new(), first);
        for (at, node) in captures {
            if at > next + GAP && graph.kind == Kind::Sentence {
                middle += &format!(
                    "{} … {}",
                    stretch(next, next + GAP / 2).trim_end(),
                    stretch(at - GAP / 2, at).trim_start()
                );
            } else if at > first {
                middle += &stretch(next, at);
            }
            middle += &self.marked(node, &form(at));
            next = at + 1;
        }
        Line {
            margin: if graph.kind == Kind::Sentence {
                printable(&graph.name)
            } else {
                ((graph.frequency * 100.0).round() / 100.0).to_string()
            },
            left: stretch(first.saturating_sub(CONTEXT), first),
            middle,
            right: stretch(next, graph.words.len().min(next + CONTEXT)),
        }
    }

    fn write_page(&self, out: &mut impl Write, lines: &[Line]) -> Result<()> {
        let widest = |text: fn(&Line) -> &str| {
            lines.iter().map(|line| measure_text_width(text(line))).max().unwrap_or(0)
        };
        let margin = widest(|line| &line.margin);
        let room = self.width.saturating_sub(margin + 2).max(40);
        let left = widest(|line| &line.left).min(room / 3);
        for line in lines {
            let padding = " ".repeat(margin - measure_text_width(&line.margin));
            // The captures are always shown, even if the line then wraps.
            let right = truncate_str(
                &line.right,
                (room - left).saturating_sub(measure_text_width(&line.middle)).max(1),
                "…",
            );
            writeln!(
                out,
                "{}{padding}  {}{}{right}",
                line.margin,
                flush_right(&line.left, left),
                line.middle
            )?;
        }
        Ok(())
    }
}
