//! `god`, `domain`, `similarity` and `svo`, and the pictures of relations.

use std::path::PathBuf;

use aserdex::god::{Counts, DomainQuery, GodOptions, Method, Relation, Similarities, SvoOptions, svo};
use aserdex::index::Evidence;
use aserdex::query::Answer;
use aserdex::render::pictures::{Picture, relations_svg, write_relations};
use aserdex::{Index, Progress, Result};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};
use rayon::prelude::*;
use serde::Serialize;

use crate::arguments::Queries;
use crate::call::{Call, Pace, Warn};
use crate::errors::exception;
use crate::files::{self, format_of};

/// What `god` and `domain` share.
#[derive(Clone, clap::Args)]
struct Listing {
    #[arg(long)]
    exact: bool,
    #[arg(long)]
    count: bool,
    #[arg(long)]
    limit: Option<usize>,
}

impl Listing {
    /// Lists or counts each query's records, of which `answer` need give no more than it is told.
    fn run<'py, 'a, R: Serialize + Send>(
        &self,
        py: Python<'py>,
        index: &'a Index,
        queries: &Queries,
        answer: impl Fn(&DomainQuery<'a>, usize) -> Result<Vec<R>> + Sync,
    ) -> PyResult<Bound<'py, PyAny>> {
        // An unknown word is left out of the query, so even a full listing needs its notes.
        let call = Call::new(py, Warn::Always.unless(self.count))?;
        let limit = self.limit.filter(|_| !self.count).unwrap_or(usize::MAX);
        let records = |text: &str| {
            call.advance(1)?;
            let mut records = answer(&DomainQuery::new(index, text, self.exact, &call)?, limit)?;
            records.truncate(limit);
            Ok(records)
        };
        let count = |text: &str| records(text).map(|records| records.len());
        match queries {
            Queries::One(text) if self.count => {
                call.run(py, Pace::Brief, || count(text))?.into_bound_py_any(py)
            }
            Queries::One(text) => call.list_all(py, call.run(py, Pace::Brief, || records(text))?),
            Queries::Batch(texts) if self.count => {
                let counts = || texts.par_iter().map(|text| count(text)).collect::<Result<Vec<_>>>();
                call.run(py, Pace::Long, counts)?.into_bound_py_any(py)
            }
            Queries::Batch(texts) => {
                let all = || texts.par_iter().map(|text| records(text)).collect::<Result<Vec<_>>>();
                let answers =
                    call.run(py, Pace::Long, all)?.into_iter().zip(texts).flat_map(|(records, query)| {
                        records.into_iter().map(move |record| Ok(Answer { record, query: Some(query) }))
                    });
                call.list(py, Pace::Serial, None, answers)
            }
        }
    }
}

#[derive(Clone, clap::Args)]
pub struct God {
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    options: GodOptions,
}

impl God {
    pub fn run<'py>(self, py: Python<'py>, index: &Index, queries: Queries) -> PyResult<Bound<'py, PyAny>> {
        static RELATIONS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let answer =
            self.listing.run(py, index, &queries, |query, limit| query.relations(&self.options, limit))?;
        if self.listing.count {
            return Ok(answer);
        }
        let title = match queries {
            Queries::One(text) => text,
            Queries::Batch(texts) => texts.join(", "),
        };
        RELATIONS.import(py, "aserdex._pictures", "Relations")?.call1((answer, title))
    }
}

#[derive(Clone, clap::Args)]
pub struct Domain {
    #[command(flatten)]
    listing: Listing,
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    #[arg(long)]
    threshold: Option<f32>,
}

impl Domain {
    pub fn run<'py>(self, py: Python<'py>, index: &Index, queries: Queries) -> PyResult<Bound<'py, PyAny>> {
        self.listing.run(py, index, &queries, |query, _| query.domain(self.method, self.threshold))
    }
}

/// The cosine of two terms or, without `right`, the records of an iterable of pairs.
pub fn similarity<'py>(
    index: &Index,
    left: &Bound<'py, PyAny>,
    right: Option<&str>,
    exact: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let py = left.py();
    let similarities = Similarities::new(index, exact).map_err(|error| exception(py, error))?;
    if let Some(right) = right {
        let pair = similarities.between(left.extract()?, right);
        return pair.map_err(|error| exception(py, error))?.similarity.into_bound_py_any(py);
    }
    if left.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("pass two terms, or an iterable of pairs"));
    }
    let pairs: Vec<[PyBackedStr; 2]> =
        left.try_iter()?.map(|pair| pair?.extract()).collect::<PyResult<_>>()?;
    let records = pairs.iter().map(|[left, right]| similarities.between(left, right));
    Call::new(py, Warn::Never)?.list(py, Pace::Serial, None, records)
}

#[derive(Clone, clap::Args)]
pub struct Svo {
    #[arg(long, conflicts_with_all = ["evidence", "limit"])]
    count: bool,
    #[arg(long)]
    limit: Option<usize>,
    #[command(flatten)]
    options: SvoOptions,
}

impl Svo {
    pub fn run<'py>(
        self,
        py: Python<'py>,
        index: &Index,
        [subject, verb, object]: [Option<String>; 3],
    ) -> PyResult<Bound<'py, PyAny>> {
        let call = Call::new(py, Warn::IfEmpty.unless(self.count))?;
        let options = SvoOptions { subject, verb, object, ..self.options };
        let rows =
            call.run(py, Pace::Serial, || svo(index, &options, self.limit.unwrap_or(usize::MAX), &call))?;
        if self.count { rows.len().into_bound_py_any(py) } else { call.list(py, Pace::Serial, None, rows) }
    }
}

/// A record of `god` on its way back, so that a picture shows the list as the user has left it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Drawn {
    subject: String,
    verb: String,
    object: String,
    score: f64,
    count: f64,
    subject_count: f64,
    object_count: f64,
    sv_count: f64,
    vo_count: f64,
    subject_similarity: f32,
    object_similarity: f32,
    clarity: f32,
    relevance: f64,
    #[pyo3(default)]
    evidence: Vec<Quoted>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Quoted {
    id: String,
    text: String,
}

impl Drawn {
    fn relation(&self) -> Relation<'_> {
        let &Self { count, subject_count, object_count, sv_count, vo_count, .. } = self;
        let quote = |Quoted { id, text }: &Quoted| Evidence { id: id.clone(), text: text.clone() };
        Relation {
            subject: &self.subject,
            verb: &self.verb,
            object: &self.object,
            score: self.score,
            counts: Counts { count, subject_count, object_count, sv_count, vo_count },
            subject_similarity: self.subject_similarity,
            object_similarity: self.object_similarity,
            clarity: self.clarity,
            relevance: self.relevance,
            evidence: self.evidence.iter().map(quote).collect(),
        }
    }
}

/// Relations as an SVG element.
#[pyfunction]
pub fn draw_relations(py: Python<'_>, relations: Vec<Drawn>) -> PyResult<String> {
    let relations: Vec<_> = relations.iter().map(Drawn::relation).collect();
    Call::new(py, Warn::Always)?.run(py, Pace::Serial, || relations_svg(&relations))
}

/// Writes relations in the format that the file's extension names.
#[pyfunction]
pub fn save_relations(py: Python<'_>, relations: Vec<Drawn>, title: &str, path: PathBuf) -> PyResult<()> {
    const PICTURES: [(&str, Picture); 4] = [
        ("html", Picture::Html),
        ("dot", Picture::Dot),
        ("ttl", Picture::Turtle),
        ("graphml", Picture::Graphml),
    ];
    let relations: Vec<_> = relations.iter().map(Drawn::relation).collect();
    Call::new(py, Warn::Always)?.run(py, Pace::Serial, || {
        let picture = format_of(&path, &PICTURES)?;
        files::write(&path, |out| write_relations(out, picture, title, &relations))
    })
}
