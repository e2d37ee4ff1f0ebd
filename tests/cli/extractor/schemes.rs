use aserdex::read::Scheme;

use super::{batches, findings};

/// A sentence after conversion, as `form/head/label`.
fn converted(sentence: &str, scheme: Option<Scheme>) -> String {
    let batch = batches(&[sentence], scheme).remove(0);
    let graph = batch.graph(&batch.sentences[0].records);
    let word = |(at, token): (usize, &aserdex::graph::Token)| {
        let head = token.head().map_or(0, |head| head + 1);
        format!("{}/{head}/{}", graph.lexeme(at).form, batch.lexicon.labels.text(token.label))
    };
    graph.tokens().iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(scheme: Scheme, cases: &[(&str, &str)]) {
    for (sentence, expected) in cases {
        assert_eq!(converted(sentence, Some(scheme)), *expected);
    }
}

#[test]
fn spacy_prepositions_give_way_to_their_objects() {
    check(
        Scheme::Spacy,
        &[
            (
                "cups/NOUN/4/nsubjpass of/ADP/1/prep tea/NOUN/2/pobj made/VERB/0/ROOT by/ADP/4/agent us/PRON/5/pobj for/ADP/4/dative you/PRON/7/pobj",
                "cups/4/nsubj:pass of/3/case tea/1/nmod made/0/root by/6/case us/4/obl:agent for/8/case you/4/obl",
            ),
            (
                "tool/NOUN/0/ROOT for/ADP/1/prep cutting/VERB/2/pcomp wood/NOUN/3/dobj",
                "tool/0/root for/3/mark cutting/1/acl wood/3/obj",
            ),
            (
                "left/VERB/0/ROOT because/SCONJ/1/prep of/ADP/2/pcomp rain/NOUN/2/pobj",
                "left/0/root because/4/case of/2/fixed rain/1/obl",
            ),
            (
                "pets/NOUN/0/ROOT such/ADJ/3/amod as/ADP/1/prep cats/NOUN/3/pobj",
                "pets/0/root such/4/case as/2/fixed cats/1/nmod",
            ),
            (
                "ran/VERB/0/ROOT in/ADP/1/prep order/NOUN/2/pobj to/PART/5/aux win/VERB/3/acl",
                "ran/0/root in/5/mark order/2/fixed to/5/mark win/1/advcl",
            ),
            (
                "sang/VERB/0/ROOT in/ADP/1/prep bars/NOUN/2/pobj and/CCONJ/2/cc at/ADP/2/conj home/NOUN/5/pobj",
                "sang/0/root in/3/case bars/1/obl and/6/cc at/6/case home/3/conj",
            ),
        ],
    );
}

#[test]
fn spacy_copulas_give_way_to_their_predicates() {
    check(
        Scheme::Spacy,
        &[
            (
                "it/PRON/2/nsubj is/be/AUX/0/ROOT not/PART/2/neg big/ADJ/2/acomp ./PUNCT/2/punct",
                "it/4/nsubj is/4/cop not/4/advmod big/0/root ./4/punct",
            ),
            (
                "it/PRON/2/nsubj is/be/AUX/0/ROOT on/ADP/2/prep ice/NOUN/3/pobj",
                "it/4/nsubj is/4/cop on/4/case ice/0/root",
            ),
            ("there/PRON/2/expl is/be/VERB/0/ROOT ice/NOUN/2/attr", "there/2/expl is/0/root ice/2/nsubj"),
            (
                "it/PRON/2/nsubj became/become/VERB/0/ROOT ice/NOUN/2/attr",
                "it/2/nsubj became/0/root ice/2/xcomp",
            ),
            (
                "it/PRON/2/nsubj is/be/AUX/0/ROOT hard/ADJ/2/acomp to/PART/5/aux say/VERB/2/xcomp",
                "it/3/expl is/3/cop hard/0/root to/5/mark say/3/csubj",
            ),
        ],
    );
}

#[test]
fn spacy_conjuncts_names_and_small_clauses() {
    check(
        Scheme::Spacy,
        &[
            (
                "a/NOUN/0/ROOT ,/PUNCT/1/punct b/NOUN/1/conj and/CCONJ/3/cc c/NOUN/3/conj",
                "a/0/root ,/3/punct b/1/conj and/5/cc c/1/conj",
            ),
            (
                "Ada/PROPN/2/compound Byron/PROPN/3/nsubj saw/VERB/0/ROOT the/DET/6/det Red/PROPN/6/compound Sea/PROPN/3/dobj",
                "Ada/3/nsubj Byron/1/flat saw/0/root the/6/det Red/6/compound Sea/3/obj",
            ),
            (
                "Dr/PROPN/2/compound Who/PROPN/6/nsubj (/PUNCT/2/punct alien/NOUN/2/appos )/PUNCT/2/punct left/VERB/0/ROOT",
                "Dr/2/nmod:desc Who/6/nsubj (/4/punct alien/2/appos )/4/punct left/0/root",
            ),
            (
                "we/PRON/2/nsubj made/VERB/0/ROOT him/PRON/4/nsubj happy/ADJ/2/ccomp",
                "we/2/nsubj made/0/root him/2/obj happy/2/xcomp",
            ),
            (
                "I/PRON/2/nsubj came/VERB/5/ccomp ;/PUNCT/5/punct he/PRON/5/nsubj left/VERB/0/ROOT",
                "I/2/nsubj came/0/root ;/5/punct he/5/nsubj left/2/parataxis",
            ),
        ],
    );
}

#[test]
fn ud1_obliques_and_conjunctions() {
    check(
        Scheme::Ud1,
        &[(
            "he/PRON/3/nsubjpass not/PART/3/neg seen/VERB/0/ROOT in/ADP/5/case town/NOUN/3/nmod:in or/CCONJ/5/cc port/NOUN/5/conj of/ADP/9/case call/NOUN/7/nmod today/NOUN/3/nmod:tmod",
            "he/3/nsubj:pass not/3/advmod seen/0/root in/5/case town/3/obl:in or/7/cc port/5/conj of/9/case call/7/nmod today/3/obl:tmod",
        )],
    );
}

#[test]
fn a_scheme_is_known_by_its_labels_alone() {
    // spaCy with a lower-cased root, then its French model, then UD v2 with a treebank's own subtypes.
    assert_eq!(
        converted("sat/VERB/0/root on/ADP/1/prep it/PRON/2/pobj", None),
        "sat/0/root on/3/case it/1/obl"
    );
    assert_eq!(converted("voit/VERB/0/ROOT tout/PRON/1/obj", None), "voit/0/root tout/1/obj");
    assert_eq!(
        converted(
            "x/VERB/0/root y/NOUN/1/nmod z/PART/1/advmod:neg w/ADP/1/compound:prep v/NOUN/1/flat:name",
            None
        ),
        "x/0/root y/1/nmod z/1/advmod:neg w/1/compound:prep v/1/flat:name"
    );
}

#[test]
fn one_sentence_in_three_schemes_gives_the_same_eventualities() {
    let words = "Ada/PROPN Byron/PROPN was/be/AUX not/PART seen/see/VERB by/ADP cats/cat/NOUN or/CCONJ dogs/dog/NOUN \
                 in/ADP town/NOUN today/NOUN because/SCONJ she/PRON is/be/AUX at/ADP home/NOUN";
    let [ud2, ud1, spacy] = [
        "5/nsubj:pass 1/flat 5/aux:pass 5/advmod 0/root 7/case 5/obl:agent 9/cc 7/conj 11/case 5/obl 5/obl:tmod 17/mark 17/nsubj 17/cop 17/case 5/advcl",
        "2/compound 5/nsubjpass 5/auxpass 5/neg 0/root 7/case 5/nmod 7/cc 7/conj 11/case 5/nmod 5/nmod:tmod 17/mark 17/nsubj 17/cop 17/case 5/advcl",
        "2/compound 5/nsubjpass 5/auxpass 5/neg 0/ROOT 5/agent 6/pobj 7/cc 7/conj 5/prep 10/pobj 5/npadvmod 15/mark 15/nsubj 5/advcl 15/prep 16/pobj",
    ]
    .map(|edges| {
        let tokens = words.split_whitespace().zip(edges.split(' ')).map(|(word, edge)| format!("{word}/{edge} "));
        findings(&[&tokens.collect::<String>()])
    });
    assert_eq!(ud2.len(), 4, "two eventualities and two pairs: {ud2:?}");
    assert_eq!(ud1, ud2);
    assert_eq!(spacy, ud2);
}
