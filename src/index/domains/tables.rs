//! The relation tables in RocksDB: opened read-only on first use, and once more after a fork.

use std::sync::OnceLock;

use index_format::domains::{Cell, RowKind, TABLES, Table, TermId, VerbId, decode_holders};
use rocksdb::{
    BlockBasedOptions, ChecksumType, DB, DBCompressionType, DBPinnableSlice, Options, ReadOptions,
};

use crate::{Error, Index, Result};

/// The same for the writer and for readers. Uncompressed blocks are read in the mapped file, so
/// processes share them and need no cache of their own.
pub(crate) fn database_options() -> Options {
    let mut table = BlockBasedOptions::default();
    table.set_format_version(6);
    table.set_checksum_type(ChecksumType::XXH3);
    table.set_block_size(1024);
    table.set_block_restart_interval(4);
    table.disable_cache();
    let mut options = Options::default();
    options.set_block_based_table_factory(&table);
    options.set_compression_type(DBCompressionType::None);
    options.set_allow_mmap_reads(true);
    options.set_disable_auto_compactions(true);
    options.set_max_file_opening_threads(1);
    options.set_stats_dump_period_sec(0);
    options.set_stats_persist_period_sec(0);
    options
}

/// The open database of this process, behind those of the processes that it was forked from.
/// A chain needs no lock, which a fork could leave held.
#[derive(Default)]
pub(super) struct Handles(OnceLock<Box<Handle>>);

struct Handle {
    process: u32,
    database: Option<DB>,
    later: Handles,
}

impl Drop for Handle {
    fn drop(&mut self) {
        // Closing an inherited handle could wait for threads and locks that stayed with the parent.
        if self.process != std::process::id() {
            std::mem::forget(self.database.take());
        }
    }
}

/// The counts F(s,v), F(v,o) and F(s,v,o) of an index. One read gives all those of a term.
///
/// ```no_run
/// let index = aserdex::Index::open("corpus.idx")?;
/// if let (Some(bee), Some(make)) = (index.word("bee")?, index.verb("make")?) {
///     println!("F(bee, make) = {}", index.tables()?.sv_count(bee.into(), make)?);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
pub struct Tables<'a> {
    index: &'a Index,
    database: &'a DB,
    options: ReadOptions,
}

impl Index {
    /// The relation tables. Call it again after a fork.
    pub fn tables(&self) -> Result<Tables<'_>> {
        let (mut handles, process) = (&self.domains.database, std::process::id());
        loop {
            match handles.0.get().map(|handle| &**handle) {
                Some(Handle { process: owner, database: Some(database), .. }) if *owner == process => {
                    return Ok(Tables { index: self, database, options: ReadOptions::default() });
                }
                Some(inherited) => handles = &inherited.later,
                None => {
                    let (options, path) = (database_options(), self.folder.foreign(TABLES)?);
                    let families = ["default", "sv", "vo", "svo"].map(|name| (name, options.clone()));
                    let database = DB::open_cf_with_opts_for_read_only(&options, path, families, false)
                        .map_err(|cause| self.table_error(cause))?;
                    // If another thread was first, its handle serves.
                    let _ = handles.0.set(Box::new(Handle {
                        process,
                        database: Some(database),
                        later: Handles::default(),
                    }));
                }
            }
        }
    }

    /// RocksDB does not always say which file is at fault, but the manifest's digests do.
    #[cold]
    pub(super) fn table_error(&self, cause: impl ToString) -> Error {
        let mut files = self.folder.files().keys().filter(|name| name.starts_with(TABLES));
        match files.find_map(|name| self.folder.verify(name).err()) {
            Some(damaged) => damaged.into(),
            None => Error::io(&self.folder.path().join(TABLES))(std::io::Error::other(cause.to_string())),
        }
    }
}

impl Tables<'_> {
    fn row(&self, table: Table, kind: RowKind, id: u32) -> Result<Option<DBPinnableSlice<'_>>> {
        let family = self.database.cf_handle(table.name()).expect("every family was opened");
        self.database
            .get_pinned_cf_opt(family, kind.key(id), &self.options)
            .map_err(|cause| self.index.table_error(cause))
    }

    /// Shows `visit` a term's cells, by object and then by verb. The term is the object in
    /// [`Table::Vo`], and else the subject.
    #[inline]
    pub fn each_cell(&self, table: Table, term: TermId, visit: impl FnMut(Cell)) -> Result<()> {
        let Some(row) = self.row(table, RowKind::Cells, term.0)? else { return Ok(()) };
        table.decode_cells(&row, visit).ok_or_else(|| self.index.table_error("a row is malformed"))
    }

    /// The cells of [`each_cell`](Self::each_cell), to keep for many look-ups.
    pub fn cells(&self, table: Table, term: TermId) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        self.each_cell(table, term, |cell| cells.push(cell))?;
        Ok(cells)
    }

    /// The terms with a cell for an id, ascending. The id is an object in [`Table::Svo`], and else a verb.
    pub fn holders(&self, table: Table, id: u32) -> Result<Vec<TermId>> {
        let Some(row) = self.row(table, RowKind::Holders, id)? else { return Ok(Vec::new()) };
        decode_holders(&row).ok_or_else(|| self.index.table_error("a row is malformed"))
    }

    /// F(s,v): how often a term is the subject of a verb, with or without an object.
    pub fn sv_count(&self, subject: TermId, verb: VerbId) -> Result<f64> {
        self.count(Table::Sv, subject, verb, TermId(0))
    }

    /// F(v,o): how often a term is the object of a verb, with or without a subject.
    pub fn vo_count(&self, verb: VerbId, object: TermId) -> Result<f64> {
        self.count(Table::Vo, object, verb, TermId(0))
    }

    /// F(s,v,o).
    pub fn svo_count(&self, subject: TermId, verb: VerbId, object: TermId) -> Result<f64> {
        self.count(Table::Svo, subject, verb, object)
    }

    fn count(&self, table: Table, term: TermId, verb: VerbId, object: TermId) -> Result<f64> {
        let mut count = 0.0;
        self.each_cell(table, term, |cell| {
            if (cell.verb, cell.object) == (verb, object) {
                count = cell.count;
            }
        })?;
        Ok(count)
    }
}
