//! `aserdex search` as a user runs it.

use std::io::{BufRead, BufReader};

use itertools::Itertools;
use serde_json::json;

use crate::harness::{Scratch, conllu};

const MEALS: &str = r#"pattern { V[lemma="eat"|"drink"]; V -[nsubj]-> S; V -[obj]-> O } without { V -[advmod]-> N; N[lemma="not"] }"#;

fn meals() -> Scratch {
    Scratch::indexed(&conllu(&[
        "Bears/bear/NOUN/2/nsubj eat/VERB/0/root honey/NOUN/2/obj",
        "Cows/cow/NOUN/4/nsubj do/AUX/4/aux not/PART/4/advmod eat/VERB/0/root meat/NOUN/4/obj",
        "Young/young/ADJ/2/amod cats/cat/NOUN/3/nsubj drink/VERB/0/root milk/NOUN/3/obj daily/ADV/3/advmod",
        "Badgers/badger/NOUN/2/nsubj ate/eat/VERB/0/root Honey/honey/NOUN/2/obj",
        "Bees/bee/NOUN/2/nsubj sleep/VERB/0/root because/SCONJ/5/mark winter/NOUN/5/nsubj comes/come/VERB/2/advcl",
        "Owls/owl/NOUN/2/nsubj hunt/VERB/0/root at/ADP/4/case night/NOUN/2/obl",
    ]))
}

/// Sentences in which every word hangs from the one before.
fn chains(sentences: usize, words: usize) -> Scratch {
    let chain =
        (0..words).map(|head| format!("w/NOUN/{head}/{}", if head == 0 { "root" } else { "nmod" })).join(" ");
    Scratch::indexed(&conllu(&vec![chain.as_str(); sentences]))
}

#[test]
fn rows_have_a_column_for_each_node_and_the_sent_id() {
    let scratch = meals();
    assert_eq!(
        scratch.ok(&["search", "idx", MEALS, "--header"]),
        "V\tS\tO\tsent_id\neat\tBears\thoney\ts1\ndrink\tcats\tmilk\ts3\nate\tBadgers\tHoney\ts4\n"
    );
    assert_eq!(
        scratch.ok(&["search", "idx", MEALS, "--columns", "S.lemma,O.deprel", "--limit", "1"]),
        "bear\tobj\ts1\n"
    );
    assert_eq!(
        scratch.records(&["search", "idx", MEALS])[2],
        json!({
            "V": "ate", "S": "Badgers", "O": "Honey", "sent_id": "s4", "text": "Badgers ate Honey",
            "lemmas": {"V": "eat", "S": "badger", "O": "honey"}, "tokens": {"V": 2, "S": 1, "O": 3},
        })
    );
}

#[test]
fn matches_are_counted_and_grouped() {
    let scratch = meals();
    assert_eq!(scratch.ok(&["search", "idx", MEALS, "--count"]), "3\n");
    assert_eq!(scratch.ok(&["search", "idx", "without { X[upos=ADV] }", "--count"]), "5\n");
    assert_eq!(
        scratch.records(&["search", "idx", MEALS, "--group-by", "V.lemma,O.lemma"]),
        [
            json!({"V.lemma": "eat", "O.lemma": "honey", "count": 2}),
            json!({"V.lemma": "drink", "O.lemma": "milk", "count": 1})
        ]
    );
    assert!(scratch.fails(&["search", "idx", MEALS, "--group-by", "N.lemma"]).contains("V, S, O"));
    assert!(scratch.fails(&["search", "idx", "pattern { count[] }"]).contains("another name"));
}

#[test]
fn the_concordance_aligns_and_marks_the_captures() {
    assert_eq!(
        meals().ok(&[
            "search",
            "idx",
            "pattern { V[lemma=drink|hunt]; V -[obj|obl]-> O }",
            "--format",
            "table"
        ]),
        "s3  Young cats [V: drink] [O: milk] daily\ns6        Owls [V: hunt] at [O: night]\n"
    );
}

#[test]
fn eventualities_and_pairs_lead_back_to_their_sentence() {
    let scratch = meals();
    let found = scratch.records(&["search", "idx", "pattern { V -[obl:at]-> T }", "--kind", "eventuality"]);
    assert_eq!(
        (&found[0]["T"], &found[0]["sent_id"], &found[0]["frequency"]),
        (&json!("night"), &json!("s6"), &json!(1))
    );
    let found =
        scratch.records(&["search", "idx", "pattern { A -[Reason]-> B; B -[nsubj]-> S }", "--kind", "pair"]);
    assert_eq!(
        (&found[0]["A"], &found[0]["S"], &found[0]["sent_id"]),
        (&json!("sleep"), &json!("winter"), &json!("s5"))
    );
}

#[test]
fn conllu_holds_each_matching_sentence_once_and_can_be_indexed_again() {
    let (scratch, request) = (meals(), "pattern { V[lemma=drink|hunt]; V -[nsubj|obj]-> X }");
    scratch.ok(&["search", "idx", request, "-o", "found.conllu"]);
    let text = std::fs::read_to_string(scratch.path("found.conllu")).unwrap();
    assert_eq!(
        text.lines()
            .filter(|line| line.starts_with("# match") || line.starts_with("# sent_id"))
            .collect_vec(),
        ["# match = V:3 X:2", "# match = V:3 X:4", "# sent_id = s3", "# match = V:2 X:1", "# sent_id = s6"]
    );
    scratch.ok(&["build", "found.conllu", "-o", "found.idx"]);
    assert_eq!(scratch.ok(&["search", "found.idx", request]), scratch.ok(&["search", "idx", request]));
}

#[test]
fn html_draws_each_match_and_escapes_the_request() {
    let page =
        meals().ok(&["search", "idx", "pattern { V[form<>\"<script>\"]; V -[obj]-> O }", "--format", "html"]);
    assert_eq!(page.matches("<svg").count(), 4);
    assert!(page.contains("Honey") && !page.contains("<script>"));
}

#[test]
fn a_request_may_come_from_a_file_or_a_pipe() {
    let scratch = meals();
    scratch.write("meals.req", format!("\u{feff}% meals\r\n{MEALS}\r\n"));
    assert_eq!(scratch.ok(&["search", "idx", "--file", "meals.req", "--count"]), "3\n");
    assert_eq!(scratch.pipe(&["search", "idx", "-", "--count"], MEALS).stdout, "3\n");
    assert!(scratch.pipe(&["search", "idx", "-"], "é".repeat(40_000)).stderr.contains("65536 bytes"));
}

#[test]
fn the_plan_starts_from_the_rarest_constraint() {
    let scratch = meals();
    let plan = scratch.ok(&[
        "search",
        "idx",
        "pattern { V -[nsubj]-> S; V -[obj]-> O; O[lemma=re\"mil.\"] }",
        "--explain",
    ]);
    assert!(plan.contains("sentence\npostings O[lemma=re\"mil.\"]: 1 list, 1 graphs left\n"), "{plan}");
    assert!(plan.contains("\npattern  bind O["), "{plan}");
    assert!(scratch.ok(&["search", "idx", "pattern { V -[nsubj]-> S }", "--explain"]).contains("scan "));
}

#[test]
fn what_the_index_lacks_is_named_with_the_likely_one() {
    let scratch = meals();
    for (clause, note) in [
        ("V -[dobj]-> O", "`dobj`. Did you mean `obj`?"),
        ("V -[1=nsbuj]-> O", "`nsbuj`. Did you mean `nsubj`?"),
        ("V -[obl:at]-> O", "--kind eventuality"),
        ("V -[Reason]-> O", "--kind pair"),
        ("V -[root]-> O", "no anchor node"),
        ("V[lema=eat]", "`lema`. Did you mean `lemma`?"),
        ("V[pos=VERB]", "`pos`. Did you mean `upos`?"),
        ("V[upos=verb]", "`verb`. Did you mean `VERB`?"),
        ("V[lemma=ate]", "`ate`. Did you mean `eat`?"),
        ("V[lemma=hony]", "Nearest: honey"),
        ("V[form=bears]", "`bears`. Did you mean `Bears`?"),
    ] {
        let run = scratch.run(&["search", "idx", &format!("pattern {{ {clause} }}"), "--count"]);
        assert!(
            run.code == Some(0) && run.stdout == "0\n" && run.stderr.contains(note),
            "{clause}: {}",
            run.stderr
        );
    }
    assert_eq!(scratch.run(&["search", "idx", MEALS]).stderr, "");
}

#[test]
fn a_request_that_explodes_is_an_error() {
    // One graph that is too much, and many that are too much together.
    for (scratch, request) in [
        (chains(1, 60), "pattern { A[]; B[]; C[]; D[]; E[]; F[] }"),
        (chains(3000, 30), "pattern { A[]; B[]; C[]; D[] }"),
    ] {
        let run = scratch.run(&["search", "idx", request, "--count"]);
        assert!(
            run.code == Some(1) && run.stdout.is_empty() && run.stderr.contains("explodes"),
            "{}",
            run.stderr
        );
    }
    let scratch = chains(1, 1500);
    assert!(
        scratch.fails(&["search", "idx", "pattern { A ->> B }", "-o", "out.tsv"]).contains("matches to list")
    );
    assert!(!scratch.path("out.tsv").exists());
}

#[test]
fn the_longest_sentence_is_searched_in_linear_time() {
    let scratch = chains(1, 8000);
    assert_eq!(scratch.ok(&["search", "idx", "pattern { A -> B; A -> C } ", "--count"]), "0\n");
    assert_eq!(
        scratch.ok(&["search", "idx", "pattern { A[] } without { A -> B; B -> C }", "--count"]),
        "2\n"
    );
}

#[test]
fn listings_are_the_same_at_any_thread_count_and_stream() {
    let scratch = chains(2500, 12);
    let listing = |threads| scratch.ok(&["search", "idx", "pattern { A ->> B }", "--threads", threads]);
    let one = listing("1");
    let sentences = one.lines().dedup_with_count().map(|(count, line)| (count, line.to_owned()));
    assert!(sentences.eq((1..=2500).map(|number| (66, format!("w\tw\ts{number}")))));
    assert!(one == listing("3"));

    // The whole of this listing has 238 million rows.
    let mut child =
        scratch.command(&["search", "idx", "pattern { A[]; B[]; C[]; D[]; E[] }"]).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, "w\tw\tw\tw\tw\ts1");
    assert!(child.wait().unwrap().success());
}
