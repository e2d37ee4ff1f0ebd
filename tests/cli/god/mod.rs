//! The relation tables, the domain model, GOD and its pictures.

mod domains;
mod pictures;
mod relations;
mod tables;

use serde_json::Value;

/// Subject, verb and object, joined by bars.
fn triple(record: &Value) -> String {
    ["subject", "verb", "object"].map(|field| record[field].as_str().unwrap_or("-")).join("|")
}

fn number(record: &Value, field: &str) -> f64 {
    record[field].as_f64().unwrap_or_else(|| panic!("{record} has no number `{field}`"))
}

/// A three-word clause, as [`conllu`](crate::harness::conllu) takes it.
fn clause(subject: &str, verb: &str, object: &str) -> String {
    format!("{subject}/NOUN/2/nsubj {verb}/VERB/0/root {object}/NOUN/2/obj")
}

/// CoNLL-U with each sentence as many times as it says.
fn repeated(sentences: &[(usize, &str)]) -> String {
    let all: Vec<_> = sentences.iter().flat_map(|&(times, sentence)| vec![sentence; times]).collect();
    crate::harness::conllu(&all)
}
