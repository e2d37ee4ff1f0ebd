//! `find`, against a scan of every graph.

use aserdex::graph::GraphId;
use aserdex::query::find::{FindOptions, WordQuery};
use aserdex::{Index, Kind, Silent};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use crate::harness::{Scratch, conllu, demo_index};

#[test]
fn postings_agree_with_a_scan_for_every_kind() {
    let index = Index::open(demo_index()).unwrap();
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(5);
    for kind in Kind::ALL {
        let words =
            |id| index.decode(kind, GraphId(id)).unwrap().words.iter().map(|word| word.word).collect();
        let graphs: Vec<Vec<&str>> = (0..index.count(kind) as u32).map(words).collect();
        for _ in 0..300 {
            let size = random.gen_range(1..4);
            let mut query: Vec<_> =
                graphs.choose(&mut random).unwrap().choose_multiple(&mut random, size).copied().collect();
            query.extend(random.gen_bool(0.3).then(|| graphs.choose(&mut random).unwrap()[0]));
            let holders =
                (0..).zip(&graphs).filter(|(_, words)| query.iter().all(|word| words.contains(word)));
            let expected: Vec<_> = holders.map(|(id, _)| GraphId(id)).collect();
            let found = WordQuery::new(
                &index,
                &query.join(" "),
                FindOptions { kind: Some(kind), exact: true },
                &Silent,
            )
            .unwrap();
            assert_eq!(found.graphs().unwrap(), expected, "{kind:?} {query:?}");
            assert_eq!(found.count().unwrap(), expected.len() as u64);
        }
    }
}

fn ids(scratch: &Scratch, words: &[&str]) -> String {
    let rows = scratch.ok(&[&["find", "idx"], words].concat());
    rows.lines().map(|row| &row[..2]).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_spelling_means_its_commonest_lemma() {
    let regular = "Cells/cell/NOUN/2/nsubj divide/VERB/0/root";
    let scratch =
        Scratch::indexed(&conllu(&[regular, "cells/NOUN/0/root", regular, "Cafe\u{301}/NOUN/0/root"]));
    assert_eq!(ids(&scratch, &["CELLS"]), "s1 s3");
    assert_eq!(ids(&scratch, &["cells", "--exact"]), "s2");
    assert_eq!(ids(&scratch, &["caf\u{e9}"]), "s4");
    assert!(scratch.run(&["find", "idx", "cells"]).stderr.contains("`cells` is read as its lemma `cell`"));
}

#[test]
fn hyphens_and_possessives_match_however_they_were_cut() {
    let scratch = Scratch::indexed(&conllu(&[
        "x-ray/NOUN/0/root",
        "x/NOUN/3/compound -/PUNCT/3/punct ray/NOUN/0/root",
        "ray/NOUN/0/root of/ADP/3/case x/NOUN/1/nmod",
        "dog/NOUN/3/nmod:poss ’s/PART/1/case bone/NOUN/0/root",
        "dog's/NOUN/2/nmod:poss bone/NOUN/0/root",
    ]));
    assert_eq!(ids(&scratch, &["X-ray"]), "s1 s2");
    assert_eq!(ids(&scratch, &["dog's", "bone"]), "s4 s5");
}

#[test]
fn an_unknown_word_matches_nothing_and_names_the_nearest() {
    let run = Scratch::new().run(&["find", demo_index(), "bee", "volcanno"]);
    assert_eq!((run.code, &*run.stdout), (Some(0), ""));
    assert!(run.stderr.contains("`volcanno` is not in this index. Nearest: volcano"), "{}", run.stderr);
}

#[test]
fn a_file_of_queries_gets_one_count_a_line() {
    let scratch = Scratch::indexed(&conllu(&["dog/NOUN/2/nsubj bark/VERB/0/root", "dog/NOUN/0/root"]));
    scratch.write("queries", "\u{feff}dog\r\n\r\nunicorn\r\nbark\tdog");
    assert_eq!(scratch.ok(&["find", "idx", "--queries", "queries", "--count"]), "2\n0\n0\n1\n");
    let found = scratch.records(&["find", "idx", "--queries", "queries"]);
    assert_eq!(
        found.iter().map(|found| found["query"].as_str().unwrap()).collect::<Vec<_>>(),
        ["dog", "dog", "bark\tdog"]
    );
}

#[test]
fn a_page_draws_each_graph_and_keeps_its_text_as_text() {
    let scratch = Scratch::indexed(&conllu(&["<script>/NOUN/2/nsubj bark/VERB/0/root", "bark/VERB/0/root"]));
    let page = scratch.ok(&["find", "idx", "bark", "--format", "html"]);
    assert_eq!(page.matches("<svg").count(), 2);
    assert!(!page.contains("<script>"), "{page}");
}
