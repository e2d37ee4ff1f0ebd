//! Working data that moves to disk rather than pass a memory budget.
//!
//! The files have no names, so that a killed process leaves none behind.

mod array;
mod memory;
mod sorter;

pub(crate) use array::SpillArray;
use index_format::{ListsWriter, Record};
pub use memory::Memory;
pub(crate) use sorter::{Sorted, Sorter};
use zerocopy::IntoBytes;

use crate::{Progress, Result};

/// Writes `lists` lists from numbers that have a list in their upper half and an item in the lower.
pub(crate) fn write_grouped<T: Record>(
    items: Sorter<u64>,
    lists: usize,
    mut out: ListsWriter<'_, T>,
    progress: &dyn Progress,
) -> Result<()> {
    progress.advance(0)?;
    for item in items.finish()? {
        let item = item?;
        (out.count()..item >> 32).try_for_each(|_| out.end_list())?;
        out.extend(&[T::read_from_bytes((item as u32).as_bytes()).expect("items have four bytes")])?;
    }
    (out.count()..lists as u64).try_for_each(|_| out.end_list())?;
    Ok(out.finish()?)
}
