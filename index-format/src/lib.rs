//! Every on-disk layout of an aserdex index. `FORMAT.md` describes the same bytes in prose.
//!
//! An index is a directory with a [`Manifest`] and the immutable generation that it names. A
//! generation is a [`Folder`] of checksummed files, each holding one [`Column`]; [`Lists`],
//! [`Strings`], [`Names`], [`Dictionary`], [`Postings`] and [`Graphs`] are layers over columns.
//! [`parts`] names them all. [`Generation`] opens an index for reading, and [`Draft`] writes the
//! next generation.

#![warn(missing_docs)]

#[cfg(target_endian = "big")]
compile_error!("index files are little-endian and are read in place");

mod blocks;
mod column;
mod commit;
mod dictionary;
pub mod domains;
mod error;
mod failpoint;
mod folder;
mod graphs;
mod lists;
mod lock;
mod manifest;
mod names;
pub mod parts;
mod posting;
mod records;
mod starts;

pub use blocks::{BLOCK, FOOTER_BYTES};
pub use column::{Column, ColumnWriter, Record};
pub use commit::{Draft, Generation};
pub use dictionary::Dictionary;
pub use error::{Error, Result};
pub use folder::{Folder, FolderWriter, Layout, Part};
pub use graphs::{Graphs, GraphsWriter};
pub use lists::{Lists, ListsWriter, Strings};
pub use lock::{Claim, claim};
pub use manifest::{FORMAT_VERSION, FileEntry, MANIFEST, Manifest};
pub use names::{Names, NamesWriter};
pub use posting::{Container, Posting, Postings};
pub use records::*;
