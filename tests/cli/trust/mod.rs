//! The promises of docs/reliability.md.

mod builds;
mod crashes;
mod damage;
mod fixture;
mod forgery;
mod info;
mod limits;
mod mutations;
mod sample;
mod sharing;
mod targets;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::harness::{Run, Scratch};

/// Built once a run. Tests only read it.
static SAMPLE: LazyLock<sample::Sample> = LazyLock::new(|| {
    sample::Sample::build(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("trust"), &sample::TOPICS)
});

/// The number of trials: the second if `ASERDEX_FULL` is set.
fn trials(quick: usize, full: usize) -> usize {
    if std::env::var_os("ASERDEX_FULL").is_some() { full } else { quick }
}

fn random(seed: usize) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed as u64)
}

/// A scratch directory with the sample's `corpus.conllu`, `seeds.tsv`, `index` and `model`, and a
/// smaller corpus, `other.conllu`.
fn copy_of_sample() -> Scratch {
    let scratch = Scratch::new();
    assert!(
        Command::new("cp")
            .arg("-R")
            .arg(SAMPLE.directory.join("."))
            .arg(scratch.path(""))
            .status()
            .unwrap()
            .success()
    );
    scratch.write("other.conllu", sample::corpus(&["bees"]));
    scratch
}

/// Everything under a directory, by relative path: a file with its bytes, a directory with None.
fn tree(root: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let (mut tree, mut pending) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(directory) = pending.pop() {
        for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
            tree.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).ok());
            pending.extend(path.is_dir().then_some(path));
        }
    }
    tree
}

fn names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    itertools::sorted(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())).collect()
}

/// Runs a script in the scratch directory. In it, `aserdex` is the binary on two threads.
fn shell(scratch: &Scratch, script: &str) -> Run {
    let script = format!("aserdex() {{ \"$0\" --threads 2 \"$@\"; }}\n{script}");
    let mut shell = Command::new("bash");
    shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_aserdex")])
        .current_dir(scratch.path(""))
        .output()
        .unwrap()
        .into()
}
