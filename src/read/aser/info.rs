//! The JSON object in the `info` column of ASER 2.x.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use smallvec::SmallVec;

use crate::read::report::{Fault, Sound};

type List<T> = SmallVec<[T; 16]>;

/// What is kept of a graph. Positions count from 0.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Info<'a> {
    /// Head, label and dependent.
    pub edges: List<(usize, &'a str, usize)>,
    pub words: List<&'a str>,
    pub tags: List<&'a str>,
    /// A named-entity tag for each word, `O` being none; or empty.
    pub entities: List<&'a str>,
    pub skeleton: List<usize>,
}

/// A string that is copied only if it has an escape.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
#[serde(untagged)]
enum Entity<'a> {
    Tag(#[serde(borrow)] Text<'a>),
    Counts(BTreeMap<String, f64>),
}

#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow)]
    _dependencies: Vec<(usize, Text<'a>, usize)>,
    words: Vec<Text<'a>>,
    pos_tags: Vec<Text<'a>>,
    _ners: Option<Vec<Entity<'a>>>,
    #[serde(default)]
    _skeleton_indices: Vec<usize>,
}

impl Entity<'_> {
    /// Of counted tags, the commonest.
    fn tag(&self) -> &str {
        match self {
            Self::Tag(tag) => &tag.0,
            Self::Counts(counts) => {
                counts.iter().rev().max_by(|a, b| a.1.total_cmp(b.1)).map_or("O", |(tag, _)| tag)
            }
        }
    }
}

impl Object<'_> {
    fn info(&self) -> Info<'_> {
        Info {
            edges: self
                ._dependencies
                .iter()
                .map(|(head, label, dependent)| (*head, &*label.0, *dependent))
                .collect(),
            words: self.words.iter().map(|word| &*word.0).collect(),
            tags: self.pos_tags.iter().map(|tag| &*tag.0).collect(),
            entities: self._ners.iter().flatten().map(Entity::tag).collect(),
            skeleton: self._skeleton_indices.iter().copied().collect(),
        }
    }
}

/// Reads the one layout that ASER's writer gives nearly every row, several times faster than a JSON
/// parser. On anything else, an escape included, its methods give `None`.
struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline(always)]
    fn literal(&mut self, literal: &str) -> Option<()> {
        self.rest().starts_with(literal.as_bytes()).then(|| self.at += literal.len())
    }

    #[inline]
    fn number(&mut self) -> Option<usize> {
        let (number, digits) = match *self.rest() {
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9', ..] => ((tens - b'0') * 10 + (ones - b'0'), 2),
            [ones @ b'0'..=b'9', ..] => (ones - b'0', 1),
            _ => return None,
        };
        self.at += digits;
        Some(number.into())
    }

    #[inline]
    fn string(&mut self) -> Option<&'a str> {
        self.literal("\"")?;
        let start = self.at;
        self.at += self.rest().iter().position(|&byte| matches!(byte, b'"' | b'\\'))?;
        let string = self.text.get(start..self.at);
        self.literal("\"").and(string)
    }

    #[inline]
    fn edge(&mut self) -> Option<(usize, &'a str, usize)> {
        let head = self.literal("[").and_then(|()| self.number())?;
        let label = self.literal(", ").and_then(|()| self.string())?;
        let dependent = self.literal(", ").and_then(|()| self.number())?;
        self.literal("]").map(|()| (head, label, dependent))
    }

    /// A list that is not empty, after the text that opens it.
    #[inline(always)]
    fn list<T>(
        &mut self,
        opening: &str,
        list: &mut List<T>,
        item: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<()> {
        self.literal(opening)?;
        loop {
            list.push(item(self)?);
            if self.literal(", ").is_none() {
                return self.literal("]");
            }
        }
    }

    fn scan(text: &'a str, info: &mut Info<'a>) -> Option<()> {
        let mut scanner = Self { text, at: 0 };
        scanner.list("{\"_dependencies\": [", &mut info.edges, Self::edge)?;
        scanner.list(", \"words\": [", &mut info.words, Self::string)?;
        scanner.list(", \"pos_tags\": [", &mut info.tags, Self::string)?;
        if scanner.literal(", \"_ners\": null").is_none() {
            scanner.list(", \"_ners\": [", &mut info.entities, Self::string)?;
        }
        // Past the mentions, which are not kept, the skeleton is the last list but one.
        const SKELETON: &str = "\"_skeleton_indices\": [";
        let bracket = memchr::memrchr_iter(b'[', text.as_bytes()).nth(1)?;
        scanner.at = (bracket + 1).checked_sub(SKELETON.len()).filter(|&at| at > scanner.at)?;
        scanner.list(SKELETON, &mut info.skeleton, Self::number)?;
        text.ends_with("]}").then_some(())
    }
}

/// Calls `read` with what the text of an `info` column holds.
#[inline]
pub(super) fn with_info<T>(text: &str, read: impl FnOnce(&Info<'_>) -> Sound<T>) -> Sound<T> {
    let mut info = Info::default();
    if Scanner::scan(text, &mut info).is_some() {
        return read(&info);
    }
    let object: Object<'_> = serde_json::from_str(text)
        .map_err(|cause| Fault::new("malformed row", format!("its `info` is not ASER's JSON: {cause}")))?;
    read(&object.info())
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    const ROW: &str = r#"{"_dependencies": [[1, "nsubj", 0], [1, "nmod:in", 12]], "words": ["éva", "nap"], "pos_tags": ["NNP", "VBZ"], "_ners": ["PERSON", "O"], "_mentions": {"(0, 1)": {"text": "[x"}}, "_verb_indices": [1], "_skeleton_indices": [0, 1], "_skeleton_dependency_indices": [0]}"#;

    #[test]
    fn the_scanner_agrees_with_the_json_parser_wherever_both_answer() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let mut compared = 0;
        for _ in 0..20_000 {
            let mut text: Vec<_> = ROW.chars().collect();
            for _ in 0..random.gen_range(0..3) {
                let at = random.gen_range(0..text.len());
                let letter = "[]\"\\, 019né".chars().nth(random.gen_range(0..11));
                text.splice(at..at + random.gen_range(0..2), letter.filter(|_| random.gen_bool(0.7)));
            }
            let text = String::from_iter(text);
            let Ok(object) = serde_json::from_str::<Object<'_>>(&text) else { continue };
            let mut info = Info::default();
            if Scanner::scan(&text, &mut info).is_some() {
                assert_eq!(info, object.info(), "{text}");
                compared += 1;
            }
        }
        assert!(compared > 5000, "{compared}");
    }
}
