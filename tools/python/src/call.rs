//! One call of the library: where it runs, how Ctrl-C reaches it, and where its notes go.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use aserdex::{Error, Progress, Result};
use pyo3::exceptions::PyOSError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;
use pythonize::pythonize;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};
use serde::Serialize;

use crate::errors::exception;

/// How often the calling thread looks for signals and notes while it waits.
const POLL: Duration = Duration::from_millis(40);
/// The records that are made without the GIL before they become dictionaries.
const WAVE: usize = 1 << 14;
/// Levels of `logging`.
const INFO: u8 = 20;
const WARNING: u8 = 30;

/// The process in which rayon's global pool has, or may get, its threads.
static GLOBAL_POOL_OWNER: AtomicU32 = AtomicU32::new(0);

pub fn claim_global_pool() {
    GLOBAL_POOL_OWNER.store(std::process::id(), Relaxed);
}

/// The pool of a forked process, since threads do not survive a fork. None stands for the global pool.
fn process_pool(_gil: Python<'_>) -> PyResult<Option<Arc<ThreadPool>>> {
    // Locked only under the GIL, as a fork is made, so no child inherits it locked.
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let process = std::process::id();
    if process == GLOBAL_POOL_OWNER.load(Relaxed) {
        return Ok(None);
    }
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if pool.as_ref().is_none_or(|(owner, _)| *owner != process) {
        // Dropping an inherited pool would take locks that stayed with the parent's threads.
        std::mem::forget(pool.replace((process, new_pool(None)?)));
    }
    Ok(pool.as_ref().map(|(_, pool)| pool.clone()))
}

fn new_pool(threads: Option<NonZeroUsize>) -> PyResult<Arc<ThreadPool>> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build();
    pool.map(Arc::new).map_err(|cause| PyOSError::new_err(cause.to_string()))
}

/// Where work runs. None of it holds the GIL.
#[derive(Clone, Copy)]
pub enum Pace {
    /// On the calling thread. The work must not use rayon.
    Serial,
    /// On the calling thread, except after a fork. It may use rayon.
    Brief,
    /// In the pool, while the calling thread handles signals, which only Python's main thread can.
    Long,
}

/// When notes are warnings, which Python prints by default. Else they are logged at `INFO`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Warn {
    Always,
    /// When they explain an empty listing.
    IfEmpty,
    Never,
}

impl Warn {
    /// Counts are asked for in loops, where a zero is an answer.
    pub fn unless(self, counts: bool) -> Self {
        if counts { Self::Never } else { self }
    }
}

pub struct Call {
    warn: Warn,
    hears_notes: bool,
    /// With their levels.
    messages: Mutex<Vec<(u8, String)>>,
    stopped: AtomicBool,
    steps: AtomicU64,
    own_pool: Option<Arc<ThreadPool>>,
}

fn logger(py: Python<'_>) -> PyResult<&Bound<'_, PyAny>> {
    static LOGGER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let get = || py.import("logging")?.call_method1("getLogger", ("aserdex",)).map(Bound::unbind);
    Ok(LOGGER.get_or_try_init(py, get)?.bind(py))
}

impl Call {
    pub fn new(py: Python<'_>, warn: Warn) -> PyResult<Self> {
        let level = if warn == Warn::Never { INFO } else { WARNING };
        Ok(Self {
            warn,
            hears_notes: logger(py)?.call_method1(intern!(py, "isEnabledFor"), (level,))?.is_truthy()?,
            messages: Mutex::default(),
            stopped: AtomicBool::new(false),
            steps: AtomicU64::new(0),
            own_pool: None,
        })
    }

    /// A call that may keep every thread for minutes. It gets its own, so that queries go on beside it.
    pub fn job(py: Python<'_>, threads: Option<NonZeroUsize>) -> PyResult<Self> {
        Ok(Self { own_pool: Some(new_pool(threads)?), ..Self::new(py, Warn::Always)? })
    }

    /// The steps of the stage that began last, if they are known.
    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    fn pool(&self, py: Python<'_>) -> PyResult<Option<Arc<ThreadPool>>> {
        if self.own_pool.is_some() { Ok(self.own_pool.clone()) } else { process_pool(py) }
    }

    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        pace: Pace,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> PyResult<T> {
        let outcome = match pace {
            Pace::Serial => py.detach(work),
            Pace::Brief => match self.pool(py)? {
                Some(pool) => py.detach(|| pool.install(work)),
                None => py.detach(work),
            },
            Pace::Long => return self.run_beside(py, work, || Ok(())),
        };
        self.report(py)?;
        outcome.map_err(|error| exception(py, error))
    }

    /// Runs `work` in the pool and `meanwhile` on this thread. An exception here stops the work, and is
    /// raised once that has cleaned up.
    pub fn run_beside<'w, T: Send + 'w>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T> + Send + 'w,
        meanwhile: impl FnOnce() -> PyResult<()>,
    ) -> PyResult<T> {
        let (sender, mut receiver) = mpsc::sync_channel(1);
        let wait = |scope: &Scope<'w>| {
            scope.spawn(move |_| drop(sender.send(work())));
            let mut raised = meanwhile().err();
            loop {
                self.stopped.store(raised.is_some(), Relaxed);
                let receiver = &mut receiver;
                match py.detach(move || receiver.recv_timeout(POLL)) {
                    Err(RecvTimeoutError::Timeout) => {
                        raised = raised.or_else(|| py.check_signals().and_then(|()| self.report(py)).err());
                    }
                    received => return raised.map_or(Ok(received.ok()), Err),
                }
            }
        };
        let outcome = match self.pool(py)? {
            Some(pool) => pool.in_place_scope(wait),
            None => rayon::in_place_scope(wait),
        }?;
        self.report(py)?;
        outcome.expect("the scope passes a panic on").map_err(|error| exception(py, error))
    }

    /// The first `limit` records, as dictionaries.
    pub fn list<'py, R: Serialize + Send>(
        &self,
        py: Python<'py>,
        pace: Pace,
        limit: Option<usize>,
        records: impl Iterator<Item = Result<R>> + Send,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (list, mut records) = (PyList::empty(py), records.take(limit.unwrap_or(usize::MAX)));
        loop {
            let wave: Vec<R> = self.run(py, pace, || records.by_ref().take(WAVE).collect())?;
            wave.iter().try_for_each(|record| list.append(pythonize(py, record)?))?;
            if wave.len() < WAVE {
                break;
            }
            py.check_signals()?;
        }
        self.log(py, list.is_empty() && self.warn == Warn::IfEmpty)?;
        Ok(list.into_any())
    }

    /// Records that are made already, as dictionaries.
    pub fn list_all<'py, R: Serialize + Send>(
        &self,
        py: Python<'py>,
        records: Vec<R>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.list(py, Pace::Serial, None, records.into_iter().map(Ok))
    }

    /// Logs the messages so far, unless their level depends on the listing.
    fn report(&self, py: Python<'_>) -> PyResult<()> {
        if self.warn == Warn::IfEmpty { Ok(()) } else { self.log(py, self.warn == Warn::Always) }
    }

    fn log(&self, py: Python<'_>, warns: bool) -> PyResult<()> {
        let messages = std::mem::take(&mut *self.messages());
        for (level, message) in messages {
            logger(py)?.call_method1(intern!(py, "log"), (if warns { level } else { INFO }, message))?;
        }
        Ok(())
    }

    fn messages(&self) -> MutexGuard<'_, Vec<(u8, String)>> {
        self.messages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Call {
    fn stage(&self, name: &str, total: Option<u64>) {
        self.steps.store(total.unwrap_or(u64::MAX), Relaxed);
        if self.warn == Warn::Always {
            self.messages().push((INFO, name.to_owned()));
        }
    }

    fn advance(&self, _steps: u64) -> Result<()> {
        if self.stopped.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn note(&self, message: &str) {
        if self.hears_notes {
            self.messages().push((WARNING, message.to_owned()));
        }
    }

    fn hears_notes(&self) -> bool {
        self.hears_notes
    }
}
