//! `eventuality` and `related`.

use std::collections::BTreeSet;

use aserdex::query::aser::partial;
use aserdex::{Index, Kind, Silent};

use super::aser::{id, indexed};
use super::plain;
use crate::harness::{Scratch, demo_index};

fn column(scratch: &Scratch, arguments: &[&str], fields: &[&str]) -> Vec<String> {
    let row = |record: &serde_json::Value| {
        fields.iter().map(|&field| plain(&record[field])).collect::<Vec<_>>().join(" ")
    };
    scratch.records(arguments).iter().map(row).collect()
}

#[test]
fn an_eventuality_is_found_by_id_or_by_exactly_its_words() {
    let scratch = indexed();
    let ids = |text: &str| column(&scratch, &["eventuality", "idx", text], &["id"]);
    assert_eq!(ids(&id(2)), [id(2)]);
    assert_eq!(ids("i be hungry"), [id(7), id(1)]);
    assert_eq!(ids("I'm hungry."), [id(7), id(1)]);
    assert_eq!(ids("I ate soup"), [id(2)]);
    for text in ["hungry be i", "i eat", "i eat zzz", "", &id(99)] {
        assert!(ids(text).is_empty(), "{text}");
    }
}

#[test]
fn neighbours_come_strongest_first_in_either_direction() {
    let scratch = indexed();
    let related =
        |more: &[&str]| column(&scratch, &[&["related", "idx"], more].concat(), &["sense", "weight", "text"]);
    assert_eq!(
        related(&[&id(1)]),
        ["Co_Occurrence 4 i eat soup", "Result 2.5 i eat soup", "Reason 0.25 i do not cook"]
    );
    assert_eq!(related(&["I am hungry", "--sense", "result"]), ["Result 3.5 i eat soup"]);
    assert_eq!(related(&["i do not cook", "--incoming"]), ["Reason 0.25 i be hungry"]);
    assert!(related(&["i do not cook"]).is_empty());
    assert!(scratch.fails(&["related", "idx", "x", "--sense", "cause"]).contains("Reason"));
}

#[test]
fn a_partial_match_ranks_by_overlap_and_then_frequency() {
    let found = column(
        &indexed(),
        &["eventuality", "idx", "she was hungry today", "--partial"],
        &["id", "frequency"],
    );
    assert_eq!(found, [format!("{} 9", id(7)), format!("{} 5", id(1))]);
}

#[test]
fn partial_matches_agree_with_a_scan() {
    let index = Index::open(demo_index()).unwrap();
    let pronouns = "i me my myself you your yours yourself yourselves he him his himself she her hers herself it its \
        itself we our ours ourselves they them their theirs themselves what which who whom this that these those";
    let ids = (0..index.count(Kind::Eventuality) as u32).map(aserdex::graph::GraphId);
    let words = |id| -> BTreeSet<_> {
        let graph = index.decode(Kind::Eventuality, id).unwrap();
        graph
            .words
            .iter()
            .map(|word| word.word)
            .filter(|word| !pronouns.split(' ').any(|it| it == *word))
            .collect()
    };
    let all: Vec<_> = ids.clone().map(words).collect();
    for (query, threshold, limit) in ids.step_by(97).flat_map(|id| [(id, 0.1, 7), (id, 0.25, usize::MAX)]) {
        let own = &all[query.at()];
        let jaccard =
            |other: &BTreeSet<_>| own.intersection(other).count() as f64 / own.union(other).count() as f64;
        let mut expected: Vec<_> = all.iter().map(jaccard).filter(|&overlap| overlap >= threshold).collect();
        expected.sort_by(|a, b| b.total_cmp(a));
        expected.truncate(limit);
        let name = index.graph_name(Kind::Eventuality, query).unwrap();
        let found = partial(&index, &name, threshold, limit, &Silent).unwrap();
        assert_eq!(found.iter().map(|overlap| overlap.similarity).collect::<Vec<_>>(), expected);
    }
}
