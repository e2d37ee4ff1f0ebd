//! Scheme conversion, clause analysis and extraction.

mod command;
mod eventualities;
mod pairs;
mod random;
mod schemes;
mod triples;

use std::io::Cursor;

use aserdex::Silent;
use aserdex::extract::{Finding, extract};
use aserdex::graph::Batch;
use aserdex::read::{Input, ReadOptions, Scheme, read};

use crate::harness::conllu;

fn input(sentences: &[&str]) -> Vec<Input> {
    vec![Input::Stream { name: "test".into(), bytes: Box::new(Cursor::new(conllu(sentences))) }]
}

/// Sentences in the harness's notation, read as UD v2 graphs.
fn batches(sentences: &[&str], scheme: Option<Scheme>) -> Vec<Batch> {
    let mut batches = Vec::new();
    let options = ReadOptions { scheme, ..ReadOptions::default() };
    let sink = |batch| {
        batches.push(batch);
        Ok(())
    };
    read(input(sentences), &options, &Silent, Ok, sink).unwrap();
    batches
}

fn findings(sentences: &[&str]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let sink = |record: aserdex::extract::Extracted| {
        findings.push(record.finding);
        Ok(())
    };
    extract(input(sentences), &ReadOptions::default(), &Silent, sink).unwrap();
    findings
}
