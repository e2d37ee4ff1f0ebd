//! `search`.

mod concordance;

use std::io::Write;
use std::path::{Path, PathBuf};

use aserdex::query::search::{Key, MAX_REQUEST_BYTES, Match, Search};
use aserdex::render::export::write_conllu;
use aserdex::render::pictures::{Arcs, write_arcs_page};
use aserdex::{Index, Kind, Result};
use itertools::Itertools;

use super::lines::read_text;
use super::output::{Format, Output, also};
use super::terminal::Notes;

const EXAMPLES: &str = r#"A request is in Grew's language; docs/requests.md has all of it.
  X[lemma="eat"|"drink", upos=VERB, Tense<>Past, form=re".*ing"]    tests on a word
  X -> Y    X -[nsubj|obj]-> Y    X -[^punct]-> Y    X -[1=obl]-> Y   edges
  X ->> Y   X < Y   X << Y                                           a path; next; later
  pattern { ... } with { ... } without { ... }

Examples:
  aserdex search corpus.idx 'pattern { V[lemma="eat"]; V -[obj]-> O }' --group-by O.lemma
  aserdex search corpus.idx 'pattern { A -[Result]-> B }' --kind pair"#;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find the graphs that match a dependency pattern
    #[command(mut_args = also(&[Format::Conllu, Format::Html]), after_help = EXAMPLES)]
    Search(Arguments),
}

#[derive(clap::Args)]
pub struct Arguments {
    index: PathBuf,
    /// The request, in single quotes; - reads it from standard input
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    request: Option<String>,
    /// Read the request from a file
    #[arg(short, long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// The graphs to look in [default: the first kind that the index holds]
    #[arg(long, ignore_case = true)]
    kind: Option<Kind>,
    /// Print one integer: how many matches there are
    #[arg(long, conflicts_with_all = ["group_by", "columns"])]
    count: bool,
    /// Count the matches by these keys, such as S.lemma,O.lemma
    #[arg(long, value_name = "KEYS", value_delimiter = ',', conflicts_with = "columns")]
    group_by: Vec<String>,
    /// List these keys, such as V.lemma,O.Number [default: the form of each node]
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    columns: Vec<String>,
    /// Print the plan instead of running it
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    output: Output,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let Self::Search(Arguments { index, request, file, kind, count, group_by, columns, explain, output }) =
            self;
        let request = match request {
            Some(text) if text != "-" => text.parse()?,
            _ => read_text(file.as_deref().unwrap_or(Path::new("-")), MAX_REQUEST_BYTES, "a request")?
                .parse()?,
        };
        let index = Index::open(index)?;
        let search = Search::new(&index, request, kind, &Notes)?;
        if explain {
            return output.write(|out| Ok(writeln!(out, "{}", search.explain())?));
        }
        if count {
            return output.counts(&[search.count()?]);
        }
        if !group_by.is_empty() {
            let keys = search.keys(group_by)?;
            let columns: Vec<_> = keys.iter().map(Key::name).chain(["count"]).collect();
            return output.list(&columns, search.groups(&keys)?.into_iter().map(Ok));
        }
        let keys = if columns.is_empty() {
            search.keys(search.request().names())?
        } else {
            search.keys(&columns)?
        };
        match output.format() {
            Format::Table if columns.is_empty() => concordance::write(&index, &search, &output),
            Format::Conllu => output.write(|out| write_graphs(out, &index, &search, output.limit())),
            Format::Html => {
                let drawings =
                    search.matches().take(output.limit()).map(|found| arcs(&index, &search, &found?));
                output.write(|out| write_arcs_page(out, &search.request().to_string(), drawings))
            }
            Format::Jsonl => output
                .list(&search.columns(&keys), search.matches().map(|found| search.record(&found?, &keys))),
            _ => output
                .list(&search.columns(&keys), search.matches().map(|found| search.captures(&found?, &keys))),
        }
    }
}

/// Writes each graph that matches once, under a comment for each of its matches.
fn write_graphs(out: &mut impl Write, index: &Index, search: &Search<'_>, limit: usize) -> Result<()> {
    let graphs = search.matches().chunk_by(|found| found.as_ref().ok().map(|found| found.graph));
    for (graph, matches) in graphs.into_iter().take(limit) {
        for found in matches {
            let ids =
                search.request().names().zip(found?.positions).map(|(name, at)| format!("{name}:{}", at + 1));
            writeln!(out, "# match = {}", ids.format(" "))?;
        }
        if let Some(graph) = graph {
            write_conllu(&mut *out, &index.decode(search.kind(), graph)?)?;
        }
    }
    Ok(())
}

fn arcs<'a>(index: &'a Index, search: &Search<'_>, found: &Match) -> Result<Arcs<'a>> {
    let marks =
        found.positions.iter().zip(search.request().names()).map(|(&at, name)| (at.into(), name.to_owned()));
    Ok(Arcs { graph: index.decode(search.kind(), found.graph)?, marks: marks.collect() })
}
