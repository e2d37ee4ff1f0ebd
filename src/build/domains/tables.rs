//! Counts the statements, and bulk-loads the counts into RocksDB.

use std::path::{Path, PathBuf};
use std::{fs, io};

use index_format::domains::{
    Cell, Description, RowKind, TABLES, Table, TermId, VERB_RECORDS, VERBS, VerbId, VerbRecord, encode_gap,
};
use itertools::Itertools;
use rocksdb::{DB, IngestExternalFileOptions, SstFileWriter};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::corpus::{Corpus, sum_runs};
use super::phrases::Phrases;
use super::spans::Spans;
use super::statements::Statements;
use crate::graph::Interner;
use crate::index::domains::database_options;
use crate::spill::{Sorter, SpillArray};
use crate::{Error, Kind, Result};

/// One statement. In a table's sorter, `subject` is the term of the row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Fact {
    subject: TermId,
    object: TermId,
    verb: VerbId,
    clarity: u16,
    /// A bit for each [`Table`] that it counts in.
    tables: u16,
    weight_bits: u64,
}

/// Writes the verbs and the three tables, and tells their sizes.
pub(super) fn write(corpus: &Corpus<'_>, phrases: &Phrases) -> Result<Description> {
    let (mut facts, verbs) = collect(corpus, phrases)?;
    let by_text: Vec<(&str, usize)> = verbs.iter().zip(0..).sorted_unstable().collect();
    let mut ranks = vec![VerbId(0); by_text.len()];
    (0..).zip(&by_text).for_each(|(rank, &(_, arrival))| ranks[arrival] = VerbId(rank));
    facts.iter_mut().for_each(|fact| fact.verb = ranks[fact.verb.at()]);
    corpus.folder.write_dictionary(VERBS, &by_text.iter().map(|&(text, _)| text).collect_vec())?;

    corpus.progress.stage("relation tables", None);
    let directory = corpus.folder.path().join(TABLES);
    fs::create_dir(&directory).map_err(Error::io(&directory))?;
    let write = |table, pairs| write_table(corpus, &directory, table, &facts, ranks.len(), pairs);
    let (sv, vo) = rayon::join(|| write(Table::Sv, None), || write(Table::Vo, None));
    let (sv, vo) = (sv?, vo?);
    let svo = write(Table::Svo, Some([&sv.pairs, &vo.pairs]))?;
    let written = [sv, vo, svo];
    load(&directory, &written)?;
    corpus.folder.adopt(TABLES)?;

    let records = (0..ranks.len()).map(|verb| {
        let [sv, vo, clarity] = Table::ALL.map(|table| written[table as usize].by_verb[verb]);
        VerbRecord { frequency: sv.max(vo), clarity: (clarity / sv.max(vo)).round() as u8 }
    });
    corpus.folder.write_column(VERB_RECORDS, &records.collect_vec())?;
    let [sv, vo, svo] = Table::ALL.map(|table| written[table as usize].cells);
    Ok(Description { verbs: ranks.len() as u64, sv, vo, svo, ..Description::default() })
}

/// Every statement, with verbs numbered as they arrived.
fn collect(corpus: &Corpus<'_>, phrases: &Phrases) -> Result<(SpillArray<Fact>, Interner)> {
    let read = |kind, ids| {
        let (mut statements, mut verbs, mut facts) = (Statements::default(), Interner::default(), Vec::new());
        corpus.each(kind, ids, |counted| {
            if kind == Kind::Eventuality && corpus.index.import(counted.id)?.asserted == 0 {
                return Ok(());
            }
            let graph = counted.graph;
            let term = |spans: &mut Spans, at| {
                phrases
                    .at(corpus, spans, graph, at)
                    .unwrap_or_else(|| (at..at + 1, corpus.word(graph, at).into()))
            };
            statements.each(graph, term, |statement| {
                let (subject, object) =
                    (statement.subject.map(|found| found.term), statement.object.map(|found| found.term));
                let counts = [
                    statement.triple.counts_subject,
                    statement.triple.counts_object,
                    subject.and(object).is_some(),
                ];
                if counts.contains(&true) {
                    facts.push(Fact {
                        subject: subject.unwrap_or_default(),
                        object: object.unwrap_or_default(),
                        verb: VerbId(verbs.intern(statement.verb) as u32),
                        clarity: (statement.clarity * 255.0).round() as u16,
                        tables: counts.iter().rev().fold(0, |bits, &counts| bits << 1 | u16::from(counts)),
                        weight_bits: counted.weight.to_bits(),
                    });
                }
            });
            Ok(())
        })?;
        Ok((facts, verbs))
    };
    let mut all = SpillArray::zeroed(corpus.folder.path(), corpus.memory / 8, 0)?;
    let mut all_verbs = Interner::default();
    corpus.in_chunks("relations", corpus.kinds(), read, |(facts, verbs)| {
        let ids = verbs.iter().map(|verb| VerbId(all_verbs.intern(verb) as u32)).collect_vec();
        facts.into_iter().try_for_each(|fact| all.push(Fact { verb: ids[fact.verb.at()], ..fact }))
    })?;
    Ok((all, all_verbs))
}

struct Written {
    /// The SST file, which an empty table lacks.
    file: Option<PathBuf>,
    cells: u64,
    /// The sum of each verb's counts; in `svo`, times their clarities.
    by_verb: Vec<f64>,
    /// Empty for `svo`.
    pairs: Pairs,
}

/// The cells of `sv` or `vo`, for `svo` to repeat.
struct Pairs {
    /// By term, up to the last that has a row: where its cells start.
    starts: Vec<usize>,
    verbs: SpillArray<VerbId>,
    counts: SpillArray<f64>,
}

impl Pairs {
    fn new(corpus: &Corpus<'_>) -> Result<Self> {
        let (directory, memory) = (corpus.folder.path(), corpus.memory / 32);
        Ok(Self {
            starts: Vec::new(),
            verbs: SpillArray::zeroed(directory, memory, 0)?,
            counts: SpillArray::zeroed(directory, memory, 0)?,
        })
    }

    fn push(&mut self, term: TermId, cell: &Cell) -> Result<()> {
        self.starts.resize(term.at() + 1, self.verbs.len());
        self.verbs.push(cell.verb)?;
        self.counts.push(cell.count)
    }

    fn count(&self, term: TermId, verb: VerbId) -> f64 {
        let [start, end] =
            [0, 1].map(|next| self.starts.get(term.at() + next).copied().unwrap_or(self.verbs.len()));
        self.verbs[start..end].binary_search(&verb).map_or(0.0, |at| self.counts[start + at])
    }
}

/// Gathers values that arrive in the order of their keys, and puts each when its key is past.
struct RowWriter<'a> {
    file: SstFileWriter<'a>,
    path: &'a Path,
    key: [u8; 5],
    value: Vec<u8>,
    previous: u32,
}

impl RowWriter<'_> {
    /// The value to append to under a key, and the id appended before `id`.
    fn next(&mut self, key: [u8; 5], id: u32) -> Result<(&mut Vec<u8>, u32)> {
        if key != self.key {
            self.flush()?;
            (self.key, self.previous) = (key, 0);
        }
        Ok((&mut self.value, std::mem::replace(&mut self.previous, id)))
    }

    fn flush(&mut self) -> Result<()> {
        if !self.value.is_empty() {
            self.file.put(self.key, &self.value).map_err(blame(self.path))?;
        }
        self.value.clear();
        Ok(())
    }
}

fn write_table(
    corpus: &Corpus<'_>,
    directory: &Path,
    table: Table,
    facts: &[Fact],
    verbs: usize,
    pairs: Option<[&Pairs; 2]>,
) -> Result<Written> {
    let mut sorter = Sorter::new(corpus.folder.path(), corpus.memory / 8);
    sorter.extend(facts.iter().filter(|fact| fact.tables >> table as u16 & 1 == 1).map(
        |&fact| match table {
            Table::Sv => Fact { object: TermId(0), clarity: 0, tables: 0, ..fact },
            Table::Vo => Fact { subject: fact.object, object: TermId(0), clarity: 0, tables: 0, ..fact },
            Table::Svo => Fact { tables: 0, ..fact },
        },
    ))?;
    let weighed = sorter.finish()?.map_ok(|fact| {
        let weight = f64::from_bits(fact.weight_bits);
        ((fact.subject, fact.object, fact.verb), (), [weight, weight * f64::from(fact.clarity)])
    });

    let (options, path) = (database_options(), directory.join(format!("{}.load", table.name())));
    let mut rows = RowWriter {
        file: SstFileWriter::create(&options),
        path: &path,
        key: [0; 5],
        value: Vec::new(),
        previous: 0,
    };
    rows.file.open(&path).map_err(blame(&path))?;
    let mut holders = Sorter::new(corpus.folder.path(), corpus.memory / 24);
    let mut written = Written { file: None, cells: 0, by_verb: vec![0.0; verbs], pairs: Pairs::new(corpus)? };
    for sum in sum_runs(weighed) {
        let ((term, object, verb), (), [count, clarity]) = sum?;
        let mut cell =
            Cell { object, verb, count, clarity: (clarity / count).round() as u8, ..Cell::default() };
        match pairs {
            Some([sv, vo]) => (cell.sv_count, cell.vo_count) = (sv.count(term, verb), vo.count(object, verb)),
            None => written.pairs.push(term, &cell)?,
        }
        let id = table.leading_id(&cell);
        let (row, previous) = rows.next(RowKind::Cells.key(term.0), id)?;
        if row.is_empty() || previous != id {
            holders.push(u64::from(id) << 32 | u64::from(term.0))?;
        }
        table.encode_cell(row, previous, &cell);
        written.by_verb[verb.at()] += if table == Table::Svo { clarity } else { count };
        written.cells += 1;
        if written.cells.is_multiple_of(1 << 16) {
            corpus.progress.advance(0)?;
        }
    }
    for link in holders.finish()? {
        let (id, term) = link.map(|link| ((link >> 32) as u32, link as u32))?;
        let (row, previous) = rows.next(RowKind::Holders.key(id), term)?;
        encode_gap(row, previous, term);
    }
    rows.flush()?;
    if written.cells > 0 {
        rows.file.finish().map_err(blame(&path))?;
        written.file = Some(path.clone());
    }
    Ok(written)
}

/// Makes a database of the SST files, and leaves only what a reader needs.
fn load(directory: &Path, written: &[Written]) -> Result<()> {
    let mut options = database_options();
    options.create_if_missing(true);
    options.create_missing_column_families(true);
    let families = Table::ALL.map(|table| (table.name(), options.clone()));
    let database = DB::open_cf_with_opts(&options, directory, families).map_err(blame(directory))?;
    let mut moving = IngestExternalFileOptions::default();
    moving.set_move_files(true);
    for (table, written) in Table::ALL.into_iter().zip(written) {
        if let (Some(family), Some(file)) = (database.cf_handle(table.name()), &written.file) {
            database.ingest_external_file_cf_opts(family, &moving, vec![file]).map_err(blame(file))?;
        }
    }
    drop(database);
    for entry in fs::read_dir(directory).map_err(Error::io(directory))? {
        let entry = entry.map_err(Error::io(directory))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !(name == "CURRENT" || name.starts_with("MANIFEST-") || name.ends_with(".sst")) {
            fs::remove_file(entry.path()).map_err(Error::io(&entry.path()))?;
        }
    }
    Ok(())
}

fn blame(path: &Path) -> impl FnOnce(rocksdb::Error) -> Error {
    move |cause| Error::io(path)(io::Error::other(cause))
}
