//! `learn`, `mine`, `lookup` and `evaluate`.

mod candidates;
mod models;
mod paper;
mod tuples;

use crate::harness::Scratch;

/// The tuples of a `mine` command, each as `head|relation|tail`.
fn mined(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let rows = scratch.ok(&[&["mine"], arguments].concat());
    rows.lines().map(|row| row.split('\t').take(3).collect::<Vec<_>>().join("|")).collect()
}

fn subject_verb(subject: &str, verb: &str) -> String {
    format!("{subject}/NOUN/2/nsubj {verb}/VERB/0/root")
}

fn subject_verb_object(subject: &str, verb: &str, object: &str) -> String {
    format!("{} {object}/NOUN/2/obj", subject_verb(subject, verb))
}

fn indexed(sentences: &[String], seeds: &str) -> Scratch {
    let scratch =
        Scratch::indexed(&crate::harness::conllu(&sentences.iter().map(String::as_str).collect::<Vec<_>>()));
    scratch.write("seeds.tsv", seeds);
    scratch
}
