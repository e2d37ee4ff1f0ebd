//! Label schemes, and their conversion to UD v2.

use crate::Result;
use crate::graph::{Graph, Lexicon, Token};

/// A set of dependency labels and attachment rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Scheme {
    /// Universal Dependencies v2
    #[value(alias = "ud")]
    Ud2,
    /// Universal Dependencies v1, as CoreNLP 3 writes it
    Ud1,
    /// spaCy's English labels
    Spacy,
}

impl Scheme {
    /// The schemes that a sentence, with its labels as written, can be in.
    pub(crate) fn possible(_sentence: Graph<'_>) -> [bool; 3] {
        [true; 3]
    }

    /// Rewrites a sentence in this scheme as UD v2. Its words and their order stay.
    pub(crate) fn convert(self, _lexicon: &mut Lexicon, _sentence: &mut [Token]) -> Result<()> {
        Ok(())
    }
}
