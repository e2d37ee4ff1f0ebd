//! god
