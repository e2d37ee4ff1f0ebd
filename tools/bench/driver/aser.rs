//! Writes a synthetic corpus as ASER 2.0 writes its database.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use aserdex::Sense;
use aserdex::read::jsonl::{GraphRecord, TokenRecord};
use itertools::Itertools;
use rusqlite::{Connection, ToSql, params};
use serde::Serialize;

use crate::Result;
use crate::synthetic::Corpus;

#[derive(Serialize)]
struct Info<'a> {
    _dependencies: Vec<(usize, Cow<'a, str>, usize)>,
    words: Vec<&'a str>,
    pos_tags: Vec<&'a str>,
    _ners: Vec<&'a str>,
    _mentions: BTreeMap<String, ()>,
    _verb_indices: Vec<usize>,
    _skeleton_indices: Vec<usize>,
    _skeleton_dependency_indices: Vec<usize>,
}

/// JSON with Python's spaces.
struct Spaced;

impl serde_json::ser::Formatter for Spaced {
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

fn corenlp_label(label: &str) -> Cow<'_, str> {
    match label {
        "obj" => "dobj".into(),
        "nsubj:pass" => "nsubjpass".into(),
        "aux:pass" => "auxpass".into(),
        _ => label.strip_prefix("obl").map_or(label.into(), |subtype| format!("nmod{subtype}").into()),
    }
}

impl<'a> Info<'a> {
    fn new(tokens: &'a [TokenRecord<'a>]) -> Self {
        let edge = |(at, token): (usize, &'a TokenRecord<'a>)| {
            Some((token.head.checked_sub(1)?, corenlp_label(&token.deprel), at))
        };
        let edges = tokens.iter().enumerate().filter_map(edge).sorted_by_key(|edge| edge.0).collect_vec();
        Self {
            words: tokens.iter().map(|token| &*token.lemma).collect(),
            pos_tags: tokens.iter().map(|token| &*token.xpos).collect(),
            _ners: vec!["O"; tokens.len()],
            _mentions: BTreeMap::new(),
            _verb_indices: tokens.iter().positions(|token| token.xpos.starts_with("VB")).collect(),
            _skeleton_indices: tokens.iter().positions(|token| token.skeleton).collect(),
            _skeleton_dependency_indices: edges.iter().positions(|edge| tokens[edge.2].skeleton).collect(),
            _dependencies: edges,
        }
    }

    fn words_at(&self, positions: &[usize]) -> String {
        positions.iter().map(|&at| self.words[at]).join(" ")
    }
}

pub fn write(corpus: &Corpus<'_>, path: &Path) -> Result<()> {
    std::fs::File::create_new(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    let database = Connection::open(path)?;
    let senses = Sense::ALL.map(|sense| format!("{} REAL", sense.name())).join(",");
    database.execute_batch(&format!(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -3000000; BEGIN;
         CREATE TABLE Eventualities (_id PRIMARY KEY,frequency REAL,pattern TEXT,verbs TEXT,skeleton_words TEXT,words TEXT,info BLOB);
         CREATE TABLE Relations (_id PRIMARY KEY,hid TEXT,tid TEXT,{senses});"
    ))?;
    let mut insert = database.prepare("INSERT INTO Eventualities VALUES (?, ?, ?, ?, ?, ?, ?)")?;
    for row in 0..corpus.size.eventualities {
        let GraphRecord { id, frequency, pattern, tokens, .. } = corpus.eventuality(row)?;
        let (info, mut json) = (Info::new(&tokens), Vec::with_capacity(512));
        info.serialize(&mut serde_json::Serializer::with_formatter(&mut json, Spaced))?;
        let (verbs, skeleton) = (info.words_at(&info._verb_indices), info.words_at(&info._skeleton_indices));
        insert.execute(params![id, frequency, pattern, verbs, skeleton, info.words.join(" "), json])?;
    }
    let mut insert = database.prepare(&format!("INSERT INTO Relations VALUES ({})", ["?"; 18].join(",")))?;
    for row in 0..corpus.size.pairs {
        let GraphRecord { head, tail, senses, .. } = corpus.pair(row)?;
        let id = format!("{:032x}{row:08x}", xxhash_rust::xxh3::xxh3_128(&row.to_le_bytes()));
        let weights = Sense::ALL.map(|sense| senses.get(sense.name()).copied().unwrap_or(0.0));
        let ends: [&dyn ToSql; 3] = [&id, &head, &tail];
        insert.execute(rusqlite::params_from_iter(
            ends.into_iter().chain(weights.iter().map(|weight| weight as _)),
        ))?;
    }
    Ok(database.execute_batch("COMMIT")?)
}
