//! Dependency pattern search.
