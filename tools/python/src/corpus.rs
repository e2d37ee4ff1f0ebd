//! `build` and `extract`, which read files or spaCy documents.

use std::io::{self, Cursor, Read};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TrySendError, sync_channel};
use std::time::Duration;

use aserdex::build::BuildOptions;
use aserdex::read::{Input, ReadOptions};
use aserdex::{Error, Kind, Result};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator};

use crate::call::Call;
use crate::index::Index;
use crate::options::options;

/// The documents that may wait for the reader.
const WAITING: usize = 256;

/// CoNLL-U from the calling thread. None ends it; if the sender leaves without that, it has failed.
struct Documents {
    texts: Receiver<Option<String>>,
    current: Option<Cursor<String>>,
}

impl Read for Documents {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(current) = &mut self.current {
            match current.read(buffer)? {
                0 if !buffer.is_empty() => {
                    self.current = self.texts.recv().map_err(io::Error::other)?.map(Cursor::new);
                }
                read => return Ok(read),
            }
        }
        Ok(0)
    }
}

/// Gives `work` the inputs. The caller's iterator stays on the caller's thread, which it may need.
fn read<T: Send>(
    call: &Call,
    inputs: &Bound<'_, PyAny>,
    work: impl FnOnce(Vec<Input>) -> Result<T> + Send,
) -> PyResult<T> {
    let py = inputs.py();
    let (paths, texts): (Vec<PathBuf>, Option<Bound<'_, PyIterator>>) =
        py.import("aserdex._inputs")?.call_method1("corpus", (inputs,))?.extract()?;
    let mut inputs: Vec<_> = paths.into_iter().map(Input::Path).collect();
    let (sender, receiver) = sync_channel(WAITING);
    if texts.is_some() {
        let bytes = Box::new(Documents { texts: receiver, current: Some(Cursor::default()) });
        inputs.push(Input::Stream { name: "spaCy documents".into(), bytes });
    }
    let feed = move || {
        let Some(texts) = texts else { return Ok(()) };
        for text in texts.map(|text| text?.extract().map(Some)).chain([Ok(None)]) {
            let mut sent = sender.try_send(text?);
            while let Err(TrySendError::Full(text)) = sent {
                py.detach(|| std::thread::sleep(Duration::from_millis(1)));
                py.check_signals()?;
                sent = sender.try_send(text);
            }
            // A reader that has left has its own error to tell.
            if sent.is_err() {
                break;
            }
        }
        Ok(())
    };
    call.run_beside(py, || work(inputs), feed)
}

#[derive(Clone, clap::Args)]
struct Build {
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    options: BuildOptions,
}

/// Index `inputs` into the directory `output`, and return the open Index.
///
/// `inputs` is a path (CoNLL-U, an ASER database, graph JSON Lines, a folder or an index), several
/// paths, or an iterable of spaCy documents as `conllu` takes it. Paths may come before documents.
/// The options are those of `aserdex build`, such as `force=True`, `memory="2G"` and `threads=4`.
/// After an error or Ctrl-C, `output` is as it was.
///
///     index = aserdex.build(nlp.pipe(texts), "corpus.idx")
#[pyfunction]
#[pyo3(signature = (inputs, output, **options))]
pub fn build(
    inputs: &Bound<'_, PyAny>,
    output: PathBuf,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Index> {
    let Build { threads, options } = self::options(inputs.py(), options)?;
    let call = Call::job(inputs.py(), threads)?;
    read(&call, inputs, |inputs| aserdex::build::build(inputs, &output, &options, &call)).map(Index)
}

#[derive(Clone, clap::Args)]
struct Extract {
    #[arg(long, ignore_case = true)]
    kind: Option<Kind>,
    #[arg(long)]
    limit: Option<usize>,
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    options: ReadOptions,
}

/// List the eventualities and pairs of parsed text, without building an index.
///
/// `inputs` is as for `build`. Options: `kind` ("eventuality" or "pair"), `limit`, `scheme`, `skip_bad`.
///
///     aserdex.extract(nlp("I ate because I was hungry."), kind="pair")
#[pyfunction]
#[pyo3(signature = (inputs, **options))]
pub fn extract<'py>(
    inputs: &Bound<'py, PyAny>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = inputs.py();
    let Extract { kind, limit, threads, options } = self::options(py, options)?;
    let (call, mut records) = (Call::job(py, threads)?, Vec::new());
    read(&call, inputs, |inputs| {
        let listed = aserdex::extract::extract(inputs, &options, &call, |record| {
            if Some(records.len()) == limit {
                return Err(Error::Interrupted);
            }
            records.extend(kind.is_none_or(|kind| kind == record.kind).then_some(record));
            Ok(())
        });
        // A full listing stops the reader.
        if matches!(listed, Err(Error::Interrupted)) { Ok(()) } else { listed }
    })?;
    call.list_all(py, records)
}
