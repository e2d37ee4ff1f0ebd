//! How do results leave the library? As rows, files and pictures, in which corpus text stays text.

mod cells;
pub mod export;
pub mod info;
pub mod pictures;
mod rows;
pub mod tuples;
mod whole_file;

pub use rows::{RowFormat, Rows};
pub use whole_file::WholeFile;
