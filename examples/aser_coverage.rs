//! How many of the eventualities that ASER's own extractor finds in a text are found here too.
//!
//! `cargo run --example aser_coverage -- TEXT.conllu EVENTUALITIES.tsv`, whose columns are `sent_id`,
//! pattern, words and token ids.

use std::collections::HashMap;
use std::path::Path;

use aserdex::extract::{Finding, extract};
use aserdex::read::{Input, ReadOptions};
use aserdex::{Error, Result, Silent};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [text, table] = &arguments[..] else {
        return Err(Error::Invalid("pass TEXT and EVENTUALITIES".into()));
    };
    let mut found = HashMap::<String, Vec<(&str, Vec<usize>)>>::new();
    extract(vec![Input::Path(text.into())], &ReadOptions::default(), &Silent, |record| {
        if let Finding::Eventuality { pattern, tokens, .. } = record.finding {
            found.entry(record.sent_id).or_default().push((pattern, tokens));
        }
        Ok(())
    })?;

    let rows = std::fs::read_to_string(table).map_err(Error::io(Path::new(table)))?;
    let mut covered = 0;
    for (line, row) in (1..).zip(rows.lines()) {
        let [sent_id, pattern, _, ids] = row.split('\t').collect::<Vec<_>>()[..] else {
            return Err(Error::input(table, line, "expected four columns"));
        };
        let covers = |(name, tokens): &(&str, Vec<usize>)| {
            *name == pattern && ids.split(' ').all(|id| id.parse().is_ok_and(|id| tokens.contains(&id)))
        };
        if found.get(sent_id).is_some_and(|all| all.iter().any(covers)) {
            covered += 1;
        } else {
            println!("missed\t{row}");
        }
    }
    let lengths: Vec<_> = found.values().flatten().map(|(_, tokens)| tokens.len()).collect();
    let mean = lengths.iter().sum::<usize>() as f64 / lengths.len() as f64;
    println!(
        "covered {covered} of {}; found {}, of {mean:.1} words on average",
        rows.lines().count(),
        lengths.len()
    );
    Ok(())
}
