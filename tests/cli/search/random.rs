//! Seeded random requests on random graphs, against the brute-force matcher.

use std::fmt::Write;

use aserdex::graph::{Edge, GraphId, LexemeId, Structure, Token};
use aserdex::query::search::{Matcher, Request, Scratch as Memory, Search};
use aserdex::{Index, Kind, Silent};
use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::json;

use super::brute_force::Plain;
use crate::harness::{Scratch, demo_index};

const LABELS: [&str; 6] = ["nsubj", "nsubj:pass", "obj", "obl", "obl:in", "amod"];
/// Form, lemma, UPOS, XPOS and features.
const WORDS: [&str; 9] = [
    "Bees\tbee\tNOUN\tNNS\tNumber=Plur",
    "bees\tbee\tNOUN\tNNS\tNumber=Plur",
    "bee\tBee\tPROPN\tNNP\tNumber=Sing",
    "eats\teat\tVERB\tVBZ\tNumber=Sing|Tense=Pres",
    "ate\teat\tVERB\tVBD\tTense=Past",
    "it\tit\tPRON\t_\tNumber[psor]=Sing",
    "Été\tÉté\tNOUN\tNN\t_",
    "be\tbe\tAUX\tVB\t_",
    "x\tx\t_\t_\t_",
];

/// The pieces that requests are made of.
struct Vocabulary {
    tests: &'static [&'static str],
    relations: &'static [&'static str],
}

#[rustfmt::skip]
const SMALL: Vocabulary = Vocabulary {
    tests: &[
        "lemma=bee", "lemma=EAT|it", "lemma<>bee", "lemma=re\"B.*\"", "lemma=re\"é.É\"|eat", "lemma=wasp", "lemma<>wasp",
        "lemma=bee|eat|it|be|x", "form=bees", "form<>Bees", "form=re\"[a-z]+s\"", "form=ate|re\"B.*\"", "form", "!lemma",
        "upos=NOUN", "upos=VERB|AUX", "upos<>NOUN", "upos=re\".*N\"", "!upos", "xpos=re\"NN.\"", "xpos<>VB", "!xpos",
        "Number=Sing", "Number<>Sing", "Tense", "!Tense", "Number__psor=Sing", "Case=Nom",
    ],
    relations: &[
        "->", "->", "->", "->>", "<", "<<", "-[nsubj]->", "-[obj]->", "-[obl:in]->", "-[nsubj|obj|nope]->", "-[^obj]->",
        "-[1=nsubj]->", "-[1=obl, !2]->", "-[2=*]->", "-[2<>in]->", "-[1<>obl|amod]->", "-[re\"ob.*\"]->", "-[nope]->",
    ],
};

#[rustfmt::skip]
const DEMO: Vocabulary = Vocabulary {
    tests: &["upos=NOUN", "upos=VERB", "upos<>NOUN", "lemma=be|have", "lemma=re\"s.*\"", "lemma=re\"[a-f].*\"", "form=re\".*s\""],
    relations: &[
        "->", "->>", "<", "<<", "-[nsubj]->", "-[obj]->", "-[1=obl]->", "-[amod]->", "-[Co_Occurrence]->",
        "-[Reason|Conjunction|xcomp]->", "-[^Co_Occurrence]->",
    ],
};

impl Vocabulary {
    fn item(&self, random: &mut Random, names: &[&str]) -> String {
        let clause = |_| {
            let pair = names.choose_multiple(random, 2).collect_vec();
            let (from, to) = (pair[0], if random.gen_bool(0.03) { pair[0] } else { pair[pair.len() - 1] });
            if from != to && random.gen_bool(0.65) || random.gen_bool(0.1) {
                return format!("{from} {} {to}", self.relations.choose(random).unwrap());
            }
            let count = *[0, 1, 1, 1, 2].choose(random).unwrap();
            format!("{from}[{}]", self.tests.choose_multiple(random, count).join(", "))
        };
        (0..names.len()).map(clause).join("; ")
    }

    fn request(&self, random: &mut Random, most_nodes: usize) -> Request {
        let nodes = random.gen_range(1..=most_nodes);
        let mut text = format!("pattern {{ {} }}", self.item(random, &["A", "B", "C", "D"][..nodes]));
        while random.gen_bool(0.35) {
            let keyword = ["with", "without"].choose(random).unwrap();
            let names =
                [&["A", "B"][..], &["A", "X"], &["A", "B", "X"], &["X"]].choose(random).copied().unwrap();
            write!(text, " {keyword} {{ {} }}", self.item(random, names)).unwrap();
        }
        let request: Request = text.parse().unwrap();
        assert_eq!(request.to_string().parse::<Request>().unwrap(), request, "{text}");
        request
    }
}

/// Trees in which some words and labels are rare, so that both postings and scans are planned.
fn random_treebank(random: &mut Random) -> Scratch {
    let mut text = String::new();
    for _ in 0..150 {
        let mut order = (1..=random.gen_range(1..=6)).collect_vec();
        order.shuffle(random);
        for id in 1..=order.len() {
            let rank = order.iter().position(|&other| other == id).unwrap();
            let (head, label) = order[..rank]
                .choose(random)
                .map_or((0, "root"), |&head| (head, LABELS.choose(random).unwrap()));
            writeln!(text, "{id}\t{}\t{head}\t{label}\t_\t_", WORDS.choose(random).unwrap()).unwrap();
        }
        text.push('\n');
    }
    Scratch::indexed(&text)
}

#[test]
fn many_requests_at_once_agree_with_brute_force_on_any_graph() {
    let random = &mut Random::seed_from_u64(6);
    let scratch = random_treebank(random);
    let index = Index::open(scratch.path("idx")).unwrap();
    let labels = LABELS.map(|label| index.labels().unwrap().id(label).unwrap());
    let lexemes = index.lexemes().count().unwrap() as u32;
    let requests = (0..600).map(|_| SMALL.request(random, 4)).collect_vec();
    let (matcher, mut memory) = (Matcher::new(&index, &requests).unwrap(), Memory::default());
    let mut matched = vec![false; requests.len()];
    for _ in 0..120 {
        // Cycles, loops, repeated edges, several heads and none.
        let size = random.gen_range(1..=6);
        let word = |_| {
            let head = random.gen_bool(0.8).then(|| random.gen_range(0..size));
            Token::new(LexemeId(random.gen_range(0..lexemes)), head, *labels.choose(random).unwrap())
        };
        let mut records = (0..size).map(word).collect_vec();
        while random.gen_bool(0.7) {
            let (head, dependent) = (random.gen_range(0..size), random.gen_range(0..size));
            records.push(Edge { head, dependent, label: *labels.choose(random).unwrap() }.to_record());
        }
        let graph = Structure::new(&records);
        let mut found = vec![Vec::new(); requests.len()];
        matcher
            .each_match(graph, &mut memory, |request, positions| found[request].push(positions.to_vec()))
            .unwrap();
        let plain = Plain::new(&index, graph);
        for ((request, mut found), matched) in requests.iter().zip(found).zip(&mut matched) {
            found.sort();
            *matched |= !found.is_empty();
            assert_eq!(found, plain.matches(request), "{request} on {:?}", graph.edges().collect_vec());
        }
    }
    assert!(matched.iter().filter(|&&matched| matched).count() > requests.len() / 2);
}

/// Checks listings, counts and groups, and tells how many of the requests matched.
fn compare_searches(index: &Index, kind: Kind, requests: impl Iterator<Item = Request>) -> usize {
    let plain = |id| Plain::new(index, index.structure(kind, GraphId(id), &mut Vec::new()).unwrap());
    let graphs = (0..index.count(kind) as u32).map(plain).collect_vec();
    let mut matched = 0;
    for request in requests {
        let expected = (0..)
            .zip(&graphs)
            .flat_map(|(id, graph)| graph.matches(&request).into_iter().map(move |found| (id, found)));
        let expected = expected.collect_vec();
        let search = Search::new(index, request, Some(kind), &Silent).unwrap();
        let found = search.matches().map(Result::unwrap).collect_vec();
        let listed = found.iter().map(|found| (found.graph.0, found.positions.to_vec())).collect_vec();
        assert_eq!(listed, expected, "{}", search.explain());
        assert_eq!(search.count().unwrap(), expected.len() as u64);

        let name = search.request().names().next().unwrap();
        let keys = search.keys([format!("{name}.form"), format!("{name}.Number")]).unwrap();
        let values = |found| {
            search.captures(found, &keys).unwrap().values.0.iter().map(|&(_, value)| value).collect_vec()
        };
        let counted = found
            .iter()
            .map(values)
            .counts()
            .into_iter()
            .sorted_by_key(|(values, count)| (!count, values.clone()));
        let groups = search
            .groups(&keys)
            .unwrap()
            .into_iter()
            .map(|group| (group.values.to_vec(), group.count as usize));
        assert_eq!(groups.collect_vec(), counted.collect_vec());
        matched += usize::from(!expected.is_empty());
    }
    matched
}

#[test]
fn planned_searches_agree_with_brute_force() {
    let random = &mut Random::seed_from_u64(7);
    let scratch = random_treebank(random);
    let index = Index::open(scratch.path("idx")).unwrap();
    assert!(compare_searches(&index, Kind::Sentence, (0..400).map(|_| SMALL.request(random, 4))) > 100);
}

#[test]
fn planned_searches_of_imported_non_trees_and_their_pairs_agree_with_brute_force() {
    let random = &mut Random::seed_from_u64(10);
    let mut lines = Vec::new();
    for id in 0..80 {
        let size = random.gen_range(2..=3);
        let token = |at: usize| {
            let word = WORDS.choose(random).unwrap().split('\t').collect_vec();
            let (head, label) = if at == 0 {
                (0, "root")
            } else {
                (random.gen_range(1..=at), *LABELS.choose(random).unwrap())
            };
            json!({"form": word[0], "lemma": word[1], "upos": word[2], "head": head, "deprel": label})
        };
        let tokens = (0..size).map(token).collect_vec();
        let edge =
            |_| (random.gen_range(1..=size), LABELS.choose(random).unwrap(), random.gen_range(1..=size));
        let edges = (0..id % 3).map(edge).filter(|(head, _, dependent)| head != dependent).collect_vec();
        let id = format!("e{id}");
        lines.push(json!({"kind": "eventuality", "id": id, "pattern": "s-v", "tokens": tokens, "extra_edges": edges}));
    }
    for head in 0..60 {
        let (head, tail) = (format!("e{head}"), format!("e{}", random.gen_range(head + 1..80)));
        lines.push(
            json!({"kind": "pair", "head": head, "tail": tail, "senses": {"Result": 1, "Contrast": 2}}),
        );
    }
    let scratch = Scratch::new();
    scratch.write("graphs.jsonl", lines.iter().join("\n"));
    scratch.ok(&["build", "graphs.jsonl", "-o", "idx"]);
    let index = Index::open(scratch.path("idx")).unwrap();
    for kind in [Kind::Eventuality, Kind::Pair] {
        assert!(compare_searches(&index, kind, (0..300).map(|_| SMALL.request(random, 3))) > 60, "{kind:?}");
    }
}

#[test]
fn searches_of_eventualities_and_pairs_agree_with_brute_force() {
    let random = &mut Random::seed_from_u64(8);
    let index = Index::open(demo_index()).unwrap();
    for kind in [Kind::Eventuality, Kind::Pair] {
        assert!(compare_searches(&index, kind, (0..60).map(|_| DEMO.request(random, 2))) > 20, "{kind:?}");
    }
}

#[test]
fn mutated_requests_never_panic() {
    #[rustfmt::skip]
    const PIECES: [&str; 30] = [
        "{", "}", "[", "]", "\"", "\\", "re\"", "|", ";", "-", ">", "<", "=", "!", "^", "*", "%", "\n", "\r", "é", "字", "\0", "(", ",",
        "\\u{", "d800}", "{999}", " ", "1", "A",
    ];
    struct Listener;
    impl aserdex::Progress for Listener {}

    let random = &mut Random::seed_from_u64(9);
    let scratch = random_treebank(random);
    let index = Index::open(scratch.path("idx")).unwrap();
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..4000 {
        let mut text = SMALL.request(random, 3).to_string();
        for _ in 0..random.gen_range(1..=2) {
            let start = text.floor_char_boundary(random.gen_range(0..=text.len()));
            let end = text.floor_char_boundary(start + random.gen_range(0..3));
            text.replace_range(
                start..end,
                if random.gen_bool(0.7) { PIECES.choose(random).unwrap() } else { "" },
            );
        }
        match text.parse::<Request>() {
            Ok(request) => {
                assert_eq!(request.to_string().parse::<Request>().unwrap(), request, "{text}");
                Search::new(&index, request, None, &Listener).unwrap().count().unwrap();
                accepted += 1;
            }
            Err(error) => {
                assert!(error.to_string().ends_with('^'), "{text}: {error}");
                refused += 1;
            }
        }
    }
    assert!(accepted > 200 && refused > 200, "{accepted} accepted, {refused} refused");
}
