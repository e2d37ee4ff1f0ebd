//! Messages, progress bars and Ctrl-C.

use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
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
pub struct Bar {
    bar: ProgressBar,
    interrupted: Arc<AtomicBool>,
}

impl Bar {
    pub fn new() -> Self {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // Without a handler the signal kills the process, which is safe too.
            let _ = signal_hook::flag::register_conditional_default(signal, interrupted.clone());
            let _ = signal_hook::flag::register(signal, interrupted.clone());
        }
        Self { bar: ProgressBar::no_length(), interrupted }
    }

    /// Takes the bar off the screen, before results are printed.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Progress for Bar {
    fn stage(&self, name: &str, total: Option<u64>) {
        let template = if total.is_some() {
            "{msg:24} [{wide_bar}] {percent:>3}% {eta:>4}"
        } else {
            "{msg:24} {spinner} {elapsed}"
        };
        self.bar.set_style(
            ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> "),
        );
        self.bar.reset();
        self.bar.set_length(total.unwrap_or(0));
        self.bar.set_message(name.to_owned());
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(150));
        }
    }

    fn advance(&self, steps: u64) -> Result<()> {
        self.bar.inc(steps);
        if self.interrupted.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn note(&self, message: &str) {
        self.bar.suspend(|| Notes.note(message));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.clear();
        // Nothing polls any more, so the next Ctrl-C must count as the second.
        self.interrupted.store(true, Relaxed);
    }
}
