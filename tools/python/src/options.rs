//! Keyword arguments as a command's options, so that an option added to the library is one here too.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Command};
use itertools::Itertools;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PySet, PyString, PyTuple};

use crate::errors::usage_error;

/// The sets of keywords whose parse is kept, for each kind of call.
const REMEMBERED: usize = 256;

/// A keyword's value; a list gives its keyword once for each item.
#[derive(PartialEq, Eq, Hash)]
enum Value {
    Switch(bool),
    Text(OsString),
}

type Given = Vec<(String, Value)>;

/// Parsing takes longer than a quick query, and a loop gives the same keywords each time.
struct Parser {
    command: Command,
    parsed: HashMap<Given, Box<dyn Any>>,
}

thread_local! {
    static PARSERS: RefCell<HashMap<TypeId, Parser>> = RefCell::default();
}

/// Reads `min_score=0.3` as `--min-score 0.3`, `exact=True` as `--exact`, and None as nothing.
pub fn options<T: Args + Clone + 'static>(
    py: Python<'_>,
    keywords: Option<&Bound<'_, PyDict>>,
) -> PyResult<T> {
    let given = given(keywords)?;
    let parsed = PARSERS.with_borrow_mut(|parsers| {
        let Parser { command, parsed } = parsers.entry(TypeId::of::<T>()).or_insert_with(|| {
            let command = Command::new("aserdex").no_binary_name(true).disable_help_flag(true);
            Parser { command: T::augment_args(command), parsed: HashMap::new() }
        });
        if let Some(options) = parsed.get(&given).and_then(|options| options.downcast_ref::<T>()) {
            return Ok(Ok(options.clone()));
        }
        let line = command_line(command, &given)?;
        let options = command.try_get_matches_from_mut(line).and_then(|found| T::from_arg_matches(&found));
        if parsed.len() == REMEMBERED {
            parsed.clear();
        }
        if let Ok(options) = &options {
            parsed.insert(given, Box::new(options.clone()));
        }
        Ok::<_, PyErr>(options)
    })?;
    parsed.map_err(|error| {
        let text = error.render().to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        usage_error(py, cause.split_whitespace().join(" "))
    })
}

/// The first of the keywords that is an option of `T`, has a value, and is not among `allowed`.
pub fn first_of<T: Args>(keywords: Option<&Bound<'_, PyDict>>, allowed: &[&str]) -> PyResult<Option<String>> {
    let command = T::augment_args(Command::new(""));
    let is_option =
        |keyword: &String| names(&command).any(|name| name == *keyword) && !allowed.contains(&&**keyword);
    Ok(given(keywords)?.into_iter().map(|(keyword, _)| keyword).find(is_option))
}

/// A command's options, as keywords.
fn names(command: &Command) -> impl Iterator<Item = String> {
    command.get_arguments().filter_map(clap::Arg::get_long).map(|long| long.replace('-', "_"))
}

fn given(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Given> {
    let mut given = Vec::new();
    for (keyword, value) in keywords.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        let keyword: String = keyword.extract()?;
        if value.is_instance_of::<PyList>()
            || value.is_instance_of::<PyTuple>()
            || value.is_instance_of::<PySet>()
        {
            for item in value.try_iter()? {
                given.push((keyword.clone(), Value::new(&item?)?));
            }
        } else {
            given.push((keyword, Value::new(&value)?));
        }
    }
    Ok(given)
}

impl Value {
    fn new(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let is_plain = value.is_instance_of::<PyString>()
            || value.is_exact_instance_of::<PyInt>()
            || value.is_instance_of::<PyFloat>();
        if !is_plain && let Ok(is_on) = value.extract() {
            return Ok(Self::Switch(is_on));
        }
        if !is_plain && let Ok(path) = value.extract::<PathBuf>() {
            return Ok(Self::Text(path.into()));
        }
        value.str()?.extract().map(Self::Text)
    }
}

fn command_line(command: &Command, given: &Given) -> PyResult<Vec<OsString>> {
    let mut line = Vec::new();
    for (keyword, value) in given {
        let long = keyword.replace('_', "-");
        if !names(command).any(|name| name == *keyword) {
            let known = names(command).join(", ");
            return Err(PyTypeError::new_err(format!(
                "unexpected keyword argument '{keyword}'. The options are: {known}"
            )));
        }
        match value {
            Value::Switch(is_on) => line.extend(is_on.then(|| format!("--{long}").into())),
            Value::Text(text) => line.push([format!("--{long}=").as_ref(), &**text].into_iter().collect()),
        }
    }
    Ok(line)
}
