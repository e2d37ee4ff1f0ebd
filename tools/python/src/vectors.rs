//! The domain model for NumPy: its files as they are mapped, and its rows as floats.

use aserdex::index::domains::{DomainModel, TermId, Vector};
use aserdex::{Error, Result};
use index_format::domains::{MODEL_COARSE, MODEL_FINE, MODEL_SCALES};
use index_format::{Column, Part, Record};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyByteArray, PyDict, PyTuple};
use zerocopy::IntoBytes;

use crate::call::{Call, Pace, Warn};
use crate::errors::{exception, usage_error};
use crate::index::Index;

/// The vectors of the domain model: one row of unit length for each of `terms`.
///
/// They are stored in 12-bit fixed point. `coarse`, `fine` and `scales` are read-only views of the
/// mapped files, which all processes share. `vectors[term]` and `to_numpy()` decode float32 copies.
#[pyclass(module = "aserdex", frozen, mapping)]
pub struct Vectors(Py<Index>);

/// A mapped file that NumPy can view. The array keeps it, and so the mapping, alive.
#[pyclass(frozen)]
struct Mapped {
    #[pyo3(get, name = "__array_interface__")]
    interface: Py<PyDict>,
    _column: Box<dyn Send + Sync>,
}

impl Vectors {
    pub fn new(index: &Bound<'_, Index>) -> PyResult<Self> {
        let vectors = Self(index.clone().unbind());
        vectors.read(index.py(), |_| Ok(()))?;
        Ok(vectors)
    }

    fn index(&self) -> &aserdex::Index {
        &self.0.get().0
    }

    fn read<'a, T: Send>(
        &'a self,
        py: Python<'_>,
        work: impl FnOnce(DomainModel<'a>) -> Result<T> + Send,
    ) -> PyResult<T> {
        let missing =
            || Error::Invalid("this index was built with no_domains=True, so it has no vectors".into());
        let model = self.index().domain_model().ok_or_else(|| exception(py, missing()))?;
        Call::new(py, Warn::Never)?.run(py, Pace::Serial, || work(model))
    }

    /// A view of a whole column, whose checksums are checked first.
    fn view<'py, T: Record + Send + Sync + 'static>(
        &self,
        py: Python<'py>,
        part: Part<Column<T>>,
        kind: &str,
        shape: &[usize],
    ) -> PyResult<Bound<'py, PyAny>> {
        let column = Box::new(self.index().folder().open(part));
        let address = self.read(py, |_| Ok(column.slice(0..shape.iter().product())?.as_ptr() as usize))?;
        let interface = [("version", 3)].into_py_dict(py)?;
        interface.set_item("typestr", kind)?;
        interface.set_item("shape", PyTuple::new(py, shape)?)?;
        interface.set_item("data", (address, true))?;
        py.import("numpy")?
            .call_method1("asarray", (Mapped { interface: interface.unbind(), _column: column },))
    }

    fn vector(&self, py: Python<'_>, text: &str) -> PyResult<Option<Vector<'_>>> {
        let index = self.index();
        self.read(py, |model| {
            let term = index.phrase(text)?.or(index.word(text)?.map(TermId::from));
            term.map_or(Ok(None), |term| model.vector(term))
        })
    }
}

fn floats<'py>(py: Python<'py>, values: &[f32]) -> PyResult<Bound<'py, PyAny>> {
    py.import("numpy")?.call_method1("frombuffer", (PyByteArray::new(py, values.as_bytes()), "float32"))
}

#[pymethods]
impl Vectors {
    /// The term of each row: words and then multiword terms, each commonest first.
    #[getter]
    fn terms(&self, py: Python<'_>) -> PyResult<Vec<&str>> {
        self.read(py, |model| model.terms()?.iter().map(|&term| self.index().term_text(term)).collect())
    }

    /// The numbers of terms and of dimensions.
    #[getter]
    fn shape(&self, py: Python<'_>) -> PyResult<(usize, usize)> {
        self.read(py, |model| Ok((model.terms()?.len(), model.dimensions())))
    }

    /// int8, terms by dimensions: each coordinate in units of 16 steps, rounded. Enough for cosines to 0.01.
    #[getter]
    fn coarse<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (terms, dimensions) = self.shape(py)?;
        self.view(py, MODEL_COARSE, "|i1", &[terms, dimensions])
    }

    /// int8, terms by half the dimensions: the steps that remain, in half a byte for each coordinate.
    #[getter]
    fn fine<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (terms, dimensions) = self.shape(py)?;
        self.view(py, MODEL_FINE, "|i1", &[terms, dimensions.div_ceil(2)])
    }

    /// float32, one for each term: the size of a step.
    #[getter]
    fn scales<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.view(py, MODEL_SCALES, "<f4", &[self.shape(py)?.0])
    }

    /// All rows as a new float32 array, terms by dimensions.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let shape = self.shape(py)?;
        let values = self.read(py, |model| {
            let mut values = Vec::with_capacity(shape.0 * shape.1);
            for &term in model.terms()? {
                values.extend(model.vector(term)?.iter().flat_map(Vector::iter));
            }
            Ok(values)
        })?;
        floats(py, &values)?.call_method1("reshape", (shape,))
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(usage_error(py, "floats are decoded, so they are a copy. `coarse` is a view"));
        }
        py.import("numpy")?.call_method1("asarray", (self.to_numpy(py)?, dtype))
    }

    fn __getitem__<'py>(&self, py: Python<'py>, term: &str) -> PyResult<Bound<'py, PyAny>> {
        floats(py, &self.vector(py, term)?.ok_or_else(|| PyKeyError::new_err(term.to_owned()))?.to_vec())
    }

    fn __contains__(&self, py: Python<'_>, term: &str) -> PyResult<bool> {
        Ok(self.vector(py, term)?.is_some())
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.shape(py)?.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.import("builtins")?.getattr("getattr")?, (&self.0, "vectors")).into_pyobject(py)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        self.shape(py)
            .map(|(terms, dimensions)| format!("<aserdex.Vectors: {terms} terms, {dimensions} dimensions>"))
    }
}
