//! CoNLL-U as it is really written, and as it is broken.

use std::io::Write;

use super::{build, graphs, refusal, tokens};
use crate::harness::Scratch;

const FIRST: &str = "# newdoc id = farm\n# sent_id = a\n# text = Cows ate apples.\n\
    1\tCows\tcow\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\tate\teat\tVERB\tVBD\t_\t0\troot\t_\t_\n\
    3\tapples\tapple\tNOUN\tNNS\t_\t2\tobj\t_\tSpaceAfter=No\n4\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\n";
const SECOND: &str = "# sent_id = b\n\
    1\tGoats\tgoat\tNOUN\tNNS\t_\t4\tnsubj\t_\t_\n2\tdid\tdo\tAUX\tVBD\t_\t4\taux\t_\tGloss=do|SpaceAfter=No\n\
    3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_\n4\tcare\tcare\tVERB\tVB\t_\t0\troot\t_\t_\n";

fn plain_file() -> String {
    format!("{FIRST}\n{SECOND}\n")
}

/// The plain file with the columns of each row changed.
fn with_rows(change: impl Fn(&mut Vec<&str>)) -> String {
    let line = |line: &str| {
        let mut columns: Vec<_> = line.split('\t').collect();
        if columns.len() == 10 {
            change(&mut columns);
        }
        columns.join("\t") + "\n"
    };
    plain_file().lines().map(line).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// Each sentence as its text and its words, and what the build said.
fn read(file: impl AsRef<[u8]>) -> (Vec<String>, String) {
    let scratch = Scratch::new();
    scratch.write("in", file);
    let said = build(&scratch, &["in"]);
    let shown = |graph| format!("{} {}", tokens(graph, &["lemma", "upos", "head", "deprel"]), graph["text"]);
    (graphs(&scratch, "sentence").iter().map(shown).collect(), said)
}

macro_rules! reads_as_the_plain_file {
    ($($name:ident: $file:expr,)*) => {$(
        #[test]
        fn $name() {
            let expected = [
                r#"cow/NOUN/2/nsubj eat/VERB/0/root apple/NOUN/2/obj ./PUNCT/2/punct "Cows ate apples.""#,
                r#"goat/NOUN/4/nsubj do/AUX/4/aux not/PART/4/advmod care/VERB/0/root "Goats didn't care""#,
            ];
            assert_eq!(read($file).0, expected);
        }
    )*};
}

reads_as_the_plain_file! {
    a_multiword_token: plain_file().replace("|SpaceAfter=No", "").replace("2\tdid", "2-3\tdidn't\t_\t_\t_\t_\t_\t_\t_\t_\n2\tdid"),
    a_range_of_one_word: plain_file().replace("4\tcare", "4-4\tcare\t_\t_\t_\t_\t_\t_\t_\t_\n4\tcare"),
    empty_nodes: plain_file().replace("1\tGoats", "0.1\tso\t_\t_\t_\t_\t_\t_\t_\t_\n1\tGoats").replace("3\tn't", "2.1\tgo\t_\t_\t_\t_\t_\t_\t4:dep\t_\n3\tn't"),
    crlf: plain_file().replace('\n', "\r\n"),
    byte_order_marks: format!("\u{feff}{FIRST}\n\u{feff}{SECOND}"),
    files_joined_without_a_blank_line: format!("{FIRST}\u{feff}{}", SECOND.replace("# sent_id = b\n", "")),
    utf_16: format!("\u{feff}{}", plain_file()).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    no_final_newline: plain_file().trim_end(),
    several_and_blank_separators: format!("\n\n{FIRST} \t\n\n\n{SECOND}\t\n\n"),
    no_lemmas: with_rows(|row| row[2] = "_"),
    no_upos: with_rows(|row| row[3] = "_"),
    no_xpos: with_rows(|row| row[4] = "_"),
    no_lemmas_and_no_xpos: with_rows(|row| (row[2], row[4]) = ("_", "_")),
    empty_columns: with_rows(|row| (row[5], row[8], row[9]) = ("", "", row[9].trim_matches('_'))),
    repeated_sentence_ids: plain_file().replace("sent_id = b", "sent_id = a"),
    no_comments: plain_file().lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n"),
    no_document_marks: plain_file().replace("# newdoc id = farm\n", ""),
    conllu_plus: "# global.columns = DEPREL ID FORM MY:NOTE HEAD UPOS LEMMA MISC\n".to_owned()
        + &with_rows(|row| *row = vec![row[7], row[0], row[1], "*", row[6], row[3], row[2], row[9]]),
    gzip_members: [gzip(FIRST), gzip("\n"), gzip(SECOND)].concat(),
    zstd_frames: [FIRST, "\n", SECOND].map(|text| zstd::encode_all(text.as_bytes(), 1).unwrap()).concat(),
}

#[test]
fn odd_forms_are_words() {
    let file = "1\t_\t_\tSYM\t_\t_\t0\troot\t_\t_\n2\t#\t#\tSYM\t_\t_\t1\tdep\t_\t_\n3\t1 000\t1 000\tNUM\t_\t_\t1\tnummod\t_\t_\n";
    assert_eq!(read(file).0, [r#"_/SYM/0/root #/SYM/1/dep 1 000/NUM/1/nummod "_ # 1 000""#]);
}

#[test]
fn the_build_says_when_it_lemmatises_and_leaves_other_languages_alone() {
    assert!(read(with_rows(|row| row[2] = "_")).1.contains("lemmatised as English: 8"));
    let (sentences, said) = read(
        "1\tgâteaux\t_\tNOUN\t_\t_\t0\troot\t_\t_\n2\tnous\t_\tNOUN\t_\t_\t1\tdep\t_\t_\n3\ttemps\t_\tNOUN\t_\t_\t1\tdep\t_\t_\n",
    );
    assert!(sentences[0].contains("temps/NOUN") && said.contains("not English"), "{sentences:?} {said}");
}

fn broken_files() -> Vec<(Vec<u8>, &'static str, u32)> {
    let changed = |from: &str, to: &str| plain_file().replace(from, to).into_bytes();
    let long = (2..=8001).map(|id| format!("{id}\tx\tx\tX\t_\t_\t1\tdep\t_\t_\n")).collect::<String>();
    vec![
        (changed("4\taux", "5\taux"), "head out of range", 11),
        (changed("4\taux", "-1\taux"), "head out of range", 11),
        (changed("VB\t_\t0\troot", "VB\t_\t1\tdep"), "cycle", 10),
        (changed("4\taux", "_\t_"), "no parse", 11),
        (changed("4\tadvmod\t_\t_", "4"), "short row", 12),
        (changed("3\tn't", "5\tn't"), "wrong word id", 12),
        (
            changed("Goats", "Go\u{1}ts")
                .into_iter()
                .map(|byte| if byte == 1 { 0xe4 } else { byte })
                .collect(),
            "not UTF-8",
            10,
        ),
        (changed("Goats", &"o".repeat(1 << 20)), "line too long", 10),
        (format!("{FIRST}\n1\tx\tx\tX\t_\t_\t0\troot\t_\t_\n{long}").into_bytes(), "sentence too long", 8009),
    ]
}

#[test]
fn a_broken_sentence_stops_the_build_with_file_line_and_cause() {
    let scratch = Scratch::new();
    for (file, cause, line) in broken_files() {
        scratch.write("bad.conllu", file);
        let message = refusal(&scratch, "bad.conllu");
        assert!(
            message.contains(&format!("bad.conllu:{line}: {cause}")) && message.contains("--skip-bad"),
            "{message}"
        );
    }
}

#[test]
fn skip_bad_goes_on_and_counts_by_cause() {
    let scratch = Scratch::new();
    scratch.write(
        "bad.conllu",
        broken_files().into_iter().map(|(file, ..)| file).collect::<Vec<_>>().join(&b'\n'),
    );
    let said = build(&scratch, &["bad.conllu", "--skip-bad"]);
    for count in ["skipped 9 ", "head out of range: 2 (first at bad.conllu:11)", "cycle: 1", "not UTF-8: 1"] {
        assert!(said.contains(count), "{said}");
    }
    assert_eq!(graphs(&scratch, "sentence").len(), 9);
}

#[test]
fn a_cut_archive_is_not_a_short_corpus() {
    let scratch = Scratch::new();
    for packed in [gzip(&plain_file()), zstd::encode_all(plain_file().as_bytes(), 1).unwrap()] {
        scratch.write("cut", &packed[..packed.len() - 3]);
        assert!(refusal(&scratch, "cut").contains("damaged or cut short"));
    }
}
