//! Which graphs answer a question? By their words, by a dependency pattern, or by their neighbours.

pub mod aser;
pub mod find;
pub mod info;
pub mod search;
pub mod words;
