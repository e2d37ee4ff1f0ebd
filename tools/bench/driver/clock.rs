//! How both Rust sides of the benchmark are timed. The tantivy peer compiles this file too.

use std::time::{Duration, Instant};

/// A quick job is repeated for this long.
const LEAST: Duration = Duration::from_millis(200);

/// Seconds for one run, and what it found.
#[derive(serde::Serialize)]
pub struct Timing {
    wall: f64,
    cpu: f64,
    answer: Vec<f64>,
}

fn cpu_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid place for the call to write to.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// Runs a job for `least`, and at least once.
fn mean<E>(least: Duration, mut work: impl FnMut() -> Result<Vec<f64>, E>) -> Result<Timing, E> {
    let (start, cpu, mut runs) = (Instant::now(), cpu_seconds(), 0.0);
    loop {
        let answer = work()?;
        runs += 1.0;
        if start.elapsed() >= least {
            return Ok(Timing {
                wall: start.elapsed().as_secs_f64() / runs,
                cpu: (cpu_seconds() - cpu) / runs,
                answer,
            });
        }
    }
}

/// Times a job that can run only once.
pub fn once<E>(work: impl FnOnce() -> Result<Vec<f64>, E>) -> Result<Timing, E> {
    let mut work = Some(work);
    mean(Duration::ZERO, || work.take().expect("no time is asked for, so it runs once")())
}

/// Times a job after one run that warms the caches.
pub fn warm<E>(mut work: impl FnMut() -> Result<Vec<f64>, E>) -> Result<Timing, E> {
    work()?;
    mean(LEAST, work)
}
