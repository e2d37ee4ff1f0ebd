use aserdex::extract::{Clauses, Triple, complete};
use aserdex::graph::{Batch, Eventuality, Graph, Key, Lexeme, Token, Upos};

use super::batches;

fn shown(graph: Graph<'_>, keep: fn(&Triple<'_>) -> bool) -> Vec<String> {
    let mut clauses = Clauses::default();
    clauses.analyse(graph);
    let word = |at: Option<usize>| at.map_or("-", |at| graph.word(at));
    let show = |triple: Triple<'_>| {
        let verb =
            [Some(graph.word(triple.verb)), triple.particle.map(|at| graph.word(at)), triple.preposition];
        let verb: Vec<_> = verb.into_iter().flatten().collect();
        format!("{} {} {}", word(triple.subject), verb.join("+"), word(triple.object))
    };
    clauses.triples(graph).filter(keep).map(show).collect()
}

fn triples_where(sentence: &str, keep: fn(&Triple<'_>) -> bool) -> Vec<String> {
    let batch = batches(&[sentence], None).remove(0);
    shown(batch.graph(&batch.sentences[0].records), keep)
}

#[track_caller]
fn check(cases: &[(&str, &[&str])]) {
    for (sentence, expected) in cases {
        assert_eq!(triples_where(sentence, |_| true), *expected, "{sentence}");
    }
}

#[test]
fn subjects_are_shared_controlled_and_taken_from_antecedents() {
    check(&[
        (
            "dog/NOUN/2/nsubj bark/VERB/0/root and/CCONJ/4/cc chase/VERB/2/conj cat/NOUN/4/obj",
            &["dog bark -", "dog chase cat"],
        ),
        (
            "cat/NOUN/2/nsubj chase/VERB/0/root and/CCONJ/4/cc eat/VERB/2/conj mouse/NOUN/2/obj",
            &["cat chase mouse", "cat eat mouse"],
        ),
        (
            "man/NOUN/2/nsubj teach/VERB/0/root dog/NOUN/2/obj to/PART/5/mark fetch/VERB/2/xcomp ball/NOUN/5/obj",
            &["man teach dog", "dog fetch ball"],
        ),
        ("cow/NOUN/0/root that/PRON/3/nsubj eat/VERB/1/acl:relcl hay/NOUN/3/obj", &["cow eat hay"]),
        ("hay/NOUN/0/root which/PRON/4/obj cow/NOUN/4/nsubj eat/VERB/1/acl:relcl", &["cow eat hay"]),
        ("hay/NOUN/0/root cow/NOUN/3/nsubj eat/VERB/1/acl:relcl", &["cow eat hay"]),
        ("way/NOUN/0/root cow/NOUN/3/nsubj eat/VERB/1/acl:relcl", &["cow eat -"]),
        ("cow/NOUN/0/root eating/eat/VERB/1/acl hay/NOUN/2/obj", &["cow eat hay"]),
        ("hay/NOUN/0/root eaten/eat/VERB/1/acl by/ADP/4/case cow/NOUN/2/obl", &["cow eat hay"]),
    ]);
}

#[test]
fn passives_copulas_particles_and_prepositions() {
    check(&[
        (
            "cup/NOUN/3/nsubj:pass be/AUX/3/aux:pass make/VERB/0/root of/ADP/5/case clay/NOUN/3/obl",
            &["- make cup", "cup make+of clay"],
        ),
        (
            "dog/NOUN/3/nsubj be/AUX/3/cop pet/NOUN/0/root and/CCONJ/5/cc friend/NOUN/3/conj",
            &["dog be pet", "dog be friend"],
        ),
        ("dog/NOUN/3/nsubj be/AUX/3/cop big/ADJ/0/root", &[]),
        ("cup/NOUN/4/nsubj be/AUX/4/cop on/ADP/4/case shelf/NOUN/0/root", &["cup be+on shelf"]),
        ("sun/NOUN/2/nsubj give/VERB/0/root off/ADP/2/compound:prt heat/NOUN/2/obj", &["sun give+off heat"]),
        (
            "lava/NOUN/2/nsubj flow/VERB/0/root out/ADP/5/case of/ADP/3/fixed vent/NOUN/2/obl",
            &["lava flow -", "lava flow+out_of vent"],
        ),
    ]);
}

#[test]
fn each_conjunct_counts_once() {
    let sentence = "cat/NOUN/3/nsubj dog/NOUN/1/conj eat/VERB/0/root fish/NOUN/3/obj meat/NOUN/4/conj not/PART/7/advmod hay/NOUN/4/conj";
    assert_eq!(
        triples_where(sentence, |_| true),
        ["cat eat fish", "dog eat fish", "cat eat meat", "dog eat meat"]
    );
    assert_eq!(triples_where(sentence, |triple| triple.counts_subject), ["cat eat fish", "dog eat fish"]);
    assert_eq!(triples_where(sentence, |triple| triple.counts_object), ["cat eat fish", "cat eat meat"]);
}

#[test]
fn only_asserted_clauses_count() {
    check(&[
        ("no/DET/2/det dog/NOUN/3/nsubj fly/VERB/0/root but/CCONJ/5/cc sing/VERB/3/conj", &[]),
        ("dog/NOUN/3/nsubj rarely/ADV/3/advmod fly/VERB/0/root", &[]),
        (
            "snake/NOUN/2/nsubj have/VERB/0/root no/DET/4/det leg/NOUN/2/obj and/CCONJ/6/cc crawl/VERB/2/conj",
            &["snake crawl -"],
        ),
        (
            "dog/NOUN/4/nsubj do/AUX/4/aux not/PART/4/advmod fly/VERB/0/root or/CCONJ/6/cc sing/VERB/4/conj",
            &[],
        ),
        (
            "dog/NOUN/4/nsubj do/AUX/4/aux not/PART/4/advmod fly/VERB/0/root but/CCONJ/6/cc run/VERB/4/conj",
            &["dog run -"],
        ),
        ("dog/NOUN/3/nsubj never/ADV/3/advmod try/VERB/0/root to/PART/5/mark fly/VERB/3/xcomp", &[]),
        ("dog/NOUN/4/nsubj not/PART/4/advmod only/ADV/4/advmod bark/VERB/0/root", &["dog bark -"]),
        ("dog/NOUN/2/nsubj fly/VERB/0/root ?/PUNCT/2/punct", &[]),
        ("can/AUX/3/aux dog/NOUN/3/nsubj fly/VERB/0/root", &[]),
        (
            "if/SCONJ/3/mark pig/NOUN/3/nsubj fly/VERB/7/advcl and/CCONJ/5/cc sing/VERB/3/conj we/PRON/7/nsubj cheer/VERB/0/root",
            &["we cheer -"],
        ),
        (
            "I/PRON/2/nsubj ask/VERB/0/root whether/SCONJ/5/mark pig/NOUN/5/nsubj fly/VERB/2/ccomp",
            &["i ask -"],
        ),
        (
            "cow/NOUN/6/nsubj that/PRON/3/nsubj graze/VERB/1/acl:relcl do/AUX/6/aux not/PART/6/advmod fly/VERB/0/root",
            &["cow graze -"],
        ),
    ]);
}

/// A batch with one imported eventuality, from each word's lemma, tag, head and label.
fn imported(words: &[(&str, Upos, Option<usize>, &str)]) -> Batch {
    let mut batch = Batch::default();
    for &(lemma, upos, head, label) in words {
        let lexeme = batch.lexicon.intern(Lexeme { form: lemma, lemma, upos, ..Lexeme::default() });
        batch.records.push(Token::new(lexeme, head, batch.lexicon.labels.intern(label).unwrap()));
    }
    batch.eventualities.push(Eventuality {
        records: 0..words.len(),
        key: Key([0; 20]),
        pattern: batch.lexicon.intern_pattern("s-v").unwrap(),
        imported: 1.0,
        asserted: true,
        occurrences: 0..0,
    });
    complete(&mut batch).unwrap();
    batch
}

#[test]
fn imported_eventualities_need_not_be_trees() {
    let [fish, live] = [("fish", Upos::Noun, Some(1), "nsubj"), ("live", Upos::Verb, None, "root")];
    let batch = imported(&[fish, live, ("sea", Upos::Noun, Some(1), "obl:in")]);
    assert!(batch.eventualities[0].asserted);
    assert_eq!(shown(batch.graph(&(0..3)), |_| true), ["fish live -", "fish live+in sea"]);

    assert!(!imported(&[fish, live, ("not", Upos::Part, Some(1), "advmod")]).eventualities[0].asserted);
    assert!(!imported(&[fish, live, ("never", Upos::Missing, None, "dep")]).eventualities[0].asserted);

    let cycle = imported(&[fish, ("live", Upos::Verb, Some(0), "acl")]);
    assert!(shown(cycle.graph(&(0..2)), |_| true).is_empty());
}
