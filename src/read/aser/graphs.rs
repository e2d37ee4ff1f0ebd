//! The graphs of ASER 2.x: CoreNLP's labels and Penn tags in a JSON object, as UD v2.

use std::borrow::Cow;

use foldhash::HashMap;

use super::info::{Info, with_info};
use crate::graph::{Dep, Edge, LabelId, Lexeme, LexemeId, Lexicon, Token, Upos, fold};
use crate::read::imported::{check_length, positions};
use crate::read::lemma::lemmatise;
use crate::read::report::{Fault, Sound};
use crate::read::{Part, penn};

/// How many more of a row's words are inflected as their tags say than are not.
pub(super) fn inflection(info: &str) -> i64 {
    let vote = |(&word, &tag): (&&str, &&str)| match tag {
        "NNS" | "VBZ" | "VBD" | "VBG" | "VBN" if lemmatise(word, Upos::Missing, tag) == word => -1,
        "NNS" | "VBZ" | "VBD" | "VBG" | "VBN" => 1,
        _ => 0,
    };
    with_info(info, |info| Ok(info.words.iter().zip(&info.tags).map(vote).sum())).unwrap_or(0)
}

/// A short text as a number, which hashes and compares without a loop or a second memory access.
#[inline]
fn packed(text: &str) -> Option<u128> {
    // The leading 1 tells the length.
    (text.len() < 16).then(|| text.bytes().fold(1, |packed, byte| packed << 8 | u128::from(byte)))
}

/// The UD v2 name of a label of CoreNLP's. `nominal` says that its head is no verb, adjective or adverb.
fn renamed(label: &str, nominal: bool) -> Cow<'_, str> {
    match label {
        "" | "_" => "dep",
        "dobj" => "obj",
        "nsubjpass" => "nsubj:pass",
        "csubjpass" => "csubj:pass",
        "auxpass" => "aux:pass",
        "mwe" => "fixed",
        "name" => "flat",
        "neg" if nominal => "det",
        "neg" => "advmod",
        "nmod:agent" => "obl:agent",
        _ if !nominal && label != "nmod:poss" && label.starts_with("nmod") => {
            return label.replacen("nmod", "obl", 1).into();
        }
        _ => label,
    }
    .into()
}

/// Adds graphs to one batch, and remembers the ids that their words and labels have there.
pub(super) struct Graphs {
    inflected: bool,
    /// By form, and by the tags together. Longer ones are rare, and go to the lexicon each time.
    lexemes: HashMap<[u128; 2], LexemeId>,
    /// The ids of a label under a predicate, and under a nominal.
    labels: HashMap<u128, [LabelId; 2]>,
    tags: Vec<Upos>,
    /// For each word, some word above it in its tree so far; a top word has itself.
    above: Vec<usize>,
}

impl Graphs {
    /// `inflected` says that words are forms, rather than lemmas.
    pub fn new(inflected: bool) -> Self {
        let (lexemes, labels, tags, above) = Default::default();
        Self { inflected, lexemes, labels, tags, above }
    }

    #[inline]
    pub fn lexeme(
        &mut self,
        lexicon: &mut Lexicon,
        form: &str,
        upos: Upos,
        xpos: &str,
        entity: &str,
    ) -> LexemeId {
        let mut intern = || {
            let form = if form.is_empty() { "_" } else { form };
            let lemma = if self.inflected { &lemmatise(form, upos, xpos) } else { form };
            let feats = if entity == "O" { "" } else { &format!("NER={entity}") };
            lexicon.intern(Lexeme { form, lemma: &fold(lemma), upos, xpos, feats })
        };
        let short_tags = xpos.len() + entity.len() < 15;
        let Some(form) = packed(form).filter(|_| short_tags) else { return intern() };
        let kinds = (xpos.len() as u128 + 1) << 8 | upos as u128;
        let tags =
            xpos.bytes().chain(entity.bytes()).fold(kinds, |packed, byte| packed << 8 | u128::from(byte));
        *self.lexemes.entry([form, tags]).or_insert_with(intern)
    }

    #[inline]
    fn label(&mut self, lexicon: &mut Lexicon, label: &str, nominal: bool) -> Sound<LabelId> {
        let key = packed(label);
        if let Some(ids) = key.and_then(|key| self.labels.get(&key)) {
            return Ok(ids[usize::from(nominal)]);
        }
        // CoreNLP makes labels from words, which may hold anything.
        let plain = label.replace(|letter: char| letter.is_whitespace() || letter == '|', "_");
        let mut intern = |nominal| lexicon.labels.intern(&renamed(&plain, nominal));
        let ids = [intern(false)?, intern(true)?];
        self.labels.extend(key.map(|key| (key, ids)));
        Ok(ids[usize::from(nominal)])
    }

    fn top(&mut self, mut at: usize) -> usize {
        while self.above[at] != at {
            self.above[at] = self.above[self.above[at]];
            at = self.above[at];
        }
        at
    }

    /// Appends the records of the graph in an `info` column.
    pub fn push(&mut self, info: &Info<'_>, Part { batch, report, .. }: &mut Part) -> Sound<()> {
        let Info { edges, words, tags: pos_tags, entities, skeleton } = info;
        check_length(words.len())?;
        if pos_tags.len() != words.len() {
            return Err(Fault::new(
                "malformed row",
                format!("it has {} words and {} tags", words.len(), pos_tags.len()),
            ));
        }
        let start = batch.records.len();
        batch.records.resize(start + words.len(), Token::new(LexemeId(0), None, Dep::Dep.id()));
        self.tags.clear();
        self.tags.extend(pos_tags.iter().map(|tag| penn::upos(tag).unwrap_or(Upos::X)));
        self.above.clear();
        self.above.extend(0..words.len());
        for &(head, written, dependent) in edges {
            let [head, dependent] = positions(words.len(), 0, head, dependent)?;
            let nominal = match written {
                "neg" => self.tags[dependent] == Upos::Det,
                _ => !matches!(self.tags[head], Upos::Verb | Upos::Aux | Upos::Adj | Upos::Adv),
            };
            let label = self.label(&mut batch.lexicon, written, nominal)?;
            // First heads form a forest; a second head, or one that would close a cycle, is a further edge.
            if self.above[dependent] == dependent && self.top(head) != dependent {
                self.above[dependent] = head;
                batch.records[start + dependent] = Token::new(LexemeId(0), Some(head), label);
            } else {
                batch.records.push(Edge { head, dependent, label }.to_record());
            }
        }
        let tokens = &mut batch.records[start..start + words.len()];
        for (at, token) in tokens.iter_mut().enumerate() {
            let (word, xpos) = (words[at], pos_tags[at]);
            let upos = penn::in_context(self.tags[at], xpos, word, batch.lexicon.labels.text(token.label));
            let entity = entities.get(at).unwrap_or(&"O");
            token.lexeme = self.lexeme(&mut batch.lexicon, word, upos, xpos, entity);
        }
        for &at in skeleton {
            tokens.get_mut(at).into_iter().for_each(|token| *token = token.skeleton(true));
        }
        let anchor =
            edges.iter().find(|edge| tokens[edge.0].is_skeleton()).or(edges.first()).map_or(0, |edge| edge.0);
        let root = self.top(anchor);
        tokens[root] = tokens[root].attached(None, Dep::Root.id());
        let loose = tokens.iter().any(|token| token.head().is_none() && token.label != Dep::Root.id());
        report.count("ASER rows with a word that no edge reaches, kept as they are", loose.into());
        Ok(())
    }
}
