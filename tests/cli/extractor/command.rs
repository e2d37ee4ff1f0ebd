use serde_json::json;

use crate::harness::{Scratch, conllu};

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    let sentence =
        "Cats/cat/NOUN/2/nsubj hide/VERB/0/root if/SCONJ/5/mark dogs/dog/NOUN/5/nsubj bark/VERB/2/advcl";
    scratch.write("text.conllu", conllu(&[sentence]));
    scratch
}

#[test]
fn json_has_the_fields_of_each_kind() {
    let records = scratch().records(&["extract", "text.conllu"]);
    assert_eq!(
        records[1..3],
        [
            json!({
                "kind": "eventuality", "sent_id": "s1", "pattern": "s-v", "words": ["dog", "bark"], "tokens": [4, 5],
                "skeleton": ["dog", "bark"], "edges": [[1, "nsubj", 0]], "asserted": false
            }),
            json!({"kind": "pair", "sent_id": "s1", "sense": "Condition", "head": ["cat", "hide"], "tail": ["dog", "bark"]}),
        ]
    );
}

#[test]
fn rows_can_be_cut_and_kept_to_one_kind() {
    let scratch = scratch();
    assert_eq!(
        scratch.ok(&["extract", "text.conllu", "--limit", "1"]),
        "eventuality\ts1\ts-v\tcat hide\t1 2\t\t\t\n"
    );
    assert_eq!(
        scratch.ok(&["extract", "text.conllu", "--kind", "pair"]),
        "pair\ts1\tCondition\tcat hide\tdog bark\npair\ts1\tCo_Occurrence\tcat hide\tdog bark\n"
    );
    let table = scratch.ok(&["extract", "text.conllu", "--format", "table"]);
    assert!(table.contains("s1       Condition         cat hide -> dog bark"), "{table}");
}

#[test]
fn a_broken_sentence_stops_it_unless_skipped() {
    let scratch = scratch();
    scratch.write("broken.conllu", conllu(&["a/NOUN/9/nsubj b/VERB/0/root"]));
    let arguments = ["extract", "text.conllu", "broken.conllu", "-o", "out.tsv"];
    assert!(scratch.fails(&arguments).contains("broken.conllu:"));
    assert!(!scratch.path("out.tsv").exists());
    scratch.ok(&[&arguments[..], &["--skip-bad"]].concat());
    assert_eq!(std::fs::read_to_string(scratch.path("out.tsv")).unwrap().lines().count(), 4);
}
