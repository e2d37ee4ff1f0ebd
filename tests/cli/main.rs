//! Tests that drive the real binary, or the library on indexes that it built.

mod extractor;
mod god;
mod harness;
mod reader;
mod search;
