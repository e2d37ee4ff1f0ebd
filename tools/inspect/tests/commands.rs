//! Each command, on the index in `fixtures/format-v1`.

use std::fs;
use std::path::Path;
use std::process::Command;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/format-v1");

/// The standard output of a command on an index, which must end with this status.
#[track_caller]
fn inspect(status: i32, command: &str, index: &Path, arguments: &[&str]) -> String {
    let run = Command::new(env!("CARGO_BIN_EXE_aserdex-inspect"))
        .arg(command)
        .arg(index)
        .args(arguments)
        .output()
        .unwrap();
    assert_eq!(run.status.code(), Some(status), "{}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

/// The rows of a command on the fixture, without comments and header.
#[track_caller]
fn rows(command: &str, arguments: &[&str]) -> Vec<Vec<String>> {
    let text = inspect(0, command, &Path::new(FIXTURE).join("index"), arguments);
    let lines = text.lines().filter(|line| !line.starts_with('#')).skip(1);
    lines.map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

fn copy_of_fixture() -> tempfile::TempDir {
    let scratch = tempfile::tempdir().unwrap();
    assert!(
        Command::new("cp")
            .arg("-R")
            .arg(format!("{FIXTURE}/index/."))
            .arg(scratch.path())
            .status()
            .unwrap()
            .success()
    );
    scratch
}

#[test]
fn sections_add_up_to_the_sizes_on_disk() {
    let files = rows("files", &[]);
    assert!(files.iter().any(|row| row[0] == "tables/CURRENT"));
    for row in files.iter().filter(|row| !row[0].contains('/')) {
        let size = fs::metadata(format!("{FIXTURE}/index/generation-1/{}", row[0])).unwrap().len();
        assert_eq!(row[2..5].iter().map(|bytes| bytes.parse::<u64>().unwrap()).sum::<u64>(), size);
    }
    assert!(inspect(0, "files", &Path::new(FIXTURE).join("model"), &[]).contains("concepts"));
}

#[test]
fn the_dictionary_is_listed_by_prefix() {
    let words = rows("dictionary", &["bee"]);
    assert_eq!(words[0][1], "bee");
    assert!(words.len() > 1 && words.iter().all(|row| row[1].starts_with("bee")));
}

#[test]
fn a_posting_list_names_graphs_that_hold_the_word() {
    for kind in ["sentence", "eventuality"] {
        let containers = rows("posting", &["nectar", "--kind", kind]);
        assert_eq!(containers[0][..2], ["0", "array"]);
        for graph in containers[0][3].split(' ') {
            assert!(rows("graph", &[graph, "--kind", kind]).iter().any(|row| row[3] == "nectar"));
        }
    }
    assert!(!rows("posting", &["nsubj", "--label"]).is_empty());
}

#[test]
fn a_pair_shows_both_its_ends_and_what_is_absent_is_an_error() {
    let index = Path::new(FIXTURE).join("index");
    assert_eq!(inspect(0, "graph", &index, &["0", "--kind", "pair"]).matches("# eventuality").count(), 2);
    inspect(2, "graph", &index, &["99999999999"]);
    inspect(2, "vector", &index, &["zebra"]);
}

#[test]
fn a_vector_has_unit_length() {
    let squares: f64 =
        rows("vector", &["bee"]).iter().map(|row| row[3].parse::<f64>().unwrap().powi(2)).sum();
    assert!((squares - 1.0).abs() < 1e-4, "{squares}");
}

#[test]
fn a_copy_is_equal_and_a_model_is_not() {
    let copy = copy_of_fixture();
    assert_eq!(inspect(0, "compare", copy.path(), &[&format!("{FIXTURE}/index")]), "");
    assert!(
        inspect(1, "compare", copy.path(), &[&format!("{FIXTURE}/model")])
            .contains("description.counts.sentences")
    );
}

#[test]
fn damage_is_told_by_block_and_by_graph_with_or_without_the_manifest() {
    let copy = copy_of_fixture();
    let sentences = |report: &str| -> Vec<usize> {
        let line = report.lines().find(|line| line.ends_with("sentences are readable")).unwrap();
        line.split(' ').filter_map(|word| word.parse().ok()).collect()
    };
    let sound = sentences(&inspect(0, "damage", copy.path(), &[]));
    assert_eq!(sound[0], sound[1]);

    let path = copy.path().join("generation-1/sentences");
    let mut bytes = fs::read(&path).unwrap();
    bytes[5000] ^= 1;
    fs::write(path, bytes).unwrap();
    let report = inspect(1, "damage", copy.path(), &[]);
    assert!(report.starts_with("sentences\tdamaged") && report.contains("first bad: [1]"), "{report}");
    assert!((1..sound[0]).contains(&sentences(&report)[0]));

    fs::remove_file(copy.path().join("manifest.json")).unwrap();
    assert_eq!(sentences(&inspect(1, "damage", copy.path(), &[])), sentences(&report));
}
