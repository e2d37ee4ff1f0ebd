//! Lists of varying length: a column of items, and a column of where each list starts.

use std::ops::Range;

use crate::{Column, ColumnWriter, Error, Folder, FolderWriter, Layout, Record, Result};

/// A 40-bit position: four bytes would end at 4 G items, and eight would outweigh a short list.
type Start = [u8; 5];

#[inline]
fn position([a, b, c, d, e]: Start) -> usize {
    u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]) as usize
}

fn starts_name(name: &str) -> String {
    format!("{name}.starts")
}

/// Numbered lists of records.
pub struct Lists<T> {
    starts: Column<Start>,
    items: Column<T>,
}

impl<T: Record> Layout for Lists<T> {
    fn open(folder: &Folder, name: &str) -> Self {
        Self { starts: Column::open(folder, &starts_name(name)), items: Column::open(folder, name) }
    }
}

impl<T: Record> Lists<T> {
    /// The number of lists.
    pub fn count(&self) -> Result<usize> {
        Ok(self.starts.count()?.saturating_sub(1))
    }

    /// Where a run of lists lies among [`items`](Self::items), without touching them.
    #[inline]
    pub fn span(&self, lists: Range<usize>) -> Result<Range<usize>> {
        Ok(position(self.starts.get(lists.start)?)..position(self.starts.get(lists.end)?))
    }

    /// One list.
    #[inline]
    pub fn get(&self, at: usize) -> Result<&[T]> {
        let starts = self.starts.slice(at..at + 2)?;
        self.items.slice(position(starts[0])..position(starts[1]))
    }

    /// A run of lists, checked in one go: the way to scan.
    pub fn range(&self, lists: Range<usize>) -> Result<impl ExactSizeIterator<Item = &[T]> + Clone> {
        let starts = self.starts.slice(lists.start..lists.end + 1)?;
        if !starts.is_sorted_by_key(|&start| position(start)) {
            return Err(self.starts.damaged("positions out of order"));
        }
        let span = self.span(lists)?;
        let first = span.start;
        let items = self.items.slice(span)?;
        Ok(starts.windows(2).map(move |ends| &items[position(ends[0]) - first..position(ends[1]) - first]))
    }

    /// Checks that there are this many lists, and that they cover the items in order.
    pub fn verify(&self, lists: usize) -> Result<()> {
        self.starts.verify(lists.saturating_add(1))?;
        let span = self.span(0..lists)?;
        if span.start != 0 || !self.starts.all()?.is_sorted_by_key(|&start| position(start)) {
            return Err(self.starts.damaged("positions out of order"));
        }
        self.items.verify(span.end)
    }

    /// The items of all lists, end to end.
    pub fn items(&self) -> &Column<T> {
        &self.items
    }
}

/// Appends lists. They exist only after [`finish`](Self::finish).
pub struct ListsWriter<'f, T> {
    starts: ColumnWriter<'f, Start>,
    items: ColumnWriter<'f, T>,
}

impl<'f, T: Record> ListsWriter<'f, T> {
    pub(crate) fn create(folder: &'f FolderWriter, name: &str) -> Result<Self> {
        let mut lists = Self {
            starts: ColumnWriter::create(folder, &starts_name(name))?,
            items: ColumnWriter::create(folder, name)?,
        };
        lists.end_list()?;
        Ok(lists)
    }

    /// The number of ended lists.
    pub fn count(&self) -> u64 {
        self.starts.count() - 1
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
        let [a, b, c, d, e, high @ ..] = self.items.count().to_le_bytes();
        assert_eq!(high, [0; 3], "the limits on graphs and words keep a column under 2^40 items");
        self.starts.push([a, b, c, d, e])
    }

    /// Finishes both files.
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
