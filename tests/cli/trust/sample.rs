//! A small index and model, and what every command answers on them. The fuzzer shares this file.

use std::fs;
use std::path::{Path, PathBuf};

use aserdex::build::{BuildOptions, build};
use aserdex::god::{DomainQuery, GodOptions, Method, SvoOptions, SvoTable, svo};
use aserdex::mine::{LearnOptions, MineOptions, Model, Save, learn, mine};
use aserdex::query::aser::{RelatedOptions, related};
use aserdex::query::find::{FindOptions, WordQuery};
use aserdex::query::info::{Info, info};
use aserdex::query::search::Search;
use aserdex::read::Input;
use aserdex::render::export::{ExportFormat, export};
use aserdex::{Index, Kind, Result, Silent};
use serde::Serialize;

pub const TOPICS: [&str; 2] = ["pets", "bees"];
pub const SEEDS: &str = include_str!("../../../fixtures/demo/seeds.tsv");

/// The demo corpus's documents on some topics.
pub fn corpus(topics: &[&str]) -> String {
    const START: &str = "# newdoc id = ";
    let documents = include_str!("../../../fixtures/demo/corpus.conllu").split(START);
    let chosen = documents.filter(|document| topics.iter().any(|topic| document.starts_with(topic)));
    chosen.flat_map(|document| [START, document]).collect()
}

/// A directory with `corpus.conllu`, `seeds.tsv`, `index` and `model`.
pub struct Sample {
    pub directory: PathBuf,
}

impl Sample {
    pub fn build(directory: &Path, topics: &[&str]) -> Self {
        let _ = fs::remove_dir_all(directory);
        fs::create_dir_all(directory).unwrap();
        let [text, seeds, index, model] =
            ["corpus.conllu", "seeds.tsv", "index", "model"].map(|name| directory.join(name));
        fs::write(&text, corpus(topics)).and_then(|()| fs::write(&seeds, SEEDS)).unwrap();
        let index = build(vec![Input::Path(text)], &index, &BuildOptions::default(), &Silent).unwrap();
        let save = Save { directory: &model, force: false };
        learn(&index, &seeds, Some(save), &LearnOptions::default(), &Silent).unwrap();
        Self { directory: directory.to_owned() }
    }
}

fn lines<T: Serialize>(records: impl IntoIterator<Item = Result<T>>) -> Result<String> {
    records.into_iter().map(|record| Ok(serde_json::to_string(&record?).unwrap() + "\n")).collect()
}

fn by_kind(answer: impl Fn(Kind) -> Result<String>) -> Result<String> {
    Kind::ALL.into_iter().map(answer).collect()
}

/// What a command prints for an index and the model in a directory.
pub type Query = fn(&Index, &Path) -> Result<String>;

pub const QUERIES: [(&str, Query); 9] = [
    ("info", |index, _| lines([info(index, 5).map(|info| Info { path: String::new(), ..info })])),
    ("find", |index, _| {
        by_kind(|kind| {
            lines(
                WordQuery::new(index, "bees", FindOptions { kind: Some(kind), exact: false }, &Silent)?
                    .found()?,
            )
        })
    }),
    ("search", |index, _| {
        by_kind(|kind| {
            let request = r#"pattern { V -[nsubj]-> S; V ->> O; S[lemma=re"be.*|dog"]; O[upos=NOUN] }"#;
            let search = Search::new(index, request.parse()?, Some(kind), &Silent)?;
            let keys = search.keys(["V.lemma", "O.Number"])?;
            lines(search.matches().map(|found| search.record(&found?, &keys)))
        })
    }),
    ("svo", |index, _| {
        let rows = |table| lines(svo(index, &SvoOptions { table, ..SvoOptions::default() }, 50, &Silent)?);
        [SvoTable::Svo, SvoTable::Sv, SvoTable::Vo].into_iter().map(rows).collect()
    }),
    ("domain", |index, _| {
        lines(
            DomainQuery::new(index, "bee", false, &Silent)?
                .domain(Method::default(), Some(0.2))?
                .iter()
                .map(Ok),
        )
    }),
    ("god", |index, _| {
        let options = GodOptions { threshold: Some(0.0), evidence: 1, ..GodOptions::default() };
        lines(DomainQuery::new(index, "bee", false, &Silent)?.relations(&options, 20)?.iter().map(Ok))
    }),
    ("related", |index, _| {
        let pair = index.pair(index_format::GraphId(0))?;
        let neighbours = |(end, incoming)| {
            let options = RelatedOptions { senses: Vec::new(), incoming };
            lines(related(index, &index.graph_name(Kind::Eventuality, end)?, &options, &Silent)?)
        };
        [(pair.head, false), (pair.tail, true)].into_iter().map(neighbours).collect()
    }),
    ("export", |index, _| {
        by_kind(|kind| {
            let mut text = Vec::new();
            export(index, kind, ExportFormat::Conllu, usize::MAX, &mut text, &Silent)?;
            Ok(String::from_utf8(text).unwrap())
        })
    }),
    ("mine", mined),
];

pub fn mined(index: &Index, model: &Path) -> Result<String> {
    let options = MineOptions { min_score: Some(0.0), evidence: 1, ..MineOptions::default() };
    lines(mine(index, &Model::open(model)?, &options, &Silent)?)
}
