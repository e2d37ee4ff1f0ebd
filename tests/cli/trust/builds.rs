//! What a build or an output file may replace.

use std::fs;
use std::process::Stdio;

use aserdex::render::WholeFile;

use super::{copy_of_sample, names, sample, shell, tree};
use crate::harness::Scratch;

fn sentences(scratch: &Scratch) -> u64 {
    scratch.records(&["info", "index"])[0]["sentences"].as_u64().unwrap()
}

#[test]
fn nothing_foreign_is_written_into_or_replaced() {
    let scratch = copy_of_sample();
    fs::create_dir(scratch.path("project")).unwrap();
    scratch.write("project/manifest.json", r#"{"name": "a project"}"#);
    let before = tree(&scratch.path(""));
    for output in ["project", "seeds.tsv", "model", "."] {
        assert!(
            scratch
                .fails(&["build", "other.conllu", "-o", output, "--force"])
                .contains("not part of an index")
        );
    }
    for output in ["project", "seeds.tsv", "index", "."] {
        let message = scratch.fails(&["learn", "index", "--seeds", "seeds.tsv", "-o", output, "--force"]);
        assert!(message.contains("not part of a model"), "{message}");
    }
    assert!(tree(&scratch.path("")) == before);
}

#[test]
fn only_force_and_a_good_input_replace_an_index() {
    let scratch = copy_of_sample();
    scratch.write("bad.conllu", sample::corpus(&["bees"]) + "1\tbroken\n");
    let (before, old) = (tree(&scratch.path("")), sentences(&scratch));
    assert!(scratch.fails(&["build", "other.conllu", "-o", "index"]).contains("--force"));
    assert!(scratch.fails(&["build", "bad.conllu", "-o", "index", "--force"]).contains("bad.conllu:"));
    assert!(scratch.fails(&["build", "bad.conllu", "-o", "a/b/c"]).contains("bad.conllu:"));
    assert!(tree(&scratch.path("")) == before);
    scratch.ok(&["build", "other.conllu", "-o", "index", "--force"]);
    assert!(sentences(&scratch) < old);
}

#[test]
fn the_output_may_be_an_input() {
    let scratch = copy_of_sample();
    let old = sentences(&scratch);
    scratch.write("more.conllu", sample::corpus(&["music"]));
    scratch.ok(&["build", "index", "more.conllu", "-o", "index", "--force"]);
    assert_eq!(sentences(&scratch) - old, sample::corpus(&["music"]).matches("# sent_id").count() as u64);
    assert_eq!(names(&scratch.path("index")), ["build.lock", "generation-2", "manifest.json"]);
    scratch.ok(&["verify", "index"]);
}

#[test]
fn of_two_builds_one_wins_and_the_other_says_why() {
    let scratch = copy_of_sample();
    let mut first =
        scratch.command(&["build", "-", "-o", "index", "--force"]).stdin(Stdio::piped()).spawn().unwrap();
    // The pipe is smaller than this, so the write returns only once the build is reading.
    std::io::Write::write_all(
        first.stdin.as_mut().unwrap(),
        sample::corpus(&["bees", "pets", "music"]).as_bytes(),
    )
    .unwrap();
    assert!(scratch.fails(&["build", "other.conllu", "-o", "index", "--force"]).contains("another build"));
    assert!(first.wait().unwrap().success());
    assert_ne!(scratch.ok(&["find", "index", "piano", "--count"]), "0\n");
}

#[test]
fn an_output_file_has_one_writer_and_appears_when_finished() {
    let scratch = Scratch::new();
    for name in ["out".to_owned(), "n".repeat(255)] {
        let path = scratch.path(&name);
        let file = WholeFile::create(&path).unwrap();
        assert!(WholeFile::create(&path).is_err_and(|error| error.to_string().contains("another command")));
        assert!(!path.exists());
        file.finish().unwrap();
        fs::remove_file(path).unwrap();
    }
    assert!(names(&scratch.path("")).is_empty());
}

#[test]
fn output_to_a_descriptor_keeps_the_file_behind_it() {
    let script = "echo first >log; aserdex find index zebra --count -o /dev/stdout >>log; cat log";
    assert_eq!(shell(&copy_of_sample(), script).stdout, "first\n0\n");
}
