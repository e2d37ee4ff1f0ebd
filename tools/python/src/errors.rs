//! The library's errors as the exceptions of `aserdex/_errors.py`.

use std::io;
use std::path::PathBuf;

use aserdex::Error;
use index_format::Error as Storage;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

pub fn exception(py: Python<'_>, error: Error) -> PyErr {
    let message = error.to_string();
    let class = |name| py.import("aserdex._errors")?.getattr(name);
    let plain = |name| class(name)?.call1((&message,));
    let raised = match error {
        Error::Io { path, source } | Error::Index(Storage::Io { path, source }) => {
            return os_error(path, &source);
        }
        Error::Output(source) => return source.into(),
        Error::Input { file, line, .. } => {
            class("InputError").and_then(|class| class.call1((&message, file, line)))
        }
        Error::Request { line, column, .. } => {
            class("RequestError").and_then(|class| class.call1((&message, line, column)))
        }
        Error::Invalid(_) => plain("UsageError"),
        Error::Limit { .. } => plain("LimitError"),
        Error::Index(Storage::NoIndex { .. }) => plain("NoIndexError"),
        Error::Index(Storage::Damaged { .. }) => plain("DamagedError"),
        Error::Index(Storage::Exists { .. } | Storage::Occupied { .. }) => plain("ExistsError"),
        Error::Index(Storage::Busy { .. }) => plain("BusyError"),
        Error::Index(_) => plain("StorageError"),
        _ => plain("Error"),
    };
    raised.map_or_else(|failure| failure, PyErr::from_value)
}

/// Given the number, `OSError` picks its subclass, such as `FileNotFoundError`.
fn os_error(path: PathBuf, source: &io::Error) -> PyErr {
    let text = source.to_string();
    match source.raw_os_error() {
        Some(number) => {
            let text = text.trim_end_matches(&format!(" (os error {number})")).to_owned();
            PyOSError::new_err((number, text, path.into_os_string()))
        }
        None => PyOSError::new_err(format!("{}: {text}", path.display())),
    }
}

pub fn usage_error(py: Python<'_>, message: impl ToString) -> PyErr {
    exception(py, Error::Invalid(message.to_string()))
}
