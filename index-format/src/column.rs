//! An array of fixed-width records in one checksummed file.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::OnceLock;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::blocks::{BlockWriter, Blocks};
use crate::{Error, Folder, FolderWriter, Layout, Result};

/// Plain data that can be read in place.
pub trait Record: FromBytes + IntoBytes + Immutable + KnownLayout + Copy + Send + Sync + 'static {}
impl<T: FromBytes + IntoBytes + Immutable + KnownLayout + Copy + Send + Sync + 'static> Record for T {}

/// Records read in place. The file is mapped on first use, and each block checked on first touch.
pub struct Column<T> {
    folder: Folder,
    name: String,
    blocks: OnceLock<Blocks>,
    record: PhantomData<T>,
}

impl<T: Record> Layout for Column<T> {
    fn open(folder: &Folder, name: &str) -> Self {
        Self { folder: folder.clone(), name: name.to_owned(), blocks: OnceLock::new(), record: PhantomData }
    }
}

impl<T: Record> Column<T> {
    #[inline(always)]
    fn blocks(&self) -> Result<&Blocks> {
        match self.blocks.get() {
            Some(blocks) => Ok(blocks),
            None => self.map(),
        }
    }

    #[cold]
    fn map(&self) -> Result<&Blocks> {
        let blocks = self.folder.map(&self.name)?;
        Ok(self.blocks.get_or_init(|| blocks))
    }

    /// The number of records.
    #[inline]
    pub fn count(&self) -> Result<usize> {
        Ok(self.blocks()?.len() / size_of::<T>())
    }

    /// One record.
    #[inline(always)]
    pub fn get(&self, at: usize) -> Result<T> {
        Ok(self.slice(at..at + 1)?[0])
    }

    /// A run of records.
    #[inline(always)]
    pub fn slice(&self, range: Range<usize>) -> Result<&[T]> {
        let blocks = self.blocks()?;
        let bytes = blocks
            .bytes(range.start.saturating_mul(size_of::<T>())..range.end.saturating_mul(size_of::<T>()))?;
        <[T]>::ref_from_bytes(bytes).map_err(|_| Error::damaged(blocks.path(), "misaligned records"))
    }

    /// Every record. The first call checks the whole file, so this is for scans.
    pub fn all(&self) -> Result<&[T]> {
        self.slice(0..self.count()?)
    }

    /// The first position whose record fails `before`, by binary search.
    pub fn partition_point<E: From<Error>>(
        &self,
        mut before: impl FnMut(T) -> std::result::Result<bool, E>,
    ) -> std::result::Result<usize, E> {
        partition_point(self.count()?, |at| before(self.get(at)?))
    }

    /// Checks that it holds exactly this many records.
    pub fn verify(&self, records: usize) -> Result<()> {
        let (bytes, width) = (self.blocks()?.len(), size_of::<T>());
        if records.checked_mul(width) != Some(bytes) {
            return Err(
                self.damaged(format!("expected {records} records of {width} bytes, found {bytes} bytes"))
            );
        }
        Ok(())
    }

    /// An error that blames this column's file.
    pub fn damaged(&self, cause: impl ToString) -> Error {
        Error::damaged(&self.folder.path().join(&self.name), cause)
    }
}

pub(crate) fn partition_point<E>(
    count: usize,
    mut before: impl FnMut(usize) -> std::result::Result<bool, E>,
) -> std::result::Result<usize, E> {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        if before(middle)? {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Ok(low)
}

/// Appends records to a new column. The column exists only after [`finish`](Self::finish).
pub struct ColumnWriter<'f, T> {
    folder: &'f FolderWriter,
    name: String,
    blocks: BlockWriter,
    count: u64,
    record: PhantomData<T>,
}

impl<'f, T: Record> ColumnWriter<'f, T> {
    pub(crate) fn create(folder: &'f FolderWriter, name: &str) -> Result<Self> {
        let blocks = BlockWriter::create(folder.path().join(name))?;
        Ok(Self { folder, name: name.to_owned(), blocks, count: 0, record: PhantomData })
    }

    /// The number of records so far.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Appends one record.
    #[inline]
    pub fn push(&mut self, record: T) -> Result<()> {
        self.extend(&[record])
    }

    /// Appends records.
    #[inline]
    pub fn extend(&mut self, records: &[T]) -> Result<()> {
        self.count += records.len() as u64;
        self.blocks.write(records.as_bytes())
    }

    /// Writes the checksums and enters the file in its folder.
    pub fn finish(self) -> Result<()> {
        self.folder.enter(self.name, self.blocks.finish()?);
        Ok(())
    }
}
