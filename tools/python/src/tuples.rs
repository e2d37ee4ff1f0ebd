//! `lookup` and `evaluate`, and tuples as arguments.

use std::path::PathBuf;

use aserdex::mine;
use pyo3::prelude::*;
use tempfile::TempDir;

use crate::arguments::texts;
use crate::call::{Call, Pace, Warn};
use crate::errors::usage_error;

/// Tuples as the library reads them: the user's file, or the user's records in a temporary one.
pub struct TupleFile {
    pub path: PathBuf,
    _folder: Option<TempDir>,
}

impl TupleFile {
    /// Messages about records give `name`, and the record's number as the line.
    pub fn new(tuples: &Bound<'_, PyAny>, name: &str) -> PyResult<Self> {
        if let Ok(path) = tuples.extract() {
            return Ok(Self { path, _folder: None });
        }
        let folder = tempfile::tempdir()?;
        let path = folder.path().join(name);
        tuples.py().import("aserdex._inputs")?.call_method1("write_tuples", (tuples, &path))?;
        Ok(Self { path, _folder: Some(folder) })
    }
}

/// Mined tuples in memory, for many calls of `lookup`. `tuples` is a file, records or a DataFrame.
#[pyclass(module = "aserdex", frozen)]
pub struct TupleTable(mine::TupleTable);

#[pymethods]
impl TupleTable {
    #[new]
    fn new(tuples: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (py, file) = (tuples.py(), TupleFile::new(tuples, "tuples")?);
        let call = Call::new(py, Warn::Always)?;
        call.run(py, Pace::Long, || mine::TupleTable::read(&file.path, &call)).map(Self)
    }

    /// As `aserdex.lookup`, on these tuples.
    #[pyo3(signature = (texts, *, per_line = None))]
    fn lookup<'py>(&self, texts: &Bound<'py, PyAny>, per_line: Option<usize>) -> PyResult<Bound<'py, PyAny>> {
        let (py, texts) = (texts.py(), self::texts(texts)?);
        let records = self.0.lookup_lines(&texts, per_line).map(Ok);
        Call::new(py, Warn::Never)?.list(py, Pace::Serial, None, records)
    }
}

/// For each of `texts`, list the tuples whose concepts occur in it, best first. `line` counts from 1.
///
/// `tuples` is a file, records or a DataFrame. In a text with a tab, the head must be on one side of
/// it and the tail on the other. `TupleTable` reads the tuples once for many calls.
///
///     aserdex.lookup(tuples, ["Why do bees visit flowers?"], per_line=5)
#[pyfunction]
#[pyo3(signature = (tuples, texts, *, per_line = None))]
pub fn lookup<'py>(
    tuples: &Bound<'py, PyAny>,
    texts: &Bound<'py, PyAny>,
    per_line: Option<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    TupleTable::new(tuples)?.lookup(texts, per_line)
}

/// Measure the quantity and novelty of mined tuples, and their recall of `test`, by relation.
///
/// `tuples`, `seeds` and `test` are each a file, records or a DataFrame. With `sample=N`, list N
/// random novel tuples for raters instead.
///
///     aserdex.evaluate(tuples, "seeds.tsv", test="held-out.tsv")
#[pyfunction]
#[pyo3(signature = (tuples, seeds, *, test = None, sample = None, random_seed = 0))]
pub fn evaluate<'py>(
    tuples: &Bound<'py, PyAny>,
    seeds: &Bound<'py, PyAny>,
    test: Option<&Bound<'py, PyAny>>,
    sample: Option<usize>,
    random_seed: u64,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, tuples, seeds) =
        (tuples.py(), TupleFile::new(tuples, "tuples")?, TupleFile::new(seeds, "seeds")?);
    let (call, test) =
        (Call::new(py, Warn::Always)?, test.map(|test| TupleFile::new(test, "test")).transpose()?);
    let (tuples, seeds) = (&tuples.path, &seeds.path);
    match (sample, test.as_ref().map(|test| &*test.path)) {
        (Some(_), Some(_)) => Err(usage_error(py, "pass test= or sample=, and not both")),
        (Some(size), None) => call.list_all(
            py,
            call.run(py, Pace::Long, || mine::sample(tuples, seeds, size, random_seed, &call))?,
        ),
        (None, test) => {
            call.list_all(py, call.run(py, Pace::Long, || mine::evaluate(tuples, seeds, test, &call))?)
        }
    }
}
