//! Dependency pattern search, in a subset of Grew's request language.
//!
//! A [`Request`] is plain data. A [`Matcher`] compiles any number of them for one index and finds
//! their matches in a graph.

mod expression;
mod matcher;
mod neighbours;
mod parse;
mod request;
mod resolve;
mod steps;
mod trie;

pub use expression::Expression;
pub use matcher::{MAX_STEPS, Matcher, Scratch};
pub use parse::{MAX_NODES, MAX_REQUEST_BYTES};
pub use request::{Clauses, Condition, Filter, Label, Link, Node, Relation, Request, Test, Value};
