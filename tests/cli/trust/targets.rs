//! What is fuzzed. Each target takes any bytes, and may refuse them but not panic. `fuzz/` drives
//! them by coverage, and `mutations.rs` by a seeded few.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use aserdex::build::{BuildOptions, build};
use aserdex::mine::{LearnOptions, Model, learn};
use aserdex::query::search::{Request, Search};
use aserdex::read::tuples::{TupleOptions, read_tuples};
use aserdex::read::{Input, ReadOptions, read};
use aserdex::{Index, Kind, Silent, extract};

use super::forgery::Forgery;
use super::sample::{self, QUERIES, Sample};

/// Tells whether the input was accepted.
pub type Target = fn(&Bed, &[u8]) -> bool;

type Starts = fn(&Bed) -> Vec<Vec<u8>>;

/// Each target's name, its function, and the inputs to start from.
pub const TARGETS: [(&str, Target, Starts); 6] = [
    ("conllu", conllu, |_| {
        let text = sample::corpus(&["bees"]);
        let ud = "# newdoc\n1-2\tIt's\t_\t_\t_\t_\t_\t_\t_\t_\n1\tIt\tit\tPRON\tPRP\t_\t3\tnsubj\t_\t_\n\
                  2\t's\t_\tAUX\tVBZ\t_\t3\tcop\t_\t_\n2.1\tx\t_\t_\t_\t_\t_\t_\t3:dep\t_\n3\tgood\t_\t_\tJJ\t_\t0\troot\t_\t_\n";
        let json = r#"{"id": "e", "kind": "eventuality", "frequency": 1.5, "extra_edges": [[1, "dep", 2]], "tokens": [{"form": "it", "head": 2, "deprel": "nsubj"}, {"form": "rain", "upos": "VERB", "head": 0, "deprel": "root"}]}
            {"kind": "pair", "head": "e", "tail": "e", "senses": {"Result": 0.5}}"#;
        text.split_inclusive("\n\n").take(40).chain([ud, json]).map(Vec::from).collect()
    }),
    ("request", request, |_| {
        [
            r#"pattern { V[lemma="eat"|"make", upos=VERB, Tense<>Past]; V -[nsubj|obj]-> O } without { V -[^punct]-> X }"#,
            r#"pattern { A -[Result]-> B; A ->> C; C[form=re".*ing"]; C < D } with { B -[1=obl]-> E; E << B }"#,
        ]
        .map(Vec::from)
        .into()
    }),
    ("patterns", patterns, |bed| {
        let text = fs::read_to_string(bed.directory.join("model/patterns.tsv")).unwrap();
        let (header, rows) = text.split_once('\n').unwrap();
        rows.lines().map(|row| format!("{header}\n{row}\n").into()).collect()
    }),
    ("seeds", seeds, |_| {
        [
            "CapableOf\tdog\tbark\nCapableOf\tbee\tmake honey\t1\n",
            "head,relation,tail,weight\n\"a dog\",IsA,pet,0.5\n",
            "/a/[x]\t/r/IsA\t/c/en/bee/n\t/c/en/insect\t{\"weight\": 2.0}\n",
            r#"{"head": "cat", "relation": "CapableOf", "tail": "purr", "score": 1}"#,
        ]
        .map(Vec::from)
        .into()
    }),
    ("index", forged_index, |bed| bed.forged_index.starts()),
    ("model", forged_model, |bed| bed.forged_model.starts()),
];

/// A sample of its own, which the targets write into.
pub struct Bed {
    directory: PathBuf,
    index: Index,
    forged_index: Forgery,
    forged_model: Forgery,
}

impl Bed {
    pub fn new(directory: &Path) -> Self {
        let Sample { directory } = Sample::build(directory, &sample::TOPICS);
        Self {
            index: Index::open(directory.join("index")).unwrap(),
            forged_index: Forgery::of(&directory.join("index")),
            forged_model: Forgery::of(&directory.join("model")),
            directory,
        }
    }
}

/// Whether an input goes on to a stage that takes a hundred times as long as reading it.
fn is_drawn(bytes: &[u8]) -> bool {
    xxhash_rust::xxh3::xxh3_64(bytes).is_multiple_of(32)
}

/// CoNLL-U or graph JSON Lines. What can be indexed must pass `verify`.
fn conllu(bed: &Bed, bytes: &[u8]) -> bool {
    let inputs =
        || vec![Input::Stream { name: "fuzzed".into(), bytes: Box::new(Cursor::new(bytes.to_vec())) }];
    let options = ReadOptions { skip_bad: bytes.len() % 2 == 1, ..ReadOptions::default() };
    let is_read = read(inputs(), &options, &Silent, |mut batch| extract::complete(&mut batch), Ok).is_ok();
    if is_read && is_drawn(bytes) {
        let options = BuildOptions { force: true, read: options, ..BuildOptions::default() };
        let index = build(inputs(), &bed.directory.join("built"), &options, &Silent).unwrap();
        let damage = index.verify(&Silent).unwrap().damage;
        assert!(damage.is_empty(), "{damage:?}");
    }
    is_read
}

fn request(bed: &Bed, bytes: &[u8]) -> bool {
    let Ok(request) = String::from_utf8_lossy(bytes).parse::<Request>() else { return false };
    let printed = request.to_string();
    assert_eq!(printed.parse::<Request>().map(|again| again.to_string()).unwrap(), printed);
    let kind = Kind::ALL[bytes.len() % 3];
    Search::new(&bed.index, request, Some(kind), &Silent).and_then(|search| search.count()).is_ok()
}

fn patterns(bed: &Bed, bytes: &[u8]) -> bool {
    let model = bed.directory.join("model");
    fs::write(model.join("patterns.tsv"), bytes).unwrap();
    sample::mined(&bed.index, &model).is_ok()
}

fn seeds(bed: &Bed, bytes: &[u8]) -> bool {
    let path = bed.directory.join("seeds.tsv");
    fs::write(&path, bytes).unwrap();
    let is_read = read_tuples(&path, &TupleOptions::default(), &Silent, |_| Ok(())).is_ok();
    if is_read && is_drawn(bytes) {
        let _ = learn(&bed.index, &path, None, &LearnOptions::default(), &Silent);
    }
    is_read
}

/// `verify` must come to a verdict on a forged index, and no command may panic on one that it passes.
fn forged_index(bed: &Bed, edits: &[u8]) -> bool {
    bed.forged_index.with(edits, |forged| {
        let passed =
            Index::open(forged).ok().filter(|index| index.verify(&Silent).unwrap().damage.is_empty());
        if let Some(index) = &passed {
            QUERIES.iter().for_each(|(_, query)| drop(query(index, &bed.directory.join("model"))));
        }
        passed.is_some()
    })
}

/// The same for a forged model, and `mine`.
fn forged_model(bed: &Bed, edits: &[u8]) -> bool {
    bed.forged_model.with(edits, |forged| {
        let passed = Model::verify(forged, &Silent).is_ok_and(|verdict| verdict.damage.is_empty());
        passed && sample::mined(&bed.index, forged).is_ok()
    })
}
