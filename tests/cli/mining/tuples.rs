//! `lookup` and `evaluate`.

use serde_json::json;

use crate::harness::Scratch;

fn with_tuples() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("tuples.tsv", "dog\tCapableOf\tbark\t0.9\nchild\tCapableOf\tread book\t0.8\nbook\tAtLocation\tshelf\t0.7\ndog\tAtLocation\tkennel\t0.6\n");
    scratch.write("seeds.tsv", "CapableOf\tDogs\tbarking\nAtLocation\tbook\tlibrary\n");
    scratch
}

#[test]
fn lookup_finds_concepts_in_any_inflection() {
    let scratch = with_tuples();
    scratch.write("texts", "The children were reading a book from the shelves.\n\nChildren read. Books burn.\nDogs barked\tin a kennel\nA kennel\tThe dog's bowl\n");
    let expected = "1\tchild\tCapableOf\tread book\t0.8\n1\tbook\tAtLocation\tshelf\t0.7\n4\tdog\tAtLocation\tkennel\t0.6\n5\tdog\tAtLocation\tkennel\t0.6\n";
    assert_eq!(scratch.ok(&["lookup", "tuples.tsv", "texts"]), expected);
}

#[test]
fn the_measures_are_those_counted_by_eye() {
    let scratch = with_tuples();
    scratch.write("test.tsv", "AtLocation\tbooks\ton a shelf\nAtLocation\tfish\tsea\nCapableOf\tdog\tbark\n");
    let measures = scratch.records(&["evaluate", "tuples.tsv", "--seeds", "seeds.tsv", "--test", "test.tsv"]);
    assert_eq!(
        measures.iter().map(|row| &row["relation"]).collect::<Vec<_>>(),
        ["AtLocation", "CapableOf", "all"]
    );
    // Of seven concepts, the seeds have dog, bark and book. Of the test's two novel tuples, one is found.
    let all = json!({"relation": "all", "tuples": 4, "words": 7, "novel_tuples": 0.75, "novel_concepts": 4.0 / 7.0,
        "hits_1000": 1, "hits_10000": 1, "hits_100000": 1, "hits": 1, "recall": 0.5});
    assert_eq!(measures[2], all);
}

#[test]
fn a_sample_is_seeded_novel_and_blind() {
    let scratch = with_tuples();
    let sheet = |size| {
        scratch.ok(&["evaluate", "tuples.tsv", "--seeds", "seeds.tsv", "--sample", size, "--format", "csv"])
    };
    let whole = sheet("9");
    assert!(
        whole.starts_with("relation,head,tail,label\n")
            && whole.contains("AtLocation,book,shelf,\n")
            && !whole.contains("bark")
    );
    assert!(whole.starts_with(&sheet("2")) && sheet("2").lines().count() == 3);
}
