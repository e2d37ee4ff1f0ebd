//! How is an index made?

pub mod domains;
