//! `info`, against counts made from `export`.

use itertools::Itertools;
use serde_json::Value;

use super::copy_of_sample;
use crate::harness::{Scratch, conllu};

fn tallies(list: &Value) -> Vec<(String, u64)> {
    let tally =
        |tally: &Value| (tally["name"].as_str().unwrap().to_owned(), tally["count"].as_u64().unwrap());
    list.as_array().unwrap().iter().map(tally).collect()
}

fn commonest<'a>(items: impl Iterator<Item = &'a Value>) -> Vec<(String, u64)> {
    let counts = items.map(|item| item.as_str().unwrap().to_owned()).counts();
    let counts = counts.into_iter().map(|(name, count)| (name, count as u64));
    counts.sorted_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(&b.0))).collect()
}

#[test]
fn the_record_agrees_with_the_graphs() {
    let scratch = copy_of_sample();
    let [info] = &scratch.records(&["info", "index", "--top", "40"])[..] else { panic!("one record") };
    let graphs =
        ["sentence", "eventuality", "pair"].map(|kind| scratch.records(&["export", "index", "--kind", kind]));
    assert_eq!(
        ["sentences", "eventualities", "pairs"].map(|name| info[name].as_u64().unwrap()),
        graphs.each_ref().map(|all| all.len() as u64)
    );

    let words = commonest(graphs[0].iter().flat_map(|graph| graph["words"].as_array().unwrap()));
    assert_eq!((&info["words"], &tallies(&info["commonest_words"])[..]), (&words.len().into(), &words[..40]));
    let curve: Vec<_> = (0..=words.len().ilog2()).map(|power| words[(1 << power) - 1].1).collect();
    assert_eq!(info["frequency_by_doubling_rank"], Value::from(curve));
    assert_eq!(
        tallies(&info["commonest_patterns"]),
        commonest(graphs[1].iter().map(|graph| &graph["pattern"]))
    );
    for (sense, pairs) in tallies(&info["commonest_senses"]) {
        assert_eq!(
            graphs[2].iter().filter(|pair| pair.to_string().contains(&format!("\"{sense}\""))).count() as u64,
            pairs
        );
    }
    assert_eq!(info["svo"].to_string(), scratch.ok(&["svo", "index", "--count"]).trim());
    let digest = xxhash_rust::xxh3::xxh3_64(&std::fs::read(scratch.path("corpus.conllu")).unwrap());
    assert_eq!(info["sources"][0]["digest"], format!("{digest:016x}"));
    assert_eq!(info["singular_values"].as_array().unwrap().len() as u64, info["model"]["dimensions"]);
}

#[test]
fn every_format_shows_the_counts_and_keeps_words_as_text() {
    let scratch = Scratch::indexed(&conllu(&["<b>/NOUN/2/nsubj hum/VERB/0/root"]));
    let shown = |format| scratch.ok(&["info", "idx", "--format", format]);
    assert!(
        shown("tsv").starts_with("documents\t1\nsentences\t1\n")
            && shown("tsv").contains("\nmodel.capped_terms\t0\n")
    );
    assert!(shown("csv").starts_with("name,value\ndocuments,1\n"));
    assert!(shown("table").contains("<b> (1)"));
    assert!(
        shown("html").contains("<polyline")
            && !shown("html").contains("<b>")
            && !shown("html").contains("NaN")
    );
}
