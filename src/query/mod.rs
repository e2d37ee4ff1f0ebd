//! Which graphs answer a question? By their words, by a dependency pattern, or by their neighbours.

pub mod aser;
pub mod find;
pub mod info;
pub mod search;
pub mod words;

/// A record in a listing and, if that answers a batch, the query that found it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Answer<'a, R> {
    /// What was found.
    #[serde(flatten)]
    pub record: R,
    /// The query, as it was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<&'a str>,
}
