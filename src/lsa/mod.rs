//! Which words belong together? A weighted sparse matrix, and its truncated singular value decomposition.
//!
//! Every sum is taken in an order that the data alone fixes, so results are the same to the bit at
//! any number of threads.

mod dense;
mod sparse;
mod svd;

pub use dense::{Dense, dot};
pub use sparse::{Entry, Sparse, Weighting};
pub use svd::{Svd, SvdOptions, truncated_svd};
