use std::collections::BTreeMap;
use std::fs;

use aserdex::Index;
use rand::{Rng, SeedableRng};

use super::{clause, number, repeated, triple};
use crate::harness::{Scratch, conllu, demo_index};

fn counts(scratch: &Scratch, arguments: &[&str]) -> BTreeMap<String, f64> {
    let records = scratch.records(&[&["svo", "idx"], arguments].concat());
    records.iter().map(|record| (triple(record), number(record, "count"))).collect()
}

#[test]
fn every_combination_of_slots_agrees_with_a_naive_count() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(7);
    let mut pick = |kind: &str, choices| format!("{kind}{}", random.gen_range(0..choices));
    let clauses: Vec<_> = (0..5000).map(|_| [pick("n", 200), pick("v", 6), pick("n", 9)]).collect();
    let sentences: Vec<_> = clauses.iter().map(|[s, v, o]| clause(s, v, o)).collect();
    let scratch = Scratch::new();
    scratch.write("corpus.conllu", conllu(&sentences.iter().map(|text| &**text).collect::<Vec<_>>()));
    scratch.ok(&["build", "corpus.conllu", "-o", "idx", "--no-domains", "--memory", "1M"]);

    for (table, absent) in [("svo", None), ("sv", Some(2)), ("vo", Some(0))] {
        for named in (0..8).filter(|named| absent.is_none_or(|slot| named >> slot & 1 == 0)) {
            let slots = || (0..3).filter(move |slot| named >> slot & 1 == 1);
            let mut expected = BTreeMap::new();
            for words in clauses.iter().filter(|words| slots().all(|slot| words[slot] == clauses[0][slot])) {
                let shown = [0, 1, 2].map(|slot| if absent == Some(slot) { "-" } else { &words[slot] });
                *expected.entry(shown.join("|")).or_insert(0.0) += 1.0;
            }
            let mut arguments = vec!["--table", table];
            arguments.extend(
                slots().flat_map(|slot| [["--subject", "--verb", "--object"][slot], &clauses[0][slot]]),
            );
            assert_eq!(counts(&scratch, &arguments), expected, "{arguments:?}");
        }
    }
}

#[test]
fn verbs_keep_their_prepositions_and_terms_their_modifiers() {
    let scratch = Scratch::indexed(&repeated(&[
        (6, "Black/black/ADJ/2/amod holes/hole/NOUN/3/nsubj emit/VERB/0/root radiation/NOUN/3/obj"),
        (1, "Deep/deep/ADJ/2/amod holes/hole/NOUN/3/nsubj hold/VERB/0/root water/NOUN/3/obj"),
        (
            2,
            "Air/air/NOUN/2/nsubj consists/consist/VERB/0/root of/ADP/4/case gas/NOUN/2/obl and/CCONJ/6/cc dust/NOUN/4/conj",
        ),
        (
            1,
            "Combs/comb/NOUN/3/nsubj:pass are/be/AUX/3/aux:pass made/make/VERB/0/root of/ADP/5/case wax/NOUN/3/obl",
        ),
        (
            1,
            "Wax/wax/NOUN/3/nsubj:pass is/be/AUX/3/aux:pass made/make/VERB/0/root by/ADP/5/case bees/bee/NOUN/3/obl:agent",
        ),
        (1, "Bees/bee/NOUN/3/nsubj never/ADV/3/advmod make/VERB/0/root gas/NOUN/3/obj"),
    ]));
    let expected = [
        ("air|consist of|dust", 2.0),
        ("air|consist of|gas", 2.0),
        ("bee|make|wax", 1.0),
        ("black hole|emit|radiation", 6.0),
        ("comb|be made of|wax", 1.0),
        ("hole|hold|water", 1.0),
    ];
    assert_eq!(counts(&scratch, &[]), expected.map(|(triple, count)| (triple.to_owned(), count)).into());
    for (slot, typed, rows) in
        [("--subject", "Black Holes", 1), ("--verb", "consists of", 2), ("--verb", "made of", 1)]
    {
        assert_eq!(counts(&scratch, &[slot, typed]).len(), rows, "{typed}");
    }
    assert!(scratch.run(&["svo", "idx", "--subject", "hole"]).stderr.contains("`black hole`"));
    // 14 + log2(2 × 2 / (F(air, consist of) + F(consist of, gas)))
    assert_eq!(number(&scratch.records(&["svo", "idx", "--object", "gas"])[0], "logdice"), 14.0);
}

#[test]
fn every_count_has_its_evidence() {
    for record in Scratch::new().records(&["svo", demo_index(), "--evidence", "100"]) {
        let shown = record["evidence"].as_array().map_or(0, Vec::len) as f64;
        assert!((1.0..=number(&record, "count")).contains(&shown), "{record}");
    }
    Index::open(demo_index()).unwrap().verify_domains().unwrap();
}

#[test]
fn the_library_reads_single_counts() {
    let said = [(3, ["cat", "fish"]), (2, ["cat", "mouse"]), (1, ["seal", "fish"])];
    let said = said.map(|(times, [subject, object])| (times, clause(subject, "eat", object)));
    let scratch = Scratch::indexed(&repeated(&said.each_ref().map(|(times, text)| (*times, text.as_str()))));
    let index = Index::open(scratch.path("idx")).unwrap();
    let [cat, seal, fish, mouse] =
        ["cat", "seal", "fish", "mouse"].map(|word| index.word(word).unwrap().unwrap().into());
    let (eat, tables) = (index.verb("eat").unwrap().unwrap(), index.tables().unwrap());
    let found = [
        tables.sv_count(cat, eat),
        tables.vo_count(eat, fish),
        tables.svo_count(cat, eat, fish),
        tables.svo_count(seal, eat, mouse),
    ];
    assert_eq!(found.map(Result::unwrap), [5.0, 4.0, 3.0, 0.0]);
}

#[test]
fn a_reader_changes_no_file_and_names_a_damaged_one() {
    let scratch = Scratch::indexed(&repeated(&[(3, &clause("cat", "eat", "fish"))]));
    let directory = Index::open(scratch.path("idx")).unwrap().folder().path().join("tables");
    let files = || -> BTreeMap<_, _> {
        let paths = fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    };
    let before = files();
    assert_eq!(counts(&scratch, &["--verb", "eat"]).len(), 1);
    assert_eq!(files(), before);
    for (path, bytes) in &before {
        fs::write(path, [&[bytes[0] ^ 1], &bytes[1..]].concat()).unwrap();
        assert!(scratch.fails(&["svo", "idx"]).contains(path.file_name().unwrap().to_str().unwrap()));
        fs::write(path, bytes).unwrap();
    }
}
