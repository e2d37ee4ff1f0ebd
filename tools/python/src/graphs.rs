//! `find`, `search`, `eventuality`, `related` and `export`: the calls that give graphs.

use std::path::PathBuf;

use aserdex::graph::GraphId;
use aserdex::query::Answer;
use aserdex::query::aser::{self, EventualityOptions, RelatedOptions};
use aserdex::query::find::{FindOptions, Found, WordQuery, count_all, resolve_all};
use aserdex::query::search::Search as Planned;
use aserdex::render::export::{ExportFormat, record};
use aserdex::render::pictures::{Arcs, arcs_svg};
use aserdex::{Index, Kind, Result};
use itertools::Itertools;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyList;
use serde_json::Value;

use crate::arguments::Queries;
use crate::call::{Call, Pace, Warn};
use crate::errors::usage_error;
use crate::files::{self, ROW_FORMATS, format_of};

/// The queries of a batch that run between two looks for Ctrl-C.
const BATCH: usize = 1 << 15;
/// A search of no more graphs than this ends sooner than anyone can press Ctrl-C.
const BRIEF_SEARCH: u64 = 1 << 12;

#[derive(Clone, clap::Args)]
pub struct Find {
    #[arg(long, conflicts_with = "draw")]
    count: bool,
    #[arg(long)]
    draw: bool,
    #[arg(long)]
    limit: Option<usize>,
    #[command(flatten)]
    options: FindOptions,
}

impl Find {
    pub fn run<'py>(self, py: Python<'py>, index: &Index, queries: Queries) -> PyResult<Bound<'py, PyAny>> {
        let call = Call::new(py, Warn::IfEmpty.unless(self.count))?;
        let text = match queries {
            Queries::One(text) => text,
            Queries::Batch(texts) => return self.batch(py, &call, index, &texts),
        };
        let resolve = || WordQuery::new(index, &text, self.options, &call);
        if self.count {
            return call.run(py, Pace::Serial, || resolve()?.count())?.into_bound_py_any(py);
        }
        let (graphs, query) =
            call.run(py, Pace::Serial, || resolve().and_then(|query| Ok((query.graphs()?, query))))?;
        if self.draw {
            let drawn = graphs.into_iter().map(|id| {
                let marks = query.positions(id)?.into_iter().map(|at| (at, String::new()));
                drawing(index, query.kind(), id, marks)
            });
            return drawings(call.list(py, Pace::Serial, self.limit, drawn)?);
        }
        call.list(
            py,
            Pace::Serial,
            self.limit,
            graphs.into_iter().map(|id| Found::new(index, query.kind(), id)),
        )
    }

    fn batch<'py>(
        self,
        py: Python<'py>,
        call: &Call,
        index: &Index,
        texts: &[PyBackedStr],
    ) -> PyResult<Bound<'py, PyAny>> {
        if self.draw {
            return Err(usage_error(py, "draw=True takes one query, and not queries="));
        }
        let all = PyList::empty(py);
        for texts in texts.chunks(BATCH) {
            let resolve = || resolve_all(index, texts, self.options, call);
            let answers = if self.count {
                call.run(py, Pace::Brief, || count_all(&resolve()?))?.into_bound_py_any(py)?
            } else {
                let queries = call.run(py, Pace::Brief, resolve)?;
                let listings = queries.iter().zip(texts).map(|(resolved, query)| {
                    let records = resolved.found()?.take(self.limit.unwrap_or(usize::MAX));
                    Ok(records.map_ok(move |record| Answer { record, query: Some(query) }))
                });
                let answers = listings.flatten_ok().map(Result::flatten);
                call.list(py, Pace::Serial, None, answers)?
            };
            all.call_method1("extend", (answers,))?;
            py.check_signals()?;
        }
        Ok(all.into_any())
    }
}

/// A graph's record as `export` gives it, and its picture.
fn drawing(
    index: &Index,
    kind: Kind,
    id: GraphId,
    marks: impl Iterator<Item = (usize, String)>,
) -> Result<(Value, String)> {
    let arcs = Arcs { graph: index.decode(kind, id)?, marks: marks.collect() };
    Ok((serde_json::json!(record(index, id, &arcs.graph)?), arcs_svg(&arcs)))
}

fn drawings(drawn: Bound<'_, PyAny>) -> PyResult<Bound<'_, PyAny>> {
    drawn.py().import("aserdex._pictures")?.call_method1("graphs", (drawn,))
}

#[derive(Clone, clap::Args)]
pub struct Search {
    #[arg(long, ignore_case = true)]
    kind: Option<Kind>,
    #[arg(long, group = "answer")]
    count: bool,
    #[arg(long, group = "answer", value_delimiter = ',')]
    group_by: Vec<String>,
    #[arg(long, group = "answer", value_delimiter = ',')]
    columns: Vec<String>,
    #[arg(long, group = "answer")]
    draw: bool,
    #[arg(long)]
    explain: bool,
    #[arg(long)]
    limit: Option<usize>,
}

impl Search {
    pub fn run<'py>(self, py: Python<'py>, index: &Index, request: &str) -> PyResult<Bound<'py, PyAny>> {
        let call = Call::new(py, Warn::IfEmpty.unless(self.count || self.explain))?;
        let (keys, search) = call.run(py, Pace::Brief, || {
            let search = Planned::new(index, request.parse()?, self.kind, &call)?;
            let keys = match [&self.group_by, &self.columns].into_iter().find(|keys| !keys.is_empty()) {
                Some(keys) => search.keys(keys)?,
                None => search.keys(search.request().names())?,
            };
            Ok((keys, search))
        })?;
        let pace = if call.steps() <= BRIEF_SEARCH { Pace::Brief } else { Pace::Long };
        if self.explain {
            search.explain().into_bound_py_any(py)
        } else if self.count {
            call.run(py, pace, || search.count())?.into_bound_py_any(py)
        } else if !self.group_by.is_empty() {
            let groups = call.run(py, pace, || search.groups(&keys))?;
            call.list(py, Pace::Serial, self.limit, groups.into_iter().map(Ok))
        } else if self.draw {
            let drawn = search.matches().map(|found| {
                let found = found?;
                let names = found.positions.iter().zip(search.request().names());
                drawing(index, search.kind(), found.graph, names.map(|(&at, name)| (at.into(), name.into())))
            });
            drawings(call.list(py, pace, self.limit, drawn)?)
        } else {
            call.list(py, pace, self.limit, search.matches().map(|found| search.record(&found?, &keys)))
        }
    }
}

#[derive(Clone, clap::Args)]
pub struct Eventuality {
    #[arg(long)]
    limit: Option<usize>,
    #[command(flatten)]
    options: EventualityOptions,
}

impl Eventuality {
    pub fn run<'py>(self, py: Python<'py>, index: &Index, text: &str) -> PyResult<Bound<'py, PyAny>> {
        let (call, limit) = (Call::new(py, Warn::IfEmpty)?, self.limit.unwrap_or(usize::MAX));
        let found =
            call.run(py, Pace::Brief, || aser::eventuality(index, text, self.options, limit, &call))?;
        call.list(py, Pace::Serial, None, found)
    }
}

#[derive(Clone, clap::Args)]
pub struct Related {
    #[arg(long)]
    limit: Option<usize>,
    #[command(flatten)]
    options: RelatedOptions,
}

impl Related {
    pub fn run<'py>(self, py: Python<'py>, index: &Index, text: &str) -> PyResult<Bound<'py, PyAny>> {
        let call = Call::new(py, Warn::IfEmpty)?;
        let neighbours = call.run(py, Pace::Brief, || aser::related(index, text, &self.options, &call))?;
        call.list(py, Pace::Serial, self.limit, neighbours)
    }
}

#[derive(Clone, clap::Args)]
pub struct Export {
    #[arg(long, ignore_case = true)]
    kind: Option<Kind>,
    #[arg(long)]
    limit: Option<usize>,
}

impl Export {
    pub fn run<'py>(
        self,
        py: Python<'py>,
        index: &Index,
        output: Option<PathBuf>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let kind = self.kind.unwrap_or(index.default_kind());
        let Some(path) = output else {
            let records = (0..index.count(kind) as u32).map(|id| {
                Ok(serde_json::json!(record(index, GraphId(id), &index.decode(kind, GraphId(id))?)?))
            });
            return Call::new(py, Warn::Always)?.list(py, Pace::Serial, self.limit, records).map(Some);
        };
        let mut formats = ROW_FORMATS.map(|(name, format)| (name, ExportFormat::Rows(format))).to_vec();
        formats.push(("conllu", ExportFormat::Conllu));
        let (call, limit) = (Call::job(py, None)?, self.limit.unwrap_or(usize::MAX));
        call.run(py, Pace::Long, || {
            let format = format_of(&path, &formats)?;
            files::write(&path, |out| aserdex::render::export::export(index, kind, format, limit, out, &call))
        })?;
        Ok(None)
    }
}
