use std::io::Cursor;

use super::*;
use crate::Silent;
use crate::read::tests::mutations;

fn read_with(bytes: impl AsRef<[u8]>, relations: Option<&[&str]>) -> Result<Vec<String>> {
    let stream = Stream::open("seeds".into(), Box::new(Cursor::new(bytes.as_ref().to_vec())))?;
    let options =
        TupleOptions { relations: relations.map(|names| names.iter().map(|&name| name.into()).collect()) };
    let mut rows = Vec::new();
    read_stream(stream, &options, &Silent, &mut |Tuple { relation, head, tail, weight, .. }| {
        rows.push(format!(
            "{relation}({head}, {tail}){}",
            weight.map_or(String::new(), |weight| format!(" {weight}"))
        ));
        Ok(())
    })?;
    Ok(rows)
}

fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read_with(bytes, None).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_with(bytes, None).unwrap_err().to_string()
}

const DUMP: &str = "/a/[1]\t/r/UsedFor\t/c/en/tea_pot/n\t/c/en/brew_tea\t{\"weight\": 2.5}\n\
    /a/[2]\t/r/UsedFor\t/c/fr/four\t/c/en/bake\t{\"weight\": 1}\n\
    /a/[3]\t/r/IsA\t/c/en/oak\t/c/en/tree\t{\"text\": \"\\\"\", \"weight\": 1}\n";

const SPELLINGS: [&str; 14] = [
    "UsedFor\tpen\twrite a note\t1.5\nHasA\tcafé\tdoor\t0\n",
    "pen\tUsedFor\twrite a note\t1.5\t7\r\n\r\ncafé\tHasA\tdoor\t0\t2",
    "\u{feff}Relation,Head,Tail,Weight\rUsedFor,pen,write a note,15e-1\rHasA,cafe\u{301},door,0\r",
    "sep=;\nrelation;head;tail;weight;\nUsedFor;pen;write a note;1,5;\nHasA;café;door;no;\n;;;;\n",
    "My seeds,,,\n,,,\nnote,score,tail,label,head,relation\nx,9,write a note,1.5,pen,UsedFor\n,9,door,FALSE,café,HasA\n",
    "\"usedfor\", \"pen\", \"write  a\u{a0}note\", \"1.5\"\n /r/HasA , café , door , 0\n",
    "\"UsedFor\"\t\"pen\"\t\"write a note\"\t\"1.5\"\nHasA\tcafé\tdoor\t0\n",
    "UsedFor\tpen\t\"write\na note\"\t1.5\nHasA\tcafé\tdoor\t0\n",
    "# seeds, from memory, unchecked\nUsedFor,pen,write a note,1.5\nHasA,café,door,0\nTotal,,,1.5\n",
    "kind,thing,use,votes\nUsedFor,pen,write a note,1.5\nHasA,café,door,0\n",
    ",head,relation,tail,score\n0,pen,UsedFor,write a note,1.5\n,head,relation,tail,score\n1,café,HasA,door,0\n",
    "/r/UsedFor\t/c/en/pen/n\t/c/en/write_a_note\t1.5\n/r/HasA\t/c/en/café\t/c/en/door\t0\n",
    "{\"head\":\"pen\",\"relation\":\"UsedFor\",\"tail\":\"write a note\",\"score\":1.5}\n\
     {\"head\":\"café\",\"relation\":\"HasA\",\"tail\":\"door\",\"score\":0.9,\"label\":false}\n",
    "```\n\tUsedFor\tpen\twrite a note\t1.5\n\tHasA\tcafé\tdoor\t0\n```\n",
];

#[test]
fn every_spelling_of_a_file_gives_the_same_tuples() {
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(SPELLINGS[0].encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let packed = zstd::encode_all(SPELLINGS[0].as_bytes(), 1).unwrap();
    for file in SPELLINGS.iter().map(|text| text.as_bytes()).chain([&utf16[..], &packed]) {
        let expected = ["UsedFor(pen, write a note) 1.5", "HasA(café, door) 0"];
        assert_eq!(read(file), expected, "{}", String::from_utf8_lossy(file));
    }
}

#[test]
fn the_dump_gives_english_rows_of_the_wanted_relations() {
    assert_eq!(read(DUMP), ["UsedFor(tea pot, brew tea) 2.5"]);
    assert_eq!(read_with(DUMP, Some(&["/r/isa"])).unwrap(), ["IsA(oak, tree) 1"]);
    assert_eq!(read_with(DUMP, Some(&["all"])).unwrap().len(), 2);
}

#[test]
fn other_relation_names_are_found_in_either_column() {
    let expected = ["eats(cow, grass)", "eats(owl, mouse)", "eats(bee, pollen)", "eats(cat, fish)"];
    assert_eq!(read("eats,cow,grass\nEats,owl,mouse\neats,bee,pollen\neats,cat,fish"), expected);
    assert_eq!(read("cow,eats,grass\nowl,eats,mouse\nbee,eats,pollen\ncat,eats,fish"), expected);
    assert_eq!(read("cow,LivesIn,barn\ncow,FedOn,hay"), ["LivesIn(cow, barn)", "FedOn(cow, hay)"]);
    assert!(refusal("cow,eats,grass\nowl,fears,day").contains("first or the second column"));
}

#[test]
fn quotes_and_apostrophes_in_words_survive() {
    assert_eq!(
        read("HasA\t\"big\tcat\nHasA\t12\" pipe\t\"\"\"end\"\n"),
        ["HasA(\"big, cat)", "HasA(12\" pipe, \"end)"]
    );
    assert_eq!(read("head,relation,tail,label\n'=sign,HasA,\"a, b\",\n"), ["HasA(=sign, a, b)"]);
}

#[test]
fn a_broken_row_is_named_by_its_line() {
    for (file, message) in [
        (&b"HasA,a,b,1\r\n\r\nHasA,a,b,1\r\nHasA,c,d,lots\r\n"[..], "seeds:4: `lots` is not a weight"),
        (b"HasA,a,b\rHasA,c\r", "seeds:2: this row has no tail"),
        (b"HasA,c\nHasA,a,b\n", "seeds:1: this row has no tail"),
        (b"HasA,a,b\nHasA,caf\xe9,b\n", "seeds:2: this is not UTF-8"),
        (b"HasA,a,b\nHasA,c,\"d\nHasA,e,f\n", "seeds:2: a quotation mark"),
        (b"relation,tail,weight\nHasA,b,1\n", "is missing"),
        (b"relation,head,tail\n", "no tuples"),
        (b"", "no tuples"),
    ] {
        assert!(refusal(file).contains(message), "{}", refusal(file));
    }
}

#[test]
fn an_endless_line_is_refused() {
    let endless = Cursor::new("HasA,a,b\n").chain(std::io::repeat(b'x'));
    let stream = Stream::open("seeds".into(), Box::new(endless)).unwrap();
    let error = read_stream(stream, &TupleOptions::default(), &Silent, &mut |_| Ok(())).unwrap_err();
    assert!(error.to_string().contains("longer than 1 MiB"), "{error}");
}

#[test]
fn mutated_files_give_tuples_or_a_message_with_the_name() {
    for file in SPELLINGS.iter().chain([&DUMP]).flat_map(|text| mutations(text.as_bytes(), 60)) {
        if let Err(error) = read_with(&file, None) {
            assert!(error.to_string().starts_with("seeds:"), "{error}");
        }
    }
}
