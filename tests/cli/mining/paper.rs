//! The paper's steps 1 to 4, on examples worked out by arithmetic.

use super::{indexed, mined, subject_verb, subject_verb_object};
use crate::harness::Scratch;

fn patterns(scratch: &Scratch) -> Vec<(String, f64, u64)> {
    let learnt =
        scratch.records(&["learn", "idx", "--seeds", "seeds.tsv", "--method", "paper", "-o", "model"]);
    let text = |row: &serde_json::Value| {
        format!("{} {}", row["relation"].as_str().unwrap(), row["pattern"].as_str().unwrap())
    };
    learnt
        .iter()
        .map(|row| (text(row), row["plausibility"].as_f64().unwrap(), row["support"].as_u64().unwrap()))
        .collect()
}

#[test]
fn plausibility_follows_the_equations() {
    let mut sentences = Vec::from(
        [("dog", "tail"), ("cat", "whisker"), ("car", "wheel"), ("bird", "wing"), ("bird", "wing")]
            .map(|(s, o)| subject_verb_object(s, "have", o)),
    );
    sentences.push(subject_verb("dog", "bark"));
    sentences.push("fish/NOUN/4/nsubj do/AUX/4/aux not/PART/4/advmod have/VERB/0/root leg/NOUN/4/obj".into());
    let scratch = indexed(
        &sentences,
        "HasA\tdog\ttail\nHasA\tcat\twhisker\nHasA\tcar\twheel\nHasA\tdog\tbark\nCapableOf\tdog\tbark\n",
    );

    // With |HasA| = 4 and |CapableOf| = 1:
    //   "H have T" in HasA: C = 3, L = 3, U = 1, so F = 9.
    //   "H T" in HasA:      C = 1, L = 1, U = (1/2) / (1/2 + 1/1), so F = 1/3.
    // The first has 9 / (9 + 1/3) = 27/28 of HasA, and the second 1/28, which is under 0.05.
    let [capable, has] = &patterns(&scratch)[..] else { panic!("two patterns are kept") };
    assert_eq!(capable, &("CapableOf pattern { H[]; T -[nsubj]-> H }".into(), 1.0, 1));
    assert_eq!(
        (&*has.0, has.2),
        (r#"HasA pattern { H[]; T[]; X[lemma="have"]; X -[nsubj]-> H; X -[obj]-> T }"#, 3)
    );
    assert!((has.1 - 27.0 / 28.0).abs() < 1e-12);

    let tuples = mined(&scratch, &["idx", "--model", "model", "--relation", "HasA"]);
    assert_eq!(tuples, ["bird|HasA|wing", "car|HasA|wheel", "cat|HasA|whisker", "dog|HasA|tail"]);
    // The fault that the paper admits is part of its method.
    assert!(mined(&scratch, &["idx", "--model", "model"]).contains(&"cat|CapableOf|have".into()));
}

#[test]
fn a_structure_is_connected_and_its_words_occur_once() {
    let sentences = [
        subject_verb_object("cow", "eat", "grass"),
        subject_verb_object("bee", "make", "honey"),
        subject_verb_object("dog", "chase", "dog"),
        subject_verb_object("owl", "hunt", "mouse"),
    ];
    let scratch = indexed(
        &sentences,
        "CapableOf\tcows\teating the grass\nCapableOf\tdog\tchase\nUsedFor\towl mouse\thunt\n",
    );
    let expected = "CapableOf pattern { H[]; T1 -[obj]-> T2; T1 << T2; T1 -[nsubj]-> H }";
    assert_eq!(patterns(&scratch), [(expected.into(), 1.0, 1)]);
    assert!(mined(&scratch, &["idx", "--model", "model"]).contains(&"bee|CapableOf|make honey".into()));
}

#[test]
fn a_pair_pattern_crosses_a_sense() {
    let because = |effect: &str, cause: &str| {
        format!(
            "we/PRON/2/nsubj {effect}/VERB/0/root because/SCONJ/5/mark we/PRON/5/nsubj {cause}/VERB/2/advcl"
        )
    };
    let scratch = indexed(&[because("sweat", "run"), because("learn", "read")], "Causes\trun\tsweat\n");
    assert_eq!(patterns(&scratch), [("Causes pattern { H[]; T -[Reason]-> H }".into(), 1.0, 1)]);
    assert_eq!(mined(&scratch, &["idx", "--model", "model"]), ["read|Causes|learn", "run|Causes|sweat"]);
}
