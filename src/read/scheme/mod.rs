//! Label schemes, and their conversion to UD v2.

mod draft;
mod promote;
mod relation;
mod spacy;
mod ud1;

use draft::Draft;

use crate::Result;
use crate::graph::{Dep, Graph, Lexicon, Token};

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
    /// The schemes that a sentence, with its labels as written, can be in: UD v2, UD v1, spaCy.
    ///
    /// Only labels are signs. Attachments are not, since parsers err, and neither is `ROOT`, which
    /// CoreNLP writes, and so do spaCy's models for other languages, whose labels are UD v2.
    pub(crate) fn possible(sentence: Graph<'_>) -> [bool; 3] {
        let users = |token: &Token| relation::read(&sentence.lexicon.labels, token.label).1;
        let schemes = sentence.tokens().iter().map(users).fold(relation::ANY, |all, one| all & one);
        [relation::UD2, relation::UD1, relation::SPACY].map(|scheme| schemes & scheme != 0)
    }

    /// Rewrites a sentence in this scheme as UD v2. Its words and their order stay, and a tree
    /// stays a tree.
    pub(crate) fn convert(self, lexicon: &mut Lexicon, sentence: &mut [Token]) -> Result<()> {
        if self == Self::Ud2 {
            for root in sentence.iter_mut().filter(|token| token.head().is_none()) {
                if lexicon.labels.text(root.label) == "ROOT" {
                    root.label = Dep::Root.id();
                }
            }
            return Ok(());
        }
        let mut draft = Draft::new(lexicon, sentence);
        if self == Self::Ud1 {
            ud1::rewrite(&mut draft)?;
        } else {
            spacy::rewrite(&mut draft);
        }
        draft.finish()
    }
}
