//! `god`, `domain`, `similarity` and `svo`.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use aserdex::god::{DomainQuery, GodOptions, Method, Relation, Similarities, SvoOptions, svo};
use aserdex::query::Answer;
use aserdex::render::pictures::{Picture, write_relations};
use aserdex::{Error, Index, Progress, Result};
use rayon::prelude::*;
use serde::Serialize;

use super::lines::read_lines;
use super::output::{Format, Output, also};
use super::terminal::Notes;

/// The relations in a drawing unless `--limit` says otherwise: more would hide each other.
const DRAWN: usize = 40;
/// The sentences behind each edge of a page unless `--evidence` says otherwise.
const PAGE_EVIDENCE: usize = 3;
/// Queries whose answers are held at once.
const WAVE: usize = 64;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the relations within the domain of some words
    #[command(mut_args = also(&[Format::Html, Format::Dot, Format::Turtle, Format::Graphml]))]
    #[command(
        after_help = "Examples:\n  aserdex god corpus.idx volcano --evidence 2\n  aserdex god corpus.idx mercury planet -o mercury.html"
    )]
    God {
        #[command(flatten)]
        queries: Queries,
        #[command(flatten)]
        options: GodOptions,
        #[command(flatten)]
        output: Output,
    },
    /// List the terms in the domain of some words
    #[command(after_help = "Example:\n  aserdex domain corpus.idx black hole --threshold 0.4")]
    Domain {
        #[command(flatten)]
        queries: Queries,
        /// How to bound the domain
        #[arg(long, value_enum, default_value_t)]
        method: Method,
        /// The domain is every term whose cosine with the query is above this
        #[arg(long, value_name = "COSINE", allow_negative_numbers = true)]
        threshold: Option<f32>,
        #[command(flatten)]
        output: Output,
    },
    /// Give the cosine of the two terms on each line of a file
    #[command(after_help = "Example:\n  printf 'lava\\tvolcano\\n' | aserdex similarity corpus.idx -")]
    Similarity {
        index: PathBuf,
        /// Lines whose first two columns are terms, between tabs, commas or spaces; - is standard input
        file: PathBuf,
        /// Take words as lemmas
        #[arg(long)]
        exact: bool,
        #[command(flatten)]
        output: Output,
    },
    /// Count who does what to whom, by any of subject, verb and object
    #[command(
        after_help = "Examples:\n  aserdex svo corpus.idx --subject bee --evidence 1\n  aserdex svo corpus.idx --verb eat --table vo --sort logdice"
    )]
    Svo {
        index: PathBuf,
        #[command(flatten)]
        options: SvoOptions,
        /// Print one integer: how many rows match
        #[arg(long, conflicts_with = "evidence")]
        count: bool,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(clap::Args)]
pub struct Queries {
    index: PathBuf,
    /// Words or multiword terms. Each further one narrows the domain
    #[arg(required_unless_present = "queries", conflicts_with = "queries", value_name = "WORD")]
    words: Vec<String>,
    /// Run one query for each line of a file; - is standard input. --limit then applies to each
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// Take words as lemmas
    #[arg(long)]
    exact: bool,
    /// Print one integer a query: how many rows it has
    #[arg(long)]
    count: bool,
}

/// Keeps the notes of one query, so that those of parallel queries come out in order.
#[derive(Default)]
struct HeldNotes(Mutex<Vec<String>>);

impl Progress for HeldNotes {
    fn note(&self, message: &str) {
        self.0.lock().expect("pushing does not panic").push(message.to_owned());
    }
}

impl Queries {
    /// Gives `take` each query's text and what `answer` made of it, in order.
    fn each<'a, R: Send>(
        &self,
        index: &'a Index,
        answer: impl Fn(&DomainQuery<'a>) -> Result<Vec<R>> + Sync,
        mut take: impl FnMut(&str, Vec<R>) -> Result<()>,
    ) -> Result<()> {
        let Some(file) = &self.queries else {
            let text = self.words.join(" ");
            let query = DomainQuery::new(index, &text, self.exact, &Notes)?;
            let records = answer(&query)?;
            if records.is_empty() && !query.terms()?.is_empty() {
                Notes.note("nothing was found in this domain. A lower --threshold widens it");
            }
            return take(&text, records);
        };
        for texts in read_lines(file)?.chunks(WAVE) {
            let run = |text: &String| {
                let notes = HeldNotes::default();
                (DomainQuery::new(index, text, self.exact, &notes).and_then(|query| answer(&query)), notes)
            };
            for (text, (records, notes)) in texts.iter().zip(texts.par_iter().map(run).collect::<Vec<_>>()) {
                notes.0.into_inner().unwrap_or_default().iter().for_each(|note| Notes.note(note));
                take(text, records?)?;
            }
        }
        Ok(())
    }

    /// Lists each query's records, of which `answer` gives at most as many as it is told.
    fn list<'a, R: Serialize + Send>(
        &self,
        index: &'a Index,
        output: &Output,
        columns: &[&str],
        answer: impl Fn(&DomainQuery<'a>, usize) -> Result<Vec<R>> + Sync,
    ) -> Result<()> {
        if self.count {
            let mut counts = Vec::new();
            self.each(
                index,
                |query| answer(query, usize::MAX),
                |_, records| {
                    counts.push(records.len());
                    Ok(())
                },
            )?;
            return output.counts(&counts);
        }
        let columns = output.with_column(columns, self.queries.as_ref().map(|_| "query"));
        let unlimited = Output { limit: Some(usize::MAX), ..output.clone() };
        let (mut listing, limit, wanted, mut cut) =
            (unlimited.listing(&columns)?, output.limit(), output.wanted(), false);
        self.each(
            index,
            |query| answer(query, wanted),
            |text, records| {
                cut |= records.len() > limit;
                let query = self.queries.as_ref().map(|_| text);
                records
                    .iter()
                    .take(limit)
                    .try_for_each(|record| listing.push(&Answer { record, query }).map(drop))
            },
        )?;
        listing.finish()?;
        if cut {
            output.note_cut();
        }
        Ok(())
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::God { queries, options, output } => {
                god(&Index::open(&queries.index)?, &queries, options, &output)
            }
            Self::Domain { queries, method, threshold, output } => {
                let index = Index::open(&queries.index)?;
                queries.list(&index, &output, &["term", "similarity"], |query, _| {
                    query.domain(method, threshold)
                })
            }
            Self::Similarity { index, file, exact, output } => {
                similarity(&Index::open(index)?, &file, exact, &output)
            }
            Self::Svo { index, options, count, output } => {
                let index = Index::open(index)?;
                if count {
                    return output.counts(&[svo(&index, &options, usize::MAX, &Notes)?.len()]);
                }
                let mut columns = vec!["subject", "verb", "object", "count", "logdice"];
                columns.extend((options.evidence > 0).then_some("evidence"));
                output.list(&columns, svo(&index, &options, output.wanted(), &Notes)?)
            }
        }
    }
}

fn god(index: &Index, queries: &Queries, mut options: GodOptions, output: &Output) -> Result<()> {
    let picture = match output.format() {
        Format::Html if !queries.count => Picture::Html,
        Format::Dot if !queries.count => Picture::Dot,
        Format::Turtle if !queries.count => Picture::Turtle,
        Format::Graphml if !queries.count => Picture::Graphml,
        _ => {
            let mut columns = vec![
                "subject",
                "verb",
                "object",
                "score",
                "count",
                "subject_count",
                "object_count",
                "sv_count",
                "vo_count",
            ];
            columns.extend((options.evidence > 0).then_some("evidence"));
            return queries.list(index, output, &columns, |query, limit| query.relations(&options, limit));
        }
    };
    if picture == Picture::Html && options.evidence == 0 {
        options.evidence = PAGE_EVIDENCE;
    }
    let is_drawn = matches!(picture, Picture::Html | Picture::Dot);
    let limit = output.limit.unwrap_or(if is_drawn { DRAWN } else { usize::MAX });
    let (mut titles, mut all, mut cut): (_, Vec<Relation<'_>>, _) = (Vec::new(), Vec::new(), false);
    queries.each(
        index,
        |query| query.relations(&options, limit.saturating_add(1)),
        |text, relations| {
            cut |= relations.len() > limit;
            titles.extend((!text.trim().is_empty()).then(|| text.to_owned()));
            all.extend(relations.into_iter().take(limit));
            Ok(())
        },
    )?;
    if cut && output.limit.is_none() {
        Notes.note(&format!("the best {DRAWN} relations are drawn. --limit N draws more"));
    }
    output.write(|out| write_relations(out, picture, &titles.join(", "), &all))
}

fn similarity(index: &Index, file: &Path, exact: bool, output: &Output) -> Result<()> {
    let (similarities, lines) = (Similarities::new(index, exact)?, read_lines(file)?);
    let mut pairs = Vec::new();
    for (number, line) in (1..).zip(&lines).filter(|(_, line)| !line.trim().is_empty()) {
        let separator = ['\t', ','].into_iter().find(|&separator| line.contains(separator)).unwrap_or(' ');
        let mut columns =
            line.split(separator).map(str::trim).filter(|column| separator != ' ' || !column.is_empty());
        let cause = "expected two terms, and found one column. Put a tab between them";
        pairs.push(
            columns.next().zip(columns.next()).ok_or_else(|| Error::input(file.display(), number, cause))?,
        );
    }
    let mut unknown = 0;
    let records = pairs.iter().map(|(left, right)| {
        similarities.between(left, right).inspect(|pair| unknown += usize::from(pair.similarity.is_none()))
    });
    output.list(&["left", "right", "similarity"], records)?;
    if unknown > 0 {
        Notes.note(&format!(
            "{unknown} of {} pairs have a word that is unknown, or too rare for the domain model",
            pairs.len()
        ));
    }
    Ok(())
}
