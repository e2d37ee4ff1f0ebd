//! What is read off a match: keys such as `O.lemma`, for columns and for grouping.

use itertools::Itertools;

use super::resolve::{tag_value, upos_value};
use super::{Search, advice};
use crate::graph::{LabelId, LexemeId, Token, Upos, WordId};
use crate::{Error, Index, Result};

/// One feature of one node of a request: see [`Search::keys`].
#[derive(Clone, Debug)]
pub struct Key {
    name: String,
    pub(super) node: usize,
    feature: Feature,
}

#[derive(Clone, Debug)]
enum Feature {
    Form,
    Lemma,
    Upos,
    /// The label of the edge from the word's first head.
    Deprel,
    /// XPOS or a morphological feature.
    Tag(String),
}

impl Key {
    /// The key as written, which names its column.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A number that settles the value, and is cheaper to find and to hash.
    #[inline]
    pub(super) fn code(&self, index: &Index, token: Token) -> Result<u32> {
        let record = || index.lexemes().get(token.lexeme.at());
        Ok(match self.feature {
            Feature::Form => token.lexeme.0,
            Feature::Lemma => { record()?.word }.0,
            Feature::Upos => record()?.upos.into(),
            Feature::Deprel => token.label.0.into(),
            Feature::Tag(_) => record()?.tags,
        })
    }

    /// The value for a [`code`](Self::code); `None` if the word lacks the feature.
    pub(super) fn value<'i>(&self, index: &'i Index, code: u32) -> Result<Option<&'i str>> {
        Ok(match &self.feature {
            Feature::Form => Some(index.form(LexemeId(code))?),
            Feature::Lemma => Some(index.word_text(WordId(code))?),
            Feature::Upos => upos_value(Upos::from_stored(code as u8)),
            Feature::Deprel => Some(index.labels()?.text(LabelId(code as u16))),
            Feature::Tag(name) => tag_value(index.tags(code)?, name),
        })
    }
}

impl Search<'_> {
    /// Reads keys such as `O.lemma`, `O.upos`, `O.Number` and `O.deprel`. A bare `O` is its form.
    /// A key that is repeated is kept once.
    pub fn keys(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<Key>> {
        let names = texts.into_iter().map(|text| text.as_ref().trim().to_owned());
        names.unique().map(|name| self.key(name)).collect()
    }

    fn key(&self, name: String) -> Result<Key> {
        let (node, feature) = name.split_once('.').unwrap_or((&name, "form"));
        let node = self.request.pattern.position(node).ok_or_else(|| {
            Error::Invalid(format!(
                "the key `{name}` names no node of the pattern, which has: {}. Write NODE.FEATURE, such as O.lemma",
                self.request.names().join(", ")
            ))
        })?;
        let feature = match feature {
            "form" => Feature::Form,
            "lemma" => Feature::Lemma,
            "upos" => Feature::Upos,
            "deprel" => Feature::Deprel,
            tag => {
                if let Some(note) = advice::missing_feature(self.index, tag)? {
                    self.progress.note(&note);
                }
                Feature::Tag(tag.to_owned())
            }
        };
        Ok(Key { name, node, feature })
    }
}
