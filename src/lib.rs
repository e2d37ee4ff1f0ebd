//! A persistent, memory-mapped index of dependency graphs, and the methods that run on it.

#![warn(missing_docs)]

// `cli` names the library as any other program would.
extern crate self as aserdex;

pub mod build;
#[doc(hidden)]
pub mod cli;
mod error;
pub mod extract;
pub mod god;
pub mod graph;
pub mod index;
pub mod lsa;
pub mod mine;
pub mod parallel;
mod progress;
pub mod query;
pub mod read;
pub mod render;
mod spill;
mod vectorised;

pub use error::{Error, Result};
pub use graph::{Kind, Sense};
pub use index::Index;
pub use progress::{Progress, Silent};
pub use spill::Memory;
