//! Messages, progress bars and Ctrl-C.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use aserdex::{Error, Progress, Result};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

/// Writes a line to standard error, which may be closed.
pub fn say(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Shows notes and no bar: for queries, which end before a bar could be read.
pub struct Notes;

impl Progress for Notes {
    fn note(&self, message: &str) {
        say(format_args!("note: {message}"));
    }
}

/// Shows notes and, on a terminal, a bar. The first Ctrl-C stops the call so that it cleans up; a
/// second ends the process at once.
pub struct Bar(ProgressBar);

/// Set by a signal. While it is set, the next signal ends the process.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal kills the process, which is safe too.
        let _ = signal_hook::flag::register_conditional_default(signal, interrupted.clone());
        let _ = signal_hook::flag::register(signal, interrupted.clone());
    }
    interrupted
});

impl Bar {
    pub fn new() -> Self {
        INTERRUPTED.store(false, Relaxed);
        Self(ProgressBar::no_length())
    }
}

impl Progress for Bar {
    fn stage(&self, name: &str, total: Option<u64>) {
        let template = if total.is_some() {
            "{msg:24} [{wide_bar}] {percent:>3}% {eta:>4}"
        } else {
            "{msg:24} {spinner} {elapsed}"
        };
        self.0.set_style(
            ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> "),
        );
        self.0.reset();
        self.0.set_length(total.unwrap_or(0));
        self.0.set_message(name.to_owned());
        if !self.0.is_hidden() {
            self.0.enable_steady_tick(Duration::from_millis(150));
        }
    }

    fn advance(&self, steps: u64) -> Result<()> {
        self.0.inc(steps);
        if INTERRUPTED.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn note(&self, message: &str) {
        self.0.suspend(|| Notes.note(message));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
        // Nothing polls any more, so the next Ctrl-C must count as the second.
        INTERRUPTED.store(true, Relaxed);
    }
}
