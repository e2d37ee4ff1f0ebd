//! The words of a query, or a batch of queries.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyString, PyTuple};

/// What `find`, `domain` and `god` are asked.
pub enum Queries {
    One(String),
    Batch(Vec<PyBackedStr>),
}

impl Queries {
    pub fn new(words: &Bound<'_, PyTuple>, batch: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        match batch {
            None if !words.is_empty() => Ok(Self::One(texts(words)?.join(" "))),
            Some(batch) if words.is_empty() => texts(batch).map(Self::Batch),
            _ => Err(PyTypeError::new_err("pass either words, or queries= with an iterable of queries")),
        }
    }
}

/// The items of an iterable, each a string or a sequence of words. A string alone is one item.
pub fn texts(items: &Bound<'_, PyAny>) -> PyResult<Vec<PyBackedStr>> {
    if items.is_instance_of::<PyString>() {
        return Ok(vec![items.extract()?]);
    }
    let space = pyo3::intern!(items.py(), " ");
    let text = |item: Bound<'_, PyAny>| {
        if item.is_instance_of::<PyString>() {
            return item.extract();
        }
        let refuse = |_| PyTypeError::new_err(format!("expected a string or a list of words, not {item:?}"));
        space.call_method1(pyo3::intern!(item.py(), "join"), (&item,)).map_err(refuse)?.extract()
    };
    items.try_iter()?.map(|item| text(item?)).collect()
}
