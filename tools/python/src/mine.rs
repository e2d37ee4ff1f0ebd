//! `learn` and `mine`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use aserdex::mine::{self, LearnOptions, Learnt, MineOptions, Save};
use aserdex::render::Rows;
use aserdex::{Index, Progress};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyType};
use pythonize::pythonize;

use crate::call::{Call, Pace, Warn};
use crate::errors::usage_error;
use crate::files::{self, ROW_FORMATS, format_of};
use crate::index::verified;
use crate::options::{first_of, options};
use crate::tuples::TupleFile;

/// Learnt patterns with their ranker, for `Index.mine` on any index. Iterating gives the patterns.
///
/// `Model(path)` opens one that `learn` saved. A saved model pickles as its path.
#[pyclass(module = "aserdex", frozen)]
pub struct Model {
    learnt: Learnt,
    /// Its directory, or None if it was not saved.
    #[pyo3(get)]
    path: Option<PathBuf>,
}

#[pymethods]
impl Model {
    #[new]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let model = Call::new(py, Warn::Always)?.run(py, Pace::Brief, || mine::Model::open(&path))?;
        Ok(Self { learnt: Learnt { model, unmatched: Vec::new() }, path: Some(std::path::absolute(path)?) })
    }

    /// Its patterns, by relation and then best first.
    #[getter]
    fn patterns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, self.learnt.model.patterns())?)
    }

    /// The relations of its seeds.
    #[getter]
    fn relations(&self) -> Vec<String> {
        self.learnt.model.relations().to_vec()
    }

    /// The seeds that gave no pattern, each with the reason. Only the result of `learn` has them.
    #[getter]
    fn unmatched<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.learnt.unmatched)?)
    }

    /// Check every byte and cross-reference of its folder, as `Index.verify` does.
    fn verify<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let unsaved = || usage_error(py, "only a saved model can be verified. Pass output= to learn");
        let path = self.path.as_deref().ok_or_else(unsaved)?;
        verified(py, |progress| mine::Model::verify(path, progress))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.patterns(py)?.try_iter()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (&Path,))> {
        let unsaved = || PyTypeError::new_err("a model pickles as its path. Pass output= to learn");
        Ok((py.get_type::<Self>(), (self.path.as_deref().ok_or_else(unsaved)?,)))
    }

    fn __repr__(&self) -> String {
        let model = &self.learnt.model;
        format!("<aserdex.Model: {} patterns, {} relations>", model.patterns().len(), model.relations().len())
    }
}

#[derive(Clone, clap::Args)]
pub struct Learn {
    #[arg(long)]
    force: bool,
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    options: LearnOptions,
}

impl Learn {
    pub fn run(self, index: &Index, seeds: &Bound<'_, PyAny>, output: Option<PathBuf>) -> PyResult<Model> {
        let (py, seeds) = (seeds.py(), TupleFile::new(seeds, "seeds")?);
        let save = output.as_deref().map(|directory| Save { directory, force: self.force });
        let call = Call::job(py, self.threads)?;
        let learnt =
            call.run(py, Pace::Long, || mine::learn(index, &seeds.path, save, &self.options, &call))?;
        Ok(Model { learnt, path: output.map(std::path::absolute).transpose()? })
    }
}

#[derive(Clone, clap::Args)]
pub struct Mine {
    #[arg(long)]
    limit: Option<usize>,
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    options: MineOptions,
    #[command(flatten)]
    learning: LearnOptions,
}

impl Mine {
    /// A model is learnt already, so beside one the options of learning would do nothing.
    pub fn parse(py: Python<'_>, keywords: Option<&Bound<'_, PyDict>>, has_model: bool) -> PyResult<Self> {
        if has_model
            && let Some(keyword) = first_of::<LearnOptions>(keywords, &["exact", "memory", "method"])?
        {
            return Err(usage_error(
                py,
                format!("{keyword}= is for learning, so it needs seeds= and not model="),
            ));
        }
        options(py, keywords)
    }

    pub fn run<'py>(
        self,
        py: Python<'py>,
        index: &Index,
        (seeds, model): (Option<&Bound<'py, PyAny>>, Option<&Bound<'py, PyAny>>),
        output: Option<PathBuf>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Self { limit, threads, options, learning } = self;
        let is_query = options.is_focused() && threads.is_none();
        let call = if is_query { Call::new(py, Warn::Always) } else { Call::job(py, threads) }?;
        let output = output.map(std::path::absolute).transpose()?;
        let format = call.run(py, Pace::Serial, || {
            output.as_ref().map(|path| format_of(path, &ROW_FORMATS)).transpose()
        })?;
        let scratch = output.as_deref().and_then(Path::parent).map(PathBuf::from);
        let options = MineOptions { exact: learning.exact, memory: learning.memory, scratch, ..options };
        let model = match (seeds, model) {
            (Some(seeds), None) => {
                Bound::new(py, Learn { force: false, threads, options: learning }.run(index, seeds, None)?)?
            }
            (None, Some(model)) => match model.cast::<Model>() {
                Ok(model) => model.clone(),
                Err(_) => Bound::new(py, Model::open(py, model.extract()?)?)?,
            },
            _ => return Err(PyTypeError::new_err("pass either seeds= or model=")),
        };
        let model = &model.get().learnt.model;
        let tuples = call.run(py, Pace::Long, || mine::mine(index, model, &options, &call))?;
        // Evidence takes a query for each tuple, so a listing can be long too.
        let mut tuples = tuples.take(limit.unwrap_or(usize::MAX)).map(|tuple| call.advance(1).and(tuple));
        let Some((path, format)) = output.zip(format) else {
            return call.list(py, Pace::Long, None, tuples).map(Some);
        };
        call.run(py, Pace::Long, || {
            files::write(&path, |out| {
                let mut rows = Rows::new(out, format, options.columns())?;
                tuples.try_for_each(|tuple| rows.push(&tuple?))?;
                rows.finish().map(drop)
            })
        })?;
        Ok(None)
    }
}
