//! Tests that drive the real binary, or the library on indexes that it built.

mod extractor;
mod god;
mod harness;
mod index;
mod manual;
mod mining;
mod neural;
mod reader;
mod search;
mod trust;
