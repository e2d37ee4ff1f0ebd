//! The request language, the matcher and `aserdex search`.

mod brute_force;
mod command;
mod language;
mod random;
