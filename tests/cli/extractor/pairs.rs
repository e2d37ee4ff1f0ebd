use aserdex::extract::{Finding, complete};
use aserdex::graph::Sense;

use super::{batches, findings};

/// The pairs that have a sense, by the last word of each end.
fn senses(sentences: &[&str]) -> Vec<String> {
    let show = |finding| match finding {
        Finding::Pair { sense, head, tail } if sense != Sense::CoOccurrence => {
            Some(format!("{} {} {}", head.last()?, sense.name(), tail.last()?))
        }
        _ => None,
    };
    findings(sentences).into_iter().filter_map(show).collect()
}

const FIRST: &str = "cat/NOUN/2/nsubj hide/VERB/0/root";

#[test]
fn a_subordinate_clause_is_the_tail_wherever_it_stands() {
    for (word, sense) in [
        ("before", "Precedence"),
        ("after", "Succession"),
        ("when", "Synchronous"),
        ("while", "Synchronous"),
        ("because", "Reason"),
        ("since", "Reason"),
        ("so", "Result"),
        ("if", "Condition"),
        ("whereas", "Contrast"),
        ("although", "Concession"),
        ("unless", "Alternative"),
        ("except", "Exception"),
    ] {
        let expected = [format!("hide {sense} bark")];
        assert_eq!(
            senses(&[&format!("{FIRST} {word}/SCONJ/5/mark dog/NOUN/5/nsubj bark/VERB/2/advcl")]),
            expected
        );
        let fronted = format!(
            "{word}/SCONJ/3/mark dog/NOUN/3/nsubj bark/VERB/5/advcl cat/NOUN/5/nsubj hide/VERB/0/root"
        );
        assert!(word == "so" || senses(&[&fronted]) == expected, "{word}");
    }
}

#[test]
fn a_coordinator_yields_to_an_adverb() {
    for (words, sense) in [
        ("and/CCONJ/6/cc the/DET/5/det", "Conjunction"),
        ("but/CCONJ/6/cc the/DET/5/det", "Contrast"),
        ("or/CCONJ/6/cc the/DET/5/det", "Alternative"),
        ("and/CCONJ/2/cc the/DET/5/det", "Conjunction"),
        ("but/CCONJ/6/cc also/ADV/6/advmod", "Contrast"),
        ("and/CCONJ/6/cc then/ADV/6/advmod", "Precedence"),
        ("and/CCONJ/6/cc so/ADV/6/advmod", "Result"),
    ] {
        assert_eq!(
            senses(&[&format!("{FIRST} {words} dog/NOUN/6/nsubj bark/VERB/2/conj")]),
            [format!("hide {sense} bark")]
        );
    }
}

#[test]
fn a_connective_reaches_the_sentence_before_in_the_same_document() {
    for (words, expected) in [
        ("For/ADP/2/case example/NOUN/5/obl a/DET/4/det", "hide Instantiation bark"),
        ("In/ADP/3/case other/ADJ/3/amod words/word/NOUN/5/obl", "hide Restatement bark"),
        ("As/ADP/3/case a/DET/3/det result/NOUN/5/obl", "hide Result bark"),
        ("Instead/ADV/5/advmod ,/PUNCT/1/punct a/DET/4/det", "hide ChosenAlternative bark"),
        ("But/CCONJ/5/cc ,/PUNCT/1/punct a/DET/4/det", "hide Contrast bark"),
        ("Nevertheless/ADV/5/advmod ,/PUNCT/1/punct a/DET/4/det", "bark Concession hide"),
    ] {
        let second = format!("{words} dog/NOUN/5/nsubj bark/VERB/0/root");
        assert_eq!(senses(&[FIRST, &second]), [expected]);
        assert!(senses(&[FIRST, "# newdoc", &second]).is_empty());
    }
}

#[test]
fn two_faced_connectives_are_settled_by_their_context() {
    let not_only = "cat/NOUN/4/nsubj not/PART/4/advmod only/ADV/4/advmod hide/VERB/0/root but/CCONJ/6/cc bite/VERB/4/conj";
    assert_eq!(senses(&[not_only]), ["hide Conjunction bite"]);
    let set_off = format!("{FIRST} ,/PUNCT/6/punct while/SCONJ/6/mark dog/NOUN/6/nsubj bark/VERB/2/advcl");
    assert_eq!(senses(&[&set_off]), ["hide Contrast bark"]);
}

#[test]
fn adverbs_that_join_nothing_make_no_pair() {
    assert!(senses(&[FIRST, "it/PRON/4/nsubj be/AUX/4/cop so/ADV/4/advmod big/ADJ/0/root"]).is_empty());
    let then = "if/SCONJ/3/mark it/PRON/3/nsubj rain/VERB/6/advcl then/ADV/6/advmod we/PRON/6/nsubj stay/VERB/0/root";
    assert_eq!(senses(&[FIRST, then]), ["stay Condition rain"]);
}

#[test]
fn a_gerund_borrows_the_subject_of_its_main_clause() {
    let found = findings(&["before/SCONJ/2/mark eating/eat/VERB/4/advcl he/PRON/4/nsubj wash/VERB/0/root"]);
    let [washes, eats] = [["he", "wash"], ["eat", "he"]].map(|words| words.map(String::from).to_vec());
    assert_eq!(
        found[2..],
        [
            Finding::Pair { sense: Sense::Precedence, head: washes.clone(), tail: eats.clone() },
            Finding::Pair { sense: Sense::CoOccurrence, head: eats, tail: washes },
        ]
    );
}

#[test]
fn a_clause_merges_with_itself_under_a_subordinator() {
    let supposed =
        "if/SCONJ/3/mark cats/cat/NOUN/3/nsubj hid/hide/VERB/5/advcl we/PRON/5/nsubj look/VERB/0/root";
    let mut batch = batches(&[FIRST, supposed], None).remove(0);
    complete(&mut batch).unwrap();
    assert_eq!(batch.eventualities[0].key, batch.eventualities[1].key);
    let occurrences: Vec<_> =
        batch.occurrences.iter().map(|found| (found.sentence, found.asserted)).collect();
    assert_eq!(occurrences, [(0, true), (1, false), (1, true)]);
}

#[test]
fn no_pair_is_lost_between_batches() {
    const SENTENCES: usize = 100_000;
    let sentence = "But/CCONJ/3/cc dog/NOUN/3/nsubj bark/VERB/0/root";
    let mut batches = batches(&vec![sentence; SENTENCES], None);
    batches.iter_mut().for_each(|batch| complete(batch).unwrap());
    assert!(batches.len() > 1);
    assert_eq!(batches.iter().map(|batch| batch.pairs.len()).sum::<usize>(), SENTENCES - 1);
}
