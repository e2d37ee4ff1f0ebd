//! The same graphs give the same answers, however they were built.

use serde_json::json;

use crate::harness::{Scratch, conllu, demo_index, fixture};

/// What every kind of query says of an index of the demo corpus.
fn answers(scratch: &Scratch, index: &str) -> Vec<String> {
    let seeds = fixture("demo/seeds.tsv");
    let queries: [&[&str]; 8] = [
        &["export", "--kind", "sentence"],
        &["export", "--kind", "eventuality"],
        &["export", "--kind", "pair"],
        &["find", "bee", "--kind", "pair"],
        &["svo", "--verb", "have", "--evidence", "2"],
        &["domain", "planet"],
        &["god", "volcano"],
        &["mine", "--seeds", &seeds, "--min-score", "0", "--evidence", "1"],
    ];
    let answers =
        queries.map(|query| scratch.ok(&[&query[..1], &[index, "--format", "jsonl"], &query[1..]].concat()));
    assert!(answers.iter().all(|answer| !answer.is_empty()));
    answers.into()
}

#[test]
fn threads_memory_and_shards_change_no_answer() {
    let scratch = Scratch::new();
    let expected = answers(&scratch, demo_index());
    scratch.ok(&["build", &fixture("demo/corpus.conllu"), "-o", "small", "--memory", "1M", "--threads", "3"]);
    assert!(answers(&scratch, "small") == expected);

    let corpus = std::fs::read_to_string(fixture("demo/corpus.conllu")).unwrap();
    let cuts: Vec<_> = corpus.match_indices("# newdoc").map(|(at, _)| at).collect();
    for (name, part) in
        [("a", &corpus[..cuts[30]]), ("b", &corpus[cuts[30]..cuts[80]]), ("c", &corpus[cuts[80]..])]
    {
        scratch.write(name, part);
    }
    scratch.ok(&["build", "a", "-o", "a.idx", "--no-domains"]);
    scratch.ok(&["build", "b", "-o", "b.idx", "--threads", "1"]);
    scratch.ok(&["build", "a.idx", "b.idx", "c", "-o", "a.idx", "--force"]);
    assert!(answers(&scratch, "a.idx") == expected);
}

#[test]
fn a_build_that_spills_everything_stores_the_same_bytes() {
    let word = |number: usize| format!("w{}", number % 4001);
    let sentence = |n: usize| {
        let [a, b, c] = [n, n / 7, n * 31].map(word);
        format!("{a}/NOUN/2/nsubj {b}/VERB/0/root because/SCONJ/5/mark {c}/NOUN/5/nsubj {a}/VERB/2/advcl")
    };
    let sentences: Vec<_> = (0..30_000).map(sentence).collect();
    let scratch = Scratch::new();
    scratch.write("corpus", conllu(&sentences.iter().map(String::as_str).collect::<Vec<_>>()));
    let files = |memory: &str| {
        scratch.ok(&["build", "corpus", "-o", memory, "--memory", memory, "--no-domains"]);
        let index = aserdex::Index::open(scratch.path(memory)).unwrap();
        assert!(index.description().counts.pairs > 25_000);
        // RocksDB's files hold ids of their own making.
        index.folder().files().clone().into_iter().filter(|(name, _)| !name.contains('/')).collect::<Vec<_>>()
    };
    assert_eq!(files("1M"), files("4G"));
}

const BARKING: &str =
    "Dogs/dog/NOUN/2/nsubj bark/VERB/0/root because/SCONJ/5/mark cats/cat/NOUN/5/nsubj hiss/VERB/2/advcl";

#[test]
fn equal_eventualities_and_pairs_add_up() {
    let scratch =
        Scratch::indexed(&conllu(&[BARKING, BARKING, "Dog/dog/NOUN/2/nsubj barks/bark/VERB/0/root"]));
    let found = scratch.records(&["find", "idx", "dog", "--kind", "eventuality"]);
    assert_eq!(
        found.iter().map(|found| (&found["words"], &found["frequency"])).collect::<Vec<_>>(),
        [(&json!(["dog", "bark"]), &json!(3))]
    );
    let related = scratch.records(&["related", "idx", "dog bark", "--sense", "Reason"]);
    assert_eq!((&related[0]["words"], &related[0]["weight"]), (&json!(["cat", "hiss"]), &json!(2)));
}

#[test]
fn rare_eventualities_go_with_their_pairs_and_sentences_stay() {
    let scratch = Scratch::new();
    let rare =
        "Dogs/dog/NOUN/2/nsubj bark/VERB/0/root if/SCONJ/5/mark owls/owl/NOUN/5/nsubj hoot/VERB/2/advcl";
    scratch.write("corpus", conllu(&[BARKING, rare, BARKING]));
    let run = scratch.run(&["build", "corpus", "-o", "idx", "--min-frequency", "2"]);
    assert!(run.stderr.contains("3 sentences, 2 eventualities, 1 pair,"), "{}", run.stderr);
    assert_eq!(scratch.ok(&["find", "idx", "owl", "--count"]), "1\n");
    assert_eq!(scratch.ok(&["find", "idx", "owl", "--count", "--kind", "eventuality"]), "0\n");
    scratch.ok(&["verify", "idx"]);
}

#[test]
fn a_memory_size_needs_its_unit() {
    assert!(
        Scratch::new().fails(&["build", "corpus", "-o", "idx", "--memory", "4"]).contains("Write it as 4G")
    );
}
