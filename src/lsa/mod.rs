//! lsa
