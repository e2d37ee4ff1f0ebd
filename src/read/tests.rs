//! Tests of whole streams. Chunks are small here, so a few sentences cross many cuts.

use std::io::Cursor;

use itertools::Itertools;
use rand::{Rng, SeedableRng};

use super::*;
use crate::Silent;
use crate::graph::{Cycles, Structure};

/// Seeded copies of a file with a few bytes changed, added, lost or repeated. `ASERDEX_FUZZ` multiplies
/// their number, for a longer run.
pub(super) fn mutations(file: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    const BYTES: &[u8] = b"\t\t\n\n\r \"',;#-._:|=0011229[]{}$\\\0\xff\xc3\xef";
    let times = std::env::var("ASERDEX_FUZZ").map_or(1, |times| times.parse().unwrap());
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(file.len() as u64);
    (0..count * times).map(move |_| {
        let mut file = file.to_vec();
        for _ in 0..random.gen_range(1..6) {
            let start = random.gen_range(0..=file.len());
            let longest = if random.gen_bool(0.8) { 1 } else { 60 };
            let end = file.len().min(start + random.gen_range(0..=longest));
            let with = match random.gen_range(0..4) {
                0 => Vec::new(),
                1 => file[start..end].repeat(2),
                _ => vec![BYTES[random.gen_range(0..BYTES.len())]],
            };
            file.splice(start..end, with);
        }
        file
    })
}

fn batches(bytes: impl Read + Send + 'static, skip_bad: bool) -> Result<Vec<Batch>> {
    let (input, mut batches) = (Input::Stream { name: "in".into(), bytes: Box::new(bytes) }, Vec::new());
    read(vec![input], &ReadOptions { scheme: None, skip_bad }, &Silent, Ok, |batch| {
        batches.push(batch);
        Ok(())
    })?;
    Ok(batches)
}

fn shown(batch: &Batch, records: &std::ops::Range<usize>) -> String {
    let graph = batch.graph(records);
    let word = |(at, token): (usize, &crate::graph::Token)| {
        format!(
            "{}/{}/{}",
            graph.word(at),
            token.head().map_or(0, |head| head + 1),
            batch.lexicon.labels.text(token.label)
        )
    };
    graph.tokens().iter().enumerate().map(word).join(" ")
}

fn rows(words: &str) -> String {
    let row = |(at, word): (usize, &str)| {
        let (form, upos, head, label) = word.split('/').collect_tuple().unwrap();
        format!("{}\t{form}\t{form}\t{upos}\t_\t_\t{head}\t{label}\t_\t_\n", at + 1)
    };
    words.split(' ').enumerate().map(row).collect::<String>() + "\n"
}

const SIGNLESS: &str = "cows/NOUN/2/nsubj moo/VERB/0/root";
const UD: &str = "cows/NOUN/2/nsubj eat/VERB/0/root hay/NOUN/2/obj";
const SPACY: &str = "cows/NOUN/2/nsubj lie/VERB/0/root in/ADP/2/prep hay/NOUN/3/pobj";

#[test]
fn cuts_lose_no_sentence_document_or_context() {
    let sentence = |n: usize| {
        let document = if n % 7 == 3 { format!("# newdoc id = d{n}\n\n") } else { String::new() };
        format!(
            "{document}# sent_id = s{n}\n{}{}",
            rows(&UD.replace("cows", &format!("w{n}"))),
            " \r\n".repeat(n % 3)
        )
    };
    let line = |n: usize| {
        let document = if n < 3 { "in".into() } else { format!("d{}", n - (n - 3) % 7) };
        let tokens = [(format!("w{n}"), 2, "nsubj"), ("eat".into(), 0, "root"), ("hay".into(), 2, "obj")];
        let tokens = tokens
            .map(|(form, head, deprel)| serde_json::json!({"form": form, "head": head, "deprel": deprel}));
        format!(
            "{}\n{}",
            serde_json::json!({"id": format!("s{n}"), "document": document, "tokens": tokens}),
            "\n".repeat(n % 2)
        )
    };
    for text in [(0..300).map(sentence).join(""), (0..300).map(line).join("")] {
        let (batches, mut n) = (batches(Cursor::new(text), false).unwrap(), 0);
        assert!(batches.len() > 20);
        let expected = |n: usize| format!("w{n}/2/nsubj eat/0/root hay/2/obj");
        for batch in &batches {
            let context = (n > 0 && n % 7 != 3).then(|| expected(n - 1));
            assert_eq!(batch.preceding.as_ref().map(|records| shown(batch, records)), context);
            for sentence in &batch.sentences {
                let document = if n == 0 { Some("in".into()) } else { (n % 7 == 3).then(|| format!("d{n}")) };
                assert_eq!((&sentence.name, &sentence.begins_document), (&format!("s{n}"), &document));
                assert_eq!(shown(batch, &sentence.records), expected(n));
                n += 1;
            }
        }
        assert_eq!(n, 300);
    }
}

#[test]
fn a_late_sign_decides_for_the_whole_file() {
    // spaCy chains its conjuncts, and no label of this sentence tells its scheme.
    let chain = "tea/NOUN/0/root jam/NOUN/1/conj pie/NOUN/2/conj";
    let first = |last: &str| {
        let text = rows(chain) + &rows(SIGNLESS).repeat(100) + &rows(last);
        let batch = &batches(Cursor::new(text), false).unwrap()[0];
        shown(batch, &batch.sentences[0].records)
    };
    assert_eq!(first(SPACY), "tea/0/root jam/1/conj pie/1/conj");
    assert_eq!(first(UD), "tea/0/root jam/1/conj pie/2/conj");
    assert_eq!(first(SIGNLESS), first(UD));
}

#[test]
fn mixed_schemes_are_refused_where_they_change() {
    for (first, count, second, line) in
        [(UD, 1, SPACY, 5), (SPACY, 200, UD, 1001), (SIGNLESS, 1000, SPACY, 3001)]
    {
        let error = batches(Cursor::new(rows(first).repeat(count) + &rows(second)), true).err().unwrap();
        assert!(error.to_string().starts_with(&format!("in:{line}: mixed label schemes")), "{error}");
    }
}

#[test]
fn the_first_good_sentence_begins_a_document_however_late() {
    let text = rows("lost/X/9/dep").repeat(200) + &rows(UD);
    assert_eq!(
        batches(Cursor::new(text), true).unwrap()[0].sentences[0].begins_document.as_deref(),
        Some("in")
    );
}

#[test]
fn an_endless_sentence_is_refused_at_its_first_line() {
    let endless = Cursor::new(rows(UD)).chain(std::io::repeat(b'x'));
    let error = batches(endless, true).err().unwrap();
    assert!(error.to_string().starts_with("in:5: what begins here does not end within 16 MiB"), "{error}");
}

#[test]
fn mutated_files_give_sound_batches_or_a_message_with_the_name() {
    let ranges = "# newdoc id = a\n1-2\tcan't\t_\t_\t_\t_\t_\t_\t_\t_\n1\tca\t_\t_\tMD\t_\t0\troot\t_\t_\n\
        2\tn't\t_\t_\tRB\t_\t1\tadvmod\t_\tSpaceAfter=No\n2.1\tgo\t_\t_\t_\t_\t_\t_\t_\t_\n\n";
    let plus = "# global.columns = FORM ID HEAD DEPREL\nbees\t1\t2\tnsubj\nhum\t2\t0\troot\n\n";
    let exported = "# sent_id = a\n# aserdex_kind = eventuality\n# frequency = 2\n\
        1\twe\twe\tPRON\t_\t_\t2\tnsubj\t2:nsubj|2:obj\tSkeleton=Yes\n2\tgo\tgo\tVERB\t_\t_\t0\troot\t0:root\t_\n\n\
        # sent_id = a$a\n# aserdex_kind = pair\n# senses = Reason:1\n1\tgo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n";
    let json = r#"{"tokens":[{"form":"we","head":2,"deprel":"nsubj"},{"form":"go","head":0,"deprel":"root"}]}
        {"kind":"eventuality","id":"a","tokens":[{"form":"go","head":0,"deprel":"root"}],"extra_edges":[[1,"dep",1]]}
        {"kind":"pair","head":"a","tail":"a","senses":{"Reason":1}}"#;
    let files = [
        (ranges.to_owned() + &rows(UD)).repeat(8),
        rows(SPACY).repeat(3),
        plus.into(),
        exported.into(),
        json.into(),
    ];
    for (number, file) in files.iter().flat_map(|file| mutations(file.as_bytes(), 200)).enumerate() {
        let read = batches(Cursor::new(file), number % 4 > 0);
        for mut batch in read
            .inspect_err(|error| assert!(error.to_string().starts_with("in:"), "{error}"))
            .unwrap_or_default()
        {
            crate::extract::complete(&mut batch).unwrap();
            let sentences = batch.sentences.iter().map(|sentence| &sentence.records);
            for records in sentences.chain(batch.eventualities.iter().map(|eventuality| &eventuality.records))
            {
                let graph = Structure::new(&batch.records[records.clone()]);
                assert!(graph.edges().all(|edge| edge.head.max(edge.dependent) < graph.tokens().len()));
                assert!(!graph.tokens().is_empty() && Cycles::default().find(graph.tokens()).is_none());
            }
        }
    }
}
