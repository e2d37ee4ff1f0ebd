//! What is fuzzed. Each target takes any bytes, and may refuse them but not panic. `fuzz/` drives
//! them by coverage, and `mutations.rs` by a seeded few.

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use aserdex::build::{BuildOptions, build};
use aserdex::mine::{LearnOptions, learn};
use aserdex::query::search::{Request, Search};
use aserdex::read::tuples::{TupleOptions, read_tuples};
use aserdex::read::{Input, ReadOptions, read};
use aserdex::{Index, Kind, Silent, extract};
use index_format::{Folder, FolderWriter, Generation, Manifest};
use serde_json::Value;

use super::sample::{self, QUERIES, Sample};

/// Tells whether the input was accepted.
pub type Target = fn(&Bed, &[u8]) -> bool;

type Starts = fn(&Bed) -> Vec<Vec<u8>>;

/// Each target's name, its function, and the inputs to start from.
pub const TARGETS: [(&str, Target, Starts); 5] = [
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
    ("index", forged_index, |bed| {
        (0..bed.data.len() as u8 + 8).map(|file| vec![file, file / 2, file, 0, 0, 1]).collect()
    }),
];

/// A sample of its own, which the targets write into.
pub struct Bed {
    directory: PathBuf,
    index: Index,
    manifest: Manifest<Value>,
    /// The data of each checksummed file of the index.
    data: Vec<(String, Vec<u8>)>,
}

impl Bed {
    pub fn new(directory: &Path) -> Self {
        let Sample { directory } = Sample::build(directory, &sample::TOPICS);
        let [sound, forged] = ["index", "forged"].map(|name| directory.join(name));
        assert!(
            std::process::Command::new("cp").arg("-R").args([&sound, &forged]).status().unwrap().success()
        );
        let folder = Generation::<Value>::open(&sound).unwrap().folder;
        let own = folder.files().keys().filter(|name| !Folder::is_foreign(name));
        let data = own.map(|name| (name.clone(), folder.bytes(name).all().unwrap().to_vec())).collect();
        Self {
            index: Index::open(&sound).unwrap(),
            manifest: Manifest::read(&sound).unwrap(),
            directory,
            data,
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

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Object(members) => members.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

/// Alters an index and gives it fresh checksums. `verify` must come to a verdict, and no command may
/// panic on an index that it passes. Six bytes are one edit: file, action, place (three) and value.
fn forged_index(bed: &Bed, bytes: &[u8]) -> bool {
    let (mut manifest, mut edited) = (bed.manifest.clone(), BTreeMap::new());
    for &[file, action, a, b, c, value] in bytes.as_chunks().0.iter().take(8) {
        let place = u32::from_le_bytes([a, b, c, 0]) as usize;
        // Numbers past the last file stand for the manifest.
        let Some((name, sound)) = bed.data.get(usize::from(file) % (bed.data.len() + 8)) else {
            let mut numbers = numbers(&mut manifest.description);
            let at = place % numbers.len();
            *numbers[at] = (u64::from(value) << (action % 64)).into();
            continue;
        };
        let data = edited.entry(name).or_insert_with(|| sound.clone());
        let at = place % data.len().max(1);
        match action % 8 {
            0 | 1 => data.iter_mut().skip(at).take(1).for_each(|byte| *byte = byte.wrapping_add(value)),
            2 | 3 => data.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << (value % 8)),
            4 | 5 => {
                data.iter_mut().skip(at).take(usize::from(action / 8) + 1).for_each(|byte| *byte = value)
            }
            6 => data.truncate(at),
            _ => data.resize(data.len() + usize::from(value), action),
        }
    }
    let forged = bed.directory.join("forged");
    let folder = FolderWriter::new(forged.join(&manifest.generation));
    let rewrite = |name: &str, data: &[u8]| {
        fs::remove_file(folder.path().join(name)).unwrap();
        folder.write_bytes(name, data).unwrap();
    };
    edited.iter().for_each(|(name, data)| rewrite(name, data));
    manifest.files.extend(folder.finished().files().clone());
    manifest.write(&forged).unwrap();

    let passed = Index::open(&forged).ok().filter(|index| index.verify(&Silent).unwrap().damage.is_empty());
    if let Some(index) = passed.as_ref().filter(|_| bytes.len() >= 6) {
        QUERIES.iter().for_each(|(_, query)| drop(query(index, &bed.directory.join("model"))));
    }
    bed.data
        .iter()
        .filter(|(name, _)| edited.contains_key(name))
        .for_each(|(name, data)| rewrite(name, data));
    passed.is_some()
}
