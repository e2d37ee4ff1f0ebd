//! Whatever a parser writes, conversion gives a tree and extraction gives small trees.

use std::fmt::Write;

use aserdex::extract::{Clauses, complete};
use aserdex::graph::{Graph, MAX_GRAPH_WORDS};
use aserdex::read::Scheme;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::batches;

const WORDS: &str = "be/AUX be/VERB eat/VERB say/VERB dog/NOUN order/NOUN Ada/PROPN Byron/PROPN big/ADJ such/ADJ it/PRON \
    which/PRON there/PRON as/ADP of/ADP in/ADP by/ADP to/PART because/SCONJ if/SCONJ well/ADV where/ADV not/PART \
    then/ADV and/CCONJ or/CCONJ ,/PUNCT -/PUNCT (/PUNCT )/PUNCT 5/NUM x/_";
const SHARED: &str =
    "nsubj nsubj csubj xcomp ccomp advcl acl conj conj cc mark aux advmod compound nmod punct expl parataxis";
const LABELS: [(Scheme, &str); 3] = [
    (Scheme::Ud2, "obj iobj obl obl:agent cop case acl:relcl flat fixed aux:pass nsubj:outer"),
    (Scheme::Ud1, "dobj iobj cop case acl:relcl name mwe neg nmod:in nmod:poss"),
    (
        Scheme::Spacy,
        "prep prep pobj pobj pcomp attr acomp dobj agent dative relcl quantmod nsubjpass npadvmod",
    ),
];

#[track_caller]
fn assert_tree(graph: Graph<'_>) {
    let tokens = graph.tokens();
    let roots: Vec<_> = tokens.iter().filter(|token| token.head().is_none()).collect();
    assert_eq!(roots.iter().map(|root| graph.lexicon.labels.text(root.label)).collect::<Vec<_>>(), ["root"]);
    let mut reaches_root = vec![false; tokens.len()];
    for start in 0..tokens.len() {
        let path = std::iter::successors(Some(start), |&at| tokens[at].head());
        let path: Vec<_> = path.take_while(|&at| !reaches_root[at]).take(tokens.len() + 1).collect();
        assert!(path.len() <= tokens.len(), "a cycle");
        path.into_iter().for_each(|at| reaches_root[at] = true);
    }
}

/// Checks the graphs that the sentences give, and counts their eventualities, pairs and triples.
fn check(sentences: &[String], scheme: Scheme) -> [usize; 3] {
    let sentences: Vec<_> = sentences.iter().map(String::as_str).collect();
    let (mut counts, mut clauses) = ([0; 3], Clauses::default());
    for mut batch in batches(&sentences, Some(scheme)) {
        complete(&mut batch).unwrap();
        for graph in batch.sentences.iter().map(|sentence| batch.graph(&sentence.records)) {
            assert_tree(graph);
            clauses.analyse(graph);
            counts[2] += clauses.triples(graph).count();
        }
        for graph in batch.eventualities.iter().map(|found| batch.graph(&found.records)) {
            assert_tree(graph);
            assert!(graph.tokens().len() <= 64);
        }
        counts[0] += batch.eventualities.len();
        counts[1] += batch.pairs.len();
    }
    counts
}

#[test]
fn random_trees_stay_trees() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let words: Vec<_> = WORDS.split_whitespace().collect();
    for (scheme, own) in LABELS {
        let labels: Vec<_> = SHARED.split(' ').chain(own.split(' ')).collect();
        let mut sentence = || {
            let mut order: Vec<usize> = (0..random.gen_range(1..12)).collect();
            order.shuffle(&mut random);
            let mut tokens = vec![String::new(); order.len()];
            for (nth, &at) in order.iter().enumerate() {
                let head = order[..nth].choose(&mut random).map_or(0, |head| head + 1);
                let label = if head == 0 { "root" } else { labels.choose(&mut random).unwrap() };
                tokens[at] = format!("{}/{head}/{label}", words.choose(&mut random).unwrap());
            }
            tokens.join(" ")
        };
        let sentences: Vec<_> = (0..40_000).map(|_| sentence()).collect();
        assert!(check(&sentences, scheme).iter().all(|&count| count > 100));
    }
}

#[test]
fn the_longest_sentences_give_output_in_proportion() {
    // After a subject and a verb, every word hangs on the one before it, on the subject or on the verb.
    for (scheme, word, label) in [
        (Scheme::Ud2, "eat/VERB", "conj"),
        (Scheme::Ud2, "eat/VERB", "xcomp"),
        (Scheme::Ud2, "eating/VERB", "acl"),
        (Scheme::Ud2, "dog/NOUN", "conj"),
        (Scheme::Spacy, "of/ADP", "prep"),
        (Scheme::Spacy, "be/AUX", "attr"),
        (Scheme::Spacy, ",/PUNCT", "punct"),
    ] {
        for fixed_head in [None, Some(1), Some(2)] {
            let mut sentence = "dog/NOUN/2/nsubj run/VERB/0/root".to_owned();
            for before in 2..MAX_GRAPH_WORDS {
                write!(sentence, " {word}/{}/{label}", fixed_head.unwrap_or(before)).unwrap();
            }
            let counts = check(&[sentence], scheme);
            assert!(counts.iter().all(|&count| count <= 17 * MAX_GRAPH_WORDS), "{word} {label}: {counts:?}");
        }
    }
}
