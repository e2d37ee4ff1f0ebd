use super::{clause, number, repeated, triple};
use crate::harness::{Scratch, demo_index};

#[test]
fn the_papers_scores_are_those_worked_out_step_by_step() {
    let scratch = Scratch::indexed(&repeated(&[
        (4, &clause("cat", "chase", "mouse")),
        (2, &clause("dog", "chase", "cat")),
        (4, "dog/NOUN/2/nsubj chase/VERB/0/root"),
        (2, &clause("it", "chase", "mouse")),
        (2, &clause("cat", "see", "cat")),
    ]));
    let records = scratch.records(&["god", "idx", "cat", "--method", "paper", "--threshold", "-1"]);
    assert_eq!(records.iter().map(triple).collect::<Vec<_>>(), ["cat|chase|mouse", "dog|chase|cat"]);
    // F(cat) = 10 and F(mouse) = F(dog) = 6.
    let expected = [
        ([4.0, 10.0, 6.0, 4.0, 6.0], (4.0 / 6.0) / (0.4 + 1.0)),
        ([2.0, 6.0, 10.0, 6.0, 2.0], (2.0 / 6.0) / (1.0 + 0.2)),
    ];
    for (record, (counts, score)) in records.iter().zip(expected) {
        assert_eq!(
            ["count", "subject_count", "object_count", "sv_count", "vo_count"]
                .map(|field| number(record, field)),
            counts
        );
        assert!((number(record, "score") - score).abs() < 1e-12);
    }
    assert_eq!(
        scratch.ok(&["god", "idx", "cat", "--threshold", "-1", "--min-score", "0.4", "--count"]),
        "1\n"
    );
}

#[test]
fn the_relations_are_all_the_triples_within_the_domain() {
    let scratch = Scratch::new();
    let terms = scratch.records(&["domain", demo_index(), "volcano"]);
    let mut expected = scratch.records(&["svo", demo_index()]);
    expected.retain(|row| {
        row["subject"] != row["object"]
            && ["subject", "object"].iter().all(|slot| terms.iter().any(|term| term["term"] == row[slot]))
    });
    let found = scratch.records(&["god", demo_index(), "volcano"]);
    let sorted = |records: &[_]| records.iter().map(triple).collect::<std::collections::BTreeSet<_>>();
    assert!(found.len() >= 20 && found.is_sorted_by_key(|record| -number(record, "relevance")));
    assert_eq!(sorted(&found), sorted(&expected));
    assert_eq!(scratch.records(&["god", demo_index(), "volcano", "--limit", "5"]), found[..5]);
}

#[test]
fn a_clause_that_survives_as_a_triple_comes_before_one_that_does_not() {
    let scratch = Scratch::indexed(&repeated(&[
        (
            6,
            "The/the/DET/2/det bee/NOUN/4/nsubj may/AUX/4/aux make/VERB/0/root bit/NOUN/4/obj from/ADP/7/case it/PRON/4/obl",
        ),
        (6, &clause("bee", "make", "honey")),
    ]));
    let records = scratch.records(&["god", "idx", "bee", "--threshold", "-1"]);
    assert_eq!(records.iter().map(triple).collect::<Vec<_>>(), ["bee|make|honey", "bee|make|bit"]);
    assert!(number(&records[0], "clarity") > 2.0 * number(&records[1], "clarity"));
}

#[test]
fn a_file_of_queries_gives_what_each_gives_alone() {
    let scratch = Scratch::new();
    scratch.write("queries", "bee\n\nxyzzy\nlava volcano\n");
    let alone = |query: &str| -> String {
        let rows = scratch.ok(&["god", demo_index(), query, "--limit", "3"]);
        rows.lines().map(|row| format!("{row}\t{query}\n")).collect()
    };
    assert_eq!(
        scratch.ok(&["god", demo_index(), "--queries", "queries", "--limit", "3"]),
        alone("bee") + &alone("lava volcano")
    );
    assert_eq!(scratch.ok(&["god", demo_index(), "--queries", "queries", "--count"]).lines().count(), 4);
}
