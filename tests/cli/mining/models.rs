//! A model of the demo corpus: its scores, its queries and its folder.

use std::fs;

use serde_json::Value;

use super::{mined, subject_verb_object};
use crate::harness::{Scratch, conllu, demo_index, fixture};

fn learnt(options: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .ok(&[&["learn", demo_index(), "--seeds", &fixture("demo/seeds.tsv"), "-o", "model"], options]
            .concat());
    scratch
}

fn all(scratch: &Scratch, options: &[&str]) -> Vec<Value> {
    scratch.records(&[&["mine", demo_index(), "--model", "model", "--min-score", "0"], options].concat())
}

#[test]
fn scores_descend_from_1_to_0_and_seeds_are_marked() {
    let scratch = learnt(&[]);
    let tuples = all(&scratch, &[]);
    let scores: Vec<_> = tuples.iter().map(|tuple| tuple["score"].as_f64().unwrap()).collect();
    assert!(scores.is_sorted_by(|a, b| a >= b) && scores[0] <= 1.0 && scores[scores.len() - 1] >= 0.0);
    let seeds = fs::read_to_string(fixture("demo/seeds.tsv")).unwrap();
    let is_listed = |tuple: &Value| {
        seeds.lines().any(|line| {
            line == ["relation", "head", "tail"].map(|field| tuple[field].as_str().unwrap()).join("\t")
        })
    };
    assert!(
        tuples.iter().filter(|tuple| is_listed(tuple)).map(|tuple| assert_eq!(tuple["seed"], true)).count()
            > 150
    );

    let run = scratch.run(&["mine", demo_index(), "--model", "model"]);
    assert_eq!(run.stdout.lines().count(), scores.iter().filter(|&&score| score >= 0.5).count());
    assert!(run.stderr.contains("the list stops at score 0.5"), "{}", run.stderr);
    assert_eq!(all(&scratch, &["--top", "10%"]), tuples[..tuples.len().div_ceil(10)]);
    assert_eq!(all(&scratch, &["--threads", "1", "--memory", "1M"]), tuples);
}

#[test]
fn held_out_seeds_rank_near_the_top() {
    let (scratch, seeds) = (Scratch::new(), fs::read_to_string(fixture("demo/seeds.tsv")).unwrap());
    let part = |held_out: bool| {
        seeds
            .lines()
            .enumerate()
            .filter(|(at, _)| (at % 5 == 0) == held_out)
            .map(|(_, line)| format!("{line}\n"))
            .collect::<String>()
    };
    scratch.write("train.tsv", part(false));
    scratch.write("test.tsv", part(true));
    scratch.ok(&["mine", demo_index(), "--seeds", "train.tsv", "--novel", "--top", "25%", "-o", "top.tsv"]);
    let measures = scratch.records(&["evaluate", "top.tsv", "--seeds", "train.tsv", "--test", "test.tsv"]);
    assert!(measures.last().unwrap()["recall"].as_f64().unwrap() > 0.5, "{:?}", measures.last());
}

#[test]
fn a_query_gives_the_scores_of_a_full_run() {
    let scratch = learnt(&[]);
    let tuples = all(&scratch, &[]);
    for tuple in tuples.iter().step_by(tuples.len() / 8) {
        for fields in [&["head"][..], &["tail", "relation"], &["head", "tail"]] {
            let options: Vec<_> = fields
                .iter()
                .map(|field| format!("--{field}={}", tuple[field].as_str().unwrap()))
                .chain(["--exact".into()])
                .collect();
            let expected: Vec<_> = tuples
                .iter()
                .filter(|other| fields.iter().all(|field| other[field] == tuple[field]))
                .cloned()
                .collect();
            assert_eq!(
                all(&scratch, &options.iter().map(String::as_str).collect::<Vec<_>>()),
                expected,
                "{options:?}"
            );
        }
    }
}

#[test]
fn every_tuple_has_evidence_whose_pattern_is_a_search_request() {
    let scratch = learnt(&[]);
    assert!(
        all(&scratch, &["--evidence", "1"])
            .iter()
            .all(|tuple| tuple["evidence"].as_array().is_some_and(|evidence| evidence.len() == 1))
    );
    let evidence =
        &all(&scratch, &["--head", "flutes", "--relation", "madeof", "--tail", "metal", "--evidence", "3"])
            [0]["evidence"][0];
    assert!(evidence["text"].as_str().unwrap().contains("metal"));
    assert!(
        scratch
            .ok(&["search", demo_index(), evidence["pattern"].as_str().unwrap(), "--kind", "eventuality"])
            .contains("metal")
    );
}

#[test]
fn a_model_applies_to_another_index() {
    let scratch = learnt(&[]);
    scratch.write("other", conllu(&[&subject_verb_object("walrus", "have", "tusk")]));
    scratch.ok(&["build", "other", "-o", "idx", "--no-domains"]);
    assert_eq!(mined(&scratch, &["idx", "--model", "model", "--top", "1"]), ["walrus|HasA|tusk"]);
}

#[test]
fn labels_add_true_tuples_and_sink_false_ones() {
    let scratch = Scratch::new();
    scratch.write(
        "labels.csv",
        "relation,head,tail,label\nMadeOf,flute,metal,0\nHasA,song,melody,1\nHasA,band,singer,\n",
    );
    let scratch = learnt(&["--labels", scratch.path("labels.csv").to_str().unwrap()]);
    let tuple = |head, relation, tail| {
        all(&scratch, &["--head", head, "--relation", relation, "--tail", tail]).remove(0)
    };
    assert_eq!(tuple("flute", "MadeOf", "metal")["score"], 0);
    assert_eq!(tuple("song", "HasA", "melody")["seed"], true);
    assert_eq!(tuple("band", "HasA", "singer")["seed"], false);
}

#[test]
fn edited_patterns_are_used_checked_and_kept() {
    let scratch = learnt(&[]);
    let edit = |rows: &str| {
        scratch
            .write("model/patterns.tsv", format!("relation\tplausibility\tpattern\r\n# mine\r\n\r\n{rows}"))
    };
    edit("Causes\t0.5\tpattern { V[lemma=\"pollinate\"]; V -[nsubj]-> H; V -[obj]-> T }\r\n");
    let tuples = mined(&scratch, &[demo_index(), "--model", "model", "--min-score", "0"]);
    assert!(
        tuples.iter().all(|tuple| tuple.contains("|Causes|"))
            && tuples.iter().any(|tuple| tuple.starts_with("bee|")),
        "{tuples:?}"
    );

    let relearn = ["learn", demo_index(), "--seeds", &fixture("demo/seeds.tsv"), "-o", "model"];
    assert!(scratch.fails(&relearn).contains("edited since it was learnt"));
    for (row, cause) in [
        ("Causes\t0.5\tpattern { H -[obj-> T }", "in the pattern, at column"),
        ("Causes\t0.5\tpattern { H -[obj]-> X }", "a pattern needs a node H and a node T"),
        ("Causes\t7\tpattern { H -> T }", "plausibility and uniqueness run from 0 to 1"),
        ("Causes\tmuch\tpattern { H -> T }", "invalid float"),
        ("Heals\t0.5\tpattern { H -> T }", "the seeds have no relation `Heals`"),
    ] {
        edit(row);
        let message = scratch.fails(&["mine", demo_index(), "--model", "model"]);
        assert!(message.contains(&format!("patterns.tsv:4: {cause}")), "{message}");
    }
    scratch.ok(&[&relearn[..], &["--force"]].concat());
    assert!(scratch.fails(&[&relearn[..5], &["."]].concat()).contains("not part of a model"));
}

#[test]
fn conceptnet_assertions_read_back_as_the_same_tuples() {
    let scratch = learnt(&[]);
    let command = ["mine", demo_index(), "--model", "model", "--relation", "UsedFor"];
    scratch.ok(&[&command[..], &["-o", "tuples.tsv"]].concat());
    scratch.ok(&[&command[..], &["-o", "assertions.csv", "--format", "conceptnet"]].concat());
    for [left, right] in [["tuples.tsv", "assertions.csv"], ["assertions.csv", "tuples.tsv"]] {
        assert_eq!(scratch.records(&["evaluate", left, "--seeds", right])[0]["novel_tuples"], 0);
    }
    assert!(
        scratch
            .ok(&[&command[..], &["--format", "turtle"]].concat())
            .contains("\nc:saw r:UsedFor c:cut_branch .\n")
    );
}
