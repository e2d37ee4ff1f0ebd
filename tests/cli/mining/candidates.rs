//! What the default method takes for a tuple, and what it does not.

use super::{indexed, mined, subject_verb, subject_verb_object};
use crate::harness::Scratch;

const ABLE: [(&str, &str); 3] = [("dog", "bark"), ("cat", "purr"), ("duck", "swim")];

/// The new tuples that some sentences give, where three seeds teach "a subject can do its verb".
fn abilities(sentences: &[&str]) -> Vec<String> {
    let taught = ABLE.iter().map(|(subject, verb)| subject_verb(subject, verb));
    let sentences: Vec<_> = taught.chain(sentences.iter().map(|&sentence| sentence.into())).collect();
    let scratch =
        indexed(&sentences, &ABLE.map(|(subject, verb)| format!("CapableOf\t{subject}\t{verb}\n")).concat());
    new_tuples(&scratch)
}

fn new_tuples(scratch: &Scratch) -> Vec<String> {
    let mut tuples = mined(scratch, &["idx", "--seeds", "seeds.tsv", "--min-score", "0", "--novel"]);
    tuples.sort();
    tuples
}

#[test]
fn what_is_denied_asked_or_supposed_supports_nothing() {
    let tuples = abilities(&[
        "dog/NOUN/4/nsubj do/AUX/4/aux not/PART/4/advmod fly/VERB/0/root",
        "no/DET/2/det stone/NOUN/3/nsubj float/VERB/0/root",
        "pig/NOUN/3/nsubj never/ADV/3/advmod sing/VERB/0/root",
        "can/AUX/3/aux cow/NOUN/3/nsubj read/VERB/0/root ?/PUNCT/3/punct",
        "if/SCONJ/3/mark fish/NOUN/3/nsubj talk/VERB/5/advcl owl/NOUN/5/nsubj listen/VERB/0/root",
    ]);
    assert_eq!(tuples, ["owl|CapableOf|listen"]);
}

#[test]
fn concepts_are_whole_words_and_whole_events() {
    let tuples = abilities(&[
        &subject_verb_object("human", "have", "hand"),
        "human/NOUN/2/nsubj have/VERB/0/root it/PRON/2/obj",
        "fire/NOUN/2/compound truck/NOUN/3/nsubj put/VERB/0/root out/ADP/3/compound:prt blaze/NOUN/3/obj",
        &subject_verb("1984", "end"),
        &subject_verb("%", "rise"),
        &subject_verb("fly", "fly"),
        "it/PRON/2/nsubj rain/VERB/0/root",
        "flea/NOUN/2/nsubj bite/VERB/0/root me/I/PRON/2/obj",
    ]);
    let expected = [
        "fire truck|CapableOf|put out blaze",
        "flea|CapableOf|bite person",
        "human|CapableOf|have hand",
        "truck|CapableOf|put out blaze",
    ];
    assert_eq!(tuples, expected);
}

#[test]
fn a_pair_pattern_knows_whether_its_clauses_share_a_subject() {
    let because = |effect: &str, who: &str, cause: &str| {
        format!(
            "we/PRON/2/nsubj {effect}/VERB/0/root because/SCONJ/5/mark {who}/PRON/5/nsubj {cause}/VERB/2/advcl"
        )
    };
    let sentences = [
        because("sweat", "we", "run"),
        because("learn", "we", "read"),
        because("ache", "we", "climb"),
        because("wait", "she", "sleep"),
    ];
    let scratch = indexed(&sentences, "Causes\trun\tyou sweat\nCauses\treading\tlearn\n");
    assert_eq!(new_tuples(&scratch), ["climb|Causes|ache"]);
}

#[test]
fn a_property_is_its_adjective_alone() {
    let is = |(noun, adjective)| format!("{noun}/NOUN/3/nsubj is/be/AUX/3/cop {adjective}/ADJ/0/root");
    let sentences = [("ice", "cold"), ("lead", "heavy"), ("glass", "clean")].map(is);
    let scratch =
        indexed(&sentences, "HasProperty\tice\tcold\nHasProperty\tlead\theavy\nCauses\twash\tbe clean\n");
    assert_eq!(new_tuples(&scratch), ["glass|HasProperty|clean"]);
}

#[test]
fn a_personal_pronoun_stands_for_a_person() {
    let sentences = [
        "you/PRON/2/nsubj laugh/VERB/0/root",
        "I/PRON/2/nsubj dream/VERB/0/root",
        "she/PRON/2/nsubj sneeze/VERB/0/root",
        "it/PRON/2/nsubj rust/VERB/0/root",
    ];
    let scratch =
        indexed(&sentences.map(String::from), "CapableOf\tperson\tlaugh\nCapableOf\tperson\tdream\n");
    assert_eq!(new_tuples(&scratch), ["person|CapableOf|sneeze"]);
    assert_eq!(
        mined(&scratch, &["idx", "--seeds", "seeds.tsv", "--min-score", "0", "--head", "person"]).len(),
        3
    );
}

#[test]
fn few_seeds_make_no_confident_pattern_and_the_user_hears_of_it() {
    let scratch = indexed(
        &ABLE.map(|(subject, verb)| subject_verb(subject, verb)),
        "CapableOf\tdog\tbark\nCapableOf\tcat\tpurr\nCapableOf\tduck\tswim\nHasA\tyeti\tfur\n",
    );
    let run =
        scratch.run(&["learn", "idx", "--seeds", "seeds.tsv", "-o", "model", "--unmatched", "missed.tsv"]);
    // Three seeds of three tuples: (3 - 1) / (3 + 10).
    assert!(
        run.stdout
            .starts_with("CapableOf\tpattern { H[upos=NOUN]; T[upos=VERB]; T -[nsubj]-> H }\t0.1538\t3\t"),
        "{}",
        run.stdout
    );
    assert!(
        run.stderr.contains("4 seeds read, 4 distinct; 3 met a graph")
            && run.stderr.contains("too few seeds to train a ranker"),
        "{}",
        run.stderr
    );
    assert!(
        std::fs::read_to_string(scratch.path("missed.tsv"))
            .unwrap()
            .ends_with("4\tHasA\tyeti\tfur\t`yeti` is not in the index\n")
    );

    scratch.write("seeds.tsv", "HasA\tyeti\tfur\n");
    let run = scratch.run(&["mine", "idx", "--seeds", "seeds.tsv"]);
    assert!(
        run.code == Some(0) && run.stdout.is_empty() && run.stderr.contains("no seed met a graph"),
        "{}",
        run.stderr
    );
}
