//! What does a sentence say? Its clauses, and the eventualities and pairs that they make.

use crate::Result;
use crate::graph::Batch;

/// Adds the eventualities and pairs of a batch's sentences, and finds which imported ones are asserted.
pub fn complete(_batch: &mut Batch) -> Result<()> {
    Ok(())
}
