//! ASER's three releases, in databases written here.

use aserdex::Sense;
use rusqlite::{Connection, params};
use serde_json::{Value, json};

use super::{build, graphs, refusal, tokens};
use crate::harness::Scratch;

pub fn id(number: usize) -> String {
    format!("{number:040x}")
}

fn database(
    scratch: &Scratch,
    columns: &str,
    ends: [&str; 2],
    pairs: &[(usize, usize, &str, f64)],
) -> Connection {
    let database = Connection::open(scratch.path("KG #1?.db")).unwrap();
    let ([head, tail], senses) =
        (ends, Sense::ALL.map(|sense| format!("{} REAL DEFAULT 0", sense.name())).join(", "));
    let schema = format!(
        "PRAGMA synchronous = OFF; CREATE TABLE Eventualities (_id PRIMARY KEY, {columns});
         CREATE TABLE Relations (_id PRIMARY KEY, {head} TEXT, {tail} TEXT, {senses})"
    );
    database.execute_batch(&schema).unwrap();
    for &(from, to, sense, weight) in pairs {
        let insert = format!(
            "INSERT INTO Relations (_id, {head}, {tail}, {sense}) VALUES (?1 || ?2, ?1, ?2, ?3) ON CONFLICT DO UPDATE SET {sense} = ?3"
        );
        database.execute(&insert, params![id(from), id(to), weight]).unwrap();
    }
    database
}

/// Rows of pattern, frequency, `word/TAG` with a `*` in the skeleton, and edges as `head>label>dependent`.
fn release_2(
    scratch: &Scratch,
    rows: &[(&str, f64, &str, &str)],
    pairs: &[(usize, usize, &str, f64)],
) -> Connection {
    let columns = "frequency REAL, pattern TEXT, verbs TEXT, skeleton_words TEXT, words TEXT, info BLOB";
    let database = database(scratch, columns, ["hid", "tid"], pairs);
    for (number, (pattern, frequency, words, edges)) in (1..).zip(rows) {
        let skeleton: Vec<_> = words
            .split(' ')
            .enumerate()
            .filter(|(_, word)| word.starts_with('*'))
            .map(|(at, _)| at)
            .collect();
        let (words, tags): (Vec<_>, Vec<_>) =
            words.split(' ').map(|word| word.trim_start_matches('*').split_once('/').unwrap()).unzip();
        let edge = |edge: &str| {
            let parts: Vec<_> = edge.split('>').collect();
            json!([parts[0].parse::<u8>().unwrap(), parts[1], parts[2].parse::<u8>().unwrap()])
        };
        let entities: Vec<_> = words
            .iter()
            .map(|&word| if word == "oslo" { json!({"CITY": 2.0, "PERSON": 1.0}) } else { json!("O") })
            .collect();
        let edges: Vec<Value> = edges.split(' ').map(edge).collect();
        let info = json!({"_dependencies": edges, "words": words, "pos_tags": tags, "_ners": entities, "_skeleton_indices": skeleton});
        // Row ids have gaps where rare eventualities were deleted.
        let insert =
            "INSERT INTO Eventualities (rowid, _id, frequency, pattern, info) VALUES (?, ?, ?, ?, ?)";
        database
            .execute(
                insert,
                params![
                    (number as i64).pow(15),
                    id(number),
                    frequency,
                    pattern,
                    info.to_string().into_bytes()
                ],
            )
            .unwrap();
    }
    database
}

const ROWS: [(&str, f64, &str, &str); 7] = [
    ("s-be-a", 5.0, "*i/PRP *be/VBP *hungry/JJ", "2>nsubj>0 2>cop>1"),
    ("s-v-o", 3.0, "*i/PRP *eat/VBD *soup/NN", "1>nsubj>0 1>dobj>2"),
    ("s-v", 1.0, "*i/PRP do/VBP not/RB *cook/VB", "3>nsubj>0 3>aux>1 3>neg>2"),
    (
        "spass-v",
        2.0,
        "no/DT *pot/NNS be/VBD *make/VBN by/IN elf/NNS",
        "1>neg>0 3>nsubjpass>1 3>auxpass>2 3>nmod:agent>5 5>case>4",
    ),
    (
        "s-v-o",
        1.5,
        "*we/PRP *buy/VBD *fish/NN in/IN oslo/NNP",
        "1>nsubj>0 1>dobj>2 1>nmod:in>4 2>nmod:in>4 4>case>3",
    ),
    ("s-v", 1.0, "*tide/NN *turn/VBZ loose/RB", "0>acl>1 1>nsubj>0"),
    ("s-be-a", 9.0, "*i/PRP *be/VBD *hungry/JJ", "2>nsubj>0 2>cop>1"),
];

const PAIRS: [(usize, usize, &str, f64); 5] = [
    (1, 2, "Result", 2.5),
    (1, 2, "Co_Occurrence", 4.0),
    (1, 3, "Reason", 0.25),
    (7, 2, "Result", 1.0),
    (1, 99, "Contrast", 1.0),
];

/// A scratch directory with a small ASER 2.0 indexed as `idx`.
pub fn indexed() -> Scratch {
    let scratch = Scratch::new();
    release_2(&scratch, &ROWS, &PAIRS);
    build(&scratch, &["KG #1?.db"]);
    scratch
}

#[test]
fn release_2_0_becomes_ud_v2_and_keeps_every_edge() {
    let scratch = indexed();
    let found = graphs(&scratch, "eventuality");
    let shown = |at: usize| tokens(&found[at], &["lemma", "upos", "head", "deprel"]);
    assert_eq!(shown(0), "i/PRON/3/nsubj be/AUX/3/cop hungry/ADJ/0/root");
    assert_eq!(shown(2), "i/PRON/4/nsubj do/AUX/4/aux not/PART/4/advmod cook/VERB/0/root");
    assert_eq!(
        shown(3),
        "no/DET/2/det pot/NOUN/4/nsubj:pass be/AUX/4/aux:pass make/VERB/0/root by/ADP/6/case elf/NOUN/4/obl:agent"
    );
    assert_eq!(shown(4), "we/PRON/2/nsubj buy/VERB/0/root fish/NOUN/2/obj in/ADP/5/case oslo/PROPN/2/obl:in");
    assert_eq!(
        (&found[4]["extra_edges"], &found[4]["tokens"][4]["feats"]),
        (&json!([[3, "nmod:in", 5]]), &json!("NER=CITY"))
    );
    assert_eq!(shown(5), "tide/NOUN/0/root turn/VERB/1/acl loose/ADV/0/dep");
    assert_eq!(found[5]["extra_edges"], json!([[2, "nsubj", 1]]));
    assert_eq!(
        (&found[4]["id"], &found[4]["frequency"], &found[2]["asserted"]),
        (&json!(id(5)), &json!(1.5), &json!(false))
    );
    let pairs = graphs(&scratch, "pair");
    assert_eq!((pairs.len(), &pairs[0]["senses"]), (3, &json!({"Result": 2.5, "Co_Occurrence": 4})));
}

#[test]
fn release_2_1_is_lemmatised_and_keeps_its_forms() {
    let scratch = Scratch::new();
    release_2(&scratch, &[("s-v-o", 1.0, "*mice/NNS *ate/VBD *them/PRP", "1>nsubj>0 1>dobj>2")], &[]);
    build(&scratch, &["KG #1?.db"]);
    assert_eq!(
        tokens(&graphs(&scratch, "eventuality")[0], &["form", "lemma"]),
        "mice/mouse ate/eat them/they"
    );
}

#[test]
fn release_1_0_gets_the_edges_of_its_skeleton() {
    let scratch = Scratch::new();
    let columns = "verbs TEXT, skeleton_words_clean TEXT, skeleton_words TEXT, words TEXT, pattern TEXT, frequency REAL";
    let database = database(&scratch, columns, ["event1_id", "event2_id"], &[(1, 2, "Reason", 1.0)]);
    let rows = [
        (
            "s-v-o",
            "have",
            "we have tea",
            "we have have hot tea",
            "PRON/3/nsubj _/0/dep VERB/0/root _/0/dep NOUN/3/obj",
        ),
        ("s-be-a", "be", "oak be tree", "oak be a tree", "NOUN/4/nsubj AUX/4/cop _/0/dep NOUN/0/root"),
        (
            "s-v-X-o",
            "rise",
            "from lake rise mist",
            "from lake rise mist",
            "ADP/2/case NOUN/3/obl:from VERB/0/root NOUN/3/nsubj",
        ),
        ("s-v-o", "like", "jam we like", "jam we like", "NOUN/3/obj PRON/3/nsubj VERB/0/root"),
        ("s-v-X-o", "wait", "we wait for bus", "we wait bus", "PRON/2/nsubj VERB/0/root NOUN/2/obl:for"),
        ("s-v-o", "nap", "cat nap", "cat nap", "_/0/dep _/0/dep"),
    ];
    for (number, (pattern, verbs, skeleton, words, _)) in (1..).zip(rows) {
        let row = params![id(number), verbs, skeleton.replace("we ", ""), skeleton, words, pattern];
        database.execute("INSERT INTO Eventualities VALUES (?, ?, ?, ?, ?, ?, 1)", row).unwrap();
    }
    let said = build(&scratch, &["KG #1?.db"]);
    assert!(said.contains("their other edges: 1") && said.contains("no edges: 1"), "{said}");
    let found: Vec<_> = graphs(&scratch, "eventuality")
        .iter()
        .map(|graph| tokens(graph, &["upos", "head", "deprel"]))
        .collect();
    assert_eq!(found, rows.map(|row| row.4));
    assert_eq!(graphs(&scratch, "pair").len(), 1);
}

#[test]
fn the_source_is_only_read() {
    let scratch = Scratch::new();
    release_2(&scratch, &ROWS, &PAIRS).pragma_update(None, "journal_mode", "WAL").unwrap();
    let before = std::fs::read(scratch.path("KG #1?.db")).unwrap();
    build(&scratch, &["KG #1?.db"]);
    assert_eq!(std::fs::read(scratch.path("KG #1?.db")).unwrap(), before);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 2);
    let source = aserdex::Index::open(scratch.path("idx")).unwrap().description().sources[0].clone();
    assert_eq!(
        (&*source.kind, source.digest),
        ("ASER 2.0", format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&before)))
    );
}

#[test]
fn a_broken_row_stops_the_build_or_is_counted() {
    let scratch = Scratch::new();
    let broken = "UPDATE Eventualities SET info = '{\"words\": 3}' WHERE rowid = 1; UPDATE Relations SET Reason = -1 WHERE rowid = 1";
    release_2(&scratch, &ROWS, &PAIRS).execute_batch(broken).unwrap();
    assert!(refusal(&scratch, "KG #1?.db").contains("table Eventualities, rowid 1: malformed row"));
    let said = build(&scratch, &["KG #1?.db", "--skip-bad"]);
    assert!(said.contains("bad weight: 1") && said.contains("malformed row: 1"), "{said}");
}

#[test]
fn other_databases_are_refused_by_name() {
    for (schema, message) in [
        ("CREATE TABLE Concepts (_id); CREATE TABLE Eventualities (_id, info)", "ASER's concept.db"),
        ("CREATE TABLE invoices (id)", "not ASER's KG.db"),
    ] {
        let scratch = Scratch::new();
        Connection::open(scratch.path("other")).unwrap().execute_batch(schema).unwrap();
        assert!(refusal(&scratch, "other").contains(message));
    }
    let scratch = Scratch::new();
    release_2(&scratch, &ROWS, &PAIRS);
    scratch.write("cut.db", &std::fs::read(scratch.path("KG #1?.db")).unwrap()[..5000]);
    assert!(refusal(&scratch, "cut.db").contains("damaged, cut short"));
}

#[test]
fn god_and_mining_run_on_every_release() {
    let facts = [("cow", "grass"), ("owl", "vole"), ("seal", "herring"), ("goat", "grass"), ("cow", "hay")];
    for release in ["1.0", "2.0", "2.1"] {
        let scratch = Scratch::new();
        if release == "1.0" {
            let columns = "verbs, skeleton_words_clean, skeleton_words, words, pattern, frequency";
            let database = database(&scratch, columns, ["event1_id", "event2_id"], &[]);
            for (number, (eater, food)) in facts.iter().enumerate() {
                let insert = "INSERT INTO Eventualities VALUES (?1, 'eat', ?2, ?2, ?2, 's-v-o', 9.0)";
                database.execute(insert, params![id(number), format!("{eater} eat {food}")]).unwrap();
            }
        } else {
            let (plural, verb) = if release == "2.1" { ("s", "ate") } else { ("", "eat") };
            let words = facts.map(|(eater, food)| format!("*{eater}{plural}/NNS *{verb}/VBD *{food}/NN"));
            release_2(
                &scratch,
                &words.each_ref().map(|words| ("s-v-o", 9.0, &**words, "1>nsubj>0 1>dobj>2")),
                &[],
            );
        }
        scratch.ok(&["build", "KG #1?.db", "-o", "idx"]);
        assert!(
            scratch.ok(&["god", "idx", "cow", "--threshold=-1"]).contains("cow\teat\tgrass\t"),
            "{release}"
        );
        scratch.write("seeds.tsv", "Eats\tcows\tgrass\nEats\tan owl\tvoles\n");
        for method in ["default", "paper"] {
            scratch.ok(&["learn", "idx", "--seeds", "seeds.tsv", "--method", method, "-o", method]);
            let tuples = scratch.ok(&["mine", "idx", "--model", method, "--min-score", "0"]);
            assert!(tuples.contains("seal\tEats\therring\t"), "{release} {method}: {tuples}");
        }
    }
}
