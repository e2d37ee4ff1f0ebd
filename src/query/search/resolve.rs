//! A request's texts as one index's ids: each test is settled once, on the vocabulary.

use foldhash::{HashMap, HashSet};
use index_format::LexemeRecord;
use rayon::prelude::*;
use regex_automata::meta::Regex;

use super::{Condition, Label, Test, Value};
use crate::graph::{LabelId, LexemeId, Upos, WordId};
use crate::parallel::chunks;
use crate::{Index, Kind, Result, Sense};

/// The value of `xpos` or of a morphological feature. Grew writes `Number[psor]` as `Number__psor`.
pub(super) fn tag_value<'a>((xpos, features): (&'a str, &'a str), name: &str) -> Option<&'a str> {
    if name == "xpos" {
        return Some(xpos).filter(|xpos| !xpos.is_empty());
    }
    let layered = name.split_once("__");
    let is_named = |key: &str| {
        key == name
            || layered.is_some() && key.strip_suffix(']').and_then(|key| key.split_once('[')) == layered
    };
    features
        .split('|')
        .filter_map(|pair| pair.split_once('='))
        .find(|(key, _)| is_named(key))
        .map(|pair| pair.1)
}

/// The part of a label that Grew calls `1` or `2`.
pub(super) fn label_part<'a>(label: &'a str, part: &str) -> Option<&'a str> {
    if part == "1" { label.split(':').next() } else { label.split_once(':').map(|(_, subtype)| subtype) }
}

pub(super) fn upos_value(upos: Upos) -> Option<&'static str> {
    (upos != Upos::Missing).then(|| upos.name())
}

/// Alternatives, ready to be tried on strings.
pub(super) struct Choice<'r> {
    texts: HashSet<&'r str>,
    expressions: Vec<Regex>,
}

impl<'r> Choice<'r> {
    pub fn new(values: &'r [Value]) -> Result<Self> {
        let mut choice = Self { texts: HashSet::default(), expressions: Vec::new() };
        for value in values {
            match value {
                Value::Text(text) => _ = choice.texts.insert(text),
                Value::Regex(expression) => choice.expressions.push(expression.compile()?),
            }
        }
        Ok(choice)
    }

    pub fn has(&self, text: &str) -> bool {
        self.texts.contains(text) || self.expressions.iter().any(|expression| expression.is_match(text))
    }
}

fn predicate(condition: &Condition) -> Result<impl Fn(Option<&str>) -> bool> {
    let choice = Choice::new(condition.values())?;
    Ok(move |value: Option<&str>| match condition {
        Condition::OneOf(_) => value.is_some_and(|value| choice.has(value)),
        Condition::NoneOf(_) => value.is_some_and(|value| !choice.has(value)),
        Condition::Present => value.is_some(),
        Condition::Absent => value.is_none(),
    })
}

/// Ascending ids, with a bit for each once they are too many to compare.
#[derive(Default)]
pub(super) struct IdSet {
    pub ids: Vec<u32>,
    bits: Vec<u64>,
}

impl IdSet {
    fn new(mut ids: Vec<u32>) -> Self {
        ids.sort_unstable();
        ids.dedup();
        let mut bits = Vec::new();
        if let [_, _, _, _, .., last] = ids[..] {
            bits.resize(last as usize / 64 + 1, 0);
            ids.iter().for_each(|&id| bits[id as usize / 64] |= 1 << (id % 64));
        }
        Self { ids, bits }
    }

    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        if self.bits.is_empty() {
            self.ids.contains(&id)
        } else {
            self.bits.get(id as usize / 64).is_some_and(|bits| bits >> (id % 64) & 1 == 1)
        }
    }
}

/// Which id of a token a set is about.
#[derive(Clone, Copy)]
enum Field {
    Word,
    Lexeme,
    Tags,
}

/// All the tests of one node.
pub(super) struct WordTest {
    /// A bit for each stored UPOS that passes.
    pub upos: u32,
    /// Bit `id % 64` of each lemma that can pass.
    pub sieve: u64,
    /// Sets, and whether the token must be in each or out of it.
    sets: Vec<(Field, IdSet, bool)>,
    /// The only lemmas that can pass, where the tests tell.
    pub words: Option<Vec<WordId>>,
    /// The estimated share of tokens that pass; 0 only if none can.
    pub share: f64,
}

impl WordTest {
    /// Whether every token passes.
    pub fn is_trivial(&self) -> bool {
        self.upos == u32::MAX && self.sets.is_empty()
    }

    #[inline(always)]
    pub fn passes(&self, lexeme: LexemeId, record: LexemeRecord) -> bool {
        let id = |field| match field {
            Field::Word => { record.word }.0,
            Field::Lexeme => lexeme.0,
            Field::Tags => record.tags,
        };
        self.upos >> (record.upos % 32) & 1 == 1
            && self.sets.iter().all(|(field, set, inside)| set.contains(id(*field)) == *inside)
    }
}

/// The labels that an edge may have.
pub(super) struct LabelTest {
    pub labels: IdSet,
    /// The estimated number of such edges in a graph.
    pub rate: f64,
}

/// The distinct tests of some requests. Steps refer to them by position.
#[derive(Default)]
pub(super) struct Tests {
    pub words: Vec<WordTest>,
    pub labels: Vec<LabelTest>,
}

/// Fills [`Tests`], settling equal tests once.
pub(super) struct Resolver<'r> {
    index: &'r Index,
    kind: Kind,
    pub tests: Tests,
    known_words: HashMap<&'r [Test], usize>,
    known_labels: HashMap<&'r Label, usize>,
}

impl<'r> Resolver<'r> {
    /// `kind` only guides the estimates.
    pub fn new(index: &'r Index, kind: Kind) -> Self {
        let (known_words, known_labels) = Default::default();
        Self { index, kind, tests: Tests::default(), known_words, known_labels }
    }

    /// The position of a node's tests in [`Tests::words`].
    pub fn word_test(&mut self, tests: &'r [Test]) -> Result<usize> {
        if let Some(&known) = self.known_words.get(tests) {
            return Ok(known);
        }
        self.tests.words.push(word_test(self.index, tests)?);
        Ok(*self.known_words.entry(tests).or_insert(self.tests.words.len() - 1))
    }

    /// The position of an edge's test in [`Tests::labels`].
    pub fn label_test(&mut self, label: &'r Label) -> Result<usize> {
        if let Some(&known) = self.known_labels.get(label) {
            return Ok(known);
        }
        let labels = IdSet::new(labels_that_pass(self.index, label)?);
        let mut rate = 0.0;
        for label in labels.ids.iter().map(|&id| LabelId(id as u16)) {
            rate += label_spread(self.index, self.kind, label)? as f64 / stored_graphs(self.index, self.kind);
            // A common edge is never where a match starts, so the rest of its postings stay unread.
            if rate > 2.0 {
                break;
            }
        }
        self.tests.labels.push(LabelTest { labels, rate });
        Ok(*self.known_labels.entry(label).or_insert(self.tests.labels.len() - 1))
    }
}

/// The number of graphs that a kind's postings range over, or 1 if there are none.
pub(super) fn stored_graphs(index: &Index, kind: Kind) -> f64 {
    index.count(kind.min(Kind::Eventuality)).max(1) as f64
}

/// How many stored graphs hold a label. Senses have no postings, so theirs is a guess.
pub(super) fn label_spread(index: &Index, kind: Kind, label: LabelId) -> Result<u64> {
    match (kind, Sense::of_label(label)) {
        (Kind::Pair, Some(Sense::CoOccurrence)) => Ok(index.count(Kind::Eventuality) as u64),
        (Kind::Pair, Some(_)) => Ok(index.count(Kind::Eventuality).div_ceil(50) as u64),
        _ => index.label_spread(kind, label),
    }
}

fn labels_that_pass(index: &Index, label: &Label) -> Result<Vec<u32>> {
    let labels = index.labels()?;
    let passing = |passes: &dyn Fn(&str) -> bool| {
        labels.iter().filter(|(_, text)| passes(text)).map(|(id, _)| u32::from(id.0)).collect()
    };
    Ok(match label {
        Label::Any => passing(&|_| true),
        Label::OneOf(values) if let [Value::Text(text)] = &values[..] => {
            labels.id(text).map(|id| u32::from(id.0)).into_iter().collect()
        }
        Label::OneOf(values) | Label::NoneOf(values) => {
            let choice = Choice::new(values)?;
            passing(&|text| choice.has(text) == matches!(label, Label::OneOf(_)))
        }
        Label::Parts(tests) => {
            let parts = tests.iter().map(|test| predicate(&test.condition)).collect::<Result<Vec<_>>>()?;
            passing(&|text| {
                tests.iter().zip(&parts).all(|(test, holds)| holds(label_part(text, &test.feature)))
            })
        }
    })
}

fn word_test(index: &Index, tests: &[Test]) -> Result<WordTest> {
    /// Stands in for the share of a tag, of which the index keeps no count.
    const TAG_SHARE: f64 = 0.25;
    let mut all = WordTest { upos: u32::MAX, sieve: u64::MAX, sets: Vec::new(), words: None, share: 1.0 };
    for Test { feature, condition } in tests {
        let inside = matches!(condition, Condition::OneOf(_) | Condition::Absent);
        let (field, ids, inside) = match feature.as_str() {
            "upos" => {
                let holds = predicate(condition)?;
                let passing = Upos::ALL.into_iter().filter(|&upos| holds(upos_value(upos)));
                all.upos &= passing.map(|upos| 1 << upos as u32).sum::<u32>();
                all.share *= if all.upos == 0 { 0.0 } else { TAG_SHARE };
                continue;
            }
            "lemma" => (Field::Word, lemmas(index, condition.values())?, inside),
            "form" => (Field::Lexeme, forms(index, condition.values())?, inside),
            _ => (Field::Tags, tags(index, feature, condition)?, true),
        };
        let set = IdSet::new(ids);
        if inside {
            let word = |&id: &u32| match field {
                Field::Lexeme => Ok(index.lexemes().get(id as usize)?.word),
                _ => Ok(WordId(id)),
            };
            if matches!(field, Field::Tags) {
                all.share *= if set.ids.is_empty() { 0.0 } else { TAG_SHARE };
            } else {
                let mut words = set.ids.iter().map(word).collect::<Result<Vec<_>>>()?;
                words.sort_unstable();
                words.dedup();
                words.retain(|word| all.words.as_ref().is_none_or(|known| known.binary_search(word).is_ok()));
                all.words = Some(words);
            }
        }
        all.sets.push((field, set, inside));
    }
    if let Some(words) = &all.words {
        all.sieve = words.iter().fold(0, |sieve, word| sieve | 1 << (word.0 % 64));
        let frequency =
            words.iter().map(|&word| Ok(index.word_frequency(word)? + 1.0)).sum::<Result<f64>>()?;
        all.share *= (frequency / (TYPICAL_WORDS * stored_graphs(index, index.default_kind()))).min(1.0);
    }
    Ok(all)
}

/// The length of a graph, for estimates.
pub(super) const TYPICAL_WORDS: f64 = 20.0;

/// The words whose lemma is one of the values, in any case.
pub(super) fn lemmas(index: &Index, values: &[Value]) -> Result<Vec<u32>> {
    let mut words = Vec::new();
    for value in values {
        match value {
            Value::Text(text) => words.extend(index.word(text)?.map(|word| word.0)),
            Value::Regex(expression) => expression.search(index.dictionary(), &mut words)?,
        }
    }
    Ok(words)
}

/// The lexemes whose form is one of the values.
pub(super) fn forms(index: &Index, values: &[Value]) -> Result<Vec<u32>> {
    let choice = Choice::new(values)?;
    let keep = |lexemes: &mut dyn Iterator<Item = LexemeId>, choice: &Choice<'_>| {
        let kept = |id| index.form(id).map(|form| choice.has(form).then_some(id.0)).transpose();
        lexemes.filter_map(kept).collect::<Result<Vec<_>>>()
    };
    let found: Result<Vec<_>> = if choice.expressions.is_empty() {
        choice
            .texts
            .iter()
            .map(|text| keep(&mut index.lexemes_spelt(text)?.iter().copied(), &choice))
            .collect()
    } else {
        // The dictionary of spellings has lost their case, so an expression reads each lexeme's form.
        let own = || Choice { texts: choice.texts.clone(), expressions: choice.expressions.clone() };
        let ranges = chunks(index.lexemes().count()?, 1 << 14).into_par_iter();
        ranges.map_init(own, |own, range| keep(&mut range.map(|id| LexemeId(id as u32)), own)).collect()
    };
    Ok(found?.concat())
}

/// The combinations of XPOS and features that pass a test.
pub(super) fn tags(index: &Index, feature: &str, condition: &Condition) -> Result<Vec<u32>> {
    let holds = predicate(condition)?;
    let kept = |id| index.tags(id).map(|tags| holds(tag_value(tags, feature)).then_some(id)).transpose();
    (0..index.tag_count()? as u32).filter_map(kept).collect()
}
