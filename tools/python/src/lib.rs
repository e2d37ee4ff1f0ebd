//! The library's calls, for Python: arguments in, records out, and no logic of its own.
//!
//! The comments on classes, methods and functions are their docstrings. Their types are in
//! `aserdex/_native.pyi`.

mod arguments;
mod call;
mod corpus;
mod errors;
mod files;
mod god;
mod graphs;
mod index;
mod mine;
mod options;
mod tuples;
mod vectors;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        corpus::{build, extract},
        god::{draw_relations, save_relations},
        index::Index,
        mine::Model,
        tuples::{TupleTable, evaluate, lookup},
        vectors::Vectors,
    };

    /// Runs the `aserdex` command, which takes over the process's signals, and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| aserdex::cli::main(arguments))
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::call::claim_global_pool();
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
