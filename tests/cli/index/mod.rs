//! Building an index, and finding graphs in it.

mod build;
mod find;
