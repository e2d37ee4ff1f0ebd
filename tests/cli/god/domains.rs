use aserdex::Index;
use aserdex::index::domains::TermId;
use aserdex::lsa::dot;

use super::{clause, number, repeated};
use crate::harness::{Scratch, demo_index, fixture};

fn domain(index: &str, arguments: &[&str]) -> Vec<String> {
    let records = Scratch::new().records(&[&["domain", index], arguments].concat());
    records.iter().map(|record| record["term"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_domain_holds_its_field_and_not_another_with_any_contexts() {
    let scratch = Scratch::new();
    let index = scratch.path("idx").display().to_string();
    for options in [&[][..], &["--contexts", "words"], &["--contexts", "documents", "--weighting", "ppmi"]] {
        scratch.ok(&[&["build", &fixture("demo/corpus.conllu"), "-o", "idx", "--force"], options].concat());
        let terms = domain(&index, &["bees"]);
        let has = |word: &str| terms.iter().any(|term| term == word);
        assert!(terms[0] == "bee" && has("hive") && has("honey") && !has("lava"), "{options:?}: {terms:?}");
    }
}

#[test]
fn the_scan_finds_what_comparing_every_vector_does() {
    let index = Index::open(demo_index()).unwrap();
    let model = index.domain_model().unwrap();
    let vector = |term: &TermId| model.vector(*term).unwrap().unwrap();
    let terms = model.terms().unwrap();
    for query in terms.iter().step_by(7).map(|term| vector(term).to_vec()) {
        let mut all: Vec<_> =
            terms.iter().map(|term| (*term, vector(term).dot(&query).clamp(-1.0, 1.0))).collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        assert!(all.iter().all(|(term, cosine)| (dot(&vector(term).to_vec(), &query) - cosine).abs() < 1e-5));
        for (threshold, most) in [(0.5, usize::MAX), (-1.0, 3), (0.1, 40)] {
            let expected: Vec<_> =
                all.iter().copied().filter(|found| found.1 > threshold).take(most).collect();
            assert_eq!(model.nearest(&query, threshold, most).unwrap(), expected);
        }
    }
}

#[test]
fn a_query_is_the_sum_of_its_words() {
    let scratch = Scratch::new();
    let run = scratch.pipe(&["similarity", demo_index(), "-"], "bee\thoney\t9\n\nbee,xyzzy\n");
    let cosines: Vec<_> = run.stdout.lines().map(|line| line.split('\t').nth(2).unwrap()).collect();
    assert_eq!((cosines.len(), cosines[1]), (2, ""));
    // For unit vectors, cos(a, a + b) = √((1 + cos(a, b)) / 2).
    let expected = f64::midpoint(1.0, cosines[0].parse().unwrap()).sqrt();
    let records = scratch.records(&["domain", demo_index(), "bee", "honey", "--method", "paper"]);
    let bee = records.iter().find(|record| record["term"] == "bee").unwrap();
    assert!((number(bee, "similarity") - expected).abs() < 1e-5);
    assert!(records.iter().all(|record| number(record, "similarity") > 0.5));
    assert!(scratch.pipe(&["similarity", demo_index(), "-"], "bee honey\nbee\n").stderr.contains("-:2:"));
}

#[test]
fn the_model_is_the_same_at_any_threads_and_memory_and_after_a_merge() {
    let (scratch, corpus) = (Scratch::new(), fixture("demo/corpus.conllu"));
    let build = |inputs: &[&str], name, options: &[&str]| {
        scratch.ok(&[&["build"], inputs, &["-o", name, "--contexts", "words", "--sample", "15000"], options]
            .concat());
        scratch.ok(&["god", name, "water", "--threshold", "0", "--format", "jsonl"])
    };
    let once = build(&[&corpus, &corpus], "once", &["--threads", "1"]);
    assert!(once.lines().count() > 20);
    assert_eq!(once, build(&[demo_index(), demo_index()], "merged", &["--threads", "3", "--memory", "1M"]));
}

#[test]
fn corpora_too_small_for_a_model_still_build() {
    for (times, sentence) in
        [(1, clause("cat", "eat", "fish")), (9, "cat/NOUN/0/root".into()), (9, "./PUNCT/0/root".into())]
    {
        let scratch = Scratch::new();
        scratch.write("corpus.conllu", repeated(&[(times, &sentence)]));
        for options in [["--dimensions", "300"], ["--contexts", "words"], ["--weighting", "ppmi"]] {
            scratch.ok(&[&["build", "corpus.conllu", "-o", "idx", "--force"][..], &options].concat());
            assert_eq!(scratch.ok(&["god", "idx", "cat"]), "");
            Index::open(scratch.path("idx")).unwrap().verify_domains().unwrap();
        }
    }
}

#[test]
fn a_word_without_a_vector_is_explained() {
    let scratch = Scratch::indexed(&repeated(&[
        (6, &clause("otter", "eat", "fish")),
        (5, &clause("otter", "eat", "dish")),
    ]));
    let note = |word| scratch.run(&["domain", "idx", word]).stderr;
    assert!(note("oter").contains("is not in this index. Nearest: otter"));
    assert!(note("dish").contains("too rare") && note("dish").contains("Nearest: fish"));
    assert_eq!(note("fish"), "");
    assert!(scratch.fails(&["domain", "idx", "fish", "--threshold", "7"]).contains("from -1 to 1"));

    scratch.ok(&["build", "idx", "-o", "idx", "--force", "--no-domains"]);
    assert!(scratch.fails(&["god", "idx", "otter"]).contains("--force` adds one"));
}
