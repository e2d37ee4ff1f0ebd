//! `find`.

use std::path::PathBuf;

use aserdex::query::Answer;
use aserdex::query::find::{FindOptions, WordQuery, count_all, resolve_all};
use aserdex::render::pictures::{Arcs, write_arcs_page};
use aserdex::{Index, Kind, Result};
use itertools::Itertools;

use super::lines::read_lines;
use super::output::{Format, Output, also};
use super::terminal::Notes;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the graphs that hold all of some words
    #[command(mut_args = also(&[Format::Html]))]
    #[command(
        after_help = "Examples:\n  aserdex find corpus.idx bee nectar\n  aserdex find corpus.idx --queries words.txt --kind eventuality --count"
    )]
    Find(Find),
}

#[derive(clap::Args)]
pub struct Find {
    index: PathBuf,
    /// Words in any case and inflection
    #[arg(required_unless_present = "queries", conflicts_with = "queries", value_name = "WORD")]
    words: Vec<String>,
    /// Run one query for each line of a file; - is standard input
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// Print one integer a query: how many graphs match
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    options: FindOptions,
    #[command(flatten)]
    output: Output,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let Self::Find(Find { index, words, queries: file, count, options, output }) = self;
        let index = Index::open(index)?;
        let texts = file.as_deref().map(read_lines).transpose()?;
        let queries = match &texts {
            Some(texts) => resolve_all(&index, texts, options, &Notes)?,
            None => vec![WordQuery::new(&index, &words.join(" "), options, &Notes)?],
        };
        if count {
            // One query is answered without starting the threads.
            let counts = if let [query] = &queries[..] { vec![query.count()?] } else { count_all(&queries)? };
            return output.counts(&counts);
        }
        if output.format() == Format::Html {
            let graphs = queries
                .iter()
                .map(|query| Ok(query.graphs()?.into_iter().map(move |id| (query, id))))
                .flatten_ok();
            let graphs = graphs.map(|found: Result<_>| {
                let (query, id) = found?;
                let marks = query.positions(id)?.into_iter().map(|at| (at, String::new())).collect();
                Ok(Arcs { graph: index.decode(query.kind(), id)?, marks })
            });
            let title = texts.as_ref().unwrap_or(&words).iter().take(10).join(" ");
            return output.write(|out| write_arcs_page(out, &title, graphs.take(output.limit())));
        }
        let columns = match output.format() {
            Format::Table if queries.first().is_some_and(|query| query.kind() == Kind::Sentence) => {
                &["id", "text"][..]
            }
            Format::Table => &["frequency", "text"],
            _ => &["id", "kind", "words", "frequency"],
        };
        let mut listing = output.listing(&output.with_column(columns, texts.as_ref().map(|_| "query")))?;
        'queries: for (at, query) in queries.iter().enumerate() {
            for found in query.found()? {
                if !listing
                    .push(&Answer { record: found?, query: texts.as_ref().map(|texts| &*texts[at]) })?
                {
                    break 'queries;
                }
            }
        }
        listing.finish()
    }
}
