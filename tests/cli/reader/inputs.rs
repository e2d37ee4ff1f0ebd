//! Files, folders, pipes and indexes as inputs.

use super::{build, graphs, refusal};
use crate::harness::{Scratch, conllu};

const BEES: &str = "bees/NOUN/2/nsubj make/VERB/0/root honey/NOUN/2/obj";
const OWLS: &str = "owls/NOUN/2/nsubj hunt/VERB/0/ROOT mice/NOUN/2/dobj";

fn texts(scratch: &Scratch) -> Vec<String> {
    graphs(scratch, "sentence").iter().map(|graph| super::tokens(graph, &["form", "deprel"])).collect()
}

#[test]
fn a_folder_gives_its_corpus_files_in_order_and_lists_the_rest() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("bank/more")).unwrap();
    scratch.write("bank/b.txt", conllu(&[BEES]));
    scratch.write("bank/more/a", conllu(&[OWLS]));
    scratch.write("bank/LICENSE.txt", "Free to use.");
    scratch.write("bank/README.md", format!("# Bank\nAn example:\n\n{}", conllu(&[BEES])));
    scratch.write("bank/manifest.json", "{\"version\": 1}");
    std::os::unix::fs::symlink("..", scratch.path("bank/more/up")).unwrap();
    let said = build(&scratch, &["bank"]);
    assert!(said.contains("LICENSE.txt, README.md, manifest.json"), "{said}");
    assert_eq!(texts(&scratch), ["bees/nsubj make/root honey/obj", "owls/nsubj hunt/root mice/obj"]);
    scratch.write("bank/c.conllu", "Not parsed at all.");
    assert!(refusal(&scratch, "bank").contains("c.conllu"));
}

#[test]
fn standard_input_is_read_as_a_file_is() {
    let scratch = Scratch::new();
    let run =
        scratch.pipe(&["build", "-", "-o", "idx"], zstd::encode_all(conllu(&[OWLS]).as_bytes(), 1).unwrap());
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    assert_eq!(texts(&scratch), ["owls/nsubj hunt/root mice/obj"]);
}

#[test]
fn a_named_scheme_overrides_what_the_file_shows() {
    let scratch = Scratch::new();
    scratch.write("mixed", conllu(&[BEES, OWLS]));
    assert!(refusal(&scratch, "mixed").contains("mixed:7: mixed label schemes"));
    build(&scratch, &["mixed", "--scheme", "ud2"]);
    assert_eq!(texts(&scratch)[1], "owls/nsubj hunt/root mice/dobj");
}

#[test]
fn what_is_no_corpus_is_refused_with_a_remedy() {
    let scratch = Scratch::new();
    for (content, message) in [
        (&b""[..], "it is empty"),
        (b"# sent_id = 1\n\n", "no sentence"),
        (b"Bees make honey.\n", "python -m aserdex.parse FILES | aserdex build - -o INDEX"),
        (b"BZh91AY", "Unpack it first"),
        (b"{\"text\": \"Bees make honey.\"}\n", "in:1: no parse"),
        (b"# global.columns = ID FORM\n1\tBees\n", "no HEAD column"),
    ] {
        scratch.write("in", content);
        assert!(refusal(&scratch, "in").contains(message), "{}", refusal(&scratch, "in"));
    }
    assert!(refusal(&scratch, "absent").contains("absent: No such file"));
}

#[test]
fn an_index_stands_for_its_sources() {
    let scratch = Scratch::indexed(&conllu(&[BEES, BEES]));
    scratch.write("more.conllu", conllu(&[OWLS]));
    let stored = |inputs: &[&str]| {
        build(&scratch, inputs);
        let sources = aserdex::Index::open(scratch.path("idx")).unwrap().description().sources.clone();
        (["sentence", "eventuality", "pair"].map(|kind| graphs(&scratch, kind)), sources)
    };
    assert_eq!(stored(&["idx", "more.conllu"]), stored(&["corpus.conllu", "more.conllu"]));
}
