//! What is said within a field? The GOD model (Gliozzo, EACL 2006), and the counts behind it.
//!
//! A [`DomainQuery`] is a point in the domain model. Its [`domain`](DomainQuery::domain) is the
//! terms near that point, and its [`relations`](DomainQuery::relations) are the triples among them.
//! [`svo`] reads the relation tables directly, and [`Similarities`] the model.

mod counts;
mod domain;
mod evidence;
mod ranking;
mod relations;
mod sketch;
mod terms;

pub use counts::Counts;
pub use domain::{DomainQuery, DomainTerm, Method, Similarities, Similarity};
pub use relations::{GodOptions, Relation};
pub use sketch::{SvoOptions, SvoOrder, SvoRow, SvoTable, svo};
