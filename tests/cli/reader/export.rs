//! `export`, and the way back.

use serde_json::json;

use super::{aser, build, graphs, refusal};
use crate::harness::{Scratch, demo_index};

const KINDS: [&str; 3] = ["sentence", "eventuality", "pair"];

#[test]
fn exported_sentences_build_the_same_index() {
    let scratch = Scratch::new();
    let original = KINDS.map(|kind| scratch.records(&["export", demo_index(), "--kind", kind]));
    for file in ["out.conllu", "out.jsonl"] {
        scratch.ok(&["export", demo_index(), "-o", file]);
        build(&scratch, &[file]);
        assert!(KINDS.map(|kind| graphs(&scratch, kind)) == original, "{file}");
    }
}

#[test]
fn exported_eventualities_and_pairs_build_the_same_index() {
    let scratch = aser::indexed();
    let original = KINDS.map(|kind| graphs(&scratch, kind));
    for format in ["conllu", "jsonl"] {
        for kind in ["eventuality", "pair"] {
            scratch.ok(&["export", "idx", "--kind", kind, "--format", format, "-o", kind]);
        }
        build(&scratch, &["eventuality", "pair"]);
        assert_eq!(KINDS.map(|kind| graphs(&scratch, kind)), original, "{format}");
    }
}

#[test]
fn a_ud_sentence_comes_back_as_it_was() {
    let sentence = "# newdoc id = d\n# sent_id = s\n# text = Ana's left\n\
        1\tAna\tAna\tPROPN\tNNP\tNumber=Sing\t3\tnsubj:outer\t_\tSpaceAfter=No\n\
        2\t's\thave\tAUX\t_\t_\t3\taux\t_\t_\n3\tleft\tleave\tVERB\tVBN\t_\t0\troot\t_\t_\n\n";
    assert_eq!(Scratch::indexed(sentence).ok(&["export", "idx", "--format", "conllu"]), sentence);
}

#[test]
fn rows_have_one_header_however_many_there_are() {
    let (scratch, index) = (Scratch::new(), aserdex::Index::open(demo_index()).unwrap());
    let rows = scratch.ok(&["export", demo_index(), "--kind", "eventuality", "--format", "csv"]);
    assert_eq!(rows.lines().count(), index.count(aserdex::Kind::Eventuality) + 1);
    assert_eq!(rows.lines().filter(|row| row.starts_with("id,kind,")).count(), 1);
    let rows = aser::indexed().ok(&["export", "idx", "--limit", "1"]);
    let columns = "eventuality\ti be hungry\t5\ts-be-a\ti be hungry\tPRP VBP JJ\t3>nsubj>1 3>cop>2";
    assert_eq!(rows, format!("{}\t{columns}\n", aser::id(1)));
}

#[test]
fn an_eventuality_at_the_limit_comes_back_whole_and_a_larger_one_is_refused() {
    let scratch = Scratch::new();
    let tokens: Vec<_> =
        (0..4000).map(|head| json!({"form": "very", "head": head, "deprel": "advmod"})).collect();
    let edges =
        |count: usize| json!((0..count).map(|at| (4000 - at % 2, "conj", at / 2 + 1)).collect::<Vec<_>>());
    let line =
        |count| json!({"kind": "eventuality", "tokens": tokens, "extra_edges": edges(count)}).to_string();
    scratch.write("full.jsonl", line(4000));
    build(&scratch, &["full.jsonl"]);
    let stored = &graphs(&scratch, "eventuality")[0];
    assert!(stored["extra_edges"] == edges(4000) && stored["tokens"][3999]["head"] == 3999);
    scratch.write("over.jsonl", line(4001));
    assert!(refusal(&scratch, "over.jsonl").contains("over.jsonl:1: eventuality too long"));
}
