//! The parts that GOD reads: terms, relation tables and the domain model.

use serde::{Deserialize, Serialize};

/// The manifest's description of these parts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Description {}
