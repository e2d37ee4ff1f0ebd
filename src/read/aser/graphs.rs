//! The graphs of ASER 2.x: CoreNLP's labels and Penn tags in a JSON object, as UD v2.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::graph::{Dep, Edge, Interner, LabelId, Lexeme, LexemeId, Lexicon, Token, Upos, fold};
use crate::read::imported::{check_length, positions};
use crate::read::lemma::lemmatise;
use crate::read::report::{Fault, Sound};
use crate::read::{Part, penn};

/// A string that is copied only if it has an escape.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
struct Info<'a> {
    #[serde(borrow, rename = "_dependencies")]
    edges: Vec<(usize, Text<'a>, usize)>,
    #[serde(borrow)]
    words: Vec<Text<'a>>,
    #[serde(borrow)]
    pos_tags: Vec<Text<'a>>,
    #[serde(borrow, rename = "_ners")]
    entities: Option<Vec<&'a RawValue>>,
    #[serde(default, rename = "_skeleton_indices")]
    skeleton: Vec<usize>,
}

/// How many more of a row's words are inflected as their tags say than are not.
pub(super) fn inflection(info: &str) -> i64 {
    let Ok(Info { words, pos_tags, .. }) = serde_json::from_str(info) else { return 0 };
    let marked = words
        .iter()
        .zip(&pos_tags)
        .filter(|(_, tag)| matches!(&*tag.0, "NNS" | "VBZ" | "VBD" | "VBG" | "VBN"));
    marked.map(|(word, tag)| if lemmatise(&word.0, Upos::Missing, &tag.0) == word.0 { -1 } else { 1 }).sum()
}

/// A word's named-entity tag, which is stored alone or as counts by tag: then the commonest.
fn entity(stored: &RawValue) -> Cow<'_, str> {
    if let Some(tag) = stored.get().strip_prefix('"') {
        return tag.trim_end_matches('"').into();
    }
    let counts: std::collections::BTreeMap<String, f64> =
        serde_json::from_str(stored.get()).unwrap_or_default();
    counts.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map_or("O".into(), |(tag, _)| tag.into())
}

/// The UD v2 name of a label of CoreNLP's. `nominal` says that its head is no verb, adjective or adverb.
fn renamed(label: &str, nominal: bool) -> Cow<'_, str> {
    match label {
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
    lexemes: Interner,
    lexeme_ids: Vec<LexemeId>,
    key: String,
    labels: Interner,
    /// Under a predicate, and under a nominal.
    label_ids: Vec<[LabelId; 2]>,
    tags: Vec<Upos>,
    /// For each word, some word above it in its tree so far; a top word has itself.
    above: Vec<usize>,
}

impl Graphs {
    /// `inflected` says that words are forms, rather than lemmas.
    pub fn new(inflected: bool) -> Self {
        let (lexemes, lexeme_ids, key, labels, label_ids, tags, above) = Default::default();
        Self { inflected, lexemes, lexeme_ids, key, labels, label_ids, tags, above }
    }

    pub fn lexeme(
        &mut self,
        lexicon: &mut Lexicon,
        form: &str,
        upos: Upos,
        xpos: &str,
        entity: &str,
    ) -> LexemeId {
        self.key.clear();
        self.key.push(char::from(upos as u8));
        self.key.extend([form, "\t", xpos, "\t", entity]);
        let at = self.lexemes.intern(&self.key);
        if at == self.lexeme_ids.len() {
            let form = if form.is_empty() { "_" } else { form };
            let lemma = if self.inflected { &lemmatise(form, upos, xpos) } else { form };
            let feats = if entity == "O" { "" } else { &format!("NER={entity}") };
            self.lexeme_ids.push(lexicon.intern(Lexeme { form, lemma: &fold(lemma), upos, xpos, feats }));
        }
        self.lexeme_ids[at]
    }

    fn label(&mut self, lexicon: &mut Lexicon, label: &str, nominal: bool) -> Sound<LabelId> {
        if let Some(at) = self.labels.find(label) {
            return Ok(self.label_ids[at][usize::from(nominal)]);
        }
        // CoreNLP makes labels from words, which may hold anything.
        let plain = if label.is_empty() {
            "dep".into()
        } else {
            label.replace(|letter: char| letter.is_whitespace() || letter == '|', "_")
        };
        let ids =
            [lexicon.labels.intern(&renamed(&plain, false))?, lexicon.labels.intern(&renamed(&plain, true))?];
        self.labels.intern(label);
        self.label_ids.push(ids);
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
    pub fn push(&mut self, info: &str, Part { batch, report, .. }: &mut Part) -> Sound<()> {
        let Info { edges, words, pos_tags, entities, skeleton } =
            serde_json::from_str(info).map_err(|cause| {
                Fault::new("malformed row", format!("its `info` is not ASER's JSON: {cause}"))
            })?;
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
        self.tags.extend(pos_tags.iter().map(|tag| penn::upos(&tag.0).unwrap_or(Upos::X)));
        self.above.clear();
        self.above.extend(0..words.len());
        for (head, Text(written), dependent) in &edges {
            let [head, dependent] = positions(words.len(), 0, *head, *dependent)?;
            let nominal = match &**written {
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
            let (word, xpos) = (&*words[at].0, &*pos_tags[at].0);
            let upos =
                penn::in_context(self.tags[at], xpos, word, batch.lexicon.labels.dep(token.label).name());
            let entity =
                entities.as_ref().and_then(|all| all.get(at)).map_or("O".into(), |stored| entity(stored));
            token.lexeme = self.lexeme(&mut batch.lexicon, word, upos, xpos, &entity);
        }
        for &at in &skeleton {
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
