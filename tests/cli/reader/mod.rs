//! Inputs of every kind, `export`, and the queries that replace ASER's.

pub mod aser;
mod conllu;
mod export;
mod inputs;
mod lookup;

use serde_json::Value;

use crate::harness::Scratch;

/// Builds `idx` from some inputs and options, and returns what the build said.
#[track_caller]
fn build(scratch: &Scratch, arguments: &[&str]) -> String {
    let run = scratch.run(&[&["build", "-o", "idx", "--force", "--no-domains"], arguments].concat());
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    run.stderr
}

/// The message of a build that must fail and leave nothing.
#[track_caller]
fn refusal(scratch: &Scratch, input: &str) -> String {
    let message = scratch.fails(&["build", input, "-o", "refused.idx"]);
    assert!(!scratch.path("refused.idx").exists());
    message
}

fn graphs(scratch: &Scratch, kind: &str) -> Vec<Value> {
    scratch.records(&["export", "idx", "--kind", kind])
}

/// Some fields of each word of an exported graph, as `a/b c/d`.
fn tokens(graph: &Value, fields: &[&str]) -> String {
    let word = |token: &Value| fields.iter().map(|&field| plain(&token[field])).collect::<Vec<_>>().join("/");
    graph["tokens"].as_array().unwrap().iter().map(word).collect::<Vec<_>>().join(" ")
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
