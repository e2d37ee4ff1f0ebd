//! The class `Index`: a method for each command that takes an index.

use std::ffi::OsStr;
use std::path::PathBuf;

use aserdex::Progress;
use aserdex::query::info::{DEFAULT_TOP, info};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple, PyType};
use pythonize::pythonize;

use crate::arguments::Queries;
use crate::call::{Call, Pace, Warn};
use crate::errors::exception;
use crate::god::{Domain, God, Svo, similarity};
use crate::graphs::{Eventuality, Export, Find, Related, Search};
use crate::mine::{Learn, Mine, Model};
use crate::options::options as parse;
use crate::vectors::Vectors;

type Answered<'py> = PyResult<Bound<'py, PyAny>>;

/// An open index. It never changes, even if a build replaces it on disk.
///
/// Its methods are the commands. Their keywords are the commands' options (`min_score=0.3` for
/// `--min-score 0.3`), and their results are lists of dictionaries with the commands' JSON fields.
/// Threads may share it, it survives a fork, and it pickles as its path.
#[pyclass(module = "aserdex", frozen, subclass)]
pub struct Index(pub aserdex::Index);

#[pymethods]
impl Index {
    #[new]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| aserdex::Index::open(path)).map(Self).map_err(|error| exception(py, error))
    }

    /// Its directory, as an absolute path.
    #[getter]
    fn path(&self) -> PathBuf {
        self.0.path().to_owned()
    }

    /// The vectors of its domain model.
    #[getter]
    fn vectors(this: &Bound<'_, Self>) -> PyResult<Vectors> {
        Vectors::new(this)
    }

    /// What it holds and what it was built from, with the `top` commonest words, labels, patterns and senses.
    #[pyo3(signature = (*, top = DEFAULT_TOP))]
    fn info<'py>(&self, py: Python<'py>, top: usize) -> Answered<'py> {
        let info = Call::new(py, Warn::Always)?.run(py, Pace::Brief, || info(&self.0, top))?;
        Ok(pythonize(py, &info)?)
    }

    /// Check every byte and cross-reference, and return how many `files` and `bytes` there are.
    ///
    /// The first fault is raised, as a DamagedError where the content is wrong. Any others are logged.
    fn verify<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        verified(py, |progress| self.0.verify(progress))
    }

    /// List the graphs that hold all the words, in any case and inflection.
    ///
    /// Options: `kind`, `exact`, `limit`; `count=True` for their number; `draw=True` for Graphs.
    /// `queries=` runs a batch: the counts in a list, or the records of all, each with its `query`.
    ///
    ///     index.find("bee", "nectar", limit=5)
    ///     index.find(queries=["bee honey", "cook onion"], count=True)
    #[pyo3(signature = (*words, queries = None, **options))]
    fn find<'py>(
        &self,
        words: &Bound<'py, PyTuple>,
        queries: Option<&Bound<'py, PyAny>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Answered<'py> {
        parse::<Find>(words.py(), options)?.run(words.py(), &self.0, Queries::new(words, queries)?)
    }

    /// List the matches of a dependency pattern, written in Grew's request language.
    ///
    /// Options: `kind`, `limit`, and one of `columns`, `group_by`, `count=True`, `draw=True` for Graphs,
    /// and `explain=True` for the plan.
    ///
    ///     index.search('pattern { V[lemma="eat"]; V -[obj]-> O }', group_by="O.lemma")
    #[pyo3(signature = (request, **options))]
    fn search<'py>(
        &self,
        py: Python<'py>,
        request: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Answered<'py> {
        parse::<Search>(py, options)?.run(py, &self.0, request)
    }

    /// List the eventualities with this id, or with these words in order.
    ///
    /// Options: `limit`; `partial=True` ranks all by their overlap with the words, from `threshold` up.
    ///
    ///     index.eventuality("I am hungry")
    #[pyo3(signature = (text, **options))]
    fn eventuality<'py>(
        &self,
        py: Python<'py>,
        text: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Answered<'py> {
        parse::<Eventuality>(py, options)?.run(py, &self.0, text)
    }

    /// List the discourse neighbours of an eventuality, named by its id or its words, strongest first.
    ///
    /// Options: `sense` (one or a list), `incoming`, `limit`.
    ///
    ///     index.related("I am hungry", sense="Result")
    #[pyo3(signature = (text, **options))]
    fn related<'py>(
        &self,
        py: Python<'py>,
        text: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Answered<'py> {
        parse::<Related>(py, options)?.run(py, &self.0, text)
    }

    /// List the stored graphs, or write them to `output`: a .conllu, .jsonl, .tsv or .csv file.
    ///
    /// Options: `kind`, `limit`.
    #[pyo3(signature = (output = None, **options))]
    fn export<'py>(
        &self,
        py: Python<'py>,
        output: Option<PathBuf>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        parse::<Export>(py, options)?.run(py, &self.0, output)
    }

    /// Count who does what to whom. What is not named is free.
    ///
    /// Options: `table`, `sort`, `min_count`, `evidence`, `exact`, `limit`, `count=True`.
    ///
    ///     index.svo(subject="bee", evidence=1)
    #[pyo3(signature = (subject = None, verb = None, object = None, **options))]
    fn svo<'py>(
        &self,
        py: Python<'py>,
        subject: Option<String>,
        verb: Option<String>,
        object: Option<String>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Answered<'py> {
        parse::<Svo>(py, options)?.run(py, &self.0, [subject, verb, object])
    }

    /// List the terms in the domain of some words, closest first.
    ///
    /// Options: `threshold`, `method`, `exact`, `limit`, `count=True`; `queries=` as for `find`.
    ///
    ///     index.domain("volcano", limit=10)
    #[pyo3(signature = (*words, queries = None, **options))]
    fn domain<'py>(
        &self,
        words: &Bound<'py, PyTuple>,
        queries: Option<&Bound<'py, PyAny>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Answered<'py> {
        parse::<Domain>(words.py(), options)?.run(words.py(), &self.0, Queries::new(words, queries)?)
    }

    /// The cosine of two terms, or None if one has no vector. Given an iterable of pairs, their records.
    ///
    ///     index.similarity("lava", "volcano")
    ///     index.similarity([("lava", "volcano"), ("lava", "bread")])
    #[pyo3(signature = (left, right = None, /, *, exact = false))]
    fn similarity<'py>(&self, left: &Bound<'py, PyAny>, right: Option<&str>, exact: bool) -> Answered<'py> {
        similarity(&self.0, left, right, exact)
    }

    /// List the relations within the domain of some words, best first, as Relations that draw themselves.
    ///
    /// Options: `threshold`, `min_score`, `method`, `evidence`, `exact`, `limit`, `count=True`;
    /// `queries=` as for `find`.
    ///
    ///     index.god("volcano", limit=40, evidence=3).save("volcano.html")
    #[pyo3(signature = (*words, queries = None, **options))]
    fn god<'py>(
        &self,
        words: &Bound<'py, PyTuple>,
        queries: Option<&Bound<'py, PyAny>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Answered<'py> {
        parse::<God>(words.py(), options)?.run(words.py(), &self.0, Queries::new(words, queries)?)
    }

    /// Learn a Model from seed tuples, and save it in the directory `output` if that is given.
    ///
    /// `seeds` is a file, (relation, head, tail) tuples, records with those fields, or a DataFrame.
    /// The options are those of `aserdex learn`, such as `method`, `labels`, `ranker` and `force`.
    ///
    ///     model = index.learn("seeds.tsv", "model")
    #[pyo3(signature = (seeds, output = None, **options))]
    fn learn(
        &self,
        seeds: &Bound<'_, PyAny>,
        output: Option<PathBuf>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Model> {
        parse::<Learn>(seeds.py(), options)?.run(&self.0, seeds, output)
    }

    /// List commonsense tuples, best first, by `seeds` as `learn` takes them, or by a Model or its path.
    ///
    /// With `output`, a .tsv, .csv or .jsonl file, they are written there and not held in memory.
    /// The options are those of `aserdex mine`, such as `head`, `relation`, `tail`, `min_score`, `top`
    /// and `evidence`.
    ///
    ///     pandas.DataFrame(index.mine(seeds="seeds.tsv", top="1%"))
    #[pyo3(signature = (seeds = None, *, model = None, output = None, **options))]
    fn mine<'py>(
        &self,
        py: Python<'py>,
        seeds: Option<&Bound<'py, PyAny>>,
        model: Option<&Bound<'py, PyAny>>,
        output: Option<PathBuf>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        Mine::parse(py, options, model.is_some())?.run(py, &self.0, (seeds, model), output)
    }

    fn __fspath__(&self) -> &OsStr {
        self.0.path().as_os_str()
    }

    fn __reduce__<'py, 'a>(this: &'a Bound<'py, Self>) -> (Bound<'py, PyType>, (&'a OsStr,)) {
        (this.get_type(), (this.get().__fspath__(),))
    }

    fn __repr__(&self) -> String {
        format!("aserdex.Index({:?})", self.0.path())
    }
}

/// Runs a check. Its first fault is raised, and any others are logged.
pub fn verified<'py>(
    py: Python<'py>,
    verify: impl Fn(&dyn Progress) -> aserdex::Result<aserdex::index::Verdict> + Sync,
) -> PyResult<Bound<'py, PyDict>> {
    let call = Call::job(py, None)?;
    let (files, bytes) = call.run(py, Pace::Long, || {
        let verdict = verify(&call)?;
        verdict.damage.iter().skip(1).for_each(|fault| call.note(&fault.to_string()));
        verdict.damage.into_iter().next().map_or(Ok((verdict.files as u64, verdict.bytes)), Err)
    })?;
    [("files", files), ("bytes", bytes)].into_py_dict(py)
}
