//! The protocol, with a failure, a crash or another process at each of its steps.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::*;
use crate::{Column, Part};

const NUMBERS: Part<Column<u32>> = Part::new("numbers");

type Hook = Box<dyn FnMut() -> io::Result<()>>;

thread_local! {
    static HOOK: RefCell<Option<Hook>> = const { RefCell::new(None) };
    static HAS_LOCKS: Cell<bool> = const { Cell::new(true) };
}

/// The hook is set aside while it runs, so that it can play another process.
pub(crate) fn at_step() -> io::Result<()> {
    let Some(mut hook) = HOOK.take() else { return Ok(()) };
    let outcome = hook();
    HOOK.set(Some(hook));
    outcome
}

pub(crate) fn at_lock() -> io::Result<()> {
    if HAS_LOCKS.get() { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::ENOLCK)) }
}

/// Runs `work` with `hook` before its `step`th step. None if it has fewer steps.
fn interrupted<T>(
    step: usize,
    hook: impl FnOnce() -> io::Result<()> + 'static,
    work: impl FnOnce() -> T,
) -> Option<T> {
    let (steps, mut hook) = (Rc::new(Cell::new(0)), Some(hook));
    let counter = steps.clone();
    HOOK.set(Some(Box::new(move || {
        let due = counter.replace(counter.get() + 1) == step;
        hook.take_if(|_| due).map_or(Ok(()), |hook| hook())
    })));
    let outcome = work();
    HOOK.set(None);
    (steps.get() > step).then_some(outcome)
}

fn build(directory: &Path, number: u32) -> Result<()> {
    let draft = Draft::begin(directory, true)?;
    draft.folder().write_column(NUMBERS, &[number; 2000])?;
    draft.commit(&number)
}

/// The number in a generation, whose file and description must agree.
fn number(generation: &Generation<u32>) -> u32 {
    assert_eq!(generation.folder.open(NUMBERS).all().unwrap(), [generation.description; 2000]);
    generation.description
}

fn read(directory: &Path) -> Option<u32> {
    match Generation::open(directory) {
        Err(Error::NoIndex { .. }) => None,
        generation => Some(number(&generation.unwrap())),
    }
}

fn generations(directory: &Path) -> usize {
    names(directory).unwrap().iter().filter_map(|name| generation_number(name)).count()
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?
        .try_for_each(|entry| entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name()))))
}

/// A scratch directory, and the place of an index in it that holds `old`.
fn place(old: Option<u32>) -> (tempfile::TempDir, PathBuf) {
    let scratch = tempfile::tempdir().unwrap();
    let index = scratch.path().join("deep/index");
    old.inspect(|&old| build(&index, old).unwrap());
    (scratch, index)
}

/// Calls `trial` with each step until it gives None, and demands that there were at least `least`.
fn at_every_step(least: usize, trial: impl FnMut(usize) -> Option<()>) {
    let steps = (0..).map_while(trial).count();
    assert!(steps >= least, "only {steps} steps");
}

#[test]
fn a_crash_at_any_step_leaves_the_old_index_or_the_new_and_the_next_build_clears_up() {
    for old in [None, Some(1)] {
        let mut seen = Vec::new();
        at_every_step(10, |step| {
            let ((scratch, index), (remains, crashed)) = (place(old), place(None));
            let (from, to) = (scratch.path().join("deep"), remains.path().join("deep"));
            let crash = move || if from.exists() { copy(&from, &to) } else { Ok(()) };
            interrupted(step, crash, || build(&index, 2).unwrap())?;
            seen.push(read(&crashed));
            build(&crashed, 3).unwrap();
            assert_eq!((read(&crashed), names(&crashed).unwrap().len()), (Some(3), 3), "step {step}");
            Some(())
        });
        seen.dedup();
        assert_eq!(seen, [old, Some(2)]);
    }
}

#[test]
fn a_failure_at_any_step_leaves_nothing_unless_the_commit_happened() {
    for old in [None, Some(1)] {
        at_every_step(10, |step| {
            let (scratch, index) = place(old);
            let outcome = interrupted(step, || Err(ErrorKind::StorageFull.into()), || build(&index, 2))?;
            if read(&index) != Some(2) {
                assert!(outcome.unwrap_err().to_string().contains(scratch.path().to_str().unwrap()));
                assert_eq!(read(&index), old);
                match old {
                    Some(_) => assert_eq!(generations(&index), 1),
                    None => assert!(names(scratch.path()).unwrap().is_empty(), "step {step}"),
                }
            }
            Some(())
        });
    }
}

#[test]
fn a_reader_that_arrives_at_any_step_keeps_its_generation_and_takes_it_along() {
    at_every_step(10, |step| {
        let (_scratch, index) = place(Some(1));
        let reader = Rc::new(RefCell::new(None));
        let (slot, path) = (reader.clone(), index.clone());
        let arrive = move || Generation::open(&path).map(|opened| *slot.borrow_mut() = Some(opened));
        interrupted(step, move || arrive().map_err(io::Error::other), || build(&index, 2).unwrap())?;
        build(&index, 3).unwrap();
        assert!(matches!(number(&reader.take().unwrap()), 1 | 2));
        assert_eq!((read(&index), generations(&index)), (Some(3), 1));
        Some(())
    });
}

#[test]
fn a_build_at_any_step_of_opening_gives_the_reader_the_new_index() {
    at_every_step(2, |step| {
        let (_scratch, index) = place(Some(1));
        let path = index.clone();
        let rebuild = move || build(&path, 2).map_err(io::Error::other);
        let reader = interrupted(step, rebuild, || Generation::open(&index).unwrap())?;
        assert_eq!((number(&reader), generations(&index)), (2, 1));
        Some(())
    });
}

#[test]
fn a_second_build_at_any_step_wins_or_is_told_why_not() {
    for (has_locks, old) in [(true, None), (true, Some(1)), (false, None), (false, Some(1))] {
        HAS_LOCKS.set(has_locks);
        at_every_step(10, |step| {
            let (_scratch, index) = place(old);
            let path = index.clone();
            let rival = move || {
                assert!(matches!(build(&path, 3), Ok(()) | Err(Error::Busy { .. })));
                Ok(())
            };
            let outcome = interrupted(step, rival, || build(&index, 2))?;
            assert!(matches!(outcome, Ok(()) | Err(Error::Busy { .. })));
            assert!(matches!(read(&index), Some(2 | 3)));
            Some(())
        });
    }
}

#[test]
fn without_locks_nothing_is_taken_from_under_a_reader() {
    HAS_LOCKS.set(false);
    let (_scratch, index) = place(Some(1));
    let [reader, other] = [(); 2].map(|()| Generation::<u32>::open(&index).unwrap());
    build(&index, 2).unwrap();
    drop(other);
    assert_eq!((number(&reader), read(&index)), (1, Some(2)));
}

#[test]
fn only_the_last_reader_removes_a_replaced_generation() {
    let (_scratch, index) = place(Some(1));
    let [first, last] = [(); 2].map(|()| Generation::<u32>::open(&index).unwrap());
    build(&index, 2).unwrap();
    drop(first);
    assert_eq!((number(&last), generations(&index)), (1, 2));
    drop(last);
    assert_eq!(generations(&index), 1);
}

#[test]
fn a_reader_follows_a_link_once() {
    let ((scratch, first), (_other, second)) = (place(Some(1)), place(Some(2)));
    let link = scratch.path().join("current");
    std::os::unix::fs::symlink(first, &link).unwrap();
    let reader = Generation::open(&link).unwrap();
    fs::remove_file(&link).and_then(|()| std::os::unix::fs::symlink(second, &link)).unwrap();
    assert_eq!((number(&reader), read(&link)), (1, Some(2)));
}

#[test]
fn the_number_of_a_lost_generation_is_not_used_again() {
    let (_scratch, index) = place(Some(1));
    fs::remove_dir_all(index.join("generation-1")).unwrap();
    assert_eq!(Draft::begin(&index, true).unwrap().generation, "generation-2");
}

#[test]
fn a_copy_without_its_empty_files_is_read_and_replaced() {
    let (_scratch, index) = place(Some(1));
    fs::remove_file(index.join(BUILD_LOCK)).unwrap();
    fs::remove_file(index.join("generation-1").join(READERS_LOCK)).unwrap();
    assert_eq!(read(&index), Some(1));
    build(&index, 2).unwrap();
    assert_eq!((read(&index), generations(&index)), (Some(2), 1));
}

#[test]
fn a_damaged_manifest_keeps_its_generation_until_a_build_succeeds() {
    let (_scratch, index) = place(Some(1));
    fs::remove_file(index.join(BUILD_LOCK)).unwrap();
    fs::write(index.join(MANIFEST), "").unwrap();
    assert!(matches!(Draft::begin(&index, false), Err(Error::Exists { .. })));
    drop(Draft::begin(&index, true).unwrap());
    assert!(index.join("generation-1/numbers").exists() && generations(&index) == 1);
    build(&index, 2).unwrap();
    assert_eq!((read(&index), generations(&index)), (Some(2), 1));
}

#[test]
fn names_that_another_program_wrote_are_refused() {
    for name in [MANIFEST, BUILD_LOCK, "generation-1", "notes.txt"] {
        let scratch = tempfile::tempdir().unwrap();
        fs::write(scratch.path().join(name), "{}").unwrap();
        assert!(matches!(Draft::begin(scratch.path(), true), Err(Error::Occupied { .. })), "{name}");
        assert_eq!(names(scratch.path()).unwrap(), [name]);
    }
}
