//! Lists of varying length: a column of items, and where each list starts.

use crate::starts::{Starts, StartsWriter};
use crate::{Column, ColumnWriter, Error, Folder, FolderWriter, Layout, Record, Result};

/// Numbered lists of records.
pub struct Lists<T> {
    starts: Starts,
    items: Column<T>,
}

impl<T: Record> Layout for Lists<T> {
    fn open(folder: &Folder, name: &str) -> Self {
        Self { starts: Starts::open(folder, name), items: Column::open(folder, name) }
    }
}

impl<T: Record> Lists<T> {
    /// The number of lists.
    pub fn count(&self) -> Result<usize> {
        self.starts.count()
    }

    /// One list.
    #[inline]
    pub fn get(&self, at: usize) -> Result<&[T]> {
        self.items.slice(self.starts.span(at)?)
    }

    /// Checks that there are this many lists, and that they cover the items in order.
    pub fn verify(&self, lists: usize) -> Result<()> {
        self.items.verify(self.starts.verify(lists)?)
    }

    /// The items of all lists, end to end.
    pub fn items(&self) -> &Column<T> {
        &self.items
    }
}

/// Appends lists. They exist only after [`finish`](Self::finish).
pub struct ListsWriter<'f, T> {
    starts: StartsWriter<'f>,
    items: ColumnWriter<'f, T>,
}

impl<'f, T: Record> ListsWriter<'f, T> {
    pub(crate) fn create(folder: &'f FolderWriter, name: &str) -> Result<Self> {
        Ok(Self { starts: StartsWriter::create(folder, name)?, items: ColumnWriter::create(folder, name)? })
    }

    /// The number of ended lists.
    pub fn count(&self) -> u64 {
        self.starts.count()
    }

    /// Appends a whole list.
    #[inline]
    pub fn push(&mut self, list: &[T]) -> Result<()> {
        self.extend(list)?;
        self.end_list()
    }

    /// Appends items to the open list.
    #[inline]
    pub fn extend(&mut self, items: &[T]) -> Result<()> {
        self.items.extend(items)
    }

    /// Ends the open list and opens the next.
    #[inline]
    pub fn end_list(&mut self) -> Result<()> {
        self.starts.push(self.items.count())
    }

    /// Finishes its files.
    pub fn finish(self) -> Result<()> {
        self.starts.finish()?;
        self.items.finish()
    }
}

/// Numbered UTF-8 strings.
pub struct Strings(Lists<u8>);

impl Layout for Strings {
    fn open(folder: &Folder, name: &str) -> Self {
        Self(Lists::open(folder, name))
    }
}

impl Strings {
    /// The number of strings.
    pub fn count(&self) -> Result<usize> {
        self.0.count()
    }

    /// One string.
    #[inline]
    pub fn get(&self, at: usize) -> Result<&str> {
        str::from_utf8(self.bytes(at)?).map_err(|cause| self.damaged(cause))
    }

    /// One string, not decoded.
    #[inline]
    pub fn bytes(&self, at: usize) -> Result<&[u8]> {
        self.0.get(at)
    }

    /// Every string, in order.
    pub fn all(&self) -> Result<Vec<&str>> {
        (0..self.count()?).map(|at| self.get(at)).collect()
    }

    /// Checks that there are this many strings, each of them UTF-8.
    pub fn verify(&self, strings: usize) -> Result<()> {
        self.0.verify(strings)?;
        (0..strings).try_for_each(|at| self.get(at).map(drop))
    }

    /// An error that blames the file of these strings.
    pub fn damaged(&self, cause: impl ToString) -> Error {
        self.0.items.damaged(cause)
    }
}
