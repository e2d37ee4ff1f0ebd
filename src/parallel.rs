//! How do threads share work? In pieces that are cut at fixed places, whose results are taken in order.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::{Progress, Result};

/// Cuts `0..count` into ranges of `size`. Fixed cuts keep parallel results the same at any thread count.
pub fn chunks(count: usize, size: usize) -> Vec<Range<usize>> {
    (0..count).step_by(size).map(|start| start..count.min(start + size)).collect()
}

/// [`in_order`] as a stage of a long call, with a step for each task.
pub(crate) fn in_stage<I: Sync, T: Send>(
    stage: &str,
    progress: &dyn Progress,
    tasks: &[I],
    work: impl Fn(&I) -> Result<T> + Sync,
    sink: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    progress.stage(stage, Some(tasks.len() as u64));
    in_order(tasks.iter().map(Ok), |task| progress.advance(1).and_then(|()| work(task)), sink)
}

/// How long an idle thread sleeps before it looks for parallel work that the sink has started.
const NAP: Duration = Duration::from_millis(1);

struct State<I, S, T> {
    /// Absent while a thread draws from it, and once it has ended.
    jobs: Option<I>,
    /// Absent while a thread feeds it.
    sink: Option<S>,
    /// A place for each job that was drawn and has not reached the sink.
    results: VecDeque<Option<Result<T>>>,
    /// The number of the job at the front of `results`.
    first: usize,
    drawn_all: bool,
    outcome: Option<Result<()>>,
}

struct Pipeline<I, S, T> {
    state: Mutex<State<I, S, T>>,
    changed: Condvar,
}

impl<I, S, T> Pipeline<I, S, T> {
    fn lock(&self) -> MutexGuard<'_, State<I, S, T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Releases the other threads when one leaves, even by a panic.
struct Leaving<'a, I, S, T>(&'a Pipeline<I, S, T>);

impl<I, S, T> Drop for Leaving<'_, I, S, T> {
    fn drop(&mut self) {
        self.0.lock().outcome.get_or_insert(Ok(()));
        self.0.changed.notify_all();
    }
}

/// Calls `work` on each job, on all threads of the current pool, and `sink` on each result in the
/// order of the jobs. The first error in that order ends the call.
///
/// No thread has a fixed role: each feeds the sink if it can, and otherwise draws a job and works on
/// it. So drawing, working and sinking overlap, and one thread is enough. At most two jobs a thread
/// are in flight.
pub fn in_order<J, T: Send>(
    jobs: impl Iterator<Item = Result<J>> + Send,
    work: impl Fn(J) -> Result<T> + Sync,
    sink: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let in_flight = 2 * rayon::current_num_threads();
    let state = State {
        jobs: Some(jobs),
        sink: Some(sink),
        results: VecDeque::new(),
        first: 0,
        drawn_all: false,
        outcome: None,
    };
    let pipeline = Pipeline { state: Mutex::new(state), changed: Condvar::new() };
    // Unlike spawned tasks, these loops cannot be stolen by a thread that waits inside `sink`.
    rayon::broadcast(|_| {
        let _leaving = Leaving(&pipeline);
        let mut state = pipeline.lock();
        while state.outcome.is_none() && !(state.drawn_all && state.results.is_empty()) {
            if let Some(result) = state.results.front_mut().and_then(Option::take) {
                // The emptied place stays at the front, so that no other thread comes for the sink.
                let mut sink = state.sink.take().expect("only the front result is sunk");
                drop(state);
                let sunk = result.and_then(&mut sink);
                state = pipeline.lock();
                state.sink = Some(sink);
                state.results.pop_front();
                state.first += 1;
                if sunk.is_err() {
                    state.outcome = Some(sunk);
                }
            } else if state.results.len() < in_flight
                && let Some(mut jobs) = state.jobs.take()
            {
                drop(state);
                let job = jobs.next();
                state = pipeline.lock();
                match job {
                    Some(Ok(_)) => state.jobs = Some(jobs),
                    _ => state.drawn_all = true,
                }
                let Some(job) = job else { continue };
                let number = state.first + state.results.len();
                state.results.push_back(None);
                drop(state);
                pipeline.changed.notify_all();
                let result = job.and_then(&work);
                state = pipeline.lock();
                let place = number - state.first;
                state.results[place] = Some(result);
            } else {
                drop(pipeline.changed.wait_timeout(state, NAP));
                while rayon::yield_now() == Some(rayon::Yield::Executed) {}
                state = pipeline.lock();
                continue;
            }
            pipeline.changed.notify_all();
        }
    });
    pipeline.lock().outcome.take().unwrap_or(Ok(()))
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::Error;

    fn on_pools(test: impl Fn() + Sync) {
        for threads in [1, 2, 5] {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&test);
        }
    }

    #[test]
    fn results_keep_their_order_around_nested_parallel_work() {
        on_pools(|| {
            let mut seen = Vec::new();
            let sum = |end: u64| (0..end).into_par_iter().sum::<u64>();
            let sink = |(job, _)| {
                seen.push((job, sum(job)));
                Ok(())
            };
            in_order((0..300).map(Ok), |job| Ok((job, sum(job % 7 * 1000))), sink).unwrap();
            assert_eq!(seen, (0..300).map(|job| (job, (0..job).sum())).collect::<Vec<_>>());
        });
    }

    #[test]
    fn the_first_error_wins_and_ends_an_endless_stream() {
        on_pools(|| {
            let work = |job: u64| {
                std::thread::sleep(Duration::from_millis(if job == 9 { 20 } else { 0 }));
                if job >= 9 { Err(Error::Invalid(job.to_string())) } else { Ok(()) }
            };
            assert_eq!(in_order((0..).map(Ok), work, Ok).unwrap_err().to_string(), "9");
        });
    }
}
