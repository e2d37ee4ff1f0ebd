//! Whatever stops a command, what it was replacing is intact, and the next run clears the remains.

use std::fs;
use std::io::Write;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use aserdex::build::{BuildOptions, build};
use aserdex::mine::{LearnOptions, Save, learn};
use aserdex::read::Input;
use aserdex::{Error, Index, Progress, Result, Silent};
use rand::Rng;

use super::sample::{self, mined};
use super::{copy_of_sample, names, random, shell, tree, trials};
use crate::harness::Scratch;

/// Lets so many polls pass, and fails those that follow.
struct Failpoint(usize, AtomicUsize);

impl Progress for Failpoint {
    fn advance(&self, _: u64) -> Result<()> {
        if self.1.fetch_add(1, Relaxed) < self.0 { Ok(()) } else { Err(Error::Interrupted) }
    }
}

/// Stops `work` at one poll after another, until it gets through.
fn stop_at_every_poll(scratch: &Scratch, work: impl Fn(&dyn Progress) -> Result<()>) {
    let before = tree(&scratch.path(""));
    for (stops, polls) in (0..).step_by(trials(5, 1)).enumerate() {
        match work(&Failpoint(polls, AtomicUsize::new(0))) {
            Err(Error::Interrupted) => assert!(tree(&scratch.path("")) == before, "stopped at poll {polls}"),
            outcome => {
                println!("{stops} stops");
                assert!(stops > 1);
                return outcome.unwrap();
            }
        }
    }
}

#[test]
fn a_build_stopped_at_any_poll_changes_nothing() {
    for (output, min_frequency) in [("index", 0), ("new/index", 2)] {
        let scratch = copy_of_sample();
        let options = BuildOptions { force: true, min_frequency, ..BuildOptions::default() };
        stop_at_every_poll(&scratch, |progress| {
            build(vec![Input::Path(scratch.path("corpus.conllu"))], &scratch.path(output), &options, progress)
                .map(drop)
        });
    }
}

#[test]
fn learning_stopped_at_any_poll_changes_nothing() {
    let scratch = copy_of_sample();
    let (index, model) = (Index::open(scratch.path("index")).unwrap(), scratch.path("model"));
    stop_at_every_poll(&scratch, |progress| {
        let save = Save { directory: &model, force: false };
        learn(&index, &scratch.path("seeds.tsv"), Some(save), &LearnOptions::default(), progress).map(drop)
    });
}

/// Kills `command` at random moments. `state` reads what it writes, and `reset` puts the old back.
fn kill_at_random(
    scratch: &Scratch,
    command: &[&str],
    state: impl Fn() -> String,
    reset: impl Fn(),
    trials: usize,
) {
    let (old, listing) = (state(), names(&scratch.path("")));
    let started = Instant::now();
    scratch.ok(command);
    let (mut span, new, mut kept) = (started.elapsed(), state(), 0);
    assert_ne!(old, new);
    for trial in 0..trials {
        reset();
        assert_eq!(names(&scratch.path("")), listing, "trial {trial}: remains were left");
        let mut child = scratch.command(command).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(span.mul_f64(random(trial).gen_range(0.0..1.1)));
        child.kill().unwrap();
        // The span follows the machine's load, so that most kills land within the run.
        span = span.mul_f64(if child.wait().unwrap().success() { 0.85 } else { 1.02 });
        let found = state();
        assert!(found == old || found == new, "trial {trial}");
        kept += usize::from(found == old);
    }
    println!("{}: {trials} kills; {kept} left the old, the rest the new", command[0]);
}

#[test]
fn a_killed_build_leaves_the_old_index_or_the_new() {
    let scratch = copy_of_sample();
    let state = || {
        let index = Index::open(scratch.path("index")).unwrap();
        format!("{:?} {:?}", index.description().counts, index.verify(&Silent).unwrap().damage)
    };
    let reset = || {
        scratch.ok(&["build", "corpus.conllu", "-o", "index", "--force"]);
        assert_eq!(names(&scratch.path("index")).len(), 3);
    };
    kill_at_random(
        &scratch,
        &["build", "other.conllu", "-o", "index", "--force"],
        state,
        reset,
        trials(8, 200),
    );
}

#[test]
fn a_killed_first_build_leaves_no_index_or_a_whole_one() {
    let scratch = copy_of_sample();
    fs::create_dir(scratch.path("new")).unwrap();
    let state = || match Index::open(scratch.path("new")) {
        Ok(index) => format!("{:?}", index.verify(&Silent).unwrap().damage),
        Err(error) => error.to_string(),
    };
    let command = ["build", "other.conllu", "-o", "new"];
    let reset = || {
        if !scratch.path("new/manifest.json").exists() {
            scratch.ok(&command);
        }
        assert_eq!(names(&scratch.path("new")).len(), 3);
        fs::remove_dir_all(scratch.path("new")).and_then(|()| fs::create_dir(scratch.path("new"))).unwrap();
    };
    kill_at_random(&scratch, &command, state, reset, trials(6, 100));
}

#[test]
fn a_killed_learn_leaves_the_old_model_or_the_new() {
    let scratch = copy_of_sample();
    let state = || mined(&Index::open(scratch.path("index")).unwrap(), &scratch.path("model")).unwrap();
    let reset = || drop(scratch.ok(&["learn", "index", "--seeds", "seeds.tsv", "-o", "model"]));
    let command = ["learn", "index", "--seeds", "seeds.tsv", "-o", "model", "--relations", "CapableOf"];
    kill_at_random(&scratch, &command, state, reset, trials(5, 100));
}

#[test]
fn a_killed_command_leaves_the_old_output_or_the_new() {
    let scratch = copy_of_sample();
    let reset = || drop(scratch.ok(&["find", "index", "bee", "-o", "out.jsonl"]));
    reset();
    let state = || fs::read_to_string(scratch.path("out.jsonl")).unwrap();
    kill_at_random(&scratch, &["export", "index", "-o", "out.jsonl"], state, reset, trials(8, 100));
}

#[test]
fn ctrl_c_cleans_up() {
    let scratch = copy_of_sample();
    let before = tree(&scratch.path(""));
    let mut child =
        scratch.command(&["build", "-", "-o", "index", "--force"]).stdin(Stdio::piped()).spawn().unwrap();
    while !scratch.path("index/generation-2").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(2));
    }
    assert_eq!(shell(&scratch, &format!("kill -INT {}", child.id())).code, Some(0));
    // It may have gone already.
    let _ = child.stdin.take().unwrap().write_all(sample::corpus(&["bees"]).as_bytes());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(tree(&scratch.path("")) == before);
}

/// A limit on the size of files fails a write as a full disk does. tests/full fills a real one.
#[test]
fn a_write_that_fails_names_its_file_and_changes_nothing() {
    for (command, output) in [
        ("build corpus.conllu -o index --force", "index"),
        ("build corpus.conllu -o new/index", "new/index"),
        ("learn index --seeds seeds.tsv -o model", "model"),
        ("export index -o other.conllu", "other.conllu"),
    ] {
        let scratch = copy_of_sample();
        let before = tree(&scratch.path(""));
        let mut sizes = std::iter::successors(Some(0), |size| Some(size * trials(4, 1) + 1));
        let enough = sizes.find(|kibibytes| {
            let run = shell(&scratch, &format!("trap '' XFSZ; ulimit -f {kibibytes}; aserdex {command}"));
            let is_clean =
                || run.code == Some(1) && run.stderr.contains(output) && tree(&scratch.path("")) == before;
            assert!(run.code == Some(0) || is_clean(), "{command} within {kibibytes} KiB: {}", run.stderr);
            run.code == Some(0)
        });
        println!("{command}: fails cleanly below {enough:?} KiB");
        assert!(enough > Some(0));
    }
}
