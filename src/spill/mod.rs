//! Working data that moves to disk rather than pass a memory budget.
//!
//! The files have no names, so that a killed process leaves none behind.

mod array;
mod sorter;

pub(crate) use array::SpillArray;
pub(crate) use sorter::Sorter;
