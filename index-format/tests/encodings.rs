//! Every encoding gives back what was written, and no damage goes unnoticed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use index_format::*;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use roaring::RoaringBitmap;
use tempfile::TempDir;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const BYTES: Part<Column<u8>> = Part::new("part");
const LISTS: Part<Lists<u32>> = Part::new("part");
const GRAPHS: Part<Graphs> = Part::new("part");
const NAMES: Part<Names> = Part::new("part");
const STRINGS: Part<Strings> = Part::new("part");
const DICTIONARY: Part<Dictionary> = Part::new("part");
const POSTINGS: Part<Postings> = Part::new("part");

fn written(write: impl FnOnce(&FolderWriter) -> Result<()>) -> (TempDir, Folder) {
    let scratch = tempfile::tempdir().unwrap();
    let writer = FolderWriter::new(scratch.path().to_owned());
    write(&writer).unwrap();
    (scratch, writer.finished())
}

fn noise(seed: u64, length: usize) -> Vec<u8> {
    (0..length).map(|at| xxh3_64_with_seed(&at.to_le_bytes(), seed) as u8).collect()
}

/// Lengths around a block's end, and around that of the writer's buffer.
fn lengths() -> impl Strategy<Value = usize> {
    prop_oneof![0..3_usize, 4094..4099_usize, 0..20_000_usize, 262_142..262_147_usize]
}

/// Sparse ids, and runs that fill a container to either side of the change from array to bitmap.
fn bitmaps() -> impl Strategy<Value = RoaringBitmap> {
    (vec(any::<u32>(), 0..20), vec((0..3_u32, 4094..4100_u32), 0..3)).prop_map(|(ids, runs)| {
        let dense = runs.into_iter().flat_map(|(key, ids)| (0..ids).map(move |at| key << 16 | (at * 3)));
        ids.into_iter().chain(dense).collect()
    })
}

/// Words and further edges whose numbers have any count of bits.
fn records() -> impl Strategy<Value = Token> {
    (any::<[u32; 3]>(), any::<[u8; 3]>(), any::<[bool; 3]>()).prop_map(|(numbers, shifts, flags)| {
        let [lexeme, head, label] = [0, 1, 2].map(|at| numbers[at] >> (shifts[at] % 32));
        let (head, label) = (head as usize % MAX_GRAPH_WORDS, LabelId(label as u16));
        match flags {
            [true, true, true] => Edge { head, dependent: lexeme as usize, label }.to_record(),
            [glued, skeleton, _] => {
                Token::new(LexemeId(lexeme), head.checked_sub(1), label).glued(glued).skeleton(skeleton)
            }
        }
    })
}

fn in_place(posting: Posting<'_>) -> Vec<u32> {
    let ids = |key: u16| {
        let lower: Vec<u32> = match posting.container(key).unwrap() {
            Container::Array(ids) => ids.iter().map(|id| id.get().into()).collect(),
            Container::Bitmap(words) => {
                (0..1 << 16).filter(|&at| words[at as usize / 64].get() >> (at % 64) & 1 == 1).collect()
            }
        };
        lower.into_iter().map(move |lower| u32::from(key) << 16 | lower)
    };
    posting.keys().flat_map(ids).collect()
}

fn manifest(scratch: &TempDir, file: &str) {
    let files = BTreeMap::from([(file.to_owned(), FileEntry { bytes: 40, digest: u64::MAX })]);
    fs::create_dir(scratch.path().join("g")).unwrap();
    Manifest { generation: "g".into(), description: ("é\n", 0.1), files }.write(scratch.path()).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    fn a_file_has_the_bytes_that_the_format_describes(seed: u64, length in lengths(), piece in 1..300_000_usize) {
        let data = noise(seed, length);
        let (scratch, folder) = written(|folder| {
            let mut column = folder.column(BYTES)?;
            data.chunks(piece).try_for_each(|piece| column.extend(piece))?;
            column.finish()
        });
        let sums = (0..).zip(data.chunks(4096)).map(|(at, block)| xxh3_64_with_seed(block, at) as u32);
        let sums: Vec<u8> = sums.flat_map(u32::to_le_bytes).collect();
        let footer = [length as u64, xxh3_64(&sums), 1].map(u64::to_le_bytes).concat();
        let expected = [&data, &sums, &footer, &b"aserdex\0"[..]].concat();
        prop_assert!(fs::read(scratch.path().join("part")).unwrap() == expected);
        prop_assert_eq!(folder.files()["part"], FileEntry { bytes: expected.len() as u64, digest: xxh3_64(&sums) });
        prop_assert_eq!(folder.files()["part"].data_bytes(), Some(length as u64));
        prop_assert!(folder.open(BYTES).all().unwrap() == data);
        prop_assert!(folder.open(BYTES).get(length).is_err());
    }

    #[test]
    fn a_flipped_bit_spoils_its_block_and_no_read_is_wrong(seed: u64, length in 0..20_000_usize, at: Index, bit in 0..8_u8) {
        let data = noise(seed, length);
        let (scratch, folder) = written(|folder| folder.write_column(BYTES, &data));
        let path = scratch.path().join("part");
        let mut file = fs::read(&path).unwrap();
        let at = at.index(file.len());
        file[at] ^= 1_u8 << bit;
        fs::write(&path, file).unwrap();
        prop_assert!(folder.verify("part").unwrap_err().to_string().contains("part"));
        let column = folder.open(BYTES);
        for (block, expected) in data.chunks(4096).enumerate() {
            match column.slice(block * 4096..block * 4096 + expected.len()) {
                Ok(found) => prop_assert!(found == expected),
                Err(_) => prop_assert!(at >= length || at / 4096 == block),
            }
        }
    }

    #[test]
    fn lists_round_trip(lengths in vec(prop_oneof![40 => 0..40_u32, 1 => 65_000..65_600_u32], 0..200)) {
        let lists: Vec<Vec<u32>> = (0..).zip(lengths).map(|(at, length)| (at..at + length).collect()).collect();
        let (_scratch, folder) = written(|folder| {
            let mut writer = folder.lists(LISTS)?;
            lists.iter().try_for_each(|list| writer.push(list))?;
            writer.finish()
        });
        let stored = folder.open(LISTS);
        stored.verify(lists.len()).unwrap();
        prop_assert!(stored.verify(lists.len() + 1).is_err() && stored.get(lists.len()).is_err());
        prop_assert!(lists.iter().enumerate().all(|(at, list)| stored.get(at).unwrap() == list));
    }

    #[test]
    fn stored_graphs_round_trip(graphs in vec(vec(records(), 0..80), 0..20)) {
        let (_scratch, folder) = written(|folder| {
            let mut writer = folder.graphs(GRAPHS)?;
            graphs.iter().try_for_each(|records| writer.push(records))?;
            writer.finish()
        });
        let (stored, mut all) = (folder.open(GRAPHS), Vec::new());
        stored.verify(graphs.len()).unwrap();
        for (at, records) in graphs.iter().enumerate() {
            prop_assert_eq!(stored.append(at, &mut all).unwrap().records(), records);
        }
        prop_assert_eq!(all, graphs.concat());
    }

    #[test]
    fn names_round_trip(names in vec("(x{300})?[éè]{0,3}[ab]{0,2}", 0..50)) {
        let (_scratch, folder) = written(|folder| {
            let mut writer = folder.names(NAMES)?;
            names.iter().try_for_each(|name| writer.push(name))?;
            writer.finish()
        });
        let stored = folder.open(NAMES);
        stored.verify(names.len()).unwrap();
        prop_assert!(names.iter().enumerate().all(|(at, name)| stored.get(at).unwrap() == *name));
    }

    #[test]
    fn strings_round_trip(texts in vec(".{0,12}", 0..50)) {
        let (_scratch, folder) = written(|folder| folder.write_strings(STRINGS, &texts));
        let stored = folder.open(STRINGS);
        prop_assert_eq!(stored.all().unwrap(), texts);
    }

    #[test]
    fn a_dictionary_answers_as_a_sorted_list_does(texts in btree_set("[abé ]{0,4}", 0..60), asked in "[abé ]{0,3}") {
        let sorted: Vec<&str> = texts.iter().map(String::as_str).collect();
        let (_scratch, folder) = written(|folder| folder.write_dictionary(DICTIONARY, &sorted));
        let stored = folder.open(DICTIONARY);
        stored.verify(sorted.len()).unwrap();
        prop_assert_eq!(stored.rank(&asked).unwrap(), sorted.binary_search(&&*asked).ok().map(|at| at as u32));
        let found = stored.with_prefix(&asked).unwrap().map(|rank| stored.text(rank).unwrap());
        prop_assert!(found.eq(sorted.iter().copied().filter(|text| text.starts_with(&asked))));
    }

    #[test]
    fn postings_read_alike_in_place_and_as_copies(bitmap in bitmaps()) {
        let (_scratch, folder) = written(|folder| {
            let mut writer = folder.postings(POSTINGS)?;
            writer.push(&Postings::encode(&bitmap))?;
            writer.finish()
        });
        let stored = folder.open(POSTINGS);
        prop_assert_eq!(stored.get(0).unwrap().cardinality(), bitmap.len());
        prop_assert!(bitmap.iter().eq(in_place(stored.get(0).unwrap())));
        prop_assert!(stored.verified_bitmap(0).unwrap() == bitmap);
    }

    #[test]
    fn graphs_round_trip(
        words in vec((any::<u32>(), proptest::option::of(0..MAX_GRAPH_WORDS), any::<u16>(), any::<[bool; 2]>()), 0..9),
        edges in vec((0..MAX_GRAPH_WORDS, 0..MAX_GRAPH_WORDS, any::<u16>()), 0..4),
    ) {
        let edges = edges.into_iter().map(|(head, dependent, label)| Edge { head, dependent, label: LabelId(label) });
        let tokens = words.iter().map(|&(lexeme, head, label, [glued, skeleton])| {
            Token::new(LexemeId(lexeme), head, LabelId(label)).glued(glued).skeleton(skeleton)
        });
        let records: Vec<_> = tokens.chain(edges.clone().map(Edge::to_record)).collect();
        let graph = Structure::new(&records);
        let fields = |token: &Token| (token.lexeme.0, token.head(), token.label.0, [token.is_glued(), token.is_skeleton()]);
        prop_assert_eq!(graph.tokens().iter().map(fields).collect::<Vec<_>>(), words);
        prop_assert!(graph.extra_edges().eq(edges));
    }

    #[test]
    fn sources_round_trip(sentence in 0..MAX_GRAPHS as u32, asserted: bool) {
        let source = Source::new(GraphId(sentence), asserted);
        prop_assert_eq!((source.sentence().0, source.is_asserted()), (sentence, asserted));
    }
}

#[test]
fn a_dictionary_finds_keys_across_its_shards() {
    let texts: BTreeSet<_> = (0..2 * 16_384 + 1).map(|number| format!("{number:06}")).collect();
    let sorted: Vec<&str> = texts.iter().map(String::as_str).collect();
    let (_scratch, folder) = written(|folder| folder.write_dictionary(DICTIONARY, &sorted));
    let stored = folder.open(DICTIONARY);
    stored.verify(sorted.len()).unwrap();
    for (rank, text) in (0..).zip(&sorted) {
        assert_eq!(
            (stored.rank(text).unwrap(), stored.rank(&format!("{text}x")).unwrap()),
            (Some(rank), None)
        );
    }
}

#[test]
fn records_have_their_stated_sizes() {
    use domains::{PhraseRecord, VerbRecord};
    let graphs =
        [size_of::<Token>(), size_of::<LexemeRecord>(), size_of::<Import>(), size_of::<PairRecord>()];
    assert_eq!((graphs, size_of::<PhraseRecord>(), size_of::<VerbRecord>()), ([8, 9, 9, 10], 12, 9));
}

#[test]
fn every_flipped_bit_and_every_cut_of_a_manifest_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    manifest(&scratch, "tables/CURRENT");
    let read = || Manifest::<(String, f64)>::read(scratch.path());
    assert_eq!(read().unwrap().description, ("é\n".to_owned(), 0.1));
    let path = scratch.path().join(MANIFEST);
    let sound = fs::read(&path).unwrap();
    let flipped = (0..8 * sound.len()).map(|bit| {
        let mut bytes = sound.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    });
    for bytes in flipped.chain((0..sound.len()).map(|length| sound[..length].to_vec())) {
        fs::write(&path, bytes).unwrap();
        assert!(read().unwrap_err().to_string().contains(MANIFEST));
    }
}

#[test]
fn a_manifest_that_is_newer_of_another_kind_or_reaches_outside_says_so() {
    let scratch = tempfile::tempdir().unwrap();
    manifest(&scratch, "../outside");
    assert!(matches!(Manifest::<(String, f64)>::read(scratch.path()), Err(Error::Damaged { .. })));
    assert!(matches!(Manifest::<u8>::read(scratch.path()), Err(Error::OtherKind { .. })));
    fs::write(scratch.path().join(MANIFEST), r#"{"aserdex_format": 2, "all": "different"}"#).unwrap();
    assert!(matches!(Manifest::<u8>::read(scratch.path()), Err(Error::Newer { found: 2, .. })));
}
