//! Damage to any file ends in the right answer, or in an error that names the file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use aserdex::{Index, Silent};
use rand::Rng;
use rand::seq::SliceRandom;

use super::sample::{QUERIES, Query, Sample};
use super::{copy_of_sample, random, tree, trials};
use crate::harness::{Scratch, conllu};

type Files = BTreeMap<PathBuf, Option<Vec<u8>>>;

/// Some files' new content, or None for their removal. `strangers` are those of another index.
fn damage(files: &[(&PathBuf, &Vec<u8>)], strangers: &Files, random: &mut impl Rng) -> Files {
    let [&(path, sound), &(other, others)] = [(); 2].map(|()| files.choose(random).unwrap());
    let (mut bytes, at) = (sound.clone(), random.gen_range(0..sound.len().max(1)));
    // Footers and indexes are at the end, and are too small for chance to find often.
    let at = if random.gen_ratio(1, 4) { sound.len().saturating_sub(1 + at % 200) } else { at };
    match (random.gen_range(0..10), strangers.get(path)) {
        (0, _) => return [(path.clone(), None)].into(),
        (1, _) => return [(path.clone(), Some(others.clone())), (other.clone(), Some(bytes))].into(),
        // With another index's manifest, it is all the other files that are wrong.
        (2, Some(Some(stranger))) if !path.ends_with("manifest.json") => bytes.clone_from(stranger),
        (3, _) => bytes.truncate(at),
        (4, _) => bytes.push(b'x'),
        (5, _) => bytes.iter_mut().skip(at).take(512).for_each(|byte| *byte = 0),
        _ => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << random.gen_range(0..8)),
    }
    [(path.clone(), Some(bytes))].into()
}

fn run_trials(
    root: &Path,
    strangers: &Files,
    chosen: fn(&Path) -> bool,
    queries: &[(&str, Query)],
    trials: usize,
) {
    let (index, model, sound) = (root.join("index"), root.join("model"), tree(root));
    let files: Vec<_> = sound
        .iter()
        .filter_map(|(path, bytes)| bytes.as_ref().filter(|_| chosen(path)).map(|bytes| (path, bytes)))
        .collect();
    let expected: Vec<_> =
        queries.iter().map(|(_, query)| query(&Index::open(&index).unwrap(), &model).unwrap()).collect();
    assert!(expected.iter().all(|answer| !answer.is_empty()));
    let put = |path: &Path, bytes: &Option<Vec<u8>>| match bytes {
        Some(bytes) => fs::write(root.join(path), bytes).unwrap(),
        None => fs::remove_file(root.join(path)).unwrap(),
    };
    let (mut right, mut refused, mut found) = (0, 0, 0);
    for trial in 0..trials {
        let mut damaged = damage(&files, strangers, &mut random(trial));
        damaged.retain(|path, bytes| sound[path] != *bytes);
        damaged.iter().for_each(|(path, bytes)| put(path, bytes));
        let names = |error: &aserdex::Error, path: &PathBuf| {
            error.to_string().contains(&format!("{}:", path.display()))
        };
        let context = format!("trial {trial}, {:?}", damaged.keys());
        let mut refuse = |name, error| {
            assert!(damaged.keys().any(|path| names(&error, path)), "{context}, {name}: {error}");
            refused += 1;
        };
        let data: Vec<_> = damaged
            .keys()
            .filter(|path| path.starts_with("index") && path.extension() != Some("lock".as_ref()))
            .collect();
        match Index::open(&index) {
            Err(error) => refuse("open", error),
            Ok(index) => {
                for ((name, query), expected) in queries.iter().zip(&expected) {
                    match query(&index, &model) {
                        Ok(answer) if answer == *expected => right += 1,
                        Ok(_) => panic!("{context}: {name} gave a wrong answer"),
                        Err(error) => refuse(name, error),
                    }
                }
                let errors = index.verify(&Silent).unwrap().damage;
                let names_all = data.iter().all(|path| errors.iter().any(|error| names(error, path)));
                assert!(names_all && errors.len() == data.len(), "{context}: {errors:?}");
            }
        }
        found += usize::from(!data.is_empty());
        damaged.keys().for_each(|path| put(path, &sound[path]));
    }
    println!(
        "{trials} trials: {right} right answers, {refused} errors that name the file; verify found {found}"
    );
    assert!(refused > 0);
}

fn strangers() -> Files {
    tree(&Sample::build(&Scratch::new().path("other"), &["cooking", "bees"]).directory)
}

#[test]
fn damage_to_an_index_never_gives_a_wrong_answer() {
    let is_chosen = |path: &Path| path.starts_with("index");
    run_trials(&copy_of_sample().path(""), &strangers(), is_chosen, &QUERIES, trials(150, 10_000));
}

#[test]
fn damage_to_a_model_never_gives_a_wrong_answer() {
    // The patterns are the user's to edit, so they have no checksum.
    let is_chosen = |path: &Path| path.starts_with("model") && !path.ends_with("patterns.tsv");
    let queries: Vec<_> = QUERIES.into_iter().filter(|(name, _)| *name == "mine").collect();
    run_trials(&copy_of_sample().path(""), &strangers(), is_chosen, &queries, trials(60, 2000));
}

/// Tables past 64 KiB are not digested when they are opened, so RocksDB's own checksums must hold.
#[test]
fn damage_to_large_tables_never_gives_a_wrong_answer() {
    let built = |step: usize| {
        let word = |number: usize| {
            (0..3).map(|at| char::from(b'a' + (number / 26_usize.pow(at) % 26) as u8)).collect::<String>()
        };
        let sentences: Vec<_> = (0..2200)
            .map(|at| {
                format!(
                    "s{0}/NOUN/2/nsubj v{0}/VERB/0/root o{1}/NOUN/2/obj",
                    word(at),
                    word(at * step % 2200)
                )
            })
            .collect();
        let scratch = Scratch::new();
        scratch.write("corpus.conllu", conllu(&sentences.iter().map(String::as_str).collect::<Vec<_>>()));
        scratch.ok(&["build", "corpus.conllu", "-o", "index", "--no-domains"]);
        scratch
    };
    let (scratch, strangers) = (built(1), tree(&built(7).path("")));
    let is_table = |path: &Path| path.extension() == Some("sst".as_ref());
    assert!(
        strangers
            .iter()
            .filter(|(path, _)| is_table(path))
            .all(|(_, bytes)| bytes.as_ref().unwrap().len() > 1 << 16)
    );
    let every_row: Query = |index, _| {
        let tables = index.tables()?;
        let mut rows = String::new();
        for table in aserdex::index::domains::Table::ALL {
            for id in 0..index.term_count() as u32 {
                let (cells, holders) =
                    (tables.cells(table, aserdex::index::domains::TermId(id))?, tables.holders(table, id)?);
                rows.extend((cells.len() + holders.len() > 0).then(|| format!("{id}{cells:?}{holders:?}")));
            }
        }
        Ok(rows)
    };
    run_trials(&scratch.path(""), &strangers, is_table, &[("every row", every_row)], trials(20, 1000));
}

#[test]
fn verify_names_every_damaged_file() {
    let scratch = copy_of_sample();
    assert!(scratch.ok(&["verify", "index"]).starts_with("index: ok"));
    fs::remove_file(scratch.path("index/generation-1/pairs")).unwrap();
    scratch.write("index/generation-1/tables/CURRENT", "MANIFEST-000009\n");
    let message = scratch.fails(&["verify", "index"]);
    assert!(["/pairs:", "/CURRENT:", "2 faults"].iter().all(|part| message.contains(part)), "{message}");

    assert!(scratch.ok(&["verify", "model"]).starts_with("model: ok"));
    scratch.write("model/patterns.tsv", "relation\tplausibility\tpattern\nCapableOf\t0.5\tpattern { H }\n");
    assert!(scratch.fails(&["verify", "model"]).contains("patterns.tsv:2:"));
    fs::remove_file(scratch.path("model/tables/trees")).unwrap();
    scratch.write("model/tables/heads", "");
    let message = scratch.fails(&["verify", "model"]);
    assert!(["/trees:", "/heads:", "2 faults"].iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_newer_format_is_refused_as_newer_and_a_model_is_no_index() {
    let scratch = copy_of_sample();
    assert!(scratch.fails(&["info", "model"]).contains("an index and a model mixed up"));
    scratch.write("model/manifest.json", r#"{"aserdex_format": 2}"#);
    assert!(scratch.fails(&["mine", "index", "--model", "model"]).contains("version 2 is newer"));
    scratch.write("index/manifest.json", r#"{"aserdex_format": 2}"#);
    assert!(scratch.fails(&["find", "index", "bee"]).contains("version 2 is newer"));
}
